//! The agent prompt: static text from `prompts/review/`, around the context and the findings.

use std::collections::BTreeMap;

use super::{hints, xml};
use crate::github::pulls::Pull;
use crate::review::report::{ReviewReport, count, room_for};
use crate::review::{Finding, FindingStatus, FindingType, ReviewSection, description};
use crate::text;

const TITLE: &str = "# CodeRabbit Review Analysis - AI Agent Prompt\n\n";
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

impl ReviewReport {
    pub fn prompt(&self) -> String {
        self.write_prompt(None)
    }

    pub(super) fn write_prompt(&self, cut: Option<Cut<'_>>) -> String {
        let listed = cut.and_then(|cut| self.listed.get(..cut.keep)).unwrap_or(&self.listed);
        let unsorted = if cut.is_some() { &[] } else { &self.unsorted[..] };
        let mut out = String::with_capacity(room_for(listed.iter().chain(unsorted), 320));
        let has_work = cut.is_some()
            || !listed.is_empty()
            || !unsorted.is_empty()
            || !self.warnings.is_empty();
        out.push_str(TITLE);
        if has_work {
            out.extend([OPENING, "\n## Pull Request Context\n\n"]);
            write_context(&mut out, self.pull.as_ref(), cut.is_some());
            out.push('\n');
        }
        out.push_str("## CodeRabbit Review Summary\n\n");
        self.write_summary(&mut out, listed);
        self.write_warnings(&mut out, cut);
        if !has_work {
            return out + "\n<review_comments>\n</review_comments>\n";
        }
        let task = TASK.replace("{hints}", &hints::about(listed.iter().chain(unsorted)));
        out.extend([
            "\n---\n\n",
            &task.replace("{send}", &hints::how_to_send(self.via, self.pull.as_ref())),
        ]);
        out.push_str("\n# CodeRabbit Comments for Analysis\n\n<review_comments>\n");
        listed.iter().for_each(|finding| write_finding(&mut out, finding));
        out.push_str("</review_comments>\n");
        unsorted.iter().for_each(|text| write_unsorted(&mut out, text));
        out.extend(["\n---\n\n", CLOSING]);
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
        if !self.others.is_empty() {
            field(out, "Open Findings From Other Reviewers", &tally(&self.others));
        }
        if self.status.rounds > 1 {
            field(out, "Round", &self.status.rounds.to_string());
        }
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
                 and any long description or unparsed or unsorted text. `{whole}` gives the whole.",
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
            if let (Some((id, text)), None) = (&warning.unparsed, cut) {
                write_raw(out, "unparsed_text", &[("comment_id", &id.to_string())], text);
                out.push_str("Answer it with this `comment_id` in place of a `ref`.\n");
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

fn write_unsorted(out: &mut String, text: &Finding) {
    let attributes =
        [("ref", &*text.reference()), ("reviewer", text.reviewer_name()), ("url", &text.url)];
    let title = if text.is_whole_comment() { "" } else { &text.title };
    write_raw(out, "unsorted", &attributes, &format!("{title}\n{}", text.instructions));
}

/// Indented, so that nothing in the text can pass for a line of the summary.
fn write_raw(out: &mut String, tag: &str, attributes: &[(&str, &str)], text: &str) {
    out.extend(["\n<", tag]);
    attributes.iter().for_each(|(name, value)| xml::attribute(out, name, value));
    out.push_str(">\n");
    for line in text.trim().split(['\n', '\r']).filter(|line| !line.is_empty()) {
        out.push(' ');
        xml::text(out, line);
        out.push('\n');
    }
    out.extend(["</", tag, ">\n"]);
}

fn write_finding(out: &mut String, finding: &Finding) {
    out.push_str("  <review_comment");
    xml::attribute(out, "type", finding.kind.into());
    xml::attribute(out, "file", &finding.file);
    xml::attribute(out, "lines", &finding.lines.map(|it| it.to_string()).unwrap_or_default());
    if finding.section != ReviewSection::Check {
        xml::attribute(out, "comment_id", &finding.comment_id.to_string());
        xml::attribute(out, "key", &finding.key);
        xml::attribute(out, "ref", &finding.reference());
    }
    xml::attribute(out, "reviewer", finding.reviewer_name());
    if let Some(severity) = finding.severity {
        xml::attribute(out, "severity", severity.into());
    }
    if finding.is_on_deleted_line {
        xml::attribute(out, "side", "LEFT");
    }
    let flags = [
        ("outdated", finding.outdated),
        ("on_last_fix", finding.is_on_last_fix),
        ("optional", finding.is_optional),
    ];
    for (name, _) in flags.into_iter().filter(|(_, is_set)| *is_set) {
        xml::attribute(out, name, "true");
    }
    if finding.status != FindingStatus::Open {
        xml::attribute(out, "status", finding.status.into());
    }
    out.push_str(">\n    <issue>\n      ");
    xml::text(out, &finding.title);
    out.push_str("\n    </issue>\n");
    if finding.instructions != finding.title {
        out.push_str("    <instructions>\n      ");
        xml::text(out, &finding.instructions);
        out.push_str("\n    </instructions>\n");
    }
    for twin in &finding.twins {
        out.push_str("    <same_fault");
        xml::attribute(out, "comment_id", &twin.comment_id.to_string());
        xml::attribute(out, "key", &twin.key);
        xml::attribute(out, "ref", &twin.reference);
        xml::attribute(out, "reviewer", &twin.reviewer);
        out.push('>');
        xml::text(out, &twin.title);
        out.push_str("</same_fault>\n");
    }
    for (tag, code) in [("diff_hunk", &finding.hunk), ("proposed_diff", &finding.proposed_diff)] {
        if let Some(code) = code {
            out.extend(["    <", tag, ">"]);
            xml::cdata(out, code);
            out.extend(["</", tag, ">\n"]);
        }
    }
    out.push_str("  </review_comment>\n");
}
