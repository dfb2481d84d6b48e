//! SQL with typed rows, and tables that migrate themselves when first used.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::ids::{CommentId, InstallationId, Login, RepoId};
use crate::ports::Store;
use crate::time::Timestamp;

/// One module's tables. A released statement never changes: add another at the end.
pub struct Schema {
    pub name: &'static str,
    /// One statement each. The number that have run is the stored version.
    pub migrations: &'static [&'static str],
}

/// Lives as long as the object is in memory.
pub struct Storage {
    pub(super) store: Rc<dyn Store>,
    /// A step is under way. It sets the alarm when it ends, and has set one in case it does not.
    pub(super) is_stepping: Cell<bool>,
    current: RefCell<Vec<&'static str>>,
}

impl Storage {
    pub fn new(store: Rc<dyn Store>) -> Rc<Self> {
        Rc::new(Self { store, is_stepping: Cell::default(), current: RefCell::default() })
    }

    pub(super) fn open(&self, schema: &Schema) -> Result<Db> {
        let db = Db(self.store.clone());
        let mut current = self.current.borrow_mut();
        if current.is_empty() {
            db.execute(
                "CREATE TABLE IF NOT EXISTS schemas (name TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID",
                &[],
            )?;
        }
        if !current.contains(&schema.name) {
            db.migrate(schema)?;
            current.push(schema.name);
        }
        Ok(db)
    }

    pub(super) async fn wipe(&self) -> Result<()> {
        self.is_stepping.set(false);
        self.store.wipe().await?;
        self.current.borrow_mut().clear();
        Ok(())
    }
}

/// Rows are read by position, into tuples or structs: `db.rows::<(String, u32)>(..)`.
#[derive(Clone)]
pub struct Db(Rc<dyn Store>);

impl Db {
    pub fn execute(&self, sql: &str, params: &[&dyn Param]) -> Result<()> {
        self.query(sql, params).map(drop)
    }

    pub fn rows<T: DeserializeOwned>(&self, sql: &str, params: &[&dyn Param]) -> Result<Vec<T>> {
        self.query(sql, params)?.into_iter().map(|row| read(Value::Array(row))).collect()
    }

    /// The first row.
    pub fn row<T: DeserializeOwned>(&self, sql: &str, params: &[&dyn Param]) -> Result<Option<T>> {
        self.query(sql, params)?.into_iter().next().map(|row| read(Value::Array(row))).transpose()
    }

    /// The first column of the first row, unless that is `NULL`.
    pub fn value<T: DeserializeOwned>(
        &self,
        sql: &str,
        params: &[&dyn Param],
    ) -> Result<Option<T>> {
        let first = self.query(sql, params)?.into_iter().flatten().next();
        first.filter(|value| !value.is_null()).map(read).transpose()
    }

    fn query(&self, sql: &str, params: &[&dyn Param]) -> Result<Vec<Vec<Value>>> {
        self.0.query(sql, &params.iter().map(|param| param.to_sql()).collect::<Result<Vec<_>>>()?)
    }

    fn migrate(&self, schema: &Schema) -> Result<()> {
        let stored = self.value("SELECT version FROM schemas WHERE name = ?", &[&schema.name])?;
        for (index, statement) in schema.migrations.iter().enumerate().skip(stored.unwrap_or(0)) {
            self.execute(statement, &[])?;
            self.execute("REPLACE INTO schemas VALUES (?, ?)", &[&schema.name, &(index + 1)])?;
        }
        Ok(())
    }
}

fn read<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value)
        .map_err(|error| Error::Internal(format!("A stored row is unreadable: {error}")))
}

/// A value for a `?`. Times are milliseconds, `bool` is 0 or 1 (read it back as a number), and
/// ids are text, because numbers pass through JavaScript.
pub trait Param {
    fn to_sql(&self) -> Result<Value>;
}

macro_rules! params {
    ($($($type:ty),+ => |$value:ident| $sql:expr;)+) => {$($(
        impl Param for $type {
            fn to_sql(&self) -> Result<Value> {
                let $value = self;
                Ok(Value::from($sql))
            }
        }
    )+)+};
}

params! {
    i32, i64, u8, u16, u32, u64, usize, f64 => |number| *number;
    bool => |flag| u8::from(*flag);
    Timestamp => |time| time.millis();
    str, String, Login, CommentId, RepoId, InstallationId => |text| text.to_string();
}

impl<T: Param + ?Sized> Param for &T {
    fn to_sql(&self) -> Result<Value> {
        T::to_sql(self)
    }
}

impl<T: Param> Param for Option<T> {
    fn to_sql(&self) -> Result<Value> {
        self.as_ref().map_or(Ok(Value::Null), T::to_sql)
    }
}

/// A column that holds JSON, as a parameter and in a row.
pub struct Json<T>(pub T);

impl<T: Serialize> Param for Json<T> {
    fn to_sql(&self) -> Result<Value> {
        serde_json::to_string(&self.0).map(Value::String).map_err(Error::internal)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?)
            .map(Self)
            .map_err(de::Error::custom)
    }
}
