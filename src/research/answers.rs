//! Picks, from an older question's comments, the one in which a maintainer answered it.

use crate::github::issues::Issue;
use crate::github::timeline::{Timeline, TimelineComment};
use crate::ids::RepoName;
use crate::research::references::named_original;
use crate::rules::{self, Context, Intent};
use crate::text::lines::{Style, lines};
use crate::text::pattern::Pattern;
use crate::text::prefix;
use crate::text::terms::terms;

/// The question's first replies hold its answer. Later ones are about other people's cases.
const MAX_COMMENTS: usize = 20;
const MAX_READ_BYTES: usize = 4_000;
/// "Yes" or "See above" is no use out of its thread.
const MIN_TERMS: usize = 4;

/// What maintainers write to run the tracker, and not to answer.
static HOUSEKEEPING: Pattern = Pattern::new(
    r"(?i)\b(?:please (?:provide|share|post|attach|fill|ask|open|use the)|need more|no (?:response|reply|activity)|inactiv\w*|stale|(?:wrong|right|better) place|not (?:for|a) (?:usage |support )?(?:questions?|forum)|(?:will|ll) (?:look|check|take a look|get back)|looking into|not sure|no idea|don.?t know)\b",
);

/// The maintainer's comment that the asker said had solved it, or else the last one that stands.
pub fn maintainers_answer<'a>(
    question: &Issue,
    timeline: &'a Timeline,
    repo: &RepoName,
) -> Option<&'a TimelineComment> {
    let comments = timeline.comments.get(..MAX_COMMENTS).unwrap_or(&timeline.comments);
    let is_askers = |comment: &TimelineComment| comment.user.login == question.user.login;
    let mut standing = None;
    for comment in comments.iter().filter(|comment| !comment.is_automatic()) {
        let text = prefix(&comment.body, MAX_READ_BYTES);
        if is_askers(comment) {
            match rules::read_comment(text, &Context::after(&[])).intent {
                Intent::Solved if standing.is_some() => break,
                Intent::Solved | Intent::Chatter => {}
                Intent::DidNotHelp | Intent::Disagreement => standing = None,
                // They went on, so only closing the issue shows that it was answered.
                _ => standing = standing.filter(|_| question.is_closed()),
            }
        } else if timeline.is_by_insider(comment) && can_answer(text, repo) {
            standing = fuller(standing, comment);
        }
    }
    standing
}

/// A short closing remark does not take the place of the explanation before it.
fn fuller<'a>(
    earlier: Option<&'a TimelineComment>,
    later: &'a TimelineComment,
) -> Option<&'a TimelineComment> {
    earlier.filter(|earlier| earlier.body.len() > later.body.len()).or(Some(later))
}

fn can_answer(text: &str, repo: &RepoName) -> bool {
    let mut own = lines(text);
    own.retain(|line| line.style != Style::Quoted);
    let mut prose = own.iter().filter(|line| line.style == Style::Prose).map(|line| line.text);
    let is_request = prose.any(|line| {
        line.ends_with('?') || line.contains("? ") || HOUSEKEEPING.regex().is_match(line)
    });
    let substance: usize = own.iter().map(|line| terms(line.text).len()).sum();
    !is_request && substance >= MIN_TERMS && named_original(text, repo).is_none()
}
