//! Outcomes by which two features share one reading of a repository's list of issues.

use super::issues::Issue;

/// Asks for every issue, as [`IssuePage`]s. From then on, each day's changes follow.
pub struct HistoryWanted;

/// One page of the list, the newest issue first, without pull requests.
pub struct IssuePage {
    pub issues: Vec<Issue>,
    /// Whether the list holds every issue, and not only those that changed lately.
    pub is_whole_pass: bool,
    pub is_last: bool,
}

/// What maintainers have written on issues, redacted, each with the issue's number. A comment may
/// be announced more than once.
pub struct MaintainersComments(pub Vec<(u32, String)>);
