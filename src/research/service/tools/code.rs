//! SearchCode: the files that a stack trace names, or else the line that raises an error.

use async_trait::async_trait;
use futures::future::join_all;

use crate::error::Result;
use crate::ids::Repo;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::meaning::Nearness;
use crate::research::paths::{Location, MAX_FILES, resolve};
use crate::research::service::embedding::Embedder;
use crate::research::service::snapshot::{Listing, Snapshot};
use crate::research::service::stored::Stored;
use crate::research::service::tool::{Leads, Tool};
use crate::runtime::Object;
use crate::settings::Settings;
use crate::text::prefix;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;

/// A hit's meaning is that of its path and of the lines around it.
const LINES_AROUND: usize = 10;
const MAX_HIT_BYTES: usize = 1_000;

pub struct SearchCode;

#[async_trait(?Send)]
impl Tool for SearchCode {
    fn name(&self) -> &'static str {
        "SearchCode"
    }

    fn query(&self, clues: &Clues, _: &Repo, _: &Settings) -> Option<SearchQuery> {
        if !clues.config.code {
            return None;
        }
        let query = clues.error_message();
        query.or_else(|| (!clues.frames.is_empty()).then(SearchQuery::default))
    }

    async fn search(&self, object: &Object, clues: &Clues, query: &SearchQuery) -> Result<Leads> {
        let Some(snapshot) = Snapshot::current(object, &clues.config.docs).await? else {
            return Ok(Leads::default());
        };
        let mut places =
            resolve(&clues.frames, Listing::load(object)?.0.iter().map(String::as_str));
        // GitHub allows ten code searches a minute, and a trace says more than a search would.
        if places.is_empty() && query.is_specific() {
            places = search(object, &snapshot, clues, query).await?;
        }
        let finding = |Location { path, line }| {
            let anchor = line.map(|line| format!("#L{line}")).unwrap_or_default();
            ResearchFinding::File { url: snapshot.permalink(&path) + &anchor, path, line }
        };
        Ok(Leads { findings: places.into_iter().map(finding).collect(), ..Leads::default() })
    }
}

/// A hit counts only if one of its lines holds the whole query. Words that are all over the
/// repository point nowhere, unless their meaning can choose among the hits.
async fn search(
    object: &Object,
    snapshot: &Snapshot,
    clues: &Clues,
    query: &SearchQuery,
) -> Result<Vec<Location>> {
    let repo = object.address.as_repo()?;
    let github = object.ctx.github(repo)?;
    let locate = async |path: String| {
        let bytes = github.file(&repo.name, &path, Some(&snapshot.commit)).await.ok()??;
        let file = String::from_utf8_lossy(&bytes);
        let line = query.line_in(&file)?;
        let text = surroundings(&path, &file, line);
        Some((Location { path, line: Some(line) }, text))
    };
    let hits = github.search_code(repo, query, 2 * MAX_FILES).await?;
    let (places, texts): (Vec<Location>, Vec<String>) =
        join_all(hits.into_iter().map(locate)).await.into_iter().flatten().unzip();

    let Some(nearness) = nearness(object, clues, &texts).await else {
        return Ok(if places.len() > MAX_FILES { Vec::new() } else { places });
    };
    let mut ranked: Vec<(f64, Location)> =
        (0..).map(|index| nearness.of(index).unwrap_or(0.0)).zip(places).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(ranked.into_iter().take(MAX_FILES).map(|(_, place)| place).collect())
}

fn surroundings(path: &str, file: &str, line: u32) -> String {
    let first = (line as usize).saturating_sub(1 + LINES_AROUND);
    let lines: Vec<&str> =
        file.lines().skip(first).take(1 + 2 * LINES_AROUND).map(str::trim).collect();
    prefix(&redact(&format!("{path}\n{}", lines.join("\n"))), MAX_HIT_BYTES).to_owned()
}

/// How near each of `texts`, by its index, is to the issue.
async fn nearness(object: &Object, clues: &Clues, texts: &[String]) -> Option<Nearness> {
    let embedder = Embedder::for_search(object, clues.may_embed && texts.len() > 1)?;
    let input: Vec<&str> = texts.iter().chain([&clues.opening]).map(String::as_str).collect();
    let mut embeddings = embedder.queries(&input).await?;
    Some(Nearness::to(&embeddings.pop()?, &(0..).zip(embeddings).collect()))
}
