//! What a tool returns: something that may become a finding.

use serde::{Deserialize, Serialize};

use super::ResearchFinding;
use super::pulls::RecentPull;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lead {
    pub target: LeadTarget,
    /// Whether it is shown with no model. Any other is shown only if a model vouches for it.
    pub is_strong: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum LeadTarget {
    /// An issue of the index. GitHub is asked about it only once it is to be shown.
    Issue {
        number: u32,
        title: String,
        opening: String,
    },
    Pull(RecentPull),
    Finding(ResearchFinding),
}

impl Lead {
    pub fn strong(finding: ResearchFinding) -> Self {
        Self { target: LeadTarget::Finding(finding), is_strong: true }
    }

    /// A short name for records.
    pub fn label(&self) -> String {
        match &self.target {
            LeadTarget::Issue { number, .. } | LeadTarget::Pull(RecentPull { number, .. }) => {
                format!("#{number}")
            }
            LeadTarget::Finding(finding) => finding.label(),
        }
    }
}
