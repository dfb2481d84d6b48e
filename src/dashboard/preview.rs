//! Shows what the bot would say to an issue, pasted or named, and writes nothing to GitHub.

use maud::html;

use super::form::{FormFields, PageRequest};
use super::layout::{HtmlPage, alert, post_form};
use super::paths::PREVIEW;
use super::scope::find_issue;
use super::timeline;
use crate::error::Result;
use crate::runtime::Ctx;
use crate::triage::service::{Triaged, preview_issue, triage_text};

/// The forms keep what was typed, whatever the outcome.
pub async fn page(ctx: &Ctx, PageRequest { form, csrf, is_post, .. }: &PageRequest) -> HtmlPage {
    let (mut status, mut outcome) = (200, html! {});
    if *is_post {
        match triage(ctx, form).await {
            Ok(triaged) => outcome = timeline::turn(&triaged.run),
            Err(error) => (status, outcome) = (error.status(), alert(&error)),
        }
    }
    let pasted = html! {
        h2 { "Paste an issue" }
        label { "Title" input name="title" value=(form.get("title")) required; }
        label { "Body" textarea name="body" rows="8" { (form.get("body")) } }
        p.muted { "With the default configuration, and no research." }
        p { button.primary { "Preview this text" } }
    };
    let named = html! {
        h2 { "Name an existing issue" }
        label { "Issue" input name="issue" value=(form.get("issue")) placeholder="owner/repo#12" autocapitalize="off" required; }
        p.muted { "As if it had just been opened, with its repository's configuration and research." }
        p { button.primary { "Preview this issue" } }
    };
    let body = html! {
        p.muted { "See the first reply that an issue would get. Nothing is posted." }
        (outcome)
        div.columns { @for fields in [pasted, named] { section.card { (post_form(PREVIEW, csrf, fields)) } } }
    };
    HtmlPage { status, ..HtmlPage::new("Preview", PREVIEW, body) }
}

async fn triage(ctx: &Ctx, form: &FormFields) -> Result<Triaged> {
    match form.get("issue") {
        "" => triage_text(ctx, form.get("title"), form.get("body")).await,
        issue => preview_issue(ctx, &find_issue(ctx, issue).await?).await,
    }
}
