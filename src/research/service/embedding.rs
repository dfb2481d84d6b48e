//! Embeds the indexed issues and sections in the background, and a query when it is searched for.
//!
//! No search fails for want of an embedding: it then goes by words.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::docs_index::DocsIndex;
use super::issue_index::IssueIndex;
use super::shelf::{Shelf, ShelfName};
use super::stored::Stored;
use crate::error::{Error, Result};
use crate::model::{EmbeddingModel, ModelFailure};
use crate::repository::service as profile;
use crate::research::meaning::Embedding;
use crate::runtime::{Job, Object, Order, Step, Task};
use crate::time::{DAY, Timestamp};

/// Tokens are counted before a request, and this errs on the high side.
const BYTES_PER_TOKEN: usize = 3;
/// A step can send each text alone within its subrequests.
const BATCH: usize = 32;
const BATCHES_IN_A_STEP: usize = 8;
const FILL_TIMEOUT: Duration = Duration::from_secs(60);
/// A tool has eight seconds in all.
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Ledger {
    /// The model that made the stored embeddings.
    model: String,
    /// Of its last answer. Zero until there is one.
    dimensions: usize,
    day: i64,
    tokens: usize,
}

impl Stored for Ledger {
    const NAME: &str = "embeddings";
}

/// A set of texts that is searched by meaning.
#[derive(Clone, Copy)]
pub enum Corpus {
    Issues,
    Sections,
}

impl Corpus {
    fn embeddings(self, object: &Object) -> Result<Shelf<Embedding>> {
        let name = match self {
            Self::Issues => ShelfName::IssueEmbeddings,
            Self::Sections => ShelfName::SectionEmbeddings,
        };
        Shelf::open(object, name)
    }

    /// The ids of the texts that are not among the `embedded` ones, the highest first.
    fn lacking(self, object: &Object, embedded: &BTreeSet<u32>) -> Result<Vec<u32>> {
        let ids: Vec<u32> = match self {
            Self::Issues => {
                let facts = IssueIndex::open(object)?.facts.all()?.into_iter();
                facts.filter(|(_, facts)| !facts.is_sensitive).map(|(number, _)| number).collect()
            }
            Self::Sections => DocsIndex::open(object)?.sections_to_embed()?,
        };
        Ok(ids.into_iter().rev().filter(|id| !embedded.contains(id)).collect())
    }

    fn texts(self, object: &Object, ids: &[u32]) -> Result<BTreeMap<u32, String>> {
        match self {
            Self::Issues => IssueIndex::open(object)?.openings.get_many(ids.iter().copied()),
            Self::Sections => DocsIndex::open(object)?.texts(ids),
        }
    }
}

/// The embedding model, within a repository's budget.
pub struct Embedder<'a> {
    object: &'a Object,
    model: EmbeddingModel,
}

impl<'a> Embedder<'a> {
    /// `None` without a model. What another model embedded is dropped.
    pub fn open(object: &'a Object) -> Result<Option<Self>> {
        let model = object.ctx.embedding_model()?;
        let Some(model) = model else { return Ok(None) };
        let ledger = Ledger::load(object)?;
        if ledger.model != model.name() {
            drop_all(object)?;
            Ledger { model: model.name().into(), dimensions: 0, ..ledger }.save(object)?;
        }
        Ok(Some(Self { object, model }))
    }

    /// For a search, to which a wrong setting is the same as none.
    pub fn for_search(object: &'a Object, is_allowed: bool) -> Option<Self> {
        let embedder = is_allowed.then(|| Self::open(object))?;
        embedder.inspect_err(|error| log_failure(object, error)).ok()?
    }

    /// An embedding for each of `texts`, or `None` after any failure.
    pub async fn queries(&self, texts: &[&str]) -> Option<Vec<Embedding>> {
        let embedded = self.embed(texts, QUERY_TIMEOUT).await;
        embedded.inspect_err(|error| log_failure(self.object, error)).ok()
    }

    pub async fn query(&self, text: &str) -> Option<Embedding> {
        self.queries(&[text]).await?.pop()
    }

    /// All of the corpus's embeddings, and whether it lacks none. If it does, a fill is ordered.
    pub async fn stored(&self, corpus: Corpus) -> Result<(BTreeMap<u32, Embedding>, bool)> {
        let stored = corpus.embeddings(self.object)?.all()?;
        let is_whole = corpus.lacking(self.object, &stored.keys().copied().collect())?.is_empty();
        if !is_whole {
            order_fill(self.object).await?;
        }
        Ok((stored, is_whole))
    }

    /// Embeds one batch of what the corpus lacks, so that a small one is whole for its first search.
    pub async fn catch_up(&self, corpus: Corpus) -> Result<()> {
        let lacking = corpus.lacking(self.object, &corpus.embeddings(self.object)?.keys()?)?;
        let batch = lacking.chunks(BATCH).next_back().unwrap_or_default();
        let texts = corpus.texts(self.object, batch)?;
        let input: Vec<&str> = texts.values().map(String::as_str).collect();
        let embeddings = if input.is_empty() { None } else { self.queries(&input).await };
        self.keep(corpus, &texts, embeddings.unwrap_or_default())
    }

    async fn embed(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Embedding>> {
        let tokens = texts.iter().map(|text| text.len().div_ceil(BYTES_PER_TOKEN)).sum();
        self.spend(tokens)?;
        let texts: Vec<&str> =
            texts.iter().map(|it| if it.is_empty() { "-" } else { it }).collect();
        match self.model.embed(&texts, timeout).await {
            Ok(vectors) => {
                self.note_dimensions(vectors.first().map_or(0, Vec::len)).await?;
                Ok(vectors.iter().map(|vector| Embedding::quantise(vector)).collect())
            }
            Err(failure) => {
                let ledger = Ledger::load(self.object)?;
                Ledger { tokens: ledger.tokens.saturating_sub(tokens), ..ledger }
                    .save(self.object)?;
                Err(error_of(&failure))
            }
        }
    }

    /// A server may put another model behind the same name, and the stored embeddings then match
    /// nothing.
    async fn note_dimensions(&self, dimensions: usize) -> Result<()> {
        let ledger = Ledger::load(self.object)?;
        let before = ledger.dimensions;
        if before == dimensions {
            return Ok(());
        }
        Ledger { dimensions, ..ledger }.save(self.object)?;
        // An earlier release noted no dimensions, so what it stored has to tell.
        let stored = Corpus::Issues.embeddings(self.object)?.all()?;
        if before == 0 && stored.values().all(|embedding| embedding.may_be_of(dimensions)) {
            return Ok(());
        }
        drop_all(self.object)?;
        order_fill(self.object).await
    }

    /// Once the day's budget is spent, gives `Error::Wait` until midnight UTC.
    fn spend(&self, tokens: usize) -> Result<()> {
        let ctx = &self.object.ctx;
        let budget = ctx.settings.embeddings_tokens_per_day()?;
        let (day, ledger) = (ctx.now().day(), Ledger::load(self.object)?);
        let spent = if ledger.day == day { ledger.tokens } else { 0 };
        if spent >= budget {
            let until = Timestamp::from_millis(day * DAY.as_millis() as i64) + DAY;
            return Err(Error::Wait {
                until,
                reason: "EMBEDDINGS_TOKENS_PER_DAY is reached".into(),
            });
        }
        Ledger { day, tokens: spent.saturating_add(tokens), ..ledger }.save(self.object)
    }

    async fn fill(&self, corpus: Corpus, ids: &[u32]) -> Result<()> {
        let texts = corpus.texts(self.object, ids)?;
        let input: Vec<&str> = texts.values().map(String::as_str).collect();
        if input.is_empty() {
            return Ok(());
        }
        let embeddings = match self.embed(&input, FILL_TIMEOUT).await {
            Err(error) if blames_the_input(&error) => self.embed_each(&input, error).await?,
            other => other?,
        };
        self.keep(corpus, &texts, embeddings)
    }

    /// Leaves out any text that was edited or deleted while the model worked.
    fn keep(
        &self,
        corpus: Corpus,
        texts: &BTreeMap<u32, String>,
        embeddings: Vec<Embedding>,
    ) -> Result<()> {
        let current = corpus.texts(self.object, &Vec::from_iter(texts.keys().copied()))?;
        let embedded = texts.iter().zip(embeddings);
        let embedded = embedded.filter(|((id, text), _)| current.get(id) == Some(text));
        corpus.embeddings(self.object)?.write(embedded.map(|((id, _), it)| (*id, Some(it))))
    }

    /// One text that the server refuses must not hold up the others for ever.
    async fn embed_each(&self, texts: &[&str], refusal: Error) -> Result<Vec<Embedding>> {
        if self.embed(&["A plain sentence."], FILL_TIMEOUT).await.is_err() {
            return Err(refusal);
        }
        let mut embeddings = Vec::new();
        for text in texts {
            match self.embed(&[text], FILL_TIMEOUT).await {
                Err(error) if blames_the_input(&error) => embeddings.push(Embedding::default()),
                other => embeddings.extend(other?),
            }
        }
        Ok(embeddings)
    }
}

fn drop_all(object: &Object) -> Result<()> {
    Corpus::Issues.embeddings(object)?.clear()?;
    Corpus::Sections.embeddings(object)?.clear()
}

pub async fn order_fill(object: &Object) -> Result<()> {
    if EmbeddingModel::is_configured(&object.ctx.settings) {
        object.enqueue(Order::new(object.address.clone(), &FillEmbeddings).replacing("")).await?;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct FillEmbeddings;

impl Job for FillEmbeddings {
    const KIND: &str = "research.fill_embeddings";

    /// Every search orders another fill, so one that cannot succeed ends instead of being parked.
    async fn run(self, task: &Task) -> Result<Step> {
        fill(&task.object).await.or_else(|error| {
            if error.is_transient() {
                return Err(error);
            }
            log_failure(&task.object, &error);
            Ok(Step::Done)
        })
    }
}

async fn fill(object: &Object) -> Result<Step> {
    let Some(embedder) = Embedder::open(object)? else { return Ok(Step::Done) };
    for corpus in [Corpus::Issues, Corpus::Sections] {
        let lacking = corpus.lacking(object, &corpus.embeddings(object)?.keys()?)?;
        if lacking.is_empty() {
            continue;
        }
        let config = profile::load(&object.ctx, object.address.as_repo()?).await?.config;
        if !config.model || matches!(corpus, Corpus::Issues) && !config.research.similar_issues {
            continue;
        }
        for batch in lacking.chunks(BATCH).take(BATCHES_IN_A_STEP) {
            if object.ctx.subrequests_left() as usize > BATCH + 2 {
                embedder.fill(corpus, batch).await?;
            }
        }
        return Ok(Step::Continue);
    }
    Ok(Step::Done)
}

fn error_of(failure: &ModelFailure) -> Error {
    let status = match failure {
        ModelFailure::Unavailable(cause) => {
            return Error::Unavailable(format!("The embedding model is unavailable: {cause}"));
        }
        ModelFailure::Rejected { status, .. } => *status,
        ModelFailure::Refused => 400,
        _ => 502,
    };
    Error::Refused { service: "The embedding model".into(), status, message: failure.to_string() }
}

fn blames_the_input(error: &Error) -> bool {
    matches!(error, Error::Refused { status: 400 | 413 | 422, .. })
}

fn log_failure(object: &Object, error: &Error) {
    let repo = object.address.as_repo().ok().map(|repo| &repo.name);
    object.ctx.log("embedding_failed", json!({ "repo": repo, "cause": error.to_string() }));
}
