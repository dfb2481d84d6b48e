//! Makes an issue's entry in its own object, which has its records and subrequests to spare.

use futures::future::{try_join, try_join4};
use serde::{Deserialize, Serialize};

use super::index::{InboxCandidate, ReadCandidate, Rerank, needs};
use crate::error::{Error, Result};
use crate::inbox::entry::{InboxEntry, OlderIssue};
use crate::inbox::need::{InboxNeed, newest_turns};
use crate::inbox::timeline::IssueActivity;
use crate::repository::service as profile;
use crate::research::service::ReadPrecedents;
use crate::rules::skim_issue;
use crate::runtime::{Address, Call, Job, Object, Order, Step, Task};
use crate::triage::intake;
use crate::triage::record::RunRecord;
use crate::triage::service::{current_draft, is_confidential, is_maintainer, last_run_id, records};

const MAX_OLDER_ISSUES: usize = 4;

/// The entry has no `needs` if the issue is not in the inbox.
#[derive(Serialize, Deserialize)]
pub struct ShowEntry;

impl Call for ShowEntry {
    const NAME: &str = "inbox.show";
    type Reply = InboxEntry;

    async fn run(self, object: &Object) -> Result<InboxEntry> {
        let (ctx, thread) = (&object.ctx, object.address.as_thread()?);
        let (github, repository) = (ctx.github(&thread.repo)?, Address::repository(&thread.repo));
        let ((issue, events), profile, bot, InboxCandidate { rank, surveyed }) = try_join4(
            try_join(github.issue(thread), github.issue_events(thread)),
            profile::load(ctx, &thread.repo),
            ctx.bot_login(),
            ctx.call(&repository, &ReadCandidate(thread.number)),
        )
        .await?;
        if issue.is_pull_request() {
            return Err(Error::Invalid(format!("{thread} is a pull request. Name an issue.")));
        }
        let activity = IssueActivity { issue: &issue, events: &events, bot: &bot };
        let mut maintainers = Vec::new();
        for who in activity.unknown_commenters() {
            if is_maintainer(&github, &thread.repo, who).await? {
                maintainers.push(who);
            }
        }

        let (records, last_run) = (records(object)?, last_run_id(object)?);
        let draft = current_draft(object, &records)?;
        let mut needs = needs(surveyed, &records, draft.as_ref());
        // GitHub would create a label that has been deleted.
        needs.labels.retain(|label| profile.labels.contains(&label.name));
        activity.settle(&mut needs, &maintainers);

        let mut cited = Vec::from_iter(needs.duplicate_of);
        let alike = needs.labels.iter().flat_map(|label| &label.because);
        for &number in needs.cited.iter().rev().chain(alike) {
            if !cited.contains(&number) {
                cited.push(number);
            }
        }
        cited.truncate(MAX_OLDER_ISSUES);
        let mut older = Vec::new();
        if !cited.is_empty() {
            older = ctx.call(&repository, &ReadPrecedents(cited)).await?;
        }
        // The index has no issue that is deleted or confidential, and follows a chain of duplicates.
        let matched = older.iter().find(|it| Some(it.number) == needs.duplicate_of);
        needs.duplicate_of = matched.map(|it| it.original.as_deref().unwrap_or(it).number);
        if needs.duplicate_of.is_none_or(|original| original == thread.number) {
            needs.causes.remove(&InboxNeed::Duplicate);
        }

        // A turn that has ended meanwhile may have raised a need that this entry lacks.
        if rank.is_some() && rank != needs.rank() && last_run == last_run_id(object)? {
            ctx.call(&repository, &Rerank(thread.number, needs.rank())).await?;
        }
        let seems_confidential = newest_turns(&records).is_empty()
            && (activity.state().is_some_and(|state| state.is_confidential())
                || skim_issue(&issue.title, intake::of_issue(&issue.body), &profile.templates)
                    .is_vulnerability
                || is_confidential(object).await?);
        // The button names the end of the chain, so that is shown too.
        let original = matched.and_then(|it| it.original.as_deref());
        Ok(InboxEntry {
            older_issues: original.into_iter().chain(&older).map(OlderIssue::from).collect(),
            mode: profile.config.mode,
            ..InboxEntry::new(&activity, &records, needs, draft, seems_confidential)
        })
    }
}

/// For a candidate that a maintainer may have dealt with. It leaves now, and costs no page a look.
pub async fn recheck(object: &Object, records: &[RunRecord]) -> Result<()> {
    if records.last().is_some_and(|it| it.has_maintainer || it.is_closed) {
        object.enqueue(Order::new(object.address.clone(), &Recheck).replacing("")).await?;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct Recheck;

impl Job for Recheck {
    const KIND: &str = "inbox.recheck";

    /// If GitHub fails, the next look at the inbox does the same.
    async fn run(self, task: &Task) -> Result<Step> {
        _ = ShowEntry.run(&task.object).await;
        Ok(Step::Done)
    }
}
