//! Reads that a token may not be allowed, and that the review can do without.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::github::GitHub;

const MAX_PAGES: usize = 10;

/// `None` for what is not there, or what our token may not read.
pub fn within_reach<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::NotFound(_) | Error::Refused { .. }) => Ok(None),
        other => other.map(Some),
    }
}

impl GitHub {
    /// `None` if we may not read the list, or it has over 1,000 items.
    pub(super) async fn readable_pages<T: DeserializeOwned>(
        &self,
        mut path: String,
    ) -> Result<Option<Vec<T>>> {
        let mut pages = Vec::new();
        while pages.len() < MAX_PAGES
            && let Some(page) = within_reach(self.page(&path).await)?
        {
            pages.push(page.items);
            let Some(next) = page.next else { return Ok(Some(pages)) };
            path = next;
        }
        Ok(None)
    }
}
