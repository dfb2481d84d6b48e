//! The labels that open issues seem to lack.

use std::collections::BTreeMap;

use super::advisor::Advisor;
use super::fill::{self, IssueText};
use super::store::LearningStore;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::learning::Suggestion;
use crate::repository::service::Profile;
use crate::runtime::Object;

/// The proven labels that each of `issues` has not, and has not had. `None` until learning is ready.
pub async fn lacking_labels(
    object: &Object,
    profile: &Profile,
    issues: &[Issue],
) -> Result<Option<BTreeMap<u32, Vec<Suggestion>>>> {
    if !fill::start(object).await? {
        return Ok(None);
    }
    let (store, mut advisor) = (LearningStore::open(object)?, Advisor::load(object, profile)?);
    let mut lacking = BTreeMap::new();
    for issue in issues {
        let reading = advisor.read(issue.number, &IssueText::new(&issue.title, &issue.body));
        let (mut labels, known) = (advisor.labels(&reading)?, store.example(issue.number)?.labels);
        labels.retain(|Suggestion { name, .. }| {
            known.get(name).is_none_or(|provenance| provenance.is_on())
                && issue.labels.iter().all(|label| label.name != *name)
        });
        if !labels.is_empty() {
            lacking.insert(issue.number, labels);
        }
    }
    Ok(Some(lacking))
}
