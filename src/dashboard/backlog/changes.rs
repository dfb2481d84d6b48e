//! Writes what a maintainer ticked on the backlog page, from each issue's own queue.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dashboard::form::FormFields;
use crate::error::{Error, Result, optional};
use crate::github::GitHub;
use crate::github::issues::CloseReason;
use crate::ids::{Repo, ThreadRef};
use crate::learning::service::confirm;
use crate::repository::config::Mode;
use crate::repository::service as profile;
use crate::runtime::post_once::{Destination, Post, post_once};
use crate::runtime::{Address, Ctx, Job, Order, Step, Task};

const FIXED_TAG: &str = "<!-- concierge:closed-as-fixed";

/// What may be written to a repository.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writable {
    Nothing(&'static str),
    Labels,
    All,
}

impl Writable {
    pub fn of(ctx: &Ctx, mode: Mode) -> Self {
        match mode {
            _ if ctx.settings.dry_run() => {
                Self::Nothing("`DRY_RUN` is on, so nothing is written to GitHub.")
            }
            Mode::Shadow => {
                Self::Nothing("The repository is in `shadow` mode, so nothing is written to it.")
            }
            Mode::Off => {
                Self::Nothing("The repository's `mode` is `off`, so nothing is written to it.")
            }
            Mode::LabelsOnly => Self::Labels,
            Mode::Comment => Self::All,
        }
    }
}

/// What was ticked for one issue.
#[derive(Default, Serialize, Deserialize)]
pub struct ApplyTicks {
    labels: Vec<String>,
    close: Option<CloseAs>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum CloseAs {
    DuplicateOf(u32),
    /// By this pull request.
    FixedBy(u32),
}

/// Queues all that the form ticks, or nothing if any of it is refused, and gives the issues.
pub async fn queue(ctx: &Ctx, repo: &Repo, form: &FormFields) -> Result<Vec<u32>> {
    let ticks = ticks_in(form)?;
    if ticks.is_empty() {
        return Err(Error::Invalid("Nothing is ticked.".into()));
    }
    let profile = profile::load(ctx, repo).await?;
    ticks.values().try_for_each(|ticks| ticks.check(ctx, &profile))?;
    for (&number, ticks) in &ticks {
        let thread = ThreadRef { repo: repo.clone(), number };
        ctx.submit(Order::new(Address::Thread(thread), ticks)).await?;
    }
    Ok(ticks.into_keys().collect())
}

/// A box's value is its issue's number, a space, and the label or the other number.
fn ticks_in(form: &FormFields) -> Result<BTreeMap<u32, ApplyTicks>> {
    let mut all: BTreeMap<u32, ApplyTicks> = BTreeMap::new();
    // Of two reasons to close, the later one here wins.
    for name in ["label", "fixed", "duplicate"] {
        for value in form.all(name) {
            let invalid = || Error::Invalid(format!("The field `{name}` is not valid."));
            let (number, rest) = value.split_once(' ').ok_or_else(invalid)?;
            let number = number.parse().map_err(|_| invalid())?;
            let other = || rest.parse().ok().filter(|other| *other != number).ok_or_else(invalid);
            let ticks = all.entry(number).or_default();
            match name {
                "label" => ticks.labels.push(rest.to_owned()),
                "fixed" => ticks.close = Some(CloseAs::FixedBy(other()?)),
                _ => ticks.close = Some(CloseAs::DuplicateOf(other()?)),
            }
        }
    }
    Ok(all)
}

impl ApplyTicks {
    fn check(&self, ctx: &Ctx, profile: &profile::Profile) -> Result<()> {
        match Writable::of(ctx, profile.config.mode) {
            Writable::Nothing(reason) => return Err(Error::Forbidden(reason.into())),
            Writable::Labels if self.close.is_some() => {
                let reason = "The repository is in `labels-only` mode, so no issue is closed.";
                return Err(Error::Forbidden(reason.into()));
            }
            Writable::Labels | Writable::All => {}
        }
        // GitHub would create it.
        let unknown = self.labels.iter().find(|label| !profile.labels.contains(label));
        unknown.map_or(Ok(()), |label| {
            Err(Error::Invalid(format!("The repository has no label `{label}`.")))
        })
    }
}

impl Job for ApplyTicks {
    const KIND: &str = "dashboard.apply_ticks";

    async fn run(self, task: &Task) -> Result<Step> {
        let (ctx, thread) = (task.ctx(), task.object.address.as_thread()?);
        // The mode may have changed while this waited.
        self.check(ctx, &profile::load(ctx, &thread.repo).await?)?;
        let github = ctx.github(&thread.repo)?;
        let Some(issue) = optional(github.issue(thread).await)? else { return Ok(Step::Done) };
        if issue.is_pull_request() {
            return Err(Error::Invalid(format!("{thread} is a pull request.")));
        }
        // A paced write ends the step, and the next one must not begin with the same write.
        if self.labels.iter().any(|name| issue.labels.iter().all(|label| label.name != *name)) {
            github.add_labels(thread, &self.labels).await?;
        }
        if let Some(reason) = self.close.filter(|_| !issue.is_closed()) {
            close(task, &github, reason, issue.locked).await?;
        }
        confirm(ctx, thread, &self.labels).await.map(|()| Step::Done)
    }
}

async fn close(task: &Task, github: &GitHub, reason: CloseAs, is_locked: bool) -> Result<()> {
    let thread = task.object.address.as_thread()?;
    match reason {
        CloseAs::DuplicateOf(original) => {
            github.close_issue(thread, CloseReason::Duplicate(original)).await
        }
        CloseAs::FixedBy(pull) => {
            // GitHub itself names the original of a duplicate, but not a fix.
            let tag = format!("{FIXED_TAG} {} -->", task.id);
            let body = format!(
                "A maintainer is closing this because it looks fixed by #{pull}. \
                 If it still happens with that fix, please say so here.\n\n{tag}"
            );
            if !is_locked {
                post_once(
                    task,
                    github,
                    Post { to: Destination::Conversation, body: &body, tag: &tag },
                )
                .await?;
            }
            github.close_issue(thread, CloseReason::Completed).await
        }
    }
}
