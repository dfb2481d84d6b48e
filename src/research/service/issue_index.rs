//! The BM25 index of a repository's newest issues. BM25 proposes, and `research::similar` ranks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::fts;
use super::stored::Stored;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::repository::templates::Templates;
use crate::research::similar::{self, Candidate, Document, MAX_TEXT_BYTES, Match};
use crate::runtime::{Db, Object, Schema};
use crate::text::prefix;
use crate::text::redact::redact;
use crate::text::terms::Frequencies;
use crate::time::Timestamp;

/// The oldest issues leave when there are more than this.
pub const CAPACITY: u64 = 5_000;
const CANDIDATES: u32 = 50;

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

/// An issue, ready for the index.
pub struct IndexedIssue {
    pub number: u32,
    pub title: String,
    pub document: Document,
    updated_at: Timestamp,
}

impl IndexedIssue {
    pub fn of(issue: &Issue, templates: &Templates) -> Self {
        let title = redact(&issue.title).into_owned();
        let body = redact(prefix(&issue.body, MAX_TEXT_BYTES));
        let document = Document::of_issue(&title, &body, templates);
        Self { number: issue.number, title, document, updated_at: issue.updated_at }
    }
}

/// Kept beside the index, since counting its rows would read them all.
#[derive(Default, Serialize, Deserialize)]
struct Size(u64);

impl Stored for Size {
    const NAME: &str = "issues.size";
}

pub struct IssueIndex<'a> {
    object: &'a Object,
    db: Db,
}

impl<'a> IssueIndex<'a> {
    pub fn open(object: &'a Object) -> Result<Self> {
        Ok(Self { object, db: object.db(&SCHEMA)? })
    }

    /// Adds or updates. Writes nothing for an issue whose text is the same, or older than ours.
    pub fn put(&self, entries: &[IndexedIssue]) -> Result<()> {
        let Size(before) = Size::load(self.object)?;
        let mut size = before;
        // FTS5 starts a new segment whenever a row id goes down.
        let mut entries: Vec<&IndexedIssue> = entries.iter().collect();
        entries.sort_by_key(|entry| entry.number);
        entries.dedup_by_key(|entry| entry.number);
        let mut changed = Vec::new();
        for entry in entries {
            match self.get(entry.number)? {
                Some(held) if held.updated_at > entry.updated_at => continue,
                Some(held) if held.document == entry.document && held.title == entry.title => {
                    continue;
                }
                Some(_) => {}
                None => size += 1,
            }
            changed.push(entry);
        }
        for IndexedIssue { number, title, document, updated_at } in changed {
            self.db.execute(
                "REPLACE INTO issue_index (rowid, title, body, errors, shown_title, updated_at)
                 VALUES (CAST(? AS INTEGER), ?, ?, ?, ?, CAST(? AS INTEGER))",
                &[number, &document.title, &document.body, &document.errors, title, updated_at],
            )?;
        }
        if size > CAPACITY {
            self.db.execute(
                "DELETE FROM issue_index WHERE rowid IN (SELECT rowid FROM issue_index ORDER BY rowid LIMIT ?)",
                &[&(size - CAPACITY)],
            )?;
            size = CAPACITY;
        }
        if size == before { Ok(()) } else { Size(size).save(self.object) }
    }

    pub fn remove(&self, number: u32) -> Result<()> {
        if self.get(number)?.is_none() {
            return Ok(());
        }
        self.db.execute("DELETE FROM issue_index WHERE rowid = CAST(? AS INTEGER)", &[&number])?;
        Size(Size::load(self.object)?.0.saturating_sub(1)).save(self.object)
    }

    /// The issues older than `number` that are most like `issue`, best first.
    pub fn closest(&self, number: u32, issue: &Document) -> Result<Vec<Match>> {
        let own_terms: BTreeSet<&str> = issue.terms().collect();
        let mut frequencies = self.frequencies(&own_terms)?;
        // Whether the issue itself is indexed yet must not change its ranking.
        let indexed = self.get(number)?;
        let indexed_terms: BTreeSet<&str> =
            indexed.iter().flat_map(|own| own.document.terms()).collect();
        frequencies.documents = frequencies.documents.saturating_sub(indexed.is_some().into());
        frequencies.discount(&indexed_terms);

        let candidates = self.candidates(number, &issue.search_terms(&frequencies))?;
        let other_terms = candidates.iter().flat_map(|candidate| candidate.document.terms());
        let other_terms = other_terms.filter(|term| !own_terms.contains(term)).collect();
        frequencies.of_term.append(&mut self.frequencies(&other_terms)?.of_term);
        Ok(similar::rank(number, issue, &candidates, &frequencies))
    }

    fn candidates(&self, before: u32, terms: &[&str]) -> Result<Vec<Candidate>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let rows: Vec<(u32, String, String, String, String)> = self.db.rows(
            "SELECT rowid, shown_title, title, body, errors FROM issue_index
             WHERE issue_index MATCH ? AND rowid < CAST(? AS INTEGER) AND rank MATCH 'bm25(3.0, 1.0, 0.25)'
             ORDER BY rank LIMIT ?",
            &[&fts::any_of(terms.iter().copied()), &before, &CANDIDATES],
        )?;
        let candidate = |(number, shown, title, body, errors)| Candidate {
            number,
            title: shown,
            document: Document { title, body, errors },
        };
        Ok(rows.into_iter().map(candidate).collect())
    }

    fn get(&self, number: u32) -> Result<Option<IndexedIssue>> {
        let row = self.db.row(
            "SELECT shown_title, updated_at, title, body, errors FROM issue_index WHERE rowid = CAST(? AS INTEGER)",
            &[&number],
        )?;
        Ok(row.map(|(shown, updated_at, title, body, errors)| IndexedIssue {
            number,
            title: shown,
            document: Document { title, body, errors },
            updated_at,
        }))
    }

    fn frequencies(&self, terms: &BTreeSet<&str>) -> Result<Frequencies> {
        fts::frequencies(&self.db, "issue_terms", Size::load(self.object)?.0, terms)
    }
}
