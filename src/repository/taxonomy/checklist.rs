//! What each category needs to know, and which gaps are worth a question.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Category, Field};

/// Below this a report is too thin to act on, even when every question has had its answer.
const ACTIONABLE_COMPLETENESS: u8 = 40;

/// Someone who skipped our last questions gets a shorter list.
const FOLLOW_UP_QUESTIONS: usize = 2;

const WHICH_RUNTIME: &str = "Which language runtime do you use, and which version?";

/// How a field was answered. A later variant is a better answer.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// "I don't know": an answer, though it adds nothing.
    Unknown,
    /// There is prose that may hold the answer, and the rules cannot tell.
    InProse,
    Given,
}

/// The fields that a person has answered.
pub type Known = BTreeMap<Field, Standing>;

/// How much a missing field matters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// Counts when given, and is never asked for.
    Noted,
    /// Asked for only after a required question has gone unanswered.
    Fallback,
    /// Asked for only beside a required field.
    Helpful,
    /// Worth a round of its own.
    Required,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub field: Field,
    pub weight: u8,
    pub need: Need,
    pub question: Cow<'static, str>,
    /// Where to find the answer, in the repository's words. It is not escaped.
    pub hint: Option<String>,
    /// Whether a form or the configuration sets its need, which no model can then lower.
    pub is_declared: bool,
}

impl Item {
    /// An item with the field's general question.
    pub fn new(field: Field, weight: u8, need: Need) -> Self {
        Self { field, weight, need, question: field.question(), hint: None, is_declared: false }
    }

    fn asking(self, question: &'static str) -> Self {
        Self { question: Cow::Borrowed(question), ..self }
    }
}

/// The weighted fields of one category.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checklist {
    pub items: Vec<Item>,
}

impl Checklist {
    /// The built-in checklist, before a repository's templates and config adjust it.
    pub fn of(category: Category) -> Self {
        Self { items: built_in(category) }
    }

    /// For a question about something that has failed, which nobody can answer without the facts.
    pub fn of_troubleshooting() -> Self {
        let items = [
            (Field::Goal, 30, Need::Required),
            (Field::ErrorMessage, 25, Need::Required),
            (Field::StepsToReproduce, 15, Need::Helpful),
            (Field::Version, 20, Need::Required),
            (Field::Attempts, 10, Need::Fallback),
        ];
        Self { items: items.map(|(field, weight, need)| Item::new(field, weight, need)).into() }
    }

    /// The share of the weight that has been supplied, from 0 to 100.
    pub fn completeness(&self, known: &Known) -> u8 {
        let (mut supplied, mut total) = (0_u32, 0_u32);
        for item in &self.items {
            total += u32::from(item.weight);
            if known.get(&item.field) > Some(&Standing::Unknown) {
                supplied += u32::from(item.weight);
            }
        }
        (supplied * 100)
            .checked_div(total)
            .and_then(|share| u8::try_from(share).ok())
            .unwrap_or(100)
    }

    /// The fields that we would ask for and have no answer to, the most wanted first.
    pub fn missing(&self, known: &Known) -> Vec<Field> {
        self.gaps(known, Need::Helpful).iter().map(|item| item.field).collect()
    }

    /// Whether a maintainer has enough to start on.
    pub fn is_actionable(&self, known: &Known) -> bool {
        let mut required = self.items.iter().filter(|item| item.need == Need::Required);
        let all_supplied =
            required.clone().all(|item| known.get(&item.field) > Some(&Standing::Unknown));
        let all_answered = required.all(|item| known.contains_key(&item.field));
        all_supplied || (all_answered && self.completeness(known) >= ACTIONABLE_COMPLETENESS)
    }

    /// Up to `most` fields to ask for now. None means that it is time to hand over.
    pub fn worth_asking(&self, known: &Known, asked: &[Field], most: usize) -> Vec<Field> {
        let required = self.gaps(known, Need::Required);
        if required.is_empty() {
            return Vec::new();
        }
        let (mut gaps, most) = if required.iter().all(|item| asked.contains(&item.field)) {
            (self.gaps(known, Need::Fallback), most.min(FOLLOW_UP_QUESTIONS))
        } else {
            (self.gaps(known, Need::Helpful), most)
        };
        gaps.retain(|item| !asked.contains(&item.field));
        gaps.into_iter().map(|item| item.field).take(most).collect()
    }

    /// This category's own wording for a field, or else the general one.
    pub fn question(&self, field: Field) -> Cow<'static, str> {
        self.item(field).map_or_else(|| field.question(), |item| item.question.clone())
    }

    /// The fields that a form or the configuration requires, and that have no answer.
    pub fn declared_gaps(&self, known: &Known) -> Vec<Field> {
        let gaps = self.gaps(known, Need::Required).into_iter();
        gaps.filter(|item| item.is_declared).map(|item| item.field).collect()
    }

    pub fn hint(&self, field: Field) -> Option<&str> {
        self.item(field)?.hint.as_deref()
    }

    /// The item for `field`. If there is none, a required one of this weight is added.
    pub fn entry(&mut self, field: Field, weight: u8) -> &mut Item {
        let index = self.items.iter().position(|item| item.field == field).unwrap_or_else(|| {
            self.items.push(Item::new(field, weight, Need::Required));
            self.items.len() - 1
        });
        &mut self.items[index]
    }

    pub fn item(&self, field: Field) -> Option<&Item> {
        self.items.iter().find(|item| item.field == field)
    }

    fn gaps(&self, known: &Known, least: Need) -> Vec<&Item> {
        let is_gap = |item: &&Item| item.need >= least && !known.contains_key(&item.field);
        let mut gaps: Vec<_> = self.items.iter().filter(is_gap).collect();
        gaps.sort_by_key(|item| Reverse(item.need));
        gaps
    }
}

/// Items stand in the order in which a person would ask for them.
fn built_in(category: Category) -> Vec<Item> {
    use Field as F;
    let required = |field, weight| Item::new(field, weight, Need::Required);
    let helpful = |field, weight| Item::new(field, weight, Need::Helpful);
    let fallback = |field, weight| Item::new(field, weight, Need::Fallback);
    let noted = |field, weight| Item::new(field, weight, Need::Noted);
    match category {
        Category::BugReport => vec![
            required(F::ActualBehavior, 25),
            required(F::StepsToReproduce, 30),
            required(F::Version, 20),
            helpful(F::OperatingSystem, 10),
            fallback(F::ErrorMessage, 5),
            fallback(F::Onset, 0),
            fallback(F::Frequency, 0),
            fallback(F::Attempts, 0),
            noted(F::ExpectedBehavior, 10),
        ],
        Category::RuntimeError => vec![
            required(F::ErrorMessage, 25),
            required(F::StepsToReproduce, 25),
            required(F::Version, 20),
            helpful(F::OperatingSystem, 10),
            noted(F::StackTrace, 10),
            noted(F::ActualBehavior, 5),
            noted(F::RuntimeVersion, 5),
            fallback(F::Onset, 0),
            fallback(F::Frequency, 0),
            fallback(F::Attempts, 0),
        ],
        Category::BuildIssue => vec![
            required(F::ErrorMessage, 30)
                .asking("What is the first error in the build output? Please paste it as text."),
            required(F::BuildCommand, 25).asking("Which command do you build with?"),
            required(F::OperatingSystem, 15).asking("Which operating system are you building on?"),
            helpful(F::Version, 15)
                .asking("Which version or commit of this project are you building?"),
            helpful(F::RuntimeVersion, 15)
                .asking("Which compiler or toolchain do you use, and which version?"),
            fallback(F::Configuration, 0).asking("Do you set any build options or flags?"),
            fallback(F::Onset, 0),
            fallback(F::Attempts, 0),
        ],
        Category::ConfigurationError => vec![
            required(F::ActualBehavior, 30)
                .asking("What happens with these settings, and what did you expect instead?"),
            required(F::Configuration, 35),
            required(F::Version, 20),
            fallback(F::ErrorMessage, 5),
            fallback(F::OperatingSystem, 0),
            fallback(F::Onset, 0),
            fallback(F::Attempts, 0),
            noted(F::ExpectedBehavior, 10),
        ],
        Category::DependencyConflict => vec![
            required(F::Dependencies, 35),
            required(F::ErrorMessage, 30)
                .asking("What error does your package manager print? Please paste it as text."),
            helpful(F::BuildCommand, 15).asking("Which command do you install with?"),
            fallback(F::RuntimeVersion, 10).asking(WHICH_RUNTIME),
            fallback(F::Version, 10),
            fallback(F::Attempts, 0),
        ],
        Category::EnvironmentSetup => vec![
            required(F::ActualBehavior, 25)
                .asking("What happens at the point where the setup goes wrong?"),
            required(F::InstallationMethod, 25),
            required(F::OperatingSystem, 20),
            helpful(F::ErrorMessage, 15),
            helpful(F::Version, 10).asking("Which version of this project are you installing?"),
            fallback(F::RuntimeVersion, 5).asking(WHICH_RUNTIME),
            fallback(F::Attempts, 0),
        ],
        Category::DocumentationIssue => vec![
            required(F::DocLocation, 40),
            required(F::DocProblem, 40),
            helpful(F::SuggestedChange, 20),
        ],
        Category::FeatureRequest => vec![
            required(F::UseCase, 45),
            required(F::ProposedSolution, 45),
            noted(F::Alternatives, 10),
        ],
        Category::Question => {
            vec![required(F::Goal, 60), helpful(F::Attempts, 25), noted(F::Version, 15)]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repository::taxonomy::Kind;
    use Field::*;
    use Standing::*;

    #[test]
    fn weights_add_up_and_only_faults_get_debugging_questions() {
        for category in Category::ALL {
            let checklist = Checklist::of(category);
            assert_eq!(checklist.items.iter().map(|item| item.weight).sum::<u8>(), 100);
            let debugging = checklist.missing(&Known::new()).into_iter().any(Field::is_debugging);
            assert_eq!(debugging, category.kind() == Kind::Bug, "{category}");
        }
    }

    #[test]
    fn a_helpful_field_is_asked_only_beside_a_required_one() {
        let checklist = Checklist::of(Category::BugReport);
        let mut known = Known::from([(ActualBehavior, Given), (StepsToReproduce, InProse)]);
        assert_eq!(checklist.worth_asking(&known, &[], 3), [Version, OperatingSystem]);
        assert_eq!(checklist.worth_asking(&known, &[], 1), [Version]);
        assert!(!checklist.is_actionable(&known));

        known.insert(Version, Given);
        assert_eq!(checklist.worth_asking(&known, &[], 3), []);
        assert_eq!(checklist.completeness(&known), 75);
        assert!(checklist.is_actionable(&known));
    }

    #[test]
    fn unanswered_questions_lead_to_other_ones_until_none_are_left() {
        let checklist = Checklist::of(Category::BugReport);
        let known = Known::from([(ActualBehavior, Given)]);
        let mut asked = Vec::new();
        for expected in [
            &[StepsToReproduce, Version, OperatingSystem][..],
            &[ErrorMessage, Onset],
            &[Frequency, Attempts],
            &[],
        ] {
            assert_eq!(checklist.worth_asking(&known, &asked, 3), expected);
            asked.extend(expected);
        }
    }

    #[test]
    fn not_knowing_is_an_answer_that_adds_nothing() {
        let checklist = Checklist::of(Category::BugReport);
        let known =
            Known::from([(ActualBehavior, Given), (StepsToReproduce, Unknown), (Version, Unknown)]);
        assert_eq!(checklist.worth_asking(&known, &[], 3), []);
        assert_eq!(checklist.completeness(&known), 25);
        assert!(!checklist.is_actionable(&known));
    }
}
