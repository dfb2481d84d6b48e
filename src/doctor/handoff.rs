//! Checks the chats, trackers and error logs: their settings, and the deliveries that are held up.

use futures::future::{join, join_all};

use super::check::Check;
use crate::error::Result;
use crate::handoff::service::clients::{error_log_services, service_of, targets};
use crate::handoff::service::outbox::outbox;
use crate::repository::config::Config;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};
use crate::settings::Settings;

pub async fn checks(ctx: &Ctx) -> Vec<Check> {
    let ctx = &ctx.relayed();
    let targets = targets(&ctx.settings).into_iter().map(async |target| {
        let probed = service_of(target).probe(ctx).await;
        check(ctx, &format!("notify {target}"), probed, Some(outbox(target))).await
    });
    let logs = error_log_services(&ctx.settings).into_iter().map(async |log| {
        check(ctx, &log.api().name.to_lowercase(), log.probe(ctx).await, None).await
    });
    let (targets, logs) = join(join_all(targets), join_all(logs)).await;
    targets.into_iter().chain(logs).collect()
}

async fn check(ctx: &Ctx, name: &str, probed: Result<&str>, outbox: Option<Address>) -> Check {
    let examined = async {
        let detail = probed?;
        let Some(outbox) = outbox else { return Ok(Check::ok(name, detail)) };
        let tasks = ctx.call(&outbox, &ListTasks).await?;
        Ok(match tasks.into_iter().filter_map(|task| task.cause).next_back() {
            Some(cause) => Check::error(
                name,
                format!("Deliveries are held up. The last cause: {cause}"),
                "Mend the cause, then retry what is parked on the dashboard's page of jobs.",
            ),
            None => Check::ok(name, detail),
        })
    };
    let fix = "Check its settings against docs/handoff.md.";
    examined.await.unwrap_or_else(|error| Check::failed(name, &error, fix))
}

/// Fails the check `name` if `config` names a service that the operator has not set up.
pub fn unset_service(name: &str, config: &Config, settings: &Settings) -> Option<Check> {
    let mut named = config.notify.iter().map(|rule| rule.to);
    let target = named.find(|to| !service_of(*to).is_set_up(settings))?;
    let setting = service_of(target).switch();
    let detail = format!("`notify` names {target}, which gets nothing: {setting} is not set.");
    Some(Check::error(name, detail, format!("Set it with `wrangler secret put {setting}`.")))
}
