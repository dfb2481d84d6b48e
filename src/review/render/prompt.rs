//! The agent prompt: static text from `prompts/review/`, around the context and the findings.

use std::collections::BTreeMap;

use super::xml;
use crate::github::pulls::Pull;
use crate::review::report::{ReviewReport, count};
use crate::review::{Finding, FindingStatus, FindingType, description};
use crate::text;

const OPENING: &str = include_str!("../../../prompts/review/opening.md");
const TASK: &str = include_str!("../../../prompts/review/task.md");
const CLOSING: &str = include_str!("../../../prompts/review/closing.md");

/// What a prompt that has to fit a size limit gives up.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cut<'a> {
    /// How many findings it keeps, from the first.
    pub keep: usize,
    /// The request that gives the whole.
    pub whole: &'a str,
}

const CUT_DESCRIPTION_CHARS: usize = 2000;
const CUT_WARNINGS: usize = 10;

impl ReviewReport<'_> {
    pub fn prompt(&self) -> String {
        self.write_prompt(None)
    }

    pub(super) fn write_prompt(&self, cut: Option<Cut<'_>>) -> String {
        let listed = cut.and_then(|cut| self.listed.get(..cut.keep)).unwrap_or(&self.listed);
        let size =
            |it: &Finding| it.instructions.len() + it.proposed_diff.as_ref().map_or(0, String::len);
        let mut out =
            String::with_capacity(listed.iter().map(|it| size(it) + 512).sum::<usize>() + 8192);
        out.extend([OPENING, "\n## Pull Request Context\n\n"]);
        write_context(&mut out, self.pull, cut.is_some());
        out.push_str("\n## CodeRabbit Review Summary\n\n");
        self.write_summary(&mut out, listed);
        self.write_warnings(&mut out, cut);
        out.extend([
            "\n---\n\n",
            TASK,
            "\n# CodeRabbit Comments for Analysis\n\n<review_comments>\n",
        ]);
        for (index, finding) in listed.iter().enumerate() {
            out.push_str(if index > 0 { "\n" } else { "" });
            write_finding(&mut out, finding);
        }
        out.extend(["</review_comments>\n\n---\n\n", CLOSING]);
        out
    }

    fn write_summary(&self, out: &mut String, listed: &[Finding]) {
        field(out, "Total Comments", &listed.len().to_string());
        field(out, "Actionable Comments", &count(listed, FindingType::Actionable).to_string());
        field(out, "Nitpick Comments", &count(listed, FindingType::Nitpick).to_string());
        field(
            out,
            "Outside Diff Range Comments",
            &count(listed, FindingType::OutsideDiff).to_string(),
        );
        let progress = &self.progress;
        field(
            out,
            "Review Status",
            &format!("{} ({})", <&str>::from(progress), progress.meaning()),
        );
        field(out, "Left Out", &tally(&self.left_out));
        field(out, "Open Findings From Other Reviewers", &tally(&self.others));
        if self.unsaved_comments > 0 {
            let count = self.unsaved_comments;
            field(
                out,
                "Inline Comments",
                &format!("none were supplied; the reviews announce {count}"),
            );
        }
        let blockers: Vec<_> = self.status.blockers.iter().map(|it| it.message.as_str()).collect();
        let outcome = if self.status.done {
            "done".into()
        } else {
            format!("blocked. {}", blockers.join(" "))
        };
        field(out, "Outcome", &outcome);
        for note in &self.status.notes {
            field(out, "Note", &note.message);
        }
    }

    fn write_warnings(&self, out: &mut String, cut: Option<Cut<'_>>) {
        if let Some(Cut { keep, whole }) = cut {
            let dropped = self.listed.len().saturating_sub(keep);
            let message = format!(
                "This prompt was cut to fit a comment. It lacks the last {dropped} of {} findings, \
                 and any long description or unparsed text. `{whole}` gives the whole.",
                self.listed.len()
            );
            out.push('\n');
            field(out, "Warning", &message);
        }
        for remark in &self.remarks {
            out.push('\n');
            field(out, "Warning", remark);
        }
        for warning in self.warnings.iter().take(cut.map_or(usize::MAX, |_| CUT_WARNINGS)) {
            out.push('\n');
            field(out, "Warning", &warning.message);
            if let Some((id, text)) = warning.unparsed.as_ref().filter(|_| cut.is_none()) {
                out.push_str("\n<unparsed_text");
                xml::attribute(out, "comment_id", &id.to_string());
                out.push_str(">\n");
                // Indented, so that nothing in it can pass for a line of the summary.
                for line in text.trim().split(['\n', '\r']).filter(|line| !line.is_empty()) {
                    out.push_str("    ");
                    xml::text(out, line);
                    out.push('\n');
                }
                out.push_str("</unparsed_text>\n");
            }
        }
    }
}

fn write_context(out: &mut String, pull: Option<&Pull>, is_cut: bool) {
    let number = |get: fn(&Pull) -> Option<u64>| pull.and_then(get).map(|it| it.to_string());
    let description = pull.map(|pull| match description::authors_own(&pull.body) {
        own if own.is_empty() => "(none)".to_owned(),
        own if is_cut => text::shorten(&own, CUT_DESCRIPTION_CHARS).into_owned(),
        own => own,
    });
    let fields = [
        ("PR URL", pull.map(|it| it.html_url.clone())),
        ("PR Title", pull.map(|it| it.title.clone())),
        ("PR Description", description),
        ("Branch", pull.map(|it| it.head.name.clone())),
        ("Author", pull.map(|it| it.user.login.to_string())),
        ("Files Changed", number(|it| it.changed_files)),
        ("Lines Added", number(|it| it.additions)),
        ("Lines Deleted", number(|it| it.deletions)),
    ];
    for (label, value) in fields {
        field(out, label, value.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or("unknown"));
    }
}

fn field(out: &mut String, label: &str, value: &str) {
    out.extend(["**", label, "**: "]);
    xml::line(out, value);
    out.push('\n');
}

/// `5 (3 resolved, 2 withdrawn)`.
fn tally(counts: &BTreeMap<impl Copy + Into<&'static str>, usize>) -> String {
    let total: usize = counts.values().sum();
    let parts: Vec<String> =
        counts.iter().map(|(&name, count)| format!("{count} {}", name.into())).collect();
    if total == 0 { "0".to_owned() } else { format!("{total} ({})", parts.join(", ")) }
}

fn write_finding(out: &mut String, finding: &Finding) {
    out.push_str("  <review_comment");
    xml::attribute(out, "type", finding.kind.into());
    xml::attribute(out, "file", &finding.file);
    xml::attribute(out, "lines", &finding.lines.map(|it| it.to_string()).unwrap_or_default());
    xml::attribute(out, "comment_id", &finding.comment_id.to_string());
    xml::attribute(out, "key", &finding.key);
    xml::attribute(out, "reviewer", finding.reviewer_name());
    if let Some(severity) = finding.severity {
        xml::attribute(out, "severity", severity.into());
    }
    if finding.is_on_deleted_line {
        xml::attribute(out, "side", "LEFT");
    }
    if finding.outdated {
        xml::attribute(out, "outdated", "true");
    }
    if finding.status != FindingStatus::Open {
        xml::attribute(out, "status", finding.status.into());
    }
    out.push_str(">\n    <issue>\n      ");
    xml::text(out, &finding.title);
    out.push_str("\n    </issue>\n    <instructions>\n      ");
    xml::text(out, &finding.instructions);
    out.push_str("\n    </instructions>\n");
    for twin in &finding.twins {
        out.push_str("    <same_fault");
        xml::attribute(out, "comment_id", &twin.comment_id.to_string());
        xml::attribute(out, "key", &twin.key);
        xml::attribute(out, "reviewer", &twin.reviewer);
        out.push('>');
        xml::text(out, &twin.title);
        out.push_str("</same_fault>\n");
    }
    if let Some(hunk) = &finding.hunk {
        out.push_str("    <diff_hunk>");
        xml::cdata(out, hunk);
        out.push_str("</diff_hunk>\n");
    }
    if let Some(diff) = &finding.proposed_diff {
        out.push_str("    <proposed_diff>");
        xml::cdata(out, diff);
        out.push_str("</proposed_diff>\n");
    }
    out.push_str("  </review_comment>\n");
}
