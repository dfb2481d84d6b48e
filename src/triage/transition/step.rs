//! Takes the step that the reading proposes, within the rounds, or hands over to the maintainers.

use super::notices;
use super::turn::{DraftChange, Reason, Turn};
use crate::repository::config::{BriefPolicy, ReplyDelivery, ReplyStep};
use crate::repository::taxonomy::{Field, Item, Kind, Need, Severity, Standing};
use crate::research::ResearchFinding;
use crate::rules::Nature;
use crate::triage::event::TurnEvent;
use crate::triage::reading::{Proposal, is_labeled_security};
use crate::triage::record::Attention;
use crate::triage::reply::{BriefKind, EscalationCause, Message, Reply};
use crate::triage::stage::Stage;
use crate::triage::thread::BotComment;

const DRAFTED: Reason = "The reply waits as a draft for a maintainer.";
const REDONE: Reason = "What they wrote belongs to our last reply.";

/// The next step of a conversation that is still open.
pub fn advance(turn: &mut Turn) -> Reason {
    let case = turn.case;
    let proposal = turn.reading.proposal(case, &case.conversation.asked_fields);
    share_research(turn);
    if turn.attention == Some(Attention::AskedForPerson) && !case.has_maintainer() {
        return escalate(turn, EscalationCause::Requested, "They asked for a person.");
    }
    match (proposal.step, why_unasked(turn)) {
        (ReplyStep::Ready, _) => {
            turn.proposal = Some(proposal);
            hand_over(turn)
        }
        (_, Some(_)) if turn.reading.checklist.is_actionable(&turn.reading.known(case)) => {
            hand_over(turn)
        }
        (_, Some(why)) => turn.settle(why),
        (ReplyStep::Ask, None) => ask(turn, proposal),
        (ReplyStep::Answer | ReplyStep::Elsewhere, None) => {
            match turn.deliver(Message::Passage, proposal) {
                ReplyDelivery::Post => {
                    "The documentation or the maintainers have answered this before."
                }
                withheld => withhold(turn, withheld),
            }
        }
        (ReplyStep::Duplicate | ReplyStep::Fixed, None) => point_to_older_issue(turn, proposal),
    }
}

fn ask(turn: &mut Turn, mut proposal: Proposal) -> Reason {
    let case = turn.case;
    if case.conversation.loop_count >= case.rounds() {
        return escalate(
            turn,
            EscalationCause::OutOfRounds,
            "Something is still missing after the last round.",
        );
    }
    if !proposal.has_questions() && is_granted_round_due(turn) {
        proposal.fields = for_granted_round(turn);
    }
    if !proposal.has_questions() {
        return escalate(
            turn,
            EscalationCause::NothingLeftToAsk,
            "Required fields are missing, and nothing is left to ask.",
        );
    }
    let reason = match proposal.wording {
        Some(_) => "A maintainer would need more to start on.",
        None => "Required fields are missing.",
    };
    match turn.deliver(next_round(turn, proposal.fields.clone()), proposal) {
        ReplyDelivery::Post => reason,
        withheld => withhold(turn, withheld),
    }
}

/// After a conversation the brief shows the match. Without one the match is all that is new.
fn point_to_older_issue(turn: &mut Turn, proposal: Proposal) -> Reason {
    if is_brief_due(turn) && proposal.delivery(turn.case.policy.config) == ReplyDelivery::Post {
        turn.share(proposal.findings.clone(), turn.state.sequence);
        turn.proposal = Some(proposal);
        return hand_over(turn);
    }
    match turn.deliver(Message::Notice, proposal) {
        ReplyDelivery::Post => {
            turn.enter(Stage::Briefed);
            "An older issue reports the same."
        }
        withheld => withhold(turn, withheld),
    }
}

/// The step was not posted, so the issue goes to the maintainers as it is.
fn withhold(turn: &mut Turn, delivery: ReplyDelivery) -> Reason {
    if turn.case.conversation.loop_count > 0 && turn.reading.is_actionable(turn.case) {
        hand_over(turn);
    } else {
        turn.settle(DRAFTED);
    }
    if delivery == ReplyDelivery::Draft {
        DRAFTED
    } else {
        "The configuration turns this sort of reply off."
    }
}

/// Why we put no question to the speaker and offer them nothing.
fn why_unasked(turn: &Turn) -> Option<Reason> {
    let case = turn.case;
    if case.has_maintainer() && !matches!(case.event, TurnEvent::Command { .. }) {
        return Some("A maintainer has joined, so we ask nothing.");
    }
    match turn.reading.nature {
        _ if case.is_invited() => None,
        Nature::Spam => Some("It looks like spam."),
        Nature::Chore => Some("It is a chore or a note, so we ask nothing."),
        Nature::Report => {
            case.is_by_maintainer().then_some("A maintainer opened it, so we ask nothing.")
        }
    }
}

/// A brief is posted at the end of a conversation. Without one it would only repeat the issue.
fn is_brief_due(turn: &Turn) -> bool {
    let case = turn.case;
    let is_wanted = case.policy.config.brief == BriefPolicy::Always
        && (!case.is_participant() || turn.is_notice_lifted);
    is_wanted || case.is_invited() || case.conversation.stage() == Stage::Answered
}

fn hand_over(turn: &mut Turn) -> Reason {
    if is_brief_due(turn) {
        return turn.post(brief(turn), "A maintainer can start on the report now.");
    }
    turn.enter(Stage::Briefed);
    "A maintainer can start on the report as it is."
}

fn brief(turn: &Turn) -> Message {
    let speaker = &turn.reading.speaker;
    let is_alone = turn.reading.others.is_empty();
    let is_all_in_issue = speaker.statements.iter().all(|one| {
        one.comment.is_none()
            || (one.facts.is_empty() && one.remarks.is_empty() && one.answers.is_empty())
    }) && speaker.values.values().all(|entry| entry.comment.is_none());
    let asked = turn.case.thread.own_questions_to(&turn.case.who);
    let has_answers = asked.into_iter().any(|question| speaker.answer(question).is_some());
    Message::Brief(if is_alone && is_all_in_issue && !has_answers {
        BriefKind::Short
    } else {
        BriefKind::Full
    })
}

/// Keeps what research found beside any step: files always, and the rules' matches where no model
/// has weighed them and they may be posted.
pub fn share_research(turn: &mut Turn) {
    let (case, reading) = (turn.case, turn.reading);
    let mut findings = reading.findings.clone();
    findings.retain(|finding| !finding.is_answer());
    let mut matches = Proposal::citing(findings.clone());
    matches.is_trusted = !reading.distrusted.contains(&matches.step);
    if reading.has_models_step() || matches.delivery(case.policy.config) != ReplyDelivery::Post {
        findings.retain(|finding| matches!(finding, ResearchFinding::File { .. }));
    }
    turn.share(findings, turn.state.sequence);
}

/// After `/diagnose`, points back to our open questions where no round is left for new ones.
pub fn resume(turn: &mut Turn) -> Reason {
    let case = turn.case;
    let proposal = turn.reading.proposal(case, &case.conversation.asked_fields);
    let (round, of) = (case.conversation.loop_count, case.rounds());
    let is_spent = round >= of || !proposal.has_questions();
    match case.thread.questions_to(&case.who).next() {
        Some(fields) if proposal.step == ReplyStep::Ask && is_spent && !turn.stage().is_final() => {
            turn.post(
                Message::Resumed { round, of, fields: fields.to_vec() },
                "They said `/diagnose`.",
            )
        }
        _ => advance(turn),
    }
}

/// Takes the turn that gave `posted` again, with what we know now. It costs no round.
pub fn redo(turn: &mut Turn, posted: &BotComment) -> Reason {
    if posted.reply.saved_reply.is_some() {
        return "A saved reply stays as the maintainers wrote it.";
    }
    let is_actionable = turn.reading.is_actionable(turn.case);
    turn.in_place_of(posted, |turn| match &posted.reply.message {
        Message::Questions { round, of, .. } => ask_again(turn, &posted.reply, *round, *of),
        Message::Resumed { .. } if is_actionable => turn.post(brief(turn), REDONE),
        Message::Passage | Message::Inherited { .. } => advance(turn),
        unchanged => {
            share_research(turn);
            turn.post(unchanged.clone(), REDONE)
        }
    })
}

fn ask_again(turn: &mut Turn, posted: &Reply, round: u8, of: u8) -> Reason {
    let (case, reading) = (turn.case, turn.reading);
    share_research(turn);
    let mut asked = case.conversation.asked_fields.clone();
    asked.retain(|field| !posted.message.asked().contains(field));
    let mut proposal = reading.proposal(case, &asked);
    // Only a verdict that is as good replaces a model's questions, and a draft replaces none.
    let is_weaker = if reading.has_models_step() {
        proposal.delivery(case.policy.config) != ReplyDelivery::Post
    } else {
        posted.is_tailored
    };
    if is_weaker || (proposal.step == ReplyStep::Ask && !proposal.has_questions()) {
        proposal = still_open(turn, posted);
    }
    let has_lost_questions =
        !posted.inquiry.diagnostics.is_empty() && case.thread.standing_inquiry(posted).is_none();
    if proposal.step == ReplyStep::Ask && proposal.has_questions() {
        let message = Message::Questions { round, of, fields: proposal.fields.clone() };
        turn.send(turn.reply(message, Some(&proposal)));
        REDONE
    } else if is_weaker && has_lost_questions {
        turn.post(Message::Passage, REDONE);
        turn.enter(Stage::Listening);
        turn.attention = Some(Attention::UnreadAnswer);
        "Our questions rested on text that has changed, so a person should look."
    } else if reading.is_actionable(case) {
        turn.post(brief(turn), REDONE)
    } else {
        escalate(turn, EscalationCause::NothingLeftToAsk, REDONE)
    }
}

/// The questions of `posted` that have no answer, in a model's words while those stand.
fn still_open(turn: &Turn, posted: &Reply) -> Proposal {
    let known = turn.reading.known(turn.case);
    let inquiry = turn.case.thread.standing_inquiry(posted).cloned().unwrap_or_default();
    let mut proposal = Proposal::new(ReplyStep::Ask);
    let is_open = |field: &&Field| known.get(field).is_none_or(|it| *it == Standing::InProse);
    for field in posted.message.asked().iter().filter(is_open) {
        match inquiry.questions.get(field) {
            Some(text) => proposal.add_question(Some(*field), text),
            None => proposal.fields.push(*field),
        }
    }
    for question in &inquiry.diagnostics {
        if turn.reading.speaker.answer(question).is_none() {
            proposal.add_question(None, question);
        }
    }
    proposal
}

/// Follows a change that was not said to us, such as a maintainer's correction. It never leads to a
/// new comment. `None` if there is nothing to follow.
pub fn reconsider(turn: &mut Turn) -> Option<Reason> {
    let case = turn.case;
    if case.is_participant() && turn.is_notice_lifted {
        return Some(turn.settle("It is no vulnerability after all."));
    }
    if turn.state.ruling == case.state.ruling && turn.disputed.is_empty() {
        return None;
    }
    let questions = case.last_reply().filter(|posted| posted.is_editable);
    if let Some(posted) = questions
        && turn.is_author_awaited()
        && !case.has_maintainer()
    {
        redo(turn, posted);
    }
    Some("A maintainer has corrected us.")
}

pub fn solved(turn: &mut Turn) -> Reason {
    turn.enter(Stage::Solved);
    turn.attention = None;
    "They say that it is solved."
}

/// Maintainers know their own policy, so they get no notice. Nor does a suspicion that no critic
/// has judged get one.
pub fn keep_confidential(turn: &mut Turn) -> Reason {
    const REASON: Reason = "It looks like an undisclosed vulnerability.";
    let case = turn.case;
    turn.draft = DraftChange::Discard;
    if case.has_maintainer()
        || is_labeled_security(case)
        || turn.reading.by_model.as_ref().is_some_and(|it| it.is_vulnerability_unjudged)
        || (case.is_author() && case.is_by_maintainer())
    {
        turn.enter(Stage::Confidential);
        return REASON;
    }
    turn.post(Message::PrivateReporting, REASON)
}

/// A request or a question that stays incomplete gets its label and calls nobody. So does a report
/// that has told us nothing, of no harm either.
pub fn escalate(turn: &mut Turn, cause: EscalationCause, reason: Reason) -> Reason {
    let (case, reading) = (turn.case, turn.reading);
    let is_blank = reading.severity(case).0 < Severity::High
        && reading.known(case).values().all(|standing| *standing < Standing::Given);
    let can_wait =
        matches!(cause, EscalationCause::OutOfRounds | EscalationCause::NothingLeftToAsk)
            && (is_blank || reading.kind.category.kind() != Kind::Bug);
    let mentions = if can_wait { Vec::new() } else { notices::people_to_call(turn, false) };
    turn.post(Message::Escalation { cause, mentions }, reason)
}

pub fn next_round(turn: &Turn, fields: Vec<Field>) -> Message {
    let round = turn.case.conversation.loop_count.saturating_add(1);
    Message::Questions { round, of: turn.case.rounds().max(round), fields }
}

/// Whether a maintainer has granted a round since the questions that the speaker is answering.
fn is_granted_round_due(turn: &Turn) -> bool {
    let case = turn.case;
    let announced = case.last_reply().and_then(|posted| match posted.reply.message {
        Message::Questions { of, .. } | Message::Resumed { of, .. } => Some(of),
        _ => None,
    });
    case.conversation.extra_rounds > 0
        && (case.conversation.loop_count >= case.policy.config.limits.rounds
            || announced.is_some_and(|of| of < case.rounds()))
}

/// Only a maintainer's command makes us repeat a question, and only when no new one is left.
pub fn for_granted_round(turn: &Turn) -> Vec<Field> {
    let (case, known) = (turn.case, turn.reading.known(turn.case));
    let mut gaps: Vec<_> = turn.reading.checklist.items.iter().collect();
    gaps.retain(|item| known.get(&item.field).is_none_or(|it| *it == Standing::InProse));
    let rank = |item: &&Item| match item.need {
        Need::Noted => 2,
        _ if !case.conversation.asked_fields.contains(&item.field) => 0,
        Need::Required | Need::Helpful => 1,
        Need::Fallback => 2,
    };
    let best = gaps.iter().map(rank).min();
    let fields = gaps.into_iter().filter(|item| Some(rank(item)) == best).map(|item| item.field);
    fields.take(case.policy.config.limits.checklist_questions()).collect()
}
