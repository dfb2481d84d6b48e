//! Reads `.github/concierge.yml`, and falls back on the last good one.

use super::tables::SCHEMA;
use crate::error::{Error, Result};
use crate::repository::config;
use crate::repository::config::{Config, PATH};
use crate::runtime::Object;
use crate::text::decode;

/// The config to use, and what is wrong with the file if it is not the file's.
pub(super) async fn current(object: &Object) -> Result<(Config, Option<String>)> {
    let read = read(object).await;
    let db = object.db(&SCHEMA)?;
    let kept: Option<String> = db.value("SELECT last_good FROM profile_config", &[])?;
    let cause = match read {
        Ok((text, config)) => {
            if kept.as_ref() != Some(&text) {
                db.execute("REPLACE INTO profile_config VALUES (1, ?)", &[&text])?;
            }
            return Ok((config, None));
        }
        Err(error) if error.is_transient() && kept.is_none() => return Err(error),
        Err(error @ Error::Setting { .. }) => return Err(error),
        Err(error) => error,
    };
    // Having had no file is not a last good one: the broken file may be there to silence us.
    let last_good = kept.filter(|text| !text.is_empty() || cause.is_transient());
    let (config, fallback) = match last_good.and_then(|text| parse(&text).ok()) {
        Some(config) => (config, "The last good configuration is used."),
        None => (Config::shadow(), "With no earlier good one, the bot stays in shadow mode."),
    };
    Ok((config, Some(format!("{PATH}: {}. {fallback}", cause.to_string().trim_end_matches('.')))))
}

/// A missing file reads as an empty one.
async fn read(object: &Object) -> Result<(String, Config)> {
    let repo = object.address.as_repo()?;
    let bytes = object.ctx.github(repo)?.file(&repo.name, PATH, None).await?.unwrap_or_default();
    let text = decode(&bytes)?.into_owned();
    parse(&text).map(|config| (text, config))
}

fn parse(text: &str) -> Result<Config> {
    config::parse(text).map_err(|error| Error::Invalid(error.to_string()))
}
