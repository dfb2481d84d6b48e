//! The default branch at its newest commit: which files it has, and permalinks to them.
//!
//! Every use asks GitHub for the commit, so it is current with or without push events.

use futures::future::try_join;
use serde::{Deserialize, Serialize};

use super::docs_index::DocsIndex;
use super::stored::Stored;
use crate::error::Result;
use crate::ports::encode_path;
use crate::research::docs::is_page;
use crate::runtime::Object;
use crate::text::terms;

/// Within the 2 MB of a row: some 25,000 paths.
const MAX_LISTING_BYTES: usize = 1_500_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub commit: String,
    html_url: String,
    /// The documentation roots that the docs index was told of.
    roots: Vec<String>,
    #[serde(default)]
    terms_version: u32,
}

impl Stored for Snapshot {
    const NAME: &str = "snapshot";
}

/// The paths of the snapshot's files.
#[derive(Default, Serialize, Deserialize)]
pub struct Listing(pub Vec<String>);

impl Stored for Listing {
    const NAME: &str = "snapshot.listing";
}

impl Snapshot {
    /// Brings the listing and the docs index's pages up to date. `None` in an empty repository.
    pub async fn current(object: &Object, roots: &[String]) -> Result<Option<Self>> {
        object.share("research.snapshot", Self::read(object, roots)).await
    }

    async fn read(object: &Object, roots: &[String]) -> Result<Option<Self>> {
        let repo = object.address.as_repo()?;
        let github = object.ctx.github(repo)?;
        let Some(commit) = github.head_commit(&repo.name).await? else { return Ok(None) };
        let kept = Self::load(object)?;
        if kept.terms_version != terms::VERSION {
            DocsIndex::open(object)?.keep_pages([].into_iter())?;
        } else if kept.commit == commit && kept.roots == roots {
            return Ok(Some(kept));
        }
        let (files, repository) =
            try_join(github.files(&repo.name, &commit), github.repository(&repo.name)).await?;
        DocsIndex::open(object)?
            .keep_pages(files.iter().filter(|file| is_page(&file.path, roots)))?;
        let mut bytes = 0;
        let paths = files.into_iter().map(|file| file.path).take_while(|path| {
            bytes += path.len() + r#""","#.len();
            bytes <= MAX_LISTING_BYTES
        });
        Listing(paths.collect()).save(object)?;
        let (html_url, roots) = (repository.html_url, roots.to_vec());
        let snapshot = Self { commit, html_url, roots, terms_version: terms::VERSION };
        snapshot.save(object)?;
        Ok(Some(snapshot))
    }

    pub fn permalink(&self, path: &str) -> String {
        format!("{}/blob/{}/{}", self.html_url, self.commit, encode_path(path))
    }
}
