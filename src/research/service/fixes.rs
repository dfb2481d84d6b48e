//! Which merged pull request says that it fixes each issue, as the passes over the list find.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::shelf::{Shelf, ShelfName};
use crate::error::Result;
use crate::github::issues::Issue;
use crate::research::document::MAX_TEXT_BYTES;
use crate::research::references::closed_issues;
use crate::runtime::Object;
use crate::text::prefix;
use crate::time::Timestamp;

/// A release's description repeats the keywords of all that it contains.
const MAX_CLOSED_ISSUES: usize = 10;

/// A stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fix {
    pub merged_at: Timestamp,
    pub pull: u32,
}

pub fn shelf(object: &Object) -> Result<Shelf<Fix>> {
    Shelf::open(object, ShelfName::Fixes)
}

/// Keeps the first fix of each issue, since a later one is mostly its backport.
pub fn note(object: &Object, pulls: &[Issue]) -> Result<()> {
    let repo = &object.address.as_repo()?.name;
    let mut claims = Vec::new();
    for pull in pulls {
        let Some(merged_at) = pull.merged_at() else { continue };
        let issues = closed_issues(prefix(&pull.body, MAX_TEXT_BYTES), repo);
        if issues.len() <= MAX_CLOSED_ISSUES {
            claims.extend(issues.into_iter().map(|it| (it, Fix { merged_at, pull: pull.number })));
        }
    }
    let shelf = shelf(object)?;
    let mut first: BTreeMap<u32, Fix> = shelf.get_many(claims.iter().map(|(issue, _)| *issue))?;
    for (issue, fix) in claims {
        first.entry(issue).and_modify(|known| *known = fix.min(*known)).or_insert(fix);
    }
    shelf.write(first.into_iter().map(|(issue, fix)| (issue, Some(fix))))
}
