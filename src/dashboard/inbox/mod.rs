//! The first page: what needs a maintainer, the most urgent first.
//!
//! The page is one form. So any press keeps what was typed in every draft, and each button says by
//! itself which issue it is for, whatever a browser restores.

pub mod card;
pub mod outcome;
pub mod press;

use futures::future::try_join_all;
use maud::{Markup, html};

use super::form::PageRequest;
use super::format::{counted, sentence, time};
use super::layout::{HtmlPage, alert, empty, hidden, link_to_github, post_form};
use super::paths::{HOME, JOBS, PREVIEW};
use super::scope::Scope;
use super::services;
use crate::error::Result;
use crate::ids::Repo;
use crate::inbox::service::{InboxQuery, ListedEntry, RepoInbox, list};
use crate::inbox::tally::TRIAL;
use crate::ports::encode_component;
use crate::repository::config::PATH;
use crate::repository::service as profile;
use crate::runtime::events::ListEvents;
use crate::runtime::{Ctx, TaskStatus};
use crate::triage::service::receptions;

/// Each entry costs two requests to GitHub, and every press shows the page again.
const PAGE_SIZE: usize = 10;

pub async fn page(ctx: &Ctx, PageRequest { form, csrf, .. }: &PageRequest) -> Result<HtmlPage> {
    let scope = Scope::of(ctx, form).await?;
    let from = form.optional("from")?;
    let query = InboxQuery { from, limit: PAGE_SIZE, has_write_access: true };
    let inbox = list(ctx, &scope.repos, query).await?;
    let trust = scope.repos.iter().zip(&inbox.repos).map(|(repo, it)| trust(ctx, repo, it));
    let (trust, outcome) = (try_join_all(trust).await?, outcome::of(ctx, form).await?);
    let queues = scope.ask(ctx, &ListEvents).await?;
    let events = queues.iter().flat_map(|(_, events)| events);
    let parked = events.filter(|event| event.task.status == TaskStatus::Parked).count() as u64;

    let first = format!("{HOME}?repo={}", encode_component(form.get("repo")));
    let here = from.map_or_else(|| first.clone(), |from| format!("{first}&from={from}"));
    // The outcome stands where its entry stood, which is where the maintainer goes on.
    let position = form.optional("position")?.unwrap_or(0).min(inbox.entries.len());
    let fields = html! {
        // On Back, Chromium knows a form by its first two fields, so neither may be a draft.
        (hidden("form", "inbox"))
        @for (index, ListedEntry { thread, need, entry }) in inbox.entries.iter().enumerate() {
            @if index == position { (outcome) }
            @match entry {
                Ok(entry) => (card::in_list(ctx, thread, entry, index)),
                Err(error) => section.card {
                    h2 { (need.heading()) ": " (link_to_github(ctx, thread, "issues")) }
                    (alert(error))
                },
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
            p { button name="go" value={ (first) "&from=" (next) } { "Next page" } " " span.muted { "Up to " (counted(inbox.unchecked as u64, "more issue")) "." } }
        }
        @if let ([repo], [its]) = (&scope.repos[..], &inbox.repos[..]) {
            p {
                button name="survey" value=(repo.name) { "Look through all open issues" } " "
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
        div.notices {
            (services::notices(ctx).await?)
            @if parked > 0 { a.notice.bad href=(JOBS) { (counted(parked, "parked job")) } }
            @if inbox.repos.iter().any(|it| it.is_gathering) { p.notice.busy { "Older issues are being read, so more may come." } }
            @for notices in trust { (notices) }
        }
        div.entries { (post_form(&here, csrf, fields)) }
    };
    Ok(HtmlPage::new("Inbox", HOME, body))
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
                (sentence(&format!(
                    "In {}, {unchanged} of the last {TRIAL} drafts that `{line}` would have posted went out unchanged. \
                     Put that line in `{PATH}` to let the bot post them.", repo.name
                )))
            }
        }
    })
}
