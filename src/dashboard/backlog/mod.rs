//! A repository's open issues, with the labels that they lack and the reasons to close them.

mod changes;
mod lists;

use futures::future::try_join_all;
use maud::{Markup, html};

pub use self::changes::ApplyTicks;
use self::changes::Writable;
use super::actions::is_under_way;
use super::chooser::Chooser;
use super::form::{FormFields, PageRequest};
use super::format::{counted, sentence, words};
use super::layout::{HtmlPage, empty, hidden, post_form};
use super::paths::{BACKLOG, JOBS};
use super::reasons::IssueLinks;
use crate::error::{Error, Result};
use crate::ids::{Repo, ThreadRef};
use crate::learning::service::backlog;
use crate::ports::encode_component;
use crate::repository::service as profile;
use crate::repository::taxonomy::Severity;
use crate::research::service::SurveyBacklog;
use crate::runtime::events::ListTasks;
use crate::runtime::{Address, Ctx, Job, TaskSummary};

/// As many as one page lists.
const MAX_QUEUED: usize = 100;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let form = &request.form;
    let (chooser, least) = (Chooser::of(ctx, form).await?, least_severity(form)?);
    let filter = chooser.filter(html! {
        label {
            "Severity"
            select name="severity" {
                option value="" { "Any" }
                @for one in &Severity::ALL[1..] {
                    option value=(one) selected[least == Some(*one)] {
                        (words(one)) @if *one != Severity::Critical { " or worse" }
                    }
                }
            }
        }
    });
    let show = |body| HtmlPage::new("Backlog", BACKLOG, html! { (filter) (body) });
    let Some(repo) = &chooser.repo else {
        return Ok(show(empty("Name a repository to see its open issues.")));
    };
    let queued = queued_issues(form);
    let unfinished = unfinished_writes(ctx, repo, &queued).await?;
    let busy = unfinished.iter().filter(|task| is_under_way(task, ctx.now())).count() as u64;
    if busy > 0 {
        let notice = html! {
            p.notice.busy role="status" { (counted(busy, "issue")) " to go. This page reloads until it is done." }
        };
        return Ok(HtmlPage { reloads: true, ..show(notice) });
    }
    Ok(show(html! {
        @if !unfinished.is_empty() {
            p.notice.warn role="status" {
                "The changes to " (counted(unfinished.len() as u64, "issue")) " are held up. "
                a href=(JOBS) { "See why" }
            }
        } @else if !queued.is_empty() {
            p.notice.good role="status" { "Applied to " (counted(queued.len() as u64, "issue")) "." }
        }
        (open_issues(ctx, repo, least, request).await?)
    }))
}

/// Queues what is ticked, and gives the page to go on to.
pub async fn apply(ctx: &Ctx, form: &FormFields) -> Result<String> {
    let (repo, _) = ctx.find_repo(&form.parse("repo")?).await?;
    let page = page_number(form)?;
    let queued = changes::queue(ctx, &repo, form).await?;
    let queued: Vec<_> = queued.iter().map(u32::to_string).collect();
    Ok(format!("{}&queued={}", address(&repo, form, page), queued.join(".")))
}

async fn open_issues(
    ctx: &Ctx,
    repo: &Repo,
    least: Option<Severity>,
    PageRequest { form, csrf }: &PageRequest,
) -> Result<Markup> {
    let page = page_number(form)?;
    let backlog = backlog(ctx, repo, page, least).await?;
    let open = backlog.issues.iter().map(|issue| issue.number).collect();
    let survey = ctx.call(&Address::repository(repo), &SurveyBacklog { open }).await?;
    let writable = Writable::of(ctx, profile::load(ctx, repo).await?.config.mode);
    let lists = lists::all(&backlog.issues, &survey, &IssueLinks::of(ctx, repo), writable);
    Ok(html! {
        @if !backlog.ready || survey.indexing {
            p.notice.busy role="status" { "The repository's past issues are still being read. Come back in a few minutes for more." }
        }
        @if let Writable::Nothing(reason) = writable { p.notice.warn { (sentence(reason)) } }
        @if writable == Writable::Labels { p.notice { (sentence("In `labels-only` mode, no issue is closed from here.")) } }
        @if let (Some(newest), Some(oldest)) = (backlog.issues.first(), backlog.issues.last()) {
            p.muted { (counted(backlog.issues.len() as u64, "open issue")) ", from #" (newest.number) " back to #" (oldest.number) "." }
        }
        @if let Some(lists) = lists {
            div.backlog {
                (post_form(BACKLOG, csrf, html! {
                    (hidden("repo", &repo.name.to_string()))
                    (hidden("severity", form.get("severity")))
                    (hidden("page", &page.to_string()))
                    (lists)
                    @if !matches!(writable, Writable::Nothing(_)) { button.primary { "Apply what is ticked" } }
                }))
            }
        } @else if backlog.issues.is_empty() {
            (empty("No open issue here matches."))
        } @else {
            (empty("There is nothing to suggest for these."))
        }
        @if let Some(next) = backlog.next_page {
            p { a href=(address(repo, form, next)) rel="next" { "Older issues" } }
        }
    })
}

fn address(repo: &Repo, form: &FormFields, page: u32) -> String {
    let [repo, severity] = [&repo.name.to_string(), form.get("severity")].map(encode_component);
    format!("{BACKLOG}?repo={repo}&severity={severity}&page={page}")
}

fn page_number(form: &FormFields) -> Result<u32> {
    match form.get("page") {
        "" => Ok(1),
        _ => form.parse::<std::num::NonZeroU16>("page").map(|page| page.get().into()),
    }
}

fn least_severity(form: &FormFields) -> Result<Option<Severity>> {
    let unknown = || {
        Error::Invalid(format!(
            "A severity is one of: {}.",
            Severity::ALL.map(Severity::name).join(", ")
        ))
    };
    let name = Some(form.get("severity")).filter(|name| !name.is_empty());
    name.map(|name| Severity::parse(name).ok_or_else(unknown)).transpose()
}

fn queued_issues(form: &FormFields) -> Vec<u32> {
    form.get("queued")
        .split('.')
        .filter_map(|number| number.parse().ok())
        .take(MAX_QUEUED)
        .collect()
}

/// For each of the issues, its latest ticks, if those are not written yet.
async fn unfinished_writes(ctx: &Ctx, repo: &Repo, issues: &[u32]) -> Result<Vec<TaskSummary>> {
    let latest = async |&number| {
        let thread = Address::Thread(ThreadRef { repo: repo.clone(), number });
        let tasks = ctx.call(&thread, &ListTasks).await?.into_iter();
        Ok::<_, Error>(
            tasks.filter(|task| task.kind == ApplyTicks::KIND).max_by_key(|task| task.received_at),
        )
    };
    Ok(try_join_all(issues.iter().map(latest)).await?.into_iter().flatten().collect())
}
