//! An issue's category, its coarser kind, and its severity.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::names::is_one_of;
use crate::text::phrases::kind::{
    BUG_NAMES, DOCS_NAMES, FEATURE_NAMES, LABEL_WORDS, QUESTION_NAMES,
};
use crate::text::words::{Words, fold};

/// What an issue is about. Each category has its own checklist.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Category {
    BugReport,
    RuntimeError,
    BuildIssue,
    ConfigurationError,
    DependencyConflict,
    EnvironmentSetup,
    DocumentationIssue,
    FeatureRequest,
    Question,
}

impl Category {
    pub const ALL: [Self; 9] = [
        Self::BugReport,
        Self::RuntimeError,
        Self::BuildIssue,
        Self::ConfigurationError,
        Self::DependencyConflict,
        Self::EnvironmentSetup,
        Self::DocumentationIssue,
        Self::FeatureRequest,
        Self::Question,
    ];

    /// Reads our own names and those that the .NET bot left in its markers.
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| is_one_of(name, it.name()) || is_one_of(name, it.aliases()))
    }

    /// The name in markers, JSON and the config file.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::BugReport => "bug report",
            Self::RuntimeError => "runtime error",
            Self::BuildIssue => "build problem",
            Self::ConfigurationError => "configuration problem",
            Self::DependencyConflict => "dependency conflict",
            Self::EnvironmentSetup => "setup problem",
            Self::DocumentationIssue => "documentation issue",
            Self::FeatureRequest => "feature request",
            Self::Question => "question",
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::DocumentationIssue => Kind::Docs,
            Self::FeatureRequest => Kind::Feature,
            Self::Question => Kind::Question,
            _ => Kind::Bug,
        }
    }

    fn aliases(self) -> &'static str {
        match self {
            Self::BugReport => "bug defect regression",
            Self::RuntimeError => "runtime runtime_issue crash",
            Self::BuildIssue => "build build_error build_failure",
            Self::ConfigurationError => "config configuration config_error configuration_issue",
            Self::DependencyConflict => "dependency dependencies dependency_issue",
            Self::EnvironmentSetup => "setup environment install installation setup_issue",
            Self::DocumentationIssue => "docs doc documentation",
            Self::FeatureRequest => "feature enhancement",
            Self::Question => "support usage help",
        }
    }
}

/// The four sorts of issue that most repositories label.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Bug,
    Feature,
    Question,
    Docs,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Bug, Self::Feature, Self::Question, Self::Docs];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The kind that a label or an issue type stands for: `Type: Feature Request`, `C-bug`, but not
    /// `feature: search` or `needs docs`, which say more than a kind.
    pub fn of_label(label: &str) -> Option<Self> {
        let is_emoji_code = |word: &&str| word.starts_with(':') && word.ends_with(':');
        let label: Vec<&str> = label.split(' ').filter(|it| !is_emoji_code(it)).collect();
        let folded = fold(&label.join(" ").replace('_', " "));
        let names: Vec<&str> = folded.split(' ').filter(|it| !LABEL_WORDS.lists(it)).collect();
        let kind = Self::named(&names.join(" "))?;
        let is_whole = names.iter().all(|it| Self::named(it).is_some()) || names == ["how", "to"];
        // A pull request or an API's request is no request for a feature.
        (is_whole && !matches!(names[..], ["request" | "fix" | "q" | "fr"])).then_some(kind)
    }

    /// The kind that a title's tag, a template's name or a form's dropdown names.
    pub fn named(name: &str) -> Option<Self> {
        let words = Words::of(&name.replace('_', " "));
        let names = [
            (Self::Docs, DOCS_NAMES),
            (Self::Feature, FEATURE_NAMES),
            (Self::Question, QUESTION_NAMES),
            (Self::Bug, BUG_NAMES),
        ];
        names.into_iter().find(|(_, names)| words.has(*names)).map(|(kind, _)| kind)
    }

    /// The most general category of this kind.
    pub fn category(self) -> Category {
        match self {
            Self::Bug => Category::BugReport,
            Self::Feature => Category::FeatureRequest,
            Self::Question => Category::Question,
            Self::Docs => Category::DocumentationIssue,
        }
    }
}

/// How much harm the report describes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    IntoStaticStr,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Critical];

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| is_one_of(name, it.name()))
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_agree_with_serde_and_parse_back() {
        for category in Category::ALL {
            assert_eq!(serde_json::json!(category), category.name());
            assert_eq!(Category::parse(category.name()), Some(category));
        }
        for severity in Severity::ALL {
            assert_eq!(serde_json::json!(severity), severity.name());
            assert_eq!(Severity::parse(&severity.name().to_uppercase()), Some(severity));
        }
    }

    #[test]
    fn a_label_names_a_kind_only_if_it_says_no_more() {
        for (label, kind) in [
            ("Type: Feature Request", Some(Kind::Feature)),
            ("new feature ✨", Some(Kind::Feature)),
            ("type:support", Some(Kind::Question)),
            ("*question", Some(Kind::Question)),
            ("C-bug", Some(Kind::Bug)),
            (":beetle: bug", Some(Kind::Bug)),
            ("kind/documentation", Some(Kind::Docs)),
            ("feature: search", None),
            ("needs docs", None),
            ("not a bug", None),
            ("help wanted", None),
            ("platform support", None),
        ] {
            assert_eq!(Kind::of_label(label), kind, "{label}");
        }
    }

    #[test]
    fn the_dotnet_bots_names_are_mapped() {
        assert_eq!(Category::parse("build"), Some(Category::BuildIssue));
        assert_eq!(Category::parse("Runtime"), Some(Category::RuntimeError));
        assert_eq!(Category::parse("setup"), Some(Category::EnvironmentSetup));
        assert_eq!(Category::parse("Feature Request"), Some(Category::FeatureRequest));
        assert_eq!(Category::parse(""), None);
        assert_eq!(Category::parse("off_topic"), None);
    }
}
