//! Tries the model with every schema that a turn sends.

use futures::join;

use super::check::Check;
use crate::model::{Model, ModelFailure, Role};
use crate::ports::web_url;
use crate::runtime::Ctx;
use crate::settings::{Settings, is_loopback};
use crate::triage::service::try_model;

pub async fn checks(ctx: &Ctx) -> Vec<Check> {
    let model = match ctx.model() {
        Ok(Some(model)) => model,
        Ok(None) => {
            return vec![Check::ok("model", "None is set, so triage runs on its rules alone.")];
        }
        Err(error) => return vec![Check::failed("model", &error, "")],
    };
    let (agent, critic) = join!(
        check(&ctx.settings, &model, "model", Role::Agent),
        check(&ctx.settings, &model, "critique_model", Role::Critic)
    );
    // One model in both roles gets a second line only if it fails as the critic alone.
    let is_news = ctx.settings.get("OPENAI_CRITIQUE_MODEL").is_some()
        || (critic.is_error() && !agent.is_error());
    [agent].into_iter().chain(is_news.then_some(critic)).collect()
}

async fn check(settings: &Settings, model: &Model, name: &str, role: Role) -> Check {
    let answer = match try_model(model, role).await {
        Ok(answer) => answer,
        Err(error) => return Check::failed(name, &error, ""),
    };
    let (model, millis) = (answer.model, answer.elapsed.as_millis());
    let Err(failure) = answer.result else {
        return Check::ok(name, format!("{model} answered in {millis} ms."));
    };
    let detail = format!("{model}: {failure}. Until that is mended the rules answer.");
    Check::error(name, detail, fix_for(&failure, settings))
}

fn fix_for(failure: &ModelFailure, settings: &Settings) -> &'static str {
    let endpoint = settings.get("OPENAI_ENDPOINT").and_then(|address| web_url(&address));
    let is_workers_ai = endpoint.is_none() && settings.get("OPENAI_API_KEY").is_none();
    let is_out_of_reach = endpoint.is_some_and(|url| url.domain().is_none() || is_loopback(&url));
    match failure {
        ModelFailure::CutOff => {
            "It spent its tokens before it had answered. Choose a model that thinks less."
        }
        ModelFailure::Refused | ModelFailure::Malformed => {
            "Choose a model that supports structured outputs."
        }
        ModelFailure::Billing(_) if is_workers_ai => {
            "Wait for midnight UTC. On the Paid plan you can raise WORKERS_AI_NEURONS_PER_DAY."
        }
        ModelFailure::Billing(_) => "Add credit or raise the account's limit.",
        _ if is_workers_ai => {
            "Deploy with the `deploy` command, and leave OPENAI_MODEL unset or name a model of Workers AI."
        }
        // Cloudflare answers a request to an IP address with 403.
        ModelFailure::Unavailable(_) | ModelFailure::Rejected { status: 403, .. }
            if is_out_of_reach =>
        {
            "Check OPENAI_ENDPOINT. A deployed Worker reaches neither an IP address nor localhost: give the server a public name."
        }
        ModelFailure::Unavailable(_) => {
            "Check OPENAI_ENDPOINT. For a slow server, raise OPENAI_TIMEOUT_MS."
        }
        ModelFailure::NoCompletion => "Check OPENAI_ENDPOINT.",
        ModelFailure::Rejected { status: 401 | 403, .. } => "Check OPENAI_API_KEY.",
        ModelFailure::Rejected { .. } => {
            "Check OPENAI_MODEL, OPENAI_CRITIQUE_MODEL, OPENAI_ENDPOINT and OPENAI_API_KEY. On Azure a model is a deployment's name."
        }
    }
}
