//! A Durable Object's SQLite storage.

use async_trait::async_trait;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use worker::{ScheduledTime, SqlStorage, SqlStorageValue, Storage};

use super::platform::internal;
use crate::error::{Error, Result};
use crate::ports::Store;
use crate::time::Timestamp;

#[wasm_bindgen]
extern "C" {
    type Transacting;
    #[wasm_bindgen(method, catch, js_name = transactionSync)]
    fn transaction_sync(
        this: &Transacting,
        work: &mut dyn FnMut() -> Result<(), JsValue>,
    ) -> Result<(), JsValue>;
}

pub(super) struct SqliteStore {
    storage: Storage,
    sql: SqlStorage,
}

impl SqliteStore {
    pub fn new(storage: Storage) -> Self {
        Self { sql: storage.sql(), storage }
    }
}

#[async_trait(?Send)]
impl Store for SqliteStore {
    fn query(&self, sql: &str, params: &[Value]) -> Result<Vec<Vec<Value>>> {
        let cursor = self
            .sql
            .exec(sql, params.iter().map(to_sql).collect::<Vec<_>>())
            .map_err(Error::internal)?;
        cursor
            .raw()
            .map(|row| Ok(row.map_err(Error::internal)?.into_iter().map(from_sql).collect()))
            .collect()
    }

    fn transaction(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        let storage: &Transacting = self.storage.as_raw().unchecked_ref();
        // The runtime rolls back when the callback throws.
        let committed = storage.transaction_sync(&mut || {
            outcome = work();
            outcome.as_ref().copied().or(Err(JsValue::UNDEFINED))
        });
        outcome.and(committed.map_err(internal))
    }

    async fn set_alarm(&self, at: Option<Timestamp>) -> Result<()> {
        let set = match at {
            Some(at) => {
                // workerd moves a past time to now, and drops it if the running alarm has that time.
                let millis = (at.millis() as f64).max(js_sys::Date::now() + 1.0);
                // A number would be read as an offset from now.
                let date = js_sys::Date::new(&millis.into());
                self.storage.set_alarm(ScheduledTime::new(date)).await
            }
            None => self.storage.delete_alarm().await,
        };
        set.map_err(Error::internal)
    }

    async fn wipe(&self) -> Result<()> {
        self.storage.delete_all().await.map_err(Error::internal)
    }
}

fn to_sql(value: &Value) -> SqlStorageValue {
    match value {
        Value::String(text) => text.as_str().into(),
        other => other.as_f64().into(),
    }
}

fn from_sql(value: SqlStorageValue) -> Value {
    match value {
        SqlStorageValue::Integer(number) => number.into(),
        SqlStorageValue::Float(number) => number.into(),
        SqlStorageValue::String(text) => text.into(),
        SqlStorageValue::Boolean(flag) => flag.into(),
        SqlStorageValue::Null | SqlStorageValue::Blob(_) => Value::Null,
    }
}
