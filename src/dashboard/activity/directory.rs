//! The list of repositories with recent activity, in the one object that all of them share.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::{Repo, RepoId};
use crate::runtime::{Call, Json, Object, Schema};

const MAX_LISTED: u32 = 2_000;

const SCHEMA: Schema = Schema {
    name: "activity.directory",
    migrations: &["CREATE TABLE repositories (
        id TEXT PRIMARY KEY, repo TEXT NOT NULL, seen_at INTEGER NOT NULL
    ) WITHOUT ROWID"],
};

#[derive(Serialize, Deserialize)]
pub struct EnterDirectory(pub Repo);

impl Call for EnterDirectory {
    const NAME: &str = "activity.enter";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let sql = "REPLACE INTO repositories VALUES (?, ?, ?)";
        object.db(&SCHEMA)?.execute(sql, &[&self.0.id, &Json(&self.0), &object.ctx.now()])
    }
}

#[derive(Serialize, Deserialize)]
pub struct LeaveDirectory(pub RepoId);

impl Call for LeaveDirectory {
    const NAME: &str = "activity.leave";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        object.db(&SCHEMA)?.execute("DELETE FROM repositories WHERE id = ?", &[&self.0])
    }
}

/// The repositories, the most recently active first. Send it to the directory.
#[derive(Serialize, Deserialize)]
pub struct ListRepositories;

impl Call for ListRepositories {
    const NAME: &str = "activity.repositories";
    type Reply = Vec<Repo>;

    async fn run(self, object: &Object) -> Result<Vec<Repo>> {
        let sql = "SELECT repo FROM repositories ORDER BY seen_at DESC LIMIT ?";
        let rows: Vec<(Json<Repo>,)> = object.db(&SCHEMA)?.rows(sql, &[&MAX_LISTED])?;
        Ok(rows.into_iter().map(|(Json(repo),)| repo).collect())
    }
}
