//! What a heading, a label or a quoted question asks for.

use crate::repository::taxonomy::Field;
use crate::text::phrases::Phrases;
use crate::text::phrases::environment::{BROWSERS, COMPONENTS, RUNTIMES, SYSTEMS};
use crate::text::phrases::heading::{
    ACTUAL_BEHAVIOR, ALTERNATIVES, ASKS_FOR_ERROR, ASKS_FOR_INSTALLATION, ATTEMPTS, BUG, COMMAND,
    CONFIGURATION, DEPENDENCIES, DESCRIPTION, DOC_LOCATION, DOC_PROBLEM, ENVIRONMENT,
    ERROR_MESSAGE, EXPECTED_BEHAVIOR, FEATURE, FORMALITY, FREQUENCY, GOAL, INFORMATION,
    INSTALLATION, ISSUE_TYPE, ONSET, OPERATING_SYSTEM, PROPOSED_SOLUTION, RELATED_PROBLEM, RUNTIME,
    STACK_TRACE, STEPS, SUGGESTED_CHANGE, USE_CASE, VERSION, VERSIONS,
};
use crate::text::words::Words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Field(Field),
    /// The report in the writer's own words.
    Description,
    /// Versions and platforms, all together.
    Environment,
    /// The version of something other than the project, its runtime or the system.
    Component,
    /// Bug, feature or question.
    Kind,
    /// A box to tick or a yes-or-no question, which says nothing about the issue.
    Formality,
}

impl Topic {
    pub fn field(self) -> Option<Field> {
        match self {
            Self::Field(field) => Some(field),
            _ => None,
        }
    }

    /// Whether the answer is about versions, platforms or the like, and tells no story.
    pub fn is_background(self) -> bool {
        self.is_short() || self == Self::Environment
    }

    /// Whether the answer is a line at most, and not a story.
    pub fn is_short(self) -> bool {
        match self {
            Self::Field(field) => {
                field.is_environment() || field.is_custom() || field == Field::InstallationMethod
            }
            Self::Component | Self::Kind => true,
            Self::Description | Self::Environment | Self::Formality => false,
        }
    }
}

/// The first match wins, so the specific comes before the general.
const TOPICS: &[(Topic, Phrases)] = &[
    (Topic::Kind, ISSUE_TYPE),
    (Topic::Field(Field::ErrorMessage), ASKS_FOR_ERROR),
    (Topic::Field(Field::UseCase), RELATED_PROBLEM),
    (Topic::Field(Field::Frequency), FREQUENCY),
    (Topic::Field(Field::Onset), ONSET),
    (Topic::Field(Field::InstallationMethod), ASKS_FOR_INSTALLATION),
    (Topic::Formality, FORMALITY),
    (Topic::Field(Field::StepsToReproduce), STEPS),
    (Topic::Field(Field::Alternatives), ALTERNATIVES),
    (Topic::Field(Field::ProposedSolution), PROPOSED_SOLUTION),
    (Topic::Field(Field::UseCase), USE_CASE),
    (Topic::Field(Field::ActualBehavior), ACTUAL_BEHAVIOR),
    (Topic::Field(Field::ExpectedBehavior), EXPECTED_BEHAVIOR),
    (Topic::Field(Field::StackTrace), STACK_TRACE),
    (Topic::Field(Field::ErrorMessage), ERROR_MESSAGE),
    (Topic::Field(Field::Attempts), ATTEMPTS),
    (Topic::Field(Field::SuggestedChange), SUGGESTED_CHANGE),
    (Topic::Field(Field::DocProblem), DOC_PROBLEM),
    (Topic::Field(Field::DocLocation), DOC_LOCATION),
    (Topic::Field(Field::Dependencies), DEPENDENCIES),
    (Topic::Field(Field::Configuration), CONFIGURATION),
    (Topic::Field(Field::BuildCommand), COMMAND),
    (Topic::Environment, VERSIONS),
    (Topic::Field(Field::OperatingSystem), OPERATING_SYSTEM),
    (Topic::Field(Field::RuntimeVersion), RUNTIME),
    (Topic::Field(Field::Version), VERSION),
    (Topic::Field(Field::InstallationMethod), INSTALLATION),
    (Topic::Environment, ENVIRONMENT),
    (Topic::Field(Field::Goal), GOAL),
    (Topic::Description, DESCRIPTION),
];

pub fn topic(label: &str) -> Option<Topic> {
    let words = Words::of(&label.replace('_', " "));
    if words.has(FEATURE) && words.has(BUG) {
        return Some(Topic::Kind);
    }
    let (topic, _) = TOPICS.iter().find(|(_, phrases)| words.has(*phrases))?;
    Some(match topic {
        Topic::Field(Field::Version) => version_topic(&words),
        _ => *topic,
    })
}

/// Whose version a label asks for. Only the name beside the word says so: "Docker version" is the
/// runtime's, and "Docker image version" is the project's.
fn version_topic(label: &Words) -> Topic {
    let (before, after) = label.text().split_once("version").unwrap_or_default();
    let before = format!(" {}", before.trim_end().trim_end_matches(" js"));
    let after = format!("{} ", after.strip_prefix(" of").unwrap_or_default());
    let is_owner = |name| {
        let name = format!(" {name}");
        before.ends_with(&name) || after.strip_prefix(&name).is_some_and(|it| it.starts_with(' '))
    };
    let names = |names: Phrases| names.iter().any(is_owner);
    if label.has(COMPONENTS) {
        Topic::Component
    } else if names(SYSTEMS) {
        Topic::Field(Field::OperatingSystem)
    } else if names(RUNTIMES) || names(BROWSERS) {
        Topic::Field(Field::RuntimeVersion)
    } else if label.has(INFORMATION) {
        Topic::Environment
    } else {
        Topic::Field(Field::Version)
    }
}
