//! The small records that research keeps in an object, one of each kind.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::runtime::{Json, Object, Schema};

const SCHEMA: Schema = Schema {
    name: "research.state",
    migrations: &[
        "CREATE TABLE research_state (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID",
    ],
};

/// A stored format: a new field needs a default. Other calls run during an await, so load,
/// change and save between two of them.
pub trait Stored: Default + Serialize + DeserializeOwned {
    const NAME: &str;

    fn load(object: &Object) -> Result<Self> {
        let sql = "SELECT state FROM research_state WHERE name = ?";
        Ok(object
            .db(&SCHEMA)?
            .value(sql, &[&Self::NAME])?
            .map(|Json(state)| state)
            .unwrap_or_default())
    }

    fn save(&self, object: &Object) -> Result<()> {
        object
            .db(&SCHEMA)?
            .execute("REPLACE INTO research_state VALUES (?, ?)", &[&Self::NAME, &Json(self)])
    }
}
