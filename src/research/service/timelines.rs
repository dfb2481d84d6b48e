//! Reads the timelines of indexed issues, and keeps of each what a precedent shows.

use serde::{Deserialize, Serialize};

use super::issue_index::IssueIndex;
use super::{maintainers, quotes, releases};
use crate::error::{Error, Result};
use crate::github::issues::Issue;
use crate::ids::CommentId;
use crate::repository::history::MaintainersComments;
use crate::research::history;
use crate::research::issue_facts::marks_vulnerability;
use crate::research::past_thread::{PastThread, own_words};
use crate::runtime::{Address, Call, Job, Object, Order, Step, Task};

/// GitHub gives a query ten seconds.
const ISSUES_IN_A_QUERY: usize = 34;

/// Orders a reading of those of the listed `issues` that have changed since the last.
pub async fn order_changed(object: &Object, issues: &[Issue]) -> Result<()> {
    let kept = IssueIndex::open(object)?.threads.get_many(issues.iter().map(|it| it.number))?;
    let has_changed = |issue: &&Issue| match kept.get(&issue.number) {
        Some(thread) => thread.updated_at < issue.updated_at,
        None => issue.is_closed() || issue.comments != Some(0) || !issue.labels.is_empty(),
    };
    let numbers: Vec<u32> = issues.iter().filter(has_changed).map(|issue| issue.number).collect();
    if !numbers.is_empty() {
        object.enqueue(Order::new(object.address.clone(), &ReadTimelines(numbers))).await?;
    }
    Ok(())
}

/// A whole timeline is read each time, which is right in whatever order events arrive.
pub async fn read(object: &Object, numbers: &[u32]) -> Result<()> {
    let (repo, index) = (object.address.as_repo()?, IssueIndex::open(object)?);
    let numbers = index.offerable(numbers)?;
    let mut timelines = object.ctx.github(repo)?.timelines(&repo.name, &numbers).await?;
    maintainers::mark(object, &mut timelines).await?;

    // Other calls have run meanwhile.
    let (numbers, kept) = (index.offerable(&numbers)?, index.threads.get_many(numbers)?);
    timelines.retain(|number, timeline| {
        numbers.contains(number)
            && kept.get(number).is_none_or(|it| it.updated_at <= timeline.updated_at)
    });
    let (mut threads, mut landings, mut said) = (Vec::new(), Vec::new(), Vec::new());
    for (&number, timeline) in &timelines {
        if timeline.labels.iter().any(|label| marks_vulnerability(label)) {
            threads.push((number, None));
            continue;
        }
        threads.push((number, Some(PastThread::of(timeline, &repo.name))));
        landings.push((number, history::landing(timeline, &repo.name)));
        let by_maintainers = timeline.comments.iter().filter(|it| it.is_by_maintainer);
        said.extend(by_maintainers.map(|comment| (number, own_words(&comment.body))));
    }
    let known = index.landings.get_many(numbers)?;
    let has_new_fix =
        landings.iter().any(|(number, it)| it.is_some() && it.as_ref() != known.get(number));
    index.threads.write(threads)?;
    index.landings.write(landings)?;
    quotes::check(object, &timelines).await?;
    if has_new_fix {
        releases::order(object).await?;
    }
    object.announce(&MaintainersComments(said)).await
}

#[derive(Serialize, Deserialize)]
pub struct ReadTimelines(Vec<u32>);

impl Job for ReadTimelines {
    const KIND: &str = "research.read_timelines";

    async fn run(self, task: &Task) -> Result<Step> {
        let unread: Vec<u32> = task.progress()?.unwrap_or(self.0);
        // A query that timed out, or whose answer was too large, is asked for smaller.
        let size = (ISSUES_IN_A_QUERY >> task.failures.min(5)).min(unread.len());
        let (now, later) = unread.split_at(size);
        read(&task.object, now).await.map_err(|error| match error {
            Error::TooLarge(cause) if size > 1 => Error::Unavailable(cause),
            other => other,
        })?;
        if later.is_empty() {
            return Ok(Step::Done);
        }
        task.save(&later).map(|()| Step::Continue)
    }
}

/// A comment was written or, with an id, edited or deleted. It is a job in the issue's object, and
/// then a call to the repository's.
#[derive(Serialize, Deserialize)]
pub struct CommentChanged {
    pub issue: u32,
    pub outdated: Option<CommentId>,
}

impl Job for CommentChanged {
    const KIND: &str = "research.comment_changed";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        let repository = Address::repository(task.object.address.as_repo()?);
        task.ctx().call(&repository, &self).await.map(|()| Step::Done)
    }
}

impl Call for CommentChanged {
    const NAME: &str = "research.comment_changed";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        // Forgetting needs no GitHub, and reaches the middle of a long thread.
        if let Some(id) = self.outdated {
            let threads = IssueIndex::open(object)?.threads;
            if let Some(mut thread) = threads.get(self.issue)? {
                thread.comments.retain(|comment| comment.id != id);
                threads.write([(self.issue, Some(PastThread { is_settled: false, ..thread }))])?;
            }
            quotes::withdraw(object, self.issue, |quoted| quoted == id).await?;
        }
        read(object, &[self.issue]).await
    }
}
