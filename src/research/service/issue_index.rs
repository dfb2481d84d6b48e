//! The BM25 index of a repository's newest issues, with the facts and the opening of each. BM25
//! proposes, and `research::similar` ranks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::fts;
use super::shelf::{Shelf, ShelfName};
use super::stored::Stored;
use crate::error::Result;
use crate::github::timeline::Landing;
use crate::research::document::{Document, distinct};
use crate::research::indexed_issue::IndexedIssue;
use crate::research::issue_facts::IssueFacts;
use crate::research::meaning::{Embedding, Nearness};
use crate::research::past_thread::PastThread;
use crate::research::similar::{self, ComparedIssue, Comparison};
use crate::runtime::{Db, Json, Object, Param, Schema};
use crate::text::terms::Frequencies;
use crate::time::Timestamp;

/// The oldest issues leave when there are more than this.
pub const CAPACITY: u64 = 5_000;
const CANDIDATES_BY_WORDS: u32 = 50;
const CANDIDATES_BY_MEANING: usize = 20;
/// Of the issues with the same title, so that the first of a large crowd is a candidate.
const OLDEST_CANDIDATES: u32 = 3;
/// A term in this many issues is common. Its count may lag by one issue in `ISSUES_PER_LAG`.
const COMMON: u32 = 8;
const ISSUES_PER_LAG: u64 = 50;
/// They fit in one row, however long each is.
const MAX_COMMON_TERMS: u32 = 20_000;
/// Of a term that is not common.
const USUAL_COUNT: u64 = 2;
/// A smaller index is quick without them, and a day's issues would shift its counts too far.
const MIN_SIZE_FOR_COMMON_TERMS: u64 = 500;

/// The row id is the issue's number. Numbers are bound as floats, which FTS5 cannot seek by.
const SCHEMA: Schema = Schema {
    name: "research.issues",
    migrations: &[
        "CREATE VIRTUAL TABLE issue_index USING fts5(
            title, body, errors, shown_title UNINDEXED, updated_at UNINDEXED,
            tokenize = \"ascii tokenchars '.'\"
        )",
        "CREATE VIRTUAL TABLE issue_terms USING fts5vocab(issue_index, row)",
        // Otherwise the words of a deleted or edited issue stay until their segments are merged.
        "INSERT INTO issue_index (issue_index, rank) VALUES ('secure-delete', 1)",
    ],
};

/// Kept beside the index, since counting its rows would read them all.
#[derive(Default, Serialize, Deserialize)]
struct Size(u64);

impl Stored for Size {
    const NAME: &str = "issues.size";
}

/// The counts of the terms that many issues hold. Asking FTS5 for each term of fifty candidates
/// would be most of a search's time.
#[derive(Default, Serialize, Deserialize)]
struct CommonTerms {
    counts: HashMap<String, u64>,
    /// The newest issue that was counted.
    newest: u32,
}

impl Stored for CommonTerms {
    const NAME: &str = "issues.common_terms";
}

pub struct IssueIndex<'a> {
    object: &'a Object,
    db: Db,
    pub facts: Shelf<IssueFacts>,
    /// Of every issue that is not sensitive.
    pub openings: Shelf<String>,
    /// Each is that of the issue's opening as it is now.
    pub embeddings: Shelf<Embedding>,
    pub threads: Shelf<PastThread>,
    /// How the fix of each fixed issue reached the default branch.
    pub landings: Shelf<Landing>,
    /// Deleted, transferred and confidential issues, which a late webhook must not bring back.
    gone: Shelf<()>,
    /// The counts of [`CommonTerms`], once a search has read them.
    common: HashMap<String, u64>,
}

impl<'a> IssueIndex<'a> {
    pub fn open(object: &'a Object) -> Result<Self> {
        Ok(Self {
            object,
            db: object.db(&SCHEMA)?,
            facts: Shelf::open(object, ShelfName::IssueFacts)?,
            openings: Shelf::open(object, ShelfName::IssueOpenings)?,
            embeddings: Shelf::open(object, ShelfName::IssueEmbeddings)?,
            threads: Shelf::open(object, ShelfName::Threads)?,
            landings: Shelf::open(object, ShelfName::Landings)?,
            gone: Shelf::open(object, ShelfName::GoneIssues)?,
            common: HashMap::new(),
        })
    }

    /// Adds or updates. Writes nothing for an issue that is the same, or older than ours.
    pub fn put(&self, issues: Vec<IndexedIssue>) -> Result<()> {
        // In order, because FTS5 starts a new segment whenever a row id goes down.
        let mut issues: BTreeMap<u32, IndexedIssue> =
            issues.into_iter().map(|it| (it.issue.number, it.without_sensitive_words())).collect();
        let numbers: Vec<u32> = issues.keys().copied().collect();
        let (held, gone) = (self.get_many(&numbers)?, self.gone.get_many(numbers.clone())?);
        issues.retain(|number, IndexedIssue { issue, .. }| {
            let held_at = held.get(number).map(|held| held.facts.updated_at);
            !gone.contains_key(number) && held_at <= Some(issue.facts.updated_at)
        });

        for ComparedIssue { number, title, document, facts } in issues.values().map(|it| &it.issue)
        {
            if held
                .get(number)
                .is_none_or(|held| held.document != *document || held.title != *title)
            {
                self.db.execute(
                    "REPLACE INTO issue_index (rowid, title, body, errors, shown_title, updated_at)
                     VALUES (CAST(? AS INTEGER), ?, ?, ?, ?, CAST(? AS INTEGER))",
                    &[
                        number,
                        &document.title,
                        &document.body,
                        &document.errors,
                        title,
                        &facts.updated_at,
                    ],
                )?;
            }
        }
        let openings = self.openings.get_many(numbers)?;
        let reworded =
            issues.iter().filter(|(number, it)| openings.get(number) != it.opening.as_ref());
        self.embeddings.remove(reworded.clone().map(|(number, _)| *number))?;
        self.openings.write(reworded.map(|(number, it)| (*number, it.opening.clone())))?;
        self.threads
            .remove(issues.iter().filter(|(_, it)| it.opening.is_none()).map(|it| *it.0))?;
        self.facts
            .write(issues.iter().map(|(number, it)| (*number, Some(it.issue.facts.clone()))))?;

        let added = issues.keys().filter(|number| !held.contains_key(number)).count() as u64;
        if added == 0 {
            return Ok(());
        }
        let size = Size::load(self.object)?.0 + added;
        Size(size).save(self.object)?;
        let sql = "SELECT rowid FROM issue_index ORDER BY rowid LIMIT ?";
        self.remove(&self.numbers(sql, &[&size.saturating_sub(CAPACITY)])?)
    }

    pub fn remove(&self, numbers: &[u32]) -> Result<()> {
        let held: Vec<u32> = self.get_many(numbers)?.into_keys().collect();
        if held.is_empty() {
            return Ok(());
        }
        for number in &held {
            self.db
                .execute("DELETE FROM issue_index WHERE rowid = CAST(? AS INTEGER)", &[number])?;
        }
        self.facts.remove(held.clone())?;
        self.openings.remove(held.clone())?;
        self.embeddings.remove(held.clone())?;
        self.threads.remove(held.clone())?;
        self.landings.remove(held.clone())?;
        Size(Size::load(self.object)?.0.saturating_sub(held.len() as u64)).save(self.object)
    }

    /// No later `put` brings the issue back, until [`Self::unbar`].
    pub fn remove_and_bar(&self, number: u32) -> Result<()> {
        self.gone.write([(number, Some(()))])?;
        self.remove(&[number])
    }

    pub fn unbar(&self, number: u32) -> Result<()> {
        self.gone.remove([number])
    }

    /// Ranks the issues numbered below `before` that are most like `issue`. `nearness` holds only
    /// such issues.
    pub fn closest(
        &mut self,
        issue: &ComparedIssue,
        before: u32,
        nearness: &Nearness,
    ) -> Result<Vec<Comparison>> {
        let own_terms: BTreeSet<&str> = issue.document.terms().collect();
        let mut frequencies = self.frequencies(&own_terms)?;
        // Whether the issue itself is indexed yet must not change its ranking.
        if let Some(indexed) = self.get_many(&[issue.number])?.get(&issue.number) {
            frequencies.documents = frequencies.documents.saturating_sub(1);
            frequencies.discount(&indexed.document.terms().collect());
        }

        let mut numbers = self.proposed(&issue.document, before, &frequencies)?;
        numbers.extend(nearness.nearest(CANDIDATES_BY_MEANING));
        numbers.retain(|number| *number != issue.number);
        let candidates: Vec<ComparedIssue> = self.get_many(&numbers)?.into_values().collect();

        let other_terms = candidates.iter().flat_map(|candidate| candidate.document.terms());
        let other_terms: BTreeSet<&str> =
            other_terms.filter(|it| !own_terms.contains(it)).collect();
        if self.common.is_empty() {
            frequencies.of_term.append(&mut self.frequencies(&other_terms)?.of_term);
        } else {
            // These only add to the length of a candidate, so a rare one needs no exact count.
            let count =
                |term: &str| (term.to_owned(), *self.common.get(term).unwrap_or(&USUAL_COUNT));
            frequencies.of_term.extend(other_terms.into_iter().map(count));
        }
        Ok(similar::rank(issue, candidates, &frequencies, nearness))
    }

    /// Those of `numbers` that are in the index, and are no vulnerability reports.
    pub fn offerable(&self, numbers: &[u32]) -> Result<Vec<u32>> {
        let facts = self.facts.get_many(numbers.iter().copied())?.into_iter();
        Ok(facts.filter(|(_, facts)| !facts.is_sensitive).map(|(number, _)| number).collect())
    }

    /// Those of `numbers` that are in the index.
    pub fn get_many(&self, numbers: &[u32]) -> Result<BTreeMap<u32, ComparedIssue>> {
        if numbers.is_empty() {
            return Ok(BTreeMap::new());
        }
        let rows: Vec<(u32, String, Timestamp, String, String, String)> = self.db.rows(
            "SELECT issue_index.rowid, shown_title, updated_at, title, body, errors
             FROM json_each(?) AS wanted CROSS JOIN issue_index ON issue_index.rowid = wanted.value",
            &[&Json(numbers)],
        )?;
        let mut facts = self.facts.get_many(numbers.iter().copied())?;
        let candidate = |(number, shown, updated_at, title, body, errors)| {
            let facts =
                facts.remove(&number).unwrap_or(IssueFacts { updated_at, ..Default::default() });
            let document = Document { title, body, errors };
            (number, ComparedIssue { number, title: shown, document, facts })
        };
        let rows: BTreeMap<u32, _> = rows.into_iter().map(|row| (row.0, row)).collect();
        Ok(rows.into_values().map(candidate).collect())
    }

    fn proposed(
        &self,
        issue: &Document,
        before: u32,
        frequencies: &Frequencies,
    ) -> Result<Vec<u32>> {
        let (terms, title) = (issue.search_terms(frequencies), distinct(&issue.title));
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let mut numbers = self.numbers(
            "SELECT rowid FROM issue_index
             WHERE issue_index MATCH ? AND rowid < CAST(? AS INTEGER) AND rank MATCH 'bm25(3.0, 1.0, 0.25)'
             ORDER BY rank LIMIT ?",
            &[&fts::any_of(terms), &before, &CANDIDATES_BY_WORDS],
        )?;
        let known: Vec<&str> = title.into_iter().filter(|term| frequencies.knows(term)).collect();
        if !known.is_empty() {
            numbers.extend(self.numbers(
                "SELECT rowid FROM issue_index WHERE title MATCH ? AND rowid < CAST(? AS INTEGER)
                 ORDER BY rowid LIMIT ?",
                &[&fts::all_of(known), &before, &OLDEST_CANDIDATES],
            )?);
        }
        Ok(numbers)
    }

    fn numbers(&self, sql: &str, params: &[&dyn Param]) -> Result<Vec<u32>> {
        Ok(self.db.rows::<(u32,)>(sql, params)?.into_iter().map(|(number,)| number).collect())
    }

    /// Counts them again after a pass over every issue, or once enough issues are new.
    pub fn count_common_terms(&self, is_rebuilt: bool) -> Result<()> {
        let (size, counted) = (Size::load(self.object)?.0, CommonTerms::load(self.object)?.newest);
        if size < MIN_SIZE_FOR_COMMON_TERMS {
            return Ok(());
        }
        let sql = "SELECT rowid FROM issue_index WHERE rowid > CAST(? AS INTEGER) ORDER BY rowid";
        let new = self.numbers(sql, &[&counted])?;
        if !is_rebuilt && new.len() as u64 * ISSUES_PER_LAG < size {
            return Ok(());
        }
        let sql =
            "SELECT term, doc FROM issue_terms WHERE doc >= ? ORDER BY doc DESC, term LIMIT ?";
        let counts = self.db.rows(sql, &[&COMMON, &MAX_COMMON_TERMS])?;
        let newest = new.last().copied().unwrap_or(counted);
        CommonTerms { counts: counts.into_iter().collect(), newest }.save(self.object)
    }

    pub fn frequencies(&mut self, terms: &BTreeSet<&str>) -> Result<Frequencies> {
        if self.common.is_empty() {
            self.common = CommonTerms::load(self.object)?.counts;
        }
        let rare = terms.iter().copied().filter(|term| !self.common.contains_key(*term)).collect();
        let mut read =
            fts::frequencies(&self.db, "issue_terms", Size::load(self.object)?.0, &rare)?;
        let count = |term: &&str| Some((term.to_string(), *self.common.get(*term)?));
        read.of_term.extend(terms.iter().filter_map(count));
        Ok(read)
    }
}
