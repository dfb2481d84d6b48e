//! Decides everything that a post will write, before any of it is written.

mod accept;
mod delivery;
pub mod requests;
mod rows;
mod summary;
mod threads;
mod twins;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use self::delivery::Deliveries;
pub use self::delivery::{Delivery, DeliveryStatus, PlannedWrite, ReplyPlace};
pub use self::rows::all as rows;
pub use self::threads::Resolve;
use super::claims::{BeadStatus, Evidence};
use super::conversation::PullConversation;
use super::entry::ResponseEntry;
use super::record::{Record, Records};
use super::report::{Problem, Problems};
use super::table::Row;
use crate::error::{Error, Result};
use crate::ids::CommentId;
use crate::review::Us;

/// Three full files. A job holds the records in memory several times over.
const MAX_RECORDS_BYTES: usize = 16 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PostPlan {
    /// In order. The description comes after them, as it has to be read at the last moment.
    pub writes: Vec<PlannedWrite>,
    /// In the file's order, and then those carried over to other reviewers' findings.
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
    #[serde(default)]
    pub same_fault_as: Option<CommentId>,
    /// Whom it answers, and where. It holds nobody's words, since a job outlasts a deletion.
    #[serde(default)]
    pub about: String,
}

#[derive(Debug, Default)]
pub struct PlanOptions {
    pub resolve: Resolve,
    /// The comments that newer posts have answered meanwhile.
    pub superseded: HashSet<CommentId>,
}

/// Every entry must answer a comment in the conversation, as `claims::check` makes sure.
pub fn plan(
    entries: &[ResponseEntry],
    conversation: &PullConversation<'_>,
    before: &Records,
    evidence: Option<&Evidence>,
    options: &PlanOptions,
) -> Result<PostPlan> {
    let top_of = |id| conversation.comment(id).map(|comment| conversation.top_of(comment));
    let superseded: HashSet<_> = options.superseded.iter().filter_map(|&id| top_of(id)).collect();
    let is_current =
        |entry: &ResponseEntry| top_of(entry.comment_id).is_none_or(|id| !superseded.contains(&id));
    let mut current: Vec<_> = entries.iter().filter(|entry| is_current(entry)).collect();
    let mut carried = twins::carry(&current, conversation);
    carried.retain(|(_, entry)| is_current(entry));
    current.extend(carried.iter().map(|(_, entry)| entry));

    let verified = evidence.is_some();
    let after = accept::accept(&current, conversation, before, verified);
    if serde_json::to_vec(&after).map_err(Error::internal)?.len() > MAX_RECORDS_BYTES {
        return Err(Error::TooLarge(
            "A pull request keeps 16 MB of answers. Shorten the texts.".into(),
        ));
    }
    let (mut writes, mut report) = (Vec::new(), Problems::default());
    let mut deliveries = threads::plan(&current, conversation, &after, &mut writes);
    deliveries.extend(summary::plan(conversation, &after, &mut writes));

    // The table is drawn from the findings as they will be, so that it agrees with the next prompt.
    let us = with_answers(conversation, &after, &deliveries);
    let answered = PullConversation::new(conversation.data, &us);
    rows::warn_of_what_stays_open(entries, &answered, &mut report);
    writes.extend(threads::resolutions(
        &current,
        &answered,
        &deliveries,
        options.resolve,
        &mut report,
    ));
    let mut recorded = HashSet::new();

    let in_file = entries.iter().map(|entry| (None, entry));
    let planned = in_file.chain(carried.iter().map(|(from, entry)| (Some(*from), entry))).map(
        |(same_fault_as, entry)| {
            let id = entry.comment_id;
            let change = match before.get(&id).zip(after.get(&id)) {
                _ if !is_current(entry) => DeliveryStatus::Superseded,
                Some((old, new)) if old.stamps().eq(new.stamps()) => DeliveryStatus::Unchanged,
                _ => DeliveryStatus::Skipped,
            };
            let in_table =
                Delivery { place: ReplyPlace::Table, change, writes: Vec::new(), url: None };
            let delivery = if is_current(entry) && !entry.is_quiet() {
                deliveries.get(&id).cloned()
            } else {
                None
            };
            // A review body may have an entry for each finding. The first carries its record.
            let is_first = recorded.insert(id);
            Planned {
                comment_id: id,
                delivery: delivery.unwrap_or(in_table),
                record: if is_first {
                    after.get(&id).cloned().unwrap_or_default()
                } else {
                    Record::default()
                },
                row_before: if is_first { rows::row_of(id, conversation, before) } else { None },
                beads: evidence.map(|evidence| evidence.beads_of(entry)).unwrap_or_default(),
                same_fault_as,
                about: about(id, conversation).unwrap_or_default(),
            }
        },
    );
    Ok(PostPlan {
        entries: planned.collect(),
        writes,
        rows: rows(&answered, &after),
        warnings: report.warnings,
    })
}

/// Us, once the planned writes have been made.
fn with_answers(
    conversation: &PullConversation<'_>,
    records: &Records,
    deliveries: &Deliveries,
) -> Us {
    let is_written = |id| {
        deliveries
            .get(id)
            .is_some_and(|it| it.place == ReplyPlace::Summary || !it.writes.is_empty())
    };
    let answers = records.iter().flat_map(|(id, record)| {
        record.answers.iter().filter(move |answer| answer.entry.is_quiet() || is_written(id))
    });
    let mut us = conversation.us.clone();
    us.recorded = answers.map(|answer| answer.to_marker(&answer.entry.issues)).collect();
    us
}

fn about(id: CommentId, conversation: &PullConversation) -> Option<String> {
    let comment = conversation.comment(id)?;
    Some(match comment.thread.and_then(|at| conversation.threads.get(at)) {
        Some(thread) => format!("To {}, on {}", comment.author.login, thread.root.path),
        None => format!("To {}", comment.author.login),
    })
}
