//! Tells a reply that only agrees from one that has more to say.
//!
//! Agreement is the whole message, never a word in it. Doubt goes one way: a reply that is not
//! plainly agreement brings its finding back. That costs an agent a second look, where the other
//! mistake loses an objection.

use super::markup::FindingText;
use super::wording::{Remark, remarks};
use crate::text::phrases::review::{APOLOGIES, CONCESSIONS, RECEIPTS};

/// A person agrees when every clause is assent, thanks or praise.
pub fn person_agrees(reply: &FindingText<'_>) -> bool {
    let mut assents = false;
    let is_courtesy = |it: Remark| {
        assents |= it.concedes() || it.is_thankful();
        it.is_courtesy()
    };
    !reply.has_code() && remarks(reply).all(is_courtesy) && assents
}

/// A bot may explain why it agrees, as long as no sentence of that objects. "Understood" can open
/// an objection too, so after no more than that, each sentence has to say that all is well.
pub fn bot_agrees(reply: &FindingText<'_>) -> bool {
    let said: Vec<Remark> = remarks(reply).collect();
    let is_harmless = |it: &Remark| {
        let finds_fault = it.raises() && !it.has(APOLOGIES);
        it.is_courtesy() || !(finds_fault || it.dissents() || it.denies())
    };
    let is_receipt = |it: &Remark| it.has(RECEIPTS) && !it.reassures();
    let concedes = said
        .iter()
        .any(|it| it.concedes() && !is_receipt(it) || it.affirms(CONCESSIONS))
        || said.iter().any(is_receipt) && said.iter().all(|it| it.is_courtesy() || it.reassures());
    person_agrees(reply) || said.iter().all(is_harmless) && concedes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::markup::read_prose;

    #[test]
    fn a_person_agrees_only_when_there_is_nothing_else_in_the_reply() {
        let agrees = |text| person_agrees(&read_prose(text));
        for text in [
            "LGTM",
            "Yes, agreed.",
            "👍",
            "+1",
            "Thanks, that makes sense.",
            "@maintainer Agreed! Thank you for the fix.",
            "> but why?\n\nOK, fair enough",
            "Agreed. No change needs to be made here.",
            "Confirmed, nothing remains to be done.",
            "Thanks for fixing the leak - looks good to me now",
            "Ah, you're right. No further concerns from my side.",
            "了解です。ありがとうございます。",
            "Danke, passt.",
        ] {
            assert!(agrees(text), "{text}");
        }
        for text in [
            "",
            "No.",
            "Yes.",
            "Not fixed.",
            "Nothing done.",
            "No change made.",
            "Is this fixed",
            "OK, do it.",
            "I don't think this is resolved",
            "I don’t agree",
            "I like the old name better.",
            "This must be fixed before merging.",
            "Make sure the token is verified.",
            "This leaks memory when done.",
            "A test would be nice.",
            "Get this fixed.",
            "Great, now it deadlocks.",
            "Thanks. This breaks Windows.",
            "Thanks for the fix but the second call is unguarded.",
            "Fixed?",
            "Fine\n```suggestion\nlet x = 1;\n```",
            "ありがとうございます。まだ直っていません。",
        ] {
            assert!(!agrees(text), "{text}");
        }
    }

    #[test]
    fn a_bot_may_agree_at_length() {
        let agrees = |text| bot_agrees(&read_prose(text));
        for text in [
            "`@concierge` Understood. The lock is held there, so no race can occur.",
            "Thanks for the update!",
            "Thanks! The change addresses the concern.",
            "You're right, I apologize for the incorrect suggestion. The caller validates it.",
            "Confirmed. The new guard prevents the crash, and the leak is fixed.",
            "You're right, this isn't an issue. I won't flag it again.",
        ] {
            assert!(agrees(text), "{text}");
        }
        for text in [
            "Thanks for the update.\n\nHowever, the lock is dropped before the write.",
            "Thanks for the update. The commit does not touch this function, so the race is there as before.",
            "Thanks for the update. The second caller passes null.",
            "Understood. Two writers race on the counter.",
            "Good point about the caller. One path goes around it.",
            "Acknowledged. The input comes from users.",
            "Noted. The commit does not fix the leak.",
            "Good progress. The fix breaks the empty case.",
            "The commit does not touch this function.",
        ] {
            assert!(!agrees(text), "{text}");
        }
    }
}
