//! One past issue: its terms, its labels and type, and whose word each of those is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::features::Features;
use super::roles::{LabelMeaning, LabelRole};
use crate::repository::taxonomy::Kind;
use crate::time::Timestamp;

/// How a label or a type came to be on an issue, or off it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    /// A person put it on, or it was there before we came. Only these are learned as right.
    Maintainer,
    /// Another bot put it on.
    Bot,
    /// We put it on.
    Ours,
    /// We put it on, and a maintainer left it when they changed the issue's other labels.
    Kept,
    /// We put it on, and a person took it off.
    Rejected,
    /// Somebody else put it on, and a person took it off.
    Removed,
}

impl Provenance {
    pub fn is_on(self) -> bool {
        !matches!(self, Self::Rejected | Self::Removed)
    }

    pub fn was_ours(self) -> bool {
        matches!(self, Self::Ours | Self::Kept | Self::Rejected)
    }

    /// After a person took it off.
    fn taken_off(before: Option<Self>) -> Self {
        if before.is_some_and(Self::was_ours) { Self::Rejected } else { Self::Removed }
    }

    /// After `actor` put it on. With a personal token our own writes come back as a person's, so
    /// what is on already stays whose it was.
    fn put_on(before: Option<Self>, actor: Actor) -> Self {
        let new = if actor == Actor::Bot { Self::Bot } else { Self::Maintainer };
        before.filter(|before| before.is_on()).unwrap_or(new)
    }
}

/// Who changed a label or a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Bot,
    /// The issue's author: a maintainer, or anybody by way of an issue form.
    Author,
    Maintainer,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Example {
    pub number: u32,
    pub created_at: Timestamp,
    /// A list that is older than this may lack a change that we know of.
    pub changed_at: Timestamp,
    /// As of the last reading. An open issue without labels may only be waiting for them.
    pub is_open: bool,
    /// Empty until the issue is read.
    pub features: Features,
    /// The kind by the rules, from the text alone.
    pub verdict: Option<Kind>,
    pub labels: BTreeMap<String, Provenance>,
    pub issue_type: Option<(String, Provenance)>,
}

impl Example {
    pub fn new(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn maintainers_labels(&self) -> impl Iterator<Item = &str> {
        let theirs = self.labels.iter().filter(|(_, it)| **it == Provenance::Maintainer);
        theirs.map(|(label, _)| label.as_str())
    }

    pub fn maintainers_type(&self) -> Option<&str> {
        let theirs = self.issue_type.as_ref().filter(|(_, it)| *it == Provenance::Maintainer);
        theirs.map(|(name, _)| name.as_str())
    }

    /// Whether a person has put a label on it or taken one off.
    pub fn is_labelled(&self) -> bool {
        self.labels.values().any(|it| *it == Provenance::Maintainer || !it.is_on())
    }

    /// Takes the labels and the type from one of GitHub's lists, which does not say who set them.
    pub fn take_listing(&mut self, labels: &[String], issue_type: Option<&str>, at: Timestamp) {
        let is_current = at >= self.changed_at;
        if is_current {
            for (label, provenance) in &mut self.labels {
                *provenance = match labels.contains(label) {
                    true => Provenance::put_on(Some(*provenance), Actor::Maintainer),
                    false => Provenance::taken_off(Some(*provenance)),
                };
            }
        }
        for label in labels {
            self.labels.entry(label.clone()).or_insert(Provenance::Maintainer);
        }
        if is_current || self.issue_type.is_none() {
            self.take_type(issue_type, Actor::Maintainer);
        }
    }

    /// `actor` changed `label`, which is now on the issue or not.
    pub fn take_label(&mut self, label: &str, is_on: bool, actor: Actor) {
        let before = self.labels.remove(label);
        let after = match (is_on, actor) {
            (true, _) => Provenance::put_on(before, actor),
            (false, Actor::Bot) => return,
            (false, _) => Provenance::taken_off(before),
        };
        let is_review = actor == Actor::Maintainer
            && before != Some(after)
            && LabelMeaning::alone(label).role != LabelRole::Process;
        if is_review {
            let ours = self.labels.values_mut().filter(|it| **it == Provenance::Ours);
            ours.for_each(|provenance| *provenance = Provenance::Kept);
        }
        self.labels.insert(label.to_owned(), after);
    }

    /// We are about to put these on. What is on already stays whose it was.
    pub fn take_ours(&mut self, labels: Vec<String>, issue_type: Option<String>, at: Timestamp) {
        for label in labels {
            let before = self.labels.get(&label).copied().filter(|it| it.is_on());
            self.labels.insert(label, before.unwrap_or(Provenance::Ours));
        }
        if let Some(name) = issue_type {
            self.issue_type = Some((name, Provenance::Ours));
        }
        self.changed_at = at;
        // An issue that we have not read yet is a new one.
        if self.features.is_empty() {
            self.created_at = at;
        }
    }

    pub fn take_type(&mut self, issue_type: Option<&str>, actor: Actor) {
        let before = self.issue_type.take().filter(|(name, _)| Some(name.as_str()) == issue_type);
        let provenance = Provenance::put_on(before.map(|(_, provenance)| provenance), actor);
        self.issue_type = issue_type.map(|name| (name.to_owned(), provenance));
    }
}

#[cfg(test)]
mod tests {
    use super::Provenance::*;
    use super::*;

    fn with_our_label() -> Example {
        let labels = BTreeMap::from([("export".to_owned(), Ours)]);
        Example { labels, changed_at: Timestamp::from_seconds(10), ..Example::new(1) }
    }

    #[test]
    fn our_label_stays_ours_when_it_comes_back_as_a_persons_or_in_a_list() {
        let mut example = with_our_label();
        example.take_label("export", true, Actor::Maintainer);
        example.take_listing(&["export".into()], None, Timestamp::from_seconds(20));
        assert_eq!(example.labels["export"], Ours);
        assert!(!example.is_labelled());
    }

    #[test]
    fn only_a_list_newer_than_our_write_shows_a_rejection() {
        for (seconds, expected) in [(5, Ours), (20, Rejected)] {
            let mut example = with_our_label();
            example.take_listing(&[], None, Timestamp::from_seconds(seconds));
            assert_eq!(example.labels["export"], expected);
        }
    }

    #[test]
    fn a_label_that_a_person_puts_back_is_theirs() {
        let mut example = with_our_label();
        example.take_label("export", false, Actor::Maintainer);
        assert_eq!(example.labels["export"], Rejected);
        example.take_label("export", true, Actor::Maintainer);
        assert_eq!(example.labels["export"], Maintainer);
    }

    #[test]
    fn only_a_maintainer_who_labels_the_issue_has_seen_ours() {
        for (label, actor, expected) in [
            ("search", Actor::Maintainer, Kept),
            ("search", Actor::Author, Ours),
            ("search", Actor::Bot, Ours),
            ("needs-info", Actor::Maintainer, Ours),
        ] {
            let mut example = with_our_label();
            example.take_label(label, true, actor);
            assert_eq!(example.labels["export"], expected, "{label} by {actor:?}");
        }
    }
}
