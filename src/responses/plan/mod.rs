//! Decides everything that a post will write, before any of it is written.

mod delivery;
mod rows;
mod summary;
mod threads;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::delivery::{Delivery, DeliveryStatus, PlannedWrite, ReplyPlace};
use super::claims::{BeadStatus, Evidence};
use super::conversation::PullConversation;
use super::entry::ResponseEntry;
use super::record::{Accepted, Record, Records};
use super::report::Problem;
use super::table::Row;
use crate::error::{Error, Result};
use crate::ids::CommentId;

/// Three full files. A job holds the records in memory several times over.
const MAX_RECORDS_BYTES: usize = 16 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PostPlan {
    /// In order. The description comes after them, as it has to be read at the last moment.
    pub writes: Vec<PlannedWrite>,
    /// In the file's order.
    pub entries: Vec<Planned>,
    /// The table, if every write succeeds.
    pub rows: Vec<Row>,
    pub warnings: Vec<Problem>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Planned {
    pub comment_id: CommentId,
    pub delivery: Delivery,
    /// To be stored once the entry is delivered.
    pub record: Record,
    /// The row that stands if it is not.
    pub row_before: Option<Row>,
    pub beads: BTreeMap<String, BeadStatus>,
}

/// Every entry must answer a comment in the conversation, as `claims::check` makes sure.
pub fn plan(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    before: &Records,
    evidence: Option<&Evidence>,
    resolve: bool,
) -> Result<PostPlan> {
    let after = accept(entries, conversation, before, evidence.is_some());
    if serde_json::to_vec(&after).map_err(Error::internal)?.len() > MAX_RECORDS_BYTES {
        return Err(Error::TooLarge(
            "A pull request keeps 16 MB of answers. Shorten the texts.".into(),
        ));
    }
    let mut writes = Vec::new();
    let mut deliveries = threads::plan(entries, conversation, &after, resolve, &mut writes);
    deliveries.extend(summary::plan(conversation, &after, &mut writes));

    let planned = entries.iter().map(|entry| {
        let id = entry.comment_id;
        let record = after.get(&id).cloned().unwrap_or_default();
        let in_table = || {
            let change = match before.get(&id) {
                None => DeliveryStatus::Posted,
                Some(old) if *old == record => DeliveryStatus::Unchanged,
                Some(_) => DeliveryStatus::Updated,
            };
            Delivery { place: ReplyPlace::Table, change, writes: Vec::new(), url: None }
        };
        let delivery =
            deliveries.remove(&id).filter(|_| !entry.is_skipped()).unwrap_or_else(in_table);
        Planned {
            comment_id: id,
            delivery,
            record,
            row_before: rows::row_of(id, conversation, before),
            beads: evidence.map(|evidence| evidence.beads_of(entry)).unwrap_or_default(),
        }
    });
    Ok(PostPlan {
        entries: planned.collect(),
        writes,
        rows: rows::all(conversation, &after),
        warnings: rows::unanswered(entries, conversation, &after),
    })
}

fn accept(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    before: &Records,
    verified: bool,
) -> Records {
    let last_post =
        before.values().flat_map(|record| &record.answers).map(|answer| answer.post).max();
    let post = last_post.unwrap_or(0).saturating_add(1);
    let mut after = before.clone();
    for entry in entries {
        let adds_up =
            conversation.comment(entry.comment_id).is_some_and(|comment| comment.thread.is_none());
        let mut answer = Accepted::new(entry.clone(), verified, conversation.seen, post);
        // A mistyped key must not keep an issue's file and line from naming its finding.
        let keys = conversation.keys_in(entry.comment_id);
        for issue in answer.entry.issues.iter_mut().filter(|issue| issue.lines.is_some()) {
            issue.key.take_if(|key| !keys.contains(key.as_str()));
        }
        after.entry(entry.comment_id).or_default().accept(answer, adds_up);
    }
    after
}
