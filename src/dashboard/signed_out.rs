//! The sessions that were ended before their time, kept in the directory until they expire.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::runtime::{Call, Object, Schema};
use crate::time::Timestamp;

const SCHEMA: Schema = Schema {
    name: "dashboard.signed_out",
    migrations: &[
        "CREATE TABLE signed_out (session TEXT PRIMARY KEY, until INTEGER NOT NULL) WITHOUT ROWID",
    ],
};

#[derive(Serialize, Deserialize)]
pub struct SignOut {
    pub session_id: String,
    pub until: Timestamp,
}

impl Call for SignOut {
    const NAME: &str = "dashboard.sign_out";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let db = object.db(&SCHEMA)?;
        db.execute("DELETE FROM signed_out WHERE until <= ?", &[&object.ctx.now()])?;
        db.execute("REPLACE INTO signed_out VALUES (?, ?)", &[&self.session_id, &self.until])
    }
}

/// With a session's id.
#[derive(Serialize, Deserialize)]
pub struct IsSignedOut(pub String);

impl Call for IsSignedOut {
    const NAME: &str = "dashboard.is_signed_out";
    type Reply = bool;

    async fn run(self, object: &Object) -> Result<bool> {
        let sql = "SELECT 1 FROM signed_out WHERE session = ?";
        Ok(object.db(&SCHEMA)?.value::<u8>(sql, &[&self.0])?.is_some())
    }
}
