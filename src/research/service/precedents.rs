//! Puts precedents together from what the repository's object keeps. It asks GitHub nothing.

use std::collections::BTreeMap;

use super::issue_index::IssueIndex;
use super::stored::Stored;
use crate::error::Result;
use crate::research::Precedent;
use crate::research::clues::Clues;
use crate::research::past_thread::PastThread;
use crate::research::releases::Releases;
use crate::runtime::Object;

/// How far a chain of duplicates is followed.
pub const MAX_HOPS: usize = 2;

/// Those of `numbers` that may be offered to the issue of `clues`, in their order and not yet cut.
pub fn load(object: &Object, clues: Option<&Clues>, numbers: &[u32]) -> Result<Vec<Precedent>> {
    let mut read = read(object, clues, numbers)?;
    for _ in 0..MAX_HOPS {
        let originals: Vec<u32> = read.values().filter_map(|(_, original)| *original).collect();
        read.append(&mut self::read(object, clues, &originals)?);
    }
    let precedent = |number: &u32| {
        let mut chain = vec![*number];
        for _ in 0..MAX_HOPS {
            let next = chain.last().and_then(|last| read.get(last)?.1);
            chain.extend(next.filter(|next| read.contains_key(next) && !chain.contains(next)));
        }
        let original = chain[1..].last().and_then(|last| read.get(last)).map(|(original, _)| {
            Box::new(Precedent { opening: String::new(), comments: Vec::new(), ..original.clone() })
        });
        Some(Precedent { original, ..read.get(number)?.0.clone() })
    };
    Ok(numbers.iter().filter_map(precedent).collect())
}

/// Each with the number of the issue that it duplicates.
fn read(
    object: &Object,
    clues: Option<&Clues>,
    numbers: &[u32],
) -> Result<BTreeMap<u32, (Precedent, Option<u32>)>> {
    if numbers.is_empty() {
        return Ok(BTreeMap::new());
    }
    let (index, releases) = (IssueIndex::open(object)?, Releases::load(object)?);
    let keys = || numbers.iter().copied();
    let (openings, landings) = (index.openings.get_many(keys())?, index.landings.get_many(keys())?);
    let mut threads = index.threads.get_many(keys())?;
    let issue = clues.map(|clues| &clues.issue);
    let mut precedents = BTreeMap::new();
    for (number, older) in index.get_many(numbers)? {
        // An issue that an earlier release indexed has no address until it is read again.
        if older.facts.is_sensitive
            || older.facts.url.is_empty()
            || issue.is_some_and(|it| it.number == number)
        {
            continue;
        }
        let PastThread { labels, comments, mut history, mut original, .. } =
            threads.remove(&number).unwrap_or_default();
        let is_closed = older.facts.closed_at().is_some();
        // The thread may have been read before the issue was reopened.
        if !is_closed {
            (history.resolution, original) = (None, None);
        } else if let Some(fix) = landings.get(&number) {
            history.release = releases.first_with(fix.at).map(str::to_owned);
            let version = clues.and_then(|clues| clues.version.as_deref()).unwrap_or_default();
            history.reporter_has_fix = releases.version_has(version, fix.at);
        }
        let opening = openings.get(&number).and_then(|opening| opening.split_once('\n'));
        let precedent = Precedent {
            number,
            opening: opening.map(|(_, body)| body.to_owned()).unwrap_or_default(),
            labels,
            is_named: issue.is_some_and(|it| it.facts.named.contains(&number)),
            has_same_author: issue.is_some_and(|it| it.has_author_of(&older)),
            comments,
            is_closed,
            history,
            original: None,
            title: older.title,
            url: older.facts.url,
        };
        precedents.insert(number, (precedent, original));
    }
    Ok(precedents)
}
