//! What must last of an issue whose records have expired: one row in the repository's object, so
//! that the issue's own object can be deleted.

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use crate::error::Result;
use crate::runtime::{Address, Call, Json, Object, Schema};
use crate::triage::state::State;

const SCHEMA: Schema = Schema {
    name: "triage_archive",
    migrations: &["CREATE TABLE triage_archive (issue INTEGER PRIMARY KEY, memory TEXT NOT NULL)"],
};

/// Moves what must last out of an issue's object, and empties its memory.
pub async fn store(object: &Object) -> Result<()> {
    let lasting = Memory::read(object)?.lasting();
    if lasting != Memory::default() {
        call(object, Change::Add(Box::new(lasting))).await?;
    }
    Memory::change(object, |memory| *memory = Memory::default())
}

/// Brings it back into the issue's object.
pub async fn recall(object: &Object) -> Result<()> {
    if Memory::read(object)?.is_recalled {
        return Ok(());
    }
    let Some(earlier) = call(object, Change::Nothing).await? else { return Ok(()) };
    Memory::change(object, |memory| {
        memory.recall(earlier);
        memory.is_recalled = true;
    })
}

/// Whether a conversation that has no marker is confidential. It may have outlasted its records.
pub async fn is_confidential(object: &Object) -> Result<bool> {
    let mut memory = Memory::read(object)?;
    memory.recall(call(object, Change::Nothing).await?.unwrap_or_default());
    let mut states = [false, true].into_iter().filter_map(|it| memory.local(it).state.as_ref());
    Ok(states.any(State::is_confidential))
}

/// For an issue that was deleted or transferred.
pub async fn forget(object: Object) -> Result<()> {
    if object.address.as_thread().is_ok() {
        call(&object, Change::Delete).await?;
    }
    Ok(())
}

async fn call(object: &Object, change: Change) -> Result<Option<Memory>> {
    let thread = object.address.as_thread()?;
    let call = Archive { issue: thread.number, change };
    object.ctx.call(&Address::repository(&thread.repo), &call).await
}

/// The reply is what was kept before the change.
#[derive(Serialize, Deserialize)]
pub struct Archive {
    issue: u32,
    change: Change,
}

#[derive(Serialize, Deserialize)]
enum Change {
    Nothing,
    Add(Box<Memory>),
    Delete,
}

impl Call for Archive {
    const NAME: &str = "triage.archive";
    type Reply = Option<Memory>;

    async fn run(self, object: &Object) -> Result<Option<Memory>> {
        let (db, issue) = (object.db(&SCHEMA)?, self.issue);
        let kept = db.value("SELECT memory FROM triage_archive WHERE issue = ?", &[&issue])?;
        let kept: Option<Memory> = kept.map(|Json(memory)| memory);
        match self.change {
            Change::Nothing => {}
            Change::Add(mut memory) => {
                memory.recall(kept.clone().unwrap_or_default());
                db.execute("REPLACE INTO triage_archive VALUES (?, ?)", &[&issue, &Json(memory)])?;
            }
            Change::Delete => {
                db.execute("DELETE FROM triage_archive WHERE issue = ?", &[&issue])?
            }
        }
        Ok(kept)
    }
}
