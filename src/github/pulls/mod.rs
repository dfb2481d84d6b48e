//! A pull request with all its reviews, comments and thread states.

mod changes;
mod checks;
mod reach;
mod shapes;
mod threads;

use futures::{FutureExt, try_join};

pub use self::changes::{ChangedFile, CommitDetails};
pub use self::checks::{CommitCheck, HeadChecks};
pub use self::reach::within_reach;
pub use self::shapes::{
    Branch, InlineComment, IssueComment, Pull, PullData, PullReaction, PullReview, Team, body,
    hunk_end,
};
pub use self::threads::ThreadState;
use super::GitHub;
use crate::error::{Error, Result};
use crate::ids::ThreadRef;

impl GitHub {
    pub async fn pull(&self, thread: &ThreadRef) -> Result<Pull> {
        match self.get(&format!("/repos/{}/pulls/{}", thread.repo.name, thread.number)).await {
            Err(Error::NotFound(_)) => {
                Err(Error::NotFound(format!("{thread} is not a pull request.")))
            }
            other => other,
        }
    }

    /// Everything, or an error: a page that is missing would hide findings.
    pub async fn pull_data(&self, thread: &ThreadRef, pull: Pull) -> Result<PullData> {
        let ThreadRef { repo, number } = thread;
        let [reviews, comments, issue_comments] =
            [("pulls", "reviews"), ("pulls", "comments"), ("issues", "comments")]
                .map(|(kind, list)| format!("/repos/{}/{kind}/{number}/{list}", repo.name));
        let (reviews, comments, issue_comments, threads, mut hidden) = try_join!(
            self.list(&reviews),
            self.list(&comments),
            self.list::<IssueComment>(&issue_comments),
            self.thread_states(thread),
            self.minimized(thread).map(Ok),
        )?;
        hidden.extend(issue_comments.iter().filter(|it| it.minimized.is_some()).map(|it| it.id));
        let pull = Some(pull);
        Ok(PullData {
            pull,
            reviews,
            comments,
            issue_comments,
            threads,
            hidden,
            ..PullData::default()
        })
    }

    pub async fn reactions(&self, thread: &ThreadRef) -> Result<Vec<PullReaction>> {
        let path = format!("/repos/{}/issues/{}/reactions", thread.repo.name, thread.number);
        Ok(self.readable_pages::<Vec<PullReaction>>(path).await?.unwrap_or_default().concat())
    }
}
