//! The Orchestrator: a pure function from a case to what we do about it.

use super::case::Case;
use super::cause::{Cause, MaintainerCommand};
use super::contribution::Statement;
use super::gate::{self, MAX_COMMENTS};
use super::stage::Stage;
use super::state::{BriefKind, EscalationCause, Message};
use super::thread::BotComment;
use crate::repository::taxonomy::{Field, Kind, Need};
use crate::research::ResearchFinding;
use crate::rules::{self, Intent};

const MAX_REVISIONS: usize = 2;
const MAX_MENTIONS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Decision {
    pub action: Action,
    pub reason: &'static str,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Post(Message),
    /// Changes the reply with this id in place.
    Rewrite(u64, Message),
    /// Moves the conversation on without a word.
    Enter(Stage),
    Nothing,
}

impl Decision {
    pub fn message(&self) -> Option<&Message> {
        match &self.action {
            Action::Post(message) | Action::Rewrite(_, message) => Some(message),
            Action::Enter(_) | Action::Nothing => None,
        }
    }
}

pub fn decide(case: &Case) -> Decision {
    let author = case.conversation_of(&case.thread.issue.author);
    let is_confidential = case.conversation.stage() == Stage::Confidential
        || author.is_some_and(|author| author.stage() == Stage::Confidential);
    match &case.cause {
        Cause::RepliesDeleted(_) => {
            nothing("A comment of ours was deleted, so we stay off this issue.")
        }
        Cause::Timeout => enter(Stage::Lapsed, "The author has not answered in time."),
        Cause::Stop { .. } if is_confidential || !may_acknowledge(case) => {
            nothing("They said `/stop`. It is noted without a comment.")
        }
        Cause::Stop { .. } => post(Message::Stopped, "They said `/stop`."),
        _ if is_confidential => nothing("We have pointed to private reporting, and say no more."),
        Cause::Start { is_reopened } => start(case, *is_reopened),
        Cause::Comment { diagnose, .. } => hear(case, diagnose.is_some()),
        Cause::Edit { is_open: true, .. } if !case.conversation.is_stopped() => reread(case),
        Cause::Edit { .. } => nothing("Text that we had read has changed; we only take it out."),
        Cause::Command { .. } if case.thread.comment_count() >= MAX_COMMENTS => {
            nothing("We have written twenty comments here, which is the end.")
        }
        Cause::Command { .. } if case.is_sensitive() => point_to_private_reporting(),
        Cause::Command { order: MaintainerCommand::Finalize, .. } => finalize(case),
        Cause::Command { order: MaintainerCommand::LoopAgain, .. } => loop_again(case),
    }
}

/// Whether a model could change anything in this turn, which is when it is worth paying for.
pub fn needs_agents(case: &Case) -> bool {
    match decide(case).message() {
        Some(Message::PrivateReporting | Message::Stopped) => false,
        Some(_) => true,
        // A model may find a fact where the rules saw only prose.
        None => {
            matches!(case.cause, Cause::Comment { .. })
                && matches!(case.conversation.stage(), Stage::Briefed | Stage::Escalated)
                && case.fresh().any(|statement| statement.intent == Intent::Information)
        }
    }
}

/// Whether the turn brings anything new to search for.
pub fn needs_research(case: &Case) -> bool {
    let has_trace = |statement: &Statement| !rules::stack_frames(&statement.text).is_empty();
    needs_agents(case)
        && match case.cause {
            Cause::Start { .. } | Cause::Edit { .. } => true,
            _ => case.state.conversation(&case.who).is_none() || case.fresh().any(has_trace),
        }
}

fn start(case: &Case, is_reopened: bool) -> Decision {
    if case.thread.issue.is_filed {
        enter(Stage::Filed, "We filed it ourselves, after a conversation in a support chat.")
    } else if case.is_sensitive() {
        point_to_private_reporting()
    } else if !is_reopened && says_solved(case) {
        solved()
    } else if !is_reopened && has_answer(case) {
        post(Message::Passage, "The documentation seems to answer the question.")
    } else {
        advance(case)
    }
}

fn hear(case: &Case, said_diagnose: bool) -> Decision {
    let conversation = &case.conversation;
    let has_ended = matches!(conversation.stage(), Stage::Solved | Stage::Closed | Stage::Filed);
    let is_new = case.state.conversation(&case.who).is_none();
    let joins = is_new || (said_diagnose && (conversation.is_stopped() || has_ended));
    let news: Vec<_> = case.fresh().filter(|statement| statement.has_substance()).collect();
    if has_ended && !joins {
        return nothing("Their conversation has ended.");
    }
    if case.is_sensitive() {
        return point_to_private_reporting();
    }
    if joins {
        return if news.is_empty() { resume(case) } else { advance(case) };
    }
    if news.is_empty() {
        return nothing(why_unmoved(case));
    }
    if says_solved(case) {
        return solved();
    }
    let last = last_reply(case);
    let follows_reply =
        |one: &&Statement| last.is_none_or(|posted| one.comment > Some(posted.position));
    let responses: Vec<_> = news.into_iter().filter(follows_reply).collect();
    match (conversation.stage(), last) {
        (Stage::Briefed, _) if responses.iter().any(|one| objects(one)) => revise(case),
        (Stage::Briefed | Stage::Escalated, _) => add_facts(case),
        (_, Some(posted)) if responses.is_empty() => redo(case, posted),
        _ => advance(case),
    }
}

/// The next step of a conversation that is still open.
fn advance(case: &Case) -> Decision {
    let conversation = &case.conversation;
    if case.is_actionable() {
        return post(brief(case), "The report has what its checklist requires.");
    }
    if case.has_maintainer {
        return enter(Stage::Listening, "A maintainer has joined, so we ask nothing.");
    }
    if case.fresh().any(|statement| statement.intent == Intent::WantsHuman) {
        return post(escalation(case, EscalationCause::Requested), "They asked for a person.");
    }
    if conversation.loop_count >= case.rounds() {
        let message = escalation(case, EscalationCause::OutOfRounds);
        return post(message, "Required fields are still missing after the last round.");
    }
    match worth_asking(case, &conversation.asked_fields) {
        fields if fields.is_empty() => post(
            escalation(case, EscalationCause::NothingLeftToAsk),
            "Required fields are missing, and nothing is left to ask.",
        ),
        fields => post(next_round(case, fields), "Required fields are missing."),
    }
}

/// After `/diagnose`, points back to our open questions where `advance` would escalate.
fn resume(case: &Case) -> Decision {
    let decision = advance(case);
    let mut questions =
        case.thread.replies_to(&case.who).map(|posted| posted.reply.message.asked());
    match (decision.message(), questions.find(|fields| !fields.is_empty())) {
        (Some(Message::Escalation { .. }), Some(fields))
            if !case.conversation.stage().is_final() =>
        {
            let (round, of) = (case.conversation.loop_count, case.rounds());
            post(Message::Resumed { round, of, fields: fields.to_vec() }, "They said `/diagnose`.")
        }
        _ => decision,
    }
}

fn reread(case: &Case) -> Decision {
    let Some(posted) = last_reply(case).filter(|posted| posted.is_editable) else {
        return nothing("Their text changed, and we have no comment to them to update.");
    };
    match case.conversation.stage() {
        Stage::Listening | Stage::Solved | Stage::Closed => {
            nothing("Their text changed, and we are not talking with them.")
        }
        _ if case.is_sensitive() => point_to_private_reporting().in_place_of(posted),
        _ => redo(case, posted),
    }
}

/// Takes the turn that gave `said` again, with what we know now. It costs no round.
fn redo(case: &Case, posted: &BotComment) -> Decision {
    let message = match &posted.reply.message {
        Message::Questions { .. } if case.is_actionable() => brief(case),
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
        Message::Passage if !has_answer(case) => return advance(case).in_place_of(posted),
        Message::Resumed { .. } if case.is_actionable() => brief(case),
        Message::Inherited { .. } => return advance(case),
        unchanged => unchanged.clone(),
    };
    post(message, "What they wrote belongs to our last reply.").in_place_of(posted)
}

fn revise(case: &Case) -> Decision {
    if case.conversation.objections.len() < MAX_REVISIONS {
        post(Message::Brief(BriefKind::Revised), "They disagree with the brief.")
    } else {
        let message = escalation(case, EscalationCause::Disagreement);
        post(message, "They still disagree after two revisions.")
    }
}

fn add_facts(case: &Case) -> Decision {
    let has_new_facts = case.values.values().any(|entry| case.is_fresh(entry.comment))
        || case.fresh().any(|one| {
            !one.remarks.is_empty() || !one.attachments.is_empty() || one.correction.is_some()
        });
    let mut replies = case.thread.replies_to(&case.who);
    match replies.find(|posted| posted.reply.message.is_hand_over()) {
        Some(posted) if has_new_facts => {
            post(posted.reply.message.clone(), "They added facts.").in_place_of(posted)
        }
        _ => nothing("We have handed over, and they added no facts."),
    }
}

fn finalize(case: &Case) -> Decision {
    let is_done = case.conversation.stage() == Stage::Briefed
        && case.fresh().next().is_none()
        && case.state.user_conversations.values().all(|one| one.is_finalized());
    if case.state.is_halted {
        enter(Stage::Closed, "A maintainer finalized an issue that we stay off.")
    } else if is_done {
        nothing("A maintainer said to finalize, and the brief is already there.")
    } else {
        post(Message::Brief(BriefKind::Ordered), "A maintainer said to finalize.")
    }
}

fn loop_again(case: &Case) -> Decision {
    let conversation = &case.conversation;
    let has_unread = case.thread.comments_by(&case.who).any(|comment| comment.id > case.through);
    if conversation.is_stopped() {
        return nothing("A maintainer said to loop again, but everyone has said `/stop`.");
    }
    if has_unread || (conversation.is_awaited() && last_reply(case).is_some()) {
        return nothing("A maintainer granted one more round, after the one that is open.");
    }
    let known = case.known();
    let gaps = |wanted: &dyn Fn(Need, bool) -> bool| -> Vec<Field> {
        let items = case.checklist.items.iter().filter(|item| !known.contains_key(&item.field));
        items
            .filter(|item| wanted(item.need, conversation.asked_fields.contains(&item.field)))
            .map(|item| item.field)
            .take(usize::from(case.policy.config.limits.questions))
            .collect()
    };
    // Only a maintainer's order makes us repeat a question, and only when no new one is left.
    let choices = [
        gaps(&|need, was_asked| need > Need::Noted && !was_asked),
        gaps(&|need, _| need >= Need::Helpful),
        gaps(&|_, _| true),
    ];
    match choices.into_iter().find(|fields| !fields.is_empty()) {
        Some(fields) => post(next_round(case, fields), "A maintainer asked for one more round."),
        None => nothing("A maintainer said to loop again, but every field has its answer."),
    }
}

fn next_round(case: &Case, fields: Vec<Field>) -> Message {
    let round = case.conversation.loop_count.saturating_add(1);
    Message::Questions { round, of: case.rounds().max(round), fields }
}

fn worth_asking(case: &Case, asked: &[Field]) -> Vec<Field> {
    let most = usize::from(case.policy.config.limits.questions);
    case.checklist.worth_asking(&case.known(), asked, most)
}

fn brief(case: &Case) -> Message {
    let is_alone = case.is_author() && case.state.user_conversations.keys().all(|w| *w == case.who);
    let is_all_in_issue = case.values.values().all(|entry| entry.comment.is_none());
    Message::Brief(if is_alone && is_all_in_issue { BriefKind::Short } else { BriefKind::Full })
}

/// Maintainers are mentioned once on an issue: after that they are subscribed.
fn escalation(case: &Case, cause: EscalationCause) -> Message {
    let has_mentioned = case.thread.replies.iter().any(|posted| {
        matches!(&posted.reply.message, Message::Escalation { mentions, .. } if !mentions.is_empty())
    });
    let mut mentions = match &case.policy.config.escalate_to[..] {
        _ if has_mentioned => Vec::new(),
        [] => code_owners(case),
        configured => configured.to_vec(),
    };
    mentions.truncate(MAX_MENTIONS);
    Message::Escalation { cause, mentions }
}

fn code_owners(case: &Case) -> Vec<String> {
    let shared = case.state.shared_findings.iter().map(|shared| &shared.finding);
    let paths = shared.chain(&case.findings).filter_map(|finding| match finding {
        ResearchFinding::File { path, .. } => Some(path.as_str()),
        _ => None,
    });
    let owners = case.policy.code_owners.of(paths);
    owners.iter().map(|owner| owner.trim_start_matches('@').to_owned()).collect()
}

fn has_answer(case: &Case) -> bool {
    case.category.kind() == Kind::Question
        && !case.has_maintainer
        && case.findings.iter().any(ResearchFinding::is_answer)
}

pub fn objects(statement: &Statement) -> bool {
    matches!(statement.intent, Intent::Disagreement | Intent::DidNotHelp)
}

fn says_solved(case: &Case) -> bool {
    let last = case.fresh().rfind(|statement| statement.has_substance());
    last.is_some_and(|statement| statement.intent == Intent::Solved)
}

/// A `/stop` needs no comment where we have never spoken to them, or may speak no more.
fn may_acknowledge(case: &Case) -> bool {
    gate::paused(case.thread.comment_count(), &case.state).is_none() && last_reply(case).is_some()
}

fn why_unmoved(case: &Case) -> &'static str {
    let mut noise = case.contribution.noise.iter().filter(|(id, _)| case.is_fresh(Some(*id)));
    match noise.next_back() {
        Some((_, rules::Noise::Repeated)) => "The comment repeats an earlier one.",
        Some((_, rules::Noise::Gibberish)) => "The comment is gibberish.",
        Some((_, rules::Noise::Abusive)) => "The comment is abusive.",
        None => "The comment is thanks or chatter.",
    }
}

fn last_reply<'a>(case: &Case<'a>) -> Option<&'a BotComment> {
    case.thread.replies.iter().rfind(|posted| posted.reply.to == case.who)
}

impl Decision {
    fn in_place_of(self, posted: &BotComment) -> Self {
        match self.action {
            Action::Post(message) if posted.is_editable => {
                Self { action: Action::Rewrite(posted.reply.id, message), ..self }
            }
            _ => self,
        }
    }
}

fn point_to_private_reporting() -> Decision {
    post(Message::PrivateReporting, "It looks like an undisclosed vulnerability.")
}

fn solved() -> Decision {
    enter(Stage::Solved, "They say that it is solved.")
}

fn post(message: Message, reason: &'static str) -> Decision {
    Decision { action: Action::Post(message), reason }
}

fn enter(stage: Stage, reason: &'static str) -> Decision {
    Decision { action: Action::Enter(stage), reason }
}

fn nothing(reason: &'static str) -> Decision {
    Decision { action: Action::Nothing, reason }
}
