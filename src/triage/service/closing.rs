//! Checks a close or a reopening against what GitHub says has happened, just before the write.

use crate::error::Result;
use crate::github::GitHub;
use crate::github::issues::CloseReason;
use crate::ids::{Login, ThreadRef};
use crate::time::Timestamp;
use crate::triage::marker;

/// Why the issue must stay as it is, given a request or a command from the time `as_of`.
pub async fn objection(
    github: &GitHub,
    at: &ThreadRef,
    reason: CloseReason,
    as_of: Timestamp,
) -> Result<Option<&'static str>> {
    if let CloseReason::Duplicate(number) = reason {
        let original = github.issue(&ThreadRef { repo: at.repo.clone(), number }).await?;
        if original.is_pull_request() {
            return Ok(Some("the original is a pull request"));
        }
        if original.is_closed() && original.state_reason.as_deref() == Some("duplicate") {
            return Ok(Some("the original is itself closed as a duplicate"));
        }
    }
    let events = github.issue_events(at).await?;
    let mut later = events.iter().filter(|event| event.created_at.seconds() > as_of.seconds());
    Ok(later.find_map(|event| match event.event.as_str() {
        "reopened" => Some("someone has reopened it since"),
        "commented"
            if reason == CloseReason::NotPlanned
                && !event.actor.is_bot()
                && marker::find(&event.body).is_none() =>
        {
            Some("someone has written since the request")
        }
        _ => None,
    }))
}

/// Our announced close may have been called off, and the issue closed by a person since.
pub async fn is_closed_by(github: &GitHub, at: &ThreadRef, bot: &Login) -> Result<bool> {
    let events = github.issue_events(at).await?;
    Ok(events.iter().rfind(|event| event.event == "closed").is_none_or(|it| it.actor.login == *bot))
}
