//! Keeps a repository's issue templates and labels, and reads its CODEOWNERS.

use std::time::Duration;

use futures::future::{try_join, try_join_all};
use serde::{Deserialize, Serialize};

use super::tables::SCHEMA;
use crate::error::Result;
use crate::github::GitHub;
use crate::github::contents::Entry;
use crate::github::issues::Label;
use crate::github::webhook::{Commit, Event};
use crate::ids::RepoName;
use crate::repository::CodeOwners;
use crate::repository::config::MAX_BYTES;
use crate::repository::templates::Templates;
use crate::runtime::{Address, Call, Disposition, Job, Json, Object, Order, Step, Task};
use crate::text::decode;
use crate::time::Timestamp;

/// An app hears of every change by webhook. A token's webhook may send no pushes and no labels.
const FRESH_FOR_AN_APP: Duration = Duration::from_hours(1);
const FRESH_FOR_A_TOKEN: Duration = Duration::from_mins(5);
const TEMPLATE_FOLDER: &str = ".github/ISSUE_TEMPLATE";
const MAX_CODE_OWNERS_BYTES: usize = 512 << 10;
// Together these stay within the 2 MB of a row. A label has 50 characters at most.
const MAX_TEMPLATES: usize = 16;
const MAX_LABELS: usize = 10_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Conventions {
    template_files: Vec<TemplateFile>,
    pub labels: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct TemplateFile {
    path: String,
    sha: String,
    text: String,
}

impl Conventions {
    pub fn templates(&self) -> Templates {
        Templates::parse(self.template_files.iter().map(|file| (&*file.path, &*file.text)))
    }
}

fn stored(object: &Object) -> Result<Option<(Timestamp, Json<Conventions>)>> {
    object.db(&SCHEMA)?.row("SELECT read_at, conventions FROM profile_conventions", &[])
}

/// What is kept while it is fresh, and while GitHub is down.
pub(super) async fn current(object: &Object) -> Result<Conventions> {
    let started = object.ctx.now();
    let repo = object.address.as_repo()?;
    let fresh_for = if repo.installation.is_some() { FRESH_FOR_AN_APP } else { FRESH_FOR_A_TOKEN };
    let kept = match stored(object)? {
        Some((read_at, Json(kept))) if started.since(read_at) < fresh_for => return Ok(kept),
        stale => stale.map(|(_, Json(kept))| kept),
    };
    let (github, name) = (object.ctx.relayed().github(repo)?, &repo.name);
    let known = kept.as_ref().map_or(&[][..], |kept| &kept.template_files);
    match try_join(template_files(&github, name, known), labels(&github, name)).await {
        Ok((template_files, labels)) => {
            let fresh = Conventions { template_files, labels };
            let sql = "REPLACE INTO profile_conventions VALUES (1, ?, ?)";
            object.db(&SCHEMA)?.execute(sql, &[&started, &Json(&fresh)])?;
            Ok(fresh)
        }
        Err(error) => kept.ok_or(error),
    }
}

/// GitHub offers the templates of the owner's `.github` repository where a repository has none.
async fn template_files(
    github: &GitHub,
    repo: &RepoName,
    known: &[TemplateFile],
) -> Result<Vec<TemplateFile>> {
    let own = template_files_in(github, repo, known).await?;
    match format!("{}/.github", repo.owner()).parse::<RepoName>() {
        Ok(shared) if own.is_empty() && shared != *repo => {
            template_files_in(github, &shared, known).await
        }
        _ => Ok(own),
    }
}

/// Fetches only the templates that differ from the `known` ones.
async fn template_files_in(
    github: &GitHub,
    repo: &RepoName,
    known: &[TemplateFile],
) -> Result<Vec<TemplateFile>> {
    let entries = or_nothing(github.folder(repo, TEMPLATE_FOLDER).await)?;
    let fetch = async |Entry { path, sha, .. }| {
        if let Some(same) = known.iter().find(|file| file.sha == sha && file.path == path) {
            return Ok(same.clone());
        }
        let text = text_of(github, repo, &path, MAX_BYTES).await?.unwrap_or_default();
        Ok(TemplateFile { path, sha, text })
    };
    try_join_all(entries.into_iter().filter(Entry::is_file).take(MAX_TEMPLATES).map(fetch)).await
}

async fn labels(github: &GitHub, repo: &RepoName) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let mut path = format!("/repos/{repo}/labels");
    while names.len() < MAX_LABELS {
        let page = github.page::<Vec<Label>>(&path).await;
        let (labels, next) = or_nothing(page.map(|page| (page.items, page.next)))?;
        names.extend(labels.into_iter().map(|label| label.name));
        let Some(next) = next else { break };
        path = next;
    }
    Ok(names)
}

/// The reply is `labels` without those that we still list and GitHub does not. A list that was
/// read after `since` is taken as it is.
#[derive(Serialize, Deserialize)]
pub(super) struct DropDeleted {
    pub labels: Vec<String>,
    pub since: Timestamp,
}

impl Call for DropDeleted {
    const NAME: &str = "profile.drop_deleted_labels";
    type Reply = Vec<String>;

    async fn run(mut self, object: &Object) -> Result<Vec<String>> {
        let Some((read_at, Json(kept))) = stored(object)? else { return Ok(self.labels) };
        if read_at >= self.since || !self.labels.iter().any(|label| kept.labels.contains(label)) {
            return Ok(self.labels);
        }
        let repo = object.address.as_repo()?;
        let github = object.ctx.relayed().github(repo)?;
        let read = async { Ok((object.ctx.now(), labels(&github, &repo.name).await?)) };
        let is_recent = |read: &Result<_>| matches!(read, Ok((at, _)) if self.since <= *at);
        let (_, present): (_, Vec<_>) = object.reuse(Self::NAME, is_recent, read).await?;
        self.labels.retain(|label| present.contains(label) || !kept.labels.contains(label));
        Ok(self.labels)
    }
}

pub(super) async fn code_owners(object: &Object) -> Result<CodeOwners> {
    let repo = object.address.as_repo()?;
    let github = object.ctx.github(repo)?;
    for path in CodeOwners::PATHS {
        if let Some(text) = text_of(&github, &repo.name, path, MAX_CODE_OWNERS_BYTES).await? {
            return Ok(CodeOwners::parse(&text));
        }
    }
    Ok(CodeOwners::default())
}

/// A file that is too long, or is not text, reads as empty.
async fn text_of(
    github: &GitHub,
    repo: &RepoName,
    path: &str,
    max_bytes: usize,
) -> Result<Option<String>> {
    let bytes = or_nothing(github.file(repo, path, None).await)?;
    Ok(bytes.map(|bytes| {
        decode(&bytes).ok().filter(|text| text.len() <= max_bytes).unwrap_or_default().into_owned()
    }))
}

/// What GitHub will never give us, we do without.
fn or_nothing<T: Default>(result: Result<T>) -> Result<T> {
    result.or_else(|error| if error.is_transient() { Err(error) } else { Ok(T::default()) })
}

pub(super) fn on_event(event: &Event) -> Disposition {
    let (Some(repo), Some(repository)) = (event.repo(), &event.repository) else {
        return Disposition::Pass;
    };
    let branch = event.git_ref.as_deref().and_then(|name| name.strip_prefix("refs/heads/"));
    let mut paths = event.commits.iter().flat_map(Commit::paths);
    let changes_files = branch == Some(&repository.default_branch)
        && paths.any(|path| path.starts_with(TEMPLATE_FOLDER));
    if event.name == "label" || changes_files {
        return Disposition::Work(vec![
            Order::new(Address::Repository(repo), &Expire).replacing(""),
        ]);
    }
    Disposition::Ignore("The push changes no issue template on the default branch.")
}

/// Makes the next turn read everything again.
#[derive(Serialize, Deserialize)]
pub(super) struct Expire;

impl Job for Expire {
    const KIND: &str = "profile.expire";

    async fn run(self, task: &Task) -> Result<Step> {
        task.object.db(&SCHEMA)?.execute("UPDATE profile_conventions SET read_at = 0", &[])?;
        Ok(Step::Done)
    }
}
