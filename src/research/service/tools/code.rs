//! SearchCode: the files that a stack trace names, or else the line that raises an error.

use async_trait::async_trait;
use futures::future::join_all;

use crate::error::Result;
use crate::ids::Repo;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::paths::{Location, MAX_FILES, resolve};
use crate::research::service::snapshot::{Listing, Snapshot};
use crate::research::service::stored::Stored;
use crate::research::service::tool::Tool;
use crate::runtime::Object;
use crate::settings::Settings;
use crate::text::query::SearchQuery;

pub struct SearchCode;

#[async_trait(?Send)]
impl Tool for SearchCode {
    fn name(&self) -> &'static str {
        "SearchCode"
    }

    fn purpose(&self) -> &'static str {
        "its source. For an error message or an identifier that this project defines. \
         Query: up to four exact words from it."
    }

    fn is_allowed(&self, clues: &Clues, _: &Repo, _: &Settings) -> bool {
        clues.config.code
    }

    fn query(&self, clues: &Clues) -> Option<SearchQuery> {
        // What stands before the colon was added by the runtime, and is not in the source.
        let message =
            clues.fault().map(|line| line.split_once(": ").map_or(line, |(_, rest)| rest));
        let query = message.map(SearchQuery::of_error).filter(SearchQuery::is_specific);
        query.or_else(|| self.is_required(clues).then(SearchQuery::default))
    }

    fn is_required(&self, clues: &Clues) -> bool {
        !clues.frames.is_empty()
    }

    async fn search(
        &self,
        object: &Object,
        clues: &Clues,
        query: &SearchQuery,
    ) -> Result<Vec<ResearchFinding>> {
        let Some(snapshot) = Snapshot::current(object, &clues.config.docs).await? else {
            return Ok(Vec::new());
        };
        let mut places =
            resolve(&clues.frames, Listing::load(object)?.0.iter().map(String::as_str));
        // GitHub allows ten code searches a minute, and a trace says more than a search would.
        if places.is_empty() && query.is_specific() {
            places = search(object, &snapshot, query).await?;
        }
        let finding = |Location { path, line }| {
            let anchor = line.map(|line| format!("#L{line}")).unwrap_or_default();
            ResearchFinding::File { url: snapshot.permalink(&path) + &anchor, path, line }
        };
        Ok(places.into_iter().map(finding).collect())
    }
}

/// A hit counts only if one of its lines holds the whole query, and words that are all over the
/// repository point nowhere.
async fn search(
    object: &Object,
    snapshot: &Snapshot,
    query: &SearchQuery,
) -> Result<Vec<Location>> {
    let repo = object.address.as_repo()?;
    let github = object.ctx.github(repo)?;
    let locate = async |path: String| {
        let bytes = github.file(&repo.name, &path, Some(&snapshot.commit)).await.ok()??;
        let line = query.line_in(&String::from_utf8_lossy(&bytes))?;
        Some(Location { path, line: Some(line) })
    };
    let hits = github.search_code(repo, query, 2 * MAX_FILES).await?;
    let places: Vec<Location> =
        join_all(hits.into_iter().map(locate)).await.into_iter().flatten().collect();
    Ok(if places.len() > MAX_FILES { Vec::new() } else { places })
}
