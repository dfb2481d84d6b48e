//! Tries the model outside a conversation: the critic on work that a caller made up, and either
//! model on a sample issue.

use serde::Deserialize;
use serde_json::json;

use super::agent_runs::critic_run;
use super::agents::{ask_critic, ask_triage, criticize};
use super::preview::{Defaults, pasted};
use crate::error::{Error, Result};
use crate::github::issues::or_default;
use crate::model::{Completion, Model, ModelFailure, Role};
use crate::ports::Response;
use crate::repository::taxonomy::Category;
use crate::runtime::{Ctx, Incoming};
use crate::text::{decode, parse_json};
use crate::triage::agents::questions::{self, WrittenQuestion, WrittenQuestions};
use crate::triage::agents::summary::{self, WrittenSummary};
use crate::triage::agents::transcript::transcript;
use crate::triage::agents::triage::{self, Extraction, GroundedReading, Reading};
use crate::triage::case::Case;
use crate::triage::cause::{Cause, Circumstances};
use crate::triage::record::{Agent, Score};

const SAMPLE_TITLE: &str = "The window closes when I export";
const SAMPLE_BODY: &str = "It happens whenever I save a sheet with no header row as CSV.";

/// An agent's work on an issue: its `questions`, its `summary`, or its `category` and `fields`.
#[derive(Deserialize)]
struct Work {
    title: String,
    #[serde(default, deserialize_with = "or_default")]
    body: String,
    questions: Option<Vec<WrittenQuestion>>,
    summary: Option<String>,
    category: Option<Category>,
    #[serde(default)]
    fields: Vec<Extraction>,
}

/// Scores work that the caller made up, to check that the critic tells good from bad.
pub async fn serve_critique(ctx: Ctx, incoming: Incoming) -> Result<Response> {
    let work: Work = parse_json(&decode(&incoming.request.body)?)?;
    let (thread, defaults) = (pasted(&work.title, &work.body)?, Defaults::default());
    let known = Circumstances::default();
    let case = Case::open(&thread, defaults.policy(), Cause::Start, &known);
    let reasoning = String::new();
    let (subject, context, claims, checks) = if let Some(questions) = work.questions {
        let mut fields = case.missing();
        fields.retain(|field| questions.iter().any(|question| question.field == field.name()));
        let writing = questions::guard(&case, &fields, &WrittenQuestions { reasoning, questions });
        (Agent::Response, questions::input(&case, &fields), writing.claims(), writing.checks)
    } else if let Some(summary) = work.summary {
        let writing = summary::guard(&case, &WrittenSummary { reasoning, summary });
        (Agent::Response, transcript(&case), writing.claims(), writing.checks)
    } else if let Some(category) = work.category {
        let reading = made_up_reading(&case, category, work.fields);
        (Agent::Triage, transcript(&case), reading.claims(), reading.checks)
    } else {
        return Err(Error::Invalid(
            "Give `questions`, `summary`, or `category` and `fields`.".into(),
        ));
    };
    let (critique, call) = criticize(ctx.model()?.as_ref(), &context, &claims).await;
    let run = critic_run(call, &critique, subject, &claims, checks);
    let score = run.score.and_then(Score::value);
    Response::json(200, &json!({ "score": score, "checks": run.checks, "problem": run.problem }))
}

/// Makes the call that a turn would make of the model in `role`, so that it fails where that would.
pub async fn try_model(model: &Model, role: Role) -> Result<Completion<()>> {
    let (thread, defaults) = (pasted(SAMPLE_TITLE, SAMPLE_BODY)?, Defaults::default());
    let known = Circumstances::default();
    let case = Case::open(&thread, defaults.policy(), Cause::Start, &known);
    Ok(match role {
        Role::Agent => {
            ask_triage(model, &case, &triage::input(&case, &[])).await.and_then(|_| Ok(()))
        }
        Role::Critic => {
            let claims = made_up_reading(&case, case.category, Vec::new()).claims();
            ask_critic(model, &transcript(&case), &claims).await.and_then(|critique| {
                let is_whole = claims.iter().all(|claim| critique.mentions(claim));
                if is_whole { Ok(()) } else { Err(ModelFailure::Malformed) }
            })
        }
    })
}

fn made_up_reading(case: &Case, category: Category, fields: Vec<Extraction>) -> GroundedReading {
    let reading = Reading {
        reasoning: String::new(),
        category,
        category_quote: case.thread.issue.title.clone(),
        severity: case.severity().0,
        severity_quote: String::new(),
        fields,
        message: None,
        message_quote: String::new(),
        answers: Vec::new(),
    };
    GroundedReading::new(case, &reading)
}
