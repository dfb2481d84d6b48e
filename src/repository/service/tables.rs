//! What the repository's object stores about the repository.

use crate::runtime::Schema;

/// Files are kept as their text, so that a later release reads them with its own parsers.
pub const SCHEMA: Schema = Schema {
    name: "profile",
    migrations: &[
        "CREATE TABLE profile_config (id INTEGER PRIMARY KEY, last_good TEXT NOT NULL)",
        "CREATE TABLE profile_conventions (
            id INTEGER PRIMARY KEY, read_at INTEGER NOT NULL, conventions TEXT NOT NULL
        )",
        "ALTER TABLE profile_config ADD COLUMN sha TEXT",
    ],
};
