//! A report as JSON, for programs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::ids::CommentId;
use crate::review::report::{ReviewReport, count};
use crate::review::{Finding, FindingType, ReviewSection, Twin};

#[derive(Serialize)]
struct Body<'a> {
    findings: Vec<Listed<'a>>,
    warnings: Vec<&'a str>,
    unparsed: Vec<Unparsed<'a>>,
    summary: Value,
}

#[derive(Serialize)]
struct Listed<'a> {
    comment_id: CommentId,
    key: &'a str,
    reviewer: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    section: ReviewSection,
    file: Option<&'a str>,
    lines: Option<String>,
    severity: Option<&'static str>,
    title: &'a str,
    instructions: &'a str,
    proposed_diff: Option<&'a str>,
    url: Option<&'a str>,
    outdated: bool,
    status: &'static str,
    side: Option<&'static str>,
    diff_hunk: Option<&'a str>,
    same_fault: &'a [Twin],
}

#[derive(Serialize)]
struct Unparsed<'a> {
    comment_id: CommentId,
    text: &'a str,
}

impl ReviewReport<'_> {
    pub fn json(&self) -> String {
        let unparsed = self.warnings.iter().filter_map(|warning| warning.unparsed.as_ref());
        let body = Body {
            findings: self.listed.iter().map(Listed::from).collect(),
            warnings: self.messages().collect(),
            unparsed: unparsed.map(|(id, text)| Unparsed { comment_id: *id, text }).collect(),
            summary: self.summary(),
        };
        // Nothing in the body can fail to serialize.
        serde_json::to_string(&body).unwrap_or_default()
    }

    fn summary(&self) -> Value {
        let others = self.others.iter().map(|(it, &count)| (<&str>::from(it).into(), count.into()));
        json!({
            "total": self.listed.len(),
            "actionable": count(&self.listed, FindingType::Actionable),
            "nitpick": count(&self.listed, FindingType::Nitpick),
            "outside_diff": count(&self.listed, FindingType::OutsideDiff),
            "review_status": <&str>::from(&self.progress),
            "done": self.status.done,
            "blockers": self.status.blockers,
            "notes": self.status.notes,
            "checks": self.status.checks,
            "left_out": self.left_out,
            "other_reviewers": others.collect::<Map<_, _>>(),
            "inline_comments_not_supplied": self.unsaved_comments,
        })
    }
}

impl<'a> From<&'a Finding> for Listed<'a> {
    fn from(finding: &'a Finding) -> Self {
        let known = |text: &'a str| Some(text).filter(|text| !text.is_empty());
        Self {
            comment_id: finding.comment_id,
            key: &finding.key,
            reviewer: finding.reviewer_name(),
            kind: finding.kind.into(),
            section: finding.section,
            file: known(&finding.file),
            lines: finding.lines.map(|lines| lines.to_string()),
            severity: finding.severity.map(Into::into),
            title: &finding.title,
            instructions: &finding.instructions,
            proposed_diff: finding.proposed_diff.as_deref(),
            url: known(&finding.url),
            outdated: finding.outdated,
            status: finding.status.into(),
            side: finding.is_on_deleted_line.then_some("LEFT"),
            diff_hunk: finding.hunk.as_deref(),
            same_fault: &finding.twins,
        }
    }
}
