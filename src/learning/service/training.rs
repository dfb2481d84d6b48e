//! Trains and tests everything anew, once enough has changed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::{LearningStatus, LearningStore};
use crate::error::Result;
use crate::learning::kinds::KindModel;
use crate::learning::labels;
use crate::learning::vocabulary::KnownTerms;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::{DAY, SECOND};

/// Training waits for one change in this many issues, so its cost for each change is the same in a
/// repository of any size.
const ISSUES_PER_CHANGE: usize = 50;
/// The labels of one issue come as separate events.
pub const SOON: Duration = SECOND.saturating_mul(2);
const AT_THE_LATEST: Duration = DAY.saturating_mul(7);

/// Counts changes to the examples, and orders the training that they call for.
pub async fn note_changes(object: &Object, count: usize) -> Result<()> {
    let store = LearningStore::open(object)?;
    let mut status: LearningStatus = store.load()?;
    if count == 0 || !status.is_ready {
        return Ok(());
    }
    let is_first = status.changes == 0;
    status.changes += count;
    store.save(&status)?;
    if status.changes * ISSUES_PER_CHANGE >= status.issues {
        order(object, SOON).await
    } else if is_first {
        order(object, AT_THE_LATEST).await
    } else {
        Ok(())
    }
}

pub async fn order(object: &Object, delay: Duration) -> Result<()> {
    let order = Order::new(object.address.clone(), &Train).replacing("");
    object.enqueue(order.not_before(object.ctx.now() + delay)).await.map(drop)
}

/// It awaits nothing, so the vocabulary and the weights that are numbered by it change together.
#[derive(Serialize, Deserialize)]
pub struct Train;

impl Job for Train {
    const KIND: &str = "learning.train";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = LearningStore::open(&task.object)?;
        let status: LearningStatus = store.load()?;
        if !status.is_filled {
            return Ok(Step::Done);
        }
        store.remove_oldest_examples()?;
        let mut examples = store.examples()?;
        examples.retain(|example| !example.features.is_empty());
        let vocabulary =
            KnownTerms::of(&examples.iter().map(|it| &it.features).collect::<Vec<_>>());
        let issues: Vec<_> =
            examples.iter().map(|it| (it, vocabulary.vector(&it.features))).collect();
        let labels = labels::train(&issues, vocabulary.size());

        store.save(&KindModel::train(&issues, &labels, vocabulary.size()))?;
        store.replace_labels(&labels)?;
        store.save(&vocabulary)?;
        store.save(&LearningStatus {
            is_ready: true,
            issues: issues.len(),
            changes: 0,
            ..status
        })?;
        Ok(Step::Done)
    }
}
