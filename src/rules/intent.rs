//! What a comment is for. This is decided before any fact is taken from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::acts::{self, Act};
use super::context::Context;
use super::correction::Correction;
use super::report::Report;
use super::{audience, solved};
use crate::text::phrases::intent::{
    ABSENT, AUTOMATIC, DID_NOT_HELP, FIX_RELEASE, MAILBOX, OUR_WORK, WANTS_HUMAN,
};
use crate::text::words::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// An answer, or any other news of the issue. In doubt, a comment is this.
    Information,
    /// They will answer later.
    Promise,
    /// They ask us something, and tell nothing.
    Question,
    /// They do not know, or may not say.
    CannotTell,
    /// Our summary, our category or our severity is wrong.
    Disagreement,
    /// What we pointed to was no use.
    DidNotHelp,
    /// They would rather talk to a person.
    WantsHuman,
    /// "Never mind, solved."
    Solved,
    /// Thanks, "+1", "any news?", or nothing at all.
    Chatter,
    /// It is addressed to another person in the thread.
    ForSomeoneElse,
    /// A mail program sent it.
    AutoReply,
}

impl Intent {
    /// Whether it moves our conversation on.
    pub fn is_news(self) -> bool {
        !matches!(
            self,
            Self::Promise | Self::Question | Self::Chatter | Self::ForSomeoneElse | Self::AutoReply
        )
    }
}

/// `has_facts` says whether the comment states a fact outright, such as a version.
pub fn intent(
    report: &Report,
    context: &Context,
    correction: &Correction,
    has_facts: bool,
) -> Intent {
    let words = &report.clauses.words;
    if is_automatic(report) {
        Intent::AutoReply
    } else if solved::says_solved(report, has_facts || correction.denies_vulnerability) {
        Intent::Solved
    } else if audience::is_for_someone_else(report, context) {
        Intent::ForSomeoneElse
    } else if words.affirms(WANTS_HUMAN) {
        Intent::WantsHuman
    } else if correction.objects {
        Intent::Disagreement
    } else if words.has(DID_NOT_HELP) {
        Intent::DidNotHelp
    } else if report.has_material() {
        Intent::Information
    } else {
        // "Is it fixed in 2.5?" names a version that they do not have.
        of_acts(&acts::of(report, context), has_facts && !words.has(FIX_RELEASE))
    }
}

fn of_acts(acts: &[Act], has_facts: bool) -> Intent {
    match acts.iter().max() {
        Some(Act::Tells | Act::Mentions) => Intent::Information,
        // "I'll try 2.5 on Windows" names a version and a system, and has not used them yet.
        Some(Act::Promises) => Intent::Promise,
        _ if has_facts => Intent::Information,
        Some(Act::Asks) => Intent::Question,
        Some(Act::Shrugs) => Intent::CannotTell,
        Some(Act::Greets) | None => Intent::Chatter,
    }
}

/// It says so itself, or it tells of an absence and of what becomes of the mail meanwhile.
fn is_automatic(report: &Report) -> bool {
    let words = &report.clauses.words;
    !report.has_material() && (words.has(AUTOMATIC) || (words.has(ABSENT) && words.has(MAILBOX)))
}

/// Whether a sentence is about our conversation, and not about the issue.
pub fn is_about_us(sentence: &Words) -> bool {
    acts::promises(sentence)
        || [WANTS_HUMAN, OUR_WORK, DID_NOT_HELP].into_iter().any(|it| sentence.has(it))
}
