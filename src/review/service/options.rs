//! The reviewers that a repository wants by default.

use crate::error::{Error, Result};
use crate::repository::config::{self, Config, PATH};
use crate::repository::service::ConfigFile;
use crate::review::{PromptQuery, Reviewer};
use crate::runtime::Object;

/// `asked`, or else `review.reviewers`, which may be empty; and what is wrong with the file.
///
/// Only this one file is read: the rest of a repository's profile is for triage.
pub async fn configured_reviewers(
    object: &Object,
    asked: &[Reviewer],
) -> Result<(Vec<Reviewer>, Option<String>)> {
    if !asked.is_empty() {
        return Ok((asked.to_vec(), None));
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
        Ok(config) => Ok((reviewers_in(&config), None)),
        Err(Error::Refused { .. }) => Ok((Vec::new(), None)),
        Err(error @ (Error::Invalid(_) | Error::TooLarge(_))) => {
            let problem =
                format!("{PATH} cannot be read, so its `review.reviewers` is not used: {error}");
            Ok((Vec::new(), Some(problem)))
        }
        Err(error) => Err(error.doubted()),
    }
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
