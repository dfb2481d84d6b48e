//! The reviewers that a repository wants by default.

use crate::error::{Error, Result};
use crate::repository::config::{self, Config, PATH};
use crate::repository::service::ConfigFile;
use crate::review::{PromptQuery, Reviewer};
use crate::runtime::Object;

/// Puts `review.reviewers` into a query that names nobody, and says what is wrong with the file.
///
/// Only this one file is read: the rest of a repository's profile is for triage.
pub async fn configured_reviewers(
    object: &Object,
    query: &mut PromptQuery,
) -> Result<Option<String>> {
    if !query.names_nobody() {
        return Ok(None);
    }
    let repo = object.address.as_repo()?;
    let read = async {
        let github = object.ctx.github(repo)?;
        let Some(file) = ConfigFile::find(&github, &repo.name).await? else {
            return Ok(Config::default());
        };
        let text = file.text(&github, &repo.name).await?;
        config::parse(&text).map_err(|error| Error::Invalid(error.to_string()))
    };
    match read.await {
        Ok(config) => query.reviewers = reviewers_in(&config),
        Err(Error::Refused { .. }) => {}
        Err(error @ (Error::Invalid(_) | Error::TooLarge(_))) => {
            return Ok(Some(format!(
                "{PATH} cannot be read, so its `review.reviewers` is not used: {error}"
            )));
        }
        Err(error) => return Err(error.doubted()),
    }
    Ok(None)
}

pub(super) fn reviewers_in(config: &Config) -> Vec<Reviewer> {
    config
        .review
        .reviewers
        .iter()
        .filter_map(|name| PromptQuery::reviewers_named(name))
        .flatten()
        .collect()
}
