//! What the job that takes turns saves between its steps. These are stored formats.

use serde::{Deserialize, Serialize};

use super::basis::Basis;
use crate::github::issues::Reaction;
use crate::ids::CommentId;
use crate::repository::config::Mode;
use crate::triage::plan::TurnPlan;

#[derive(Default, Serialize, Deserialize)]
pub struct TurnProgress {
    pub turns: u32,
    /// Stored before its first write.
    pub in_flight: Option<InFlight>,
    /// Whether another turn is due after the last one.
    pub has_more: bool,
    /// Of the issue, for the dashboard.
    pub title: String,
    /// How many plans were dropped because the issue changed under them.
    #[serde(default)]
    pub dropped_plans: u32,
    /// To the command that triggered the job, once its turns are taken.
    #[serde(default)]
    pub reaction: Option<(CommentId, Reaction)>,
}

/// Which of our writes reach GitHub.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct AllowedWrites {
    pub has_comments: bool,
    /// And the other marks on an issue: its type, its assignees, its closing.
    pub has_labels: bool,
}

impl AllowedWrites {
    pub fn of(mode: Mode, is_dry_run: bool) -> Self {
        Self {
            has_comments: !is_dry_run && mode == Mode::Comment,
            has_labels: !is_dry_run && matches!(mode, Mode::Comment | Mode::LabelsOnly),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct InFlight {
    pub plan: TurnPlan,
    #[serde(rename = "venue")]
    pub allowed: AllowedWrites,
    /// The issue as the turn read it.
    #[serde(default)]
    pub basis: Option<Basis>,
    /// How many of the writes are done.
    pub done: usize,
    /// Whether a marker on GitHub holds the new state.
    pub is_carried: bool,
    /// Its comment could not be posted, so the state stays as it was.
    pub is_dropped: bool,
}

impl InFlight {
    pub fn new(plan: TurnPlan, allowed: AllowedWrites, basis: Basis) -> Self {
        Self { plan, allowed, basis: Some(basis), done: 0, is_carried: false, is_dropped: false }
    }
}
