//! Whether to ask, what to ask, and when to hand over.

use super::notices;
use crate::repository::config::BriefPolicy;
use crate::repository::taxonomy::{Field, Kind, Need, Severity, Standing};
use crate::rules::{Intent, Nature};
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::decision::Decision;
use crate::triage::stage::Stage;
use crate::triage::state::{BriefKind, EscalationCause, Message};
use crate::triage::thread::BotComment;

/// The next step of a conversation that is still open.
pub fn advance(case: &Case) -> Decision {
    let conversation = &case.conversation;
    if case.is_actionable() {
        return hand_over(case);
    }
    if let Some(why) = why_unasked(case) {
        return Decision::enter(Stage::Listening, why);
    }
    if case.fresh().any(|statement| statement.intent == Intent::WantsHuman) {
        let message = escalation(case, EscalationCause::Requested);
        return Decision::post(message, "They asked for a person.");
    }
    if conversation.loop_count >= case.rounds() {
        let message = escalation(case, EscalationCause::OutOfRounds);
        return Decision::post(message, "Required fields are still missing after the last round.");
    }
    let mut fields = worth_asking(case, &conversation.asked_fields);
    if fields.is_empty() && is_granted_round_due(case) {
        fields = for_granted_round(case);
    }
    if fields.is_empty() {
        let message = escalation(case, EscalationCause::NothingLeftToAsk);
        return Decision::post(message, "Required fields are missing, and nothing is left to ask.");
    }
    Decision::post(next_round(case, fields), "Required fields are missing.")
}

/// Why we put no question to them and offer them nothing.
pub fn why_unasked(case: &Case) -> Option<&'static str> {
    if case.has_maintainer && !matches!(case.cause, Cause::Command { .. }) {
        return Some("A maintainer has joined, so we ask nothing.");
    }
    match case.nature() {
        _ if is_invited(case) => None,
        Nature::Spam => Some("It looks like spam."),
        Nature::Chore => Some("It is a chore or a note, so we ask nothing."),
        Nature::Report => {
            case.state.is_by_maintainer.then_some("A maintainer opened it, so we ask nothing.")
        }
    }
}

/// Whether they or a maintainer have said `/diagnose`, or they have our questions to answer.
fn is_invited(case: &Case) -> bool {
    !case.is_author()
        || case.conversation.loop_count > 0
        || !case.thread.damaged.is_empty()
        || matches!(case.cause, Cause::Comment { diagnose: Some(_), .. } | Cause::Command { .. })
}

/// A brief is posted at the end of a conversation. Without one it would only repeat the issue.
fn hand_over(case: &Case) -> Decision {
    let is_wanted = case.policy.config.brief == BriefPolicy::Always
        && case.nature() != Nature::Spam
        && (!case.is_participant() || case.corrections.is_notice_lifted);
    if is_wanted || is_invited(case) || case.conversation.stage() == Stage::Answered {
        Decision::post(brief(case), "The report has what its checklist requires.")
    } else {
        Decision::enter(Stage::Briefed, "A maintainer can start on the report as it is.")
    }
}

/// After `/diagnose`, points back to our open questions where `advance` would escalate.
pub fn resume(case: &Case) -> Decision {
    let decision = advance(case);
    match (decision.message(), case.thread.questions_to(&case.who).next()) {
        (Some(Message::Escalation { .. }), Some(fields))
            if !case.conversation.stage().is_final() =>
        {
            let (round, of) = (case.conversation.loop_count, case.rounds());
            let message = Message::Resumed { round, of, fields: fields.to_vec() };
            Decision::post(message, "They said `/diagnose`.")
        }
        _ => decision,
    }
}

/// Takes the turn that gave `posted` again, with what we know now. It costs no round.
pub fn redo(case: &Case, posted: &BotComment) -> Decision {
    let has_answer = || case.findings.iter().any(|finding| finding.is_answer());
    let message = match &posted.reply.message {
        Message::Questions { .. } | Message::Resumed { .. } if case.is_actionable() => brief(case),
        Message::Questions { round, of, fields } => {
            let mut asked = case.conversation.asked_fields.clone();
            asked.retain(|field| !fields.contains(field));
            let mut open = worth_asking(case, &asked);
            if open.is_empty() {
                open = case.missing().into_iter().filter(|field| fields.contains(field)).collect();
            }
            if open.is_empty() {
                escalation(case, EscalationCause::NothingLeftToAsk)
            } else {
                Message::Questions { round: *round, of: *of, fields: open }
            }
        }
        Message::Passage if !has_answer() => return advance(case).in_place_of(posted),
        Message::Inherited { .. } => return advance(case),
        unchanged => unchanged.clone(),
    };
    Decision::post(message, "What they wrote belongs to our last reply.").in_place_of(posted)
}

pub fn finalize(case: &Case) -> Decision {
    let is_done = case.conversation.stage() == Stage::Briefed
        && case.thread.replies_to(&case.who).any(|posted| posted.reply.message.is_hand_over())
        && case.fresh().next().is_none()
        && case.state.user_conversations.values().all(|one| one.is_finalized());
    if case.state.is_halted {
        Decision::enter(Stage::Closed, "A maintainer finalized an issue that we stay off.")
    } else if is_done {
        Decision::nothing("A maintainer said to finalize, and the brief is already there.")
    } else {
        Decision::post(Message::Brief(BriefKind::Ordered), "A maintainer said to finalize.")
    }
}

/// A maintainer wants the author's report triaged, so having joined does not hold us back.
pub fn diagnose(case: &Case) -> Decision {
    let conversation = &case.conversation;
    if conversation.is_stopped() {
        Decision::nothing("A maintainer said `/diagnose`, but the author has said `/stop`.")
    } else if conversation.is_awaited() && case.fresh().next().is_none() {
        Decision::nothing("A maintainer said `/diagnose`, and our questions are open.")
    } else if case.last_reply().is_some_and(|posted| posted.reply.message.is_hand_over()) {
        Decision::nothing("A maintainer said `/diagnose`, and the brief is already there.")
    } else {
        advance(case)
    }
}

pub fn loop_again(case: &Case) -> Decision {
    let conversation = &case.conversation;
    let has_unread = case.is_participant()
        && case.thread.comments_by(&case.who).any(|comment| comment.id > case.through)
        && !case.maintainers.contains(&case.who);
    if conversation.is_stopped() {
        return Decision::nothing(
            "A maintainer said to loop again, but everyone has said `/stop`.",
        );
    }
    if has_unread || (conversation.is_awaited() && case.last_reply().is_some()) {
        return Decision::nothing(
            "A maintainer granted one more round, after the one that is open.",
        );
    }
    match for_granted_round(case) {
        fields if fields.is_empty() => {
            Decision::nothing("A maintainer said to loop again, but every field has its answer.")
        }
        fields => {
            Decision::post(next_round(case, fields), "A maintainer asked for one more round.")
        }
    }
}

/// Whether a maintainer has granted a round since the questions that they are answering.
fn is_granted_round_due(case: &Case) -> bool {
    let conversation = &case.conversation;
    let announced = case.last_reply().and_then(|posted| match posted.reply.message {
        Message::Questions { of, .. } | Message::Resumed { of, .. } => Some(of),
        _ => None,
    });
    conversation.extra_rounds > 0
        && (conversation.loop_count >= case.policy.config.limits.rounds
            || announced.is_some_and(|of| of < case.rounds()))
}

/// Only a maintainer's order makes us repeat a question, and only when no new one is left.
fn for_granted_round(case: &Case) -> Vec<Field> {
    let known = case.known();
    let gaps = |wanted: &dyn Fn(Need, bool) -> bool| -> Vec<Field> {
        let items = case.checklist.items.iter().filter(|item| !known.contains_key(&item.field));
        items
            .filter(|item| wanted(item.need, case.conversation.asked_fields.contains(&item.field)))
            .map(|item| item.field)
            .take(case.policy.config.limits.checklist_questions())
            .collect()
    };
    let choices = [
        gaps(&|need, was_asked| need > Need::Noted && !was_asked),
        gaps(&|need, _| need >= Need::Helpful),
        gaps(&|_, _| true),
    ];
    choices.into_iter().find(|fields| !fields.is_empty()).unwrap_or_default()
}

fn next_round(case: &Case, fields: Vec<Field>) -> Message {
    let round = case.conversation.loop_count.saturating_add(1);
    Message::Questions { round, of: case.rounds().max(round), fields }
}

fn worth_asking(case: &Case, asked: &[Field]) -> Vec<Field> {
    let most = case.policy.config.limits.checklist_questions();
    case.checklist.worth_asking(&case.known(), asked, most)
}

fn brief(case: &Case) -> Message {
    let is_alone = case.is_author() && case.sources(&case.who).len() == 1;
    let is_all_in_issue = case.values.values().all(|entry| entry.comment.is_none());
    Message::Brief(if is_alone && is_all_in_issue { BriefKind::Short } else { BriefKind::Full })
}

/// A request or a question that stays incomplete gets its label and calls nobody. So does a report
/// that has told us nothing, of no harm either.
pub fn escalation(case: &Case, cause: EscalationCause) -> Message {
    let is_blank = case.severity().0 < Severity::High
        && case.known().values().all(|standing| *standing == Standing::Unknown);
    let can_wait =
        matches!(cause, EscalationCause::OutOfRounds | EscalationCause::NothingLeftToAsk)
            && (is_blank || case.category.kind() != Kind::Bug);
    let mentions = if can_wait { Vec::new() } else { notices::people_to_call(case, false) };
    Message::Escalation { cause, mentions }
}
