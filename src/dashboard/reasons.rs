//! Shows a suggested label with its reasons, the same on every page.

use maud::{Markup, html};

use super::format::share;
use super::layout::{Tone, badge, github_url};
use crate::ids::Repo;
use crate::learning::Suggestion;
use crate::runtime::Ctx;
use crate::triage::service::StoredRun;

/// Links to one repository's issues and pull requests on GitHub.
pub struct IssueLinks(String);

impl IssueLinks {
    pub fn of(ctx: &Ctx, repo: &Repo) -> Self {
        Self(github_url(ctx, repo))
    }

    /// GitHub leads on from here to a pull request.
    pub fn url(&self, number: u32) -> String {
        format!("{}/issues/{number}", self.0)
    }

    pub fn number(&self, number: u32) -> Markup {
        html! { a href=(self.url(number)) { "#" (number) } }
    }
}

pub fn because(suggestion: &Suggestion, links: &IssueLinks) -> Markup {
    html! {
        span.muted {
            (share(suggestion.confidence)) " sure, like "
            @for (index, number) in suggestion.because.iter().enumerate() {
                @if index > 0 { ", " }
                (links.number(*number))
            }
        }
    }
}

/// The labels that learning last suggested in a conversation.
pub fn of_conversation(runs: &[StoredRun], links: &IssueLinks) -> Markup {
    let latest = runs.iter().map(|run| &run.record.suggestions).rfind(|it| !it.is_empty());
    html! {
        @if let Some(suggestions) = latest {
            section.card {
                h2 { "Learned labels" }
                @for one in suggestions { p { (badge(Tone::Plain, &one.name)) " " (because(one, links)) } }
            }
        }
    }
}
