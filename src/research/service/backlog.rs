//! Looks through open issues for clusters of duplicates, and for those that are probably fixed.
//!
//! It asks GitHub nothing, and goes by the same bar as a mention without a model.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::calibration;
use super::fixes::{self, Fix};
use super::issue_index::IssueIndex;
use super::issue_sync::{self, IndexState};
use super::shelf::Shelf;
use crate::error::{Error, Result};
use crate::research::bar::Bar;
use crate::research::issue_facts::IssueState;
use crate::research::meaning::Nearness;
use crate::research::mention::worth_mentioning;
use crate::research::similar::ComparedIssue;
use crate::runtime::{Call, Object};

/// One page of GitHub's list.
const MAX_ISSUES: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct SurveyBacklog {
    /// The numbers of at most 100 open issues.
    pub open: Vec<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BacklogSurvey {
    /// While this is true, the lists may be incomplete.
    pub indexing: bool,
    pub clusters: Vec<Cluster>,
    pub probably_fixed: Vec<ProbablyFixed>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IssueTitle {
    pub number: u32,
    pub title: String,
}

/// Open issues that seem to report one thing. The original is the oldest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cluster {
    pub original: IssueTitle,
    pub duplicates: Vec<IssueTitle>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProbablyFixed {
    pub issue: IssueTitle,
    /// The twin that the pull request fixed. Absent where the pull request names this issue.
    pub like: Option<IssueTitle>,
    /// Merged after the issue was opened.
    pub pull: u32,
}

impl Call for SurveyBacklog {
    const NAME: &str = "research.survey_backlog";
    type Reply = BacklogSurvey;

    async fn run(self, object: &Object) -> Result<BacklogSurvey> {
        if self.open.len() > MAX_ISSUES {
            return Err(Error::TooLarge(format!("A survey takes at most {MAX_ISSUES} issues.")));
        }
        let indexing = issue_sync::start(object).await? != IndexState::Ready;
        let (mut index, fixes) = (IssueIndex::open(object)?, fixes::shelf(object)?);
        let bar = calibration::bar(object)?;
        let mut survey = BacklogSurvey { indexing, ..BacklogSurvey::default() };
        // The oldest come first, so an issue's original has found its own by then.
        let mut originals: BTreeMap<IssueTitle, IssueTitle> = BTreeMap::new();
        for issue in index.get_many(&self.open)?.into_values() {
            let twins = twins(&mut index, &issue, bar)?;
            survey.probably_fixed.extend(probably_fixed(&issue, &twins, &fixes)?);
            let is_original =
                |it: &&ComparedIssue| it.number < issue.number && it.facts.closed_at().is_none();
            if let Some(twin) = twins.iter().find(is_original).map(IssueTitle::of) {
                originals
                    .insert(IssueTitle::of(&issue), originals.get(&twin).cloned().unwrap_or(twin));
            }
        }
        for original in originals.values().collect::<BTreeSet<_>>() {
            let members = originals.iter().filter(|(_, its)| *its == original);
            let duplicates = members.map(|(duplicate, _)| duplicate.clone()).collect();
            survey.clusters.push(Cluster { original: original.clone(), duplicates });
        }
        Ok(survey)
    }
}

/// The issues, older or newer, that would be mentioned on `issue`.
fn twins(index: &mut IssueIndex, issue: &ComparedIssue, bar: Bar) -> Result<Vec<ComparedIssue>> {
    let ranking = index.closest(issue, u32::MAX, &Nearness::default())?;
    let twin = |number| ranking.iter().map(|it| &it.other).find(|it| it.number == number);
    Ok(worth_mentioning(issue, &ranking, bar).into_iter().filter_map(twin).cloned().collect())
}

fn probably_fixed(
    issue: &ComparedIssue,
    twins: &[ComparedIssue],
    fixes: &Shelf<Fix>,
) -> Result<Option<ProbablyFixed>> {
    // Whoever reopened it has seen that the fix was not enough.
    if issue.facts.state == IssueState::Reopened {
        return Ok(None);
    }
    let closed_twins = twins.iter().filter(|twin| twin.facts.closed_at().is_some());
    for like in [None].into_iter().chain(closed_twins.map(Some)) {
        let fix = fixes.get(like.unwrap_or(issue).number)?;
        if let Some(Fix { pull, .. }) = fix.filter(|fix| fix.merged_at >= issue.facts.created_at) {
            let (issue, like) = (IssueTitle::of(issue), like.map(IssueTitle::of));
            return Ok(Some(ProbablyFixed { issue, like, pull }));
        }
    }
    Ok(None)
}

impl IssueTitle {
    fn of(issue: &ComparedIssue) -> Self {
        Self { number: issue.number, title: issue.title.clone() }
    }
}
