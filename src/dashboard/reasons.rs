//! Links to older issues, and the labels that rest on them.

use maud::{Markup, html};

use super::format::share;
use super::layout::{Tone, badge, github_url};
use crate::ids::Repo;
use crate::learning::Suggestion;
use crate::runtime::Ctx;

/// Links to one repository's issues on GitHub, which leads on from there to a pull request.
pub struct IssueLinks(String);

impl IssueLinks {
    pub fn of(ctx: &Ctx, repo: &Repo) -> Self {
        Self(github_url(ctx, repo))
    }

    pub fn number(&self, number: u32) -> Markup {
        html! { a href={ (self.0) "/issues/" (number) } { "#" (number) } }
    }
}

pub fn suggested_labels(labels: &[Suggestion], links: &IssueLinks) -> Markup {
    html! {
        @for label in labels {
            p.muted {
                (badge(Tone::Plain, &label.name)) " " (share(label.confidence)) " sure, like "
                @for (index, number) in label.because.iter().enumerate() {
                    @if index > 0 { ", " }
                    (links.number(*number))
                }
            }
        }
    }
}
