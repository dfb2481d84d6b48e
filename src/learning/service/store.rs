//! Learning's tables. Other calls run during an await, so load, change and save between two.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::learning::boilerplate::TemplateLines;
use crate::learning::conversations::Conversations;
use crate::learning::example::Example;
use crate::learning::kinds::KindModel;
use crate::learning::labels::LabelModel;
use crate::learning::requests::Requests;
use crate::learning::vocabulary::KnownTerms;
use crate::runtime::{Db, Json, Object, Schema};
use crate::time::Timestamp;

/// Training forgets the oldest issues when there are more than this.
const CAPACITY: u32 = 5_000;

/// No table has an index, which would double the rows written.
const SCHEMA: Schema = Schema {
    name: "learning",
    migrations: &[
        "CREATE TABLE learning_examples (number INTEGER PRIMARY KEY, example TEXT NOT NULL)",
        "CREATE TABLE learning_labels (name TEXT PRIMARY KEY, model TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE learning_state (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID",
    ],
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LearningStatus {
    /// The `features::VERSION` for which the fill was ordered.
    pub version: Option<u32>,
    pub ordered_at: Timestamp,
    /// Whether that fill has reached its last page.
    pub is_filled: bool,
    /// Whether any fill has been learned from.
    pub is_ready: bool,
    /// How many issues the last training read, and how many changes there have been since.
    pub issues: usize,
    pub changes: usize,
}

impl LearningStatus {
    pub fn is_started(&self) -> bool {
        self.version.is_some()
    }
}

/// What a repository has one of.
pub trait Singleton: Default + Serialize + DeserializeOwned {
    const NAME: &str;
}

impl Singleton for LearningStatus {
    const NAME: &str = "status";
}

impl Singleton for KnownTerms {
    const NAME: &str = "vocabulary";
}

impl Singleton for KindModel {
    const NAME: &str = "kinds";
}

impl Singleton for TemplateLines {
    const NAME: &str = "boilerplate";
}

impl Singleton for Requests {
    const NAME: &str = "requests";
}

impl Singleton for Conversations {
    const NAME: &str = "conversations";
}

pub struct LearningStore(Db);

impl LearningStore {
    pub fn open(object: &Object) -> Result<Self> {
        object.db(&SCHEMA).map(Self)
    }

    pub fn load<T: Singleton>(&self) -> Result<T> {
        let state = self.0.value("SELECT state FROM learning_state WHERE name = ?", &[&T::NAME])?;
        Ok(state.map(|Json(state)| state).unwrap_or_default())
    }

    pub fn save<T: Singleton>(&self, state: &T) -> Result<()> {
        self.0.execute("REPLACE INTO learning_state VALUES (?, ?)", &[&T::NAME, &Json(state)])
    }

    /// An empty one if the issue is not stored.
    pub fn example(&self, number: u32) -> Result<Example> {
        Ok(self.examples_of(&[number])?.pop().unwrap_or_else(|| Example::new(number)))
    }

    /// Those of the issues that are stored.
    pub fn examples_of(&self, numbers: &[u32]) -> Result<Vec<Example>> {
        let sql = "SELECT example FROM learning_examples
            WHERE number IN (SELECT value FROM json_each(?))";
        Ok(unwrapped(self.0.rows(sql, &[&Json(numbers)])?))
    }

    /// The oldest first.
    pub fn examples(&self) -> Result<Vec<Example>> {
        Ok(unwrapped(self.0.rows("SELECT example FROM learning_examples ORDER BY number", &[])?))
    }

    pub fn save_example(&self, example: &Example) -> Result<()> {
        let sql = "REPLACE INTO learning_examples VALUES (?, ?)";
        self.0.execute(sql, &[&example.number, &Json(example)])
    }

    pub fn remove_example(&self, number: u32) -> Result<()> {
        self.0.execute("DELETE FROM learning_examples WHERE number = ?", &[&number])
    }

    pub fn remove_oldest_examples(&self) -> Result<()> {
        let sql = "DELETE FROM learning_examples WHERE number <=
            (SELECT number FROM learning_examples ORDER BY number DESC LIMIT 1 OFFSET ?)";
        self.0.execute(sql, &[&CAPACITY])
    }

    pub fn label(&self, name: &str) -> Result<Option<LabelModel>> {
        let sql = "SELECT model FROM learning_labels WHERE name = ?";
        Ok(unwrapped(self.0.rows(sql, &[&name])?).pop())
    }

    /// By name.
    pub fn labels(&self) -> Result<Vec<LabelModel>> {
        Ok(unwrapped(self.0.rows("SELECT model FROM learning_labels ORDER BY name", &[])?))
    }

    pub fn save_label(&self, model: &LabelModel) -> Result<()> {
        self.0.execute("REPLACE INTO learning_labels VALUES (?, ?)", &[&model.name, &Json(model)])
    }

    pub fn replace_labels(&self, models: &[LabelModel]) -> Result<()> {
        let names: Vec<&str> = models.iter().map(|model| model.name.as_str()).collect();
        let sql = "DELETE FROM learning_labels WHERE name NOT IN (SELECT value FROM json_each(?))";
        self.0.execute(sql, &[&Json(names)])?;
        models.iter().try_for_each(|model| self.save_label(model))
    }
}

fn unwrapped<T>(rows: Vec<(Json<T>,)>) -> Vec<T> {
    rows.into_iter().map(|(Json(value),)| value).collect()
}
