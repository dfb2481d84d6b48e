//! The handlers of the responses routes.

use std::time::Duration;

use futures::future::try_join;
use serde_json::{Value, json};

use super::expiry;
use super::job::PostResponses;
use super::state::{JobOutcome, JobProgress, JobReport, JobState, JobStatus, Options};
use super::store::{Paper, ResponseStore};
use crate::error::{Error, Result};
use crate::ids::RepoName;
use crate::ports::Response;
use crate::responses::check::{Checked, TargetPull, check};
use crate::responses::conversation::PullConversation;
use crate::responses::report::Problems;
use crate::responses::{SCHEMA, skeleton};
use crate::review::PromptQuery;
use crate::review::service::{configured_reviewers, gather};
use crate::runtime::{Incoming, Object, Order, router};
use crate::time::{MINUTE, SECOND};

/// How long a post waits for its job before it answers 202.
const PATIENCE: Duration = Duration::from_secs(20);
const FIRST_LOOK: Duration = Duration::from_millis(10);
const MAX_UNFINISHED_JOBS: usize = 50;

pub fn schema() -> Response {
    Response::new(200, "application/schema+json", SCHEMA)
}

pub fn validate(incoming: &Incoming) -> Result<Response> {
    let Checked { report, .. } = checked(incoming, TargetPull::default())?;
    if report.passes() { Response::json(200, &report) } else { Ok(rejection(&report, None)) }
}

pub async fn skeleton(object: Object, incoming: Incoming) -> Result<Response> {
    let mut query = PromptQuery::only("reviewers", incoming.request.query_pairs())?;
    let ((data, us), problem) =
        try_join(gather::<ResponseStore>(&object), configured_reviewers(&object, &mut query))
            .await?;
    query.check_logins(&data)?;
    let records = ResponseStore::open(&object)?.records()?;
    let file = skeleton::skeleton(&PullConversation::new(&data, &us), &records, &query, problem);
    // It is a file to be edited.
    let json = serde_json::to_string_pretty(&file).map_err(Error::internal)?;
    Ok(Response::new(200, "application/json", json + "\n"))
}

pub async fn post(object: Object, incoming: Incoming) -> Result<Response> {
    let thread = object.address.as_thread()?;
    let resolves =
        |which| incoming.request.query("resolve").is_some_and(|it| it.eq_ignore_ascii_case(which));
    let (resolve_all, resolve_answered) = (resolves("all"), resolves("answered"));
    let prefer = incoming.request.headers.get("prefer").unwrap_or_default();
    let patience = if prefer.contains("respond-async") { Duration::ZERO } else { PATIENCE };
    let options = Options {
        strict: incoming.flag("strict", false)?,
        verify: incoming.flag("verify", true)?,
        dry_run: incoming.flag("dry_run", false)? || object.ctx.settings.dry_run(),
        resolve: resolve_all
            || resolve_answered
            || incoming.flag("resolve", false).map_err(|_| {
                Error::Invalid("?resolve= must be true, false, answered or all.".into())
            })?,
        resolve_all,
        resolve_answered,
    };
    let asked: RepoName =
        format!("{}/{}", incoming.param::<String>("owner")?, incoming.param::<String>("repo")?)
            .parse()?;
    let file =
        checked(&incoming, TargetPull::new([thread.repo.name.clone(), asked], thread.number))?;
    drop(incoming);
    if !file.report.passes() {
        return Ok(rejection(&file.report, None));
    }
    let id = start(&object, file, options).await?;
    let location = format!("/repos/{}/pulls/{}/jobs/{id}", thread.repo.name, thread.number);
    Ok(answer(&wait_for(&object, &id, patience).await?)?.header("location", location))
}

pub fn job(object: &Object, incoming: &Incoming) -> Result<Response> {
    let store = ResponseStore::open(object)?;
    Response::json(200, &store.report(find(&store, &incoming.param::<String>("id")?)?)?)
}

fn checked(incoming: &Incoming, subject: TargetPull) -> Result<Checked> {
    // A mistyped `dry_run` must not pass for a real post.
    let is_known = |name: &str| {
        ["strict", "verify", "dry_run", "resolve", "ask"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known))
    };
    if let Some((name, _)) = incoming.request.query_pairs().find(|(name, _)| !is_known(name)) {
        return Err(Error::Invalid(format!(
            "?{} is not an option. The options are strict, verify, dry_run, resolve and ask.",
            crate::text::shorten(&name, 40)
        )));
    }
    let lists = incoming.request.query_pairs().filter(|(name, _)| name.eq_ignore_ascii_case("ask"));
    let mut ask: Vec<_> = lists
        .flat_map(|(_, list)| list.split([',', ' ']).map(str::to_owned).collect::<Vec<_>>())
        .collect();
    ask.retain(|name| !name.is_empty());
    let body = &incoming.request.body;
    let only_asks = body.is_empty() && !ask.is_empty();
    let mut checked =
        Checked { ask, ..if only_asks { Checked::default() } else { check(body, subject)? } };
    if incoming.flag("strict", false)? {
        checked.report.make_strict();
    }
    Ok(checked)
}

async fn start(object: &Object, file: Checked, options: Options) -> Result<String> {
    let store = ResponseStore::open(object)?;
    if store.jobs()?.iter().filter(|job| !job.status.is_over()).count() >= MAX_UNFINISHED_JOBS {
        let reason = format!("{MAX_UNFINISHED_JOBS} posts to this pull request are still waiting");
        return Err(Error::Wait { until: object.ctx.now() + MINUTE, reason });
    }
    let id = hex::encode(object.ctx.crypto.random()?);
    store.write(&id, Paper::File, &file)?;
    store.write(
        &id,
        Paper::Outcome,
        &JobOutcome { report: file.report, ..JobOutcome::default() },
    )?;
    store.save_job(&JobState {
        id: id.clone(),
        status: JobStatus::Queued,
        options,
        created_at: object.ctx.now(),
        progress: JobProgress::default(),
        waiting: None,
        failure: None,
    })?;
    object.enqueue(Order::new(object.address.clone(), &PostResponses { id: id.clone() })).await?;
    expiry::schedule(object).await?;
    Ok(id)
}

async fn wait_for(object: &Object, id: &str, patience: Duration) -> Result<JobReport> {
    let store = ResponseStore::open(object)?;
    let started = object.ctx.now();
    loop {
        let state = find(&store, id)?;
        let waited = object.ctx.now().since(started);
        let resumes_too_late =
            state.waiting.as_ref().is_some_and(|waiting| waiting.until > Some(started + patience));
        if state.status.is_over() || resumes_too_late || waited >= patience {
            return store.report(state);
        }
        object.ctx.clock.sleep((waited / 8).clamp(FIRST_LOOK, SECOND).min(patience - waited)).await;
    }
}

fn find(store: &ResponseStore, id: &str) -> Result<JobState> {
    store.job(id)?.ok_or_else(|| {
        Error::NotFound("This pull request has no such job, or it has expired.".into())
    })
}

fn answer(job: &JobReport) -> Result<Response> {
    match (job.state.status, &job.state.failure) {
        (JobStatus::Queued | JobStatus::Running, _) => Response::json(202, job),
        (JobStatus::Rejected, _) => Ok(rejection(&job.outcome.report, Some(&job.state.id))),
        (_, Some(failure)) => Ok(router::with_status(failure.status, &failure.cause)),
        (JobStatus::Done | JobStatus::Failed, None) => Response::json(200, job),
    }
}

fn rejection(report: &Problems, job: Option<&str>) -> Response {
    let mut problem = json!({
        "type": "about:blank",
        "title": "Unprocessable Content",
        "status": 422,
        "detail": "Nothing was posted. Mend all that `errors` lists, and send the file again.",
        "errors": report.errors,
        "warnings": report.warnings,
    });
    if let Some(job) = job {
        problem["job"] = Value::from(job);
    }
    Response::new(422, "application/problem+json", problem.to_string())
}
