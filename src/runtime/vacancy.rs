//! Deletes a thread's object once it holds nothing, since even empty tables are billed.

use std::rc::Rc;

use super::{Object, Storage, queue, relatives};
use crate::error::Result;

/// Tables that say something only of the others. Cloudflare's own start with an underscore.
const FEATURE_TABLES: &str = "SELECT name FROM sqlite_master
    WHERE type = 'table' AND name GLOB '[a-z]*' AND name NOT IN ('schemas', 'relatives', 'doubles')";

/// Counts a request while it is served: it may yet store something.
pub struct OpenRequest(Rc<Storage>);

impl OpenRequest {
    pub fn new(storage: &Rc<Storage>) -> Self {
        storage.requests.update(|count| count + 1);
        Self(storage.clone())
    }
}

impl Drop for OpenRequest {
    fn drop(&mut self) {
        self.0.requests.update(|count| count - 1);
    }
}

/// Call it when no step is under way.
pub async fn wipe_if_vacant(object: &Object) -> Result<()> {
    if object.address.as_thread().is_err() || !is_vacant(object)? {
        return Ok(());
    }
    // Without an alarm no job has run, so there is no list to leave: the object was only read.
    if object.storage.has_had_alarm.get() {
        relatives::withdraw(object).await?;
    }
    if is_vacant(object)? {
        object.storage.wipe().await?;
    }
    Ok(())
}

fn is_vacant(object: &Object) -> Result<bool> {
    if object.storage.requests.get() > 0 || object.storage.is_blank() {
        return Ok(false);
    }
    let db = object.db(&queue::SCHEMA)?;
    let has_rows = |table: &str| {
        db.value::<u8>(&format!("SELECT 1 FROM {table} LIMIT 1"), &[]).map(|row| row.is_some())
    };
    if has_rows("tasks")? {
        return Ok(false);
    }
    for (table,) in db.rows::<(String,)>(FEATURE_TABLES, &[])? {
        if has_rows(&table)? {
            return Ok(false);
        }
    }
    Ok(true)
}
