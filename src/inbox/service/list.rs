//! One page of the inbox, across repositories.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use futures::future::{join_all, try_join_all};

use super::index::{ReadInbox, RepoInbox};
use super::show::ShowEntry;
use crate::error::{Error, Result};
use crate::ids::{Repo, ThreadRef};
use crate::inbox::entry::InboxEntry;
use crate::inbox::need::{InboxNeed, Rank};
use crate::runtime::{Address, Ctx};

/// Bounds one page's work where most candidates have been dealt with on GitHub.
const MAX_CHECKED: usize = 150;
/// GitHub throttles those who make many requests at once.
const AT_ONCE: usize = 10;

/// Sorts the most urgent first, and among equals the newest. As text it is a cursor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct InboxPlace(InboxNeed, Reverse<(i64, u32, u64)>);

impl fmt::Display for InboxPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(need, Reverse((seconds, number, repo))) = self;
        write!(f, "{need}_{seconds}_{number}_{repo}")
    }
}

impl FromStr for InboxPlace {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let place = || {
            let [need, seconds, number, repo] = text.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            let age = (seconds.parse().ok()?, number.parse().ok()?, repo.parse().ok()?);
            Some(Self(need.parse().ok()?, Reverse(age)))
        };
        place().ok_or_else(|| Error::Invalid("`from` takes the `next` of an earlier page.".into()))
    }
}

#[derive(Clone, Copy)]
pub struct InboxQuery {
    /// Where the page begins.
    pub from: Option<InboxPlace>,
    pub limit: usize,
    /// Without it there are no drafts and no confidential entries.
    pub has_write_access: bool,
}

pub struct ListedEntry {
    pub thread: ThreadRef,
    pub need: InboxNeed,
    pub entry: Result<InboxEntry>,
}

pub struct InboxPage {
    pub entries: Vec<ListedEntry>,
    pub next: Option<InboxPlace>,
    /// How many candidates follow. Some may have been dealt with.
    pub unchecked: usize,
    /// In the order of the repositories.
    pub repos: Vec<RepoInbox>,
}

pub async fn list(ctx: &Ctx, repos: &[Repo], query: InboxQuery) -> Result<InboxPage> {
    let read = async |repo| ctx.call(&Address::repository(repo), &ReadInbox).await;
    let inboxes = try_join_all(repos.iter().map(read)).await?;
    let mut queue = BTreeMap::new();
    for (repo, inbox) in repos.iter().zip(&inboxes) {
        for &(number, rank) in &inbox.candidates {
            let thread = ThreadRef { repo: repo.clone(), number };
            queue.insert(place(&thread, rank), (thread, None));
        }
    }
    queue.retain(|place, _| {
        Some(*place) >= query.from && (query.has_write_access || place.0 != InboxNeed::Security)
    });

    // An entry that turns out to be less urgent than its candidate goes back into the queue.
    let mut checked = 0;
    while checked < MAX_CHECKED {
        let due = queue.iter().take(query.limit).filter(|(_, (_, entry))| entry.is_none());
        let due: Vec<InboxPlace> = due.map(|(place, _)| *place).take(AT_ONCE).collect();
        if due.is_empty() {
            break;
        }
        checked += due.len();
        let due = due.into_iter().filter_map(|place| Some((place, queue.remove(&place)?.0)));
        let show = async |(listed_at, thread): (InboxPlace, ThreadRef)| {
            let entry = ctx.call(&Address::thread(&thread), &ShowEntry).await;
            let place = match &entry {
                Ok(entry) => place(&thread, entry.rank()?),
                Err(Error::NotFound(_)) => return None,
                Err(_) => listed_at,
            };
            // An entry keeps its place without its draft, or a reader's next page would skip it.
            let entry = match entry {
                Ok(entry) if !query.has_write_access => Ok(entry.for_readers()?),
                entry => entry,
            };
            Some((place, (thread, Some(entry))))
        };
        let shown = join_all(due.map(show).collect::<Vec<_>>()).await;
        queue.extend(shown.into_iter().flatten());
    }

    let mut entries = Vec::new();
    while entries.len() < query.limit
        && let Some(first) = queue.first_entry()
        && first.get().1.is_some()
        && let (InboxPlace(need, _), (thread, Some(entry))) = first.remove_entry()
    {
        entries.push(ListedEntry { thread, need, entry });
    }
    let next = queue.keys().next().copied();
    Ok(InboxPage { entries, next, unchecked: queue.len(), repos: inboxes })
}

fn place(thread: &ThreadRef, (need, since): Rank) -> InboxPlace {
    InboxPlace(need, Reverse((since.seconds(), thread.number, thread.repo.id.0)))
}
