//! The BM25 index of a repository's documentation, by section. A page that changes leaves at once
//! and is read again later, so whatever is in the index is true of the newest commit.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Deserialize;

use super::fts;
use super::shelf::{Shelf, ShelfName};
use crate::error::Result;
use crate::github::contents::Entry;
use crate::research::docs::{self, DocSection, ProposedSection};
use crate::research::meaning::{Embedding, Nearness};
use crate::research::troubleshooting::{fits, is_about_problems};
use crate::runtime::{Db, Json, Object, Schema};
use crate::text::query::SearchQuery;
use crate::text::terms::{Frequencies, terms};

const MAX_PAGES: usize = 500;
/// A section's row id is its page's id times this, plus its place in the page. Stored.
pub const MAX_SECTIONS: u32 = 200;
/// Stored among the terms of a heading that is about problems.
const TROUBLESHOOTING: &str = "troubleshoot";
const CANDIDATES: u32 = 10;
const CANDIDATES_BY_MEANING: usize = 5;
/// A search holds all of their embeddings in memory.
const MAX_EMBEDDED_SECTIONS: usize = 5_000;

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

pub struct DocsIndex {
    db: Db,
    embeddings: Shelf<Embedding>,
}

impl DocsIndex {
    pub fn open(object: &Object) -> Result<Self> {
        let embeddings = Shelf::open(object, ShelfName::SectionEmbeddings)?;
        Ok(Self { db: object.db(&SCHEMA)?, embeddings })
    }

    /// Makes `files` the pages of the index; of too many, those nearest the root.
    pub fn keep_pages<'a>(&self, files: impl Iterator<Item = &'a Entry>) -> Result<()> {
        let mut files: Vec<&Entry> = files.collect();
        files.sort_by_key(|file| file.path.matches('/').count());
        let mut wanted: BTreeMap<&str, &str> =
            files.iter().take(MAX_PAGES).map(|file| (&*file.path, &*file.sha)).collect();
        for page in self.db.rows::<DocPage>("SELECT id, path, sha FROM doc_pages", &[])? {
            if wanted.get(&*page.path) == Some(&&*page.sha) {
                wanted.remove(&*page.path);
                continue;
            }
            let ids = section_ids(page.id);
            self.embeddings.remove(ids.clone())?;
            self.db.execute("DELETE FROM doc_pages WHERE id = ?", &[&page.id])?;
            self.db.execute(
                "DELETE FROM doc_index WHERE rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)",
                &[&ids.start, &ids.end],
            )?;
        }
        wanted.iter().try_for_each(|(path, sha)| {
            self.db.execute("INSERT INTO doc_pages (path, sha) VALUES (?, ?)", &[path, sha])
        })
    }

    pub fn unread_pages(&self) -> Result<Vec<DocPage>> {
        self.db.rows("SELECT id, path, sha FROM doc_pages WHERE sections IS NULL", &[])
    }

    /// Does nothing if the page has changed, or been read by another call, since it was listed.
    pub fn put(&self, page: &DocPage, sections: &[DocSection]) -> Result<()> {
        let claimed: Option<u32> = self.db.value(
            "UPDATE doc_pages SET sections = ? WHERE id = ? AND path = ? AND sha = ? AND sections IS NULL RETURNING id",
            &[&sections.len(), &page.id, &page.path, &page.sha],
        )?;
        let Some(id) = claimed else { return Ok(()) };
        for (row, DocSection { heading, text, line, is_troubleshooting }) in
            section_ids(id).zip(sections)
        {
            // A section stands without the headings above it, so it takes this term from them.
            let mut heading_terms = terms(heading);
            heading_terms.extend(is_troubleshooting.then(|| TROUBLESHOOTING.into()));
            self.db.execute(
                "INSERT INTO doc_index (rowid, heading_terms, text_terms, path, heading, text, line)
                 VALUES (CAST(? AS INTEGER), ?, ?, ?, ?, ?, CAST(? AS INTEGER))",
                &[&row, &heading_terms.join(" "), &terms(text).join(" "), &page.path, heading, text, line],
            )?;
        }
        Ok(())
    }

    /// The section to offer for `question` with no model.
    pub fn answer(&self, question: &str, nearness: &Nearness) -> Result<Option<ProposedSection>> {
        let subject = docs::subject_terms(question);
        let mut ids = self.search(&subject, CANDIDATES)?;
        ids.extend(nearness.nearest(CANDIDATES_BY_MEANING));
        Ok(docs::best_answer(
            self.sections(&ids, nearness)?,
            &subject,
            &self.frequencies(&subject)?,
        ))
    }

    /// The troubleshooting sections that fit a fault, in the order of BM25.
    pub fn remedies(
        &self,
        title: &str,
        error: Option<&SearchQuery>,
    ) -> Result<Vec<ProposedSection>> {
        let title = docs::subject_terms(title);
        let mut ids =
            self.search(&error.iter().flat_map(|it| terms(&it.text())).collect(), CANDIDATES)?;
        // The pages on the feature itself compete for the same words.
        ids.extend(self.search(&title, 3 * CANDIDATES)?);
        let frequencies = self.frequencies(&title)?;
        let mut found = self.sections(&ids, &Nearness::default())?;
        found.retain(|ProposedSection { path, section, .. }| {
            (section.is_troubleshooting || is_about_problems(path))
                && fits(&section.heading, &section.text, &title, error, &frequencies)
        });
        Ok(found)
    }

    /// The sections nearest to an issue, however far that is: in turn the best by meaning, by each
    /// of the issue's `texts`, and then the next best of each.
    pub fn nearest(&self, texts: &[&str], nearness: &Nearness) -> Result<Vec<ProposedSection>> {
        let mut lists = vec![nearness.nearest(CANDIDATES_BY_MEANING)];
        for text in texts {
            lists.push(self.search(&docs::subject_terms(text), CANDIDATES_BY_MEANING as u32)?);
        }
        let at_rank = |rank| lists.iter().filter_map(move |list| list.get(rank).copied());
        self.sections(&(0..CANDIDATES_BY_MEANING).flat_map(at_rank).collect::<Vec<_>>(), nearness)
    }

    pub fn sections_to_embed(&self) -> Result<Vec<u32>> {
        let sql = "SELECT id, sections FROM doc_pages WHERE sections > 0 ORDER BY id";
        let pages = self.db.rows::<(u32, u32)>(sql, &[])?.into_iter();
        let ids = pages.flat_map(|(page, sections)| section_ids(page).take(sections as usize));
        Ok(ids.take(MAX_EMBEDDED_SECTIONS).collect())
    }

    /// What is embedded of each section.
    pub fn texts(&self, ids: &[u32]) -> Result<BTreeMap<u32, String>> {
        let text =
            |it: ProposedSection| (it.id, format!("{}\n{}", it.section.heading, it.section.text));
        Ok(self.sections(ids, &Nearness::default())?.into_iter().map(text).collect())
    }

    fn search(&self, terms: &BTreeSet<String>, most: u32) -> Result<Vec<u32>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let rows: Vec<(u32,)> = self.db.rows(
            "SELECT rowid FROM doc_index
             WHERE doc_index MATCH ? AND rank MATCH 'bm25(3.0, 1.0)' ORDER BY rank LIMIT ?",
            &[&fts::any_of(terms.iter().map(String::as_str)), &most],
        )?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// In the order of `ids`.
    fn sections(&self, ids: &[u32], nearness: &Nearness) -> Result<Vec<ProposedSection>> {
        let rows: Vec<(u32, String, String, String, usize, String)> = self.db.rows(
            "SELECT doc_index.rowid, doc_index.path, heading, text, line, heading_terms
             FROM json_each(?) AS wanted CROSS JOIN doc_index ON doc_index.rowid = wanted.value",
            &[&Json(ids)],
        )?;
        let section = |(id, path, heading, text, line, heading_terms): (_, _, _, _, _, String)| {
            let is_troubleshooting = heading_terms.split(' ').any(|term| term == TROUBLESHOOTING);
            let section = DocSection { heading, text, line, is_troubleshooting };
            ProposedSection { id, path, section, by_meaning: nearness.of(id) }
        };
        Ok(rows.into_iter().map(section).collect())
    }

    fn frequencies(&self, terms: &BTreeSet<String>) -> Result<Frequencies> {
        let size = self.db.value("SELECT CAST(sum(sections) AS INTEGER) FROM doc_pages", &[])?;
        let terms = terms.iter().map(String::as_str).collect();
        fts::frequencies(&self.db, "doc_terms", size.unwrap_or(0), &terms)
    }
}

fn section_ids(page: u32) -> Range<u32> {
    page * MAX_SECTIONS..(page + 1) * MAX_SECTIONS
}
