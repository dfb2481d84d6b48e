//! Makes a turn's reading: by the rules, and then with what lies outside the issue. That is the
//! attachments, research, a model within its budget, and the code owners.

use futures::future::{OptionFuture, join3};

use super::agent_runs::{research_run, rules_run};
use super::gather::SUBREQUESTS_FOR_A_TURN;
use super::{agents, budget, trust};
use crate::error::Result;
use crate::ids::{Login, ThreadRef};
use crate::learning::Advice;
use crate::learning::service::advise;
use crate::model::{Image, Model, Role};
use crate::repository::config::Mode;
use crate::repository::service::{self as profile, Profile};
use crate::repository::taxonomy::{Field, Kind};
use crate::research::service::{self as research, Investigation};
use crate::research::{AttachmentContent, ReadAttachment, ResearchedIssue};
use crate::runtime::Ctx;
use crate::triage::agents::ModelInput;
use crate::triage::case::Case;
use crate::triage::policy::Policy;
use crate::triage::reading::{Reading, worth};
use crate::triage::record::AgentRun;
use crate::triage::thread::ThreadIssue;

/// Later edits of an issue's texts are read by the rules alone.
const EDITS_WITH_MODEL: u32 = 3;
/// Three files, each behind a redirect.
const SUBREQUESTS_FOR_ATTACHMENTS: u32 = 6;

/// A repository's profile, with what its history says of one issue.
pub struct AdvisedProfile {
    profile: Profile,
    advice: Advice,
}

impl AdvisedProfile {
    /// Where learning fails, the rules do without it.
    pub async fn load(ctx: &Ctx, at: &ThreadRef, issue: &ThreadIssue, profile: &Profile) -> Self {
        let advice = advise(ctx, at, &issue.title, &issue.body, profile).await.unwrap_or_default();
        let templates = profile.templates.clone().with_boilerplate(&advice.boilerplate);
        Self { profile: Profile { templates, ..profile.clone() }, advice }
    }

    pub fn policy(&self) -> Policy<'_> {
        Policy { advice: Some(&self.advice), ..policy(&self.profile) }
    }
}

pub fn policy(profile: &Profile) -> Policy<'_> {
    let Profile { config, templates, labels, .. } = profile;
    Policy { config, templates, labels, advice: None }
}

/// Reads one turn, and keeps what its record should say of that.
pub struct Reader<'a> {
    ctx: &'a Ctx,
    at: &'a ThreadRef,
    profile: &'a Profile,
    pub runs: Vec<AgentRun>,
    /// Why a model went unused.
    pub notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(ctx: &'a Ctx, at: &'a ThreadRef, profile: &'a Profile) -> Self {
        Self { ctx, at, profile, runs: Vec::new(), notes: Vec::new() }
    }

    /// A model's tokens count against the allowance of `payer`.
    pub async fn read<'c>(&mut self, case: &Case<'c>, payer: &Login) -> Result<Reading<'c>> {
        let mut reading = Reading::by_rules(case);
        if worth::is_worth_consulting(case, &reading) {
            self.runs.push(rules_run(case, &reading));
            if self.ctx.subrequests_left() >= SUBREQUESTS_FOR_A_TURN {
                self.consult(case, &mut reading, payer).await;
            } else {
                self.give_up(
                    "The thread is too long to leave requests for a model or for research.",
                );
            }
        }
        if worth::may_call_owners(case, &reading) {
            reading.code_owners = profile::code_owners(self.ctx, &self.at.repo).await?;
        }
        Ok(reading)
    }

    async fn consult(&mut self, case: &Case<'_>, reading: &mut Reading<'_>, payer: &Login) {
        let (ctx, at) = (self.ctx, self.at);
        let lease = if case.is_edit() && case.state.edits >= EDITS_WITH_MODEL {
            Err("The texts of this issue have been edited too often for a model.".into())
        } else {
            budget::lease(ctx, at, payer, &self.profile.config).await
        };
        let lease = lease.inspect_err(|why| self.give_up(why)).ok().flatten();
        let model = lease.as_ref().map(|lease| &lease.model);
        let is_searched = model.is_some()
            || (self.profile.config.mode != Mode::LabelsOnly
                && worth::has_new_clues(case, reading));
        let research = OptionFuture::from(
            is_searched.then(|| self.investigate(case, reading, model.is_some())),
        );
        let (research, attachments, distrusted) = join3(
            research,
            self.attachments(reading, model),
            trust::distrusted_steps(ctx, &at.repo),
        )
        .await;
        self.runs.extend(research.as_ref().map(research_run));
        let Investigation { findings, precedents, passages, .. } = research.unwrap_or_default();
        (reading.findings, reading.distrusted) = (findings, distrusted.unwrap_or_default());
        let (mut files, mut images) = (Vec::new(), Vec::new());
        for ReadAttachment { url, content } in attachments {
            match content {
                AttachmentContent::Text(text) => {
                    reading.add_attachment(&url, &text);
                    files.push(text);
                }
                AttachmentContent::Image { media_type, bytes } => {
                    images.push(Image { media_type: media_type.into(), bytes })
                }
            }
        }
        let Some(lease) = lease else { return };
        let shown = ModelInput {
            case,
            reading,
            precedents: &precedents,
            passages: &passages,
            files: &files,
        };
        if let Some(by_model) = agents::consult(&lease.model, shown, &images, &mut self.runs).await
        {
            reading.adopt(case, by_model);
        }
        let tokens = self.runs.iter().map(|run| run.usage.tokens()).sum();
        self.notes.extend(lease.end(ctx, at, tokens).await.err().map(|error| error.to_string()));
    }

    async fn investigate(
        &self,
        case: &Case<'_>,
        reading: &Reading<'_>,
        is_for_model: bool,
    ) -> Investigation {
        let issue = &case.thread.issue;
        let (title, body, kind) = match worth::sought_field(case, reading) {
            Some(field) if !is_for_model => {
                (format!("How do I find the {}?", field.title()), String::new(), Kind::Question)
            }
            _ => (issue.title.clone(), reading.search_text(), reading.kind.category.kind()),
        };
        let subject = ResearchedIssue {
            number: self.at.number,
            author: &issue.author,
            title: &title,
            body: &body,
            kind,
            labels: &issue.labels,
            version: reading.speaker.values.get(&Field::Version).map(|entry| entry.value.as_str()),
        };
        research::investigate(self.ctx, &self.at.repo, self.profile, subject, is_for_model).await
    }

    /// The speaker's newest.
    async fn attachments(
        &self,
        reading: &Reading<'_>,
        model: Option<&Model>,
    ) -> Vec<ReadAttachment> {
        let attached =
            reading.speaker.for_model().rev().flat_map(|statement| &statement.attachments);
        let urls: Vec<_> = attached.filter(|it| it.is_upload()).map(|it| it.url.as_str()).collect();
        if self.ctx.subrequests_left() < SUBREQUESTS_FOR_A_TURN + SUBREQUESTS_FOR_ATTACHMENTS {
            return Vec::new();
        }
        let may_show = self.profile.config.screenshots.unwrap_or(!self.at.repo.private);
        let wants_images = may_show && model.is_some_and(|model| model.takes_images(Role::Agent));
        research::read_attachments(self.ctx, &self.at.repo, &urls, wants_images).await
    }

    fn give_up(&mut self, why: &str) {
        self.notes.push(format!("{why} The rules took over."));
    }
}
