//! What the two FTS5 indexes share. Both hold our own terms, so their tokenizer only has to
//! split at spaces.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::runtime::{Db, Json};
use crate::text::terms::Frequencies;

/// A `MATCH` expression for rows with any of `terms`.
pub fn any_of<'a>(terms: impl IntoIterator<Item = &'a str>) -> String {
    joined(terms, " OR ")
}

/// A `MATCH` expression for rows with all of `terms`.
pub fn all_of<'a>(terms: impl IntoIterator<Item = &'a str>) -> String {
    joined(terms, " AND ")
}

fn joined<'a>(terms: impl IntoIterator<Item = &'a str>, operator: &str) -> String {
    terms.into_iter().map(|term| format!("\"{term}\"")).collect::<Vec<_>>().join(operator)
}

/// How common `terms` are among the `documents` rows behind the fts5vocab table `vocabulary`.
pub fn frequencies(
    db: &Db,
    vocabulary: &'static str,
    documents: u64,
    terms: &BTreeSet<&str>,
) -> Result<Frequencies> {
    let sql = format!("SELECT term, doc FROM json_each(?) CROSS JOIN {vocabulary} ON term = value");
    Ok(Frequencies { documents, of_term: db.rows(&sql, &[&Json(terms)])?.into_iter().collect() })
}
