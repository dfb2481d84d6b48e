//! What a repository says about itself: its config file, issue templates, labels and CODEOWNERS.
//!
//! The repository's object reads them. The config file can silence the bot, so it is read for
//! every turn. Templates and labels are read again when a webhook says that they changed, or when
//! they are old. Few turns call anyone, so CODEOWNERS is read only for those.

mod config_file;
mod conventions;
mod tables;

use futures::future::try_join;
use serde::{Deserialize, Serialize};

pub use self::config_file::{ConfigFile, is_config_name};
use crate::error::Result;
use crate::github::webhook::Event;
use crate::ids::Repo;
use crate::ports::Response;
use crate::repository::CodeOwners;
use crate::repository::config;
use crate::repository::config::Config;
use crate::repository::templates::Templates;
use crate::runtime::{
    Access, Address, Call, CallKind, Ctx, Disposition, Feature, Handler, JobKind, Object, Route,
    Task,
};

pub const FEATURE: Feature = Feature {
    routes: &[Route::get(
        "/config/schema.json",
        Handler::Front(|_, _| Box::pin(async { Response::json(200, &config::json_schema()) })),
    )
    .access(Access::Open)],
    calls: &[
        CallKind::of::<Load>(),
        CallKind::of::<ReadCodeOwners>(),
        CallKind::of::<conventions::DropDeleted>(),
    ],
    jobs: &[JobKind::of::<conventions::Expire>(), JobKind::of::<config_file::CheckConfig>()],
    events: &["push", "label"],
    on_event,
    ..Feature::NONE
};

fn on_event(event: &Event) -> Disposition {
    match (conventions::on_event(event), config_file::on_push(event)) {
        (Disposition::Work(orders), check) => {
            Disposition::Work(orders.into_iter().chain(check).collect())
        }
        (_, Some(check)) => Disposition::Work(vec![check]),
        (other, None) => other,
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Profile {
    /// If the file is broken: the last good one, or shadow mode when there was none.
    pub config: Config,
    /// The line and cause of a broken file, and what is used in its place.
    pub config_problem: Option<String>,
    pub templates: Templates,
    /// The names of the labels that exist.
    pub labels: Vec<String>,
}

/// Costs the caller no subrequest. Fails only while GitHub is down and nothing is kept yet.
pub async fn load(ctx: &Ctx, repo: &Repo) -> Result<Profile> {
    ctx.call(&Address::repository(repo), &Load).await
}

/// Costs the caller no subrequest.
pub async fn code_owners(ctx: &Ctx, repo: &Repo) -> Result<CodeOwners> {
    ctx.call(&Address::repository(repo), &ReadCodeOwners).await
}

/// `labels` without any that the repository has lost since its profile was read. Call it before
/// adding them: GitHub would make such a label again, and its webhook may be late.
pub async fn still_there(task: &Task, labels: &[String]) -> Result<Vec<String>> {
    let call = conventions::DropDeleted { labels: labels.to_vec(), since: task.received_at };
    task.ctx().call(&Address::repository(task.object.address.as_repo()?), &call).await
}

/// The templates alone, from inside the repository's object.
pub async fn templates(object: &Object) -> Result<Templates> {
    Ok(conventions::current(object).await?.templates())
}

#[derive(Serialize, Deserialize)]
struct Load;

impl Call for Load {
    const NAME: &str = "profile.load";
    type Reply = Profile;

    async fn run(self, object: &Object) -> Result<Profile> {
        object.share(Self::NAME, Self::read(object)).await
    }
}

impl Load {
    async fn read(object: &Object) -> Result<Profile> {
        let ((config, config_problem), conventions) =
            try_join(config_file::current(object), conventions::current(object)).await?;
        Ok(Profile {
            templates: conventions.templates().with_fields(&config),
            config,
            config_problem,
            labels: conventions.labels,
        })
    }
}

#[derive(Serialize, Deserialize)]
struct ReadCodeOwners;

impl Call for ReadCodeOwners {
    const NAME: &str = "profile.code_owners";
    type Reply = CodeOwners;

    async fn run(self, object: &Object) -> Result<CodeOwners> {
        object.share(Self::NAME, conventions::code_owners(object)).await
    }
}
