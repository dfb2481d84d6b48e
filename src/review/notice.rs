//! The notices that we know: what bots post about themselves, and their accounts of the change.

use super::markup::{inline, read_prose};
use super::reviewer::{Reviewer, is_reporter};
use crate::github::issues::User;
use crate::text::pattern::Pattern;
use crate::text::sentences::sentences;
use crate::text::{prefix, shorten};

/// Marks in the opening of a text that only describes the change or the review, in lower case.
const DESCRIPTIONS: [&str; 10] = [
    "<!-- this is an auto-generated comment",
    "<!-- coderabbit-ai-generated",
    "actionable comments posted",
    "review continued from previous batch",
    "## pull request overview",
    "<!-- ccr-overview",
    "## summary of changes\n\nhello",
    "start review_guide",
    "<!-- linear-linkback",
    "[persistent review]",
];
/// Marks of a bot's stock lines. With much text beside them, there is something to read.
const STOCK_LINES: [&str; 8] = [
    "action performed",
    "actions performed",
    "copilot reviewed",
    "<!-- bugbot_",
    "bugbot reviewed",
    "file reviewed,",
    "files reviewed,",
    "codex review",
];
const OPENING_BYTES: usize = 400;
const MAX_NOTICE_BYTES: usize = 1_000;
/// The spinner that Claude's action shows beside its list of tasks until it has finished.
const CLAUDES_SPINNER: &str = "user-attachments/assets/5ac382c7-e004-429b-8e35-7feb3e8f9c6f";

/// Whether a bot's text is a notice that we know. A body with findings can open in the same words,
/// so this is for those that have none.
pub fn is_status_notice(user: &User, body: &str) -> bool {
    let reviewer = Reviewer::of(user);
    if reviewer == Reviewer::Human {
        return false;
    }
    let opening = prefix(body.trim_start(), OPENING_BYTES).to_ascii_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| opening.contains(mark));
    let is_short = || read_prose(body).explanation().len() <= OPENING_BYTES;
    is_reporter(user)
        || has(&DESCRIPTIONS)
        || reviewer == Reviewer::CodeRabbit && body.contains("by CodeRabbit for review status -->")
        || reviewer.is_known_bot() && has(&STOCK_LINES) && is_short()
        || is_placeholder(user, body)
        || why_stopped(body).is_some()
}

/// Whether a bot's comment only holds the place of a review that is still being written.
pub fn is_placeholder(user: &User, body: &str) -> bool {
    static AT_WORK: Pattern = Pattern::new(
        r"(?i)^\W*(?:\w+ ){1,4}is (?:now |currently )?(?:working|busy working|hard at work|(?:reviewing|analy[sz]ing) (?:your|this|the) [\w ]+)\W*$|^\W*review in progress\W*$",
    );
    // Gemini and CodeRabbit say such words in comments that they never edit.
    if !matches!(Reviewer::of(user), Reviewer::Claude | Reviewer::OtherBot) {
        return false;
    }
    let opening = first_sentence(body);
    let has_ended = ["Claude finished", "Claude encountered"].iter().any(|it| opening.contains(it));
    !has_ended && body.contains(CLAUDES_SPINNER)
        || body.len() <= MAX_NOTICE_BYTES && AT_WORK.regex().is_match(&opening)
}

/// The sentence with which a bot says that it could not review.
pub fn why_stopped(body: &str) -> Option<String> {
    static STOPPED: Pattern = Pattern::new(concat!(
        r"(?i)^\W*(?:sorry[^,]*, )?(?:",
        r"you(?: have|.ve) (?:reached|exceeded|hit|used up) (?:your|the) .*(?:limit|quota|credit)",
        r"|(?:\w+ )?(?:rate|usage|quota) limit (?:exceeded|reached)\W*$",
        r"|(?:your|the) (?:\w+ )?trial has (?:ended|expired)|to use codex here",
        r"|(?:i|copilot|claude|codex|gemini|bugbot|greptile) (?:encountered an error",
        r"|(?:was|is|am)(?: unable|n.t able| not able) to (?:review|generate a review))",
        r"|(?:oops, |codex review: )?something went wrong\W*$|(?:the )?review failed\b)",
    ));
    if body.len() > MAX_NOTICE_BYTES {
        return None;
    }
    let opening = first_sentence(body);
    STOPPED.regex().is_match(&opening).then(|| shorten(&opening, 200).into_owned())
}

fn first_sentence(body: &str) -> String {
    let prose = read_prose(prefix(body, MAX_NOTICE_BYTES));
    let line = prose.lines().find(|line| !line.contains("[!")).unwrap_or_default();
    let line = inline::label(line.trim_start_matches(['>', ' '])).replace("**", "");
    sentences(&line).next().unwrap_or_default().to_owned()
}
