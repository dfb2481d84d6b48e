//! Shows the first reply to an issue without writing anything: for pasted text, which needs no
//! GitHub, or for an issue that exists.

use std::collections::BTreeMap;
use std::future::Ready;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::agents::{self, AgentOptions, AgentResults};
use super::{gather, turn};
use crate::error::{Error, Result};
use crate::github::issues::or_default;
use crate::ids::{Login, ThreadRef};
use crate::ports::Response;
use crate::repository::CodeOwners;
use crate::repository::config::Config;
use crate::repository::service as profile;
use crate::repository::taxonomy::{Category, Field, Kind, Severity, Standing};
use crate::repository::templates::Templates;
use crate::runtime::{Address, Call, Ctx, Incoming, Object};
use crate::text::BODY_LIMIT;
use crate::text::{decode, parse_json};
use crate::time::Timestamp;
use crate::triage::agents::critic::{QuestionsRubric, TriageRubric};
use crate::triage::agents::response::{self, Question, WordedQuestions, WritingTask};
use crate::triage::agents::triage::{self, Extraction, Reading};
use crate::triage::case::{Case, Policy};
use crate::triage::cause::{Cause, Trigger};
use crate::triage::record::{Agent, Outcome, RunRecord, Score};
use crate::triage::thread::{Identity, LocalState, Thread, ThreadIssue};
use crate::triage::{orchestrator, plan};

/// GitHub allows 256. Other trackers allow more.
const MAX_TITLE_CHARS: usize = 1_024;
const MAX_BODY_CHARS: usize = 4 * BODY_LIMIT;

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
    /// Without its marker.
    pub comment: String,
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
    let (thread, defaults, started) = (pasted(title, body)?, Defaults::default(), ctx.now());
    let mut case = first_turn(&thread, defaults.policy());
    let model = ctx.model()?.filter(|_| orchestrator::needs_agents(&case));
    let options = AgentOptions { model: model.as_ref(), writes_comments: true };
    let results = agents::run(&mut case, options, None::<Ready<_>>).await;
    Ok(triaged(ctx, &case, results, started, Vec::new()))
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
        let (at, started) = (object.address.as_thread()?, object.ctx.now());
        let issue = object.ctx.github(&at.repo)?.issue(at).await?;
        if issue.is_pull_request() {
            return Err(Error::Invalid(format!("{at} is a pull request. Name an issue.")));
        }
        let profile = profile::load(&object.ctx, &at.repo).await?;
        let thread = alone(gather::convert(issue, &at.repo));
        let mut case = first_turn(&thread, turn::policy(&profile));
        let mut notes = Vec::from_iter(profile.config_problem.clone());
        let results = turn::run_agents(object, &mut case, &profile, &mut notes).await?;
        Ok(triaged(&object.ctx, &case, results, started, notes))
    }
}

/// An agent's work on an issue: its `questions`, or else its `category` and `fields`.
#[derive(Deserialize)]
struct Work {
    title: String,
    #[serde(default, deserialize_with = "or_default")]
    body: String,
    questions: Option<Vec<Question>>,
    category: Option<Category>,
    #[serde(default)]
    fields: Vec<Cited>,
}

#[derive(Deserialize)]
struct Cited {
    field: Field,
    quote: String,
}

/// Scores work that the caller made up, to check that the critic tells good from bad.
pub async fn serve_critique(ctx: Ctx, incoming: Incoming) -> Result<Response> {
    let work: Work = parse_json(&decode(&incoming.request.body)?)?;
    let (thread, defaults, model) =
        (pasted(&work.title, &work.body)?, Defaults::default(), ctx.model()?);
    let case = first_turn(&thread, defaults.policy());
    let run = match (work.questions, work.category) {
        (Some(questions), _) => {
            let missing = case.missing();
            let mut fields: Vec<_> = questions.iter().map(|question| question.field).collect();
            fields.retain(|field| missing.contains(field));
            let said = json!(questions).to_string();
            let answer = WordedQuestions { reasoning: String::new(), questions };
            let (_, checks) = response::ground_questions(&case, &fields, &answer);
            let input = response::input(&case, WritingTask::Questions(&fields));
            agents::criticize::<QuestionsRubric>(
                model.as_ref(),
                Agent::Response,
                &input,
                &said,
                checks,
            )
            .await
        }
        (None, Some(category)) => {
            let extraction = |Cited { field, quote }| Extraction { field, quote, unknown: false };
            let reading = Reading {
                reasoning: String::new(),
                category,
                severity: case.classification.severity,
                severity_quote: thread.issue.title.clone(),
                fields: work.fields.into_iter().map(extraction).collect(),
            };
            let (_, checks) = triage::ground(&case, &reading);
            let (input, said) = (triage::input(&case, &[]), json!(reading).to_string());
            agents::criticize::<TriageRubric>(model.as_ref(), Agent::Triage, &input, &said, checks)
                .await
        }
        (None, None) => {
            return Err(Error::Invalid("Give `questions`, or `category` and `fields`.".into()));
        }
    };
    let score = run.score.and_then(Score::value);
    Response::json(200, &json!({ "score": score, "checks": run.checks, "problem": run.problem }))
}

#[derive(Default)]
struct Defaults {
    config: Config,
    templates: Templates,
    code_owners: CodeOwners,
}

impl Defaults {
    fn policy(&self) -> Policy<'_> {
        let Self { config, templates, code_owners } = self;
        Policy { config, templates, labels: &[], code_owners }
    }
}

fn pasted(title: &str, body: &str) -> Result<Thread> {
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

fn first_turn<'a>(thread: &'a Thread, policy: Policy<'a>) -> Case<'a> {
    Case::open(thread, policy, Cause::Start { is_reopened: false }, false)
}

fn triaged(
    ctx: &Ctx,
    case: &Case,
    results: AgentResults,
    at: Timestamp,
    notes: Vec<String>,
) -> Triaged {
    let AgentResults { decision, wording, runs } = results;
    let mut run = plan::make(case, &decision, &wording, &Trigger::Opened, at).record;
    run.agents.splice(..0, runs);
    let millis = ctx.now().since(at).as_millis() as u64;
    let run = RunRecord { at, millis, trigger: "preview".into(), notes, ..run };
    let is_public = run.outcome != Outcome::PointedToPrivateReporting;
    let given =
        case.values.iter().filter(|(_, entry)| is_public && entry.standing > Standing::Unknown);
    Triaged {
        category: case.category,
        kind: case.category.kind(),
        severity: case.severity().0,
        actionable: run.actionable,
        fields: given.map(|(field, entry)| (*field, entry.value.clone())).collect(),
        missing: run.missing.clone(),
        questions: run.asked.iter().map(|field| wording.question(case, *field)).collect(),
        comment: run.comment.clone().unwrap_or_default(),
        run,
    }
}
