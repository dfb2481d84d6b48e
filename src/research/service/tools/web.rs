//! SearchWeb: from each configured engine, the first page whose title is about the query.

use std::collections::BTreeMap;

use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::research::service::state::State;
use crate::research::{Finding, Query};
use crate::runtime::{Call, Object};
use crate::search::Engine;
use crate::text::redact::redact;
use crate::time::Timestamp;

#[derive(Serialize, Deserialize)]
pub struct SearchWeb {
    pub query: Query,
}

/// Until when each engine has asked to be left alone.
#[derive(Default, Serialize, Deserialize)]
struct Backoffs(BTreeMap<String, Timestamp>);

impl State for Backoffs {
    const NAME: &str = "web.backoffs";
}

impl Call for SearchWeb {
    const NAME: &str = "research.search_web";
    type Reply = Vec<Finding>;

    async fn run(self, object: &Object) -> Result<Vec<Finding>> {
        let engines = Engine::configured(&object.ctx.settings);
        let outcomes =
            join_all(engines.iter().map(|engine| search(object, *engine, &self.query))).await;
        let findings: Vec<Finding> = outcomes.iter().flatten().flatten().cloned().collect();
        match outcomes.into_iter().find_map(Result::err) {
            Some(error) if findings.is_empty() => Err(error),
            _ => Ok(findings),
        }
    }
}

async fn search(object: &Object, engine: Engine, query: &Query) -> Result<Option<Finding>> {
    if let Some(&until) = Backoffs::load(object)?.0.get(engine.name())
        && until > object.ctx.now()
    {
        return Err(Error::Wait { until, reason: format!("{} asked for a pause", engine.name()) });
    }
    let results = engine.search(&object.ctx.settings, &*object.ctx.http, query).await?;
    if let Some(pause) = results.backoff {
        let mut backoffs = Backoffs::load(object)?;
        backoffs.0.insert(engine.name().to_owned(), object.ctx.now() + pause);
        backoffs.save(object)?;
    }
    let page = results.pages.into_iter().find(|page| query.is_echoed_by(&page.title));
    Ok(page.map(|page| Finding::Page { title: redact(&page.title).into_owned(), url: page.url }))
}
