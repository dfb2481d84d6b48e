//! The answers to a model's diagnostic questions, as a brief lists them.

use super::quoting;
use crate::ids::Login;
use crate::text::{inert, one_line};
use crate::triage::answers;
use crate::triage::contribution::Participant;
use crate::triage::state::State;

/// A line for each, with whose it is. Adds to `shown` the words that it lists.
pub fn lines<'a>(
    participants: &'a [Participant],
    state: &State,
    shown: &mut Vec<String>,
) -> Vec<(&'a Login, String)> {
    let mut lines = Vec::new();
    for Participant { contribution, .. } in participants {
        let Some(conversation) = state.conversation(&contribution.who) else { continue };
        let notes = &conversation.case_packet.replies;
        for (question, answer) in answers::diagnostics(contribution, notes) {
            let line = format!("- {} **{}**", inert::inline(question), quoting::line(answer));
            lines.push((&contribution.who, line));
            shown.push(one_line(answer));
        }
    }
    lines
}
