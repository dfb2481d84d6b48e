//! What the thread's object remembers beside the marker. A conversation survives the loss of it.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::error::Result;
use crate::ids::{CommentId, Login};
use crate::runtime::{Db, Json, Object, Schema};
use crate::time::{DAY, HOUR, Timestamp};
use crate::triage::thread::LocalState;

/// The jobs that read or change a conversation run one at a time.
pub const LANE: &str = "triage";
const GRANT_LASTS: Duration = DAY;

const SCHEMA: Schema = Schema {
    name: "triage",
    migrations: &[
        "CREATE TABLE triage_offstage (rehearsal INTEGER PRIMARY KEY, offstage TEXT NOT NULL)",
        "CREATE TABLE triage_comments (
            comment TEXT PRIMARY KEY, reply INTEGER NOT NULL, deleted INTEGER NOT NULL
        ) WITHOUT ROWID",
        "CREATE TABLE triage_turns (kind TEXT NOT NULL, login TEXT NOT NULL, at INTEGER NOT NULL)",
        "CREATE TABLE triage_grants (
            login TEXT PRIMARY KEY COLLATE NOCASE, can_write INTEGER NOT NULL, at INTEGER NOT NULL
        ) WITHOUT ROWID",
        "CREATE TABLE triage_ceded (label TEXT PRIMARY KEY) WITHOUT ROWID",
    ],
};

/// What a turn counts against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum TurnKind {
    /// A comment that we answered, or showed to a model.
    Answered,
    /// A comment that only moved our marker on.
    Passed,
    Reread,
}

pub struct Memory(Db);

impl Memory {
    pub fn of(object: &Object) -> Result<Self> {
        object.db(&SCHEMA).map(Self)
    }

    /// What we hold for the modes that write no comments is kept apart, so that it is not used once
    /// a repository lets us comment.
    pub fn local(&self, is_drafting: bool) -> Result<LocalState> {
        let sql = "SELECT offstage FROM triage_offstage WHERE rehearsal = ?";
        let Json(local) =
            self.0.value(sql, &[&is_drafting])?.unwrap_or(Json(LocalState::default()));
        let posted =
            self.0.rows("SELECT reply, comment FROM triage_comments WHERE NOT deleted", &[])?;
        Ok(LocalState { posted: posted.into_iter().collect(), ..local })
    }

    pub fn keep_local(&self, is_drafting: bool, local: &LocalState) -> Result<()> {
        if local.drafts.is_empty() && local.state.is_none() {
            return self
                .0
                .execute("DELETE FROM triage_offstage WHERE rehearsal = ?", &[&is_drafting]);
        }
        self.0.execute("REPLACE INTO triage_offstage VALUES (?, ?)", &[&is_drafting, &Json(local)])
    }

    pub fn note_posted(&self, reply: u64, comment: CommentId) -> Result<()> {
        self.0
            .execute("INSERT OR IGNORE INTO triage_comments VALUES (?, ?, 0)", &[&comment, &reply])
    }

    pub fn note_deleted(&self, comment: CommentId) -> Result<()> {
        self.0.execute("REPLACE INTO triage_comments VALUES (?, 0, 1)", &[&comment])
    }

    pub fn deleted(&self) -> Result<Vec<CommentId>> {
        let rows = self.0.rows("SELECT comment FROM triage_comments WHERE deleted", &[])?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    pub fn count(&self, turn_kind: TurnKind, who: &Login, now: Timestamp) -> Result<()> {
        self.0.execute("DELETE FROM triage_turns WHERE at <= ?", &[&(now - HOUR)])?;
        self.0.execute("INSERT INTO triage_turns VALUES (?, ?, ?)", &[&Json(turn_kind), who, &now])
    }

    /// Who has had `most` such turns within the hour, and when each has had fewer again.
    pub fn over_limit(
        &self,
        turn_kind: TurnKind,
        most: usize,
        now: Timestamp,
    ) -> Result<BTreeMap<Login, Timestamp>> {
        let sql = "SELECT login, at FROM triage_turns WHERE kind = ? AND at > ? ORDER BY at DESC";
        let mut turns: BTreeMap<Login, Vec<Timestamp>> = BTreeMap::new();
        for (who, at) in self.0.rows(sql, &[&Json(turn_kind), &(now - HOUR)])? {
            turns.entry(who).or_default().push(at);
        }
        let last_allowed = most.saturating_sub(1);
        let over =
            turns.into_iter().filter_map(|(who, at)| Some((who, *at.get(last_allowed)? + HOUR)));
        Ok(over.collect())
    }

    /// Whether `who` has write access, if we asked GitHub lately.
    pub fn grant(&self, who: &Login, now: Timestamp) -> Result<Option<bool>> {
        let sql = "SELECT can_write FROM triage_grants WHERE login = ? AND at > ?";
        Ok(self.0.value::<u8>(sql, &[who, &(now - GRANT_LASTS)])?.map(|flag| flag == 1))
    }

    pub fn note_grant(&self, who: &Login, can_write: bool, now: Timestamp) -> Result<()> {
        self.0.execute("REPLACE INTO triage_grants VALUES (?, ?, ?)", &[who, &can_write, &now])
    }

    pub fn cede(&self, label: &str) -> Result<()> {
        self.0.execute("REPLACE INTO triage_ceded VALUES (?)", &[&label])
    }

    /// The labels that people have taken off.
    pub fn ceded(&self) -> Result<Vec<String>> {
        let rows = self.0.rows("SELECT label FROM triage_ceded", &[])?;
        Ok(rows.into_iter().map(|(label,)| label).collect())
    }

    /// Drops what holds people's words or names. A state that no marker holds stays.
    pub fn expire(&self) -> Result<()> {
        self.keep_local(true, &LocalState { drafts: Vec::new(), ..self.local(true)? })?;
        if self.local(false)?.is_carried {
            self.keep_local(false, &LocalState::default())?;
        }
        self.0.execute("DELETE FROM triage_turns", &[])?;
        self.0.execute("DELETE FROM triage_grants", &[])
    }
}
