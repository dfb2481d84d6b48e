//! Decides whether anything on the issue calls for a turn, and whose turn it is.

use std::collections::{BTreeMap, BTreeSet};

use super::cause::{AuthorsMove, Cause, Circumstances, MaintainerCommand, Trigger};
use super::labels::LabelNames;
use super::policy::Policy;
use super::state::State;
use super::thread::{Thread, ThreadComment};
use super::{orders, overheard, waiting};
use crate::github::issues::Reaction;
use crate::ids::{CommentId, Login};
use crate::repository::config::Config;
use crate::text::commands::{Command, CommandScope, Invocation};
use crate::time::Timestamp;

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
    labels: LabelNames<'a>,
    trigger: &'a Trigger,
    state: State,
}

impl<'a> Gate<'a> {
    pub fn new(thread: &'a Thread, policy: Policy<'a>, trigger: &'a Trigger) -> Self {
        let state = thread.state.clone().unwrap_or_default();
        Self { thread, config: policy.config, labels: LabelNames(policy), trigger, state }
    }

    pub fn next(&self, known: &Circumstances) -> Next {
        if let Some(cause) = self.event(known).filter(|_| known.is_first_turn) {
            return Next::Turn(cause);
        }
        let deleted = known.deleted.iter().filter(|id| !self.state.deleted_comments.contains(id));
        let deleted: Vec<_> = deleted.copied().collect();
        if !deleted.is_empty() {
            return Next::Turn(Cause::RepliesDeleted(deleted));
        }
        let ignored = self.ignored(known);
        let paused = ignored.or_else(|| paused(self.thread.comment_count(), &self.state));
        let urgent = ignored.is_none().then(|| self.stop().or_else(|| self.order(known))).flatten();
        // Rereading comes first, because any other turn would take the changed text as read.
        if let Some(who) = self.changed_text() {
            let is_awaited = urgent.is_some() || self.starts() || self.speakers().next().is_some();
            let is_open = paused.is_none() && !matches!(urgent, Some(Cause::Stop { .. }));
            return match known.rereading_resumes {
                Some(until) if !is_awaited => Next::Wait { who, until },
                _ => Next::Turn(Cause::Edit { who, is_open }),
            };
        }
        match (urgent, paused) {
            (Some(cause), _) => Next::Turn(cause),
            (None, Some(_)) if ignored.is_none() && known.awaited.is_some() => {
                Next::Turn(Cause::Overheard)
            }
            (None, Some(why)) => Next::Silence(why),
            (None, None) => self.next_in_conversation(known),
        }
    }

    fn next_in_conversation(&self, known: &Circumstances) -> Next {
        if self.starts() {
            return Next::Turn(Cause::Start);
        }
        // A maintainer's `/diagnose` is an order, and does not make them a participant.
        let speakers = self.speakers().filter(|(who, _)| {
            !known.maintainers.contains(who)
                || !overheard::is_bystander(self.thread, &self.state, who)
        });
        let speaker = speakers.min_by_key(|(who, unread)| (known.limited.get(who), unread[0].id));
        let wait = match speaker {
            Some((who, unread)) => match known.limited.get(who) {
                Some(&until) => Some(Next::Wait { who: who.clone(), until }),
                None => {
                    let diagnose = unread.iter().find(|one| one.says(Command::Diagnose));
                    let diagnose = diagnose.map(|comment| comment.id);
                    return Next::Turn(Cause::Comment { who: who.clone(), diagnose });
                }
            },
            None => None,
        };
        let other = self.overhears(known).then_some(Cause::Overheard);
        let other = other.or_else(|| self.timeout(known.now)).map(Next::Turn);
        other.or(wait).unwrap_or_else(|| Next::Silence(self.why_idle(known)))
    }

    /// The people whose role can change the turn, the most important first.
    pub fn people_to_check(&self) -> Vec<Login> {
        let issue = &self.thread.issue;
        let needs_role =
            |one: &Invocation| one.command.spec().is_some_and(|it| it.is_for_maintainers);
        let ordering = self.incoming().filter(|comment| comment.commands.iter().any(needs_role));
        let ordering = ordering.into_iter().chain(self.orders().rev().map(|(comment, _)| comment));
        let mut people: Vec<_> = ordering.map(|comment| &comment.author).collect();
        if !issue.is_locked && (!issue.is_closed || self.state.wait.has_closed) {
            let is_unknown = self.starts() && !issue.is_by_member && !issue.is_filed;
            people.extend((self.config.skip.maintainers || is_unknown).then_some(&issue.author));
            let has_turn = self.starts()
                || self.speakers().next().is_some()
                || self.changed_text().is_some()
                || self.unheard_bystanders().next().is_some();
            let bystanders = overheard::bystanders(self.thread, &self.state);
            let joiners = self.speakers().map(|(who, _)| who);
            let joiners =
                joiners.filter(|who| overheard::is_bystander(self.thread, &self.state, who));
            // An opening turn that has waited reads the comments that came meanwhile.
            let unheard =
                self.unheard_by_others().filter(|_| self.starts() || self.has_conversation());
            let others = unheard.chain(joiners).chain(bystanders);
            people.extend(others.filter(|_| has_turn));
        }
        let mut seen = BTreeSet::new();
        people.into_iter().filter(|who| seen.insert(*who)).cloned().collect()
    }

    /// Who wrote the comment that triggered this job.
    pub fn commenter(&self) -> Option<&Login> {
        self.incoming().map(|comment| &comment.author)
    }

    /// What the author has just done, if the issue was waiting for them when it had `labels_then`.
    pub fn awaited(&self, labels_then: &[String]) -> Option<AuthorsMove> {
        let is_awaited = self.state.wait.has_closed || self.labels.has_needs_info(labels_then);
        match self.trigger {
            Trigger::Commented(_) if is_awaited => Some(AuthorsMove::Comment(self.incoming()?.id)),
            Trigger::Edited if is_awaited => Some(AuthorsMove::Addition),
            _ => None,
        }
    }

    /// With a personal token, our own comments come back to us as a person's.
    pub fn is_echo(&self) -> bool {
        let (Trigger::Commented(id) | Trigger::CommentChanged(id)) = self.trigger else {
            return false;
        };
        self.thread.replies.iter().any(|posted| !posted.is_draft && posted.position == *id)
    }

    /// How we show whether we take the commands in the comment that triggered this job.
    pub fn reaction(&self, known: &Circumstances) -> Option<(CommentId, Reaction)> {
        let comment = self.incoming()?;
        let is_maintainer = known.maintainers.contains(&comment.author);
        // Only the hand-off knows whether there is a tracker to make a ticket in.
        let is_ours = |one: &&Invocation| one.command != Command::Ticket || !is_maintainer;
        let mut commands = comment.commands.iter().filter(is_ours).peekable();
        commands.peek()?;
        let is_taken = commands.all(|invocation| self.takes(invocation, comment, known));
        Some((comment.id, if is_taken { Reaction::ThumbsUp } else { Reaction::Confused }))
    }

    fn takes(&self, invocation: &Invocation, from: &ThreadComment, known: &Circumstances) -> bool {
        let (who, issue) = (&from.author, &self.thread.issue);
        let is_allowed = invocation.command.spec().is_some_and(|spec| {
            spec.scope == CommandScope::Issues
                && (!spec.is_for_maintainers || known.maintainers.contains(who))
        });
        let comment_count = self.thread.comment_count();
        let has_effect = match invocation.command {
            Command::Stop => {
                !overheard::is_bystander(self.thread, &self.state, who)
                    || self.unread().contains_key(who)
            }
            Command::Diagnose => {
                paused(comment_count, &self.state).is_none()
                    && !self.config.skip.author(who.as_str())
            }
            Command::Help => paused(comment_count, &self.state).is_none(),
            Command::Finalize | Command::LoopAgain => comment_count < MAX_COMMENTS,
            _ => orders::is_whole(invocation, issue),
        };
        let was_obeyed = self.state.ordered_through == from.id;
        is_allowed && (was_obeyed || (has_effect && self.ignored(known).is_none()))
    }

    fn incoming(&self) -> Option<&'a ThreadComment> {
        let Trigger::Commented(id) = self.trigger else { return None };
        self.thread.comment(*id)
    }

    /// A turn that only the trigger can tell us of.
    fn event(&self, known: &Circumstances) -> Option<Cause> {
        let issue = &self.thread.issue;
        let is_labeled = self.labels.has_needs_info(&issue.labels);
        if *self.trigger == Trigger::Closed {
            let is_due = issue.is_closed && (self.thread.state.is_some() || is_labeled);
            return (is_due && self.skipped(known).is_none()).then_some(Cause::Closed);
        }
        let cause = match self.trigger {
            Trigger::Reopened if self.thread.state.is_some() && !self.starts() => Cause::Reopened,
            Trigger::Labeled(label) if self.is_news(label) => Cause::Labeled(label.clone()),
            _ => {
                let comment = self.incoming().filter(|comment| comment.says(Command::Help))?;
                Cause::Help { who: comment.author.clone() }
            }
        };
        self.ignored(known).is_none().then_some(cause)
    }

    /// Whether a person's label starts a wait, or corrects what we think of the issue.
    fn is_news(&self, label: &String) -> bool {
        let (issue, state) = (&self.thread.issue, &self.state);
        let is_on = issue.labels.contains(label) || issue.issue_type.as_ref() == Some(label);
        let corrects = state.category.is_some_and(|category| {
            self.labels.kind_of(label).is_some_and(|kind| kind != category.kind())
                || self.labels.severity_of(label).is_some()
        });
        let starts_wait = self.config.unanswered.is_on() && self.labels.is_needs_info(label);
        is_on && !state.labels.is_ours(label) && (corrects || starts_wait)
    }

    fn ignored(&self, known: &Circumstances) -> Option<&'static str> {
        let is_answered = self.state.wait.has_closed && known.awaited.is_some();
        let is_closed = self.thread.issue.is_closed && !is_answered;
        is_closed.then_some("The issue is closed.").or_else(|| self.skipped(known))
    }

    /// Why we leave the issue alone, open or closed.
    pub fn skipped(&self, known: &Circumstances) -> Option<&'static str> {
        let (issue, skip) = (&self.thread.issue, &self.config.skip);
        let is_maintainers = skip.maintainers && known.maintainers.contains(&issue.author);
        let is_by_bot =
            issue.is_by_bot || issue.author.is_app() || self.config.is_bot(issue.author.as_str());
        [
            (issue.is_pull_request, "It is a pull request."),
            (issue.author == Login::ghost(), "The author's account is deleted."),
            (issue.is_locked, "The issue is locked."),
            (is_by_bot && !issue.is_filed, "A bot opened the issue."),
            (skip.author(issue.author.as_str()), "The configuration skips this author."),
            (is_maintainers && !issue.is_filed, "The configuration skips maintainers' issues."),
            (issue.labels.iter().any(|one| skip.label(one)), "The configuration skips a label."),
        ]
        .into_iter()
        .find_map(|(applies, why)| applies.then_some(why))
    }

    /// Whose case rests on text that has changed.
    fn changed_text(&self) -> Option<Login> {
        let mut witnesses = self.state.witnesses.iter();
        if self.thread.is_issue_edited()
            || witnesses.any(|(id, read)| self.thread.is_edited(Some(*id), read))
        {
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

    fn starts(&self) -> bool {
        matches!(self.trigger, Trigger::Opened | Trigger::Reopened)
            && self.thread.damaged.is_empty()
            && !self.has_conversation()
            // If we have waited on a maintainer's behalf, the issue is in their hands.
            && (*self.trigger == Trigger::Opened || self.thread.replies.is_empty())
    }

    fn overhears(&self, known: &Circumstances) -> bool {
        let is_comment = matches!(self.trigger, Trigger::Commented(_) | Trigger::CommentChanged(_));
        let is_exposed = is_comment
            && known.is_first_turn
            && overheard::credential_owner(self.thread, &self.state, false).is_some();
        let orders_correction = known.is_first_turn
            && self.incoming().is_some_and(|comment| {
                (comment.says(Command::Kind) || comment.says(Command::Severity))
                    && known.maintainers.contains(&comment.author)
                    && comment.id > self.state.overheard_through
            });
        is_exposed
            || orders_correction
            || known.awaited.is_some()
            || self.unheard_bystanders().next().is_some()
    }

    /// Those who have written since the last turn of a conversation that is not theirs.
    fn unheard_bystanders(&self) -> impl Iterator<Item = &'a Login> {
        let has_conversation = self.has_conversation();
        self.unheard_by_others().filter(move |_| has_conversation)
    }

    /// The writers of new comments who are neither the author nor participants, the latest first.
    fn unheard_by_others(&self) -> impl Iterator<Item = &'a Login> {
        let writers = overheard::unheard(self.thread, &self.state).rev().map(|it| &it.author);
        writers.filter(|who| overheard::is_bystander(self.thread, &self.state, who))
    }

    fn has_conversation(&self) -> bool {
        self.state.conversation(&self.thread.issue.author).is_some()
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
            && (comment.says(Command::Diagnose)
                && !self.config.skip.author(comment.author.as_str())
                || is_by_author && (follows_damage || comment.says(Command::Stop)))
    }

    /// Those who are owed a turn.
    fn speakers(&self) -> impl Iterator<Item = (&'a Login, Vec<&'a ThreadComment>)> {
        self.unread().into_iter().filter(|(who, unread)| match last_switch(unread) {
            Some((_, command)) => command == Command::Diagnose,
            None => !self.is_stopped(who),
        })
    }

    fn stop(&self) -> Option<Cause> {
        self.unread().into_iter().find_map(|(who, unread)| {
            let (through, command) = last_switch(&unread)?;
            (command == Command::Stop && !self.is_stopped(who))
                .then(|| Cause::Stop { who: who.clone(), through })
        })
    }

    fn order(&self, known: &Circumstances) -> Option<Cause> {
        let mut orders = self.orders();
        let is_paused = paused(self.thread.comment_count(), &self.state).is_some();
        let written = orders.find(|(comment, order)| {
            known.maintainers.contains(&comment.author)
                && !(is_paused && *order == MaintainerCommand::Diagnose)
        });
        match (written, self.trigger) {
            (Some((comment, order)), _) => {
                Some(Cause::Command { order, comment: Some(comment.id) })
            }
            (None, &Trigger::Dashboard { order, at }) if self.state.ordered_at < Some(at) => {
                // A second click, with nothing said since the first, asks for no second round.
                let is_repeated = order == MaintainerCommand::LoopAgain
                    && self.state.is_round_granted
                    && self.thread.comments.iter().all(|it| it.id <= self.state.ordered_through);
                (!is_repeated).then_some(Cause::Command { order, comment: None })
            }
            _ => None,
        }
    }

    fn orders(&self) -> impl DoubleEndedIterator<Item = (&'a ThreadComment, MaintainerCommand)> {
        let (thread, obeyed) = (self.thread, self.state.ordered_through);
        let incoming = self.incoming().map(|comment| comment.id);
        let new = thread.comments.iter().filter(move |comment| comment.id > obeyed);
        new.filter_map(move |comment| Some((comment, orders::order(comment, &thread.issue)?)))
            .filter(move |(comment, order)| match order {
                // An old order to close must not close an issue that has been reopened since.
                MaintainerCommand::Duplicate(_) => {
                    incoming == Some(comment.id)
                        || (*self.trigger == Trigger::Opened && self.starts())
                }
                MaintainerCommand::Diagnose => {
                    overheard::is_bystander(thread, &self.state, &comment.author)
                }
                _ => true,
            })
    }

    fn timeout(&self, now: Timestamp) -> Option<Cause> {
        let is_labeled = self.labels.has_needs_info(&self.thread.issue.labels);
        let (at, deadline) = waiting::next_deadline(&self.state, self.config, is_labeled)?;
        (at <= now).then_some(Cause::Timeout(deadline))
    }

    /// Why the comment that triggered this job gets no answer.
    pub fn why_idle(&self, known: &Circumstances) -> &'static str {
        let is_refused = |comment: &ThreadComment| {
            let mut specs = comment.commands.iter().filter_map(|one| one.command.spec());
            specs.any(|spec| spec.is_for_maintainers)
                && !known.maintainers.contains(&comment.author)
        };
        let is_unclear = |one: &Invocation| {
            one.command == Command::Unknown || !orders::is_whole(one, &self.thread.issue)
        };
        match self.incoming() {
            Some(comment) if is_refused(comment) => {
                "Only those with write access or the triage role can give that command."
            }
            Some(comment) if comment.commands.iter().any(is_unclear) => {
                "The command is unknown, or lacks its argument."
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

/// The last `/stop` or `/diagnose` among `comments`.
fn last_switch(comments: &[&ThreadComment]) -> Option<(CommentId, Command)> {
    comments.iter().rev().find_map(|comment| {
        let switch = [Command::Stop, Command::Diagnose].into_iter().find(|it| comment.says(*it));
        Some((comment.id, switch?))
    })
}

/// Why we may post nothing for now, on an issue where we have written `comment_count` comments.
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
