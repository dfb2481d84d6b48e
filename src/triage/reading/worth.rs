//! Which turns are worth research, a model, or a look at the code owners.

use super::others::is_for_us;
use super::statement::Statement;
use super::{Reading, is_labeled_security};
use crate::repository::taxonomy::{Field, Severity};
use crate::research::ResearchFinding;
use crate::rules::{self, Intent, Nature};
use crate::triage::case::Case;
use crate::triage::event::TurnEvent;
use crate::triage::stage::Stage;

/// Whether the turn may take a step, for which more than the rules' reading would help. A
/// vulnerability goes nowhere if it is public or labelled as one.
pub fn is_worth_consulting(case: &Case, reading: &Reading) -> bool {
    let (issue, cleared) = (&case.thread.issue, case.state.ruling.cleared_through);
    let is_secret = case.state.is_confidential_with(&case.who)
        || case.state.is_confidential_with(&issue.author)
        || reading.is_vulnerability(case, cleared);
    if issue.is_closed || is_labeled_security(case) || (is_secret && !issue.is_private) {
        return false;
    }
    match &case.event {
        TurnEvent::Opened => !issue.is_filed && reading.nature == Nature::Report,
        TurnEvent::Comment { diagnose: Some(_), .. } => true,
        TurnEvent::Comment { .. } => reading.news(case).any(|it| is_worth_reading(case, it)),
        TurnEvent::Edit { may_reply, .. } => {
            *may_reply
                && !case.conversation.is_stopped()
                && case.last_reply().is_some_and(|it| it.is_editable)
        }
        TurnEvent::Command { command, .. } => command.wants_triage(),
        _ => false,
    }
}

/// A stock phrase needs no model. After a hand-over, only what can go into the brief does, or
/// can bear on a match.
fn is_worth_reading(case: &Case, statement: &Statement) -> bool {
    let is_stock = matches!(
        statement.intent,
        Intent::AutoReply | Intent::Chatter | Intent::Promise | Intent::Stop | Intent::Solved
    );
    let is_due = match case.conversation.stage() {
        Stage::Asking | Stage::Lapsed | Stage::Answered | Stage::Solved => true,
        Stage::Briefed | Stage::Escalated => {
            let has_spoken =
                case.last_reply().is_some() || case.state.duplicates().next().is_some();
            has_spoken && statement.intent.may_inform()
        }
        Stage::Listening => !case.is_participant() || !case.has_maintainer(),
        _ => !case.is_participant(),
    };
    is_due && !is_stock && is_for_us(case, statement)
}

/// The field that the speaker asks how to find.
pub fn sought_field(case: &Case, reading: &Reading) -> Option<Field> {
    reading.news(case).rev().find_map(|statement| statement.asks_how)
}

/// Whether the turn brings the rules anything new to search for.
pub fn has_new_clues(case: &Case, reading: &Reading) -> bool {
    matches!(case.event, TurnEvent::Opened | TurnEvent::Edit { .. })
        || !case.is_participant()
        || sought_field(case, reading).is_some()
        || reading.news(case).any(|statement| !rules::stack_frames(&statement.text).is_empty())
}

/// Whether the turn could call someone whom only CODEOWNERS names.
pub fn may_call_owners(case: &Case, reading: &Reading) -> bool {
    let shared = case.state.shared_findings.iter().map(|shared| &shared.finding);
    let has_files =
        shared.chain(&reading.findings).any(|it| matches!(it, ResearchFinding::File { .. }));
    let speaks = matches!(
        case.event,
        TurnEvent::Comment { .. } | TurnEvent::Edit { .. } | TurnEvent::Command { .. }
    );
    let is_grave = reading.is_vulnerability(case, case.state.ruling.cleared_through)
        || reading.severity(case).0 == Severity::Critical;
    case.policy.config.escalate_to.is_empty()
        && ((speaks && has_files) || ((speaks || case.event == TurnEvent::Opened) && is_grave))
}
