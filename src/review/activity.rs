//! What each reviewer is doing: at work, asked, about to start, holding out for changes, or stopped.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::marker::is_request_for_review;
use super::notice::{is_placeholder, why_stopped};
use super::progress::ReviewProgress;
use super::reviewer::{Reviewer, is_person, name_of};
use super::stock::asked_to_review;
use crate::github::pulls::{IssueComment, PullData, PullReview};
use crate::ids::CommentId;
use crate::time::Timestamp;

/// How long bots and checks may take to show that they have started on a push.
pub const TIME_TO_START: Duration = Duration::from_mins(2);
/// A bot that has been silent for this long has stopped. One that was asked may not be installed.
const PATIENCE_WHEN_ASKED: Duration = Duration::from_mins(15);
const PATIENCE_AT_WORK: Duration = Duration::from_mins(30);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReviewerState {
    WantsChanges,
    Running,
    Requested,
    /// It reviewed or gave up on an earlier commit, and the push is fresh.
    Expected,
    /// With the reason.
    Stopped(String),
    /// It last reviewed this commit, which is not the head.
    Behind(String),
}

/// When something was said. GitHub's times have whole seconds, so the id breaks a tie.
type Moment<'a> = (&'a str, CommentId);

/// By reviewer's name. One can want changes, and be in one other state.
pub fn states(data: &PullData, coderabbit: &ReviewProgress) -> Vec<(String, ReviewerState)> {
    let (now, last_words) = (data.now(), last_words(data, coderabbit));
    let mut states = Vec::new();
    let mut await_word = |name: &str, since: Moment<'_>, state| {
        let patience =
            if state == ReviewerState::Running { PATIENCE_AT_WORK } else { PATIENCE_WHEN_ASKED };
        let is_stale = since.0.parse().is_ok_and(|since: Timestamp| now > Some(since + patience));
        let silence = format!("it has been silent for {} minutes.", patience.as_secs() / 60);
        if last_words.get(name).is_none_or(|(said, _)| *said <= since) {
            states.push((
                name.to_owned(),
                if is_stale { ReviewerState::Stopped(silence) } else { state },
            ));
        }
    };
    let walkthrough = ReviewProgress::walkthrough(data).map(|it| it.id);
    for comment in &data.issue_comments {
        let is_running = walkthrough == Some(comment.id) && *coderabbit == ReviewProgress::Running;
        if is_running {
            await_word(
                name_of(&comment.user),
                (moment(comment).0, CommentId(u64::MAX)),
                ReviewerState::Running,
            );
        } else if is_placeholder(&comment.user, &comment.body) {
            await_word(name_of(&comment.user), moment(comment), ReviewerState::Running);
        } else if is_person(&comment.user) || is_request_for_review(&comment.body) {
            for name in asked_to_review(&comment.body) {
                let name = bot_called(name, last_words.keys().copied());
                await_word(name, (&comment.created_at, comment.id), ReviewerState::Requested);
            }
        }
    }
    for eyes in data.reactions.iter().filter(|it| it.content == "eyes" && !is_person(&it.user)) {
        await_word(name_of(&eyes.user), (&eyes.created_at, eyes.id), ReviewerState::Running);
    }
    for (name, (_, text)) in &last_words {
        states.extend(why_stopped(text).map(|why| (name.to_string(), ReviewerState::Stopped(why))));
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
    let holdouts =
        last_reviews(data, decides).into_iter().filter(|(_, it)| it.is("changes_requested"));
    states.extend(holdouts.map(|(name, _)| (name.into(), ReviewerState::WantsChanges)));
    for (name, state) in behind(data, coderabbit) {
        let last_word = last_words.get(name).map(|((time, _), _)| *time);
        if last_word.is_some_and(|time| is_yet_to_start(data, name, time)) {
            states.push((name.to_owned(), ReviewerState::Expected));
        }
        states.push((name.to_owned(), state));
    }
    states.sort();
    states
        .dedup_by(|(name, _), (same, first)| name == same && *first != ReviewerState::WantsChanges);
    states
}

/// Whether a reviewer is at work or has been asked, so that to ask again would be noise.
pub fn is_awaited(data: &PullData, reviewer: &str) -> bool {
    let is_busy = |state| matches!(state, ReviewerState::Running | ReviewerState::Requested);
    states(data, &ReviewProgress::of(data))
        .into_iter()
        .any(|(name, state)| name == reviewer && is_busy(state))
}

/// The last thing that each bot said of the pull request as a whole. Its 👍 says "no findings".
fn last_words<'a>(
    data: &'a PullData,
    coderabbit: &ReviewProgress,
) -> BTreeMap<&'a str, (Moment<'a>, &'a str)> {
    // These only say that a review will follow. CodeRabbit's does only if there are new commits.
    let is_receipt = |it: &&IssueComment| {
        it.body.contains("eview triggered") && *coderabbit != ReviewProgress::Current
            || it.body.starts_with("## Summary of Changes")
            || is_placeholder(&it.user, &it.body)
    };
    let is_review = is_review(data);
    let reviews = data.reviews.iter().filter(|it| is_review(it));
    let comments = data.issue_comments.iter().filter(|it| !is_receipt(it));
    let thumbs = data.reactions.iter().filter(|it| it.content == "+1");
    let mut said: Vec<_> = (reviews.map(|it| (&it.user, (&*it.submitted_at, it.id), &*it.body)))
        .chain(comments.map(|it| (&it.user, moment(it), &*it.body)))
        .chain(thumbs.map(|it| (&it.user, (&*it.created_at, it.id), "")))
        .filter(|(user, ..)| !is_person(user))
        .collect();
    said.sort_by_key(|(_, moment, _)| *moment);
    said.into_iter().map(|(user, moment, text)| (name_of(user), (moment, text))).collect()
}

/// Whether the push is fresh, and the bot has given no sign of having seen it.
fn is_yet_to_start(data: &PullData, bot: &str, last_word: &str) -> bool {
    let has_replied =
        data.reviews.iter().any(|it| it.commit_id == data.head() && name_of(&it.user) == bot);
    data.was_pushed_within(TIME_TO_START)
        && !has_replied
        && last_word.parse().ok() <= data.pushed_at
}

fn behind<'a>(data: &'a PullData, coderabbit: &ReviewProgress) -> Vec<(&'a str, ReviewerState)> {
    let state = |commit: &str| ReviewerState::Behind(crate::text::prefix(commit, 7).into());
    let is_review = is_review(data);
    let counts =
        |it: &PullReview| is_review(it) && !it.commit_id.is_empty() && !data.is_author(&it.user);
    let mut states: BTreeMap<_, _> = (last_reviews(data, counts).into_iter())
        .filter(|(_, it)| !data.head().is_empty() && it.commit_id != data.head())
        .map(|(name, it)| (name, state(&it.commit_id)))
        .collect();
    let name = Reviewer::CodeRabbit.into();
    match coderabbit {
        ReviewProgress::Behind { reviewed, .. } => states.insert(name, state(reviewed)),
        ReviewProgress::Unknown => None,
        ReviewProgress::Current | ReviewProgress::Running | ReviewProgress::NotReviewed => {
            states.remove(name)
        }
        stop => states
            .insert(name, ReviewerState::Stopped(format!("its state is {}.", <&str>::from(stop)))),
    };
    states.into_iter().collect()
}

/// A reply in a thread comes as a review with no body, at whatever the head then was.
fn is_review(data: &PullData) -> impl Fn(&PullReview) -> bool {
    let roots = data.comments.iter().filter(|it| it.in_reply_to_id.is_none());
    let with_threads: HashSet<_> = roots.filter_map(|it| it.pull_request_review_id).collect();
    move |it| !it.body.trim().is_empty() || !it.is("commented") || with_threads.contains(&it.id)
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

/// The reviewer's name for a name in an order, which may be only the start of its login.
fn bot_called<'a>(name: &'a str, mut here: impl Iterator<Item = &'a str>) -> &'a str {
    let known = Reviewer::called(name).map(<&str>::from);
    known.or_else(|| here.find(|bot| bot.starts_with(&name.to_ascii_lowercase()))).unwrap_or(name)
}

fn moment(comment: &IssueComment) -> Moment<'_> {
    (comment.updated_at.as_str().max(&comment.created_at), comment.id)
}
