//! An object's storage, in an in-memory SQLite.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use concierge::error::{Error, Result};
use concierge::ports::Store;
use concierge::time::{SECOND, Timestamp};
use rusqlite::types::{Value as Sql, ValueRef};
use rusqlite::{Connection, params_from_iter};
use serde_json::Value;

pub struct Sqlite {
    connection: RefCell<Connection>,
    pub alarm: Cell<Option<Timestamp>>,
    /// How often in a row the alarm was run again after a crash.
    pub retries: Cell<u32>,
    /// The day's quota is spent: statements fail, and so does setting the alarm.
    pub is_spent: Cell<bool>,
}

impl Sqlite {
    pub fn new() -> Self {
        let connection = Connection::open_in_memory().unwrap().into();
        Self {
            connection,
            alarm: Cell::default(),
            retries: Cell::default(),
            is_spent: Cell::default(),
        }
    }

    /// Cloudflare runs a handler that was cut short again, six times at most, unless it had set
    /// another alarm.
    pub fn retry_alarm(&self, now: Timestamp) {
        if self.alarm.get().is_none() && self.retries.replace(self.retries.get() + 1) < 6 {
            self.alarm.set(Some(now + SECOND * 2_u32.pow(self.retries.get())));
        }
    }

    fn check_quota(&self) -> Result<()> {
        if self.is_spent.get() {
            Err(Error::internal("Exceeded the rows of the free tier."))
        } else {
            Ok(())
        }
    }

    pub fn load(dump: &str) -> Self {
        let store = Self::new();
        store.connection.borrow().execute_batch(dump).unwrap();
        store
    }

    /// The statements that make this database again.
    pub fn dump(&self) -> String {
        let lines = |sql: &str| -> Vec<String> {
            let values = self.query(sql, &[]).unwrap().into_iter().flatten();
            values.map(|value| value.as_str().unwrap().to_owned()).collect()
        };
        // A full-text table makes its shadow tables, and they hold its rows.
        let mut dump = lines(
            "SELECT sql || ';' FROM sqlite_schema WHERE sql NOT NULL
             AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')",
        );
        for table in lines(
            "SELECT name FROM pragma_table_list
             WHERE type IN ('table', 'shadow') AND name NOT LIKE 'sqlite%' ORDER BY name",
        ) {
            let columns =
                lines(&format!("SELECT 'quote(' || name || ')' FROM pragma_table_info('{table}')"));
            let row = columns.join(" || ', ' || ");
            dump.extend(lines(&format!(
                "SELECT 'REPLACE INTO {table} VALUES (' || {row} || ');' FROM {table}"
            )));
        }
        dump.join("\n")
    }
}

#[async_trait(?Send)]
impl Store for Sqlite {
    fn query(&self, sql: &str, params: &[Value]) -> Result<Vec<Vec<Value>>> {
        assert!(params.len() <= 100, "Cloudflare binds 100 parameters at most");
        self.check_quota()?;
        let connection = self.connection.borrow();
        let mut statement = connection.prepare(sql).unwrap_or_else(|error| panic!("{error}"));
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(params.iter().map(to_sql)), |row| {
            (0..columns).map(|column| row.get_ref(column).map(from_sql)).collect()
        });
        rows.and_then(Iterator::collect).map_err(Error::internal)
    }

    fn transaction(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        let run = |sql| self.connection.borrow().execute_batch(sql).unwrap();
        run("BEGIN");
        work().inspect(|()| run("COMMIT")).inspect_err(|_| run("ROLLBACK"))
    }

    async fn set_alarm(&self, at: Option<Timestamp>) -> Result<()> {
        self.check_quota()?;
        self.alarm.set(at);
        self.retries.set(0);
        Ok(())
    }

    async fn wipe(&self) -> Result<()> {
        self.connection.replace(Connection::open_in_memory().unwrap());
        Ok(())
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
