//! Checks the settings that are not about GitHub.

use futures::join;

use super::Check;
use crate::ids::RepoName;
use crate::model::{Model, ModelFailure, Role};
use crate::runtime::Ctx;
use crate::settings::Settings;
use crate::triage::service::try_model;

/// Those that need no service to be judged.
pub fn plain(settings: &Settings) -> Vec<Check> {
    let mut checks = vec![match settings.webhook_secret() {
        Ok(_) => Check::ok("webhook_secret", "GITHUB_WEBHOOK_SECRET is set."),
        Err(error) => Check::failed("webhook_secret", &error, ""),
    }];
    match settings.flag("DRY_RUN") {
        Ok(false) => {}
        Ok(true) => checks.push(Check::warning(
            "dry_run",
            "Nothing is written to GitHub.",
            "Unset DRY_RUN.",
        )),
        Err(error) => checks.push(Check::failed("dry_run", &error, "")),
    }
    checks.extend(
        settings.write_interval().err().map(|error| Check::failed("write_interval", &error, "")),
    );
    let budgets = [settings.index_entries_per_day(), settings.embeddings_tokens_per_day()];
    let errors = budgets.into_iter().filter_map(Result::err);
    checks.extend(errors.map(|error| Check::failed("daily_budget", &error, "")));
    for entry in settings.list("ALLOWED_REPOS") {
        if entry
            .strip_suffix("/*")
            .map_or(entry.clone(), |owner| format!("{owner}/any"))
            .parse::<RepoName>()
            .is_err()
        {
            let detail = format!("`{entry}` in ALLOWED_REPOS matches nothing.");
            checks.push(Check::error("allowed_repos", detail, "Write owner/repo or owner/*."));
        }
    }
    checks
}

pub async fn model(ctx: &Ctx) -> Vec<Check> {
    let model = match ctx.model() {
        Ok(Some(model)) => model,
        Ok(None) => {
            return vec![Check::ok("model", "None is set, so triage runs on its rules alone.")];
        }
        Err(error) => return vec![Check::failed("model", &error, "")],
    };
    let (agent, critic) = join!(
        check_model(&model, "model", Role::Agent),
        check_model(&model, "critique_model", Role::Critic)
    );
    // One model in both roles gets a second line only if it fails as the critic alone.
    let is_news = ctx.settings.get("OPENAI_CRITIQUE_MODEL").is_some()
        || (critic.is_error() && !agent.is_error());
    [agent].into_iter().chain(is_news.then_some(critic)).collect()
}

async fn check_model(model: &Model, name: &str, role: Role) -> Check {
    let answer = match try_model(model, role).await {
        Ok(answer) => answer,
        Err(error) => return Check::failed(name, &error, ""),
    };
    let failure = match answer.result {
        Ok(_) => {
            return Check::ok(
                name,
                format!("{} answered in {} ms.", answer.model, answer.elapsed.as_millis()),
            );
        }
        Err(failure) => failure,
    };
    let fix = match failure {
        ModelFailure::Billing(_) => "Add credit or raise the account's limit.",
        ModelFailure::Unavailable(_) => {
            "Check OPENAI_ENDPOINT. For a slow server, raise OPENAI_TIMEOUT_MS."
        }
        ModelFailure::NoCompletion => "Check OPENAI_ENDPOINT.",
        ModelFailure::Rejected { status: 401 | 403, .. } => "Check OPENAI_API_KEY.",
        ModelFailure::Rejected { .. } => {
            "Check OPENAI_MODEL, OPENAI_CRITIQUE_MODEL, OPENAI_ENDPOINT and OPENAI_API_KEY. On Azure a model is a deployment's name."
        }
        ModelFailure::CutOff => {
            "It spent its tokens before it had answered. Choose a model that thinks less."
        }
        ModelFailure::Refused | ModelFailure::Malformed => {
            "Choose a model that supports structured outputs."
        }
    };
    Check::error(
        name,
        format!("{}: {failure}. Until that is mended the rules answer.", answer.model),
        fix,
    )
}
