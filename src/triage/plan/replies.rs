//! The comments that a turn posts and edits.

use super::next_state::reply_id;
use super::write::IssueWrite;
use crate::triage::agents::response::Wording;
use crate::triage::case::Case;
use crate::triage::cause::Cause;
use crate::triage::decision::{Action, Decision};
use crate::triage::state::{Message, Reply, State};
use crate::triage::thread::BotComment;
use crate::triage::{comment, marker};

#[derive(Debug, Clone, Default)]
pub struct Replies {
    pub writes: Vec<IssueWrite>,
    /// The comment that the record shows, with its text.
    pub shown: Option<(Reply, String)>,
    /// Whether anything that people see has changed.
    pub is_visible: bool,
}

pub fn write(case: &Case, decision: &Decision, wording: &Wording, state: &State) -> Replies {
    let mut replies = Replies::default();
    replace_outdated(case, decision, state, &mut replies);
    let new = new_replies(case, decision, wording, state);
    if new.is_empty() && (!replies.writes.is_empty() || is_worth_carrying(case, state)) {
        carry(case, state, &mut replies.writes);
    }
    for reply in new {
        let text = comment::render(case, state, &reply, wording);
        let posted = case.thread.reply(reply.id);
        replies.is_visible |= posted.is_none_or(|posted| posted.text != text);
        replies.writes.push(match posted {
            Some(posted) => edit(posted, &text, state, &reply),
            None => IssueWrite::Post {
                reply: reply.id,
                after: case.thread.newest_comment,
                body: marked(&text, state, &reply),
            },
        });
        replies.shown = Some((reply, text));
    }
    replies
}

/// An edit notifies nobody, so beside one the notices need a comment of their own.
fn new_replies(case: &Case, decision: &Decision, wording: &Wording, state: &State) -> Vec<Reply> {
    let notices = decision.notices.clone();
    let reply = decision.message().map(|message| Reply {
        is_tailored: !wording.is_empty(),
        inquiry: wording.inquiry.clone(),
        notices: match decision.action {
            Action::Rewrite(id, _) => {
                case.thread.reply(id).map(|old| old.reply.notices.clone()).unwrap_or_default()
            }
            _ => notices.clone(),
        },
        ..Reply::new(reply_id(decision, state), case.who.clone(), message.clone())
    });
    let notice = (decision.posts() && !matches!(decision.action, Action::Post(_))).then(|| {
        let to = notices.credential_of.clone().filter(|_| !notices.has_duplicate);
        let to = to.unwrap_or_else(|| case.who.clone());
        Reply { notices, ..Reply::new(state.sequence, to, Message::Notice) }
    });
    reply.into_iter().chain(notice).collect()
}

/// Writes again each other comment of ours that holds words or claims which have been taken back.
fn replace_outdated(case: &Case, decision: &Decision, state: &State, replies: &mut Replies) {
    let is_edit = matches!(case.cause, Cause::Edit { .. });
    let before = case.thread.state.as_ref().and_then(|state| state.conversation(&case.who));
    let markers_held_words =
        is_edit && before.is_some_and(|one| !one.case_packet.fields.is_empty());
    let rewritten = reply_id(decision, state);
    // Sequence 0 never wins, so the change counts as read only once the last write has landed.
    let state = &State { sequence: 0, ..state.clone() };
    for posted in case.thread.replies.iter().filter(|it| it.is_editable && it.reply.id != rewritten)
    {
        let wording = Wording::of_diagnostics(case.thread.standing_inquiry(&posted.reply));
        let (is_tailored, inquiry) = (!wording.is_empty(), wording.inquiry.clone());
        let reply = Reply { is_tailored, inquiry, ..posted.reply.clone() };
        let text = is_outdated(case, &posted.reply)
            .then(|| comment::render(case, state, &reply, &wording))
            .filter(|text| *text != posted.text);
        match text {
            Some(text) => {
                replies.writes.push(edit(posted, &text, state, &reply));
                (replies.shown, replies.is_visible) = (Some((reply, text)), true);
            }
            None if markers_held_words => {
                replies.writes.push(edit(posted, &posted.text, state, &posted.reply));
            }
            None => {}
        }
    }
}

fn is_outdated(case: &Case, reply: &Reply) -> bool {
    let (corrections, is_edit) = (&case.corrections, matches!(case.cause, Cause::Edit { .. }));
    (reply.message.is_hand_over() && (is_edit || corrections.any()))
        || (is_edit
            && reply.is_tailored
            && reply.to == case.who
            && case.thread.standing_inquiry(reply).is_none())
        || (corrections.is_notice_lifted && reply.message == Message::PrivateReporting)
        || corrections.disputed_replies.contains(&reply.id)
}

/// Having overheard a comment is not worth a write: hearing it again changes nothing.
fn is_worth_carrying(case: &Case, state: &State) -> bool {
    case.thread.state.as_ref().is_none_or(|before| {
        let State { sequence, last_updated, overheard_through, .. } = *before;
        *before != State { sequence, last_updated, overheard_through, ..state.clone() }
    })
}

/// A change of state that says nothing goes into our newest marker.
fn carry(case: &Case, state: &State, writes: &mut Vec<IssueWrite>) {
    let Some(newest) = case.thread.replies.iter().rfind(|posted| posted.is_editable) else {
        return;
    };
    let is_newest = |write: &mut IssueWrite| matches!(write, IssueWrite::Edit { reply, .. } if *reply == newest.reply.id);
    let replaced = writes.pop_if(is_newest);
    let marked = replaced.as_ref().and_then(|write| marker::find(write.body()?));
    writes.push(edit(newest, marked.map_or(&newest.text, |it| it.text), state, &newest.reply));
}

fn edit(posted: &BotComment, text: &str, state: &State, reply: &Reply) -> IssueWrite {
    IssueWrite::Edit { reply: reply.id, comment: posted.position, body: marked(text, state, reply) }
}

fn marked(text: &str, state: &State, reply: &Reply) -> String {
    marker::append(text, &State { reply: Some(reply.clone()), ..state.clone() })
}
