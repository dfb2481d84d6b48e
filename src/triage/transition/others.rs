//! What the comments of maintainers and bystanders do to the wait for the author.

use super::turn::Turn;
use crate::repository::taxonomy::Standing;
use crate::rules::Intent;
use crate::triage::event::TurnEvent;
use crate::triage::record::Attention;
use crate::triage::stage::Stage;
use crate::triage::wait::Wait;

pub fn take_in(turn: &mut Turn) {
    let (case, reading) = (turn.case, turn.reading);
    let (thread, author) = (case.thread, &case.thread.issue.author);
    // Other turns can come before a rereading, and must not take changed text as read.
    if matches!(
        case.event,
        TurnEvent::Opened
            | TurnEvent::Comment { .. }
            | TurnEvent::OtherComment
            | TurnEvent::Edit { .. }
    ) {
        let bystanders =
            reading.others.iter().filter(|one| thread.is_bystander(&case.state, &one.who));
        let comments =
            bystanders.filter_map(|one| thread.comment(one.statements.first()?.comment?));
        turn.state.bystander_comments = comments.map(|it| (it.id, it.digest.clone())).collect();
    }
    // What is said on a closed issue is left for when it opens again.
    if thread.issue.is_closed {
        return;
    }
    turn.state.others_through = thread.comments.last().map(|last| last.id).unwrap_or_default();

    let is_heard = |intent| intent != Intent::AutoReply;
    let mut heard = reading
        .unheard
        .iter()
        .filter(|it| it.comment.author != *author && is_heard(it.statement.intent));
    let Some(last) = heard.next_back() else { return };
    // A bystander's comment stops a close too, but the timer sees that for itself.
    if let Some(since) = turn.state.current_wait().since() {
        if let Some(word) = reading.by_maintainers().rfind(|it| it.comment.author != *author) {
            turn.state.wait =
                Wait::Interrupted { since: if word.statement.asks { turn.now } else { since } };
        }
        if !last.is_by_maintainer
            && last.statement.intent.may_inform()
            && case.event == TurnEvent::OtherComment
        {
            turn.attention = Some(Attention::UnreadAnswer);
        }
    }

    let stage = turn.state.conversation(author).map(|one| one.stage());
    let is_authors_turn = case.is_author()
        && matches!(
            case.event,
            TurnEvent::Comment { .. } | TurnEvent::Command { .. } | TurnEvent::Edit { .. }
        );
    if !matches!(stage, Some(Stage::Asking | Stage::Lapsed)) || is_authors_turn {
        return;
    }
    // A maintainer who asks nothing has taken the issue up.
    let takes_over =
        reading.by_maintainers().rfind(|it| it.comment.commands.is_empty()).is_some_and(|it| {
            !case.policy.config.keep_asking_after_maintainer
                && !it.statement.asks
                && it.statement.intent != Intent::Chatter
        });
    let is_met = is_wait_met(turn);
    if takes_over || is_met {
        let now = turn.now;
        turn.state
            .conversation_mut(author)
            .enter(if is_met { Stage::Briefed } else { Stage::Listening }, now);
        turn.is_answered |= is_met;
    }
}

/// Whether the thread now has all that we last asked the author for, or all that the report needs.
pub fn is_wait_met(turn: &Turn) -> bool {
    let (case, reading) = (turn.case, turn.reading);
    let (pooled, author) = (reading.pooled(case), &case.thread.issue.author);
    let questions =
        case.thread.replies_to(author).map(|it| &it.reply).find(|it| !it.message.is_aside());
    match questions {
        // The checklist may have been met before these were asked, so it cannot end their wait.
        Some(reply) if reply.is_tailored || case.state.is_round_granted => {
            let is_given = |field| pooled.get(field) == Some(&Standing::Given);
            reply.inquiry.diagnostics.is_empty() && reply.message.asked().iter().all(is_given)
        }
        _ => reading.report_checklist(case).is_actionable(&pooled),
    }
}
