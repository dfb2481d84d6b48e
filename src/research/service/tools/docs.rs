//! SearchDocumentation, and the job that reads the pages that a search had no time for.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::research::docs::{Section, sections, subject_terms};
use crate::research::service::allowance;
use crate::research::service::docs_index::{DocsIndex, MAX_SECTIONS, Page};
use crate::research::service::snapshot::Snapshot;
use crate::research::service::state::State;
use crate::research::terms::terms;
use crate::research::{Finding, Query};
use crate::runtime::{Call, Job, Object, Order, Step, Task};
use crate::text::decode;
use crate::text::redact::redact;

const PAGES_AT_ONCE: usize = 12;

#[derive(Serialize, Deserialize)]
pub struct SearchDocumentation {
    pub query: Query,
    pub roots: Vec<String>,
}

impl Call for SearchDocumentation {
    const NAME: &str = "research.search_documentation";
    type Reply = Vec<Finding>;

    async fn run(self, object: &Object) -> Result<Vec<Finding>> {
        let Some(snapshot) = Snapshot::current(object, &self.roots).await? else {
            return Ok(Vec::new());
        };
        let question = self.query.text();
        let index = DocsIndex::open(object)?;

        // The README first, and then the pages whose names fit the question.
        let subject = subject_terms(&question);
        let mut unread = index.unread_pages()?;
        unread.sort_by_cached_key(|page| {
            (page.path.contains('/'), !terms(&page.path).iter().any(|term| subject.contains(term)))
        });
        if unread.len() > PAGES_AT_ONCE {
            unread.truncate(PAGES_AT_ONCE);
            object.enqueue(Order::new(object.address.clone(), &Fill).replacing("")).await?;
        }
        for (page, sections) in read(object, &snapshot, unread).await? {
            index.put(&page, &sections)?;
        }

        // Another call may have moved the index to a newer commit meanwhile.
        let snapshot = Snapshot::load(object)?;
        let passage = index.answer(&question)?.map(|(path, Section { heading, text, line })| {
            let last = line + text.lines().count().saturating_sub(1);
            let url = format!("{}?plain=1#L{line}-L{last}", snapshot.permalink(&path));
            Finding::Passage { path, heading, text, url }
        });
        Ok(passage.into_iter().collect())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Fill;

impl Job for Fill {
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
    pages: Vec<Page>,
) -> Result<Vec<(Page, Vec<Section>)>> {
    let repo = object.address.as_repo()?;
    let github = object.ctx.github(repo)?;
    let read_one = async |page: Page| {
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
