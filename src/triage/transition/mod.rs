//! One pure function from a case and its reading to the new state, the writes and the reason.
//! Silence is the default: a comment must hold something that the issue does not.

mod command;
mod comment;
mod corrections;
mod describe;
mod issue;
mod marks;
mod notices;
mod others;
mod replies;
mod step;
mod turn;

use self::turn::{Reason, Turn};
use super::case::Case;
use super::event::TurnEvent;
use super::plan::{IssueWrite, TurnPlan};
use super::reading::Reading;

pub fn decide(case: &Case, reading: &Reading) -> TurnPlan {
    let mut turn = Turn::begin(case, reading);
    // What other people have said counts whatever the event is.
    corrections::apply(&mut turn);
    others::take_in(&mut turn);
    let reason = match &case.event {
        TurnEvent::Opened => issue::opened(&mut turn),
        TurnEvent::Edit { may_reply, .. } => issue::edited(&mut turn, *may_reply),
        TurnEvent::Labeled(label) => issue::labeled(&mut turn, label),
        TurnEvent::Closed => issue::closed(&mut turn),
        TurnEvent::Reopened => issue::reopened(&mut turn),
        TurnEvent::Timeout(deadline) => issue::timed_out(&mut turn, *deadline),
        TurnEvent::Comment { diagnose, .. } => {
            comment::by_participant(&mut turn, diagnose.is_some())
        }
        TurnEvent::OtherComment => comment::by_someone_else(&mut turn),
        TurnEvent::Stop { .. } => comment::stop(&mut turn),
        TurnEvent::Help { .. } => comment::help(&mut turn),
        TurnEvent::Command { command, comment, at } => {
            command::obey(&mut turn, command, *comment, *at)
        }
        TurnEvent::DraftPosted(reply) => command::draft_posted(&mut turn, *reply),
        TurnEvent::RepliesDeleted(deleted) => corrections::replies_deleted(&mut turn, deleted),
        TurnEvent::QuoteWithdrawn(url) => corrections::quote_withdrawn(&mut turn, url),
    };
    notices::add(&mut turn);
    plan(turn, reason)
}

fn plan(mut turn: Turn, reason: Reason) -> TurnPlan {
    turn.assess();
    let marks = marks::of(&mut turn);
    let replies = replies::write(&turn);
    let record = describe::record(&turn, reason, &replies, &marks);
    let reopen = turn.reopens.then_some(IssueWrite::Reopen);
    TurnPlan {
        writes: reopen.into_iter().chain(replies.writes).chain(marks.writes()).collect(),
        closes_as_of: turn.closing.map(|(_, as_of)| as_of),
        is_cleared: turn.is_notice_lifted
            || turn.state.ruling.cleared_through != turn.case.state.ruling.cleared_through,
        disputed: turn.disputed,
        state: turn.state,
        record,
    }
}
