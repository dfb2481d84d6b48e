//! Remembers which of our comments quote a comment on another issue, so that a quote does not
//! outlive its source.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::Url;

use super::issue_index::IssueIndex;
use super::shelf::{Shelf, ShelfName};
use crate::error::Result;
use crate::github::timeline::Timeline;
use crate::ids::{CommentId, ThreadRef};
use crate::research::QuoteWithdrawn;
use crate::research::issue_facts::marks_vulnerability;
use crate::research::past_thread::own_words;
use crate::runtime::{Address, Call, Ctx, Object};
use crate::text::digest;

/// A stored format, kept under the number of the comment's own issue.
#[derive(Serialize, Deserialize)]
struct QuotedComment {
    id: CommentId,
    url: String,
    /// Of its words when it was first quoted.
    digest: String,
    quoted_on: BTreeSet<u32>,
}

/// Records that what we wrote on `thread` quotes the comment at `source_url`. If that comment is
/// edited or deleted, or already has been, the repository's object announces [`QuoteWithdrawn`].
/// An address that is no comment's is passed over.
pub async fn note_quote(ctx: &Ctx, thread: &ThreadRef, source_url: &str) -> Result<()> {
    let Some((source, id)) = comment_at(source_url) else { return Ok(()) };
    let call = NoteQuote { issue: thread.number, source, id, url: source_url.into() };
    ctx.call(&Address::repository(&thread.repo), &call).await
}

/// The issue's number and the comment's id.
fn comment_at(url: &str) -> Option<(u32, CommentId)> {
    let url = Url::parse(url).ok()?;
    let id = url.fragment()?.strip_prefix("issuecomment-")?.parse().ok()?;
    Some((url.path_segments()?.next_back()?.parse().ok()?, id))
}

#[derive(Serialize, Deserialize)]
pub struct NoteQuote {
    issue: u32,
    source: u32,
    id: CommentId,
    url: String,
}

impl Call for NoteQuote {
    const NAME: &str = "research.note_quote";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let Self { issue, source, id, url } = self;
        let mut quoted = shelf(object)?.get(source)?.unwrap_or_default();
        let thread = IssueIndex::open(object)?.threads.get(source)?.unwrap_or_default();
        if let Some(known) = quoted.iter_mut().find(|known| known.id == id) {
            known.quoted_on.insert(issue);
        } else if let Some(comment) = thread.comments.iter().find(|comment| comment.id == id) {
            let digest = fingerprint(&comment.text);
            quoted.push(QuotedComment { id, url, digest, quoted_on: [issue].into() });
        } else {
            return object.announce(&QuoteWithdrawn { issue, url }).await;
        }
        shelf(object)?.write([(source, Some(quoted))])
    }
}

/// Withdraws the quotes that these fresh `timelines` no longer bear out.
pub async fn check(object: &Object, timelines: &BTreeMap<u32, Timeline>) -> Result<()> {
    for (source, quoted) in shelf(object)?.get_many(timelines.keys().copied())? {
        let Some(timeline) = timelines.get(&source) else { continue };
        let stands = |quoted: &&QuotedComment| match timeline
            .comments
            .iter()
            .find(|comment| comment.id == quoted.id)
        {
            Some(comment) => fingerprint(&own_words(&comment.body)) == quoted.digest,
            None => timeline.gap.is_some_and(|(from, to)| from < quoted.id && quoted.id < to),
        };
        let fallen: Vec<CommentId> =
            quoted.iter().filter(|it| !stands(it)).map(|it| it.id).collect();
        let is_sensitive = timeline.labels.iter().any(|label| marks_vulnerability(label));
        withdraw(object, source, |id| is_sensitive || fallen.contains(&id)).await?;
    }
    Ok(())
}

/// Withdraws the quotes of those comments on the issue `source` that are `outdated`.
pub async fn withdraw(
    object: &Object,
    source: u32,
    outdated: impl Fn(CommentId) -> bool,
) -> Result<()> {
    let shelf = shelf(object)?;
    // One at a time, since a record's removal and its announcement must be one commit.
    loop {
        let mut quoted = shelf.get(source)?.unwrap_or_default();
        let Some(comment) = quoted.iter_mut().find(|it| outdated(it.id)) else { return Ok(()) };
        let (issue, url) = (comment.quoted_on.pop_first(), comment.url.clone());
        quoted.retain(|comment| !comment.quoted_on.is_empty());
        shelf.write([(source, (!quoted.is_empty()).then_some(quoted))])?;
        if let Some(issue) = issue {
            object.announce(&QuoteWithdrawn { issue, url }).await?;
        }
    }
}

fn fingerprint(words: &str) -> String {
    digest(words, 8)
}

fn shelf(object: &Object) -> Result<Shelf<Vec<QuotedComment>>> {
    Shelf::open(object, ShelfName::Quotes)
}
