//! Reads the newest releases in the background, and finds out which fixes each has.

use serde::{Deserialize, Serialize};

use super::issue_index::IssueIndex;
use super::stored::Stored;
use crate::error::{Result, optional};
use crate::github::timeline::Landing;
use crate::research::releases::Releases;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::MINUTE;

const COMPARISONS_IN_A_STEP: usize = 30;

impl Stored for Releases {
    const NAME: &str = "releases";
}

/// The job waits a little, so that a fill orders it once.
pub async fn order(object: &Object) -> Result<()> {
    let order = Order::new(object.address.clone(), &ReadReleases).replacing("");
    object.enqueue(order.not_before(object.ctx.now() + MINUTE / 2)).await.map(drop)
}

#[derive(Serialize, Deserialize)]
pub struct ReadReleases;

impl Job for ReadReleases {
    const KIND: &str = "research.read_releases";

    async fn run(self, task: &Task) -> Result<Step> {
        let (object, repo) = (&task.object, task.object.address.as_repo()?);
        let (github, landings) = (object.ctx.github(repo)?, IssueIndex::open(object)?.landings);
        let by_issue = landings.all()?;
        let mut fixes: Vec<Landing> = by_issue.values().cloned().collect();
        fixes.sort_by_key(|fix| fix.at);
        let mut releases = Releases::load(object)?.renewed(github.releases(&repo.name).await?);
        for _ in 0..COMPARISONS_IN_A_STEP {
            let Some((known, fix)) = releases.next_comparison(&fixes) else {
                return releases.save(object).map(|()| Step::Done);
            };
            match optional(github.is_released_in(&repo.name, &fix.commit, &known.release).await)? {
                Some(is_held) => known.note(fix, is_held),
                // The history was rewritten.
                None => {
                    landings.remove(by_issue.iter().filter(|it| it.1 == fix).map(|it| *it.0))?;
                    break;
                }
            }
        }
        releases.save(object).map(|()| Step::Continue)
    }
}
