//! SearchWeb: from each configured engine, the first page whose title is about the query.

use std::collections::BTreeMap;

use async_trait::async_trait;
use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::service::stored::Stored;
use crate::research::service::tool::{Leads, Tool};
use crate::runtime::Object;
use crate::search::Engine;
use crate::settings::Settings;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;
use crate::time::Timestamp;

/// Until when each engine has asked us to wait.
#[derive(Default, Serialize, Deserialize)]
struct Backoffs(BTreeMap<String, Timestamp>);

impl Stored for Backoffs {
    const NAME: &str = "web.backoffs";
}

pub struct SearchWeb;

#[async_trait(?Send)]
impl Tool for SearchWeb {
    fn name(&self) -> &'static str {
        "SearchWeb"
    }

    fn query(&self, clues: &Clues, repo: &Repo, settings: &Settings) -> Option<SearchQuery> {
        let is_private = repo.private && !clues.config.web_for_private;
        if is_private || clues.issue.facts.is_sensitive || Engine::configured(settings).is_empty() {
            return None;
        }
        clues.fault().map(SearchQuery::of_error).filter(SearchQuery::is_specific)
    }

    async fn search(&self, object: &Object, clues: &Clues, query: &SearchQuery) -> Result<Leads> {
        // An event may have waited for days, and the repository have become private meanwhile.
        let repo = object.address.as_repo()?;
        if !clues.config.web_for_private
            && object.ctx.github(repo)?.repository(&repo.name).await?.private
        {
            return Ok(Leads::default());
        }
        let engines = Engine::configured(&object.ctx.settings);
        let outcomes = join_all(engines.iter().map(|engine| search(object, *engine, query))).await;
        let findings: Vec<_> = outcomes.iter().flatten().flatten().cloned().collect();
        let passages = if clues.is_for_model { findings.clone() } else { Vec::new() };
        match outcomes.into_iter().find_map(Result::err) {
            Some(error) if findings.is_empty() => Err(error),
            _ => Ok(Leads { findings, passages, ..Leads::default() }),
        }
    }
}

async fn search(
    object: &Object,
    engine: Engine,
    query: &SearchQuery,
) -> Result<Option<ResearchFinding>> {
    if let Some(&until) = Backoffs::load(object)?.0.get(&engine.to_string())
        && until > object.ctx.now()
    {
        return Err(Error::Wait { until, reason: format!("{engine} asked for a pause") });
    }
    let results = engine.search(&object.ctx.settings, &*object.ctx.http, query).await?;
    if let Some(pause) = results.backoff {
        let mut backoffs = Backoffs::load(object)?;
        backoffs.0.insert(engine.to_string(), object.ctx.now() + pause);
        backoffs.save(object)?;
    }
    let page = results.pages.into_iter().find(|page| query.is_echoed_by(&page.title));
    Ok(page.map(|page| ResearchFinding::Page {
        title: redact(&page.title).into_owned(),
        url: page.url,
    }))
}
