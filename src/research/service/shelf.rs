//! Maps from a number to a value, kept many to a row.
//!
//! Cloudflare counts rows, whatever their size. With one for each issue, a fill would write
//! 5,000 more for each map, and a search by meaning would read as many.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use crate::error::{Error, Result};
use crate::runtime::{Db, Json, Object, Schema};

/// Stored: an entry is in the row of its key divided by this.
const KEYS_IN_A_ROW: u32 = 64;

/// A row's id is its shelf's number in the high 32 bits, and its place on the shelf in the low.
const SCHEMA: Schema = Schema {
    name: "research.shelves",
    migrations: &["CREATE TABLE research_shelves (id INTEGER PRIMARY KEY, entries TEXT NOT NULL)"],
};

/// The numbers are stored, and so is each shelf's type of value.
#[derive(Clone, Copy)]
pub enum ShelfName {
    IssueFacts = 1,
    IssueOpenings = 2,
    IssueEmbeddings = 3,
    SectionEmbeddings = 4,
    GoneIssues = 5,
    Fixes = 6,
    RecentPulls = 7,
    Threads = 8,
    Landings = 9,
    Quotes = 10,
}

type Row = BTreeMap<u32, Box<RawValue>>;

pub struct Shelf<T> {
    db: Db,
    first_row: u64,
    values: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Shelf<T> {
    pub fn open(object: &Object, name: ShelfName) -> Result<Self> {
        Ok(Self { db: object.db(&SCHEMA)?, first_row: (name as u64) << 32, values: PhantomData })
    }

    pub fn get(&self, key: u32) -> Result<Option<T>> {
        Ok(self.get_many([key])?.remove(&key))
    }

    /// The entries that there are for `keys`.
    pub fn get_many(&self, keys: impl IntoIterator<Item = u32>) -> Result<BTreeMap<u32, T>> {
        let keys: BTreeSet<u32> = keys.into_iter().collect();
        let ids: BTreeSet<u64> = keys.iter().map(|key| self.row_of(*key)).collect();
        let rows: Vec<(Json<Row>,)> = self.db.rows(
            "SELECT entries FROM json_each(?) AS wanted
             CROSS JOIN research_shelves ON research_shelves.id = wanted.value",
            &[&Json(ids)],
        )?;
        let entries = rows.into_iter().flat_map(|(Json(row),)| row);
        entries.filter(|(key, _)| keys.contains(key)).map(parse).collect()
    }

    pub fn all(&self) -> Result<BTreeMap<u32, T>> {
        self.entries()?.map(parse).collect()
    }

    pub fn keys(&self) -> Result<BTreeSet<u32>> {
        Ok(self.entries()?.map(|(key, _)| key).collect())
    }

    /// Sets each entry, or with `None` removes it. Writes only the rows that change.
    pub fn write(&self, changes: impl IntoIterator<Item = (u32, Option<T>)>) -> Result<()> {
        let mut by_row: BTreeMap<u64, Vec<(u32, Option<T>)>> = BTreeMap::new();
        for change in changes {
            by_row.entry(self.row_of(change.0)).or_default().push(change);
        }
        for (id, changes) in by_row {
            let sql = "SELECT entries FROM research_shelves WHERE id = ?";
            let before: String = self.db.value(sql, &[&id])?.unwrap_or_else(|| "{}".into());
            let mut row: Row = serde_json::from_str(&before).map_err(Error::internal)?;
            for (key, value) in changes {
                match value {
                    Some(value) => row.insert(key, to_raw_value(&value).map_err(Error::internal)?),
                    None => row.remove(&key),
                };
            }
            match serde_json::to_string(&row).map_err(Error::internal)? {
                after if after == before => {}
                _ if row.is_empty() => {
                    self.db.execute("DELETE FROM research_shelves WHERE id = ?", &[&id])?;
                }
                after => {
                    self.db
                        .execute("REPLACE INTO research_shelves VALUES (?, ?)", &[&id, &after])?;
                }
            }
        }
        Ok(())
    }

    pub fn remove(&self, keys: impl IntoIterator<Item = u32>) -> Result<()> {
        self.write(keys.into_iter().map(|key| (key, None)))
    }

    pub fn clear(&self) -> Result<()> {
        let sql = "DELETE FROM research_shelves WHERE id BETWEEN ? AND ?";
        self.db.execute(sql, &[&self.first_row, &self.row_of(u32::MAX)])
    }

    fn entries(&self) -> Result<impl Iterator<Item = (u32, Box<RawValue>)>> {
        let sql = "SELECT entries FROM research_shelves WHERE id BETWEEN ? AND ?";
        let rows: Vec<(Json<Row>,)> =
            self.db.rows(sql, &[&self.first_row, &self.row_of(u32::MAX)])?;
        Ok(rows.into_iter().flat_map(|(Json(row),)| row))
    }

    fn row_of(&self, key: u32) -> u64 {
        self.first_row + u64::from(key / KEYS_IN_A_ROW)
    }
}

fn parse<T: DeserializeOwned>((key, value): (u32, Box<RawValue>)) -> Result<(u32, T)> {
    Ok((key, serde_json::from_str(value.get()).map_err(Error::internal)?))
}
