//! A problem that a bot with a known layout names in its prose, outside that layout.

use super::reading::ReadFinding;
use crate::review::markup::read_prose;
use crate::review::wording::{Remark, remarks};
use crate::text::phrases::review as phrases;
use crate::text::shorten;

/// The whole body as a finding, if it says that something blocks the merge.
///
/// An overview sums up `inline`, the comments of its review, if those are known. So a grave fault,
/// or word of the review's own findings, counts only where there are none, and a request only if
/// it names code that none of them does.
pub fn read(body: &str, inline: Option<&[&str]>) -> Option<ReadFinding> {
    // An index of findings links to their threads.
    if body.contains("#discussion_r") {
        return None;
    }
    let is_news = |it: &Remark| match inline {
        None => false,
        Some([]) => it.is_grave() || tells_of_findings(it),
        Some(comments) => {
            let is_unnamed = |code: &str| {
                let name = code.trim_end_matches("()");
                !comments.iter().any(|comment| comment.contains(name))
            };
            it.requests() && it.code_spans().any(is_unnamed) && !it.is_service_talk()
        }
    };
    let blocks = |it: &Remark| it.blocks() && !it.has(phrases::NOTICES);
    let prose = read_prose(body);
    let warning = remarks(&prose).find(|it| blocks(it) || is_news(it))?;
    Some(ReadFinding::titled(Some(shorten(&warning.text, 200).into_owned()), &prose))
}

/// Such as "I have two suggestions".
fn tells_of_findings(remark: &Remark) -> bool {
    remark.has(phrases::OWN_REVIEW)
        && remark.affirms(phrases::FINDING_HEADINGS)
        && !remark.has(phrases::SETTLED)
        && !remark.has(phrases::NOTICES)
}
