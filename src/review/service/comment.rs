//! Keeps the prompt in one comment on its pull request: on `/bot prompt`, and after each review
//! where the repository asks for that.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::gather::{AnswerLog, gather};
use crate::error::{Error, Result, optional};
use crate::github::webhook::Event;
use crate::ids::{Login, ThreadRef};
use crate::repository::config::Mode;
use crate::repository::service as repository;
use crate::review::marker::{PROMPT_V1, is_prompt};
use crate::review::{PromptQuery, ReviewReport, Reviewer};
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::runtime::{Address, Disposition, Job, Order, Schema, Step, Task};
use crate::text::BODY_LIMIT;
use crate::text::commands::{Command, commands};

/// Has a row once the comment has been posted.
const SCHEMA: Schema =
    Schema { name: "prompt", migrations: &["CREATE TABLE prompt_comment (id TEXT NOT NULL)"] };

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct PostPrompt<L>(Trigger, #[serde(skip)] PhantomData<L>);

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Trigger {
    AskedBy(Login),
    AfterReview,
    /// Text that the comment may quote was edited or deleted.
    Refresh,
}

pub fn on_event<L: AnswerLog>(event: &Event) -> Disposition {
    let is_on_a_pull =
        event.pull_request.is_some() || event.issue.as_ref().is_some_and(|it| it.is_pull_request());
    let Some(thread) = event.thread().filter(|_| is_on_a_pull) else { return Disposition::Pass };
    let order =
        |trigger| Order::new(Address::thread(&thread), &PostPrompt::<L>(trigger, PhantomData));
    let is_from_coderabbit =
        event.review.as_ref().is_some_and(|it| Reviewer::of(&it.user) == Reviewer::CodeRabbit);
    let is_quotable = event.name != "issue_comment" && !event.sender.is_bot();
    Disposition::Work(vec![match event.action.as_str() {
        _ if asks_for_prompt(event) => order(Trigger::AskedBy(event.sender.login.clone())),
        "submitted" if is_from_coderabbit => order(Trigger::AfterReview).replacing("review"),
        "edited" if is_quotable && event.changes.body.is_some() => {
            order(Trigger::Refresh).replacing("refresh")
        }
        "deleted" if is_quotable => order(Trigger::Refresh).replacing("refresh"),
        _ => return Disposition::Pass,
    }])
}

/// An edit counts only if it added the command.
fn asks_for_prompt(event: &Event) -> bool {
    let has_command = |body: &str| commands(body).contains(&Command::Prompt);
    let is_new = match event.action.as_str() {
        "created" | "submitted" => true,
        "edited" => event.changes.body.as_ref().is_some_and(|old| !has_command(&old.from)),
        _ => false,
    };
    let written = event.comment.as_ref().or(event.review.as_ref());
    is_new && !event.sender.is_bot() && written.is_some_and(|it| has_command(&it.body))
}

impl<L: AnswerLog> Job for PostPrompt<L> {
    const KIND: &'static str = "prompt.post";

    async fn run(self, task: &Task) -> Result<Step> {
        let thread = task.object.address.as_thread()?;
        let outcome = match self.0.objection(task, thread).await? {
            Some(objection) => objection,
            None => {
                optional(self.0.write::<L>(task, thread).await)?.unwrap_or("pull request is gone")
            }
        };
        task.ctx().log("prompt.comment", json!({ "pull": thread.to_string(), "outcome": outcome }));
        Ok(Step::Done)
    }
}

impl Trigger {
    /// Why nothing is to be written, if so.
    async fn objection(&self, task: &Task, thread: &ThreadRef) -> Result<Option<&'static str>> {
        if matches!(self, Self::Refresh) && !was_posted(task)? {
            return Ok(Some("no comment to refresh"));
        }
        if let Self::AskedBy(login) = self
            && !task.ctx().github(&thread.repo)?.has_write_access(&thread.repo, login).await?
        {
            return Ok(Some("no write access"));
        }
        let config = repository::load(task.ctx(), &thread.repo).await?.config;
        Ok(match self {
            Self::AfterReview if !config.review.prompt_after_review => Some("not configured"),
            _ if task.ctx().settings.dry_run() => Some("dry run"),
            _ if matches!(config.mode, Mode::Shadow | Mode::LabelsOnly) => {
                Some("mode has no comments")
            }
            _ => None,
        })
    }

    async fn write<L: AnswerLog>(&self, task: &Task, thread: &ThreadRef) -> Result<&'static str> {
        let (data, us) = gather::<L>(&task.object).await?;
        let report = ReviewReport::new(&data, &us, &PromptQuery::default());
        let whole = format!("GET /repos/{}/pulls/{}/prompt", thread.repo.name, thread.number);
        let body = report.comment(BODY_LIMIT, &whole);

        let (bot, github) = (task.ctx().bot_login().await?, task.ctx().github(&thread.repo)?);
        let ours =
            data.issue_comments.iter().find(|it| it.user.login == bot && is_prompt(&it.body));
        let has_news = !report.listed.is_empty() || !report.warnings.is_empty();
        let (id, outcome) = match (ours, self) {
            (Some(ours), _) if ours.body == body => (ours.id, "unchanged"),
            (Some(ours), _) => match github.edit_comment(&thread.repo, ours.id, &body).await {
                Err(Error::NotFound(gone)) => return Err(Error::Unavailable(gone)),
                edited => (edited?.id, "updated"),
            },
            (None, Self::Refresh) => return Ok("no comment to refresh"),
            // Whoever deleted it does not want it back unasked.
            (None, Self::AfterReview) if was_posted(task)? => return Ok("comment was deleted"),
            (None, Self::AfterReview) if !has_news => return Ok("nothing is open"),
            (None, _) => {
                let post = Post { to: Destination::Conversation, body: &body, tag: PROMPT_V1 };
                (post_once(task, &github, post).await?.id, "posted")
            }
        };
        let remember = "REPLACE INTO prompt_comment (rowid, id) VALUES (1, ?)";
        task.object.db(&SCHEMA)?.execute(remember, &[&id])?;
        Ok(outcome)
    }
}

fn was_posted(task: &Task) -> Result<bool> {
    Ok(task.object.db(&SCHEMA)?.value::<String>("SELECT id FROM prompt_comment", &[])?.is_some())
}
