//! The job in a person's object that answers one message or button.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::clients::{ChatAction, ChatEvent, client};
use super::person::{DraftSlot, LANE};
use super::{filing, outbox};
use crate::error::{Error, Result};
use crate::handoff::service::outbox::sending_config;
use crate::handoff::support_chats::ChatMap;
use crate::ids::{Login, Repo};
use crate::repository::config::Config;
use crate::runtime::{Job, Step, Task};
use crate::support::draft::{Filing, MessagePurpose, ReportDraft};
use crate::support::reply::{self, DraftReading, SupportReply};
use crate::triage::service::triage_report;
use crate::triage::stage::Stage;

/// About a minute. Someone who waits in a chat would rather hear that it failed.
const MAX_FAILURES: u32 = 6;

#[derive(Serialize, Deserialize)]
pub struct TakeChatTurn(pub ChatEvent);

/// Its progress is the reply, saved in one commit with the draft.
impl Job for TakeChatTurn {
    const KIND: &str = "support.turn";
    const LANE: &str = LANE;

    async fn run(self, task: &Task) -> Result<Step> {
        let reply = match task.progress()? {
            Some(reply) => Some(reply),
            None => match self.answer(task).await {
                Err(error) if !self.is_worth_waiting(&error, task) => {
                    // Parking would keep their words where no operator looks.
                    let (chat, cause) = (self.0.place.name(), error.to_string());
                    task.ctx().log("support_failed", json!({ "chat": chat, "cause": cause }));
                    Some(SupportReply::saying(reply::FAILED))
                }
                answer => answer?,
            },
        };
        let reply = match reply {
            Some(reply) => reply,
            None if client(self.0.place.platform).awaits_reply() => {
                SupportReply::saying(reply::SWITCHED_OFF)
            }
            None => return Ok(Step::Done),
        };
        task.save(&reply)?;
        task.ctx().submit(outbox::order(&self.0, reply)).await.map(|()| Step::Done)
    }
}

impl TakeChatTurn {
    /// A confirmed report waits out an outage.
    fn is_worth_waiting(&self, error: &Error, task: &Task) -> bool {
        error.is_transient()
            && (task.failures < MAX_FAILURES || matches!(self.0.action, ChatAction::File(_)))
    }

    /// `None` where nothing may be sent.
    async fn answer(&self, task: &Task) -> Result<Option<SupportReply>> {
        let (ctx, event) = (task.ctx(), &self.0);
        let map = ChatMap::of(&ctx.settings)?;
        let Some(entry) = map.find(&event.place) else { return Ok(None) };
        let (repo, seen) = ctx.find_repo(&entry.repo).await?;
        let Some(config) = sending_config(ctx, &repo).await? else { return Ok(None) };
        if repo.private && !entry.names(&event.place) {
            return Ok(Some(SupportReply::saying(reply::NOT_NAMED)));
        }
        let slot = DraftSlot::of(&task.object, event, &repo)?;
        Ok(Some(match (&event.action, slot.load()?) {
            (ChatAction::Say(text), draft) => {
                let turn = ChatTurn {
                    task,
                    event,
                    repo: &repo,
                    url: &seen.html_url,
                    config: &config,
                    slot,
                };
                turn.hear(text, draft.filter(|draft| draft.filing == Filing::Open)).await?
            }
            (ChatAction::File(_), _) if seen.has_issues == Some(false) => {
                SupportReply::saying(reply::NO_ISSUES)
            }
            (ChatAction::File(revision), Some(draft)) if draft.revision() == *revision => {
                filing::file(task, event, &repo, &slot, draft).await?
            }
            (ChatAction::Discard(revision), Some(draft)) if draft.revision() == *revision => {
                match draft.filing {
                    Filing::Filed { url } => SupportReply::filed(&url),
                    _ => slot.clear().map(|()| SupportReply::saying(reply::DISCARDED))?,
                }
            }
            _ => SupportReply::saying(reply::CHANGED),
        }))
    }
}

struct ChatTurn<'a> {
    task: &'a Task,
    event: &'a ChatEvent,
    repo: &'a Repo,
    /// The repository's page.
    url: &'a str,
    config: &'a Config,
    slot: DraftSlot,
}

impl ChatTurn<'_> {
    async fn hear(self, text: &str, draft: Option<ReportDraft>) -> Result<SupportReply> {
        let Self { task, event, repo, url, config, slot } = self;
        let mut draft = draft.unwrap_or_default();
        match draft.purpose_of(text) {
            MessagePurpose::Greeting => return Ok(SupportReply::saying(reply::HELP)),
            MessagePurpose::Thanks => return Ok(SupportReply::saying(reply::NOTED)),
            MessagePurpose::Solved => {
                return slot.clear().map(|()| SupportReply::saying(reply::DISCARDED));
            }
            MessagePurpose::Report if draft.messages.is_empty() => {
                draft.key = hex::encode(task.ctx().crypto.random()?);
            }
            MessagePurpose::Report => {}
        }
        let Some(mut draft) = draft.with(text) else {
            return Ok(SupportReply::saying(reply::TOO_LONG));
        };

        let who = Login::new(format!("{}-{}", event.place.platform, event.person));
        let (report, so_far) =
            ((draft.title(), draft.text()), (&draft.asked[..], draft.is_answered));
        let triaged =
            triage_report(task.ctx(), (repo, &who), (&report.0, &report.1), so_far).await?;
        match triaged.run.stage {
            Some(Stage::Confidential) => {
                slot.clear().map(|()| SupportReply::private_reporting(url))
            }
            // Triage passes over spam and chores, and we would be their author.
            Some(Stage::Listening | Stage::Briefed) if !triaged.actionable => {
                Ok(SupportReply::saying(reply::NO_REPORT))
            }
            _ => {
                // A model's own questions come last. It would not know that it has asked them.
                let most = match draft.rounds {
                    0 => usize::MAX,
                    rounds if rounds < config.limits.rounds => triaged.run.asked.len(),
                    _ => 0,
                };
                let questions = triaged.questions.into_iter().take(most).collect();
                let reading = DraftReading {
                    findings: triaged.findings,
                    fields: triaged.run.asked,
                    questions,
                };
                let reply = SupportReply::next(&mut draft, reading, repo, &event.name);
                slot.save(&draft).map(|()| reply)
            }
        }
    }
}
