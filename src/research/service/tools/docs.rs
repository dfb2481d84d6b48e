//! SearchDocumentation, and the job that reads the pages that a search had no time for.

use async_trait::async_trait;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::repository::taxonomy::Kind;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::docs::{DocSection, ProposedSection, question, sections, subject_terms};
use crate::research::meaning::Nearness;
use crate::research::service::allowance;
use crate::research::service::docs_index::{DocPage, DocsIndex, MAX_SECTIONS};
use crate::research::service::embedding::{self, Corpus, Embedder};
use crate::research::service::snapshot::Snapshot;
use crate::research::service::stored::Stored;
use crate::research::service::tool::{Leads, Tool};
use crate::research::troubleshooting::is_about_problems;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::settings::Settings;
use crate::text::decode;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;
use crate::text::terms::terms;
use crate::time::{HOUR, Timestamp};

const PAGES_AT_ONCE: usize = 12;
/// How many passages a model is shown.
const MAX_PASSAGES: usize = 3;

pub struct SearchDocumentation;

#[async_trait(?Send)]
impl Tool for SearchDocumentation {
    fn name(&self) -> &'static str {
        "SearchDocumentation"
    }

    fn query(&self, clues: &Clues, _: &Repo, _: &Settings) -> Option<SearchQuery> {
        let is_wanted = clues.is_for_model || matches!(clues.kind, Kind::Question | Kind::Bug);
        (is_wanted && !clues.config.docs.is_empty()).then(|| SearchQuery::new(&clues.issue.title))
    }

    async fn search(&self, object: &Object, clues: &Clues, _: &SearchQuery) -> Result<Leads> {
        let (index, title, error) =
            (DocsIndex::open(object)?, &clues.issue.title, clues.error_message());
        let remedies = || index.remedies(title, error.as_ref());
        // With no model few faults have a remedy, so GitHub is asked only now and then, and before
        // one is quoted.
        let wants_remedy_only = clues.kind == Kind::Bug && !clues.is_for_model;
        if wants_remedy_only && !RemedyCheck::is_due(object)? && remedies()?.is_empty() {
            return Ok(Leads::default());
        }
        let Some(snapshot) = Snapshot::current(object, &clues.config.docs).await? else {
            return Ok(Leads::default());
        };
        object
            .share("research.pages", catch_up(object, &snapshot, title, wants_remedy_only))
            .await?;
        if wants_remedy_only && remedies()?.is_empty() {
            return Ok(Leads::default());
        }

        let nearness = nearness(object, clues).await?;
        let distance = |it: &ProposedSection| -nearness.of(it.id).unwrap_or(0.0);
        let sure = match clues.kind {
            Kind::Bug => remedies()?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))),
            Kind::Question => index.answer(&question(&clues.opening), &nearness)?,
            _ => None,
        };
        // Another call may have moved the index to a newer commit meanwhile.
        let snapshot = Snapshot::load(object)?;
        let findings = Vec::from_iter(sure.map(|sure| passage(&snapshot, sure)));
        let mut passages = Vec::new();
        if clues.is_for_model {
            let nearest = index.nearest(&[title, &clues.opening], &nearness)?.into_iter();
            for passage in findings.iter().cloned().chain(nearest.map(|it| passage(&snapshot, it)))
            {
                if passages.len() < MAX_PASSAGES && !passages.contains(&passage) {
                    passages.push(passage);
                }
            }
        }
        Ok(Leads { findings, passages, ..Leads::default() })
    }
}

fn passage(snapshot: &Snapshot, proposed: ProposedSection) -> ResearchFinding {
    let (path, DocSection { heading, text, line, .. }) = (proposed.path, proposed.section);
    let last = line + text.lines().count().saturating_sub(1);
    let url = format!("{}?plain=1#L{line}-L{last}", snapshot.permalink(&path));
    ResearchFinding::Passage { path, heading, text, url }
}

/// Indexes as many unread pages as a search has time for, and leaves the rest to the background:
/// the README first, and then the pages whose names fit the issue's `title` or tell of problems.
async fn catch_up(
    object: &Object,
    snapshot: &Snapshot,
    title: &str,
    wants_remedy_only: bool,
) -> Result<()> {
    let (index, subject) = (DocsIndex::open(object)?, subject_terms(title));
    let mut unread = index.unread_pages()?;
    if wants_remedy_only {
        unread.retain(|page| !page.path.contains('/') || is_about_problems(&page.path));
    } else if unread.len() > PAGES_AT_ONCE {
        object.enqueue(Order::new(object.address.clone(), &FillDocs).replacing("")).await?;
    }
    unread.sort_by_cached_key(|DocPage { path, .. }| {
        let fits = is_about_problems(path) || terms(path).iter().any(|it| subject.contains(it));
        (path.contains('/'), !fits)
    });
    unread.truncate(PAGES_AT_ONCE);
    read(object, snapshot, unread)
        .await?
        .iter()
        .try_for_each(|(page, parts)| index.put(page, parts))
}

/// When a fault last had the documentation checked for changes.
#[derive(Default, Serialize, Deserialize)]
struct RemedyCheck(Option<Timestamp>);

impl Stored for RemedyCheck {
    const NAME: &str = "docs.remedy_check";
}

impl RemedyCheck {
    /// True for one caller in an hour.
    fn is_due(object: &Object) -> Result<bool> {
        let now = object.ctx.now();
        if Self::load(object)?.0.is_some_and(|at| now.since(at) < HOUR) {
            return Ok(false);
        }
        Self(Some(now)).save(object).map(|()| true)
    }
}

/// How near each section is to the issue's title, which is where a question is asked.
async fn nearness(object: &Object, clues: &Clues) -> Result<Nearness> {
    let Some(embedder) = Embedder::for_search(object, clues.may_embed) else {
        return Ok(Nearness::default());
    };
    embedder.catch_up(Corpus::Sections).await?;
    let (sections, _) = embedder.stored(Corpus::Sections).await?;
    let question =
        if sections.is_empty() { None } else { embedder.query(&clues.issue.title).await };
    Ok(question.map(|question| Nearness::to(&question, &sections)).unwrap_or_default())
}

#[derive(Serialize, Deserialize)]
pub struct FillDocs;

impl Job for FillDocs {
    const KIND: &str = "research.fill_docs";

    async fn run(self, task: &Task) -> Result<Step> {
        let index = DocsIndex::open(&task.object)?;
        let mut unread = index.unread_pages()?;
        if unread.is_empty() {
            return embedding::order_fill(&task.object).await.map(|()| Step::Done);
        }
        unread.truncate(PAGES_AT_ONCE);
        let pages = read(&task.object, &Snapshot::load(&task.object)?, unread).await?;
        allowance::draw(task.ctx(), pages.iter().map(|(_, sections)| sections.len()).sum()).await?;
        pages.iter().try_for_each(|(page, sections)| index.put(page, sections))?;
        Ok(Step::Continue)
    }
}

/// Each page with its redacted sections. One that is too large, or is not text, has none.
async fn read(
    object: &Object,
    snapshot: &Snapshot,
    pages: Vec<DocPage>,
) -> Result<Vec<(DocPage, Vec<DocSection>)>> {
    let repo = object.address.as_repo()?;
    let github = object.ctx.github(repo)?;
    let read_one = async |page: DocPage| {
        let bytes = match github.file(&repo.name, &page.path, Some(&snapshot.commit)).await {
            Err(Error::TooLarge(_)) => Vec::new(),
            other => other?.unwrap_or_default(),
        };
        let mut sections = sections(&decode(&bytes).unwrap_or_default());
        sections.truncate(MAX_SECTIONS as usize);
        for section in &mut sections {
            section.heading = redact(&section.heading).into_owned();
            section.text = redact(&section.text).into_owned();
        }
        Ok((page, sections))
    };
    try_join_all(pages.into_iter().map(read_one)).await
}
