//! What is worth a comment whatever the conversation does: someone to call, a credential to
//! revoke, a likely duplicate.

use crate::repository::taxonomy::Severity;
use crate::research::ResearchFinding;
use crate::rules::Nature;
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::decision::{Action, Decision};
use crate::triage::stage::Stage;
use crate::triage::state::{Message, Notices};
use crate::triage::{gate, overheard};

const MAX_MENTIONS: usize = 3;

pub fn due(case: &Case, decision: &Decision) -> Notices {
    let may_post = case.is_open()
        && gate::paused(case.thread.comment_count(), &case.state).is_none()
        && !matches!(case.cause, Cause::Edit { is_open: false, .. } | Cause::RepliesDeleted(_));
    if !may_post || case.nature() == Nature::Spam {
        return Notices::default();
    }
    let reads_issue = case.is_author()
        && !case.thread.issue.is_filed
        && matches!(case.cause, Cause::Start | Cause::Edit { .. });
    let calls = if is_urgent(case, decision) { people_to_call(case, true) } else { Vec::new() };
    Notices {
        is_security: !calls.is_empty() && case.is_security(),
        calls,
        credential_of: overheard::credential_owner(case.thread, &case.state, reads_issue).cloned(),
        has_duplicate: !is_in_good_hands(case) && has_duplicate(case, decision),
    }
}

/// Whether `decision` may call someone, and the configuration does not say whom.
pub fn needs_code_owners(case: &Case, decision: &Decision) -> bool {
    case.policy.config.escalate_to.is_empty()
        && (is_urgent(case, decision) || is_escalation(decision))
}

fn is_in_good_hands(case: &Case) -> bool {
    case.has_maintainer || case.state.is_by_maintainer
}

fn is_escalation(decision: &Decision) -> bool {
    matches!(decision.message(), Some(Message::Escalation { .. }))
}

/// Whether this turn has learned of a critical fault or a vulnerability that no maintainer has seen.
fn is_urgent(case: &Case, decision: &Decision) -> bool {
    let is_news = match case.cause {
        Cause::Start | Cause::Edit { .. } => true,
        Cause::Comment { .. } => case.fresh().any(|statement| statement.has_substance()),
        _ => false,
    };
    let is_over = matches!(decision.action, Action::Enter(Stage::Solved))
        || (decision.action == Action::Nothing && case.conversation.stage() == Stage::Solved);
    is_news
        && !is_over
        && !is_escalation(decision)
        && !is_in_good_hands(case)
        && (case.is_security() || case.severity_of_fault() == Some(Severity::Critical))
}

/// Questions and briefs show a match themselves.
fn has_duplicate(case: &Case, decision: &Decision) -> bool {
    case.cause == Cause::Start
        && case.nature() == Nature::Report
        && decision.action == Action::Enter(Stage::Briefed)
        && case.findings.iter().any(|finding| finding.breaks_silence() && !finding.is_answer())
}

/// Maintainers are mentioned once on an issue: after that they are subscribed. The owners of the
/// whole repository hear only of what `is_urgent`.
pub fn people_to_call(case: &Case, is_urgent: bool) -> Vec<String> {
    if case.thread.replies.iter().any(|posted| !posted.reply.mentions().is_empty()) {
        return Vec::new();
    }
    let mut people = case.policy.config.escalate_to.clone();
    if people.is_empty() {
        people = owners_of_files(case);
    }
    if people.is_empty() && is_urgent {
        people = case.code_owners.of_repository();
    }
    let people = people.iter().map(|name| name.trim_start_matches('@').to_owned());
    people.take(MAX_MENTIONS).collect()
}

fn owners_of_files(case: &Case) -> Vec<String> {
    let shared = case.state.shared_findings.iter().map(|shared| &shared.finding);
    let paths = shared.chain(&case.findings).filter_map(|finding| match finding {
        ResearchFinding::File { path, .. } => Some(path.as_str()),
        _ => None,
    });
    case.code_owners.of(paths)
}
