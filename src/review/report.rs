//! The findings that a query lists, with an account of all that it does not.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::IntoStaticStr;

use super::collect::{Warning, findings};
use super::failures;
use super::finding::{Finding, FindingStatus, FindingType, ReviewSection};
use super::marker::Us;
use super::progress::ReviewProgress;
use super::query::{PromptQuery, Via};
use super::reviewer::Reviewer;
use super::status::ReviewStatus;
use crate::github::pulls::{Pull, PullData};

#[derive(Debug)]
pub struct ReviewReport {
    pub listed: Vec<Finding>,
    pub unsorted: Vec<Finding>,
    pub warnings: Vec<Warning>,
    pub status: ReviewStatus,
    /// What went wrong with the request itself, such as a configuration that cannot be read.
    pub(super) remarks: Vec<String>,
    pub(super) pull: Option<Pull>,
    pub(super) via: Via,
    pub(super) progress: ReviewProgress,
    pub(super) left_out: BTreeMap<LeftOut, usize>,
    /// The open findings of the reviewers that were not asked for.
    pub(super) others: BTreeMap<Reviewer, usize>,
    /// Inline comments that the reviews announce, where the saved JSON came with none.
    pub(super) unsaved_comments: usize,
}

/// Why a finding of a wanted reviewer is not listed.
/// Converts to its words in the prompt, and serializes as its name in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum LeftOut {
    Resolved,
    #[strum(serialize = "marked addressed")]
    Addressed,
    Withdrawn,
    Dismissed,
    #[strum(serialize = "already answered")]
    Answered,
    #[strum(serialize = "asking for nothing")]
    Additional,
    #[strum(serialize = "merged as repeats")]
    Repeat,
    #[strum(serialize = "outside the filters")]
    Filtered,
    #[strum(serialize = "with no severity to filter by")]
    Unrated,
}

impl ReviewReport {
    pub fn new(data: &PullData, us: &Us, query: &PromptQuery) -> Self {
        let mut found = findings(data, us);
        let status = ReviewStatus::of(data, &found);
        found.all.splice(..0, failures::findings(&data.checks));
        let is_wanted = |reviewer| query.wants(reviewer, "");
        let (mut left_out, mut others) = (BTreeMap::new(), BTreeMap::new());
        found.all.retain(|finding| {
            if !query.wants(finding.reviewer, finding.author.as_str()) {
                if finding.status.is_open() && finding.section != ReviewSection::Check {
                    *others.entry(finding.reviewer).or_default() += 1;
                }
                return false;
            }
            let reason = why_left_out(finding, query);
            reason.inspect(|&reason| *left_out.entry(reason).or_default() += 1).is_none()
        });
        found.warnings.retain(|warning| is_wanted(warning.reviewer));
        let is_unsaved = data.lacks_comments && is_wanted(Reviewer::CodeRabbit);
        let announced = found.announced.get(&Reviewer::CodeRabbit).copied().unwrap_or(0);
        // With `include=all`, each section of a review keeps the count that it declares.
        let is_apart = |it: &mut Finding| {
            it.trace.is_unsorted && (it.is_whole_comment() || !query.include_all)
        };
        Self {
            unsorted: found.all.extract_if(.., is_apart).collect(),
            listed: found.all,
            warnings: found.warnings,
            status,
            remarks: Vec::new(),
            pull: data.pull.clone(),
            via: query.via,
            progress: ReviewProgress::of(data),
            left_out,
            others,
            unsaved_comments: if is_unsaved { announced } else { 0 },
        }
    }

    /// The message of every warning.
    pub(super) fn messages(&self) -> impl Iterator<Item = &str> {
        self.remarks.iter().chain(self.warnings.iter().map(|it| &it.message)).map(String::as_str)
    }
}

pub(super) fn count(findings: &[Finding], kind: FindingType) -> usize {
    findings.iter().filter(|finding| finding.kind == kind).count()
}

/// Enough bytes to write them with so much `markup` each, and some escapes. A buffer that grows is
/// held twice.
pub(super) fn room_for<'a>(findings: impl Iterator<Item = &'a Finding>, markup: usize) -> usize {
    let size = |it: &Finding| {
        let diff = it.proposed_diff.as_ref().map_or(0, String::len);
        it.file.len() + it.title.len() + it.instructions.len() + diff + markup
    };
    let bytes: usize = findings.map(size).sum();
    bytes + bytes / 16 + 8192
}

fn why_left_out(finding: &Finding, query: &PromptQuery) -> Option<LeftOut> {
    let closed = match finding.status {
        _ if query.include_all => None,
        FindingStatus::Open | FindingStatus::Disputed | FindingStatus::Unsorted => None,
        FindingStatus::Informational if query.include_additional => None,
        FindingStatus::Informational => Some(LeftOut::Additional),
        FindingStatus::Resolved => Some(LeftOut::Resolved),
        FindingStatus::Addressed => Some(LeftOut::Addressed),
        FindingStatus::Withdrawn => Some(LeftOut::Withdrawn),
        FindingStatus::Dismissed => Some(LeftOut::Dismissed),
        FindingStatus::Answered(_) => Some(LeftOut::Answered),
        FindingStatus::Repeat => Some(LeftOut::Repeat),
    };
    let is_wanted_kind = query.kinds.is_empty() || query.kinds.contains(&finding.kind);
    closed.or_else(|| match (finding.severity, query.min_severity) {
        _ if !is_wanted_kind || !query.wants_path(&finding.file) => Some(LeftOut::Filtered),
        (None, Some(_)) if !finding.trace.is_unsorted => Some(LeftOut::Unrated),
        (Some(severity), Some(least)) if severity < least => Some(LeftOut::Filtered),
        _ => None,
    })
}
