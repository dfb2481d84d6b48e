//! One entry of the inbox: why it is there, what to decide it by, and its buttons.

use maud::{Markup, html};

use super::comment;
use super::form::{Button, draft_field};
use super::format::{sentence, time};
use super::layout::{Tone, badge, github_url, link_to_github};
use super::paths;
use super::reasons::{IssueLinks, suggested_labels};
use crate::ids::ThreadRef;
use crate::inbox::action::InboxAction;
use crate::inbox::entry::InboxEntry;
use crate::inbox::need::InboxNeed;
use crate::runtime::Ctx;

/// Without a `position` it stands on the issue's own page, which has its title and takes commands.
pub fn card(ctx: &Ctx, thread: &ThreadRef, entry: &InboxEntry, position: Option<usize>) -> Markup {
    let mut actions = entry.actions();
    let likeliest = actions.first().filter(|it| **it != InboxAction::Dismiss).cloned();
    if position.is_none() {
        actions.extend([InboxAction::Finalize, InboxAction::LoopAgain]);
    }
    let buttons = actions.into_iter().map(|action| {
        let (name, is_primary) = (action.name(), likeliest.as_ref() == Some(&action));
        if let Some(why) = action.barred(entry.mode, ctx.settings.dry_run()) {
            return html! { span.muted { (sentence(&format!("{name}: not here, as {why}."))) } };
        }
        let (issue, seen) = (thread.to_string(), entry.seen.clone());
        let button = Button::Entry { issue, seen, action, position: position.unwrap_or(0) };
        html! { button.primary[is_primary] name="do" value=(button) { (name) } }
    });
    let is_awaited = entry.needs.keys().any(|need| !need.is_clerical());
    let links = IssueLinks::of(ctx, &thread.repo);
    html! {
        section.card.entry aria-label=(thread) {
            header {
                @if position.is_some() { h2 { a.title href=(paths::conversation(thread)) { bdi { (entry.title) } } } }
                p.facts {
                    (link_to_github(ctx, thread, "issues"))
                    bdi { "@" (entry.author) }
                    @if let Some((_, since)) = entry.rank() { (time(since)) }
                    @for label in &entry.labels { (badge(Tone::Plain, label)) }
                }
            }
            @for (need, cause) in &entry.needs {
                p { (badge(tone(*need), need.heading())) " " (sentence(&cause.why)) }
            }
            div.columns {
                div {
                    @if let Some(last) = &entry.last_comment {
                        (comment::figure(html! { "The last comment, by " bdi { "@" (last.author) } ", " (time(last.at)) }, &last.text))
                    }
                    @if !entry.report.is_empty() { (comment::figure("The report", &entry.report)) }
                }
                div {
                    @if let Some(brief) = &entry.summary { (comment::summary(brief, position.is_none())) }
                    (proposal(thread, entry, &links))
                }
            }
            p.buttons {
                @for button in buttons { (button) }
                @if is_awaited && entry.draft.is_none() { a href={ (github_url(ctx, &thread.repo)) "/issues/" (thread.number) } { "Answer on GitHub" } }
            }
        }
    }
}

fn proposal(thread: &ThreadRef, entry: &InboxEntry, links: &IssueLinks) -> Markup {
    html! {
        @if let Some(draft) = &entry.draft {
            label {
                @if draft.is_edited { "Your wording, not yet posted" } @else { "The proposed reply" }
                @if draft.is_outdated { ". The issue has moved on since" }
                textarea name=(draft_field(thread, draft)) rows="8" { (draft.text) }
            }
        }
        (suggested_labels(&entry.likely_labels, links))
        @if let Some(guess) = &entry.guessed_label { p { (badge(Tone::Plain, guess)) " " span.muted { "a guess at its kind" } } }
        @for older in &entry.older_issues {
            details open[entry.duplicate_of == Some(older.number)] {
                summary { (links.number(older.number)) " " bdi { (older.title) } " " (badge(Tone::Plain, &older.end)) }
                @if !older.opening.is_empty() { (comment::figure("How it begins", &older.opening)) }
                @if let Some(answer) = &older.answer { (comment::figure("A maintainer's last word there", answer)) }
            }
        }
    }
}

fn tone(need: InboxNeed) -> Tone {
    match need {
        InboxNeed::Security | InboxNeed::Critical => Tone::Bad,
        InboxNeed::Person | InboxNeed::Escalation | InboxNeed::Answer => Tone::Warn,
        InboxNeed::Draft | InboxNeed::Duplicate | InboxNeed::Fixed | InboxNeed::Labels => {
            Tone::Busy
        }
    }
}
