//! Counts what a repository's maintainers ask reporters for.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Field;
use crate::text::lines::lines;
use crate::text::phrases::{Phrases, request};
use crate::text::prose::Prose;
use crate::text::words::Words;

/// Among fewer requests, a field may be missing by chance.
const MIN_ISSUES_FOR_NEVER: usize = 30;
const MIN_ISSUES_FOR_OFTEN: usize = 3;
/// The newest, for each field.
const MAX_ISSUES: usize = 2_000;
/// Details that a project may have no use for. What went wrong, and how to see it, always matter.
const DISPENSABLE: [Field; 8] = [
    Field::Version,
    Field::OperatingSystem,
    Field::RuntimeVersion,
    Field::StackTrace,
    Field::BuildCommand,
    Field::Configuration,
    Field::Dependencies,
    Field::InstallationMethod,
];

const WORDING: [(Field, Phrases); 14] = [
    (Field::ExpectedBehavior, request::EXPECTED_BEHAVIOR),
    (Field::StepsToReproduce, request::STEPS),
    (Field::ErrorMessage, request::ERROR_MESSAGE),
    (Field::StackTrace, request::STACK_TRACE),
    (Field::Version, request::VERSION),
    (Field::OperatingSystem, request::OPERATING_SYSTEM),
    (Field::RuntimeVersion, request::RUNTIME),
    (Field::BuildCommand, request::COMMAND),
    (Field::Configuration, request::CONFIGURATION),
    (Field::Dependencies, request::DEPENDENCIES),
    (Field::InstallationMethod, request::INSTALLATION),
    (Field::UseCase, request::USE_CASE),
    (Field::Frequency, request::FREQUENCY),
    (Field::Onset, request::ONSET),
];

/// The fields that a comment's questions and pleas name. It errs towards too many, which keeps a
/// field from being taken for one that nobody wants.
pub fn fields_asked_for(comment: &str) -> Vec<Field> {
    let prose = Prose::of(lines(comment).into_iter());
    let asking: Vec<&str> = prose.with(request::OPENINGS).map(|(_, folded)| folded).collect();
    let words = Words::index(asking.join("\n"));
    WORDING.into_iter().filter(|(_, phrases)| words.has(*phrases)).map(|(field, _)| field).collect()
}

/// For each field, the issues on which a maintainer asked for it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Requests(BTreeMap<Field, BTreeSet<u32>>);

impl Requests {
    pub fn note(&mut self, issue: u32, fields: Vec<Field>) {
        for field in fields {
            let issues = self.0.entry(field).or_default();
            issues.insert(issue);
            if issues.len() > MAX_ISSUES {
                issues.pop_first();
            }
        }
    }

    /// Each field with its number of issues, the most frequent first.
    pub fn counts(&self) -> Vec<(Field, usize)> {
        let mut counts: Vec<_> = self.0.iter().map(|(field, it)| (*field, it.len())).collect();
        counts.sort_by_key(|(_, issues)| std::cmp::Reverse(*issues));
        counts
    }

    pub fn often(&self) -> Vec<Field> {
        let often = self.counts().into_iter().filter(|(_, count)| *count >= MIN_ISSUES_FOR_OFTEN);
        often.map(|(field, _)| field).collect()
    }

    pub fn never(&self) -> Vec<Field> {
        let issues: BTreeSet<_> = self.0.values().flatten().collect();
        let is_telling = issues.len() >= MIN_ISSUES_FOR_NEVER;
        DISPENSABLE.into_iter().filter(|field| is_telling && !self.0.contains_key(field)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_writers_own_questions_and_pleas_ask_for_something() {
        for (comment, expected) in [
            ("Thanks. Which version is this?", &[Field::Version][..]),
            (
                "PLEASE attach the log.\r\nAnd what OS?",
                &[Field::StackTrace, Field::OperatingSystem],
            ),
            ("The next version changes this config. Does that suit you?", &[]),
            ("Can you install it again? How did you install it?", &[Field::InstallationMethod]),
            ("Could you install it again?", &[]),
            ("> Which version should I use?\n\nEither.", &[]),
        ] {
            assert_eq!(fields_asked_for(comment), expected, "{comment}");
        }
    }
}
