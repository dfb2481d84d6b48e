//! The list of conversations, by repository, user and status.

use std::cmp::Reverse;

use maud::{Markup, html};
use strum::IntoEnumIterator;

use super::form::PageRequest;
use super::format::{counted, time};
use super::layout::{HtmlPage, empty, status_badges};
use super::paths::{self, CONVERSATIONS};
use super::scope::Scope;
use crate::dashboard::activity::{IssueStatus, ListConversations, ListedIssue};
use crate::error::Result;
use crate::ids::{Login, Repo, ThreadRef};
use crate::ports::encode_component;
use crate::runtime::Ctx;
use crate::time::Timestamp;

const PAGE_SIZE: usize = 50;
const MAX_PEOPLE_SHOWN: usize = 3;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let form = &request.form;
    let scope = Scope::of(ctx, form).await?;
    let user = form.get("user").trim_start_matches('@');
    let status = form.optional("status")?;
    let before = place_named(form.get("before"));
    // Another repository's issue can have the same time and number, so those are asked for too.
    let query = ListConversations {
        user: (!user.is_empty()).then(|| Login::new(user)),
        status,
        before: before.map(|(at, number, _)| (at, number.saturating_add(1))),
        limit: PAGE_SIZE + 2,
    };
    let place = |(repo, row): &(&Repo, ListedIssue)| (row.at, row.number, repo.id.0);
    let replies = scope.ask(ctx, &query).await?.into_iter();
    let mut rows: Vec<_> =
        replies.flat_map(|(repo, rows)| rows.into_iter().map(move |row| (repo, row))).collect();
    rows.retain(|row| before.is_none_or(|before| place(row) < before));
    rows.sort_by_key(|row| Reverse(place(row)));
    let older = rows.get(PAGE_SIZE - 1).filter(|_| rows.len() > PAGE_SIZE).map(|last| {
        let (at, number, repo) = place(last);
        let kept = ["repo", "user", "status"]
            .map(|name| format!("&{name}={}", encode_component(form.get(name))));
        format!("?before={at}_{number}_{repo}{}", kept.concat())
    });

    let body = html! {
        (scope.filter(html! {
            label { "User" input name="user" value=(user) placeholder="login" autocapitalize="off"; }
            label {
                "Status"
                select name="status" {
                    option value="" { "Any" }
                    @for one in IssueStatus::iter() { option selected[status == Some(one)] { (one) } }
                }
            }
        }))
        @if rows.is_empty() {
            (empty("No conversation matches."))
        } @else {
            ul.card.items { @for (repo, listed) in rows.iter().take(PAGE_SIZE) { (row(repo, listed)) } }
        }
        @if let Some(older) = older { p { a href=(older) rel="next" { "Older conversations" } } }
    };
    Ok(HtmlPage::new("Conversations", CONVERSATIONS, body))
}

/// The time, the number and the repository's id of the last conversation on the page before.
fn place_named(text: &str) -> Option<(Timestamp, u32, u64)> {
    let mut parts = text.split('_');
    let (at, number) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((at, number, parts.next().map_or(Ok(0), str::parse).ok()?))
}

fn row(repo: &Repo, ListedIssue { number, at, summary }: &ListedIssue) -> Markup {
    let others = summary.participants.len().saturating_sub(MAX_PEOPLE_SHOWN);
    html! {
        li.row {
            div {
                a.title href=(paths::conversation(&ThreadRef { repo: repo.clone(), number: *number })) {
                    @if summary.title.is_empty() { "Issue " (number) } @else { bdi { (summary.title) } }
                }
                p.facts {
                    span { (repo.name) "#" (number) }
                    @for (category, _) in summary.totals.categories.iter() { span { (category.title()) } }
                    @for login in summary.participants.iter().take(MAX_PEOPLE_SHOWN) { bdi { "@" (login) } }
                    @if others > 0 { span { "and " (counted(others as u64, "other")) } }
                    (time(*at))
                }
            }
            div { (status_badges(&summary.statuses)) }
        }
    }
}
