//! What each reviewer is doing: at work, asked again, holding out for changes, or behind the head.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::chatter::asks_for_review;
use super::notice::is_placeholder;
use super::progress::ReviewProgress;
use super::reviewer::{Reviewer, name_of};
use crate::github::issues::User;
use crate::github::pulls::{IssueComment, PullData, PullReview};
use crate::time::{HOUR, Timestamp};

/// A bot that has said nothing while the pull request went on for this long has stopped. Only
/// GitHub's own times count, so that the same data always gives the same status.
const PATIENCE: Duration = HOUR;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReviewerState {
    Running,
    Requested,
    WantsChanges,
    /// It was running or asked, and has not been heard from since.
    Stopped,
    /// It last reviewed this commit, which is not the head.
    Behind(String),
}

/// By reviewer's name. One can be in several states.
pub fn states(data: &PullData, coderabbit: &ReviewProgress) -> Vec<(String, ReviewerState)> {
    let mut states = Vec::new();
    let latest = latest_time(data);
    let unless_stale = |state, since: &str| {
        let is_stale = since.parse().is_ok_and(|since: Timestamp| latest > Some(since + PATIENCE));
        if is_stale { ReviewerState::Stopped } else { state }
    };
    for comment in at_work(data, coderabbit) {
        let since = comment.updated_at.as_str().max(&comment.created_at);
        states.push((name_of(&comment.user).into(), unless_stale(ReviewerState::Running, since)));
    }
    for (bot, order) in unanswered_orders(data, coderabbit) {
        let state = unless_stale(ReviewerState::Requested, &order.created_at);
        states.push((<&str>::from(bot).into(), state));
    }
    let checks = data.checks.known.iter().filter(|check| check.is_running());
    let bots = checks.filter_map(|check| Reviewer::called(&check.name));
    states.extend(bots.map(|bot| (<&str>::from(bot).into(), ReviewerState::Running)));
    if let Some(pull) = &data.pull {
        let teams = pull.requested_teams.iter().map(|team| team.name.as_str());
        let asked = pull.requested_reviewers.iter().map(name_of).chain(teams);
        states.extend(asked.map(|name| (name.into(), ReviewerState::Requested)));
    }
    let decides = |it: &PullReview| {
        ["approved", "changes_requested", "dismissed"].iter().any(|state| it.is(state))
    };
    for (name, review) in last_reviews(data, decides) {
        states.extend(
            review.is("changes_requested").then(|| (name.into(), ReviewerState::WantsChanges)),
        );
    }
    states.extend(behind(data, coderabbit));
    states.sort();
    // To be at work says all of being asked or behind.
    states.dedup_by(|(name, later), (same, first)| {
        let is_busy = matches!(first, ReviewerState::Running | ReviewerState::Requested);
        name == same && (later == first || is_busy && *later != ReviewerState::WantsChanges)
    });
    states
}

/// The comments that say that their bot is reviewing now.
fn at_work<'a>(data: &'a PullData, coderabbit: &ReviewProgress) -> Vec<&'a IssueComment> {
    let is_overtaken = |placeholder: &IssueComment| {
        let is_later = |user: &User, time: &str| {
            user.login == placeholder.user.login && time > placeholder.created_at.as_str()
        };
        data.reviews.iter().any(|it| is_later(&it.user, &it.submitted_at) && !it.body.is_empty())
            || data.issue_comments.iter().any(|it| {
                is_later(&it.user, &it.created_at) && it.created_at > placeholder.updated_at
            })
    };
    let placeholders = data.issue_comments.iter().filter(|it| is_placeholder(&it.user, &it.body));
    let walkthrough =
        ReviewProgress::walkthrough(data).filter(|_| *coderabbit == ReviewProgress::Running);
    placeholders.filter(|it| !is_overtaken(it)).chain(walkthrough).collect()
}

/// The last `@bot review` for each bot that has written here before it, and not since.
fn unanswered_orders<'a>(
    data: &'a PullData,
    coderabbit: &ReviewProgress,
) -> BTreeMap<Reviewer, &'a IssueComment> {
    let mut orders = BTreeMap::new();
    for comment in data.issue_comments.iter().filter(|it| Reviewer::of(&it.user) == Reviewer::Human)
    {
        let bots = comment.body.lines().filter_map(asks_for_review).filter_map(Reviewer::called);
        orders.extend(bots.map(|bot| (bot, comment)));
    }
    // CodeRabbit acknowledges an order at once, and reviews only if there are new commits.
    let is_receipt = |it: &IssueComment| {
        it.body.contains("eview triggered") && *coderabbit != ReviewProgress::Current
    };
    orders.retain(|&bot, order| {
        let reviews = data.reviews.iter().filter(|it| Reviewer::of(&it.user) == bot);
        let comments = data.issue_comments.iter().filter(|it| Reviewer::of(&it.user) == bot);
        let comments = comments.filter(|it| !is_receipt(it));
        let times = (reviews.map(|it| (&it.submitted_at, it.id)))
            .chain(comments.map(|it| ((&it.updated_at).max(&it.created_at), it.id)));
        times.max().is_some_and(|last| last < (&order.created_at, order.id))
    });
    orders
}

fn behind(data: &PullData, coderabbit: &ReviewProgress) -> Vec<(String, ReviewerState)> {
    let head = data.pull.as_ref().map_or("", |pull| &pull.head.sha);
    let state = |commit: &str| ReviewerState::Behind(crate::text::prefix(commit, 7).into());
    // A reply in a thread comes as a review with no body, at whatever the head then was.
    let roots = data.comments.iter().filter(|it| it.in_reply_to_id.is_none());
    let with_threads: HashSet<_> = roots.map(|it| it.pull_request_review_id).collect();
    let is_review = |it: &PullReview| {
        (!it.body.trim().is_empty() || !it.is("commented") || with_threads.contains(&Some(it.id)))
            && !it.commit_id.is_empty()
            && !data.is_author(&it.user)
            && Reviewer::of(&it.user) != Reviewer::CodeRabbit
    };
    let stale = last_reviews(data, is_review)
        .into_iter()
        .filter(|(_, it)| !head.is_empty() && it.commit_id != head);
    let mut states: Vec<_> =
        stale.map(|(name, it)| (name.to_owned(), state(&it.commit_id))).collect();
    let own = match coderabbit {
        ReviewProgress::Behind { reviewed, .. } => Some(state(reviewed)),
        ReviewProgress::Skipped
        | ReviewProgress::RateLimited
        | ReviewProgress::Paused
        | ReviewProgress::Failed => Some(ReviewerState::Stopped),
        _ => None,
    };
    states.extend(own.map(|state| (<&str>::from(Reviewer::CodeRabbit).to_owned(), state)));
    states
}

/// Each reviewer's newest submitted review of those that count.
fn last_reviews(
    data: &PullData,
    counts: impl Fn(&PullReview) -> bool,
) -> BTreeMap<&str, &PullReview> {
    let mut reviews: Vec<_> =
        data.reviews.iter().filter(|it| !it.is_pending() && counts(it)).collect();
    reviews.sort_by_key(|it| (&it.submitted_at, it.id));
    reviews.into_iter().map(|it| (name_of(&it.user), it)).collect()
}

fn latest_time(data: &PullData) -> Option<Timestamp> {
    let times = (data.pull.iter().map(|it| &it.updated_at))
        .chain(data.reviews.iter().map(|it| &it.submitted_at))
        .chain(data.comments.iter().map(|it| &it.created_at))
        .chain(data.issue_comments.iter().map(|it| &it.created_at));
    times.max()?.parse().ok()
}
