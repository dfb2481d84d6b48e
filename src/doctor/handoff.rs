//! Checks the chats, trackers and error logs: their settings, and the deliveries that are held up.

use std::collections::BTreeMap;

use futures::future::{join_all, join4};

use super::check::Check;
use crate::error::Result;
use crate::handoff::service::clients::{error_log_services, service_of, targets};
use crate::handoff::service::outbox::outbox;
use crate::handoff::support_chats::{ChatMap, DIRECT, SETTING};
use crate::ids::RepoName;
use crate::repository::config::Config;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx};
use crate::settings::Settings;
use crate::support::service as support;

pub async fn checks(ctx: &Ctx) -> Vec<Check> {
    let targets = targets(&ctx.settings).into_iter().map(async |target| {
        let probed = service_of(target).probe(ctx).await;
        check(ctx, &format!("notify {target}"), probed, Some(outbox(target))).await
    });
    let logs = error_log_services(&ctx.settings).into_iter().map(async |log| {
        check(ctx, &log.api().name.to_lowercase(), log.probe(ctx).await, None).await
    });
    let platforms = support::platforms(&ctx.settings).into_iter().map(async |platform| {
        let (name, probed) =
            (format!("support {platform}"), support::client(platform).probe(ctx).await);
        check(ctx, &name.to_lowercase(), probed, Some(support::outbox(platform))).await
    });
    let all = join4(join_all(targets), join_all(logs), join_all(platforms), mapped(ctx)).await;
    <[_; 4]>::from(all).into_iter().flatten().collect()
}

/// Checks that each repository in the map of support chats can be reached from there.
async fn mapped(ctx: &Ctx) -> Vec<Check> {
    let fix = "Map a server or a chat to a repository that the bot can reach.";
    let map = match ChatMap::of(&ctx.settings) {
        Ok(map) if map.0.is_empty() && !support::platforms(&ctx.settings).is_empty() => {
            return vec![Check::warning(SETTING, "It is not set, so no chat gets support.", fix)];
        }
        Ok(map) => map.0,
        Err(error) => return vec![Check::failed(SETTING, &error, fix)],
    };
    let repos: BTreeMap<_, _> =
        map.iter().map(|it| (format!("support {}", it.repo), &it.repo)).collect();
    let check = async |(name, repo): (String, &RepoName)| match ctx.find_repo(repo).await {
        Ok((found, _))
            if found.private && map.iter().any(|it| it.repo == *repo && it.id == DIRECT) =>
        {
            Check::error(
                &name,
                "It is private, so `direct` gets nothing.",
                "Name each chat by its id.",
            )
        }
        Ok((found, _)) if found.private => {
            Check::ok(&name, "It is private, so an entry must be a chat's and not a server's.")
        }
        Ok(_) => Check::ok(&name, "The bot can reach it."),
        Err(error) => Check::failed(&name, &error, fix),
    };
    join_all(repos.into_iter().map(check)).await
}

async fn check(ctx: &Ctx, name: &str, probed: Result<&str>, outbox: Option<Address>) -> Check {
    let examined = async {
        let detail = probed?;
        let Some(outbox) = outbox else { return Ok(Check::ok(name, detail)) };
        let tasks = ctx.call(&outbox, &ListTasks).await?;
        Ok(
            match tasks
                .into_iter()
                .filter_map(|task| Some((task.failures, task.cause?)))
                .next_back()
            {
                Some((0, cause)) => Check::warning(name, cause, "Deliveries go on by themselves."),
                Some((_, cause)) => Check::error(
                    name,
                    format!("Deliveries are held up. The last cause: {cause}"),
                    "Mend the cause, then retry what is parked on the dashboard's page of jobs.",
                ),
                None => Check::ok(name, detail),
            },
        )
    };
    let fix = "Check its settings against docs/reference.md#settings.";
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
