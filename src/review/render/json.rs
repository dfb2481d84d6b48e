//! A report as JSON, for programs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::review::report::{ReviewReport, count, room_for};
use crate::review::{Finding, FindingType, ReviewSection};

#[derive(Serialize)]
struct Body<'a> {
    #[serde(serialize_with = "listed")]
    findings: &'a [Finding],
    #[serde(serialize_with = "listed")]
    unsorted: &'a [Finding],
    warnings: Vec<&'a str>,
    unparsed: Vec<Value>,
    summary: Value,
}

impl ReviewReport {
    pub fn json(&self) -> String {
        let unparsed = self.warnings.iter().filter_map(|warning| warning.unparsed.as_ref());
        let body = Body {
            findings: &self.listed,
            unsorted: &self.unsorted,
            warnings: self.messages().collect(),
            unparsed: unparsed
                .map(|(id, text)| json!({ "comment_id": id, "text": text }))
                .collect(),
            summary: self.summary(),
        };
        let mut json = Vec::with_capacity(room_for(self.listed.iter().chain(&self.unsorted), 480));
        // Nothing in the body can fail to serialize.
        serde_json::to_writer(&mut json, &body).unwrap_or_default();
        String::from_utf8(json).unwrap_or_default()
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
            "rounds": self.status.rounds,
            "blockers": self.status.blockers,
            "notes": self.status.notes,
            "checks": self.status.checks,
            "left_out": self.left_out,
            "other_reviewers": others.collect::<Map<_, _>>(),
            "inline_comments_not_supplied": self.unsaved_comments,
        })
    }
}

fn listed<S: serde::Serializer>(findings: &[Finding], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(findings.iter().map(fields))
}

fn fields(finding: &Finding) -> Value {
    let known = |text| Some(text).filter(|text: &&String| !text.is_empty());
    let is_answerable = finding.section != ReviewSection::Check;
    json!({
        "comment_id": is_answerable.then_some(finding.comment_id),
        "ref": is_answerable.then(|| finding.reference()),
        "key": finding.key,
        "reviewer": finding.reviewer_name(),
        "type": <&str>::from(finding.kind),
        "section": finding.section,
        "file": known(&finding.file),
        "lines": finding.lines.map(|lines| lines.to_string()),
        "severity": finding.severity.map(<&str>::from),
        "title": finding.title,
        "instructions": finding.instructions,
        "proposed_diff": finding.proposed_diff,
        "url": known(&finding.url),
        "outdated": finding.outdated,
        "status": <&str>::from(finding.status),
        "side": finding.is_on_deleted_line.then_some("LEFT"),
        "diff_hunk": finding.hunk,
        "same_fault": finding.twins,
        "on_last_fix": finding.is_on_last_fix,
        "optional": finding.is_optional,
    })
}
