//! What we ask GitHub about ourselves, kept so that not every thread has to ask.

use serde::{Deserialize, Serialize};

use super::pacing;
use crate::error::{Error, Result};
use crate::github::parse;
use crate::ids::Login;
use crate::ports::{Method, Request};
use crate::runtime::{Address, Call, Object, Schema};
use crate::settings::Credentials;
use crate::text::digest;
use crate::time::{DAY, MINUTE, Timestamp};

/// `source` is a hash of the settings that an answer came from, so that new settings get new answers.
const SCHEMA: Schema = Schema {
    name: "credentials",
    migrations: &["CREATE TABLE credentials (
        name TEXT PRIMARY KEY, value TEXT NOT NULL, source TEXT NOT NULL, good_until INTEGER NOT NULL
    ) WITHOUT ROWID"],
};

#[derive(Serialize, Deserialize)]
pub struct InstallationToken {
    /// One that GitHub no longer takes.
    pub refused: Option<String>,
    /// A job can wait while GitHub throttles us. The caller of a route gets its try.
    pub is_for_task: bool,
}

impl Call for InstallationToken {
    const NAME: &str = "account.token";
    type Reply = String;

    async fn run(self, object: &Object) -> Result<String> {
        // An object asks for the token at least once a minute while it makes requests.
        if self.is_for_task {
            pacing::check_reads(object)?;
        }
        match self.kept(object)? {
            Some(token) => Ok(token),
            None => object.share(Self::NAME, self.mint(object)).await,
        }
    }
}

impl InstallationToken {
    fn kept(&self, object: &Object) -> Result<Option<String>> {
        Ok(recall(object, "token")?.filter(|token| self.refused.as_ref() != Some(token)))
    }

    async fn mint(&self, object: &Object) -> Result<String> {
        #[derive(Deserialize)]
        struct Grant {
            token: String,
            expires_at: Timestamp,
        }
        let Address::Account(Some(installation)) = object.address else {
            return Err(Error::internal("Only an installation has a token."));
        };
        if let Some(token) = self.kept(object)? {
            return Ok(token);
        }
        let request =
            Request::new(Method::Post, format!("/app/installations/{installation}/access_tokens"));
        // Had the App been uninstalled, a webhook would purge the jobs that wait for this.
        let answer = object.ctx.github_root().await?.send(request).await.map_err(Error::doubted)?;
        let grant: Grant = parse(&answer)?;
        keep(object, "token", &grant.token, grant.expires_at - 5 * MINUTE)?;
        Ok(grant.token)
    }
}

#[derive(Serialize, Deserialize)]
pub struct BotLogin;

impl Call for BotLogin {
    const NAME: &str = "account.login";
    type Reply = Login;

    async fn run(self, object: &Object) -> Result<Login> {
        object.share(Self::NAME, Self::look_up(object)).await.map_err(Error::doubted)
    }
}

impl BotLogin {
    async fn look_up(object: &Object) -> Result<Login> {
        #[derive(Deserialize)]
        struct Named {
            #[serde(alias = "slug")]
            login: String,
        }
        if let Some(login) = recall(object, "login")? {
            return Ok(Login::new(login));
        }
        let github = object.ctx.github_root().await?;
        let login = match object.ctx.settings.credentials()? {
            Credentials::App { .. } => format!("{}[bot]", github.get::<Named>("/app").await?.login),
            Credentials::Token(_) => github.get::<Named>("/user").await?.login,
        };
        keep(object, "login", &login, object.ctx.now() + DAY)?;
        Ok(Login::new(login))
    }
}

fn recall(object: &Object, name: &str) -> Result<Option<String>> {
    object.db(&SCHEMA)?.value(
        "SELECT value FROM credentials WHERE name = ? AND source = ? AND good_until > ?",
        &[&name, &source(object)?, &object.ctx.now()],
    )
}

fn keep(object: &Object, name: &str, value: &str, good_until: Timestamp) -> Result<()> {
    let sql = "REPLACE INTO credentials VALUES (?, ?, ?, ?)";
    object.db(&SCHEMA)?.execute(sql, &[&name, &value, &source(object)?, &good_until])
}

fn source(object: &Object) -> Result<String> {
    let (Credentials::App { id: identity, .. } | Credentials::Token(identity)) =
        object.ctx.settings.credentials()?;
    Ok(digest(format!("{} {identity}", object.ctx.settings.github_api_url()?), 16))
}
