//! Shows the first reply to an issue without writing anything: for pasted text, which needs no
//! GitHub, or for an issue that exists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::agent_runs::rules_run;
use super::read::{AdvisedProfile, Reader};
use super::{agents, gather};
use crate::error::{Error, Result};
use crate::github::issues::or_default;
use crate::ids::{Login, Repo, ThreadRef};
use crate::ports::Response;
use crate::repository::config::{Config, Mode, ReplyDelivery};
use crate::repository::service::{self as profile, Profile};
use crate::repository::taxonomy::{Category, Field, Kind, Severity, Standing};
use crate::repository::templates::Templates;
use crate::research::ResearchFinding;
use crate::runtime::{Address, Call, Ctx, Incoming, Object};
use crate::text::BODY_LIMIT;
use crate::text::{decode, parse_json};
use crate::triage::agents::ModelInput;
use crate::triage::case::{Case, Lookups};
use crate::triage::event::{Trigger, TurnEvent};
use crate::triage::gate::Gate;
use crate::triage::local::LocalState;
use crate::triage::plan::TurnPlan;
use crate::triage::policy::Policy;
use crate::triage::reading::{Reading, worth};
use crate::triage::record::{AgentRun, Outcome, RunRecord};
use crate::triage::stage::Stage;
use crate::triage::thread::{Identity, Thread, ThreadIssue};
use crate::triage::transition;

/// GitHub allows 256. Other trackers allow more.
const MAX_TITLE_CHARS: usize = 1_024;
const MAX_BODY_CHARS: usize = 4 * BODY_LIMIT;
/// JSON may write one character as two escapes of six bytes.
pub const MAX_REQUEST_BYTES: usize = 12 * (MAX_TITLE_CHARS + MAX_BODY_CHARS) + 4_096;

/// The first turn on an issue.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Triaged {
    pub category: Category,
    pub kind: Kind,
    pub severity: Severity,
    pub actionable: bool,
    /// What the issue supplies, in its own words.
    pub fields: BTreeMap<Field, String>,
    pub missing: Vec<Field>,
    pub questions: Vec<String>,
    /// Without its marker. It is empty if the issue needs none.
    pub comment: String,
    /// What research found.
    pub findings: Vec<ResearchFinding>,
    pub run: RunRecord,
}

#[derive(Deserialize)]
struct Text {
    title: String,
    #[serde(default, deserialize_with = "or_default")]
    body: String,
}

pub async fn serve(ctx: Ctx, incoming: Incoming) -> Result<Response> {
    let Text { title, body } = parse_json(&decode(&incoming.request.body)?)?;
    Response::json(200, &triage_text(&ctx, &title, &body).await?)
}

/// With the default configuration, and no research. It takes CPU time, so call it in an object.
pub async fn triage_text(ctx: &Ctx, title: &str, body: &str) -> Result<Triaged> {
    let (thread, defaults) = (pasted(title, body)?, Defaults::default());
    let lookups = Lookups { now: ctx.now(), ..Lookups::default() };
    let case = Case::new(&thread, defaults.policy(), TurnEvent::Opened, &lookups);
    let mut reading = Reading::by_rules(&case);
    let mut runs = vec![rules_run(&case, &reading)];
    if let Some(model) = ctx.model()?
        && worth::is_worth_consulting(&case, &reading)
        && let Some(by_model) =
            agents::consult(&model, ModelInput::alone(&case, &reading), &[], &mut runs).await
    {
        reading.adopt(&case, by_model);
    }
    Ok(triaged(ctx, &case, &reading, runs, Vec::new()))
}

/// The first turn on a report that is no issue yet, with the repository's configuration, budget
/// and research. `who` has been `asked` for these fields already, and may have had an answer.
pub async fn triage_report(
    ctx: &Ctx,
    (repo, who): (&Repo, &Login),
    (title, body): (&str, &str),
    (asked, is_answered): (&[Field], bool),
) -> Result<Triaged> {
    let (mut thread, lookups) =
        (pasted(title, body)?, Lookups { now: ctx.now(), ..Lookups::default() });
    thread.issue.is_private = repo.private;
    let at = ThreadRef { repo: repo.clone(), number: u32::MAX };
    let mut profile = profile::load(ctx, repo).await?;
    // The chat answers, whatever triage may write on GitHub.
    (profile.config.mode, profile.config.replies) = (Mode::Comment, Default::default());
    if is_answered {
        // It did not help, and finding it again would keep us from asking.
        (profile.config.research.docs, profile.config.research.similar_issues) =
            (Vec::new(), false);
    }
    let advised = AdvisedProfile::load(ctx, &at, &thread.issue, &profile).await;
    let mut case = Case::new(&thread, advised.policy(), TurnEvent::Opened, &lookups);
    case.conversation.asked_fields = asked.to_vec();
    let mut reader = Reader::new(ctx, &at, &profile);
    let mut reading = reader.read(&case, who).await?;
    // A chat has nobody to show a draft to, so the rules reply instead.
    reading.distrusted.clear();
    if let Some(by_model) = &mut reading.by_model {
        by_model
            .proposal
            .take_if(|proposal| proposal.delivery(&profile.config) != ReplyDelivery::Post);
    }
    Ok(triaged(ctx, &case, &reading, reader.runs, reader.notes))
}

/// As if the issue had just been opened, with the repository's configuration, budget and research.
pub async fn preview_issue(ctx: &Ctx, thread: &ThreadRef) -> Result<Triaged> {
    ctx.call(&Address::thread(thread), &PreviewIssue).await
}

#[derive(Serialize, Deserialize)]
pub struct PreviewIssue;

impl Call for PreviewIssue {
    const NAME: &str = "triage.preview";
    type Reply = Triaged;

    async fn run(self, object: &Object) -> Result<Triaged> {
        let (ctx, at, now) = (&object.ctx, object.address.as_thread()?, object.ctx.now());
        let github = ctx.github(&at.repo)?;
        let issue = github.issue(at).await?;
        if issue.is_pull_request() {
            return Err(Error::Invalid(format!("{at} is a pull request. Name an issue.")));
        }
        let thread = alone(ThreadIssue {
            is_closed: false,
            is_locked: false,
            ..gather::convert(issue, &at.repo)
        });
        let author = &thread.issue.author;
        let is_maintainer = gather::is_maintainer(&github, &at.repo, author).await?;
        let maintainers = Vec::from_iter(is_maintainer.then(|| author.clone()));
        let lookups = Lookups { now, maintainers, ..Lookups::default() };
        let mut profile = profile::load(ctx, &at.repo).await?;
        // A preview counts against the repository's budget, and against no author's allowance.
        profile.config.limits.model_issues_per_author_per_day = u16::MAX;
        let advised = AdvisedProfile::load(ctx, at, &thread.issue, &profile).await;
        let case = Case::new(&thread, advised.policy(), TurnEvent::Opened, &lookups);
        let mut reader = Reader::new(ctx, at, &profile);
        reader.notes.extend(profile.config_problem.clone());
        if let Some(why) = Gate::new(&thread, advised.policy(), &Trigger::Opened).skipped(&lookups)
        {
            let by_rules = triaged(ctx, &case, &Reading::by_rules(&case), Vec::new(), reader.notes);
            let RunRecord { at, trigger, notes, .. } = by_rules.run;
            let run = RunRecord { at, trigger, notes, reason: why.into(), ..RunRecord::default() };
            return Ok(Triaged { comment: String::new(), questions: Vec::new(), run, ..by_rules });
        }
        let reading = reader.read(&case, &Login::new("(preview)")).await?;
        Ok(as_written_in(&profile, triaged(ctx, &case, &reading, reader.runs, reader.notes)))
    }
}

/// `labels-only` writes no comment. In the other modes a preview shows what `comment` would write.
fn as_written_in(profile: &Profile, mut triaged: Triaged) -> Triaged {
    if profile.config.mode == Mode::LabelsOnly && triaged.run.comment.take().is_some() {
        (triaged.comment, triaged.questions, triaged.run.asked) = Default::default();
        (triaged.run.mode, triaged.run.outcome) = (Mode::LabelsOnly, Outcome::Silent);
        triaged.run.notes.push("The mode is `labels-only`, so no comment would be posted.".into());
    }
    triaged
}

#[derive(Default)]
pub struct Defaults {
    config: Config,
    templates: Templates,
}

impl Defaults {
    pub fn policy(&self) -> Policy<'_> {
        let Self { config, templates } = self;
        Policy { config, templates, labels: &[], advice: None }
    }
}

pub fn pasted(title: &str, body: &str) -> Result<Thread> {
    if title.trim().is_empty() && body.trim().is_empty() {
        return Err(Error::Invalid("`title` and `body` are both empty.".into()));
    }
    for (name, text, most) in [("title", title, MAX_TITLE_CHARS), ("body", body, MAX_BODY_CHARS)] {
        if text.chars().count() > most {
            return Err(Error::TooLarge(format!("`{name}` has more than {most} characters.")));
        }
    }
    let (author, title, body) = (Login::new("reporter"), title.trim().to_owned(), body.to_owned());
    Ok(alone(ThreadIssue { author, title, body, ..ThreadIssue::default() }))
}

fn alone(issue: ThreadIssue) -> Thread {
    Thread::new(issue, Vec::new(), &Identity::default(), &LocalState::default())
}

fn triaged(
    ctx: &Ctx,
    case: &Case,
    reading: &Reading,
    runs: Vec<AgentRun>,
    notes: Vec<String>,
) -> Triaged {
    let TurnPlan { record: mut run, state, .. } = transition::decide(case, reading);
    run.agents.splice(..0, runs);
    let (at, category) = (case.lookups.now, reading.kind.category);
    let millis = ctx.now().since(at).as_millis() as u64;
    let run = RunRecord { at, millis, trigger: "preview".into(), notes, ..run };
    let is_public = run.stage != Some(Stage::Confidential);
    let given =
        reading.speaker.values.iter().filter(|(_, it)| is_public && it.standing == Standing::Given);
    let asked = (run.outcome == Outcome::Asked)
        .then(|| reading.proposal(case, &case.conversation.asked_fields));
    Triaged {
        category,
        kind: category.kind(),
        severity: reading.severity(case).0,
        actionable: run.actionable,
        fields: given.map(|(field, entry)| (*field, entry.value.clone())).collect(),
        missing: run.missing.clone(),
        questions: asked.map(|it| it.question_texts(&reading.checklist)).unwrap_or_default(),
        comment: run.comment.clone().unwrap_or_default(),
        findings: state.shared_findings.into_iter().map(|shared| shared.finding).collect(),
        run,
    }
}
