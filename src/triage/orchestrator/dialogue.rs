//! What we do about a new issue, a comment, an edit, and what others say or do on the issue.

use super::rounds::{self, advance};
use crate::repository::taxonomy::Field;
use crate::rules::{Intent, Nature, Noise};
use crate::triage::addressee::is_for_us;
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::contribution::Statement;
use crate::triage::decision::Decision;
use crate::triage::stage::Stage;
use crate::triage::state::{BriefKind, EscalationCause, Message};
use crate::triage::thread::BotComment;

const MAX_REVISIONS: usize = 2;

pub fn start(case: &Case) -> Decision {
    if case.thread.issue.is_filed {
        Decision::enter(Stage::Filed, "We filed it ourselves, after a talk in a support chat.")
    } else if case.nature() == Nature::Spam {
        Decision::enter(Stage::Listening, "It looks like spam.")
    } else if case.is_sensitive() {
        keep_confidential(case)
    } else if says_solved(case) {
        solved()
    } else if has_answer(case) {
        Decision::post(Message::Passage, "The documentation or an older issue may answer it.")
    } else {
        advance(case)
    }
}

pub fn hear(case: &Case, said_diagnose: bool) -> Decision {
    let (conversation, last) = (&case.conversation, case.last_reply());
    let stage = conversation.stage();
    let has_ended = matches!(stage, Stage::Closed | Stage::Filed);
    let is_idle = has_ended || last.is_none() || matches!(stage, Stage::Solved | Stage::Listening);
    let joins = !case.is_participant() || (said_diagnose && (conversation.is_stopped() || is_idle));
    if has_ended && !joins {
        return Decision::nothing("Their conversation has ended.");
    }
    if case.is_sensitive() {
        return keep_confidential(case);
    }
    let news: Vec<_> = case.fresh().filter(|statement| statement.has_substance()).collect();
    if joins {
        return if news.is_empty() { rounds::resume(case) } else { advance(case) };
    }
    if says_solved(case) {
        return solved();
    }
    if case.corrections.is_notice_lifted {
        return advance(case);
    }
    if let Some(field) = how_to_find(case) {
        return Decision::post(Message::Hint { field }, "They asked where to find an answer.");
    }
    let is_only_dispute = |one: &&Statement| one.denies_duplicate && one.facts.is_empty();
    if !case.corrections.disputed_replies.is_empty()
        && (stage.is_final() || news.iter().all(is_only_dispute))
    {
        return Decision::nothing("They say that the older issue is a different one.");
    }
    if news.is_empty() {
        return Decision::nothing(why_unmoved(case));
    }
    let to_us: Vec<_> = news.into_iter().filter(|one| is_for_us(case, one)).collect();
    if to_us.is_empty() {
        return stand_by(case);
    }
    let follows_reply =
        |one: &&Statement| last.is_none_or(|posted| one.comment > Some(posted.position));
    let responses: Vec<_> = to_us.into_iter().filter(follows_reply).collect();
    match (stage, hand_over(case), last) {
        (Stage::Briefed, Some(_), _) if responses.iter().any(|one| objects(case, one)) => {
            revise(case)
        }
        (Stage::Briefed | Stage::Escalated, Some(posted), _) => add_facts(case, posted),
        // Others completed the report while our questions were open.
        (Stage::Briefed, None, Some(_)) if case.is_actionable() && !case.has_maintainer => {
            advance(case)
        }
        (Stage::Briefed | Stage::Escalated, None, _) => {
            Decision::nothing("The report is with the maintainers, and its record is up to date.")
        }
        (Stage::Solved, Some(posted), _) => reopen_hand_over(posted),
        (Stage::Solved, None, None) => settle(case, "They have more to say, so it is not solved."),
        (_, _, Some(posted)) if responses.is_empty() => rounds::redo(case, posted),
        _ => advance(case),
    }
}

/// They are talking with someone else. We take note of what they say, and post nothing.
fn stand_by(case: &Case) -> Decision {
    const REASON: &str = "They are talking with someone else.";
    let has_new_values = case.values.values().any(|entry| case.is_fresh(entry.comment));
    match (case.conversation.stage(), hand_over(case)) {
        (Stage::Briefed | Stage::Escalated, Some(posted)) if has_new_values => {
            add_facts(case, posted)
        }
        (Stage::Briefed | Stage::Escalated, _) => Decision::nothing(REASON),
        (Stage::Solved, _) if !has_new_values => Decision::nothing(REASON),
        _ if case.has_maintainer => settle(case, "A maintainer has joined, so we ask nothing."),
        (Stage::Solved, _) => settle(case, REASON),
        _ if case.is_actionable() => Decision::enter(Stage::Briefed, REASON),
        _ => Decision::nothing(REASON),
    }
}

pub fn reread(case: &Case) -> Decision {
    let posted = case.last_reply().filter(|posted| posted.is_editable);
    let in_place = |decision: Decision| match posted {
        Some(posted) => decision.in_place_of(posted),
        None => decision,
    };
    match (case.conversation.stage(), posted) {
        (Stage::Solved | Stage::Closed | Stage::Filed, _) => {
            Decision::nothing("Their text changed, and we are not talking with them.")
        }
        _ if case.is_sensitive() => in_place(keep_confidential(case)),
        _ if case.corrections.is_notice_lifted => in_place(start(case)),
        (Stage::Listening, _) => settle(case, "Their text changed, and we ask nothing."),
        (Stage::Briefed, Some(posted)) if !posted.reply.message.is_hand_over() => {
            Decision::nothing("Their text changed, and our questions are no longer open.")
        }
        (_, Some(posted)) => rounds::redo(case, posted),
        (_, None) => Decision::nothing("Their text changed, and the record is up to date."),
    }
}

/// Something has happened on the issue that is not said to us. It never leads to a new comment.
pub fn follow(case: &Case) -> Decision {
    let stage = case.conversation.stage();
    let is_waiting = matches!(stage, Stage::Asking | Stage::Lapsed);
    let questions = case.last_reply().filter(|posted| posted.is_editable);
    match questions.filter(|_| case.conversation.is_awaited()) {
        _ if !case.is_participant() => Decision::nothing("There is no conversation on this issue."),
        _ if case.corrections.is_notice_lifted => settle(case, "It is no vulnerability after all."),
        _ if case.cause == Cause::Reopened && stage == Stage::Solved => {
            settle(case, "The issue was reopened, so it is not solved.")
        }
        _ if is_waiting && case.maintainers_word.has_enough => {
            settle(case, "A maintainer has taken it up, and needs no more.")
        }
        Some(posted) if case.corrections.is_ruled() && !case.has_maintainer => {
            Decision { reason: "A maintainer has corrected us.", ..rounds::redo(case, posted) }
        }
        _ if is_waiting && case.is_actionable() && !case.state.is_actionable => {
            Decision::enter(Stage::Briefed, "The thread now has what the checklist requires.")
        }
        _ if case.corrections.any() => Decision::nothing("A maintainer has corrected us."),
        _ => Decision::nothing(match case.cause {
            Cause::Reopened => "The issue was reopened, and we have nothing new to say.",
            Cause::Labeled(_) => "A person has marked the issue.",
            _ if case.awaited_answer.is_some() => "The author has answered.",
            _ => "The commenter is not the author and has not said `/diagnose`.",
        }),
    }
}

/// Maintainers know their own policy, so they get no notice.
pub fn keep_confidential(case: &Case) -> Decision {
    const REASON: &str = "It looks like an undisclosed vulnerability.";
    if case.has_maintainer || (case.is_author() && case.state.is_by_maintainer) {
        Decision::enter(Stage::Confidential, REASON)
    } else {
        Decision::post(Message::PrivateReporting, REASON)
    }
}

/// The field that they have asked us how to find, if we have not told them yet.
pub fn how_to_find(case: &Case) -> Option<Field> {
    let is_waiting = matches!(case.conversation.stage(), Stage::Asking | Stage::Lapsed);
    let mut questions = case.fresh().filter(|one| one.asks_how.is_some() && is_for_us(case, one));
    let field = questions.next_back()?.asks_how?;
    let mut ours = case.thread.replies_to(&case.who);
    let is_told = ours.any(|posted| posted.reply.message == Message::Hint { field });
    (is_waiting && !is_told && !case.is_actionable() && case.missing().contains(&field))
        .then_some(field)
}

/// Whether it disagrees with a brief. A dispute of the severity is only noted in it, however often
/// they insist.
pub fn objects(case: &Case, statement: &Statement) -> bool {
    let mut earlier =
        case.contribution.statements.iter().filter(|it| it.comment < statement.comment);
    let insists = statement.facts.is_empty() && earlier.any(|one| one.severity.is_some());
    matches!(statement.intent, Intent::Disagreement | Intent::DidNotHelp)
        && (statement.correction.is_some() || (statement.severity.is_none() && !insists))
}

/// Leaves the issue to people, without a word.
fn settle(case: &Case, reason: &'static str) -> Decision {
    Decision::enter(if case.is_actionable() { Stage::Briefed } else { Stage::Listening }, reason)
}

fn revise(case: &Case) -> Decision {
    if case.conversation.objections.len() < MAX_REVISIONS {
        Decision::post(Message::Brief(BriefKind::Revised), "They disagree with the brief.")
    } else {
        let message = rounds::escalation(case, EscalationCause::Disagreement);
        Decision::post(message, "They still disagree after two revisions.")
    }
}

fn add_facts(case: &Case, posted: &BotComment) -> Decision {
    let has_new_facts = case.values.values().any(|entry| case.is_fresh(entry.comment))
        || case.fresh().any(|one| {
            !one.remarks.is_empty()
                || !one.attachments.is_empty()
                || one.correction.is_some()
                || one.severity.is_some()
        });
    if has_new_facts && posted.is_editable {
        Decision::post(posted.reply.message.clone(), "They added facts.").in_place_of(posted)
    } else {
        Decision::nothing("We have handed over, and have nothing to add to the brief.")
    }
}

fn reopen_hand_over(posted: &BotComment) -> Decision {
    const REASON: &str = "They have more to say, so it is not solved.";
    if posted.is_editable {
        Decision::post(posted.reply.message.clone(), REASON).in_place_of(posted)
    } else {
        Decision::enter(Stage::Briefed, REASON)
    }
}

fn hand_over<'a>(case: &'a Case) -> Option<&'a BotComment> {
    case.thread.replies_to(&case.who).find(|posted| posted.reply.message.is_hand_over())
}

fn has_answer(case: &Case) -> bool {
    rounds::why_unasked(case).is_none() && case.findings.iter().any(|finding| finding.is_answer())
}

fn says_solved(case: &Case) -> bool {
    let last = case.fresh().rfind(|statement| statement.has_substance());
    last.is_some_and(|statement| statement.intent == Intent::Solved)
}

fn solved() -> Decision {
    Decision::enter(Stage::Solved, "They say that it is solved.")
}

fn why_unmoved(case: &Case) -> &'static str {
    let mut noise = case.contribution.noise.iter().filter(|(id, _)| case.is_fresh(Some(*id)));
    match (noise.next_back(), case.fresh().next_back().map(|statement| statement.intent)) {
        (Some((_, Noise::Repeated)), _) => "The comment repeats an earlier one.",
        (Some((_, Noise::Gibberish)), _) => "The comment is gibberish.",
        (Some((_, Noise::Abusive)), _) => "The comment is abusive.",
        (_, Some(Intent::Promise)) => "They promise an answer for later.",
        (_, Some(Intent::Question)) => "They ask something that we cannot answer.",
        (_, Some(Intent::AutoReply)) => "The comment is an automatic reply.",
        (_, Some(Intent::ForSomeoneElse)) => "They are talking with someone else.",
        _ if case.awaited_answer.is_some() => "The author has answered.",
        _ => "The comment is thanks or chatter.",
    }
}
