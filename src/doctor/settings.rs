//! Checks the settings that are about neither GitHub nor a model.

use futures::future::join_all;

use super::Check;
use crate::ids::RepoName;
use crate::runtime::Ctx;
use crate::search::Engine;
use crate::settings::Settings;
use crate::text::query::SearchQuery;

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
    checks.extend(
        settings.object_location().err().map(|error| Check::failed("object_location", &error, "")),
    );
    let budgets = [
        settings.index_entries_per_day(),
        settings.embeddings_tokens_per_day(),
        settings.workers_ai_neurons_per_day(),
    ];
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

/// Writes to an object, which fails while the Free plan's rows or requests for the day are spent.
pub async fn storage(ctx: &Ctx) -> Vec<Check> {
    let fix =
        "If the Free plan's daily quota is spent, wait for midnight UTC or take the Paid plan.";
    vec![match ctx.heartbeat().await {
        Ok(()) => Check::ok("storage", "Objects can be written to."),
        Err(error) => Check::error("storage", error, fix),
    }]
}

/// Makes one search with each key.
pub async fn web_search(ctx: &Ctx) -> Vec<Check> {
    let query = SearchQuery::new("connection refused");
    let check = async |engine: Engine| {
        let name = format!("search {engine}").to_lowercase();
        match engine.search(&ctx.settings, &*ctx.http, &query).await {
            Ok(_) => Check::ok(&name, "The key is accepted."),
            Err(error) => Check::failed(&name, &error, "Check its key and its quota."),
        }
    };
    join_all(Engine::configured(&ctx.settings).into_iter().map(check)).await
}
