//! What became of a post: of each entry, and of the table.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::claims::BeadStatus;
use super::plan::{DeliveryStatus, Planned, ReplyPlace};
use super::table::Row;
use crate::ids::CommentId;

/// The address of what a write made or changed, or why it did not.
pub type Written = Result<Option<String>, String>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntryOutcome {
    pub comment_id: CommentId,
    pub status: DeliveryStatus,
    pub place: ReplyPlace,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub beads: BTreeMap<String, BeadStatus>,
    /// The entry is not in the file: it is the answer to that comment, carried over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_fault_as: Option<CommentId>,
    /// For the dashboard, whose reader does not have the file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
}

impl Planned {
    /// Why the entry did not reach its reader. An unchanged one was there already.
    pub fn failure<'a>(&self, written: &'a [Written]) -> Option<&'a String> {
        if self.delivery.change == DeliveryStatus::Unchanged {
            return None;
        }
        let mut results = self.delivery.writes.iter().filter_map(|&index| written.get(index));
        results.find_map(|result| result.as_ref().err())
    }

    /// `table` is the description's write, which is all that a SKIPPED entry gets.
    pub fn outcome(&self, written: &[Written], table: &Written, is_dry_run: bool) -> EntryOutcome {
        let result = match self.delivery.place {
            ReplyPlace::Table => Some(table),
            _ => self.delivery.writes.first().and_then(|&index| written.get(index)),
        };
        let cause = match self.delivery.place {
            _ if self.delivery.change == DeliveryStatus::Superseded => None,
            ReplyPlace::Table => table.as_ref().err(),
            _ => self.failure(written),
        };
        let url = self.delivery.url.clone().or_else(|| result?.clone().ok()?);
        let status = match self.delivery.change {
            _ if cause.is_some() => DeliveryStatus::Failed,
            DeliveryStatus::Posted | DeliveryStatus::Updated
                if self.delivery.place == ReplyPlace::Table =>
            {
                DeliveryStatus::Skipped
            }
            DeliveryStatus::Posted if is_dry_run => DeliveryStatus::WouldPost,
            DeliveryStatus::Updated if is_dry_run => DeliveryStatus::WouldUpdate,
            change => change,
        };
        EntryOutcome {
            comment_id: self.comment_id,
            status,
            place: self.delivery.place,
            url: if cause.is_none() { url } else { None },
            cause: cause.cloned(),
            beads: self.beads.clone(),
            same_fault_as: self.same_fault_as,
            about: self.about.clone(),
        }
    }
}

/// The planned rows, but for entries that failed: the table claims no answer that is not there.
pub fn true_rows(mut rows: Vec<Row>, entries: &[Planned], written: &[Written]) -> Vec<Row> {
    let failed = entries.iter().filter(|entry| entry.failure(written).is_some());
    let before: HashMap<_, _> =
        failed.filter_map(|entry| entry.row_before.as_ref()).map(|row| (row.id, row)).collect();
    for row in &mut rows {
        if let Some(&old) = before.get(&row.id) {
            row.clone_from(old);
        }
    }
    rows
}
