//! The repositories that a page covers, and asking each of them.

use futures::future::join_all;
use maud::{Markup, html};

use super::form::FormFields;
use crate::dashboard::activity::ListRepositories;
use crate::error::Result;
use crate::ids::{Repo, RepoName};
use crate::runtime::{Address, Call, Ctx};

/// Each costs a call to its object. Any other can still be chosen by name.
const MAX_AT_ONCE: usize = 100;

pub struct Scope {
    /// The most recently active first.
    known: Vec<Repo>,
    chosen: Option<RepoName>,
}

impl Scope {
    /// All repositories, or the one in the form's `repo`.
    pub async fn of(ctx: &Ctx, form: &FormFields) -> Result<Self> {
        let chosen =
            Some(form.get("repo")).filter(|name| !name.is_empty()).map(str::parse).transpose()?;
        let mut known = ctx.call(&Address::Directory, &ListRepositories).await?;
        known.retain(|repo| ctx.settings.allows(&repo.name));
        Ok(Self { known, chosen })
    }

    pub fn repos(&self) -> impl Iterator<Item = &Repo> {
        let is_chosen = |repo: &&Repo| self.chosen.as_ref().is_none_or(|name| *name == repo.name);
        self.known.iter().filter(is_chosen).take(MAX_AT_ONCE)
    }

    /// Every repository's reply to `call`, asked side by side.
    pub async fn ask<C: Call>(&self, ctx: &Ctx, call: &C) -> Result<Vec<(&Repo, C::Reply)>> {
        let ask = async |repo| Ok((repo, ctx.call(&Address::repository(repo), call).await?));
        join_all(self.repos().map(ask)).await.into_iter().collect()
    }

    /// A form that chooses the repository, and whatever `more` adds.
    pub fn filter(&self, more: Markup) -> Markup {
        let mut names: Vec<_> = self.known.iter().map(|repo| &repo.name).collect();
        names.sort_by_cached_key(|name| name.to_string().to_lowercase());
        html! {
            // Without this, Back restores what was chosen, beside the list of the page before.
            form.filters role="search" autocomplete="off" {
                label {
                    "Repository"
                    select name="repo" {
                        option value="" {
                            @if names.len() > MAX_AT_ONCE { "The " (MAX_AT_ONCE) " most recently active" } @else { "All" }
                        }
                        @for name in names { option selected[self.chosen.as_ref() == Some(name)] { (name) } }
                    }
                }
                (more)
                button { "Show" }
            }
        }
    }
}
