//! The repositories or the issue that a page covers, and asking each repository.

use futures::future::try_join_all;
use maud::{Markup, html};

use super::form::FormFields;
use crate::dashboard::activity::ListRepositories;
use crate::error::{Error, Result};
use crate::ids::{Repo, RepoName, ThreadRef};
use crate::ports::origin_of;
use crate::runtime::{Address, Call, Ctx};

/// Each costs a call to its object. Any other can still be chosen by name.
const MAX_AT_ONCE: usize = 100;

pub struct Scope {
    /// The one in the form's `repo`, or else the most recently active.
    pub repos: Vec<Repo>,
    known: Vec<Repo>,
    is_chosen: bool,
}

impl Scope {
    pub async fn of(ctx: &Ctx, form: &FormFields) -> Result<Self> {
        let (known, chosen) = (known(ctx).await?, form.optional("repo")?);
        let repos = match &chosen {
            Some(name) => vec![find_among(ctx, &known, name).await?],
            None => known.iter().take(MAX_AT_ONCE).cloned().collect(),
        };
        Ok(Self { repos, known, is_chosen: chosen.is_some() })
    }

    /// For a page about one repository.
    pub fn first_only(mut self) -> Self {
        self.repos.truncate(1);
        Self { is_chosen: true, ..self }
    }

    /// Every repository's reply to `call`, asked side by side.
    pub async fn ask<C: Call>(&self, ctx: &Ctx, call: &C) -> Result<Vec<(&Repo, C::Reply)>> {
        let ask = async |repo| Ok((repo, ctx.call(&Address::repository(repo), call).await?));
        try_join_all(self.repos.iter().map(ask)).await
    }

    /// A form that chooses the repository, and whatever `more` adds. The name can be typed, because
    /// a repository has a past before the bot has seen an issue.
    pub fn filter(&self, more: Markup) -> Markup {
        let chosen = if self.is_chosen { self.repos.first() } else { None };
        let all = if self.known.len() > MAX_AT_ONCE { "The most recently active" } else { "All" };
        html! {
            // Without this, Back restores what was chosen, beside the list of the page before.
            form.filters role="search" autocomplete="off" {
                label {
                    "Repository"
                    input type="search" name="repo" list="repos" placeholder=(all) autocapitalize="off" value=[chosen.map(|repo| &repo.name)];
                }
                datalist #repos { @for repo in &self.known { option value=(repo.name) {} } }
                (more)
                button { "Show" }
            }
        }
    }
}

pub async fn find_issue(ctx: &Ctx, text: &str) -> Result<ThreadRef> {
    let (name, number) = issue_named(text).ok_or_else(|| {
        Error::Invalid("Name the issue as owner/repo#12, or paste its address.".into())
    })?;
    Ok(ThreadRef { repo: find_repo(ctx, &name).await?, number })
}

/// Of an address only the path is read: the issue is always asked of our own GitHub.
fn issue_named(text: &str) -> Option<(RepoName, u32)> {
    // No owner's name has a dot, so what has one is a host.
    let path = match text.strip_prefix(&origin_of(text))?.split_once('/') {
        Some((host, path)) if host.is_empty() || host.contains('.') => path,
        _ => text,
    };
    let mut parts = path.split(['/', '#', '?']).map(str::trim).filter(|part| !part.is_empty());
    let name = format!("{}/{}", parts.next()?, parts.next()?).parse().ok()?;
    Some((name, parts.find(|part| *part != "issues")?.parse().ok()?))
}

pub async fn find_repo(ctx: &Ctx, name: &RepoName) -> Result<Repo> {
    find_among(ctx, &known(ctx).await?, name).await
}

/// The directory first, so that records can be read while GitHub is down.
async fn find_among(ctx: &Ctx, known: &[Repo], name: &RepoName) -> Result<Repo> {
    match known.iter().find(|repo| repo.name == *name) {
        Some(repo) => Ok(repo.clone()),
        None => Ok(ctx.find_repo(name).await?.0),
    }
}

async fn known(ctx: &Ctx) -> Result<Vec<Repo>> {
    let mut known = ctx.call(&Address::Directory, &ListRepositories).await?;
    known.retain(|repo| ctx.settings.allows(&repo.name));
    Ok(known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issue_is_named_by_reference_or_by_address() {
        for text in [
            "acme/widgets#12",
            "acme/widgets #12",
            "github.com/acme/widgets/issues/12",
            "https://example.com/acme/widgets/issues/12#issuecomment-3",
        ] {
            assert_eq!(issue_named(text), Some(("acme/widgets".parse().unwrap(), 12)), "{text}");
        }
        for text in ["12", "acme/widgets", "acme/../x#1", "acme/widgets/pull/12"] {
            assert_eq!(issue_named(text), None, "{text}");
        }
    }
}
