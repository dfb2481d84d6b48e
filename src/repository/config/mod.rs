//! A repository's `.github/concierge.yml`. Keys are strict, and each has a default.
//!
//! Doc comments on the types below become the descriptions of the published JSON Schema.

mod check;
mod fields;
mod learning;
mod notify;
mod yaml;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::{Category, Field, Need};

pub use fields::FieldConfig;
pub use learning::LearningConfig;
pub use notify::{NotifyRule, NotifyTarget, Occasion};
pub use yaml::{ConfigError, MAX_BYTES, from_yaml};

/// Where the file lives, on the default branch.
pub const PATH: &str = ".github/concierge.yml";

/// Reads the file. An empty one gives the defaults.
pub fn parse(yaml: &str) -> Result<Config, ConfigError> {
    from_yaml::<Option<Config>>(yaml).map(Option::unwrap_or_default)
}

/// The JSON Schema of the file, for editors.
pub fn json_schema() -> serde_json::Value {
    schemars::schema_for!(Config).to_value()
}

/// How Concierge behaves in one repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub mode: Mode,
    /// The language of briefs, when a model writes them.
    #[serde(deserialize_with = "check::language")]
    pub language: String,
    /// Whether this repository's text may go to a model.
    pub model: bool,
    /// Changes to the built-in categories.
    #[serde(deserialize_with = "check::or_empty")]
    pub categories: BTreeMap<Category, CategoryConfig>,
    /// Your own fields, and your wording of the built-in ones for all faults.
    #[serde(deserialize_with = "check::or_empty")]
    pub fields: BTreeMap<String, FieldConfig>,
    #[serde(deserialize_with = "check::or_empty")]
    pub labels: Labels,
    #[serde(deserialize_with = "check::or_empty")]
    pub learning: LearningConfig,
    /// Up to three logins or `org/team` names that an escalation mentions. Without any, CODEOWNERS decides.
    #[serde(deserialize_with = "check::mentions")]
    #[schemars(length(max = 3))]
    pub escalate_to: Vec<String>,
    #[serde(deserialize_with = "check::or_empty")]
    pub skip: Skip,
    /// Whether to go on asking once a maintainer has joined the thread.
    pub keep_asking_after_maintainer: bool,
    #[serde(deserialize_with = "check::or_empty")]
    pub research: Research,
    #[serde(deserialize_with = "check::or_empty")]
    pub review: Review,
    #[serde(deserialize_with = "check::or_empty")]
    pub limits: Limits,
    /// The chats and trackers that hear of issues.
    #[serde(deserialize_with = "notify::rules")]
    pub notify: Vec<NotifyRule>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            mode: Mode::Comment,
            language: "English".into(),
            model: true,
            categories: BTreeMap::new(),
            fields: BTreeMap::new(),
            labels: Labels::default(),
            learning: LearningConfig::default(),
            escalate_to: Vec::new(),
            skip: Skip::default(),
            keep_asking_after_maintainer: false,
            research: Research::default(),
            review: Review::default(),
            limits: Limits::default(),
            notify: Vec::new(),
        }
    }
}

impl Config {
    /// What stands in for a broken file when no good one came before it. The file may have
    /// forbidden the model, so this does too.
    pub fn shadow() -> Self {
        Self { mode: Mode::Shadow, model: false, ..Self::default() }
    }

    /// The category itself or, if it is switched off, the nearest more general one that is on.
    pub fn enabled(&self, category: Category) -> Category {
        let is_on = |it: &Category| self.categories.get(it).is_none_or(|config| config.enabled);
        let nearest = [category, category.kind().category(), Category::Question];
        nearest.into_iter().chain(Category::ALL).find(is_on).unwrap_or(category)
    }

    /// Label names for a category, best first. Use the first that the repository has.
    pub fn label_candidates(&self, category: Category) -> Vec<&str> {
        if !self.labels.categories {
            return Vec::new();
        }
        if let Some(label) = self.categories.get(&category).and_then(|it| it.label.as_deref()) {
            return vec![label];
        }
        let mut names = usual_labels(category).to_vec();
        let general = category.kind().category();
        if general != category {
            names.extend(self.label_candidates(general));
        }
        names
    }
}

fn usual_labels(category: Category) -> &'static [&'static str] {
    match category {
        Category::BugReport => &["bug", "type: bug", "type:bug", "kind/bug", "defect"],
        Category::RuntimeError => &["runtime-error", "runtime error"],
        Category::BuildIssue => &["build", "type: build", "area/build"],
        Category::ConfigurationError => &["configuration", "config"],
        Category::DependencyConflict => &["dependencies", "dependency"],
        Category::EnvironmentSetup => &["installation", "install", "setup"],
        Category::DocumentationIssue => {
            &["documentation", "docs", "type: docs", "type:docs", "kind/documentation"]
        }
        Category::FeatureRequest => &[
            "enhancement",
            "feature",
            "feature request",
            "feature-request",
            "type: feature",
            "type:feature",
            "kind/feature",
        ],
        Category::Question => {
            &["question", "type: question", "type:question", "kind/question", "support"]
        }
    }
}

/// What triage may write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Comments and labels.
    #[default]
    Comment,
    /// Labels, and no comments.
    LabelsOnly,
    /// Nothing; what it would have said is recorded.
    Shadow,
    /// No triage at all.
    Off,
}

/// Changes to one category.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CategoryConfig {
    /// When false, its issues go to the nearest more general category.
    pub enabled: bool,
    /// The label to add. It must exist in the repository.
    #[serde(deserialize_with = "check::optional_label")]
    pub label: Option<String>,
    /// Fields to add to the built-in checklist, or to change in it.
    #[serde(deserialize_with = "check::or_empty")]
    pub checklist: BTreeMap<Field, ItemConfig>,
}

impl Default for CategoryConfig {
    fn default() -> Self {
        Self { enabled: true, label: None, checklist: BTreeMap::new() }
    }
}

/// Changes to one field of a checklist.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ItemConfig {
    /// When to ask for it. A field that you add is required unless you say otherwise.
    pub need: Option<Need>,
    /// Its share of the completeness score, against the other fields' weights.
    pub weight: Option<u8>,
    /// Your own wording of the question.
    #[serde(deserialize_with = "check::question")]
    pub question: Option<String>,
}

/// The labels that triage sets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Labels {
    /// On while we wait for an answer.
    #[serde(deserialize_with = "check::label")]
    pub needs_info: String,
    /// Added when the issue is escalated.
    #[serde(deserialize_with = "check::label")]
    pub needs_triage: String,
    /// Whether to add a label for the category.
    pub categories: bool,
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            needs_info: "needs-info".into(),
            needs_triage: "needs-triage".into(),
            categories: true,
        }
    }
}

/// Issues to leave alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Skip {
    /// Those opened by these logins.
    #[serde(deserialize_with = "check::or_empty")]
    pub authors: Vec<String>,
    /// Those opened by anyone with write access.
    pub maintainers: bool,
    /// Those that carry one of these labels.
    #[serde(deserialize_with = "check::or_empty")]
    pub labels: Vec<String>,
}

impl Skip {
    pub fn author(&self, login: &str) -> bool {
        self.authors.iter().any(|it| it.trim().trim_start_matches('@').eq_ignore_ascii_case(login))
    }

    pub fn label(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.labels.iter().any(|it| it.trim().to_lowercase() == name)
    }
}

/// Where to look for context.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Research {
    /// Whether to look for older issues like this one.
    pub similar_issues: bool,
    /// Whether to search the repository's code.
    pub code: bool,
    /// The files and folders that hold the documentation. An empty list turns its search off.
    #[serde(deserialize_with = "check::or_empty")]
    pub docs: Vec<String>,
    /// Whether a private repository's error text may go to a web search.
    pub web_for_private: bool,
}

impl Default for Research {
    fn default() -> Self {
        Self {
            similar_issues: true,
            code: true,
            docs: vec!["README.md".into(), "docs/".into()],
            web_for_private: false,
        }
    }
}

/// Pull request reviews.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Review {
    /// Whether to post the agent prompt after each CodeRabbit review.
    pub prompt_after_review: bool,
}

/// Bounds on noise and cost.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Rounds of questions for each participant.
    #[serde(deserialize_with = "check::between::<_, _, 1, 3>")]
    #[schemars(range(min = 1, max = 3))]
    pub rounds: u8,
    /// Questions in one round.
    #[serde(deserialize_with = "check::between::<_, _, 1, 5>")]
    #[schemars(range(min = 1, max = 5))]
    pub questions: u8,
    /// Silent days after which an issue that waits for an answer goes to the maintainers.
    #[serde(deserialize_with = "check::between::<_, _, 1, 365>")]
    #[schemars(range(min = 1, max = 365))]
    pub needs_info_days: u16,
    /// Comments by one person on one issue that are answered in an hour.
    #[serde(deserialize_with = "check::between::<_, _, 1, 60>")]
    #[schemars(range(min = 1, max = 60))]
    pub comments_per_user_per_hour: u16,
    /// Model tokens that the repository may use in a day. Past it, the rules take over.
    pub daily_tokens: u64,
    /// New issues by one author that get a model in a day. Past it, the rules take over.
    pub model_issues_per_author_per_day: u16,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rounds: 3,
            questions: 3,
            needs_info_days: 14,
            comments_per_user_per_hour: 5,
            daily_tokens: 500_000,
            model_issues_per_author_per_day: 5,
        }
    }
}

#[cfg(test)]
mod tests;
