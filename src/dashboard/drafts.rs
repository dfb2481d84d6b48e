//! The drafts of `shadow` mode, each in a form to edit, post or discard it.

use maud::{Markup, html};

use super::format::{counted, time};
use super::layout::hidden;
use crate::triage::service::OpenDraft;

/// Those that the conversation has left behind are folded away, unless a maintainer worked on them.
pub fn forms(drafts: &[OpenDraft], form: &dyn Fn(Markup) -> Markup) -> Markup {
    let (outdated, current): (Vec<_>, Vec<_>) =
        drafts.iter().partition(|draft| draft.is_outdated && !draft.is_edited);
    let card = |draft: &OpenDraft| html! { section.card.draft { (form(fields(draft))) } };
    html! {
        @for draft in current { (card(draft)) }
        @if !outdated.is_empty() {
            details {
                summary { (counted(outdated.len() as u64, "outdated draft")) }
                @for draft in outdated { (card(draft)) }
            }
        }
    }
}

fn fields(draft: &OpenDraft) -> Markup {
    let label = if draft.is_edited {
        "Your wording, not yet posted"
    } else {
        "What the bot would have said"
    };
    html! {
        (hidden("reply", &draft.reply.to_string()))
        label { (label) textarea name="text" rows="10" required { (draft.text) } }
        p.facts {
            span { "drafted " (time(draft.at)) }
            @if draft.is_outdated { span { "the issue has moved on since" } }
        }
        p {
            button.primary name="action" value="post" { "Post to the issue" }
            " "
            button name="action" value="discard" formnovalidate { "Discard" }
        }
    }
}
