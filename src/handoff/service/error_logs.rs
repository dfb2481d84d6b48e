//! Asks Sentry and Datadog about an issue, whenever someone is about to read the answer. Nothing
//! is stored, and nothing is asked for an issue that is neither sent on nor looked at.

use std::time::Duration;

use futures::future::{join_all, try_join};

use super::clients::{ErrorLog, error_logs};
use super::outbox::sending_config;
use crate::error::{Error, Result};
use crate::handoff::error_clues::ErrorClues;
use crate::handoff::error_history::ErrorHistory;
use crate::ids::ThreadRef;
use crate::runtime::Ctx;

/// A message or a page waits no longer than this, and then goes without.
const PATIENCE: Duration = Duration::from_secs(4);

/// Fails only if GitHub does. A log's failure is a part of the history.
pub async fn error_history(ctx: &Ctx, thread: &ThreadRef) -> Result<ErrorHistory> {
    let logs = error_logs(&ctx.settings);
    if logs.is_empty() || sending_config(ctx, &thread.repo).await?.is_none() {
        return Ok(ErrorHistory::default());
    }
    let clues = ErrorClues::read(&authors_text(ctx, thread).await?);
    if clues == ErrorClues::default() {
        return Ok(ErrorHistory::default());
    }
    let ask = async |log: &'static dyn ErrorLog| {
        let name = log.api().name;
        let late = Error::Unavailable(format!("{name} did not answer in time."));
        (name, ctx.within(PATIENCE, log.look_up(ctx, &clues)).await.unwrap_or(Err(late)))
    };
    Ok(ErrorHistory(join_all(logs.into_iter().map(ask)).await))
}

async fn authors_text(ctx: &Ctx, thread: &ThreadRef) -> Result<String> {
    let github = ctx.relayed().github(&thread.repo)?;
    let (issue, comments) = try_join(github.issue(thread), github.issue_comments(thread)).await?;
    let own = comments.into_iter().filter(|comment| comment.user.login == issue.user.login);
    let texts = [issue.body.clone(), issue.title.clone()].into_iter().chain(own.map(|it| it.body));
    Ok(texts.collect::<Vec<_>>().join("\n"))
}
