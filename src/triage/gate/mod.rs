//! Decides whether anything on the issue calls for a turn, and whose turn it is.

mod reaction;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::case::{AuthorsMove, Lookups};
use super::commands;
use super::event::{MaintainerCommand, Trigger, TurnEvent};
use super::labels::LabelNames;
use super::policy::Policy;
use super::state::{Pause, State};
use super::thread::{Thread, ThreadComment};
use super::wait::Wait;
use crate::ids::{CommentId, Login};
use crate::repository::config::Config;
use crate::repository::taxonomy::Category;
use crate::research::marks_vulnerability;
use crate::text::commands::{Command, Invocation};
use crate::time::{DAY, Timestamp};

/// A command whose webhook was lost is obeyed at a later event, up to this long after. One that was
/// left on a closed issue must not be obeyed when that is reopened.
const COMMAND_LASTS: Duration = DAY;

/// What the job does next.
#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    Turn(TurnEvent),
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

    pub fn next(&self, known: &Lookups) -> Next {
        if known.is_first_turn
            && let Some(event) = self.event(known)
        {
            return Next::Turn(event);
        }
        let deleted = known.deleted.iter().filter(|id| !self.state.deleted_comments.contains(id));
        let deleted: Vec<_> = deleted.copied().collect();
        if !deleted.is_empty() {
            return Next::Turn(TurnEvent::RepliesDeleted(deleted));
        }
        let ignored = self.ignored(known);
        let paused = ignored.or_else(|| self.pause().map(Pause::reason));
        let urgent =
            ignored.is_none().then(|| self.stop().or_else(|| self.command(known))).flatten();
        // Rereading comes first, because any other turn would take the changed text as read.
        if let Some(who) = self.changed_text() {
            let is_awaited = urgent.is_some() || self.starts() || self.speakers().next().is_some();
            let may_reply = paused.is_none() && !matches!(urgent, Some(TurnEvent::Stop { .. }));
            return match known.rereading_resumes {
                Some(until) if !is_awaited => Next::Wait { who, until },
                _ => Next::Turn(TurnEvent::Edit { who, may_reply }),
            };
        }
        match (urgent, paused) {
            (Some(event), _) => Next::Turn(event),
            (None, Some(_)) if ignored.is_none() && known.authors_move.is_some() => {
                Next::Turn(TurnEvent::OtherComment)
            }
            (None, Some(why)) => Next::Silence(why),
            (None, None) => self.next_in_conversation(known),
        }
    }

    fn next_in_conversation(&self, known: &Lookups) -> Next {
        if self.starts() {
            return Next::Turn(TurnEvent::Opened);
        }
        // A maintainer's `/diagnose` is a command, and does not make them a participant.
        let speakers = self.speakers().filter(|(who, _)| {
            !known.maintainers.contains(who) || !self.thread.is_bystander(&self.state, who)
        });
        let speaker = speakers.min_by_key(|(who, unread)| (known.limited.get(who), unread[0].id));
        let wait = match speaker {
            Some((who, unread)) => match known.limited.get(who) {
                Some(&until) => Some(Next::Wait { who: who.clone(), until }),
                None => {
                    let diagnose = unread.iter().find(|one| one.says(Command::Diagnose));
                    let diagnose = diagnose.map(|comment| comment.id);
                    return Next::Turn(TurnEvent::Comment { who: who.clone(), diagnose });
                }
            },
            None => None,
        };
        let other = self.hears_others(known).then_some(TurnEvent::OtherComment);
        let other = other.or_else(|| self.timeout(known.now)).map(Next::Turn);
        other.or(wait).unwrap_or_else(|| Next::Silence(self.why_idle(known)))
    }

    /// The people whose role can change the turn, the most important first.
    pub fn people_to_check(&self) -> Vec<Login> {
        let issue = &self.thread.issue;
        let needs_role =
            |one: &Invocation| one.command.spec().is_some_and(|it| it.is_for_maintainers);
        let commanding = self.incoming().filter(|comment| comment.commands.iter().any(needs_role));
        let commanding =
            commanding.into_iter().chain(self.commands().rev().map(|(comment, _)| comment));
        let mut people: Vec<_> = commanding.map(|comment| &comment.author).collect();
        if !issue.is_locked && (!issue.is_closed || self.state.wait == Wait::Closed) {
            let is_unknown = self.starts() && !issue.is_by_member && !issue.is_filed;
            people.extend((self.config.skip.maintainers || is_unknown).then_some(&issue.author));
            let has_turn = self.starts()
                || self.speakers().next().is_some()
                || self.changed_text().is_some()
                || self.unheard_bystanders().next().is_some();
            let bystanders = self.thread.bystanders(&self.state);
            let joiners = self.speakers().map(|(who, _)| who);
            let joiners = joiners.filter(|who| self.thread.is_bystander(&self.state, who));
            if has_turn {
                people.extend(self.unheard_by_others().chain(joiners).chain(bystanders));
            }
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
        let is_awaited = self.state.wait == Wait::Closed || self.labels.has_needs_info(labels_then);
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

    fn incoming(&self) -> Option<&'a ThreadComment> {
        let Trigger::Commented(id) = self.trigger else { return None };
        self.thread.comment(*id)
    }

    /// A turn that only the trigger can tell us of.
    fn event(&self, known: &Lookups) -> Option<TurnEvent> {
        let issue = &self.thread.issue;
        let is_labeled = self.labels.has_needs_info(&issue.labels);
        if *self.trigger == Trigger::Closed {
            let is_due = issue.is_closed && (self.thread.state.is_some() || is_labeled);
            return (is_due && self.skipped(known).is_none()).then_some(TurnEvent::Closed);
        }
        if let Trigger::QuoteWithdrawn(url) = self.trigger {
            return self.thread.state.is_some().then(|| TurnEvent::QuoteWithdrawn(url.clone()));
        }
        let event = match self.trigger {
            Trigger::DraftPosted(reply) => TurnEvent::DraftPosted(*reply),
            Trigger::Reopened if self.thread.state.is_some() && !self.starts() => {
                TurnEvent::Reopened
            }
            Trigger::Labeled(label) if self.is_news(label) => TurnEvent::Labeled(label.clone()),
            _ => {
                let comment = self.incoming().filter(|comment| comment.says(Command::Help))?;
                TurnEvent::Help { who: comment.author.clone() }
            }
        };
        self.ignored(known).is_none().then_some(event)
    }

    /// Whether a person's label starts a wait, corrects what we think of the issue, or marks a
    /// vulnerability.
    fn is_news(&self, label: &String) -> bool {
        let (issue, state) = (&self.thread.issue, &self.state);
        let is_on = issue.labels.contains(label) || issue.issue_type.as_ref() == Some(label);
        // A label that agrees with a guess of ours settles it, which hand-off waits for.
        let ruled = state.ruling.category.map(Category::kind);
        let corrects = state.category.is_some()
            && (self.labels.kind_of(label).is_some_and(|kind| Some(kind) != ruled)
                || self.labels.severity_of(label).is_some());
        let starts_wait = self.config.unanswered.is_on() && self.labels.is_needs_info(label);
        is_on
            && !state.labels.is_ours(label)
            && (corrects || starts_wait || marks_vulnerability(label))
    }

    fn ignored(&self, known: &Lookups) -> Option<&'static str> {
        let is_answered = self.state.wait == Wait::Closed && known.authors_move.is_some();
        let is_closed = self.thread.issue.is_closed && !is_answered;
        is_closed.then_some("The issue is closed.").or_else(|| self.skipped(known))
    }

    /// Why we leave the issue alone, open or closed.
    pub fn skipped(&self, known: &Lookups) -> Option<&'static str> {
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
        let mut drawn_on = self.state.bystander_comments.iter();
        if self.thread.is_issue_edited()
            || drawn_on.any(|(id, read)| self.thread.is_edited(Some(*id), read))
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

    fn hears_others(&self, known: &Lookups) -> bool {
        let is_comment = matches!(self.trigger, Trigger::Commented(_) | Trigger::CommentChanged(_));
        let is_exposed = is_comment
            && known.is_first_turn
            && self.thread.credential_owner(&self.state, false).is_some();
        let corrects = known.is_first_turn
            && self.incoming().is_some_and(|comment| {
                (comment.says(Command::Kind) || comment.says(Command::Severity))
                    && known.maintainers.contains(&comment.author)
                    && comment.id > self.state.others_through
            });
        is_exposed
            || corrects
            || known.authors_move.is_some()
            || self.unheard_bystanders().next().is_some()
    }

    /// Those who have written since the last turn of a conversation or a wait that is not theirs.
    fn unheard_bystanders(&self) -> impl Iterator<Item = &'a Login> {
        let is_followed = self.has_conversation() || self.state.wait.since().is_some();
        is_followed.then(|| self.unheard_by_others()).into_iter().flatten()
    }

    /// The writers of new comments who are neither the author nor participants, the latest first.
    fn unheard_by_others(&self) -> impl Iterator<Item = &'a Login> {
        let writers = self.thread.unheard(&self.state).rev().map(|it| &it.author);
        writers.filter(|who| self.thread.is_bystander(&self.state, who))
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

    fn stop(&self) -> Option<TurnEvent> {
        self.unread().into_iter().find_map(|(who, unread)| {
            let (through, command) = last_switch(&unread)?;
            (command == Command::Stop && !self.is_stopped(who))
                .then(|| TurnEvent::Stop { who: who.clone(), through })
        })
    }

    fn command(&self, known: &Lookups) -> Option<TurnEvent> {
        let is_due = |(comment, command): &(&ThreadComment, MaintainerCommand)| {
            let is_incoming = self.incoming().is_some_and(|it| it.id == comment.id);
            known.maintainers.contains(&comment.author)
                && (is_incoming || known.now.since(comment.created_at) < COMMAND_LASTS)
                && !(self.pause().is_some() && *command == MaintainerCommand::Diagnose)
        };
        match (self.commands().find(is_due), self.trigger) {
            (Some((comment, command)), _) => Some(TurnEvent::Command {
                command,
                comment: Some(comment.id),
                at: comment.created_at,
            }),
            (None, Trigger::Dashboard { command, at }) if self.state.commanded_at < Some(*at) => {
                // A second click, with nothing said since the first, asks for no second round.
                let is_repeated = *command == MaintainerCommand::LoopAgain
                    && self.state.is_round_granted
                    && self.thread.comments.iter().all(|it| it.id <= self.state.commands_through);
                (!is_repeated).then(|| TurnEvent::Command {
                    command: command.clone(),
                    comment: None,
                    at: *at,
                })
            }
            _ => None,
        }
    }

    fn commands(&self) -> impl DoubleEndedIterator<Item = (&'a ThreadComment, MaintainerCommand)> {
        let (thread, obeyed) = (self.thread, self.state.commands_through);
        let incoming = self.incoming().map(|comment| comment.id);
        let new = thread.comments.iter().filter(move |comment| comment.id > obeyed);
        new.filter_map(move |comment| {
            Some((comment, commands::of_comment(comment, &thread.issue)?))
        })
        .filter(move |(comment, command)| match command {
            // An old command to close must not close an issue that has been reopened since.
            MaintainerCommand::Duplicate(_) => {
                incoming == Some(comment.id) || (*self.trigger == Trigger::Opened && self.starts())
            }
            MaintainerCommand::Diagnose => thread.is_bystander(&self.state, &comment.author),
            _ => true,
        })
    }

    fn timeout(&self, now: Timestamp) -> Option<TurnEvent> {
        let is_labeled = self.labels.has_needs_info(&self.thread.issue.labels);
        let (at, deadline) = self.state.next_deadline(self.config, is_labeled)?;
        (at <= now).then_some(TurnEvent::Timeout(deadline))
    }

    fn pause(&self) -> Option<Pause> {
        self.state.pause(self.thread.comment_count())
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
