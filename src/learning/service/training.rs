//! Learns from each change at once, and trains and tests everything anew once enough has changed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::{LearningStatus, LearningStore};
use crate::error::Result;
use crate::learning::example::{Example, Provenance};
use crate::learning::kinds::KindModel;
use crate::learning::labels::{self, LabelModel};
use crate::learning::roles::LabelMeaning;
use crate::learning::vocabulary::KnownTerms;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::{DAY, SECOND};

/// Training waits for one change in this many issues, so its cost for each change is the same in a
/// repository of any size.
const ISSUES_PER_CHANGE: usize = 50;
/// The labels of one issue come as separate events.
pub const SOON: Duration = SECOND.saturating_mul(2);
const AT_THE_LATEST: Duration = DAY.saturating_mul(30);

/// Corrects the classifiers of the kind and of each label that differs. False if none does.
pub fn learn_from(
    store: &LearningStore,
    vocabulary: &KnownTerms,
    before: &Example,
    after: &Example,
) -> Result<bool> {
    if before.labels == after.labels && before.issue_type == after.issue_type {
        return Ok(false);
    }
    let (vector, mut kinds) = (vocabulary.vector(&after.features), store.load::<KindModel>()?);
    if kinds.correct(after, &vector) {
        store.save(&kinds)?;
    }
    for (label, provenance) in &after.labels {
        let is_on = *provenance == Provenance::Maintainer;
        if before.labels.get(label) == Some(provenance) || provenance.is_on() && !is_on {
            continue;
        }
        let unknown = || is_on.then(|| LabelModel::new(label, LabelMeaning::alone(label), vec![]));
        if let Some(mut model) = store.label(label)?.or_else(unknown) {
            model.correct(after, &vector, is_on);
            store.save_label(&model)?;
        }
    }
    Ok(true)
}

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
