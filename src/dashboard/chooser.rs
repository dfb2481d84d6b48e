//! Chooses the one repository that a page is about.

use maud::{Markup, html};

use super::form::FormFields;
use super::scope::Scope;
use crate::error::Result;
use crate::ids::Repo;
use crate::runtime::Ctx;

pub struct Chooser {
    /// The most recently active first.
    known: Vec<Repo>,
    /// The one in the form's `repo`, or else the most recently active.
    pub repo: Option<Repo>,
}

impl Chooser {
    pub async fn of(ctx: &Ctx, form: &FormFields) -> Result<Self> {
        let known: Vec<_> =
            Scope::of(ctx, &FormFields::default()).await?.repos().cloned().collect();
        let repo = match form.get("repo") {
            "" => known.first().cloned(),
            name => Some(ctx.find_repo(&name.parse()?).await?.0),
        };
        Ok(Self { known, repo })
    }

    /// The name can be typed, because a repository has a past before the bot has seen an issue.
    pub fn filter(&self, more: Markup) -> Markup {
        html! {
            form.filters role="search" autocomplete="off" {
                label {
                    "Repository"
                    input name="repo" list="repos" placeholder="owner/repo" autocapitalize="off" required
                        value=[self.repo.as_ref().map(|repo| &repo.name)];
                }
                datalist #repos { @for repo in &self.known { option value=(repo.name) {} } }
                (more)
                button { "Show" }
            }
        }
    }
}
