//! The `notify` section. It picks among the operator's services, and has no key for an address.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, EnumIter, EnumString, VariantNames};

use super::check::or_empty;

const MAX_RULES: usize = 20;

/// Tells one service of some issues.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NotifyRule {
    pub to: NotifyTarget,
    /// Unset, a chat hears of all but `actionable`, and a tracker waits for `/bot ticket`.
    #[serde(default)]
    pub on: Option<Vec<Occasion>>,
    /// Only issues with one of these labels. A security report needs none.
    #[serde(default, deserialize_with = "or_empty")]
    pub labels: Vec<String>,
}

impl NotifyRule {
    pub fn is_for(&self, occasion: Occasion) -> bool {
        match &self.on {
            Some(occasions) => occasions.contains(&occasion),
            None => !self.to.is_tracker() && occasion != Occasion::Actionable,
        }
    }

    pub fn admits(&self, labels: &[String]) -> bool {
        let has = |wanted: &String| {
            labels.iter().any(|label| label.to_lowercase() == wanted.trim().to_lowercase())
        };
        self.labels.is_empty() || self.labels.iter().any(has)
    }
}

/// A chat or a tracker that the operator has set up.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    JsonSchema,
    Display,
    EnumIter,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum NotifyTarget {
    Slack,
    Discord,
    Telegram,
    Linear,
    Jira,
    Asana,
}

impl NotifyTarget {
    pub fn is_tracker(self) -> bool {
        matches!(self, Self::Linear | Self::Jira | Self::Asana)
    }
}

/// What is worth telling, the most urgent first.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    JsonSchema,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Occasion {
    /// The issue may describe a vulnerability.
    Security,
    /// Its severity is critical.
    Critical,
    /// The bot has handed it to the maintainers.
    Escalated,
    /// It has all that a maintainer needs to start.
    Actionable,
    /// Once a week, the list of issues that wait for a maintainer. For chats only.
    Digest,
}

impl<'de> Deserialize<'de> for NotifyTarget {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name(input)
    }
}

impl<'de> Deserialize<'de> for Occasion {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        by_name(input)
    }
}

/// The error does not repeat the value, which may be a secret address pasted by mistake.
fn by_name<'de, D: Deserializer<'de>, T: FromStr + VariantNames>(input: D) -> Result<T, D::Error> {
    let name = String::deserialize(input)?;
    let unknown = |_| Error::custom(format!("expected one of {}", T::VARIANTS.join(", ")));
    name.trim().parse().map_err(unknown)
}

pub(super) fn rules<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<NotifyRule>, D::Error> {
    let rules: Vec<NotifyRule> = or_empty(input)?;
    if rules.len() > MAX_RULES {
        return Err(Error::custom(format!("`notify` has {MAX_RULES} entries at most")));
    }
    match rules.iter().find(|rule| rule.to.is_tracker() && rule.is_for(Occasion::Digest)) {
        Some(rule) => Err(Error::custom(format!("`digest` is for chats, and not for {}", rule.to))),
        None => Ok(rules),
    }
}
