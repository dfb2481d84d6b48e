//! SearchDocumentation, and the job that reads the pages that a search had no time for.

use std::collections::BTreeSet;

use async_trait::async_trait;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::repository::taxonomy::Kind;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::docs::{DocSection, ProposedSection, sections, subject_terms};
use crate::research::lead::{Lead, LeadTarget};
use crate::research::meaning::Nearness;
use crate::research::service::allowance;
use crate::research::service::docs_index::{DocPage, DocsIndex, MAX_SECTIONS};
use crate::research::service::embedding::{self, Corpus, Embedder};
use crate::research::service::snapshot::Snapshot;
use crate::research::service::stored::Stored;
use crate::research::service::tool::Tool;
use crate::research::troubleshooting::is_about_problems;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::settings::Settings;
use crate::text::decode;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;
use crate::text::terms::terms;
use crate::time::{HOUR, Timestamp};

const PAGES_AT_ONCE: usize = 12;

pub struct SearchDocumentation;

#[async_trait(?Send)]
impl Tool for SearchDocumentation {
    fn name(&self) -> &'static str {
        "SearchDocumentation"
    }

    fn purpose(&self) -> &'static str {
        "its README and docs. For a question. \
         Query: what is being asked, in two to five words, in the documentation's language."
    }

    fn is_allowed(&self, clues: &Clues, _: &Repo, _: &Settings) -> bool {
        !clues.config.docs.is_empty()
    }

    fn query(&self, clues: &Clues) -> Option<SearchQuery> {
        matches!(clues.kind, Kind::Question | Kind::Bug)
            .then(|| SearchQuery::new(&clues.issue.title))
    }

    fn gains_from_rewording(&self, clues: &Clues) -> bool {
        clues.kind == Kind::Question
    }

    async fn search(
        &self,
        object: &Object,
        clues: &Clues,
        query: &SearchQuery,
    ) -> Result<Vec<Lead>> {
        let found = match clues.kind {
            Kind::Bug => remedy(object, clues).await?.map(|remedy| (remedy, true)),
            _ => answer(object, clues, query).await?,
        };
        let Some((ProposedSection { path, section, .. }, is_strong)) = found else {
            return Ok(Vec::new());
        };
        let DocSection { heading, text, line, .. } = section;
        let last = line + text.lines().count().saturating_sub(1);
        // Another call may have moved the index to a newer commit meanwhile.
        let url = format!("{}?plain=1#L{line}-L{last}", Snapshot::load(object)?.permalink(&path));
        let target = LeadTarget::Finding(ResearchFinding::Passage { path, heading, text, url });
        Ok(vec![Lead { target, is_strong }])
    }
}

async fn answer(
    object: &Object,
    clues: &Clues,
    query: &SearchQuery,
) -> Result<Option<(ProposedSection, bool)>> {
    let Some(snapshot) = Snapshot::current(object, &clues.config.docs).await? else {
        return Ok(None);
    };
    let (index, question) = (DocsIndex::open(object)?, query.text());

    // The README first, and then the pages whose names fit the question.
    let subject = subject_terms(&question);
    let read = async {
        let mut unread = index.unread_pages()?;
        unread.sort_by_cached_key(|page| {
            (page.path.contains('/'), !terms(&page.path).iter().any(|term| subject.contains(term)))
        });
        if unread.len() > PAGES_AT_ONCE {
            object.enqueue(Order::new(object.address.clone(), &FillDocs).replacing("")).await?;
        }
        read_now(object, &snapshot, unread).await
    };
    object.share("research.pages", read).await?;
    index.answer(&question, &nearness(object, clues).await?)
}

/// Most issues are faults and few have a remedy, so GitHub is asked only now and then, and before
/// one is quoted.
async fn remedy(object: &Object, clues: &Clues) -> Result<Option<ProposedSection>> {
    let index = DocsIndex::open(object)?;
    let error = clues.error_message();
    let remedies = || index.remedies(&clues.issue.title, error.as_ref());
    if !RemedyCheck::is_due(object)? && remedies()?.is_empty() {
        return Ok(None);
    }
    let Some(snapshot) = Snapshot::current(object, &clues.config.docs).await? else {
        return Ok(None);
    };
    let mut unread = index.unread_pages()?;
    unread.retain(|page| !page.path.contains('/') || is_about_problems(&page.path));
    read_now(object, &snapshot, unread).await?;

    let has_choice = remedies()?.iter().map(|it| it.id).collect::<BTreeSet<_>>().len() > 1;
    let nearness = if has_choice { nearness(object, clues).await? } else { Nearness::default() };
    let distance = |it: &ProposedSection| -nearness.of(it.id).unwrap_or(0.0);
    Ok(remedies()?.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))))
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

/// Indexes as many of `pages` as a search has time for.
async fn read_now(object: &Object, snapshot: &Snapshot, mut pages: Vec<DocPage>) -> Result<()> {
    pages.truncate(PAGES_AT_ONCE);
    let (index, pages) = (DocsIndex::open(object)?, read(object, snapshot, pages).await?);
    pages.iter().try_for_each(|(page, sections)| index.put(page, sections))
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
