//! The facts that a report can hold, as one table.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::custom::{FieldLabel, PREFIX};
use super::names::is_one_of;

struct Definition {
    about: About,
    name: &'static str,
    title: &'static str,
    meaning: &'static str,
    question: &'static str,
    /// The names that the .NET bot used, with spaces between them.
    aliases: &'static str,
}

#[derive(PartialEq, Eq)]
enum About {
    Fault,
    Environment,
    Other,
}

/// A custom field is named by its label, and asked for on any kind of issue.
const CUSTOM: Definition =
    Definition { about: About::Other, name: "", title: "", meaning: "", question: "", aliases: "" };

/// Makes the enum, its list and its definitions from the one table below.
macro_rules! fields {
    ($($field:ident { about: $about:ident, $($key:ident: $text:literal,)* })*) => {
        /// One fact about an issue.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Field {
            $($field,)*
            /// One that the repository has added, in its configuration or in a form.
            Custom(FieldLabel),
        }

        impl Field {
            /// The built-in fields.
            pub const ALL: [Self; [$(Field::$field),*].len()] = [$(Self::$field),*];

            fn definition(self) -> &'static Definition {
                match self {
                    $(Self::$field => &Definition { about: About::$about, $($key: $text),* },)*
                    Self::Custom(_) => &CUSTOM,
                }
            }
        }
    };
}

// A brief lists the fields in this order.
fields! {
    ActualBehavior {
        about: Fault, name: "actual_behavior", title: "What happens",
        meaning: "what goes wrong, as the reporter sees it",
        question: "What happens exactly, and what did you expect instead?",
        aliases: "actual actual_behaviour actual_result current_behavior symptom",
    }
    ExpectedBehavior {
        about: Fault, name: "expected_behavior", title: "Expected",
        meaning: "what should have happened instead",
        question: "What did you expect to happen?",
        aliases: "expected expected_behaviour expected_result",
    }
    StepsToReproduce {
        about: Fault, name: "steps_to_reproduce", title: "Steps to reproduce",
        meaning: "the steps, code or input that trigger it",
        question: "How can we reproduce it? A few steps or a small example is enough.",
        aliases: "steps repro_steps reproduction_steps reproduction input_data",
    }
    ErrorMessage {
        about: Fault, name: "error_message", title: "Error",
        meaning: "the exact error message",
        question: "Is there an error message or a log? If so, please paste it as text.",
        aliases: "error error_output exact_error",
    }
    StackTrace {
        about: Fault, name: "stack_trace", title: "Stack trace or log",
        meaning: "a stack trace or log",
        question: "Could you paste the stack trace, or the log around the failure?",
        aliases: "logs log build_log error_logs traceback",
    }
    Version {
        about: Environment, name: "version", title: "Version",
        meaning: "the version or commit of this project",
        question: "Which version of this project are you using?",
        aliases: "app_version product_version package_version",
    }
    OperatingSystem {
        about: Environment, name: "operating_system", title: "Operating system",
        meaning: "the operating system or device",
        question: "Which operating system are you on?",
        aliases: "os os_version platform environment",
    }
    RuntimeVersion {
        about: Environment, name: "runtime_version", title: "Runtime or toolchain",
        meaning: "the runtime, compiler or browser, with its version",
        question: "Which runtime or browser do you use, and which version?",
        aliases: "runtime build_tool build_tool_version toolchain browser",
    }
    BuildCommand {
        about: Fault, name: "build_command", title: "Command",
        meaning: "the command that fails",
        question: "Which command do you run?",
        aliases: "command install_command",
    }
    Configuration {
        about: Fault, name: "configuration", title: "Configuration",
        meaning: "the settings involved",
        question: "Could you paste the relevant part of your configuration? Leave out anything private.",
        aliases: "config config_file settings",
    }
    Dependencies {
        about: Fault, name: "dependencies", title: "Dependencies",
        meaning: "the packages that conflict, with their versions",
        question: "Which packages conflict, and at which versions?",
        aliases: "packages package_manager lock_file",
    }
    InstallationMethod {
        about: Fault, name: "installation_method", title: "Installation",
        meaning: "how it was installed, or which setup step was reached",
        question: "How are you installing it? The command or the guide you followed is enough.",
        aliases: "install_method setup_steps",
    }
    DocLocation {
        about: Other, name: "doc_location", title: "Where",
        meaning: "the page, file or section of the documentation",
        question: "Which page or file is this about? A link is enough.",
        aliases: "documentation_location doc_file doc_url",
    }
    DocProblem {
        about: Other, name: "doc_problem", title: "What is wrong",
        meaning: "what is wrong, missing or unclear in the documentation",
        question: "What is wrong, missing or unclear there?",
        aliases: "issue_description documentation_problem",
    }
    SuggestedChange {
        about: Other, name: "suggested_change", title: "Suggested change",
        meaning: "what the documentation should say",
        question: "What should it say instead, if you have a suggestion?",
        aliases: "suggested_fix suggested_correction",
    }
    UseCase {
        about: Other, name: "use_case", title: "Use case",
        meaning: "the problem that the feature would solve",
        question: "What problem would this solve for you?",
        aliases: "motivation problem_statement",
    }
    ProposedSolution {
        about: Other, name: "proposed_solution", title: "Proposal",
        meaning: "how the feature should work",
        question: "How would you like it to work?",
        aliases: "proposal feature_description",
    }
    Alternatives {
        about: Other, name: "alternatives", title: "Alternatives",
        meaning: "workarounds or other designs considered",
        question: "Have you found a workaround, or considered alternatives?",
        aliases: "alternatives_considered workaround",
    }
    Goal {
        about: Other, name: "goal", title: "Question",
        meaning: "what the person wants to know or do",
        question: "What are you trying to do?",
        aliases: "question",
    }
    Attempts {
        about: Other, name: "attempts", title: "Tried so far",
        meaning: "what they have already tried",
        question: "What have you tried so far?",
        aliases: "tried attempted_solutions",
    }
    Frequency {
        about: Fault, name: "frequency", title: "How often",
        meaning: "how often it happens",
        question: "How often does it happen: every time, or only sometimes?",
        aliases: "reproducibility",
    }
    Onset {
        about: Fault, name: "onset", title: "Since when",
        meaning: "when it started, or that it never worked",
        question: "When did it start, or has it never worked?",
        aliases: "regression",
    }
}

impl Field {
    pub fn custom(label: &str) -> Self {
        Self::Custom(FieldLabel::new(label))
    }

    /// Reads our own names and those that the .NET bot left in its markers.
    pub fn parse(name: &str) -> Option<Self> {
        let is_named =
            |it: &Self| is_one_of(name, it.name()) || is_one_of(name, it.definition().aliases);
        // Every stored record names dozens of fields, all in our own spelling.
        (Self::ALL.into_iter().find(|it| it.name() == name))
            .or_else(|| name.strip_prefix(PREFIX).map(Self::custom))
            .or_else(|| Self::ALL.into_iter().find(is_named))
    }

    /// The name in markers, JSON and the config file.
    pub fn name(&self) -> &str {
        match self {
            Self::Custom(label) => label.name(),
            _ => self.definition().name,
        }
    }

    /// The heading in a brief. A custom field's is the repository's text, and is not escaped.
    pub fn title(&self) -> &str {
        match self {
            Self::Custom(label) => label.text(),
            _ => self.definition().title,
        }
    }

    /// One line that tells a model what belongs here.
    pub fn meaning(&self) -> &str {
        match self {
            Self::Custom(label) => label.text(),
            _ => self.definition().meaning,
        }
    }

    /// How we ask for it, unless a checklist has its own wording.
    pub fn question(self) -> Cow<'static, str> {
        match self {
            Self::Custom(label) if label.text().ends_with('?') => label.text().to_owned().into(),
            Self::Custom(label) => format!("Could you tell us this: {}?", label.text()).into(),
            _ => self.definition().question.into(),
        }
    }

    pub fn is_custom(self) -> bool {
        matches!(self, Self::Custom(_))
    }

    /// Whether this describes the reporter's machine or the versions on it.
    pub fn is_environment(self) -> bool {
        self.definition().about == About::Environment
    }

    /// Whether only a fault calls for it. Feature requests and documentation issues never do.
    pub fn is_debugging(self) -> bool {
        self.definition().about != About::Other
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        Self::parse(&name).ok_or_else(|| {
            let known = Self::ALL.map(|it| it.definition().name).join(", ");
            Error::custom(format!("unknown field `{name}`, expected one of {known}"))
        })
    }
}

impl JsonSchema for Field {
    fn schema_name() -> Cow<'static, str> {
        "Field".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "One fact about an issue.",
            "type": "string",
            "enum": Self::ALL.map(|it| it.definition().name).to_vec(),
        })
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
    fn a_custom_field_is_stored_by_its_label() {
        let field = Field::custom(" GPU  driver version");
        assert_eq!(field.title(), "GPU driver version");
        assert_eq!(serde_json::json!(field), "custom:GPU driver version");
        for field in [field, Field::custom("Version"), Field::custom(&"驱动 ".repeat(40))] {
            assert_eq!(serde_json::from_value::<Field>(serde_json::json!(field)).unwrap(), field);
        }
    }

    #[test]
    fn the_dotnet_bots_names_are_mapped() {
        assert_eq!(Field::parse("build_tool_version"), Some(Field::RuntimeVersion));
        assert_eq!(Field::parse("ReproSteps"), Some(Field::StepsToReproduce));
        assert_eq!(Field::parse("favourite_colour"), None);
    }
}
