//! The findings that a query lists, with an account of all that it does not.

use std::collections::BTreeMap;

use super::bots::Reviewer;
use super::collect::{Warning, findings};
use super::finding::{Finding, Kind, Status};
use super::input::{Pull, PullData};
use super::marker::Us;
use super::progress::Progress;
use super::query::Query;

#[derive(Debug)]
pub struct Report<'a> {
    pub listed: Vec<Finding>,
    pub warnings: Vec<Warning>,
    pub(super) pull: Option<&'a Pull>,
    pub(super) progress: Progress,
    pub(super) left_out: BTreeMap<LeftOut, usize>,
    /// The open findings of the reviewers that were not asked for.
    pub(super) others: BTreeMap<Reviewer, usize>,
    /// Inline comments that the reviews announce, where the saved JSON came with none.
    pub(super) unsaved_comments: usize,
}

/// Why a finding of a wanted reviewer is not listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LeftOut {
    Resolved,
    Addressed,
    Withdrawn,
    Answered,
    Additional,
    Repeat,
    Filtered,
    Unrated,
}

impl LeftOut {
    /// Its name in JSON, and its words in the prompt.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Resolved => ("resolved", "resolved"),
            Self::Addressed => ("addressed", "marked addressed"),
            Self::Withdrawn => ("withdrawn", "withdrawn"),
            Self::Answered => ("answered", "already answered"),
            Self::Additional => ("additional", "asking for nothing"),
            Self::Repeat => ("repeat", "merged as repeats"),
            Self::Filtered => ("filtered", "outside the filters"),
            Self::Unrated => ("unrated", "with no severity to filter by"),
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(data: &'a PullData, us: &Us, query: &Query) -> Self {
        let mut found = findings(data, us);
        let is_wanted = |reviewer| query.reviewers.contains(&reviewer);
        let (mut left_out, mut others) = (BTreeMap::new(), BTreeMap::new());
        found.all.retain(|finding| {
            if !is_wanted(finding.reviewer) {
                if finding.status.is_open() {
                    *others.entry(finding.reviewer).or_default() += 1;
                }
                return false;
            }
            let reason = why_left_out(finding, query);
            reason.inspect(|&reason| *left_out.entry(reason).or_default() += 1).is_none()
        });
        found.warnings.retain(|warning| is_wanted(warning.reviewer));
        let is_unsaved = data.lacks_comments && is_wanted(Reviewer::CodeRabbit);
        Self {
            listed: found.all,
            warnings: found.warnings,
            pull: data.pull.as_ref(),
            progress: Progress::of(data),
            left_out,
            others,
            unsaved_comments: if is_unsaved { found.announced } else { 0 },
        }
    }
}

pub(super) fn count(findings: &[Finding], kind: Kind) -> usize {
    findings.iter().filter(|finding| finding.kind == kind).count()
}

fn why_left_out(finding: &Finding, query: &Query) -> Option<LeftOut> {
    let closed = match finding.status {
        _ if query.include_all => None,
        Status::Open | Status::Disputed => None,
        Status::Informational if query.include_additional => None,
        Status::Informational => Some(LeftOut::Additional),
        Status::Resolved => Some(LeftOut::Resolved),
        Status::Addressed => Some(LeftOut::Addressed),
        Status::Withdrawn => Some(LeftOut::Withdrawn),
        Status::Answered(_) => Some(LeftOut::Answered),
        Status::Repeat => Some(LeftOut::Repeat),
    };
    let is_wanted_kind = query.kinds.is_empty() || query.kinds.contains(&finding.kind);
    closed.or_else(|| match (finding.severity, query.min_severity) {
        _ if !is_wanted_kind || !query.wants_path(&finding.file) => Some(LeftOut::Filtered),
        (None, Some(_)) => Some(LeftOut::Unrated),
        (Some(severity), Some(least)) if severity < least => Some(LeftOut::Filtered),
        _ => None,
    })
}
