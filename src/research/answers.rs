//! Picks, from an older question's comments, the one in which a maintainer answered it.
//!
//! Much that maintainers write under a question is no answer: requests, attempts to reproduce,
//! promises, and pointers to a forum. In doubt there is no answer, and the issue is only linked.

use super::references::named_original;
use crate::github::issues::Issue;
use crate::github::timeline::{Timeline, TimelineComment};
use crate::ids::RepoName;
use crate::rules::{self, Context, Intent};
use crate::text::lines::{Style, lines};
use crate::text::mail::without_mail_tail;
use crate::text::pattern::Pattern;
use crate::text::prefix;
use crate::text::sentences::sentences;
use crate::text::terms::terms;

/// The question's first replies hold its answer. Later ones are about other people's cases.
const MAX_COMMENTS: usize = 20;
const MAX_READ_BYTES: usize = 4_000;
/// "Yes" or "See above" is no use out of its thread.
const MIN_TERMS: usize = 4;

/// The maintainer is still finding out, or tells of their own work.
static UNSETTLED: Pattern = Pattern::new(
    r"(?i)\b(?:please (?:provide|share|post|attach|fill|show|send)|(?:send|show) (?:us|me)|need more|repro(?:duc\w+)?|works (?:fine )?for me|(?:i|we)(?:.ll| will| was| just| tried| guess|.m looking)|not sure|no idea|don.?t know)\b",
);
/// A sentence that runs the tracker, or signs off. It spoils nothing, and has no substance.
static HOUSEKEEPING: Pattern = Pattern::new(
    r"(?i)\b(?:clos(?:e|ing) (?:this|it|for|as)|closing|a close|triage|inactiv\w+|stale|forum|discussions?|stack ?overflow|better suited|(?:wrong|right|better) place|issue tracker|issue template|guidelines|(?:does|did|hope) (?:this|that|it) (?:help|work|answer)\w*|let (?:me|us) know)\b",
);
/// It says what to do, or what the program does.
static INFORMS: Pattern = Pattern::new(
    r"(?i)^(?:just |simply )?(?:yes|no|set|use|run|pass|add|put|call|open|install|enable|disable|change|edit|remove|upgrade|go to)\b|\byou(?: can| could| need| have to| must| should| want|.ll need|.d)|\bthere(?: is|.s| are) (?:no|an?)\b|\b(?:supported|possible|by default|by design|intended|because)\b|`|https?://",
);
static RETRACTS: Pattern = Pattern::new(
    r"(?i)^\W*(?:correction|actually|oops)\b|\b(?:i was wrong|my mistake|scratch that)\b",
);
static PRAISE: Pattern = Pattern::new(r"(?i)\b(?:thank|thx\b|perfect|exactly what)");
static RESERVATION: Pattern = Pattern::new(r"(?i)\?|\b(?:but|still|however|unfortunately)\b");

/// The first answer of a maintainer, unless they corrected it or the asker went on after it. A
/// later one counts only if the asker was content with it, since it may be about something else.
pub fn maintainers_answer(
    question: &Issue,
    timeline: &Timeline,
    repo: &RepoName,
) -> Option<EarlierAnswer> {
    let comments = timeline.comments.iter().take(MAX_COMMENTS).filter(|it| !it.is_automatic());
    let (mut standing, mut has_moved_on) = (None, false);
    for comment in comments {
        let text = without_mail_tail(prefix(&comment.body, MAX_READ_BYTES));
        if comment.user.login != question.user.login {
            let is_open = standing.is_none() || RETRACTS.regex().is_match(text);
            if is_open && timeline.is_by_insider(comment) {
                standing = can_answer(text, repo).then(|| EarlierAnswer::of(comment, text));
            }
        } else if standing.is_some() {
            if is_content(text) {
                return standing;
            }
            (standing, has_moved_on) = (None, true);
        }
    }
    standing.filter(|_| !has_moved_on)
}

/// A comment's own words, not yet redacted, and its address.
pub struct EarlierAnswer {
    pub text: String,
    pub url: String,
}

impl EarlierAnswer {
    fn of(comment: &TimelineComment, text: &str) -> Self {
        let own = text.lines().skip_while(|line| line.starts_with('>') || line.trim().is_empty());
        Self { text: own.collect::<Vec<_>>().join("\n"), url: comment.html_url.clone() }
    }
}

fn is_content(reply: &str) -> bool {
    match rules::read_comment(reply, &Context::after(&[])).intent {
        Intent::Solved => true,
        Intent::DidNotHelp | Intent::Disagreement => false,
        _ if RESERVATION.regex().is_match(reply) => false,
        Intent::Chatter => true,
        _ => PRAISE.regex().is_match(reply),
    }
}

fn can_answer(text: &str, repo: &RepoName) -> bool {
    let (mut substance, mut informs) = (0, false);
    for line in lines(text) {
        match line.style {
            Style::Quoted => {}
            Style::Code => (substance, informs) = (substance + terms(line.text).len(), true),
            Style::Prose => {
                for sentence in sentences(line.text).filter(|it| !HOUSEKEEPING.regex().is_match(it))
                {
                    if sentence.trim_end().ends_with('?') || UNSETTLED.regex().is_match(sentence) {
                        return false;
                    }
                    substance += terms(sentence).len();
                    informs |= INFORMS.regex().is_match(sentence.trim_start());
                }
            }
        }
    }
    informs && substance >= MIN_TERMS && named_original(text, repo).is_none()
}
