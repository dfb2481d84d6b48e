//! A repository's `.github/concierge.yml`. Each key has a default. An unknown key is an error, but
//! another spelling of a known one is not.
//!
//! Doc comments on the types below become the descriptions of the published JSON Schema, and
//! through `npm run reference` those of the manual.

mod check;
mod fields;
mod learning;
mod notify;
mod replies;
mod respell;
mod reviewers;
mod triage;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::{Category, Field, Need, Severity, same_label};

pub use fields::FieldConfig;
pub use learning::LearningConfig;
pub use notify::{NotifyRule, NotifyTarget, Occasion};
pub use replies::{Replies, ReplyDelivery, ReplyStep, SavedReply};
pub use reviewers::REVIEWERS;
pub use triage::{BriefPolicy, Labels, Skip, Unanswered};
pub use yaml::{ConfigError, MAX_BYTES, from_yaml};

/// Where the file lives, on the default branch.
pub const PATH: &str = ".github/concierge.yml";

/// GitHub's own limit.
const MAX_ASSIGNEES: usize = 10;

/// Reads the file. An empty one gives the defaults.
pub fn parse(yaml: &str) -> Result<Config, ConfigError> {
    let config: Option<Config> = from_yaml(yaml)
        .or_else(|_| from_yaml(&respell::respell(&yaml::as_written(yaml)?, &json_schema())))?;
    Ok(config.unwrap_or_default())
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
    pub brief: BriefPolicy,
    /// Your opening for the first questions to an author: Markdown, up to 500 characters.
    #[serde(deserialize_with = "check::greeting")]
    pub greeting: Option<String>,
    /// The language of briefs, when a model writes them.
    #[serde(deserialize_with = "check::language")]
    pub language: String,
    /// Whether this repository's text may go to a model.
    pub model: bool,
    /// Whether screenshots may go to a model. Unset, only those of a public repository do.
    pub screenshots: Option<bool>,
    #[serde(deserialize_with = "check::or_empty")]
    pub replies: Replies,
    /// Up to 30 stock answers, by name.
    #[serde(deserialize_with = "replies::saved")]
    pub saved_replies: BTreeMap<String, SavedReply>,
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
    /// Up to three logins or `org/team` names to call for a critical report, a security report or an escalation. Without any, CODEOWNERS decides.
    #[serde(deserialize_with = "check::mentions")]
    #[schemars(length(max = 3))]
    pub escalate_to: Vec<String>,
    /// A map from a label, a severity, a kind or a category to the logins to assign, if nobody is assigned.
    #[serde(deserialize_with = "check::assignees")]
    pub assignees: BTreeMap<String, Vec<String>>,
    #[serde(deserialize_with = "check::or_empty")]
    pub unanswered: Unanswered,
    #[serde(deserialize_with = "check::or_empty")]
    pub skip: Skip,
    /// Logins of machine users, whose issues and comments are ignored.
    #[serde(deserialize_with = "check::or_empty")]
    pub bots: Vec<String>,
    /// Whether to go on asking once a maintainer has joined the thread.
    pub keep_asking_after_maintainer: bool,
    #[serde(deserialize_with = "check::or_empty")]
    pub research: Research,
    #[serde(deserialize_with = "check::or_empty")]
    pub review: Review,
    #[serde(deserialize_with = "check::or_empty")]
    pub limits: Limits,
    /// Up to 20 rules for the chats and trackers that hear of issues.
    #[serde(deserialize_with = "notify::rules")]
    pub notify: Vec<NotifyRule>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            mode: Mode::Comment,
            brief: BriefPolicy::default(),
            greeting: None,
            language: "English".into(),
            model: true,
            screenshots: None,
            replies: Replies::default(),
            saved_replies: BTreeMap::new(),
            categories: BTreeMap::new(),
            fields: BTreeMap::new(),
            labels: Labels::default(),
            learning: LearningConfig::default(),
            escalate_to: Vec::new(),
            assignees: BTreeMap::new(),
            unanswered: Unanswered::default(),
            skip: Skip::default(),
            bots: Vec::new(),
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

    /// This configuration, less whatever the `broken` file plainly switches off.
    #[must_use]
    pub fn restricted_by(mut self, broken: &str) -> Self {
        for line in broken.lines() {
            let key = line.split(':').next().unwrap_or_default().trim_end();
            let is_switch = ["mode", "model"].iter().any(|it| key.eq_ignore_ascii_case(it));
            if let Some(Ok(alone)) = is_switch.then(|| parse(line)) {
                self.mode = self.mode.max(alone.mode);
                self.model &= alone.model;
            }
        }
        self
    }

    /// The label that the file gives to a category.
    pub fn category_label(&self, category: Category) -> Option<&str> {
        self.categories.get(&category)?.label.as_deref()
    }

    /// Whether the file says anything of `field` for issues of this category.
    pub fn names_field(&self, category: Category, field: Field) -> bool {
        self.categories.get(&category).is_some_and(|it| it.checklist.contains_key(&field))
            || self.fields.keys().any(|name| FieldConfig::field(name) == field)
    }

    /// The saved reply that people mean by `name`, however they spell it.
    pub fn saved_reply(&self, name: &str) -> Option<(&String, &SavedReply)> {
        self.saved_replies.iter().find(|(key, _)| same_label(key, name))
    }

    pub fn is_bot(&self, login: &str) -> bool {
        triage::lists_login(&self.bots, login)
    }

    /// Everyone listed under one of an issue's labels, or its category, kind or severity.
    pub fn assignees_for(
        &self,
        labels: &[String],
        category: Option<Category>,
        severity: Option<Severity>,
    ) -> Vec<String> {
        let traits = category.into_iter().flat_map(|it| [it.name(), it.kind().name()]);
        let names: Vec<&str> = traits
            .chain(severity.map(Severity::name))
            .chain(labels.iter().map(String::as_str))
            .collect();
        let fitting =
            self.assignees.iter().filter(|(key, _)| names.iter().any(|it| same_label(key, it)));
        let people: BTreeSet<_> = fitting.flat_map(|(_, people)| people).collect();
        people.into_iter().take(MAX_ASSIGNEES).cloned().collect()
    }
}

/// What triage may write. Each mode is quieter than the one before.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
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
    /// When false, its issues go to a more general category.
    pub enabled: bool,
    /// The label to add, in place of the usual names. It must exist.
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
    /// When to ask. A field that you add is `required`.
    pub need: Option<Need>,
    /// The field's share of completeness. The built-in weights add up to 100, and a field that you add has 20.
    pub weight: Option<u8>,
    /// Your wording, in up to 300 characters.
    #[serde(deserialize_with = "check::question")]
    pub question: Option<String>,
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
    /// Whose findings the prompt holds when a request names nobody. Unset, everyone's.
    #[serde(deserialize_with = "reviewers::read")]
    #[schemars(schema_with = "reviewers::schema")]
    pub reviewers: Vec<String>,
}

/// Bounds on noise and cost.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Rounds of questions for each participant.
    #[serde(deserialize_with = "check::between::<_, _, 1, 3>")]
    #[schemars(range(min = 1, max = 3))]
    pub rounds: u8,
    /// Questions in one round. Unset, three, or five with a model.
    #[serde(deserialize_with = "check::optional_between::<_, _, 1, 5>")]
    #[schemars(range(min = 1, max = 5))]
    pub questions: Option<u8>,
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

impl Limits {
    /// How many of a round's questions may come from the checklist.
    pub fn checklist_questions(&self) -> usize {
        self.questions.unwrap_or(3).into()
    }

    /// How many a round may have, a model's own included.
    pub fn questions_in_all(&self) -> usize {
        self.questions.unwrap_or(5).into()
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rounds: 3,
            questions: None,
            needs_info_days: 14,
            comments_per_user_per_hour: 5,
            daily_tokens: 500_000,
            model_issues_per_author_per_day: 5,
        }
    }
}

#[cfg(test)]
mod tests;
