//! An object's storage, in an in-memory SQLite.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use concierge::error::{Error, Result};
use concierge::ports::Store;
use concierge::time::Timestamp;
use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, params_from_iter};
use serde_json::Value;

pub struct Sqlite {
    connection: RefCell<Connection>,
    pub alarm: Cell<Option<Timestamp>>,
}

impl Sqlite {
    pub fn new() -> Self {
        Self { connection: Connection::open_in_memory().unwrap().into(), alarm: Cell::default() }
    }

    pub fn dump(&self) -> String {
        let tables =
            self.query("SELECT name FROM sqlite_schema WHERE type = 'table'", &[]).unwrap();
        let rows = tables
            .iter()
            .flat_map(|table| self.query(&format!("SELECT * FROM {}", table[0]), &[]).unwrap());
        rows.map(|row| format!("{}\n", Value::Array(row))).collect()
    }
}

#[async_trait(?Send)]
impl Store for Sqlite {
    fn query(&self, sql: &str, params: &[Value]) -> Result<Vec<Vec<Value>>> {
        assert!(params.len() <= 100, "Cloudflare binds 100 parameters at most");
        let connection = self.connection.borrow();
        let mut statement = connection.prepare(sql).unwrap_or_else(|error| panic!("{error}"));
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(params.iter().map(to_sql)), |row| {
            (0..columns).map(|column| row.get_ref(column).map(from_sql)).collect()
        });
        rows.and_then(Iterator::collect).map_err(Error::internal)
    }

    async fn set_alarm(&self, at: Option<Timestamp>) -> Result<()> {
        self.alarm.set(at);
        Ok(())
    }

    async fn wipe(&self) -> Result<()> {
        self.connection.replace(Connection::open_in_memory().unwrap());
        self.set_alarm(None).await
    }
}

/// Every number is bound as a double, as it is from JavaScript.
fn to_sql(value: &Value) -> Sql {
    match value {
        Value::String(text) => {
            assert!(text.len() <= 2_000_000, "a row on Cloudflare holds 2 MB at most");
            Sql::Text(text.clone())
        }
        other => other.as_f64().map_or(Sql::Null, Sql::Real),
    }
}

fn from_sql(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.fract() == 0.0 => (number as i64).into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
    }
}
