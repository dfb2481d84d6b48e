//! What people have done on an issue, and which of its needs that has met.

use super::need::{InboxNeed, IssueNeeds};
use crate::github::issues::{Issue, IssueEvent};
use crate::ids::Login;
use crate::repository::taxonomy::Severity;
use crate::text::commands::commands;
use crate::time::Timestamp;
use crate::triage::marker;
use crate::triage::state::State;

/// Each is a request to GitHub, made again whenever the entry is shown.
const MAX_ROLES_ASKED: usize = 3;
const OUR_TAG: &str = "<!-- concierge:";

pub struct IssueActivity<'a> {
    pub issue: &'a Issue,
    pub events: &'a [IssueEvent],
    /// Our own login.
    pub bot: &'a Login,
}

impl IssueActivity<'_> {
    pub fn of_kind(&self, kind: &str) -> impl DoubleEndedIterator<Item = &IssueEvent> {
        self.events.iter().filter(move |event| event.event == kind)
    }

    /// With a personal token a person shares our login, so a marker tells our comments from theirs.
    pub fn comments(&self) -> impl DoubleEndedIterator<Item = &IssueEvent> {
        self.of_kind("commented").filter(|comment| {
            let is_marked = comment.body.contains(OUR_TAG) || marker::find(&comment.body).is_some();
            !(comment.actor.is_bot() || (comment.actor.login == *self.bot && is_marked))
        })
    }

    /// What our markers say of the conversation. They outlast its records.
    pub fn state(&self) -> Option<State> {
        let ours = self.of_kind("commented").filter(|comment| comment.actor.login == *self.bot);
        let states = ours.filter_map(|comment| marker::find(&comment.body)?.state().ok());
        states.max_by_key(|state| state.sequence)
    }

    /// The latest commenters who may be maintainers: a private member shows as an outsider.
    pub fn unknown_commenters(&self) -> Vec<&Login> {
        let mut people = Vec::new();
        for comment in self.comments().rev().filter(|comment| !comment.is_by_member()) {
            let who = &comment.actor.login;
            if *who != self.issue.user.login && !people.contains(&who) {
                people.push(who);
            }
        }
        people.truncate(MAX_ROLES_ASKED);
        people
    }

    /// Whether the issue has the label, or someone has taken it off.
    pub fn has_had(&self, label: &str) -> bool {
        let removed = self.of_kind("unlabeled").filter_map(|event| event.label.as_ref());
        self.issue.labels.iter().chain(removed).any(|it| it.name.eq_ignore_ascii_case(label))
    }

    /// Leaves in `needs` only what still stands. `maintainers` are among the unknown commenters.
    pub fn settle(&self, needs: &mut IssueNeeds, maintainers: &[&Login]) {
        let is_reopened = self.of_kind("reopened").next().is_some();
        let State { disputed, ruling, .. } = self.state().unwrap_or_default();
        needs.labels.retain(|label| !self.has_had(&label.name));
        needs.causes.retain(|need, cause| {
            let since =
                if need.is_clerical() { cause.since.max(needs.surveyed_at) } else { cause.since };
            let is_void = match need {
                InboxNeed::Labels => needs.labels.is_empty() || self.has_person("labeled", since),
                InboxNeed::Duplicate => {
                    is_reopened || needs.duplicate_of.is_some_and(|it| disputed.contains(&it))
                }
                InboxNeed::Fixed => is_reopened,
                InboxNeed::Critical => ruling.severity.is_some_and(|it| it != Severity::Critical),
                _ => false,
            };
            let is_taken = self.has_person("assigned", since) || self.has_reply(since, maintainers);
            !(is_void || is_taken || self.issue.is_closed() || self.issue.locked)
        });
    }

    /// What the author did came with the issue's form.
    fn has_person(&self, kind: &str, since: Timestamp) -> bool {
        self.of_kind(kind).any(|IssueEvent { actor, created_at, .. }| {
            let is_person =
                !actor.is_bot() && actor.login != *self.bot && actor.login != self.issue.user.login;
            is_person && created_at.seconds() >= since.seconds()
        })
    }

    /// A command is said to the bot, and is no reply. GitHub counts in seconds, so a comment in the
    /// second of `since` came after it only if it is the last.
    fn has_reply(&self, since: Timestamp, maintainers: &[&Login]) -> bool {
        self.comments().rev().enumerate().any(|(later_ones, comment)| {
            let at = comment.created_at.seconds();
            (at > since.seconds() || (at == since.seconds() && later_ones == 0))
                && (comment.is_by_member() || maintainers.contains(&&comment.actor.login))
                && commands(&comment.body).is_empty()
        })
    }
}
