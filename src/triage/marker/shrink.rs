//! Makes the state small enough for a comment, giving up what matters least first.

use std::time::Duration;

use crate::time::{DAY, Timestamp};
use crate::triage::conversation::Conversation;
use crate::triage::state::State;

const SHRINK_FINISHED_AFTER: Duration = DAY.saturating_mul(7);

/// The marker of the fullest version of `state` for which `encode` gives one.
pub fn to_fit(state: &State, encode: impl Fn(&State) -> Option<String>) -> String {
    let mut state = state.clone();
    let now = state.last_updated;
    let is_old = |at: Timestamp| now.since(at) >= SHRINK_FINISHED_AFTER;
    let steps: [&dyn Fn(&mut State); 3] = [
        &|state| shrink(state, |one| one.finalized_at.is_some_and(is_old)),
        &|state| shrink(state, |one| one.is_finalized()),
        &|state| {
            shrink(state, |_| true);
            state.shared_findings.clear();
        },
    ];
    for step in steps {
        step(&mut state);
        if let Some(marker) = encode(&state) {
            return marker;
        }
    }
    while forget_some(&mut state) {
        if let Some(marker) = encode(&state) {
            return marker;
        }
    }
    String::new()
}

fn shrink(state: &mut State, is_chosen: impl Fn(&Conversation) -> bool) {
    for conversation in state.user_conversations.values_mut().filter(|one| is_chosen(one)) {
        conversation.forget_words();
    }
}

/// Forgets a quarter of the participants, those who stopped us last of all. This takes thousands
/// of them. Whoever is forgotten is a stranger again, and gets silence as after a `/stop`.
fn forget_some(state: &mut State) -> bool {
    let mut others: Vec<_> = (state.user_conversations.iter())
        .filter(|(who, _)| **who != state.issue_author)
        .map(|(who, one)| {
            (one.is_stopped(), !one.is_finalized(), one.last_interaction, who.clone())
        })
        .collect();
    others.sort();
    for (.., who) in others.iter().take(others.len().div_ceil(4)) {
        if let Some(forgotten) = state.user_conversations.remove(who) {
            state.settled_through = state.settled_through.max(forgotten.last_handled_comment);
        }
    }
    !others.is_empty()
}
