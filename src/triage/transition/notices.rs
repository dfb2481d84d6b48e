//! What is worth a comment whatever the conversation does: someone to call, a credential to revoke.

use super::turn::Turn;
use crate::repository::taxonomy::Severity;
use crate::research::ResearchFinding;
use crate::rules::Nature;
use crate::triage::event::TurnEvent;
use crate::triage::reading::is_labeled_security;
use crate::triage::reply::Message;
use crate::triage::stage::Stage;

const MAX_MENTIONS: usize = 3;

pub fn add(turn: &mut Turn) {
    let case = turn.case;
    let may_post = turn.is_open()
        && turn.state.pause(case.thread.comment_count()).is_none()
        && !matches!(case.event, TurnEvent::Edit { may_reply: false, .. });
    if !may_post || turn.reading.nature == Nature::Spam {
        return;
    }
    if is_urgent(turn) {
        turn.notices.calls = people_to_call(turn, true);
        turn.notices.is_security = !turn.notices.calls.is_empty() && turn.is_security();
    }
    let reads_issue = case.is_author()
        && !case.thread.issue.is_filed
        && (case.event == TurnEvent::Opened || case.is_edit());
    turn.notices.credential_of = case.thread.credential_owner(&case.state, reads_issue).cloned();
    turn.state.warned.extend(turn.notices.credential_of.clone());
}

/// Whether this turn has learned of a critical fault or a vulnerability that no maintainer has seen.
fn is_urgent(turn: &Turn) -> bool {
    let (case, reading) = (turn.case, turn.reading);
    let is_news = match case.event {
        TurnEvent::Opened | TurnEvent::Edit { .. } => true,
        TurnEvent::Comment { .. } => {
            reading.news(case).any(|statement| statement.intent.may_inform())
        }
        _ => false,
    };
    is_news
        && turn.stage() != Stage::Solved
        && !matches!(turn.message(), Some(Message::Escalation { .. }))
        && !case.has_maintainer()
        && !case.is_by_maintainer()
        && (turn.is_security() && (case.event == TurnEvent::Opened || !is_labeled_security(case))
            || reading.severity(case).0 == Severity::Critical)
}

/// Maintainers are mentioned once on an issue: after that they are subscribed. The owners of the
/// whole repository hear only of what `is_urgent`.
pub fn people_to_call(turn: &Turn, is_urgent: bool) -> Vec<String> {
    let (case, owners) = (turn.case, &turn.reading.code_owners);
    if case.thread.replies.iter().any(|posted| !posted.reply.mentions().is_empty()) {
        return Vec::new();
    }
    // The innermost frame of a trace comes first, and that is where the fault showed.
    let findings = turn.state.shared_findings.iter().map(|shared| &shared.finding);
    let of_files = findings.chain(&turn.reading.findings).filter_map(|finding| match finding {
        ResearchFinding::File { path, .. } => Some(owners.of([path.as_str()])),
        _ => None,
    });
    let choices = [case.policy.config.escalate_to.clone()].into_iter().chain(of_files);
    let mut choices = choices.chain(is_urgent.then(|| owners.of_repository()));
    let people = choices.find(|people| !people.is_empty()).unwrap_or_default();
    people.iter().take(MAX_MENTIONS).map(|name| name.trim_start_matches('@').to_owned()).collect()
}
