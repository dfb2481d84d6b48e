//! SearchDocumentation, and the job that reads the pages that a search had no time for.

use async_trait::async_trait;
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::Repo;
use crate::repository::taxonomy::Kind;
use crate::research::ResearchFinding;
use crate::research::clues::Clues;
use crate::research::docs::{DocSection, sections, subject_terms};
use crate::research::service::allowance;
use crate::research::service::docs_index::{DocPage, DocsIndex, MAX_SECTIONS};
use crate::research::service::snapshot::Snapshot;
use crate::research::service::stored::Stored;
use crate::research::service::tool::Tool;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::settings::Settings;
use crate::text::decode;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;
use crate::text::terms::terms;

const PAGES_AT_ONCE: usize = 12;

pub struct SearchDocumentation;

#[async_trait(?Send)]
impl Tool for SearchDocumentation {
    fn name(&self) -> &'static str {
        "SearchDocumentation"
    }

    fn purpose(&self) -> &'static str {
        "its README and docs. For a question, or a mistake in set-up. \
         Query: what is being asked, in two to five words, in the documentation's language."
    }

    fn is_allowed(&self, clues: &Clues, _: &Repo, _: &Settings) -> bool {
        !clues.config.docs.is_empty()
    }

    fn query(&self, clues: &Clues) -> Option<SearchQuery> {
        (clues.kind == Kind::Question).then(|| SearchQuery::new(&clues.title))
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
        let question = query.text();
        let index = DocsIndex::open(object)?;

        // The README first, and then the pages whose names fit the question.
        let subject = subject_terms(&question);
        let mut unread = index.unread_pages()?;
        unread.sort_by_cached_key(|page| {
            (page.path.contains('/'), !terms(&page.path).iter().any(|term| subject.contains(term)))
        });
        if unread.len() > PAGES_AT_ONCE {
            unread.truncate(PAGES_AT_ONCE);
            object.enqueue(Order::new(object.address.clone(), &FillDocs).replacing("")).await?;
        }
        for (page, sections) in read(object, &snapshot, unread).await? {
            index.put(&page, &sections)?;
        }

        // Another call may have moved the index to a newer commit meanwhile.
        let snapshot = Snapshot::load(object)?;
        let passage = index.answer(&question)?.map(|(path, DocSection { heading, text, line })| {
            let last = line + text.lines().count().saturating_sub(1);
            let url = format!("{}?plain=1#L{line}-L{last}", snapshot.permalink(&path));
            ResearchFinding::Passage { path, heading, text, url }
        });
        Ok(passage.into_iter().collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct FillDocs;

impl Job for FillDocs {
    const KIND: &str = "research.fill_docs";

    async fn run(self, task: &Task) -> Result<Step> {
        let index = DocsIndex::open(&task.object)?;
        let mut unread = index.unread_pages()?;
        if unread.is_empty() {
            return Ok(Step::Done);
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
