//! The BM25 index of a repository's documentation, by section. A page that changes leaves at once
//! and is read again later, so whatever is in the index is true of the newest commit.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::fts;
use crate::error::Result;
use crate::github::contents::Entry;
use crate::research::docs::{self, DocSection};
use crate::runtime::{Db, Object, Schema};
use crate::text::terms::terms;

const MAX_PAGES: usize = 500;
/// A section's row id is its page's id times this, plus its place in the page. Stored.
pub const MAX_SECTIONS: u32 = 200;
const CANDIDATES: u32 = 10;

const SCHEMA: Schema = Schema {
    name: "research.docs",
    migrations: &[
        // `sections` is null until the page has been read.
        "CREATE TABLE doc_pages (id INTEGER PRIMARY KEY, path TEXT NOT NULL, sha TEXT NOT NULL, sections INTEGER)",
        "CREATE VIRTUAL TABLE doc_index USING fts5(
            heading_terms, text_terms, path UNINDEXED, heading UNINDEXED, text UNINDEXED, line UNINDEXED,
            tokenize = \"ascii tokenchars '.'\"
        )",
        "CREATE VIRTUAL TABLE doc_terms USING fts5vocab(doc_index, row)",
    ],
};

#[derive(Deserialize)]
pub struct DocPage {
    id: u32,
    pub path: String,
    sha: String,
}

pub struct DocsIndex(Db);

impl DocsIndex {
    pub fn open(object: &Object) -> Result<Self> {
        object.db(&SCHEMA).map(Self)
    }

    /// Makes `files` the pages of the index; of too many, those nearest the root.
    pub fn keep_pages<'a>(&self, files: impl Iterator<Item = &'a Entry>) -> Result<()> {
        let mut files: Vec<&Entry> = files.collect();
        files.sort_by_key(|file| file.path.matches('/').count());
        let mut wanted: BTreeMap<&str, &str> =
            files.iter().take(MAX_PAGES).map(|file| (&*file.path, &*file.sha)).collect();
        for page in self.0.rows::<DocPage>("SELECT id, path, sha FROM doc_pages", &[])? {
            if wanted.get(&*page.path) == Some(&&*page.sha) {
                wanted.remove(&*page.path);
                continue;
            }
            self.0.execute("DELETE FROM doc_pages WHERE id = ?", &[&page.id])?;
            self.0.execute(
                "DELETE FROM doc_index WHERE rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)",
                &[&(page.id * MAX_SECTIONS), &((page.id + 1) * MAX_SECTIONS)],
            )?;
        }
        wanted.iter().try_for_each(|(path, sha)| {
            self.0.execute("INSERT INTO doc_pages (path, sha) VALUES (?, ?)", &[path, sha])
        })
    }

    pub fn unread_pages(&self) -> Result<Vec<DocPage>> {
        self.0.rows("SELECT id, path, sha FROM doc_pages WHERE sections IS NULL", &[])
    }

    /// Does nothing if the page has changed, or been read by another call, since it was listed.
    pub fn put(&self, page: &DocPage, sections: &[DocSection]) -> Result<()> {
        let claimed: Option<u32> = self.0.value(
            "UPDATE doc_pages SET sections = ? WHERE id = ? AND path = ? AND sha = ? AND sections IS NULL RETURNING id",
            &[&sections.len(), &page.id, &page.path, &page.sha],
        )?;
        let Some(id) = claimed else { return Ok(()) };
        for (row, DocSection { heading, text, line }) in
            (id * MAX_SECTIONS..(id + 1) * MAX_SECTIONS).zip(sections)
        {
            self.0.execute(
                "INSERT INTO doc_index (rowid, heading_terms, text_terms, path, heading, text, line)
                 VALUES (CAST(? AS INTEGER), ?, ?, ?, ?, ?, CAST(? AS INTEGER))",
                &[&row, &terms(heading).join(" "), &terms(text).join(" "), &page.path, heading, text, line],
            )?;
        }
        Ok(())
    }

    /// The path and the section that answer `question`, if any does.
    pub fn answer(&self, question: &str) -> Result<Option<(String, DocSection)>> {
        let subject = docs::subject_terms(question);
        let terms: BTreeSet<&str> = subject.iter().map(String::as_str).collect();
        if terms.is_empty() {
            return Ok(None);
        }
        let size = self.0.value("SELECT CAST(sum(sections) AS INTEGER) FROM doc_pages", &[])?;
        let frequencies = fts::frequencies(&self.0, "doc_terms", size.unwrap_or(0), &terms)?;
        let rows: Vec<(String, String, String, usize)> = self.0.rows(
            "SELECT path, heading, text, line FROM doc_index
             WHERE doc_index MATCH ? AND rank MATCH 'bm25(3.0, 1.0)' ORDER BY rank LIMIT ?",
            &[&fts::any_of(terms), &CANDIDATES],
        )?;
        let mut found = rows
            .into_iter()
            .map(|(path, heading, text, line)| (path, DocSection { heading, text, line }));
        Ok(found.find(|(_, section)| docs::answers(section, &subject, &frequencies)))
    }
}
