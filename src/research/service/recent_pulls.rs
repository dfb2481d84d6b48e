//! The newest pull requests, as the passes over the list find them.

use super::issue_index::IssueIndex;
use super::shelf::{Shelf, ShelfName};
use crate::error::Result;
use crate::github::issues::Issue;
use crate::repository::templates::Templates;
use crate::research::indexed_issue::RedactedIssue;
use crate::research::pulls::{MIN_LIKENESS, RecentPull};
use crate::research::similar::ComparedIssue;
use crate::runtime::Object;

/// A search reads them all.
const CAPACITY: usize = 300;

/// Keeps those that are open or merged, and among the newest.
pub fn note(object: &Object, pulls: &[Issue]) -> Result<()> {
    let (shelf, repo) = (shelf(object)?, &object.address.as_repo()?.name);
    let is_live = |pull: &Issue| !pull.is_closed() || pull.merged_at().is_some();
    let mut numbers = shelf.keys()?;
    numbers.extend(pulls.iter().filter(|pull| is_live(pull)).map(|pull| pull.number));
    let oldest = numbers.iter().nth_back(CAPACITY - 1).copied().unwrap_or(0);
    let read = |pull: &Issue| {
        let indexed = RedactedIssue::of(pull).read(&Templates::default(), repo);
        RecentPull::new(indexed, pull.html_url.clone())
    };
    let recent = pulls.iter().filter(|pull| pull.number >= oldest);
    shelf.write(
        recent.map(|pull| (pull.number, Some(pull).filter(|it| is_live(it)).and_then(read))),
    )?;
    shelf.remove(numbers.range(..oldest).copied())
}

/// The one that is most like `issue`, if that is enough.
pub fn closest(object: &Object, issue: &ComparedIssue) -> Result<Option<RecentPull>> {
    let mut index = IssueIndex::open(object)?;
    let (mut closest, mut best) = (None, MIN_LIKENESS);
    for pull in shelf(object)?.all()?.into_values().filter(|pull| pull.may_bear_on(issue)) {
        let (own, other) = (&issue.document, pull.document());
        let frequencies = index.frequencies(&own.terms().chain(other.terms()).collect())?;
        let cosine = own.vector(&frequencies).cosine(&other.vector(&frequencies));
        let likeness = own.likeness(&other, cosine, &frequencies);
        if likeness >= best {
            (closest, best) = (Some(pull), likeness);
        }
    }
    Ok(closest)
}

fn shelf(object: &Object) -> Result<Shelf<RecentPull>> {
    Shelf::open(object, ShelfName::RecentPulls)
}
