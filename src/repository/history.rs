//! Outcomes by which two features share one reading of a repository's issues.

use super::taxonomy::Kind;
use crate::github::issues::Issue;

/// Asks for every issue, as [`IssuePage`]s. From then on, each day's changes follow.
pub struct HistoryWanted;

/// One page of the list, the newest issue first, without pull requests.
pub struct IssuePage {
    /// Each with its kind by the rules, from its text alone.
    pub issues: Vec<(Issue, Kind)>,
    /// Whether the list holds every issue, and not only those that changed lately.
    pub is_whole_pass: bool,
    pub is_last: bool,
}

/// What maintainers have written on issues, redacted, each with the issue's number. A comment may
/// be announced more than once.
pub struct MaintainersComments(pub Vec<(u32, String)>);
