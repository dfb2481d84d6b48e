//! One entry: why it is there, what to decide it by, and its buttons.

use maud::{Markup, html};

use super::press::Button;
use crate::dashboard::comment;
use crate::dashboard::form::draft_field;
use crate::dashboard::format::{sentence, time};
use crate::dashboard::layout::{Tone, badge, link_to_github};
use crate::dashboard::paths;
use crate::dashboard::reasons::{IssueLinks, because};
use crate::ids::ThreadRef;
use crate::inbox::action::InboxAction;
use crate::inbox::entry::InboxEntry;
use crate::inbox::need::InboxNeed;
use crate::runtime::Ctx;

pub fn in_list(ctx: &Ctx, thread: &ThreadRef, entry: &InboxEntry, position: usize) -> Markup {
    let heading = html! {
        h2 { a.title href=(paths::conversation(&thread.repo.name, thread.number)) { bdi { (entry.title) } } }
    };
    Card { ctx, thread, entry, position }.render(heading, &[])
}

/// For the issue's own page, which has its title and also takes commands.
pub fn alone(ctx: &Ctx, thread: &ThreadRef, entry: &InboxEntry) -> Markup {
    let commands = [InboxAction::Finalize, InboxAction::LoopAgain];
    Card { ctx, thread, entry, position: 0 }.render(html! {}, &commands)
}

struct Card<'a> {
    ctx: &'a Ctx,
    thread: &'a ThreadRef,
    entry: &'a InboxEntry,
    position: usize,
}

impl Card<'_> {
    fn render(&self, heading: Markup, commands: &[InboxAction]) -> Markup {
        let Self { ctx, thread, entry, .. } = self;
        let (mut actions, mut reasons) = (entry.actions(), Vec::new());
        actions.retain(|action| {
            let barred = action.barred(entry.mode, ctx.settings.dry_run());
            reasons.extend(barred.map(|why| format!("{}: not here, as {why}.", action.name())));
            barred.is_none()
        });
        html! {
            section.card.entry aria-label=(thread) {
                header {
                    (heading)
                    p.facts {
                        (link_to_github(ctx, thread, "issues"))
                        bdi { "@" (entry.author) }
                        @if let Some((_, since)) = entry.rank() { (time(since)) }
                        @if !entry.labels.is_empty() { bdi { (entry.labels.join(", ")) } }
                    }
                }
                @for (need, cause) in &entry.needs {
                    p { (badge(tone(*need), need.heading())) " " (sentence(&cause.why)) }
                }
                // The summary evens out the two columns.
                @let summary = html! { @if let Some(it) = &entry.summary { (comment::figure("The summary", it)) } };
                div.work {
                    div { (self.report()) @if entry.draft.is_some() { (summary) } }
                    div { (self.proposal()) @if entry.draft.is_none() { (summary) } }
                }
                p.buttons {
                    @for (index, action) in actions.iter().chain(commands).enumerate() {
                        @let is_first = index == 0 && action.exposure().is_some() && !commands.contains(action);
                        @let button = Button { repo: thread.repo.name.clone(), number: thread.number, seen: entry.seen.clone(), action: action.clone(), position: self.position };
                        button.primary[is_first] name="do" value=(button) { (action.name()) }
                    }
                }
                @for reason in reasons { p.muted { (sentence(&reason)) } }
            }
        }
    }

    fn report(&self) -> Markup {
        html! {
            @if let Some(last) = &self.entry.last_comment {
                (comment::figure(html! { "The last comment, by " bdi { "@" (last.author) } ", " (time(last.at)) }, &last.text))
            }
            @if !self.entry.report.is_empty() { (comment::figure("The report", &self.entry.report)) }
        }
    }

    fn proposal(&self) -> Markup {
        let (entry, links) = (self.entry, IssueLinks::of(self.ctx, &self.thread.repo));
        html! {
            @if let Some(draft) = &entry.draft {
                label {
                    @if draft.is_edited { "Your wording, not yet posted" } @else { "The proposed reply" }
                    @if draft.is_outdated { ". The issue has moved on since" }
                    textarea name=(draft_field(self.thread, draft)) rows="8" { (draft.text) }
                }
            }
            @for older in &entry.older_issues {
                p { a href=(links.url(older.number)) { "#" (older.number) " " bdi { (older.title) } } " " span.muted { (older.end) } }
                @if let Some(answer) = &older.answer { details.muted { summary { "A maintainer's last word there" } p { (answer) } } }
            }
            @for label in &entry.likely_labels { p { (badge(Tone::Plain, &label.name)) " " (because(label, &links)) } }
            @if let Some(guess) = &entry.guessed_label { p { (badge(Tone::Plain, guess)) " " span.muted { "a guess at its kind" } } }
        }
    }
}

fn tone(need: InboxNeed) -> Tone {
    match need {
        InboxNeed::Security | InboxNeed::Critical => Tone::Bad,
        InboxNeed::Person | InboxNeed::Escalation | InboxNeed::Answer => Tone::Warn,
        InboxNeed::Draft => Tone::Busy,
        InboxNeed::Duplicate | InboxNeed::Fixed | InboxNeed::Labels => Tone::Plain,
    }
}
