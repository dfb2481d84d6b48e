//! Each step's [`Reception`], kept in the repository's object.

use serde::{Deserialize, Serialize};

use super::runs;
use crate::error::Result;
use crate::ids::{CommentId, Repo};
use crate::repository::config::ReplyStep;
use crate::runtime::{Address, Call, Ctx, Json, Object, Schema};
use crate::triage::trust::Reception;

const SCHEMA: Schema = Schema {
    name: "triage_trust",
    migrations: &[
        "CREATE TABLE triage_trust (step TEXT PRIMARY KEY, reception TEXT NOT NULL) WITHOUT ROWID",
    ],
};

/// Of each step that has had a comment.
pub async fn receptions(ctx: &Ctx, repo: &Repo) -> Result<Vec<(ReplyStep, Reception)>> {
    ctx.call(&Address::repository(repo), &NoteReception::Nothing).await
}

pub async fn distrusted_steps(ctx: &Ctx, repo: &Repo) -> Result<Vec<ReplyStep>> {
    let receptions = receptions(ctx, repo).await?.into_iter();
    Ok(receptions
        .filter(|(_, reception)| reception.is_distrusted())
        .map(|(step, _)| step)
        .collect())
}

/// Counts `comment` for the step that the records give to `reply`.
pub async fn note_posted(object: &Object, reply: u64, comment: CommentId) -> Result<()> {
    let records = runs::records(object)?.into_iter();
    let mut own = records.filter(|record| record.draft_reply.or(record.reply) == Some(reply));
    match own.find_map(|record| record.step) {
        None | Some(ReplyStep::Ready) => Ok(()),
        Some(step) => note(object, NoteReception::Posted(step, comment)).await,
    }
}

pub async fn note_taken_back(object: &Object, comments: Vec<CommentId>) -> Result<()> {
    if comments.is_empty() {
        Ok(())
    } else {
        note(object, NoteReception::TakenBack(comments)).await
    }
}

async fn note(object: &Object, news: NoteReception) -> Result<()> {
    object.ctx.call(&Address::repository(object.address.as_repo()?), &news).await.map(drop)
}

#[derive(Serialize, Deserialize)]
pub enum NoteReception {
    Nothing,
    Posted(ReplyStep, CommentId),
    TakenBack(Vec<CommentId>),
}

impl Call for NoteReception {
    const NAME: &str = "triage.reception";
    type Reply = Vec<(ReplyStep, Reception)>;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let db = object.db(&SCHEMA)?;
        let rows = db.rows("SELECT step, reception FROM triage_trust", &[])?;
        let mut all: Self::Reply =
            rows.into_iter().map(|(Json(step), Json(it))| (step, it)).collect();
        if let Self::Posted(step, _) = self
            && all.iter().all(|(known, _)| *known != step)
        {
            all.push((step, Reception::default()));
        }
        for (step, reception) in &mut all {
            let before = reception.clone();
            match &self {
                Self::Posted(posted, comment) if posted == step => reception.add(*comment),
                Self::TakenBack(comments) => reception.take_back(comments),
                _ => {}
            }
            if *reception != before {
                db.execute(
                    "REPLACE INTO triage_trust VALUES (?, ?)",
                    &[&Json(*step), &Json(&*reception)],
                )?;
            }
        }
        Ok(all)
    }
}
