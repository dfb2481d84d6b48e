//! Tells from their names what a repository's labels are for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Kind;
use crate::text::words::fold;

/// Prefixes under which every label names a subject, as in `area/status-bar`.
const SUBJECT_PREFIXES: &str = "area component comp module mod topic subject scope platform os \
    arch lang language package pkg plugin domain subsystem product service target";
const KIND_PREFIXES: &str = "type kind category issue";
/// A label that begins with one of these words is about the process: `needs repro`.
const PROCESS_OPENINGS: &str = "need needs requires has awaiting waiting wait pending closed \
    resolution resolved fixed ready not wont cant cannot unable do dont under to good";
/// These only do so as a prefix or as the whole name: `state: open`, but not `state machine`.
const PROCESS_PREFIXES: &str = "status state stage lifecycle workflow size effort impact cost \
    estimate points level exp experience milestone release sprint close reason disposition";
/// Anywhere in a name.
const PROCESS_WORDS: &str = "priority prio severity urgent blocker blocked blocking important \
    complexity difficulty triage triaged untriaged duplicate dupe invalid wontfix worksforme stale \
    inactive abandoned outdated obsolete spam declined rejected accepted approved confirmed \
    unconfirmed verified planned backlog roadmap icebox postponed deferred wanted welcome needed \
    required repro reproduced reproducible unreproducible investigate investigating investigation \
    discussion decision implemented released shipped backport workaround upstream beginner \
    beginners newcomer newcomers mentor mentored bounty hacktoberfest wip assigned answered";
/// Whole names, with or without a prefix: `high`, but not `high dpi`.
const PROCESS_NAMES: &[&str] = &[
    "critical",
    "high",
    "medium",
    "normal",
    "low",
    "major",
    "minor",
    "trivial",
    "easy",
    "hard",
    "new",
    "done",
    "todo",
    "later",
    "next",
    "locked",
    "pinned",
    "frozen",
    "external",
    "expected",
    "in progress",
    "in review",
    "on hold",
    "keep open",
    "up for grabs",
    "by design",
    "as designed",
    "works as intended",
    "working as intended",
    "out of scope",
    "off topic",
    "no response",
    "more info",
    "nice to have",
    "first timers only",
];
const KIND_NAMES: &[(Option<Kind>, &[&str])] = &[
    (Some(Kind::Bug), &["bug", "bugs", "bug report", "defect"]),
    (Some(Kind::Feature), &["feature", "feature request", "new feature", "feat", "enhancement"]),
    (Some(Kind::Feature), &["improvement", "proposal", "suggestion", "idea"]),
    (Some(Kind::Question), &["question", "support", "usage", "usage question", "how to"]),
    (Some(Kind::Docs), &["documentation", "docs", "doc"]),
    (
        None,
        &["task", "chore", "cleanup", "refactor", "epic", "meta", "tracking issue", "regression"],
    ),
];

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
            _ if name.prefix.is_empty() || lists(KIND_PREFIXES, &name.prefix) => own,
            LabelRole::Subject => {
                let usual =
                    [LabelRole::Kind, LabelRole::Process].into_iter().find(|it| is_usual(*it));
                usual.map_or(own, LabelMeaning::of_role)
            }
            // `X-docs` among a family of subjects is one of them.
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
        if lists(SUBJECT_PREFIXES, &self.prefix) {
            return LabelMeaning::of_role(LabelRole::Subject);
        }
        if self.is_process() {
            return LabelMeaning::PROCESS;
        }
        let of_kind = |kind, names_kind| LabelMeaning { role: LabelRole::Kind, kind, names_kind };
        let unprefixed =
            self.whole.split_once(' ').filter(|(first, _)| lists(KIND_PREFIXES, first));
        if let Some(kind) = kind_named(unprefixed.map_or(&self.rest, |(_, rest)| rest)) {
            return of_kind(kind, kind.is_some());
        }
        if [self.whole.split(' ').next(), self.whole.rsplit(' ').next()].contains(&Some("bug")) {
            return of_kind(Some(Kind::Bug), false);
        }
        if lists(KIND_PREFIXES, &self.prefix) {
            return of_kind(None, false);
        }
        LabelMeaning::of_role(LabelRole::Subject)
    }

    fn is_process(&self) -> bool {
        let opens_so =
            |text: &str| text.split(' ').next().is_some_and(|it| lists(PROCESS_OPENINGS, it));
        let group = if self.prefix.is_empty() { &self.whole } else { &self.prefix };
        opens_so(&self.whole)
            || opens_so(&self.rest)
            || lists(PROCESS_PREFIXES, group)
            || self.whole.starts_with("status ") && !self.whole.contains("bar")
            || PROCESS_NAMES.contains(&self.rest.as_str())
            || self.whole.split(' ').any(|word| lists(PROCESS_WORDS, word))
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

/// `Some(None)` for a sort of issue that is none of our kinds.
fn kind_named(name: &str) -> Option<Option<Kind>> {
    KIND_NAMES.iter().find(|(_, names)| names.contains(&name)).map(|(kind, _)| *kind)
}

fn without_emoji_codes(label: &str) -> String {
    let is_code = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    label.split_whitespace().filter(|word| !is_code(word)).collect::<Vec<_>>().join(" ")
}

fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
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
            closed:question, confirmed bug, in progress, 🚨 critical";
        check(labels, LabelRole::Process);
    }

    #[test]
    fn subjects_that_share_a_word_with_the_process_stay_subjects() {
        let labels = "status bar, statusline, high-dpi, state-machine, area/priority-queue, s3, \
            p2p, 3d, platform: windows, pull requests, debugger, windows support, 编辑器";
        check(labels, LabelRole::Subject);
    }

    #[test]
    fn kinds_are_known_with_or_without_a_prefix() {
        let kind = |label| LabelMeaning::alone(label).kind;
        let labels =
            ["🐛 Bug", "type:feature", "Type-Question", "kind/docs", "bug: crash", "chore"];
        let [bug, feature, question, docs] = Kind::ALL.map(Some);
        assert_eq!(labels.map(kind), [bug, feature, question, docs, bug, None]);
        assert!(!LabelMeaning::alone("bug: crash").names_kind);
    }

    #[test]
    fn a_label_takes_the_role_of_its_family() {
        let labels = "W-easy W-mentor W-novel K-bug K-feature K-polish Z-docs Z-audio Z-video";
        let meanings = meanings(labels.split(' '));
        let roles = ["W-novel", "K-polish", "Z-docs"].map(|label| meanings[label].role);
        assert_eq!(roles, [LabelRole::Process, LabelRole::Kind, LabelRole::Subject]);
        assert_eq!(meanings["K-feature"].kind, Some(Kind::Feature));
    }
}
