//! Decides whether anything on the issue calls for a turn, and whose turn it is.

use std::collections::BTreeMap;

use super::cause::{Cause, Circumstances, MaintainerCommand, Trigger};
use super::stage::Stage;
use super::state::{Conversation, State};
use super::thread::{Thread, ThreadComment};
use crate::ids::{CommentId, Login};
use crate::repository::config::Config;
use crate::text::commands::Command;
use crate::time::{DAY, Timestamp};

/// After this many comments of ours, an issue waits for a maintainer's `/bot loop-again`.
pub const COMMENTS_BEFORE_PAUSE: usize = 10;
pub const MAX_COMMENTS: usize = 20;

/// What the job does next.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Turn(Cause),
    /// `who` is over the hourly limit. What they write until then is read together.
    Wait {
        who: Login,
        until: Timestamp,
    },
    Silence(&'static str),
}

pub struct Gate<'a> {
    thread: &'a Thread,
    config: &'a Config,
    trigger: &'a Trigger,
    state: State,
}

impl<'a> Gate<'a> {
    pub fn new(thread: &'a Thread, config: &'a Config, trigger: &'a Trigger) -> Self {
        Self { thread, config, trigger, state: thread.state.clone().unwrap_or_default() }
    }

    pub fn next(&self, known: &Circumstances) -> Next {
        let deleted = known.deleted.iter().filter(|id| !self.state.deleted_comments.contains(id));
        let deleted: Vec<_> = deleted.copied().collect();
        if !deleted.is_empty() {
            return Next::Turn(Cause::RepliesDeleted(deleted));
        }
        let ignored = self.ignored(known);
        let paused = ignored.or_else(|| paused(self.thread.comment_count(), &self.state));
        let urgent = ignored.is_none().then(|| self.stop().or_else(|| self.order(known))).flatten();
        // Rereading comes first, because any other turn would take the changed text as read.
        if let Some(who) = self.changed_text(ignored.is_none()) {
            let is_awaited =
                urgent.is_some() || self.start().is_some() || self.speakers().next().is_some();
            let is_open = paused.is_none() && !matches!(urgent, Some(Cause::Stop { .. }));
            return match known.rereading_resumes {
                Some(until) if !is_awaited => Next::Wait { who, until },
                _ => Next::Turn(Cause::Edit { who, is_open }),
            };
        }
        match (urgent, paused) {
            (Some(cause), _) => Next::Turn(cause),
            (None, Some(why)) => Next::Silence(why),
            (None, None) => self.next_in_conversation(known),
        }
    }

    fn next_in_conversation(&self, known: &Circumstances) -> Next {
        if let Some(cause) = self.start() {
            return Next::Turn(cause);
        }
        let mut speakers: Vec<_> = self.speakers().collect();
        speakers.sort_by_key(|(who, unread)| (known.limited.get(who), unread[0].id));
        match speakers.first() {
            Some(&(who, ref unread)) => match known.limited.get(who) {
                Some(&until) => self
                    .lapse(known.now)
                    .map_or_else(|| Next::Wait { who: who.clone(), until }, Next::Turn),
                None => {
                    let diagnose =
                        unread.iter().find(|one| one.command() == Some(Command::Diagnose));
                    Next::Turn(Cause::Comment {
                        who: who.clone(),
                        diagnose: diagnose.map(|c| c.id),
                    })
                }
            },
            None => self.lapse(known.now).map_or(Next::Silence(self.why_idle()), Next::Turn),
        }
    }

    /// The people whose permissions can change the turn, the most important first.
    pub fn people_to_check(&self) -> Vec<Login> {
        let issue = &self.thread.issue;
        if issue.is_closed || issue.is_locked {
            return Vec::new();
        }
        let author = self.config.skip.maintainers.then_some(&issue.author);
        let ordering = self.orders().rev().map(|(comment, _)| &comment.author);
        let has_turn = self.start().is_some()
            || self.speakers().next().is_some()
            || self.changed_text(true).is_some();
        let bystanders = self.bystanders().filter(|_| has_turn);
        let mut seen = std::collections::BTreeSet::new();
        let people = author.into_iter().chain(ordering).chain(bystanders);
        people.filter(|who| seen.insert(*who)).cloned().collect()
    }

    /// Whether a maintainer who is no participant has joined since we last obeyed one.
    pub fn has_maintainer(&self, known: &Circumstances) -> bool {
        self.bystanders().any(|who| known.maintainers.contains(who))
    }

    /// Who wrote the comment that triggered this job.
    pub fn commenter(&self) -> Option<&Login> {
        self.incoming().map(|comment| &comment.author)
    }

    /// Whether a comment of our own triggered this job.
    pub fn is_echo(&self) -> bool {
        let (Trigger::Commented(id) | Trigger::CommentChanged(id)) = self.trigger else {
            return false;
        };
        self.thread.replies.iter().any(|posted| !posted.is_draft && posted.position == *id)
    }

    fn incoming(&self) -> Option<&ThreadComment> {
        let Trigger::Commented(id) = self.trigger else { return None };
        self.thread.comments.iter().find(|comment| comment.id == *id)
    }

    fn bystanders(&self) -> impl Iterator<Item = &Login> {
        let counts = !self.config.keep_asking_after_maintainer;
        let comments = self.thread.comments.iter().rev();
        comments
            .filter(move |comment| counts && comment.id > self.state.ordered_through)
            .filter(|comment| comment.commands.is_empty())
            .map(|comment| &comment.author)
            .filter(|who| **who != self.thread.issue.author)
            .filter(|who| self.state.conversation(who).is_none())
    }

    fn ignored(&self, known: &Circumstances) -> Option<&'static str> {
        let (issue, skip) = (&self.thread.issue, &self.config.skip);
        let is_maintainers = skip.maintainers && known.maintainers.contains(&issue.author);
        [
            (issue.is_pull_request, "It is a pull request."),
            (issue.author == Login::ghost(), "The author's account is deleted."),
            (issue.is_closed, "The issue is closed."),
            (issue.is_locked, "The issue is locked."),
            (
                !issue.is_filed && (issue.is_by_bot || issue.author.is_app()),
                "A bot opened the issue.",
            ),
            (skip.author(issue.author.as_str()), "The configuration skips this author."),
            (is_maintainers, "The configuration skips maintainers' issues."),
            (issue.labels.iter().any(|one| skip.label(one)), "The configuration skips a label."),
        ]
        .into_iter()
        .find_map(|(applies, why)| applies.then_some(why))
    }

    fn changed_text(&self, with_issue: bool) -> Option<Login> {
        if with_issue && self.thread.is_issue_edited() {
            return Some(self.thread.issue.author.clone());
        }
        let mut conversations = self.state.user_conversations.iter();
        let changed = conversations.find(|(who, one)| {
            let through = one.last_handled_comment;
            one.digest
                .as_ref()
                .is_some_and(|read| self.thread.are_comments_edited(who, through, read))
        });
        changed.map(|(who, _)| who.clone())
    }

    fn start(&self) -> Option<Cause> {
        let author = &self.thread.issue.author;
        let is_reopened = *self.trigger == Trigger::Reopened;
        let is_due = match self.state.conversation(author) {
            Some(one) => is_reopened && !self.state.was_reopened && self.may_restart(one),
            None if self.thread.damaged.is_empty() => {
                is_reopened || *self.trigger == Trigger::Opened
            }
            None => false,
        };
        is_due.then_some(Cause::Start { is_reopened })
    }

    fn may_restart(&self, author: &Conversation) -> bool {
        // The .NET bot's marker does not tell a `/stop` from any other end, but their comments do.
        let comments = self.thread.comments_by(&self.thread.issue.author);
        let said_stop = self.last_switch(comments).is_some_and(|(_, one)| one == Command::Stop);
        !author.is_stopped() && !said_stop && author.stage() != Stage::Confidential
    }

    /// Everyone whom we hear, with their comments that we have not handled.
    fn unread(&self) -> BTreeMap<&'a Login, Vec<&'a ThreadComment>> {
        let mut unread: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for comment in &self.thread.comments {
            let who = &comment.author;
            let is_heard = match self.state.conversation(who) {
                Some(one) => comment.id > one.last_handled_comment,
                None => unread.contains_key(who) || self.opens_conversation(comment),
            };
            if is_heard {
                unread.entry(who).or_default().push(comment);
            }
        }
        unread
    }

    fn opens_conversation(&self, comment: &ThreadComment) -> bool {
        let is_by_author = comment.author == self.thread.issue.author;
        let follows_damage = self.thread.damaged.last().is_some_and(|(id, _)| *id < comment.id);
        comment.id > self.state.settled_through
            && (comment.command() == Some(Command::Diagnose)
                && !self.config.skip.author(comment.author.as_str())
                || is_by_author && (follows_damage || comment.command() == Some(Command::Stop)))
    }

    /// Those who are owed a turn.
    fn speakers(&self) -> impl Iterator<Item = (&'a Login, Vec<&'a ThreadComment>)> {
        self.unread().into_iter().filter(|(who, unread)| {
            match self.last_switch(unread.iter().copied()) {
                Some((_, command)) => command == Command::Diagnose,
                None => !self.is_stopped(who),
            }
        })
    }

    fn stop(&self) -> Option<Cause> {
        self.unread().into_iter().find_map(|(who, unread)| {
            let (through, command) = self.last_switch(unread.into_iter())?;
            (command == Command::Stop && !self.is_stopped(who))
                .then(|| Cause::Stop { who: who.clone(), through })
        })
    }

    /// The last `/stop` or `/diagnose` among `comments`.
    fn last_switch<'c>(
        &self,
        comments: impl Iterator<Item = &'c ThreadComment>,
    ) -> Option<(CommentId, Command)> {
        comments
            .filter_map(|comment| Some((comment.id, comment.command()?)))
            .filter(|(_, command)| matches!(command, Command::Stop | Command::Diagnose))
            .last()
    }

    fn order(&self, known: &Circumstances) -> Option<Cause> {
        let mut orders = self.orders();
        let written = orders.find(|(comment, _)| known.maintainers.contains(&comment.author));
        match (written, self.trigger) {
            (Some((comment, order)), _) => {
                Some(Cause::Command { order, comment: Some(comment.id) })
            }
            (None, &Trigger::Dashboard { order, at }) if self.state.ordered_at < Some(at) => {
                Some(Cause::Command { order, comment: None })
            }
            _ => None,
        }
    }

    fn orders(&self) -> impl DoubleEndedIterator<Item = (&'a ThreadComment, MaintainerCommand)> {
        let obeyed = self.state.ordered_through;
        let new = self.thread.comments.iter().filter(move |comment| comment.id > obeyed);
        new.filter_map(|comment| match comment.command()? {
            Command::Finalize => Some((comment, MaintainerCommand::Finalize)),
            Command::LoopAgain => Some((comment, MaintainerCommand::LoopAgain)),
            _ => None,
        })
    }

    fn lapse(&self, now: Timestamp) -> Option<Cause> {
        (lapses_at(&self.state, self.config)? <= now).then_some(Cause::Timeout)
    }

    fn why_idle(&self) -> &'static str {
        match self.incoming() {
            Some(comment) if self.orders().any(|(order, _)| order.id == comment.id) => {
                "Only those with write access can give `/bot` commands."
            }
            Some(comment) if self.is_stopped(&comment.author) => "They have said `/stop`.",
            _ if self.thread.state.is_none() => "There is no conversation on this issue.",
            Some(comment) if self.state.conversation(&comment.author).is_none() => {
                "The commenter is not the author and has not said `/diagnose`."
            }
            _ => "Nothing is new since the last turn.",
        }
    }

    fn is_stopped(&self, who: &Login) -> bool {
        self.state.conversation(who).is_some_and(|one| one.is_stopped())
    }
}

/// Why we may post nothing for now, on an issue where we have written `spoken` comments.
pub fn paused(comment_count: usize, state: &State) -> Option<&'static str> {
    match comment_count {
        _ if state.is_halted => Some("A comment of ours was deleted, so we stay off this issue."),
        MAX_COMMENTS.. => Some("We have written twenty comments here, which is the end."),
        COMMENTS_BEFORE_PAUSE.. if !state.is_extended => {
            Some("We have written ten comments here, and wait for `/bot loop-again`.")
        }
        _ => None,
    }
}

/// When our questions to the author run out of time, if any are open.
pub fn lapses_at(state: &State, config: &Config) -> Option<Timestamp> {
    let author = state.conversation(&state.issue_author)?;
    // Without a digest it is still the .NET bot's conversation, and its silence is not ours to end.
    (author.is_awaited() && author.digest.is_some())
        .then(|| author.last_interaction + DAY * u32::from(config.limits.needs_info_days))
}
