//! Looks through open issues for those that repeat another, and those that are probably fixed.
//!
//! It asks GitHub nothing, and goes by the same bar as a mention without a model.

use std::collections::BTreeMap;

use super::issue_index::IssueIndex;
use super::issue_sync::{self, IndexState};
use super::{calibration, fixes};
use crate::error::Result;
use crate::github::issues::Issue;
use crate::research::issue_facts::IssueState;
use crate::research::meaning::Nearness;
use crate::research::mention::worth_mentioning;
use crate::runtime::Object;

#[derive(Debug, Default)]
pub struct BacklogLead {
    /// The older open issue that it repeats, and how alike their words are, from 0 to 1.
    pub original: Option<(u32, f64)>,
    /// A pull request that was merged after the issue was opened.
    pub fixed_by: Option<u32>,
    /// The issue which that pull request names, unless it names this one.
    pub fixed_twin: Option<u32>,
}

/// `None` until the index is ready.
pub async fn backlog_leads(
    object: &Object,
    open: &[Issue],
) -> Result<Option<BTreeMap<u32, BacklogLead>>> {
    if issue_sync::start(object).await? != IndexState::Ready {
        return Ok(None);
    }
    let (mut index, fixes) = (IssueIndex::open(object)?, fixes::shelf(object)?);
    let (bar, mut leads) = (calibration::bar(object)?, BTreeMap::new());
    let mut issues = index.get_many(&open.iter().map(|it| it.number).collect::<Vec<_>>())?;
    // Whoever reopened an issue has seen that it must stay open.
    issues.retain(|_, issue| issue.facts.state != IssueState::Reopened);
    for (number, issue) in issues {
        let ranking = index.closest(&issue, u32::MAX, &Nearness::default())?;
        let twins = worth_mentioning(&issue, &ranking, bar).into_iter();
        let twins = twins.filter_map(|twin| ranking.iter().find(|it| it.other.number == twin));
        let (closed, open): (Vec<_>, Vec<_>) =
            twins.partition(|twin| twin.other.facts.closed_at().is_some());
        let original = open.iter().find(|twin| twin.other.number < number);
        let original = original.map(|twin| (twin.other.number, twin.by_words));
        let mut lead = BacklogLead { original, ..BacklogLead::default() };
        for twin in [None].into_iter().chain(closed.iter().map(|twin| Some(twin.other.number))) {
            if let Some(fix) = fixes.get(twin.unwrap_or(number))?
                && fix.merged_at >= issue.facts.created_at
            {
                (lead.fixed_by, lead.fixed_twin) = (Some(fix.pull), twin);
                break;
            }
        }
        leads.insert(number, lead);
    }
    Ok(Some(leads))
}
