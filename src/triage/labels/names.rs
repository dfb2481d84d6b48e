//! Finds the repository's own label for each thing that we mark, however it spells it.

use crate::repository::config::Labels;
use crate::repository::taxonomy::{Category, Kind, Severity, same_label};
use crate::research::marks_vulnerability;
use crate::text::words::fold;
use crate::triage::policy::Policy;

/// Words that a label may have beside its subject and still mean that the subject is wanted.
const WANTING: &[&str] = &[
    "needs",
    "need",
    "needed",
    "required",
    "requested",
    "awaiting",
    "waiting",
    "wait",
    "pending",
    "missing",
];
/// What an issue that waits for its author is said to want.
const AUTHORS_ANSWER: &[&str] = &[
    "info",
    "information",
    "details",
    "feedback",
    "response",
    "reply",
    "answer",
    "author",
    "reporter",
    "user",
    "op",
    "clarification",
];
const FILLERS: &[&str] =
    &["status", "state", "s", "more", "further", "additional", "for", "on", "from", "the", "a"];

#[derive(Clone, Copy)]
pub struct LabelNames<'a>(pub Policy<'a>);

impl<'a> LabelNames<'a> {
    pub fn needs_info(self) -> &'a str {
        let is_default = self.0.config.labels.needs_info == Labels::default().needs_info;
        let subjects: &[&str] = if is_default { AUTHORS_ANSWER } else { &[] };
        self.existing_or(&self.0.config.labels.needs_info, subjects)
    }

    pub fn needs_triage(self) -> &'a str {
        let is_default = self.0.config.labels.needs_triage == Labels::default().needs_triage;
        let subjects: &[&str] = if is_default { &["triage"] } else { &[] };
        self.existing_or(&self.0.config.labels.needs_triage, subjects)
    }

    pub fn is_needs_info(self, label: &str) -> bool {
        same_label(label, self.needs_info()) || same_label(label, &self.0.config.labels.needs_info)
    }

    pub fn has_needs_info(self, labels: &[String]) -> bool {
        labels.iter().any(|label| self.is_needs_info(label))
    }

    pub fn severity(self, severity: Severity) -> Option<&'a str> {
        Some(self.existing_or(self.0.config.labels.severity.get(&severity)?, &[]))
    }

    pub fn severity_of(self, label: &str) -> Option<Severity> {
        let mut labels = self.0.config.labels.severity.iter();
        labels.find(|(_, name)| same_label(name, label)).map(|(severity, _)| *severity)
    }

    /// The label for `category`, if the repository has one and lets us use it.
    pub fn category(self, category: Category) -> Option<&'a str> {
        let (config, kind) = (self.0.config, category.kind());
        if !config.labels.categories {
            return None;
        }
        if let Some(configured) = config.category_label(category) {
            return self.existing(configured);
        }
        if config.category_label(kind.category()).is_none()
            && let Some(advice) = self.0.advice
            && (advice.kind_labels.contains_key(&kind) || advice.issue_types.contains_key(&kind))
        {
            return advice.kind_labels.get(&kind).map(String::as_str);
        }
        if category != kind.category() {
            let narrow = narrow_names(category).iter().find_map(|name| self.existing(name));
            return narrow.or_else(|| self.category(kind.category()));
        }
        // GitHub gives every repository `bug`, so a `type: bug` beside it was made to be used.
        let fitting = self.0.labels.iter().filter(|label| Kind::of_label(label) == Some(kind));
        let rank = |label: &&String| {
            (!is_plain_name(label, kind), !label.contains([':', '/']), label.len())
        };
        fitting.min_by_key(rank).map(String::as_str)
    }

    /// The kind that a label or an issue type stands for.
    pub fn kind_of(self, label: &str) -> Option<Kind> {
        let is_its = |category: &Category| {
            self.0.config.category_label(*category).is_some_and(|name| same_label(name, label))
        };
        let mut learned = self.0.advice.into_iter().flat_map(|advice| &advice.kind_labels);
        (Category::ALL.into_iter().find(is_its).map(Category::kind))
            .or_else(|| learned.find(|(_, name)| *name == label).map(|(kind, _)| *kind))
            .or_else(|| Kind::of_label(label))
    }

    /// Whether it can change a conversation when a person adds this label.
    pub fn matters(self, label: &str) -> bool {
        self.kind_of(label).is_some()
            || marks_vulnerability(label)
            || self.severity_of(label).is_some()
            || (self.0.config.unanswered.is_on() && self.is_needs_info(label))
    }

    fn existing(self, name: &str) -> Option<&'a str> {
        let labels = || self.0.labels.iter().map(String::as_str);
        let exact = labels().find(|label| label.eq_ignore_ascii_case(name));
        exact.or_else(|| labels().find(|label| same_label(label, name)))
    }

    /// `name` as the repository spells it, or else its label for wanting one of `subjects`.
    fn existing_or(self, name: &'a str, subjects: &[&str]) -> &'a str {
        let labels = self.0.labels.iter().map(String::as_str);
        let ranked = labels.filter_map(|label| Some((wanted_subject(label, subjects)?, label)));
        let other = || ranked.min().map(|(_, label)| label);
        self.existing(name).or_else(other).unwrap_or(name)
    }
}

/// The place among `subjects` of what a label wants, if it has nothing but those and words for
/// wanting: `status: needs more info`, `info-needed`, `waiting for user response`.
fn wanted_subject(label: &str, subjects: &[&str]) -> Option<usize> {
    let folded = fold(&label.replace(['_', '-'], " "));
    let words = folded.split_whitespace().filter(|word| !FILLERS.contains(word));
    let (wanting, wanted): (Vec<_>, Vec<_>) = words.partition(|word| WANTING.contains(word));
    let places = wanted.iter().map(|word| subjects.iter().position(|it| it == word));
    let first = places.collect::<Option<Vec<_>>>()?.into_iter().min();
    // "More info" wants it as well as "needs info" does.
    if wanting.is_empty() && !folded.contains("more ") { None } else { first }
}

/// `regression` is a kind of bug too, but not the label for every one.
fn is_plain_name(label: &str, kind: Kind) -> bool {
    let names: &[&str] = match kind {
        Kind::Bug => &["bug"],
        Kind::Feature => &["enhancement", "feature"],
        Kind::Question => &["question"],
        Kind::Docs => &["doc"],
    };
    names.iter().any(|name| label.to_lowercase().contains(name))
}

fn narrow_names(category: Category) -> &'static [&'static str] {
    match category {
        Category::RuntimeError => &["runtime error"],
        Category::BuildIssue => &["build", "type: build", "area/build"],
        Category::ConfigurationError => &["configuration", "config"],
        Category::DependencyConflict => &["dependencies", "dependency"],
        Category::EnvironmentSetup => &["installation", "install", "setup"],
        _ => &[],
    }
}
