//! The `learning` section: which learned labels may be applied.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check;

/// Which of the labels that were learned from this repository's issues are applied.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LearningConfig {
    /// The share of a label's suggestions that must have been right on past issues.
    #[schemars(with = "f64", range(min = 0.5, max = 1))]
    pub precision: WantedPrecision,
    /// Labels of workflow, priority, outcome or kind that may be applied too. A final `*` matches any ending.
    #[serde(deserialize_with = "check::or_empty")]
    pub allow: Vec<String>,
    /// Learned labels that are never applied. A final `*` matches any ending.
    #[serde(deserialize_with = "check::or_empty")]
    pub deny: Vec<String>,
}

impl LearningConfig {
    pub fn allows(&self, label: &str) -> bool {
        lists(&self.allow, label)
    }

    pub fn denies(&self, label: &str) -> bool {
        lists(&self.deny, label)
    }
}

fn lists(patterns: &[String], label: &str) -> bool {
    let label = label.to_lowercase();
    patterns.iter().map(|pattern| pattern.trim().to_lowercase()).any(|pattern| {
        pattern.strip_suffix('*').map_or(pattern == label, |opening| label.starts_with(opening))
    })
}

/// In thousandths, so that configurations can be compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct WantedPrecision(u16);

impl WantedPrecision {
    pub fn share(self) -> f32 {
        f64::from(self) as f32
    }
}

impl Default for WantedPrecision {
    fn default() -> Self {
        Self(800)
    }
}

impl TryFrom<f64> for WantedPrecision {
    type Error = String;

    fn try_from(share: f64) -> Result<Self, String> {
        if (0.5..=1.0).contains(&share) {
            Ok(Self((share * 1000.0).round() as u16))
        } else {
            Err(format!("{share} is not between 0.5 and 1"))
        }
    }
}

impl From<WantedPrecision> for f64 {
    fn from(precision: WantedPrecision) -> Self {
        Self::from(precision.0) / 1000.0
    }
}

#[cfg(test)]
mod tests {
    use crate::repository::config::parse;

    #[test]
    fn a_list_matches_whole_names_or_openings_in_any_case() {
        let config = parse("learning:\n  deny: [' UI ', 'os/*']\n  allow:\n").unwrap().learning;
        let denied = ["ui", "uix", "OS/linux", "macos/arm"].map(|label| config.denies(label));
        assert_eq!(denied, [true, false, true, false]);
    }

    #[test]
    fn a_precision_in_percent_is_refused() {
        let refusal = parse("learning:\n  precision: 80\n").unwrap_err().to_string();
        assert!(refusal.contains("80 is not between 0.5 and 1"), "{refusal}");
    }
}
