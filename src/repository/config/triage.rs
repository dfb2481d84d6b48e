//! The sections on labels, on issues to skip, and on issues that wait for an answer.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check;
use crate::repository::taxonomy::Severity;

/// Whether a report that needed no questions gets a brief too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BriefPolicy {
    /// Only after a conversation or `/bot finalize`. Otherwise it stays in the record.
    #[default]
    AfterConversation,
    /// On every new issue.
    Always,
}

/// The labels that triage sets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Labels {
    /// On while anyone waits for the author's answer.
    #[serde(deserialize_with = "check::label")]
    pub needs_info: String,
    /// Added when the issue is escalated.
    #[serde(deserialize_with = "check::label")]
    pub needs_triage: String,
    /// Whether to add labels for the kind and the subject, and set the issue type.
    pub categories: bool,
    /// A map from `low`, `medium`, `high` or `critical` to the label for such a fault.
    #[serde(deserialize_with = "check::labels_by")]
    pub severity: BTreeMap<Severity, String>,
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            needs_info: "needs-info".into(),
            needs_triage: "needs-triage".into(),
            categories: true,
            severity: BTreeMap::new(),
        }
    }
}

/// What to do when the author of a `needs-info` issue stays silent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Unanswered {
    /// Silent days after which the author of a `needs-info` issue gets one reminder.
    #[serde(deserialize_with = "check::optional_between::<_, _, 1, 365>")]
    #[schemars(range(min = 1, max = 365))]
    pub remind_after_days: Option<u16>,
    /// Silent days after which the issue is closed as not planned. It replaces `limits.needs_info_days`.
    #[serde(deserialize_with = "check::optional_between::<_, _, 1, 365>")]
    #[schemars(range(min = 1, max = 365))]
    pub close_after_days: Option<u16>,
}

impl Unanswered {
    pub fn is_on(&self) -> bool {
        *self != Self::default()
    }

    /// The days that a reminder promises before the issue is closed, if it ever is.
    pub fn days_after_reminder(&self) -> Option<u16> {
        Some(self.close_after_days?.saturating_sub(self.remind_after_days.unwrap_or(0)).max(1))
    }
}

/// Issues to leave alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Skip {
    /// Leave issues by these logins alone.
    #[serde(deserialize_with = "check::or_empty")]
    pub authors: Vec<String>,
    /// Whether to leave the maintainers' issues alone.
    pub maintainers: bool,
    /// Leave issues with one of these labels alone.
    #[serde(deserialize_with = "check::or_empty")]
    pub labels: Vec<String>,
}

impl Skip {
    pub fn author(&self, login: &str) -> bool {
        lists_login(&self.authors, login)
    }

    pub fn label(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.labels.iter().any(|it| it.trim().to_lowercase() == name)
    }
}

pub(super) fn lists_login(logins: &[String], login: &str) -> bool {
    logins.iter().any(|it| it.trim().trim_start_matches('@').eq_ignore_ascii_case(login))
}
