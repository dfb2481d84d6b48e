//! What happens to a comment.

use super::turn::{DraftChange, Reason, Turn};
use super::{others, step};
use crate::repository::config::{ReplyDelivery, ReplyStep};
use crate::repository::taxonomy::Field;
use crate::research::ResearchFinding;
use crate::rules::{Attachment, Intent, Nature};
use crate::triage::comment::has_hint;
use crate::triage::reading::{Statement, is_for_us};
use crate::triage::record::Attention;
use crate::triage::reply::{BriefKind, EscalationCause, Message};
use crate::triage::stage::{ConversationState, Stage};
use crate::triage::wait::Wait;

const MAX_REVISIONS: usize = 2;
const CONFIDENTIAL: Reason = "It may be a vulnerability, so we say no more in public.";

/// The author has written, or someone who has said `/diagnose`.
pub fn by_participant(turn: &mut Turn, said_diagnose: bool) -> Reason {
    let (case, reading) = (turn.case, turn.reading);
    let (stage, now) = (turn.stage(), turn.now);
    let has_ended = matches!(stage, Stage::Closed | Stage::Filed);
    let is_idle = has_ended
        || matches!(stage, Stage::Solved | Stage::Listening)
        || case.last_reply().is_none();
    let joins =
        !case.is_participant() || (said_diagnose && (case.conversation.is_stopped() || is_idle));
    turn.mark_read();
    turn.conversation().set(ConversationState::At(stage), now);
    turn.classifies |= reading.nature != Nature::Spam;
    let news: Vec<_> = reading.news(case).filter(|one| one.intent.may_inform()).collect();
    if case.is_author() {
        author_has_written(turn, reading.news(case).next_back().map(|one| one.intent));
    }

    if !turn.is_open() {
        return "The issue is closed.";
    }
    if turn.is_confidential() {
        return CONFIDENTIAL;
    }
    if has_ended && !joins {
        return "Their conversation has ended.";
    }
    if turn.is_sensitive() {
        return step::keep_confidential(turn);
    }
    if !news.is_empty() && case.thread.draft.as_ref().is_some_and(|it| it.reply.to == case.who) {
        turn.draft = DraftChange::Discard;
    }
    if joins {
        return if news.is_empty() { step::resume(turn) } else { step::advance(turn) };
    }
    match news.last().map(|last| last.intent) {
        Some(Intent::Stop) => return stop(turn),
        Some(Intent::Solved) => return step::solved(turn),
        Some(Intent::WantsHuman) => turn.attention = Some(Attention::AskedForPerson),
        _ => {}
    }
    if turn.is_notice_lifted {
        return step::advance(turn);
    }
    if let Some(reason) = explain(turn) {
        return reason;
    }
    if news.is_empty() {
        return why_unmoved(turn);
    }
    if !turn.disputed.is_empty() && stage.is_final() {
        return "They say that the older issue is a different one.";
    }
    let to_us: Vec<_> = news.into_iter().filter(|one| is_for_us(case, one)).collect();
    if to_us.is_empty() {
        return stand_by(turn);
    }
    respond(turn, &to_us)
}

/// `to_us` are the new comments that are written to us, and may tell something.
fn respond(turn: &mut Turn, to_us: &[&Statement]) -> Reason {
    let (case, last) = (turn.case, turn.case.last_reply());
    // A comment that came while we wrote belongs to the round that we were writing.
    let follows_reply =
        |one: &&&Statement| last.is_none_or(|posted| one.comment > Some(posted.position));
    let objects =
        |one: &&&Statement| matches!(one.intent, Intent::Disagreement | Intent::DidNotHelp);
    let objection = to_us.iter().filter(follows_reply).rfind(objects);
    match (turn.stage(), case.hand_over(), last) {
        (Stage::Briefed, Some(_), _) if let Some(objection) = objection => revise(turn, objection),
        (Stage::Briefed | Stage::Escalated, Some(_), _) => add_facts(turn),
        _ if to_us.iter().all(|one| one.intent == Intent::Unclear) => leave_to_a_person(turn),
        (Stage::Asking | Stage::Lapsed, ..) if may_be_in_upload(turn, to_us) => {
            turn.attention = Some(Attention::UnreadAnswer);
            "The answer may be in an attachment that we have not read, so a person should look."
        }
        // Others completed the report while our questions were open.
        (Stage::Briefed, None, Some(_)) if !case.has_maintainer() => step::advance(turn),
        (Stage::Briefed | Stage::Escalated, None, _) => {
            "The report is with the maintainers, and its record is up to date."
        }
        (Stage::Solved, Some(posted), _) => {
            turn.enter(posted.reply.message.stage().unwrap_or(Stage::Briefed));
            turn.outdated.insert(posted.reply.id);
            "They have more to say, so it is not solved."
        }
        (Stage::Solved, None, None) => turn.settle("They have more to say, so it is not solved."),
        (_, _, Some(posted)) if !to_us.iter().any(|one| follows_reply(&one)) => {
            step::redo(turn, posted)
        }
        _ => step::advance(turn),
    }
}

fn may_be_in_upload(turn: &Turn, to_us: &[&Statement]) -> bool {
    let mut attached = to_us.iter().flat_map(|statement| &statement.attachments);
    attached.any(Attachment::is_upload)
        && !turn.reading.has_models_step()
        && !turn.reading.is_actionable(turn.case)
}

/// What a comment of the author's does to the wait for it. Nothing that a person has answered is
/// closed for silence, and an issue that we closed opens again.
fn author_has_written(turn: &mut Turn, intent: Option<Intent>) {
    let (now, wait) = (turn.now, turn.state.current_wait());
    let was_requested = turn.reading.authors_reply.is_some();
    match intent.or(turn.reading.authors_reply) {
        None | Some(Intent::AutoReply) => {}
        Some(Intent::Chatter | Intent::Solved | Intent::Stop) if wait == Wait::Closed => {}
        Some(_) if wait == Wait::Closed => {
            turn.reopens = turn.case.thread.issue.is_closed;
            (turn.state.wait, turn.attention) = (Wait::Off, Some(Attention::UnreadAnswer));
        }
        Some(_) if wait == Wait::Off && !was_requested => {}
        Some(Intent::Chatter | Intent::Promise) if matches!(wait, Wait::Silent { .. }) => {
            turn.state.wait = Wait::starting(now);
        }
        Some(Intent::Chatter | Intent::Promise) => {}
        Some(intent) => {
            turn.is_answered |= was_requested && intent != Intent::Question;
            turn.attention = Some(Attention::UnreadAnswer);
            turn.state.wait =
                if turn.is_author_awaited() { Wait::Interrupted { since: now } } else { Wait::Off };
        }
    }
}

/// Answers a question about our own questions, which costs no round.
fn explain(turn: &mut Turn) -> Option<Reason> {
    const REASON: Reason = "They asked where to find an answer.";
    let (case, reading) = (turn.case, turn.reading);
    let asking = reading.news(case).rfind(|one| one.asks && is_for_us(case, one))?;
    if !matches!(turn.stage(), Stage::Asking | Stage::Lapsed) {
        return None;
    }
    let proposal = reading.proposal(case, &case.conversation.asked_fields);
    if asking.intent == Intent::Question && proposal.step == ReplyStep::Answer {
        let field = asking.asks_how.or(asking.round.fields.first().copied()).unwrap_or(Field::Goal);
        if turn.deliver(Message::Hint { field }, proposal) == ReplyDelivery::Post {
            return Some(REASON);
        }
    }
    let hint = Message::Hint { field: asking.asks_how? };
    let is_told = case.thread.replies_to(&case.who).any(|posted| posted.reply.message == hint);
    let answers = reading.findings.iter().filter(|it| it.is_answer()).cloned();
    let answers: Vec<ResearchFinding> =
        if reading.by_model.is_some() { Vec::new() } else { answers.collect() };
    let is_known = !answers.is_empty() || has_hint(reading, asking.asks_how?);
    if is_told || !is_known {
        return None;
    }
    turn.share(answers, turn.state.sequence);
    Some(turn.post(hint, REASON))
}

/// The rules cannot tell whether it is an answer, a goodbye or a protest, and more questions suit
/// only the first.
fn leave_to_a_person(turn: &mut Turn) -> Reason {
    const REASON: Reason =
        "The rules cannot tell what the comment means, so a person should read it.";
    turn.attention = Some(Attention::UnreadAnswer);
    let is_waiting = matches!(turn.stage(), Stage::Asking | Stage::Lapsed);
    if is_waiting && turn.reading.is_actionable(turn.case) { turn.settle(REASON) } else { REASON }
}

/// The speaker is talking with someone else. We take note of what they say, and post nothing.
fn stand_by(turn: &mut Turn) -> Reason {
    const REASON: Reason = "They are talking with someone else.";
    let (case, speaker) = (turn.case, &turn.reading.speaker);
    let has_new_values = speaker.values.values().any(|entry| case.is_new(entry.comment));
    match turn.stage() {
        Stage::Briefed | Stage::Escalated if has_new_values => add_facts(turn),
        Stage::Briefed | Stage::Escalated => REASON,
        Stage::Solved if !has_new_values => REASON,
        _ if case.has_maintainer() => turn.settle("A maintainer has joined, so we ask nothing."),
        Stage::Solved => turn.settle(REASON),
        _ if others::is_wait_met(turn) => turn.settle(REASON),
        _ => REASON,
    }
}

fn revise(turn: &mut Turn, objection: &Statement) -> Reason {
    let objections = &mut turn.conversation().objections;
    objections.extend(objection.comment);
    if objections.len() <= MAX_REVISIONS {
        return turn.post(Message::Brief(BriefKind::Revised), "They disagree with the brief.");
    }
    step::escalate(turn, EscalationCause::Disagreement, "They still disagree after two revisions.")
}

fn add_facts(turn: &mut Turn) -> Reason {
    match turn.case.hand_over() {
        Some(posted) if posted.is_editable => turn.in_place_of(posted, |turn| {
            turn.send(turn.reply(posted.reply.message.clone(), None));
            turn.needs_triage = false;
            "The brief takes in what they added."
        }),
        _ => "We have handed over, and have nothing to add to the brief.",
    }
}

fn why_unmoved(turn: &Turn) -> Reason {
    match turn.reading.news(turn.case).next_back().map(|statement| statement.intent) {
        Some(Intent::Promise) => "They promise an answer for later.",
        Some(Intent::Question) => "They ask something that we cannot answer.",
        Some(Intent::AutoReply) => "The comment is an automatic reply.",
        _ => "The comment is thanks, chatter or a repeat.",
    }
}

/// A maintainer or a bystander has written, or an author with whom we have no conversation. None
/// of them gets a reply.
pub fn by_someone_else(turn: &mut Turn) -> Reason {
    author_has_written(turn, None);
    if turn.is_confidential() {
        CONFIDENTIAL
    } else if let Some(reason) = step::reconsider(turn) {
        reason
    } else if turn.is_answered {
        "The request has had an answer."
    } else if turn.reading.by_maintainers().next().is_some() {
        "A maintainer has written."
    } else {
        "The commenter is not the author and has not said `/diagnose`."
    }
}

/// A stop needs no comment where we have never spoken to the writer, or may speak no more.
pub fn stop(turn: &mut Turn) -> Reason {
    let (case, stage, now) = (turn.case, turn.stage(), turn.now);
    turn.mark_read();
    turn.conversation().set(ConversationState::Stopped(stage), now);
    turn.draft = DraftChange::Discard;
    if turn.is_confidential() || case.pause().is_some() || case.last_reply().is_none() {
        return "They told us to stop. It is noted without a comment.";
    }
    turn.post(Message::Stopped, "They told us to stop.")
}

pub fn help(turn: &mut Turn) -> Reason {
    let case = turn.case;
    if let Some(pause) = case.pause() {
        pause.reason()
    } else if case.thread.replies.iter().any(|posted| posted.reply.message == Message::Help) {
        "The list of commands is already on the issue."
    } else {
        turn.post(Message::Help, "They asked for the list of commands.")
    }
}
