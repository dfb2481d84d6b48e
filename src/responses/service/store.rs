//! What a pull request's object keeps: its records, and its jobs with their working papers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::state::{JobReport, JobState};
use crate::error::{Error, Result};
use crate::github::pulls::PullData;
use crate::responses::outcome::Written;
use crate::responses::plan::PlannedWrite;
use crate::responses::record::{Records, skipped_answers};
use crate::responses::recovery::skipped_in;
use crate::review::MarkedAnswer;
use crate::review::service::{AnswerLog, is_personal};
use crate::runtime::{Db, Json, Object, Schema};
use crate::text;

const SCHEMA: Schema = Schema {
    name: "responses",
    migrations: &[
        "CREATE TABLE response_jobs (id TEXT NOT NULL UNIQUE, state TEXT NOT NULL)",
        "CREATE TABLE response_papers (
            job TEXT NOT NULL, name TEXT NOT NULL, part INTEGER NOT NULL, json TEXT NOT NULL,
            PRIMARY KEY (job, name, part)
        ) WITHOUT ROWID",
        "CREATE TABLE response_writes (
            job TEXT NOT NULL, position INTEGER NOT NULL, write TEXT NOT NULL, result TEXT,
            PRIMARY KEY (job, position)
        ) WITHOUT ROWID",
    ],
};

/// Well under a row's 2 MB.
const PART_BYTES: usize = 512 * 1024;

/// Records belong to the pull request, and outlive every job.
const NO_JOB: &str = "";

/// A JSON value of any size. Its name carries the version of its format.
#[derive(Debug, Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", suffix = ".1")]
pub enum Paper {
    Records,
    File,
    Plan,
    Outcome,
}

pub struct ResponseStore(Db);

impl AnswerLog for ResponseStore {
    fn unposted(object: &Object, data: &PullData) -> Result<Vec<MarkedAnswer>> {
        let records = Self::open(object)?.records()?;
        let mut skipped = match &data.pull {
            Some(pull) if is_personal(&object.ctx) => skipped_in(&pull.body),
            _ => Vec::new(),
        };
        skipped.retain(|answer| !records.contains_key(&answer.comment_id));
        skipped.extend(skipped_answers(&records));
        Ok(skipped)
    }
}

impl ResponseStore {
    pub fn open(object: &Object) -> Result<Self> {
        object.db(&SCHEMA).map(Self)
    }

    pub fn records(&self) -> Result<Records> {
        self.read(NO_JOB, Paper::Records)
    }

    pub fn save_records(&self, records: &Records) -> Result<()> {
        self.write(NO_JOB, Paper::Records, records)
    }

    pub fn delete_records(&self) -> Result<()> {
        self.discard(NO_JOB, Paper::Records)
    }

    /// A paper that was never written reads as the default.
    pub fn read<T: DeserializeOwned + Default>(&self, job: &str, paper: Paper) -> Result<T> {
        let sql = "SELECT json FROM response_papers WHERE job = ? AND name = ? ORDER BY part";
        let parts: Vec<(String,)> = self.0.rows(sql, &[&job, &<&str>::from(paper)])?;
        if parts.is_empty() {
            return Ok(T::default());
        }
        let json: String = parts.into_iter().map(|(part,)| part).collect();
        serde_json::from_str(&json).map_err(|error| {
            Error::Internal(format!("{} is unreadable: {error}", <&str>::from(paper)))
        })
    }

    pub fn write(&self, job: &str, paper: Paper, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value).map_err(Error::internal)?;
        self.discard(job, paper)?;
        let (mut rest, mut index) = (json.as_str(), 0);
        while !rest.is_empty() {
            let part = text::prefix(rest, PART_BYTES);
            self.0.execute(
                "INSERT INTO response_papers VALUES (?, ?, ?, ?)",
                &[&job, &<&str>::from(paper), &index, &part],
            )?;
            (rest, index) = (&rest[part.len()..], index + 1);
        }
        Ok(())
    }

    pub fn discard(&self, job: &str, paper: Paper) -> Result<()> {
        self.0.execute(
            "DELETE FROM response_papers WHERE job = ? AND name = ?",
            &[&job, &<&str>::from(paper)],
        )
    }

    pub fn job(&self, id: &str) -> Result<Option<JobState>> {
        let state = self.0.value("SELECT state FROM response_jobs WHERE id = ?", &[&id])?;
        Ok(state.map(|Json(state)| state))
    }

    /// Newest first.
    pub fn jobs(&self) -> Result<Vec<JobState>> {
        let rows: Vec<(Json<JobState>,)> =
            self.0.rows("SELECT state FROM response_jobs ORDER BY rowid DESC", &[])?;
        Ok(rows.into_iter().map(|(Json(state),)| state).collect())
    }

    pub fn save_job(&self, state: &JobState) -> Result<()> {
        let sql = "INSERT INTO response_jobs VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET state = excluded.state";
        self.0.execute(sql, &[&state.id, &Json(state)])
    }

    /// For the job's caller, who has its file.
    pub fn report(&self, state: JobState) -> Result<JobReport> {
        let mut report = self.whole_report(state)?;
        report.outcome.entries.iter_mut().for_each(|entry| entry.about.clear());
        Ok(report)
    }

    pub fn whole_report(&self, state: JobState) -> Result<JobReport> {
        Ok(JobReport { outcome: self.read(&state.id, Paper::Outcome)?, state })
    }

    /// Drops all that a job needed only while it ran.
    pub fn tidy(&self, job: &str) -> Result<()> {
        self.save_writes(job, &[])?;
        let sql = "DELETE FROM response_papers WHERE job = ? AND name != ?";
        self.0.execute(sql, &[&job, &<&str>::from(Paper::Outcome)])
    }

    pub fn delete_job(&self, job: &str) -> Result<()> {
        self.tidy(job)?;
        self.discard(job, Paper::Outcome)?;
        self.0.execute("DELETE FROM response_jobs WHERE id = ?", &[&job])
    }

    /// A row each, so that a step reads only the writes that it makes.
    pub fn save_writes(&self, job: &str, writes: &[PlannedWrite]) -> Result<()> {
        self.0.execute("DELETE FROM response_writes WHERE job = ?", &[&job])?;
        writes.iter().enumerate().try_for_each(|(position, write)| {
            self.0.execute(
                "INSERT INTO response_writes VALUES (?, ?, ?, NULL)",
                &[&job, &position, &Json(write)],
            )
        })
    }

    /// The write at `position`, and its result once it has one.
    pub fn write_at(&self, job: &str, position: usize) -> Result<(PlannedWrite, Option<Written>)> {
        let sql = "SELECT write, result FROM response_writes WHERE job = ? AND position = ?";
        let row: Option<(Json<PlannedWrite>, Option<Json<Written>>)> =
            self.0.row(sql, &[&job, &position])?;
        let (Json(write), result) =
            row.ok_or_else(|| Error::internal("A planned write is missing."))?;
        Ok((write, result.map(|Json(result)| result)))
    }

    pub fn save_result(&self, job: &str, position: usize, result: &Written) -> Result<()> {
        let sql = "UPDATE response_writes SET result = ? WHERE job = ? AND position = ?";
        self.0.execute(sql, &[&Json(result), &job, &position])
    }
}
