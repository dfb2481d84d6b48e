//! SearchIssues, and the route that shows its ranking.

use async_trait::async_trait;
use serde_json::json;

use crate::error::{Error, Result};
use crate::ids::{Repo, ThreadRef};
use crate::model::EmbeddingModel;
use crate::ports::Response;
use crate::repository::service as profile;
use crate::research::clues::Clues;
use crate::research::indexed_issue::{IndexedIssue, RedactedIssue};
use crate::research::meaning::Nearness;
use crate::research::mention::{nearest, worth_mentioning};
use crate::research::service::embedding::{Corpus, Embedder};
use crate::research::service::issue_index::IssueIndex;
use crate::research::service::issue_sync::{self, IndexState};
use crate::research::service::tool::{Leads, Tool};
use crate::research::service::{calibration, precedents, recent_pulls};
use crate::research::similar::{ComparedIssue, Comparison};
use crate::research::{ResearchFinding, precedent};
use crate::runtime::{Incoming, Object};
use crate::settings::Settings;
use crate::text::query::SearchQuery;

pub struct SearchIssues;

#[async_trait(?Send)]
impl Tool for SearchIssues {
    fn name(&self) -> &'static str {
        "SearchIssues"
    }

    fn query(&self, clues: &Clues, _: &Repo, _: &Settings) -> Option<SearchQuery> {
        clues.config.similar_issues.then(|| SearchQuery::new(&clues.issue.title))
    }

    async fn search(&self, object: &Object, clues: &Clues, _: &SearchQuery) -> Result<Leads> {
        let opening = clues.may_embed.then_some(&*clues.opening);
        let (ranking, _) = rank(object, &clues.issue, opening).await?;
        let matches = worth_mentioning(&clues.issue, &ranking, calibration::bar(object)?);
        let mut precedents = Vec::new();
        if clues.is_for_model {
            let numbers: Vec<u32> =
                nearest(&ranking, &matches).iter().map(|it| it.other.number).collect();
            precedents = precedents::load(object, Some(clues), &numbers)?;
            precedent::fit(&mut precedents, precedent::MAX_BYTES);
        }
        let pull = recent_pulls::closest(object, &clues.issue)?;
        let pull = pull.map(|pull| ResearchFinding::Pull { number: pull.number, url: pull.url });
        Ok(Leads { matches, findings: Vec::from_iter(pull), precedents, passages: Vec::new() })
    }
}

/// The closest older issues, and whether the index is whole. They are ranked by meaning too if
/// there is an `opening` to embed.
async fn rank(
    object: &Object,
    issue: &ComparedIssue,
    opening: Option<&str>,
) -> Result<(Vec<Comparison>, bool)> {
    let state = issue_sync::start(object).await?;
    if state != IndexState::Ready {
        search_github(object, &SearchQuery::new(&issue.title)).await?;
    }
    let mut index = IssueIndex::open(object)?;
    let (mut nearness, mut is_whole) = (Nearness::default(), state != IndexState::Filling);
    if let Some(embedder) = Embedder::for_search(object, opening.is_some()) {
        let (mut older, is_embedded) = embedder.stored(Corpus::Issues).await?;
        is_whole = is_embedded && state == IndexState::Ready;
        let is_current = index.openings.get(issue.number)?.as_deref() == opening;
        let own = match older.split_off(&issue.number).remove(&issue.number) {
            Some(stored) if is_current => Some(stored),
            _ if older.is_empty() => None,
            _ => embedder.query(opening.unwrap_or_default()).await,
        };
        nearness = own.map(|own| Nearness::to(&own, &older)).unwrap_or_default();
    }
    Ok((index.closest(issue, issue.number, &nearness)?, is_whole))
}

/// Until the index is filled, the results of GitHub's search go into it, to be ranked like any
/// other issue.
async fn search_github(object: &Object, query: &SearchQuery) -> Result<()> {
    if query.is_empty() {
        return Ok(());
    }
    let repo = object.address.as_repo()?;
    match object.ctx.github(repo)?.search_issues(&repo.name, query).await {
        Ok(found) => drop(issue_sync::put(object, &found).await?),
        Err(error) => {
            let fields = json!({ "repo": repo.name, "cause": error.to_string() });
            object.ctx.log("search_failed", fields);
        }
    }
    Ok(())
}

/// `GET .../issues/{number}/similar`.
pub async fn serve(object: Object, incoming: Incoming) -> Result<Response> {
    let repo = object.address.as_repo()?;
    let thread = ThreadRef { repo: repo.clone(), number: incoming.param("number")? };
    let issue = object.ctx.github(repo)?.issue(&thread).await?;
    if issue.is_pull_request() {
        return Err(Error::Invalid(format!("{thread} is a pull request. Name an issue.")));
    }
    let IndexedIssue { issue, opening, .. } =
        RedactedIssue::of(&issue).read(&profile::templates(&object).await?, &repo.name);
    let may_embed = EmbeddingModel::is_configured(&object.ctx.settings) && {
        let config = profile::load(&object.ctx, repo).await?.config;
        config.model && config.research.similar_issues
    };
    let opening = if may_embed { opening.as_deref() } else { None };
    let (ranking, is_whole) = rank(&object, &issue, opening).await?;

    let strong = worth_mentioning(&issue, &ranking, calibration::bar(&object)?);
    let shown = |it: &Comparison| json!({ "number": it.other.number, "title": it.other.title, "score": it.score });
    let candidates: Vec<_> = nearest(&ranking, &strong).into_iter().map(shown).collect();
    Response::json(
        200,
        &json!({ "indexing": !is_whole, "candidates": candidates, "strong": strong }),
    )
}
