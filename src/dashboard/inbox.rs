//! The first page: what needs a maintainer, the most urgent first.
//!
//! The page is one form, so any press keeps what was typed in every draft.

use futures::future::{try_join_all, try_join3};
use maud::{Markup, html};

use super::form::{Button, PageRequest};
use super::format::{counted, time};
use super::held_up::{self, HeldUp};
use super::layout::{HtmlPage, alert, empty, link_to_github, page_form, section};
use super::paths::{HOME, JOBS, PREVIEW};
use super::scope::Scope;
use super::{entry, outcome};
use crate::error::Result;
use crate::ids::Repo;
use crate::inbox::service::{InboxQuery, ListedEntry, RepoInbox, list};
use crate::inbox::tally::TRIAL;
use crate::ports::encode_component;
use crate::repository::config::PATH;
use crate::repository::service as profile;
use crate::runtime::Ctx;
use crate::triage::service::receptions;

/// Each entry costs two requests to GitHub, and every press shows the page again.
const PAGE_SIZE: usize = 10;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let form = &request.form;
    let (scope, from) = (Scope::of(ctx, form).await?, form.optional("from")?);
    let query = InboxQuery { from, limit: PAGE_SIZE, has_write_access: true };
    let inbox = list(ctx, &scope.repos, query).await?;
    let trust = scope.repos.iter().zip(&inbox.repos).map(|(repo, it)| trust(ctx, repo, it));
    let (trust, outcome, held_up) =
        try_join3(try_join_all(trust), outcome::of(ctx, request), held_up::all(ctx, &scope))
            .await?;

    let first = format!("{HOME}?repo={}", encode_component(form.get("repo")));
    // The outcome stands where its entry stood, which is where the maintainer goes on.
    let position = form.optional("position")?.unwrap_or(0).min(inbox.entries.len());
    let fields = html! {
        @for (index, ListedEntry { thread, need, entry }) in inbox.entries.iter().enumerate() {
            @if index == position { (outcome) }
            @match entry {
                Ok(entry) => (entry::card(ctx, thread, entry, Some(index))),
                Err(error) => (section(html! { (need.heading()) ": " (link_to_github(ctx, thread, "issues")) }, alert(error))),
            }
        }
        @if position == inbox.entries.len() { (outcome) }
        @if inbox.entries.is_empty() && inbox.next.is_none() {
            p.empty {
                @if from.is_some() { "Nothing more needs you. " a href=(first) { "Back to the start" } }
                @else if scope.repos.is_empty() { "The bot has seen no issue yet. " a href=(PREVIEW) { "See what it would say to one" } }
                @else { "Nothing needs you." }
            }
        }
        @if let Some(next) = inbox.next {
            p { (Button::Go(format!("{first}&from={next}")).named("Next page")) " " span.muted { "Up to " (counted(inbox.unchecked as u64, "more issue")) "." } }
        }
        @if let ([repo], [its]) = (&scope.repos[..], &inbox.repos[..]) {
            p {
                (Button::Survey(repo.name.clone()).named("Look through all open issues")) " "
                span.muted {
                    @match its.state.survey {
                        Some((at, read)) => { "On " (time(at)) " it read " (counted(read as u64, "issue")) "." },
                        None => { "Finds duplicates, fixes, labels and harm in the backlog of " (repo.name) ". It writes nothing." },
                    }
                }
            }
        } @else {
            (empty("Name a repository above to look through its backlog."))
        }
    };
    let body = html! {
        p.muted { "What needs a maintainer, the most urgent first." }
        (scope.filter(html! {}))
        (troubles(&held_up))
        @if inbox.repos.iter().any(|it| it.is_gathering) { p.notice.busy { "Older issues are being read, so more may come." } }
        @for notices in trust { (notices) }
        (page_form(request, fields))
    };
    Ok(HtmlPage::new("Inbox", HOME, body))
}

fn troubles(held_up: &[HeldUp]) -> Markup {
    let parked = held_up.iter().filter(|job| job.is_parked() && job.service.is_none()).count();
    let mut services: Vec<_> = held_up.iter().filter_map(|job| job.service.as_ref()).collect();
    services.dedup();
    html! {
        @if parked > 0 { a.notice.bad href=(JOBS) { (counted(parked as u64, "parked job")) } }
        @for name in services { a.notice.bad href=(JOBS) { "Deliveries to " (name) " are held up" } }
    }
}

/// The steps that have fallen back to drafts, and those that have earned to be posted.
async fn trust(ctx: &Ctx, repo: &Repo, inbox: &RepoInbox) -> Result<Markup> {
    let mut distrusted = receptions(ctx, repo).await?;
    distrusted.retain(|(_, reception)| reception.is_distrusted());
    let mut offers = Vec::new();
    if inbox.state.tally.has_a_trial() {
        let config = profile::load(ctx, repo).await?.config;
        offers = inbox.state.tally.offers(&config, |step| distrusted.iter().all(|it| it.0 != step));
    }
    Ok(html! {
        @for (step, reception) in distrusted {
            p.notice.warn {
                "In " (repo.name) ", " code { (<&str>::from(step)) } " replies are drafts again: " (reception.taken_back())
                " of the last " (reception.posted()) " were deleted, hidden or disputed. Drafts that you send win them back."
            }
        }
        @for (line, unchanged) in offers {
            p.notice.good {
                "In " (repo.name) ", " (unchanged) " of the last " (TRIAL) " drafts that " code { (line) } " would have posted "
                "went out unchanged. Put that line in " code { (PATH) } " to let the bot post them."
            }
        }
    })
}
