//! SearchCode: the files that a stack trace names, or else the line that raises an error.

use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::research::paths::{Location, MAX_FILES, resolve};
use crate::research::service::snapshot::{Listing, Snapshot};
use crate::research::service::state::State;
use crate::research::{Finding, Query};
use crate::runtime::{Call, Object};

#[derive(Serialize, Deserialize)]
pub struct SearchCode {
    pub frames: Vec<Location>,
    pub query: Query,
    /// The documentation's, which the snapshot keeps track of too.
    pub roots: Vec<String>,
}

impl Call for SearchCode {
    const NAME: &str = "research.search_code";
    type Reply = Vec<Finding>;

    async fn run(self, object: &Object) -> Result<Vec<Finding>> {
        let Some(snapshot) = Snapshot::current(object, &self.roots).await? else {
            return Ok(Vec::new());
        };
        let mut places = resolve(&self.frames, Listing::load(object)?.0.iter().map(String::as_str));
        // GitHub allows ten code searches a minute, and a trace says more than a search would.
        if places.is_empty() && self.query.is_specific() {
            places = search(object, &snapshot, &self.query).await?;
        }
        let finding = |Location { path, line }| {
            let anchor = line.map(|line| format!("#L{line}")).unwrap_or_default();
            Finding::File { url: snapshot.permalink(&path) + &anchor, path, line }
        };
        Ok(places.into_iter().map(finding).collect())
    }
}

/// A hit counts only if one of its lines holds the whole query, and words that are all over the
/// repository point nowhere.
async fn search(object: &Object, snapshot: &Snapshot, query: &Query) -> Result<Vec<Location>> {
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
