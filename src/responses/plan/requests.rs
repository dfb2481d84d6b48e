//! Asks reviewers to look again: a bot by its own command, and a person or Copilot through GitHub.

use std::collections::BTreeSet;

use super::delivery::PlannedWrite;
use crate::github::pulls::PullData;
use crate::responses::report::{Problems, quoted};
use crate::review::{Reviewer, bare_login, is_awaited, marker};

const COPILOT: &str = "copilot-pull-request-reviewer[bot]";

/// A reviewer who is at work or has been asked is not asked again.
pub fn plan(names: &[String], data: &PullData, report: &mut Problems) -> Vec<PlannedWrite> {
    let mut requests = Vec::new();
    for name in names.iter().map(|it| bare_login(it)).collect::<BTreeSet<_>>() {
        let user = data.users().find(|it| bare_login(it.login.as_str()) == name);
        let kind = user.map(Reviewer::of).or_else(|| Reviewer::called(&name));
        let reviewer = match (kind, user) {
            (Some(Reviewer::Human | Reviewer::OtherBot), Some(user)) => user.login.to_string(),
            (Some(known), _) => <&str>::from(known).to_owned(),
            (None, _) => {
                let message = format!(
                    "{} is no bot that we know, and has not reviewed this pull request.",
                    quoted(&name)
                );
                report.error("", message);
                continue;
            }
        };
        let order = match kind {
            Some(Reviewer::OtherBot) => Some(format!("@{name} review")),
            known => known.and_then(Reviewer::order).map(str::to_owned),
        };
        let newest = data.issue_comments.iter().map(|it| it.id).max().unwrap_or_default();
        let body = order.map(|order| {
            format!("{order}\n\n{}", marker::write_request(&format!("{name} {newest}")))
        });
        if !is_awaited(data, &reviewer) {
            let reviewer =
                if kind == Some(Reviewer::Copilot) { COPILOT.to_owned() } else { reviewer };
            requests.push(PlannedWrite::RequestReview { reviewer, body });
        }
    }
    requests
}
