//! Keeps the prompt in one comment on its pull request: on `/bot prompt`, and after each review
//! where the repository asks for that.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::gather::{AnswerLog, mark_gone_files};
use super::options::reviewers_in;
use super::readiness::{explain_failures, gather_all};
use crate::error::{Error, Result, optional};
use crate::github::webhook::Event;
use crate::ids::{Login, ThreadRef};
use crate::repository::config::{Config, Mode};
use crate::repository::service as repository;
use crate::review::marker::{PROMPT_V1, is_prompt, read_options};
use crate::review::{PromptQuery, ReviewReport, Reviewer};
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::runtime::{Address, Disposition, Job, Order, Schema, Step, Task};
use crate::text::commands::{Command, commands, invocations};
use crate::text::{BODY_LIMIT, prefix};

const MAX_OPTIONS_BYTES: usize = 2_000;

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
    /// With the command's options, as a query string.
    AskedWith(Login, String),
    AfterReview,
    /// Text that the comment may quote was edited or deleted.
    Refresh,
}

pub fn on_event<L: AnswerLog>(event: &Event) -> Disposition {
    let is_on_a_pull =
        event.pull_request.is_some() || event.issue.as_ref().is_some_and(|it| it.is_pull_request());
    let (true, Some(thread)) = (is_on_a_pull, event.thread()) else { return Disposition::Pass };
    let order =
        |trigger| Order::new(Address::thread(&thread), &PostPrompt::<L>(trigger, PhantomData));
    let is_from_coderabbit =
        event.review.as_ref().is_some_and(|it| Reviewer::of(&it.user) == Reviewer::CodeRabbit);
    let is_quotable = event.name != "issue_comment" && !event.sender.is_bot();
    Disposition::Work(vec![match event.action.as_str() {
        _ if asks_for_prompt(event) => order(asked(event)),
        "submitted" if is_from_coderabbit => order(Trigger::AfterReview).replacing("review"),
        "edited" if is_quotable && event.changes.body.is_some() => {
            order(Trigger::Refresh).replacing("refresh")
        }
        "deleted" if is_quotable => order(Trigger::Refresh).replacing("refresh"),
        _ => return Disposition::Pass,
    }])
}

fn asked(event: &Event) -> Trigger {
    let body = event.comment.as_ref().or(event.review.as_ref()).map_or("", |it| &it.body);
    let command = invocations(body).into_iter().find(|it| it.command == Command::Prompt);
    let options = command.map(|it| PromptQuery::from_command(&it.arguments)).unwrap_or_default();
    let login = event.sender.login.clone();
    if options.is_empty() {
        Trigger::AskedBy(login)
    } else {
        Trigger::AskedWith(login, prefix(&options, MAX_OPTIONS_BYTES).into())
    }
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
        let outcome = match self.0.admit(task, thread).await? {
            Err(objection) => objection,
            Ok(config) => optional(self.0.write::<L>(task, thread, &config).await)?
                .unwrap_or("pull request is gone"),
        };
        task.ctx().log("prompt.comment", json!({ "pull": thread.to_string(), "outcome": outcome }));
        Ok(Step::Done)
    }
}

impl Trigger {
    /// The repository's configuration, or why nothing is to be written.
    async fn admit(&self, task: &Task, thread: &ThreadRef) -> Result<Result<Config, &'static str>> {
        if matches!(self, Self::Refresh) && !was_posted(task)? {
            return Ok(Err("no comment to refresh"));
        }
        if let Self::AskedBy(login) | Self::AskedWith(login, _) = self
            && !task.ctx().github(&thread.repo)?.has_write_access(&thread.repo, login).await?
        {
            return Ok(Err("no write access"));
        }
        let config = repository::load(task.ctx(), &thread.repo).await?.config;
        Ok(match self {
            Self::AfterReview if !config.review.prompt_after_review => Err("not configured"),
            _ if task.ctx().settings.dry_run() => Err("dry run"),
            _ if matches!(config.mode, Mode::Shadow | Mode::LabelsOnly) => {
                Err("mode has no comments")
            }
            _ => Ok(config),
        })
    }

    async fn write<L: AnswerLog>(
        &self,
        task: &Task,
        thread: &ThreadRef,
        config: &Config,
    ) -> Result<&'static str> {
        let (mut data, us) = gather_all::<L>(&task.object, None).await?;
        explain_failures(&task.object, &mut data).await?;
        let (bot, github) = (task.ctx().bot_login().await?, task.ctx().github(&thread.repo)?);
        let ours =
            data.issue_comments.iter().find(|it| it.user.login == bot && is_prompt(&it.body));
        // The comment keeps the options that it was last asked for with.
        let options = match self {
            Self::AskedBy(_) => "",
            Self::AskedWith(_, options) => options,
            _ => ours.and_then(|it| read_options(&it.body)).unwrap_or_default(),
        };
        let parsed = PromptQuery::parse(options).and_then(|it| it.check_logins(&data).map(|()| it));
        let mut query = parsed.clone().unwrap_or_default();
        if query.names_nobody() {
            query.reviewers = reviewers_in(config);
        }
        let mut report = ReviewReport::new(&data, &us, &query);
        report
            .remarks
            .extend(parsed.err().map(|error| format!("The options were not used. {error}")));
        mark_gone_files(&task.object, &data, &mut report.listed).await?;
        let route = format!("GET /repos/{}/pulls/{}/prompt", thread.repo.name, thread.number);
        let body = report.comment(BODY_LIMIT, &route, options);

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
