//! How far CodeRabbit has got with a pull request. No findings can also mean no review.

use super::markup::inline::split_at;
use super::reviewer::Reviewer;
use crate::github::pulls::{IssueComment, PullData};
use crate::text;

#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ReviewProgress {
    Current,
    Behind {
        reviewed: String,
        head: String,
    },
    Running,
    Skipped,
    RateLimited,
    Paused,
    Failed,
    #[strum(serialize = "none")]
    NotReviewed,
    /// Reviewed, but the data lacks the commits to compare.
    Unknown,
}

/// The hidden notices that CodeRabbit edits into its walkthrough, the most telling first.
const NOTICES: [(&str, ReviewProgress); 5] = [
    ("review in progress", ReviewProgress::Running),
    ("rate limited", ReviewProgress::RateLimited),
    ("failure", ReviewProgress::Failed),
    ("skip review", ReviewProgress::Skipped),
    ("review paused", ReviewProgress::Paused),
];
const NOTICE_START: &str = "<!-- This is an auto-generated comment: ";

impl ReviewProgress {
    pub fn of(data: &PullData) -> Self {
        let is_coderabbit = |user| Reviewer::of(user) == Reviewer::CodeRabbit;
        // A reply in a thread comes as a review with no body, at whatever the head then was.
        let review = (data.reviews.iter())
            .filter(|it| is_coderabbit(&it.user) && !it.is_pending() && !it.body.trim().is_empty())
            .max_by_key(|it| it.id);
        let walkthrough = Self::walkthrough(data);
        let head = data.head();
        let is_head = |commit: &str| !commit.is_empty() && head.starts_with(commit);

        let head_review = review.filter(|it| is_head(&it.commit_id));
        let is_stale = |notice: &IssueComment| {
            let is_later =
                |time: &String| !notice.updated_at.is_empty() && *time > notice.updated_at;
            head_review.is_some_and(|it| is_later(&it.submitted_at))
        };
        let notice = walkthrough.filter(|it| !is_stale(it)).and_then(|it| notice(&it.body));
        // A round that finds nothing posts no review, and only edits the walkthrough.
        let walked = walkthrough.and_then(|it| reviewed_up_to(&it.body));
        let is_current = head_review.is_some() || walked.is_some_and(is_head);
        // It pauses by itself after a number of rounds, which takes nothing from the last one.
        if let Some(notice) = notice.filter(|it| *it != Self::Paused || !is_current) {
            return notice;
        }
        let reviewed =
            review.map(|it| it.commit_id.as_str()).filter(|it| !it.is_empty()).or(walked);
        match reviewed {
            _ if is_current => Self::Current,
            Some(reviewed) if !head.is_empty() => {
                Self::Behind { reviewed: short(reviewed), head: short(head) }
            }
            _ if review.is_some() || walkthrough.is_some() => Self::Unknown,
            _ if data.comments.iter().any(|it| is_coderabbit(&it.user)) => Self::Unknown,
            _ => Self::NotReviewed,
        }
    }

    /// The comment in which CodeRabbit keeps its summary and its notices.
    pub fn walkthrough(data: &PullData) -> Option<&IssueComment> {
        (data.issue_comments.iter())
            .filter(|it| {
                Reviewer::of(&it.user) == Reviewer::CodeRabbit && it.body.contains(NOTICE_START)
            })
            .max_by_key(|it| (it.updated_at.as_str().max(&it.created_at), it.id))
    }

    /// What the state means for an agent that wants to know whether it is done.
    pub fn meaning(&self) -> String {
        match self {
            Self::Current => "CodeRabbit has reviewed the head commit".into(),
            Self::Behind { reviewed, head } => {
                format!("CodeRabbit last reviewed {reviewed}, and the head commit is {head}")
            }
            Self::Running => "CodeRabbit is reviewing now, so more findings may come".into(),
            Self::Skipped | Self::RateLimited | Self::Paused | Self::Failed => {
                "the latest changes may not have been reviewed".into()
            }
            Self::NotReviewed => "CodeRabbit has not reviewed this pull request".into(),
            Self::Unknown => "the data does not say which commit was reviewed last".into(),
        }
    }
}

fn notice(body: &str) -> Option<ReviewProgress> {
    let names: Vec<&str> = body.lines().filter_map(|it| it.strip_prefix(NOTICE_START)).collect();
    let is_there = |name: &str| names.iter().any(|it| it.starts_with(name));
    NOTICES.into_iter().find(|(name, _)| is_there(name)).map(|(_, progress)| progress)
}

/// The `B` of "Reviewing files that changed from the base of the PR and between A and B.", or
/// the commit that the merge risk is given for.
fn reviewed_up_to(body: &str) -> Option<&str> {
    let in_range = || {
        let (_, range) = split_at(body, "Reviewing files that changed")?;
        Some(range.lines().next()?.rsplit_once(" and ")?.1.trim().trim_matches(['.', '`']))
    };
    let covered = || split_at(body, "\"coveredCommitId\":\"")?.1.split('"').next();
    let commit = in_range().or_else(covered)?;
    (commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(commit)
}

fn short(commit: &str) -> String {
    text::prefix(commit, 7).to_owned()
}
