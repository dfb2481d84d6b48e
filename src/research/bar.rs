//! How strong a match must be to be mentioned, which each repository's own issues set.
//!
//! In a tracker full of short, alike tasks, an ordinary pair is as strong as a sure duplicate is
//! in a tracker of long reports. One bar for both would be noisy in one or silent in the other.

use serde::{Deserialize, Serialize};

/// How many of the newest issues set the bar, and the fewest that can.
pub const SAMPLE: usize = 300;
pub const MIN_SAMPLE: usize = 100;
/// Of this many issues that nobody marked as duplicates, at most one gets a mention.
const ISSUES_PER_MENTION: usize = 75;

/// Below this, most matches are wrong in any repository.
const LOWEST: f64 = 0.32;
const UNTRIED: f64 = 0.42;
/// A repository whose reporters do repeat each other still hears of the plain cases.
const HIGHEST: f64 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bar(f64);

impl Default for Bar {
    fn default() -> Self {
        Self(UNTRIED)
    }
}

impl Bar {
    /// From the strength of each sampled issue's best match.
    pub fn set_by(mut strengths: Vec<f64>) -> Self {
        strengths.sort_by(|a, b| b.total_cmp(a));
        match strengths.get(strengths.len() / ISSUES_PER_MENTION) {
            Some(first_left_out) if strengths.len() >= MIN_SAMPLE => {
                Self(first_left_out.clamp(LOWEST, HIGHEST))
            }
            _ => Self::default(),
        }
    }

    pub fn is_cleared_by(self, strength: f64) -> bool {
        strength > self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_lets_one_issue_in_75_through_within_its_limits() {
        let strengths =
            |count: u32, top: f64| (1..=count).map(move |n| top * f64::from(n) / f64::from(count));
        let bar = |count, top| Bar::set_by(strengths(count, top).collect());
        assert_eq!(strengths(300, 0.4).filter(|it| bar(300, 0.4).is_cleared_by(*it)).count(), 4);
        assert_eq!(
            [bar(300, 0.1), bar(99, 0.1), bar(300, 0.9)],
            [LOWEST, UNTRIED, HIGHEST].map(Bar)
        );
    }
}
