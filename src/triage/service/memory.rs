//! What the thread's object remembers beside the marker, as one row. A conversation that has a
//! comment of ours survives the loss of it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::{CommentId, Login};
use crate::runtime::{Db, Json, Object, Schema};
use crate::time::{DAY, HOUR, Timestamp};
use crate::triage::local::{Draft, LocalState};

const GRANT_LASTS: Duration = DAY;

/// A new field of [`Memory`] needs a default.
const SCHEMA: Schema = Schema {
    name: "triage_memory",
    migrations: &["CREATE TABLE triage_memory (id INTEGER PRIMARY KEY, memory TEXT NOT NULL)"],
};

/// Where release 0.1.0 kept the same.
const FIRST_TABLES: [&str; 5] =
    ["triage_offstage", "triage_comments", "triage_turns", "triage_grants", "triage_ceded"];

/// What a turn counts against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TurnKind {
    /// A comment that we answered, or showed to a model.
    Answered,
    /// A comment that only moved our marker on.
    Passed,
    Reread,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    commenting: LocalState,
    /// For the modes that write no comments. It is not used once a repository lets us comment.
    drafting: LocalState,
    /// Drafts that a turn has withdrawn after a maintainer had reworded them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    withdrawn: Vec<Draft>,
    /// The comment that each of our replies became.
    pub posted: Vec<(u64, CommentId)>,
    /// Our comments that have been deleted.
    pub deleted: Vec<CommentId>,
    /// The labels that people have taken off.
    #[serde(rename = "ceded")]
    pub unlabeled: Vec<String>,
    /// Our comments that people have hidden.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<CommentId>,
    /// When something falls due on an issue that waits for its author.
    pub deadline: Option<Timestamp>,
    /// Whether this holds what the repository's object kept of the issue.
    pub is_recalled: bool,
    turns: Vec<(TurnKind, Login, Timestamp)>,
    /// Whether someone is a maintainer, and when we asked GitHub.
    grants: BTreeMap<Login, (bool, Timestamp)>,
}

impl Memory {
    pub fn read(object: &Object) -> Result<Self> {
        let db = object.db(&SCHEMA)?;
        match db.value("SELECT memory FROM triage_memory", &[])? {
            Some(Json(memory)) => Ok(memory),
            None => Self::migrate(&db),
        }
    }

    /// Writes only if `change` changes something. An empty memory takes no row.
    pub fn change<T>(object: &Object, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let before = Self::read(object)?;
        let mut after = before.clone();
        let result = change(&mut after);
        if after != before {
            after.write(&object.db(&SCHEMA)?)?;
        }
        Ok(result)
    }

    fn write(&self, db: &Db) -> Result<()> {
        if *self == Self::default() {
            return db.execute("DELETE FROM triage_memory", &[]);
        }
        db.execute("REPLACE INTO triage_memory VALUES (1, ?)", &[&Json(self)])
    }

    fn migrate(db: &Db) -> Result<Self> {
        let mut memory = Self::default();
        if db
            .value::<u8>("SELECT 1 FROM sqlite_master WHERE name = 'triage_offstage'", &[])?
            .is_none()
        {
            return Ok(memory);
        }
        for (is_drafting, Json(local)) in
            db.rows::<(u8, _)>("SELECT * FROM triage_offstage", &[])?
        {
            *memory.local_mut(is_drafting == 1) = local;
        }
        for (comment, reply, deleted) in
            db.rows::<(_, _, u8)>("SELECT * FROM triage_comments", &[])?
        {
            match deleted {
                0 => memory.note_posted(reply, comment),
                _ => memory.note_deleted(comment),
            }
        }
        for (Json(kind), who, at) in db.rows("SELECT * FROM triage_turns ORDER BY at", &[])? {
            memory.turns.push((kind, who, at));
        }
        memory.unlabeled =
            db.rows("SELECT * FROM triage_ceded", &[])?.into_iter().map(|(it,)| it).collect();
        memory.write(db)?;
        for table in FIRST_TABLES {
            db.execute(&format!("DROP TABLE {table}"), &[])?;
        }
        db.execute("DELETE FROM schemas WHERE name = 'triage'", &[]).map(|()| memory)
    }

    pub fn local(&self, is_drafting: bool) -> &LocalState {
        if is_drafting { &self.drafting } else { &self.commenting }
    }

    pub fn local_mut(&mut self, is_drafting: bool) -> &mut LocalState {
        if is_drafting { &mut self.drafting } else { &mut self.commenting }
    }

    /// The drafts of the modes that write no comments, and then the replies that wait for a
    /// maintainer.
    pub fn drafts(&self) -> impl DoubleEndedIterator<Item = &Draft> {
        let proposed = self.drafting.proposed.iter().chain(&self.commenting.proposed);
        self.withdrawn.iter().chain(&self.drafting.drafts).chain(proposed)
    }

    /// Replaces the reply that waits for a maintainer. Their wording of the last one is kept.
    pub fn propose(&mut self, is_drafting: bool, draft: Option<Draft>) {
        let last = std::mem::replace(&mut self.local_mut(is_drafting).proposed, draft);
        self.withdrawn.extend(last.filter(Draft::is_reworded));
    }

    pub fn draft_mut(&mut self, reply: u64) -> Option<&mut Draft> {
        let proposed = self.drafting.proposed.iter_mut().chain(&mut self.commenting.proposed);
        let others = self.withdrawn.iter_mut().chain(&mut self.drafting.drafts);
        others.chain(proposed).rfind(|draft| draft.reply == reply)
    }

    pub fn remove_drafts(&mut self, is_gone: impl Fn(&Draft) -> bool) {
        self.withdrawn.retain(|draft| !is_gone(draft));
        for local in [&mut self.drafting, &mut self.commenting] {
            local.drafts.retain(|draft| !is_gone(draft));
            local.proposed.take_if(|draft| is_gone(draft));
        }
    }

    pub fn is_withdrawn(&self, reply: u64) -> bool {
        self.withdrawn.iter().any(|draft| draft.reply == reply)
    }

    pub fn comment_of(&self, reply: u64) -> Option<CommentId> {
        self.posted.iter().rfind(|(id, _)| *id == reply).map(|(_, comment)| *comment)
    }

    pub fn note_posted(&mut self, reply: u64, comment: CommentId) {
        if !self.posted.contains(&(reply, comment)) && !self.deleted.contains(&comment) {
            self.posted.push((reply, comment));
        }
    }

    pub fn note_deleted(&mut self, comment: CommentId) {
        self.posted.retain(|(_, posted)| *posted != comment);
        if !self.deleted.contains(&comment) {
            self.deleted.push(comment);
        }
    }

    pub fn note_unlabeled(&mut self, label: &str) {
        if !self.unlabeled.iter().any(|known| known == label) {
            self.unlabeled.push(label.to_owned());
        }
    }

    pub fn count(&mut self, kind: TurnKind, who: &Login, now: Timestamp) {
        self.turns.retain(|(.., at)| *at > now - HOUR);
        self.turns.push((kind, who.clone(), now));
    }

    /// Who has had `most` such turns within the hour, and when each has had fewer again.
    pub fn over_limit(
        &self,
        kind: TurnKind,
        most: usize,
        now: Timestamp,
    ) -> BTreeMap<Login, Timestamp> {
        let mut turns: BTreeMap<&Login, Vec<Timestamp>> = BTreeMap::new();
        for (_, who, at) in self.turns.iter().rev().filter(|it| it.0 == kind && it.2 > now - HOUR) {
            turns.entry(who).or_default().push(*at);
        }
        let last_allowed = most.saturating_sub(1);
        let over = turns.into_iter();
        over.filter_map(|(who, at)| Some((who.clone(), *at.get(last_allowed)? + HOUR))).collect()
    }

    /// Whether `who` is a maintainer, if we asked GitHub lately.
    pub fn grant(&self, who: &Login, now: Timestamp) -> Option<bool> {
        let (is_maintainer, at) = self.grants.get(who)?;
        (*at > now - GRANT_LASTS).then_some(*is_maintainer)
    }

    pub fn note_grant(&mut self, who: Login, is_maintainer: bool, now: Timestamp) {
        self.grants.retain(|_, (_, at)| *at > now - GRANT_LASTS);
        self.grants.insert(who, (is_maintainer, now));
    }

    /// What must outlast the records: nobody's words, and no state that a marker holds.
    pub fn lasting(&self) -> Self {
        let lasting = |local: &LocalState| LocalState {
            state: if local.is_carried && self.deleted.is_empty() {
                None
            } else {
                local.state.clone()
            },
            ..LocalState::default()
        };
        Self {
            commenting: lasting(&self.commenting),
            drafting: lasting(&self.drafting),
            deleted: self.deleted.clone(),
            unlabeled: self.unlabeled.clone(),
            ..Self::default()
        }
    }

    /// Adds what an earlier memory has and this one lacks.
    pub fn recall(&mut self, earlier: Self) {
        self.commenting.state = self.commenting.state.take().or(earlier.commenting.state);
        self.drafting.state = self.drafting.state.take().or(earlier.drafting.state);
        earlier.deleted.into_iter().for_each(|comment| self.note_deleted(comment));
        earlier.unlabeled.iter().for_each(|label| self.note_unlabeled(label));
    }
}
