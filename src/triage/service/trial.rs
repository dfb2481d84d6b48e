//! Tries the model outside a conversation: the critic on work that a caller made up, and either
//! model on a sample issue.

use serde::Deserialize;
use serde_json::json;

use super::agent_runs::critic_run;
use super::agents::{ask, ask_critic, criticize};
use super::preview::{Defaults, pasted};
use crate::error::{Error, Result};
use crate::github::issues::or_default;
use crate::model::{Completion, Model, ModelFailure, Role};
use crate::ports::Response;
use crate::repository::config::ReplyStep;
use crate::repository::taxonomy::Category;
use crate::runtime::{Ctx, Incoming};
use crate::text::{decode, parse_json};
use crate::triage::agents::{self, Extraction, ModelInput, TriageAnswer, WrittenQuestion};
use crate::triage::case::{Case, Lookups};
use crate::triage::event::{MaintainerCommand, TurnEvent};
use crate::triage::reading::Reading;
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
    let lookups = Lookups::default();
    let case = Case::new(&thread, defaults.policy(), finalizing(), &lookups);
    let reading = Reading::by_rules(&case);
    let (subject, answer) = if let Some(questions) = work.questions {
        (
            Agent::Response,
            TriageAnswer { step: ReplyStep::Ask, questions, ..TriageAnswer::default() },
        )
    } else if let Some(summary) = work.summary {
        (Agent::Response, TriageAnswer { summary, ..TriageAnswer::default() })
    } else if let Some(category) = work.category {
        (Agent::Triage, made_up_reading(&case, category, work.fields))
    } else {
        return Err(Error::Invalid(
            "Give `questions`, `summary`, or `category` and `fields`.".into(),
        ));
    };
    let shown = ModelInput::alone(&case, &reading);
    let checked = agents::check(shown, &answer);
    let (critique, call) = match ctx.model()? {
        Some(model) => criticize(&model, shown, &checked).await,
        None => (None, None),
    };
    let run =
        critic_run(call, critique.as_ref(), subject, &checked.claims(), checked.checks_of(subject));
    let score = run.score.and_then(Score::value);
    Response::json(200, &json!({ "score": score, "checks": run.checks, "problem": run.problem }))
}

/// Makes the call that a turn would make of the model in `role`, so that it fails where that would.
pub async fn try_model(model: &Model, role: Role) -> Result<Completion<()>> {
    let (thread, defaults) = (pasted(SAMPLE_TITLE, SAMPLE_BODY)?, Defaults::default());
    let lookups = Lookups::default();
    let case = Case::new(&thread, defaults.policy(), finalizing(), &lookups);
    let reading = Reading::by_rules(&case);
    let shown = ModelInput::alone(&case, &reading);
    Ok(match role {
        Role::Agent => ask(model, shown, &[]).await.and_then(|_| Ok(())),
        Role::Critic => {
            let answer = made_up_reading(&case, reading.kind.category, Vec::new());
            let claims = agents::check(shown, &answer).claims();
            ask_critic(model, &shown.conversation(), &claims).await.and_then(|critique| {
                let is_whole = claims.iter().all(|claim| critique.mentions(claim));
                if is_whole { Ok(()) } else { Err(ModelFailure::Malformed) }
            })
        }
    })
}

/// A turn that can use every sort of work, a summary included.
fn finalizing() -> TurnEvent {
    TurnEvent::Command {
        command: MaintainerCommand::Finalize,
        comment: None,
        at: Default::default(),
    }
}

fn made_up_reading(case: &Case, category: Category, fields: Vec<Extraction>) -> TriageAnswer {
    let (category, category_quote) = (Some(category), case.thread.issue.title.clone());
    TriageAnswer { category, category_quote, fields, ..TriageAnswer::default() }
}
