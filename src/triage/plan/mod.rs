//! Turns a decision into the exact writes that carry it out, and into the state that they leave.

mod describe;
mod marks;
mod next_state;
mod replies;
mod write;

use serde::{Deserialize, Serialize};

pub use self::write::IssueWrite;
use super::agents::response::Wording;
use super::case::Case;
use super::cause::Trigger;
use super::decision::Decision;
use super::record::RunRecord;
use super::state::State;
use super::thread::Thread;
use crate::time::Timestamp;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TurnPlan {
    /// In order. The last comment among them carries the new state.
    pub writes: Vec<IssueWrite>,
    pub state: State,
    pub record: RunRecord,
}

impl TurnPlan {
    /// `thread` as this plan leaves it, but for its comments.
    pub fn applied_to(&self, thread: &Thread) -> Thread {
        let mut after = Thread { state: Some(self.state.clone()), ..thread.clone() };
        after.issue.is_closed = self.record.is_closed;
        after.issue.labels.retain(|label| !self.record.labels_removed.contains(label));
        after.issue.labels.extend(self.record.labels_added.iter().cloned());
        after
    }
}

pub fn make(
    case: &Case,
    decision: &Decision,
    wording: &Wording,
    trigger: &Trigger,
    now: Timestamp,
) -> TurnPlan {
    let mut state = next_state::after(case, decision, trigger, now);
    let marks = marks::of(case, decision, &mut state);
    let replies = replies::write(case, decision, wording, &state);
    let record = describe::record(case, decision, wording, &state, (&replies, &marks));
    let reopen = case.reopens().then_some(IssueWrite::Reopen);
    let writes = reopen.into_iter().chain(replies.writes).chain(marks.writes()).collect();
    TurnPlan { writes, state, record }
}
