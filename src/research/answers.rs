//! Decides, with no model, whether a maintainer's comment answered an issue.
//!
//! Much that maintainers write under a question is no answer, and rules cannot tell by the words.
//! So this goes by what the asker did. In doubt there is no answer, and the issue is only linked.

use crate::github::timeline::{Timeline, TimelineComment};
use crate::rules::{self, Context, Intent};
use crate::text::lines::{Style, lines};
use crate::text::terms::terms;

/// "Yes" or "See above" is no use out of its thread.
const MIN_TERMS: usize = 4;

/// Whether the first comment is a maintainer's that asks nothing, after which the asker said no
/// more than thanks, and closed the issue as completed.
pub fn is_settled_by_first_comment(timeline: &Timeline) -> bool {
    let (Some(closing), Some(asker)) = (&timeline.closing, &timeline.author) else { return false };
    let Some((answer, rest)) = timeline.comments.split_first() else { return false };
    let leaves_it_standing = |comment: &TimelineComment| {
        if comment.author != *asker {
            return !comment.is_by_maintainer && comment.created_at > closing.at;
        }
        let intent = rules::read_comment(&comment.body, &Context::after(&[])).intent;
        matches!(intent, Intent::Solved | Intent::Chatter) && !asks(&comment.body)
    };
    closing.by.as_ref() == Some(asker)
        && closing.reason == "completed"
        && closing.reopened_at.is_none()
        && answer.is_by_maintainer
        && answer.author != *asker
        && answer.created_at <= closing.at
        && !asks(&answer.body)
        && terms(&answer.body).len() >= MIN_TERMS
        && rest.iter().all(leaves_it_standing)
}

fn asks(comment: &str) -> bool {
    let prose = lines(comment).into_iter().filter(|line| line.style == Style::Prose);
    prose.flat_map(|line| line.text.split(' ')).any(|word| word.ends_with(['?', '？']))
}
