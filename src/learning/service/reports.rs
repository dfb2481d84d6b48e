//! Shows what was learned and what came of it: `GET .../learning`, and the dashboard's insights.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::fill;
use super::store::{LearningStatus, LearningStore};
use crate::error::Result;
use crate::ids::Repo;
use crate::learning::advice::rounded;
use crate::learning::boilerplate::TemplateLines;
use crate::learning::insights::InsightSources;
use crate::learning::policy::policies;
use crate::learning::report::{AskedField, KindReport, LabelReport};
use crate::learning::requests::Requests;
use crate::learning::{Insights, LearningReport};
use crate::ports::Response;
use crate::repository::service::{self as profile, Profile};
use crate::runtime::{Address, Call, Ctx, Object};

/// Starts the fill.
pub async fn report(ctx: &Ctx, repo: &Repo) -> Result<LearningReport> {
    ctx.call(&Address::repository(repo), &GetReport).await
}

pub async fn insights(ctx: &Ctx, repo: &Repo) -> Result<Insights> {
    ctx.call(&Address::repository(repo), &GetInsights).await
}

pub async fn serve(object: Object) -> Result<Response> {
    Response::json(200, &GetReport.run(&object).await?)
}

#[derive(Serialize, Deserialize)]
pub struct GetReport;

impl Call for GetReport {
    const NAME: &str = "learning.report";
    type Reply = LearningReport;

    async fn run(self, object: &Object) -> Result<LearningReport> {
        let Profile { config, labels: existing, .. } =
            profile::load(&object.ctx, object.address.as_repo()?).await?;
        let ready = fill::start(object).await?;
        let store = LearningStore::open(object)?;
        let (models, requests) = (store.labels()?, store.load::<Requests>()?);
        let judged = models.iter().zip(policies(&models, &config, &existing));
        let mut labels: Vec<_> = judged.map(|(it, policy)| LabelReport::of(it, policy)).collect();
        labels.sort_by_key(|label| Reverse(label.examples));
        let asked = requests.counts().into_iter().map(|(field, times)| AskedField { field, times });
        Ok(LearningReport {
            ready,
            issues: store.load::<LearningStatus>()?.issues,
            wanted_precision: rounded(config.learning.precision.share()),
            labels,
            kind: KindReport::of(&store.load()?),
            asked: asked.collect(),
            never_asked: requests.never(),
            boilerplate: store.load::<TemplateLines>()?.to_vec(),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetInsights;

impl Call for GetInsights {
    const NAME: &str = "learning.insights";
    type Reply = Insights;

    async fn run(self, object: &Object) -> Result<Insights> {
        let store = LearningStore::open(object)?;
        let sources = InsightSources {
            examples: store.examples()?,
            labels: store.labels()?,
            kinds: store.load()?,
            conversations: store.load()?,
            requests: store.load()?,
        };
        Ok(Insights::of(&sources, object.ctx.now()))
    }
}
