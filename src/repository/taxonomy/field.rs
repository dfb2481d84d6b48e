//! The facts that a report can hold.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_one_of;

/// One fact about an issue.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    ActualBehavior,
    ExpectedBehavior,
    StepsToReproduce,
    ErrorMessage,
    StackTrace,
    Version,
    OperatingSystem,
    RuntimeVersion,
    BuildCommand,
    Configuration,
    Dependencies,
    InstallationMethod,
    DocLocation,
    DocProblem,
    SuggestedChange,
    UseCase,
    ProposedSolution,
    Alternatives,
    Goal,
    Attempts,
    Frequency,
    Onset,
}

struct Names {
    name: &'static str,
    title: &'static str,
    meaning: &'static str,
    aliases: &'static str,
}

impl Field {
    pub const ALL: [Self; 22] = [
        Self::ActualBehavior,
        Self::ExpectedBehavior,
        Self::StepsToReproduce,
        Self::ErrorMessage,
        Self::StackTrace,
        Self::Version,
        Self::OperatingSystem,
        Self::RuntimeVersion,
        Self::BuildCommand,
        Self::Configuration,
        Self::Dependencies,
        Self::InstallationMethod,
        Self::DocLocation,
        Self::DocProblem,
        Self::SuggestedChange,
        Self::UseCase,
        Self::ProposedSolution,
        Self::Alternatives,
        Self::Goal,
        Self::Attempts,
        Self::Frequency,
        Self::Onset,
    ];

    /// Reads our own names and those that the .NET bot left in its markers.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|it| is_one_of(name, it.name()) || is_one_of(name, it.names().aliases))
    }

    /// The name in markers, JSON and the config file.
    pub fn name(self) -> &'static str {
        self.names().name
    }

    /// The heading in a brief.
    pub fn title(self) -> &'static str {
        self.names().title
    }

    /// One line that tells a model what belongs here.
    pub fn meaning(self) -> &'static str {
        self.names().meaning
    }

    /// Whether this describes the reporter's machine or the versions on it.
    pub fn is_environment(self) -> bool {
        matches!(self, Self::Version | Self::OperatingSystem | Self::RuntimeVersion)
    }

    /// Whether only a fault calls for it. Feature requests and documentation issues never do.
    pub fn is_debugging(self) -> bool {
        !matches!(
            self,
            Self::DocLocation
                | Self::DocProblem
                | Self::SuggestedChange
                | Self::UseCase
                | Self::ProposedSolution
                | Self::Alternatives
                | Self::Goal
                | Self::Attempts
        )
    }

    fn names(self) -> Names {
        let (name, title, meaning, aliases) = match self {
            Self::ActualBehavior => (
                "actual_behavior",
                "What happens",
                "what goes wrong, as the reporter sees it",
                "actual actual_behaviour actual_result current_behavior symptom",
            ),
            Self::ExpectedBehavior => (
                "expected_behavior",
                "Expected",
                "what should have happened instead",
                "expected expected_behaviour expected_result",
            ),
            Self::StepsToReproduce => (
                "steps_to_reproduce",
                "Steps to reproduce",
                "the steps, code or input that trigger it",
                "steps repro_steps reproduction_steps reproduction input_data",
            ),
            Self::ErrorMessage => (
                "error_message",
                "Error",
                "the exact error message",
                "error error_output exact_error",
            ),
            Self::StackTrace => (
                "stack_trace",
                "Stack trace or log",
                "a stack trace or log",
                "logs log build_log error_logs traceback",
            ),
            Self::Version => (
                "version",
                "Version",
                "the version or commit of this project",
                "app_version product_version package_version",
            ),
            Self::OperatingSystem => (
                "operating_system",
                "Operating system",
                "the operating system or device",
                "os os_version platform environment",
            ),
            Self::RuntimeVersion => (
                "runtime_version",
                "Runtime or toolchain",
                "the runtime, compiler or browser, with its version",
                "runtime build_tool build_tool_version toolchain browser",
            ),
            Self::BuildCommand => {
                ("build_command", "Command", "the command that fails", "command install_command")
            }
            Self::Configuration => (
                "configuration",
                "Configuration",
                "the settings involved",
                "config config_file settings",
            ),
            Self::Dependencies => (
                "dependencies",
                "Dependencies",
                "the packages that conflict, with their versions",
                "packages package_manager lock_file",
            ),
            Self::InstallationMethod => (
                "installation_method",
                "Installation",
                "how it was installed, or which setup step was reached",
                "install_method setup_steps",
            ),
            Self::DocLocation => (
                "doc_location",
                "Where",
                "the page, file or section of the documentation",
                "documentation_location doc_file doc_url",
            ),
            Self::DocProblem => (
                "doc_problem",
                "What is wrong",
                "what is wrong, missing or unclear in the documentation",
                "issue_description documentation_problem",
            ),
            Self::SuggestedChange => (
                "suggested_change",
                "Suggested change",
                "what the documentation should say",
                "suggested_fix suggested_correction",
            ),
            Self::UseCase => (
                "use_case",
                "Use case",
                "the problem that the feature would solve",
                "motivation problem_statement",
            ),
            Self::ProposedSolution => (
                "proposed_solution",
                "Proposal",
                "how the feature should work",
                "proposal feature_description",
            ),
            Self::Alternatives => (
                "alternatives",
                "Alternatives",
                "workarounds or other designs considered",
                "alternatives_considered workaround",
            ),
            Self::Goal => ("goal", "Question", "what the person wants to know or do", "question"),
            Self::Attempts => (
                "attempts",
                "Tried so far",
                "what they have already tried",
                "tried attempted_solutions",
            ),
            Self::Frequency => {
                ("frequency", "How often", "how often it happens", "reproducibility")
            }
            Self::Onset => {
                ("onset", "Since when", "when it started, or that it never worked", "regression")
            }
        };
        Names { name, title, meaning, aliases }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_with_serde_and_parse_back() {
        for field in Field::ALL {
            assert_eq!(serde_json::json!(field), field.name());
            assert_eq!(Field::parse(field.name()), Some(field));
        }
    }

    #[test]
    fn the_dotnet_bots_names_are_mapped() {
        assert_eq!(Field::parse("build_tool_version"), Some(Field::RuntimeVersion));
        assert_eq!(Field::parse("ReproSteps"), Some(Field::StepsToReproduce));
        assert_eq!(Field::parse("favourite_colour"), None);
    }
}
