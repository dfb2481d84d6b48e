//! The comments that a turn posts and edits, and its draft.

use super::turn::{DraftChange, Turn};
use crate::triage::comment::{Writer, render};
use crate::triage::local::Draft;
use crate::triage::marker;
use crate::triage::plan::IssueWrite;
use crate::triage::reply::{Message, Notices, Reply};
use crate::triage::state::State;
use crate::triage::thread::BotComment;

#[derive(Debug, Clone, Default)]
pub struct WrittenReplies {
    pub writes: Vec<IssueWrite>,
    /// The comment that the record shows, with its text.
    pub shown: Option<(Reply, String)>,
    /// The same for the draft.
    pub drafted: Option<(Reply, String)>,
    /// Whether anything that people see has changed.
    pub is_visible: bool,
}

pub fn write(turn: &Turn) -> WrittenReplies {
    let (thread, state) = (turn.case.thread, &turn.state);
    let mut replies = WrittenReplies::default();
    replace_outdated(turn, &mut replies);
    let new = new_replies(turn);
    if new.is_empty() && (!replies.writes.is_empty() || is_worth_carrying(turn)) {
        carry(turn, &mut replies.writes);
    }
    for (reply, text) in new {
        let posted = thread.reply(reply.id);
        replies.is_visible |= posted.is_none_or(|posted| posted.text != text);
        replies.writes.push(match posted {
            Some(posted) => edit(posted, &text, state, &reply),
            None => IssueWrite::Post {
                reply: reply.id,
                after: thread.newest_comment,
                body: marked(&text, state, &reply),
            },
        });
        replies.shown = Some((reply, text));
    }
    match &turn.draft {
        DraftChange::Replace(reply, findings) => {
            // Sequence 0 never wins, so a posted draft changes the state only through its own turn.
            let mut state = State { sequence: 0, ..state.clone() };
            state.share(findings.clone(), &turn.case.who, reply.id);
            let text = render(writer(turn, &state), reply);
            let draft = Draft::new(reply.id, thread.newest_comment, marked(&text, &state, reply));
            replies.writes.push(IssueWrite::Draft(Some(draft)));
            replies.drafted = Some(((**reply).clone(), text));
        }
        DraftChange::Discard if thread.draft.is_some() => {
            replies.writes.push(IssueWrite::Draft(None))
        }
        DraftChange::Discard | DraftChange::Keep => {}
    }
    replies
}

pub fn writer<'a>(turn: &'a Turn, state: &'a State) -> Writer<'a> {
    Writer { case: turn.case, reading: turn.reading, state }
}

/// An edit notifies nobody, so beside one the notices need a comment of their own.
fn new_replies(turn: &Turn) -> Vec<(Reply, String)> {
    let (writer, mut notices) = (writer(turn, &turn.state), turn.notices.clone());
    let mut new = Vec::new();
    if let Some(mut reply) = turn.comment.clone() {
        if turn.posts_reply() && turn.text.is_none() {
            reply.notices = Notices {
                has_duplicate: reply.notices.has_duplicate,
                ..std::mem::take(&mut notices)
            };
        }
        let text = turn.text.clone().unwrap_or_else(|| render(writer, &reply));
        new.push((reply, text));
    }
    if !notices.is_empty() {
        let to = notices.credential_of.clone().unwrap_or_else(|| turn.case.who.clone());
        let reply = Reply { notices, ..Reply::new(turn.state.sequence, to, Message::Notice) };
        let text = render(writer, &reply);
        new.push((reply, text));
    }
    new
}

/// Writes again each other comment of ours that holds words or claims which have been taken back.
fn replace_outdated(turn: &Turn, replies: &mut WrittenReplies) {
    let (thread, own) = (turn.case.thread, turn.comment.as_ref().map(|it| it.id));
    // The change counts as made only once the last write has landed, so these markers never win.
    let state = &State { sequence: 0, ..turn.state.clone() };
    for posted in thread.replies.iter().filter(|it| it.is_editable && Some(it.reply.id) != own) {
        let inquiry = thread.standing_inquiry(&posted.reply).cloned().unwrap_or_default();
        let is_tailored = posted.reply.is_tailored && !inquiry.digest.is_empty();
        let reply = Reply { is_tailored, inquiry, ..posted.reply.clone() };
        let text = turn.outdated.contains(&reply.id).then(|| render(writer(turn, state), &reply));
        match text.filter(|text| *text != posted.text) {
            Some(text) => {
                replies.writes.push(edit(posted, &text, state, &reply));
                (replies.shown, replies.is_visible) = (Some((reply, text)), true);
            }
            None if turn.has_outdated_markers => {
                replies.writes.push(edit(posted, &posted.text, state, &posted.reply))
            }
            None => {}
        }
    }
}

/// Having heard a bystander is not worth a write: hearing them again changes nothing.
fn is_worth_carrying(turn: &Turn) -> bool {
    let (before, after) = (&turn.case.state, &turn.state);
    let State { sequence, last_updated, others_through, .. } = *before;
    turn.case.thread.state.is_none()
        || *before != State { sequence, last_updated, others_through, ..after.clone() }
}

/// A change of state that says nothing goes into our newest marker.
fn carry(turn: &Turn, writes: &mut Vec<IssueWrite>) {
    let replies = &turn.case.thread.replies;
    let Some(newest) = replies.iter().rfind(|posted| posted.is_editable) else { return };
    let is_newest = |write: &mut IssueWrite| matches!(write, IssueWrite::Edit { reply, .. } if *reply == newest.reply.id);
    let replaced = writes.pop_if(is_newest);
    let marked = replaced.as_ref().and_then(|write| marker::find(write.body()?));
    let reply =
        marked.and_then(|it| it.state().ok()?.reply).unwrap_or_else(|| newest.reply.clone());
    writes.push(edit(newest, marked.map_or(&newest.text, |it| it.text), &turn.state, &reply));
}

fn edit(posted: &BotComment, text: &str, state: &State, reply: &Reply) -> IssueWrite {
    IssueWrite::Edit { reply: reply.id, comment: posted.position, body: marked(text, state, reply) }
}

fn marked(text: &str, state: &State, reply: &Reply) -> String {
    marker::append(text, &State { reply: Some(reply.clone()), ..state.clone() })
}
