//! Tells from their names what a repository's labels are for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Kind;
use crate::text::phrases::label::{
    KIND_PREFIXES, NARROW_KINDS, OTHER_KINDS, PROCESS_NAMES, PROCESS_OPENINGS, PROCESS_PREFIXES,
    PROCESS_WORDS, SUBJECT_PREFIXES,
};
use crate::text::words::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabelRole {
    /// What the issue is about.
    Subject,
    /// What sort of issue it is.
    Kind,
    /// Workflow, priority or outcome.
    Process,
}

/// What one label is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelMeaning {
    pub role: LabelRole,
    /// The kind of an issue that has it.
    pub kind: Option<Kind>,
    /// Whether it says the kind and no more: `bug`, but not `bug: crash`.
    pub names_kind: bool,
}

impl LabelMeaning {
    pub const PROCESS: Self = Self::of_role(LabelRole::Process);

    const fn of_role(role: LabelRole) -> Self {
        Self { role, kind: None, names_kind: false }
    }

    /// By its own name, without regard to the repository's other labels.
    pub fn alone(label: &str) -> Self {
        Name::of(label).meaning()
    }
}

/// Labels that share a prefix share a role, so `X-mentor` and `X-easy` give away `X-novel`.
pub fn meanings<'a>(labels: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, LabelMeaning> {
    let names: Vec<_> = labels.map(|label| (label, Name::of(label))).collect();
    let alone: Vec<_> = names.iter().map(|(_, name)| name.meaning()).collect();
    let in_family = |name: &Name, own: LabelMeaning| {
        let family = names.iter().zip(&alone).filter(|((_, other), _)| other.prefix == name.prefix);
        let roles: Vec<_> = family.map(|(_, meaning)| meaning.role).collect();
        let is_usual = |role| {
            let count = roles.iter().filter(|other| **other == role).count();
            count >= 2 && count * 3 >= roles.len()
        };
        match own.role {
            _ if name.prefix.is_empty() || KIND_PREFIXES.lists(&name.prefix) => own,
            LabelRole::Subject if own.kind.is_none() => {
                let usual =
                    [LabelRole::Kind, LabelRole::Process].into_iter().find(|it| is_usual(*it));
                usual.map_or(own, LabelMeaning::of_role)
            }
            // `X-usage` among a family of subjects is one of them.
            LabelRole::Kind if roles.len() > 2 && !is_usual(LabelRole::Kind) => {
                LabelMeaning::of_role(LabelRole::Subject)
            }
            _ => own,
        }
    };
    names.iter().zip(&alone).map(|((label, name), own)| (*label, in_family(name, *own))).collect()
}

/// A label's name, folded.
struct Name {
    /// What stands before a colon or a slash, or a single letter before a hyphen.
    prefix: String,
    rest: String,
    whole: String,
}

impl Name {
    fn of(label: &str) -> Self {
        let label = without_emoji_codes(label).replace(['_', '?'], " ");
        let lettered = || label.split_once('-').filter(|(first, _)| first.trim().len() == 1);
        let (prefix, rest) = label.split_once([':', '/']).or_else(lettered).unwrap_or(("", &label));
        Self { prefix: fold(prefix), rest: fold(rest), whole: fold(&label) }
    }

    fn meaning(&self) -> LabelMeaning {
        if SUBJECT_PREFIXES.lists(&self.prefix) {
            return LabelMeaning::of_role(LabelRole::Subject);
        }
        if self.is_process() {
            return LabelMeaning::PROCESS;
        }
        let mut words = self.whole.split(' ');
        if let Some(kind) = Kind::of_label(&self.whole).or_else(|| Kind::of_label(&self.rest)) {
            // The documentation is a part of the project too, and can have bugs and wishes.
            let role = if kind == Kind::Docs { LabelRole::Subject } else { LabelRole::Kind };
            let names_kind = !words.any(|word| NARROW_KINDS.lists(word));
            return LabelMeaning { role, kind: Some(kind), names_kind };
        }
        if [words.next(), words.next_back()].contains(&Some("bug")) {
            return LabelMeaning {
                kind: Some(Kind::Bug),
                ..LabelMeaning::of_role(LabelRole::Kind)
            };
        }
        let is_other_kind = KIND_PREFIXES.lists(&self.prefix) || OTHER_KINDS.lists(&self.rest);
        LabelMeaning::of_role(if is_other_kind { LabelRole::Kind } else { LabelRole::Subject })
    }

    fn is_process(&self) -> bool {
        let opens_so =
            |text: &str| text.split(' ').next().is_some_and(|it| PROCESS_OPENINGS.lists(it));
        let group = if self.prefix.is_empty() { &self.whole } else { &self.prefix };
        opens_so(&self.whole)
            || opens_so(&self.rest)
            || PROCESS_PREFIXES.lists(group)
            || self.whole.starts_with("status ") && !self.whole.contains("bar")
            || PROCESS_NAMES.lists(&self.rest)
            || self.whole.split(' ').any(|word| PROCESS_WORDS.lists(word))
            || is_rank_or_version(&self.whole)
    }
}

/// `P1`, `sev 2` and `v2.1`.
fn is_rank_or_version(name: &str) -> bool {
    let first_digit = name.find(|c: char| c.is_ascii_digit());
    first_digit.map(|at| name.split_at(at)).is_some_and(|(letters, rest)| {
        let number = rest.split(' ').next().unwrap_or_default();
        matches!(letters.trim(), "" | "p" | "pri" | "sev" | "v") && number.parse::<u32>().is_ok()
    })
}

fn without_emoji_codes(label: &str) -> String {
    let is_code = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    label.split_whitespace().filter(|word| !is_code(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(labels: &str, role: LabelRole) {
        for label in labels.split(", ") {
            assert_eq!(LabelMeaning::alone(label).role, role, "{label}");
        }
    }

    #[test]
    fn workflow_priority_and_outcome_are_known_in_their_usual_spellings() {
        let labels = "needs-info, Needs: Author Feedback, status/blocked, Status: Open, P1, \
            p2-nice, priority: high, High Priority, sev 2, wontfix, Won't Fix, duplicate, \
            good first issue, help wanted, size/XL, :wave: up-for-grabs, info_needed, v2.1, \
            closed:question, confirmed bug, in progress, next sprint, 🚨 critical";
        check(labels, LabelRole::Process);
    }

    #[test]
    fn subjects_that_share_a_word_with_the_process_stay_subjects() {
        let labels = "status bar, statusline, high-dpi, state-machine, area/priority-queue, s3, \
            p2p, 3d, platform: windows, documentation, pull requests, debugger, windows support, 编辑器";
        check(labels, LabelRole::Subject);
    }

    #[test]
    fn kinds_are_known_with_or_without_a_prefix() {
        let kind = |label| LabelMeaning::alone(label).kind;
        let labels =
            ["🐛 Bug", "type:feature", "Type-Question", "kind/docs", "bug: crash", "chore"];
        let [bug, feature, question, docs] = Kind::ALL.map(Some);
        assert_eq!(labels.map(kind), [bug, feature, question, docs, bug, None]);
        assert!(
            ["bug: crash", "regression", "ui bug"]
                .iter()
                .all(|it| !LabelMeaning::alone(it).names_kind)
        );
    }

    #[test]
    fn a_label_takes_the_role_of_its_family() {
        let labels = "W-easy W-mentor W-novel K-bug K-feature K-polish Z-usage Z-audio Z-video";
        let meanings = meanings(labels.split(' '));
        let roles = ["W-novel", "K-polish", "Z-usage"].map(|label| meanings[label].role);
        assert_eq!(roles, [LabelRole::Process, LabelRole::Kind, LabelRole::Subject]);
        assert_eq!(meanings["K-feature"].kind, Some(Kind::Feature));
    }
}
