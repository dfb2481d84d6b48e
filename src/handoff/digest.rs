//! The weekly message with the top of a repository's inbox.

use std::time::Duration;

use super::notice::heading;
use super::rich_text::RichSpan::{Bold, Link, Text};
use super::rich_text::{RichText, words};
use crate::ids::RepoName;
use crate::inbox::entry::InboxEntry;
use crate::inbox::need::InboxNeed;
use crate::repository::config::Occasion;
use crate::time::Timestamp;

const MAX_LISTED: usize = 10;
const MAX_TITLE_CHARS: usize = 80;
const WEEK: Duration = Duration::from_hours(7 * 24);
/// 5 January 1970, a Monday, at 09:00 UTC.
const FIRST: Timestamp = Timestamp::from_seconds((4 * 24 + 9) * 60 * 60);

/// The first Monday morning after `now`.
pub fn next_after(now: Timestamp) -> Timestamp {
    let weeks = now.since(FIRST).as_secs() / WEEK.as_secs() + 1;
    FIRST + Duration::from_secs(weeks * WEEK.as_secs())
}

/// `waiting` has the most urgent first. `is_partial` says that more may be waiting.
pub fn message(repo: &RepoName, waiting: &[InboxEntry], is_partial: bool) -> RichText {
    let count = match waiting.len() {
        1 => "1 issue waits".into(),
        count => format!("{count} issues wait"),
    };
    let at_least = if is_partial { "at least " } else { "" };
    let mut text = RichText::default();
    text.push_line([
        Bold(format!("{} of {repo}", heading(Occasion::Digest))),
        Text(format!(": {at_least}{count} for a maintainer")),
    ]);
    for issue in waiting.iter().take(MAX_LISTED) {
        let need = if issue.is_confidential { None } else { issue.needs.keys().next() };
        let mut line =
            vec![Text(format!("• {}: ", need.unwrap_or(&InboxNeed::Security).heading()))];
        if !issue.is_confidential {
            line.extend(words(&issue.title, MAX_TITLE_CHARS));
            line.push(Text(" ".into()));
        }
        text.push_line(line.into_iter().chain([Link(issue.url.clone())]));
    }
    if waiting.len() > MAX_LISTED {
        text.push_line([Text(format!("And {} more.", waiting.len() - MAX_LISTED))]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handoff::markup::plain;
    use crate::inbox::need::IssueNeeds;

    #[test]
    fn it_is_due_on_mondays_at_nine() {
        let next = |now: &str| next_after(now.parse().unwrap()).to_string();
        assert_eq!(next("2026-03-02T08:59:59Z"), "2026-03-02T09:00:00Z");
        assert_eq!(next("2026-03-02T09:00:00Z"), "2026-03-09T09:00:00Z");
    }

    #[test]
    fn it_lists_ten_issues_and_counts_the_rest() {
        let mut needs = IssueNeeds::default();
        needs.add(InboxNeed::Critical, Timestamp::default(), "");
        let issue = InboxEntry {
            title: "Slow".into(),
            url: "u".into(),
            needs: needs.causes,
            ..InboxEntry::default()
        };
        let waiting = vec![issue; 12];
        let text = plain(&message(&"a/b".parse().unwrap(), &waiting, true));
        let listed = "• Critical: Slow u\n".repeat(10);
        let opening = "Weekly digest of a/b: at least 12 issues wait for a maintainer";
        assert_eq!(text, format!("{opening}\n{listed}And 2 more."));
    }
}
