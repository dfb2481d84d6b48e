//! Remembers that a person took a label off. The issue alone cannot show that, if they put it on
//! again.

use serde::{Deserialize, Serialize};

use super::jobs::LANE;
use super::memory::Memory;
use super::timer;
use crate::error::Result;
use crate::ids::Login;
use crate::runtime::{Job, Step, Task};

#[derive(Serialize, Deserialize)]
pub struct NoteUnlabeled {
    pub label: String,
    pub by: Login,
}

impl Job for NoteUnlabeled {
    const KIND: &str = "triage.cede_label";
    const LANE: &str = LANE;
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        if self.by != task.ctx().bot_login().await? {
            Memory::change(&task.object, |memory| memory.note_unlabeled(&self.label))?;
            timer::set(&task.object).await?;
        }
        Ok(Step::Done)
    }
}
