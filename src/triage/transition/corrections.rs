//! Nothing that we infer is final. Here people undo it: the kind, the severity, a vulnerability
//! notice, a likely duplicate, a comment of ours, a quote.

use super::turn::{DraftChange, Reason, Turn};
use crate::ids::CommentId;
use crate::research::ResearchFinding;
use crate::research::references::named_issues;
use crate::rules::Intent;
use crate::triage::event::TurnEvent;
use crate::triage::reading::Statement;
use crate::triage::reply::Message;
use crate::triage::stage::Stage;
use crate::triage::state::{CommentAllowance, Pause};

/// An edit that has one of these has followed our notice, and does not contradict it.
const DETAILS_WITHDRAWN: &[&str] = &["privat", "advisory", "removed", "redacted"];

pub fn apply(turn: &mut Turn) {
    let (case, reading) = (turn.case, turn.reading);
    let ruling = &mut turn.state.ruling;
    if reading.maintainers_category(case).is_some() {
        ruling.category = Some(reading.kind.category);
    }
    ruling.severity = reading.maintainers_severity(case).or(ruling.severity);
    turn.classifies = *ruling != case.state.ruling;
    lift_notice(turn);
    withdraw_matches(turn);
    if turn.classifies || !turn.disputed.is_empty() {
        let briefs =
            case.thread.replies.iter().filter(|posted| posted.reply.message.is_hand_over());
        turn.outdated.extend(briefs.map(|posted| posted.reply.id));
    }
    if let Some(answer) =
        case.last_reply().filter(|posted| posted.reply.message == Message::Passage)
        && reading.news(case).any(|statement| statement.intent == Intent::DidNotHelp)
    {
        turn.disputed.push(answer.position);
    }
}

fn lift_notice(turn: &mut Turn) {
    let (case, reading) = (turn.case, turn.reading);
    let author = &case.thread.issue.author;
    // Whoever joins cannot speak for the author's report.
    let is_theirs = case.is_author()
        || (case.state.is_confidential_with(&case.who) && !case.state.is_confidential_with(author));
    let is_denied = reading.by_maintainers().any(|other| other.statement.denies_vulnerability)
        || (is_theirs && reading.news(case).any(|one| one.denies_vulnerability));
    let is_overruled = turn.is_confidential()
        && match &case.event {
            TurnEvent::Comment { diagnose, .. } => is_theirs && diagnose.is_some(),
            TurnEvent::Command { command, .. } => command.wants_triage(),
            TurnEvent::Reopened => true,
            _ => false,
        };
    if is_denied || is_overruled {
        turn.state.ruling.cleared_through = Some(case.thread.newest_comment);
    }
    let is_reworded = matches!(case.event, TurnEvent::Edit { may_reply: true, .. })
        && is_theirs
        && !has_withdrawn_details(turn)
        // The rules never saw what a model flagged, so their silence clears nothing.
        && case.conversation.case_packet.vulnerability.is_none();
    if !turn.is_confidential()
        || !(is_denied || is_overruled || is_reworded)
        || reading.is_vulnerability(case, turn.state.ruling.cleared_through)
    {
        return;
    }
    let now = turn.now;
    let conversations = turn.state.user_conversations.values_mut();
    conversations
        .filter(|one| one.is_confidential())
        .for_each(|one| one.enter(Stage::Listening, now));
    let notices =
        case.thread.replies.iter().filter(|it| it.reply.message == Message::PrivateReporting);
    turn.outdated.extend(notices.map(|posted| posted.reply.id));
    (turn.is_notice_lifted, turn.classifies) = (true, true);
}

fn has_withdrawn_details(turn: &Turn) -> bool {
    let issue = &turn.case.thread.issue;
    let text = format!("{} {}", issue.title, issue.body).to_lowercase();
    issue.body.trim().is_empty() || DETAILS_WITHDRAWN.iter().any(|word| text.contains(word))
}

/// A match stands only while nobody doubts it. An author who writes about the older issue, or who
/// answers the match with prose, doubts it unless they plainly agree.
fn withdraw_matches(turn: &mut Turn) {
    let (case, reading) = (turn.case, turn.reading);
    let matches: Vec<u32> = turn.state.duplicates().collect();
    let named = |one: &Statement| -> Vec<u32> {
        let named = case
            .thread
            .issue
            .repository()
            .map(|it| named_issues("", &one.text, &it))
            .unwrap_or_default();
        matches.iter().copied().filter(|number| named.contains(number)).collect()
    };
    let last = case.thread.replies_to(&case.who).next();
    let answers_match = |one: &Statement| {
        last.is_some_and(|it| it.reply.notices.has_duplicate && one.comment > Some(it.position))
            && !case.has_maintainer()
            && one.facts.is_empty()
            && one.kind.is_none()
            && matches!(
                one.intent,
                Intent::Information | Intent::Unclear | Intent::Disagreement | Intent::DidNotHelp
            )
    };
    let doubts = |one: &&Statement| match (one.is_same_problem, &reading.by_model) {
        (_, Some(by_model)) if by_model.disputes_match => true,
        (Some(false), _) => {
            one.facts.is_empty() || !named(one).is_empty() || one.round.fields.is_empty()
        }
        (None, None) => !named(one).is_empty() || answers_match(one),
        (Some(true), _) | (None, Some(_)) => false,
    };
    let by_author = reading.news(case).filter(|one| case.is_author() && doubts(one));
    let by_maintainers = reading.by_maintainers().map(|other| &other.statement);
    let disputes = by_author.chain(by_maintainers.filter(|one| one.is_same_problem == Some(false)));
    for dispute in disputes {
        let named = named(dispute);
        let disputed = if named.is_empty() { &matches } else { &named };
        let gone = turn.state.shared_findings.extract_if(.., |shared| {
            matches!(shared.finding, ResearchFinding::Issue { number, .. } if disputed.contains(&number))
        });
        let replies: Vec<u64> = gone.map(|shared| shared.reply).collect();
        turn.disputed
            .extend(replies.iter().filter_map(|id| Some(case.thread.reply(*id)?.position)));
        turn.outdated.extend(replies);
        let new: Vec<_> = disputed.iter().filter(|it| !turn.state.disputed.contains(it)).collect();
        turn.state.disputed.extend(new);
    }
}

pub fn replies_deleted(turn: &mut Turn, deleted: &[CommentId]) -> Reason {
    turn.state.allowance = CommentAllowance::Halted;
    turn.state.deleted_comments.extend(deleted);
    turn.disputed.extend(deleted);
    turn.draft = DraftChange::Discard;
    Pause::CommentDeleted.reason()
}

pub fn quote_withdrawn(turn: &mut Turn, url: &str) -> Reason {
    let quotes = |finding: &ResearchFinding| finding.is_answer() && finding.url() == url;
    turn.state.shared_findings.retain(|shared| !quotes(&shared.finding));
    let thread = turn.case.thread;
    let quoting =
        thread.replies.iter().filter(|it| it.findings.iter().any(|it| quotes(&it.finding)));
    turn.outdated.extend(quoting.map(|posted| posted.reply.id));
    (turn.has_outdated_markers, turn.draft) = (true, DraftChange::Discard);
    "A comment that we quoted has changed, so we take its words out."
}
