//! Writes the table into the description.

use super::run::{Run, Setback};
use crate::error::{Error, Result};
use crate::responses::outcome::Written;
use crate::responses::plan::DeliveryStatus;
use crate::responses::record::Records;
use crate::responses::recovery;
use crate::responses::table::{self, Row, Update};
use crate::review::service::is_personal;
use crate::runtime::{Ctx, Step};

const NO_ROOM: &str = "The description is too long to hold even a folded table. Shorten it, then post the file again.";
const NOT_ALLOWED: &str = "This token may not edit the pull request's description. SKIPPED and ACCEPTED \
    are kept nowhere else on GitHub, so answer with ACKNOWLEDGED or NOT_DONE instead.";

/// What came of the table.
pub struct TableWrite {
    /// `Skipped` if a person's token may not write it.
    pub change: DeliveryStatus,
    pub written: Written,
    /// The description that a dry run would write.
    pub unsent: Option<String>,
}

impl TableWrite {
    pub fn failed(cause: &str) -> Self {
        Self { change: DeliveryStatus::Failed, written: Err(cause.into()), unsent: None }
    }
}

/// An App has its storage. A person's token may be that of a command, which has none.
pub fn skipped_marker(ctx: &Ctx, records: &Records) -> String {
    if is_personal(ctx) { recovery::skipped_marker(records) } else { String::new() }
}

/// The table's fate, or the step at which to try again.
pub async fn write(
    run: &mut Run<'_>,
    rows: &[Row],
    records: &Records,
) -> Result<Result<TableWrite, Step>> {
    let skipped = skipped_marker(run.task.ctx(), records);
    Ok(match keep_table(run, rows, &skipped).await {
        Ok(table) => Ok(table),
        // GitHub answers 404 as well as 403 to somebody who may only read.
        Err(Error::Refused { status: 403, .. } | Error::NotFound(_))
            if run.cursor.sent_description && is_personal(run.task.ctx()) =>
        {
            Ok(TableWrite { change: DeliveryStatus::Skipped, ..TableWrite::failed(NOT_ALLOWED) })
        }
        Err(error) => match run.setback(error).await? {
            Setback::Retry(step) => Err(step),
            Setback::GiveUp(cause) => Ok(TableWrite::failed(&cause)),
        },
    })
}

async fn keep_table(run: &mut Run<'_>, rows: &[Row], skipped: &str) -> Result<TableWrite> {
    let mut is_our_turn = false;
    loop {
        let pull = run.github.pull(run.thread).await?;
        let done = |change, unsent| {
            Ok(TableWrite { change, written: Ok(Some(pull.html_url.clone())), unsent })
        };
        match table::update(&pull.body, rows, skipped, run.task.ctx().now()) {
            Update::NoRoom => return Ok(TableWrite::failed(NO_ROOM)),
            Update::Unchanged if run.cursor.sent_description => {
                return done(DeliveryStatus::Updated, None);
            }
            Update::Unchanged => return done(DeliveryStatus::Unchanged, None),
            Update::Write(body) if run.state.options.dry_run => {
                return done(DeliveryStatus::WouldUpdate, Some(body));
            }
            Update::Write(body) if is_our_turn => {
                run.cursor.sent_description = true;
                run.save()?;
                run.github.set_description(run.thread, &body).await?;
                return done(DeliveryStatus::Updated, None);
            }
            // Others edit the description too, so it is read again after the wait.
            Update::Write(_) => {
                run.github.pace().await?;
                is_our_turn = true;
            }
        }
    }
}
