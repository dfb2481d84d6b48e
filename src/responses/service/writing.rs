//! The second phase: makes the planned writes in order, and stores the result of each.

use super::run::{Phase, Run, Setback};
use crate::error::Result;
use crate::github::replies::is_pending_review;
use crate::responses::outcome::Written;
use crate::responses::plan::PlannedWrite;
use crate::runtime::Step;
use crate::runtime::post_once::{Destination, Post, post_once};

/// What one more call may cost, with its redirects and a renewed token.
const SUBREQUEST_MARGIN: u32 = 8;

const PENDING_REVIEW: &str = "The bot's account has a pending review on this pull request, and GitHub \
    takes no replies until it is submitted or discarded. Do that on GitHub, then post the file again.";

pub async fn step(run: &mut Run<'_>) -> Result<Step> {
    while run.state.progress.done < run.state.progress.total {
        if run.task.ctx().subrequests_left() < SUBREQUEST_MARGIN {
            return Ok(Step::Continue);
        }
        let position = run.state.progress.done;
        let (write, _) = run.store.write_at(&run.state.id, position)?;
        let written = match send(run, &write).await {
            Ok(written) => written,
            Err(error) if is_pending_review(&error) => {
                run.cursor.review_is_pending = true;
                Err(PENDING_REVIEW.to_owned())
            }
            Err(error) => match run.setback(error).await? {
                Setback::Retry(step) => return Ok(step),
                Setback::GiveUp(cause) => Err(cause),
            },
        };
        run.store.save_result(&run.state.id, position, &written)?;
        (run.state.progress.done, run.cursor.tries) = (position + 1, 0);
        run.save()?;
    }
    Ok(run.enter(Phase::Finishing))
}

async fn send(run: &Run<'_>, write: &PlannedWrite) -> Result<Written> {
    let (github, repo) = (&run.github, &run.thread.repo);
    let url = match write {
        PlannedWrite::Reply { .. } if run.cursor.review_is_pending => {
            return Ok(Err(PENDING_REVIEW.to_owned()));
        }
        PlannedWrite::Reply { comment_id, body } => {
            Some(post(run, Destination::ReviewThread(*comment_id), body).await?)
        }
        PlannedWrite::Summary { body } | PlannedWrite::RequestReview { body: Some(body), .. } => {
            Some(post(run, Destination::Conversation, body).await?)
        }
        PlannedWrite::RequestReview { reviewer, body: None } => {
            github.request_review(run.thread, reviewer).await.map(|()| None)?
        }
        PlannedWrite::EditReply { comment_id, body } => {
            Some(github.edit_reply(repo, *comment_id, body).await?.html_url)
        }
        PlannedWrite::EditSummary { comment_id, body } => {
            Some(github.edit_comment(repo, *comment_id, body).await?.html_url)
        }
        PlannedWrite::DeleteSummary { comment_id } => {
            github.delete_summary(repo, *comment_id).await.map(|()| None)?
        }
        PlannedWrite::Resolve { thread_id, after, .. } => {
            if let Some(reply) = *after
                && let (_, Some(failed @ Err(_))) = run.store.write_at(&run.state.id, reply)?
            {
                return Ok(failed);
            }
            github.resolve_thread(thread_id).await.map(|()| None)?
        }
    };
    Ok(Ok(url))
}

async fn post(run: &Run<'_>, to: Destination, body: &str) -> Result<String> {
    // The last line is the marker.
    let tag = body.lines().next_back().unwrap_or(body);
    Ok(post_once(run.task, &run.github, Post { to, body, tag }).await?.html_url)
}
