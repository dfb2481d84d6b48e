//! A repository's daily allowance of model use, kept in its object. Days are UTC.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::{Login, ThreadRef};
use crate::model::Model;
use crate::repository::config::Config;
use crate::runtime::{Address, Call, Ctx, Object, Schema};

/// Set aside before a turn, so that a burst of issues cannot all slip in under the limit.
const TOKENS_PER_TURN: u64 = 8_000;

const SCHEMA: Schema = Schema {
    name: "triage_budget",
    migrations: &[
        "CREATE TABLE triage_tokens (day INTEGER PRIMARY KEY, tokens INTEGER NOT NULL)",
        "CREATE TABLE triage_admitted (
            day INTEGER NOT NULL, login TEXT NOT NULL COLLATE NOCASE, issue INTEGER NOT NULL,
            PRIMARY KEY (day, login, issue)
        ) WITHOUT ROWID",
    ],
};

/// A model for one turn, with its tokens set aside.
pub struct Lease {
    pub model: Model,
    day: i64,
}

/// `Ok(None)` when no model is configured; `Err` says why the one that is may not be used.
pub async fn lease(
    ctx: &Ctx,
    thread: &ThreadRef,
    who: &Login,
    config: &Config,
) -> Result<Option<Lease>, String> {
    let Some(model) = ctx.model().map_err(|error| error.to_string())? else { return Ok(None) };
    if !config.model {
        return Err("The configuration keeps this repository's text from any model.".into());
    }
    let reserve = ReserveTokens {
        day: ctx.now().day(),
        who: who.clone(),
        issue: thread.number,
        most_tokens: config.limits.daily_tokens,
        most_issues: config.limits.model_issues_per_author_per_day,
    };
    match ctx.call(&Address::repository(&thread.repo), &reserve).await {
        Ok(None) => Ok(Some(Lease { model, day: reserve.day })),
        Ok(Some(refusal)) => Err(refusal),
        Err(error) => Err(format!("The budget could not be checked: {error}")),
    }
}

impl Lease {
    /// If this is lost, what was set aside counts as spent.
    pub async fn end(self, ctx: &Ctx, thread: &ThreadRef, tokens: u64) -> Result<()> {
        ctx.call(&Address::repository(&thread.repo), &SettleTokens { day: self.day, tokens }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReserveTokens {
    day: i64,
    who: Login,
    issue: u32,
    most_tokens: u64,
    most_issues: u16,
}

impl Call for ReserveTokens {
    const NAME: &str = "triage.reserve";
    /// The refusal, if there is one.
    type Reply = Option<String>;

    async fn run(self, object: &Object) -> Result<Option<String>> {
        let Self { day, who, issue, most_tokens, most_issues } = self;
        let db = object.db(&SCHEMA)?;
        db.execute("DELETE FROM triage_tokens WHERE day < ?", &[&day])?;
        db.execute("DELETE FROM triage_admitted WHERE day < ?", &[&day])?;
        let spent = db.value("SELECT tokens FROM triage_tokens WHERE day = ?", &[&day])?;
        if spent.unwrap_or(0) >= most_tokens {
            return Ok(Some(format!("The daily budget of {most_tokens} tokens is spent.")));
        }
        let sql = "SELECT count(*) FROM triage_admitted WHERE day = ? AND login = ? AND issue != ?";
        if db.value(sql, &[&day, &who, &issue])?.unwrap_or(0) >= most_issues {
            return Ok(Some(format!("This person has had a model on {most_issues} issues today.")));
        }
        db.execute(
            "INSERT OR IGNORE INTO triage_admitted VALUES (?, ?, ?)",
            &[&day, &who, &issue],
        )?;
        db.execute(
            "INSERT INTO triage_tokens VALUES (?, ?)
             ON CONFLICT (day) DO UPDATE SET tokens = tokens + excluded.tokens",
            &[&day, &TOKENS_PER_TURN],
        )?;
        Ok(None)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SettleTokens {
    day: i64,
    tokens: u64,
}

impl Call for SettleTokens {
    const NAME: &str = "triage.settle";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        object.db(&SCHEMA)?.execute(
            "UPDATE triage_tokens SET tokens = max(0, tokens + ? - ?) WHERE day = ?",
            &[&self.tokens, &TOKENS_PER_TURN, &self.day],
        )
    }
}
