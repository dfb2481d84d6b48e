//! The list of services. Each is one file that implements [`Chat`], [`Tracker`] or [`ErrorLog`].

mod api;
mod asana;
mod datadog;
pub mod discord;
mod jira;
mod linear;
mod sentry;
mod slack;
pub mod telegram;

use strum::IntoEnumIterator;

pub(super) use self::api::{Chat, ErrorLog, Tracker};
pub use self::api::{Service, ServiceApi};
use crate::repository::config::NotifyTarget;
use crate::settings::Settings;

const ERROR_LOGS: [&dyn ErrorLog; 2] = [&sentry::Sentry, &datadog::Datadog];

#[derive(Clone, Copy)]
pub(super) enum ServiceClient {
    Chat(&'static dyn Chat),
    Tracker(&'static dyn Tracker),
}

pub(super) fn client(target: NotifyTarget) -> ServiceClient {
    match target {
        NotifyTarget::Slack => ServiceClient::Chat(&slack::Slack),
        NotifyTarget::Discord => ServiceClient::Chat(&discord::Discord),
        NotifyTarget::Telegram => ServiceClient::Chat(&telegram::Telegram),
        NotifyTarget::Linear => ServiceClient::Tracker(&linear::Linear),
        NotifyTarget::Jira => ServiceClient::Tracker(&jira::Jira),
        NotifyTarget::Asana => ServiceClient::Tracker(&asana::Asana),
    }
}

pub fn service_of(target: NotifyTarget) -> &'static dyn Service {
    match client(target) {
        ServiceClient::Chat(chat) => chat,
        ServiceClient::Tracker(tracker) => tracker,
    }
}

/// Those that the operator has set up.
pub fn targets(settings: &Settings) -> Vec<NotifyTarget> {
    NotifyTarget::iter().filter(|target| service_of(*target).is_set_up(settings)).collect()
}

pub fn has_targets(settings: &Settings) -> bool {
    !targets(settings).is_empty()
}

pub(super) fn error_logs(settings: &Settings) -> Vec<&'static dyn ErrorLog> {
    ERROR_LOGS.into_iter().filter(|log| log.is_set_up(settings)).collect()
}

/// The error logs that the operator has set up, without the means to read them.
pub fn error_log_services(settings: &Settings) -> Vec<&'static dyn Service> {
    error_logs(settings).into_iter().map(|log| log as &dyn Service).collect()
}
