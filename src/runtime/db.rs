//! SQL with typed rows, and tables that migrate themselves when first used.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use super::recent::RecentCredentials;
use super::shared_reads::SharedReads;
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

impl Schema {
    /// The table that its first statement makes.
    fn first_table(&self) -> Option<&'static str> {
        self.migrations.first()?.strip_prefix("CREATE TABLE ")?.split([' ', '(']).next()
    }
}

/// Lives as long as the object is in memory.
pub struct Storage {
    pub(super) store: Rc<dyn Store>,
    /// A step is under way. It sets the alarm when it ends, and has set one in case it does not.
    pub(super) is_stepping: Cell<bool>,
    pub(super) has_had_alarm: Cell<bool>,
    /// How many requests to the object are being served.
    pub(super) requests: Cell<u32>,
    /// The tasks that were stored since the object started, and have not run. No crash can have
    /// been theirs, so their first step needs no mark.
    pub(super) untried: RefCell<BTreeSet<i64>>,
    /// What the alarm is set to, where we know. Setting it is billed as a row.
    pub(super) alarm: Cell<Option<Option<Timestamp>>>,
    /// For a thread: whether its repository lists it. `None` until a job has needed to know.
    pub(super) is_enrolled: Cell<Option<bool>>,
    pub(super) shared_reads: SharedReads,
    pub(super) recent: Rc<RecentCredentials>,
    /// The schemas that are known to be up to date.
    current: RefCell<Vec<&'static str>>,
    /// How often the object was wiped. Work that began before a wipe stores nothing after it.
    pub(super) wipes: Cell<u32>,
}

impl Storage {
    pub fn new(store: Rc<dyn Store>) -> Rc<Self> {
        Rc::new(Self {
            store,
            is_stepping: Cell::default(),
            has_had_alarm: Cell::default(),
            requests: Cell::default(),
            untried: RefCell::default(),
            alarm: Cell::default(),
            is_enrolled: Cell::default(),
            shared_reads: SharedReads::default(),
            recent: Rc::default(),
            current: RefCell::default(),
            wipes: Cell::default(),
        })
    }

    pub(super) fn open(self: &Rc<Self>, schema: &Schema) -> Result<Db> {
        self.open_since(self.wipes.get(), schema)
    }

    /// For work that began when the object had been wiped `wipes` times.
    pub(super) fn open_since(self: &Rc<Self>, wipes: u32, schema: &Schema) -> Result<Db> {
        let db = Db { storage: self.clone(), wipes };
        let mut current = self.current.borrow_mut();
        if !current.contains(&schema.name) {
            db.migrate(schema)?;
            current.push(schema.name);
        }
        Ok(db)
    }

    /// Whether no table has been opened since the object started, or was wiped.
    pub(super) fn is_blank(&self) -> bool {
        self.current.borrow().is_empty()
    }

    pub(super) async fn set_alarm(&self, at: Option<Timestamp>) -> Result<()> {
        if self.alarm.replace(Some(at)) == Some(at) {
            return Ok(());
        }
        self.store.set_alarm(at).await.inspect_err(|_| self.alarm.set(None))
    }

    pub(super) async fn wipe(&self) -> Result<()> {
        self.is_stepping.set(false);
        self.store.wipe().await?;
        self.wipes.update(|wipes| wipes + 1);
        self.current.borrow_mut().clear();
        self.untried.borrow_mut().clear();
        self.is_enrolled.set(None);
        self.has_had_alarm.set(false);
        self.set_alarm(None).await
    }
}

/// Rows are read by position, into tuples or structs: `db.rows::<(String, u32)>(..)`.
#[derive(Clone)]
pub struct Db {
    storage: Rc<Storage>,
    wipes: u32,
}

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
        if self.is_wiped() {
            let gone = "The issue, its repository or the App's installation has been deleted.";
            return Err(Error::NotFound(gone.into()));
        }
        let params = params.iter().map(|param| param.to_sql()).collect::<Result<Vec<_>>>()?;
        self.storage.store.query(sql, &params)
    }

    /// Whether the object was wiped after the work began for which this was opened.
    pub(super) fn is_wiped(&self) -> bool {
        self.wipes != self.storage.wipes.get()
    }

    /// Whether any of `schema`'s tables have been made.
    pub(super) fn has(&self, schema: &Schema) -> Result<bool> {
        Ok(self.version(schema)? > 0)
    }

    fn version(&self, schema: &Schema) -> Result<usize> {
        let has_table = |name: Option<&str>| {
            let sql = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = ?";
            self.value::<usize>(sql, &[&name]).map(Option::unwrap_or_default)
        };
        let sql = "SELECT version FROM schemas WHERE name = ?";
        let noted =
            if has_table(Some("schemas"))? > 0 { self.value(sql, &[&schema.name])? } else { None };
        noted.map_or_else(|| has_table(schema.first_table()), Ok)
    }

    fn migrate(&self, schema: &Schema) -> Result<()> {
        let due = schema.migrations.get(self.version(schema)?..).unwrap_or_default();
        if due.is_empty() {
            return Ok(());
        }
        // A table that was made and not noted could never be made again.
        self.storage.store.transaction(&mut || {
            due.iter().try_for_each(|statement| self.execute(statement, &[]))?;
            self.note_version(schema)
        })
    }

    /// Version 1 shows in its table. Noting it too would cost every issue several rows.
    fn note_version(&self, schema: &Schema) -> Result<()> {
        let version = schema.migrations.len();
        if version == 1 && schema.first_table().is_some() {
            return Ok(());
        }
        self.execute(
            "CREATE TABLE IF NOT EXISTS schemas (name TEXT PRIMARY KEY, version INTEGER NOT NULL) WITHOUT ROWID",
            &[],
        )?;
        self.execute("REPLACE INTO schemas VALUES (?, ?)", &[&schema.name, &version])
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
