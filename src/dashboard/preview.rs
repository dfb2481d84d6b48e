//! Shows what the bot would say to an issue, pasted or named, and writes nothing to GitHub.

use maud::{Markup, html};

use super::form::FormFields;
use super::form::PageRequest;
use super::layout::{HtmlPage, alert, post_form};
use super::paths::PREVIEW;
use super::timeline;
use crate::error::{Error, Result};
use crate::ids::{RepoName, ThreadRef};
use crate::ports::origin_of;
use crate::runtime::Ctx;
use crate::triage::service::{Triaged, preview_issue, triage_text};

pub fn blank(request: &PageRequest) -> HtmlPage {
    with_forms(request, html! {})
}

/// The forms keep what was typed, whatever the outcome.
pub async fn page(ctx: &Ctx, request: &PageRequest) -> HtmlPage {
    match triage(ctx, &request.form).await {
        Ok(triaged) => with_forms(request, timeline::turn(&triaged.run)),
        Err(error) => HtmlPage { status: error.status(), ..with_forms(request, alert(&error)) },
    }
}

async fn triage(ctx: &Ctx, form: &FormFields) -> Result<Triaged> {
    if form.get("issue").is_empty() {
        return triage_text(ctx, form.get("title"), form.get("body")).await;
    }
    let (name, number) = issue_named(form.get("issue")).ok_or_else(|| {
        Error::Invalid("Name the issue as owner/repo#12, or paste its address.".into())
    })?;
    preview_issue(ctx, &ThreadRef { repo: ctx.find_repo(&name).await?.0, number }).await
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

fn with_forms(PageRequest { form, csrf, .. }: &PageRequest, outcome: Markup) -> HtmlPage {
    let pasted = html! {
        h2 { "Paste an issue" }
        label { "Title" input name="title" value=(form.get("title")) required; }
        label { "Body" textarea name="body" rows="8" { (form.get("body")) } }
        p.muted { "With the default configuration, and no research." }
        button.primary { "Preview this text" }
    };
    let named = html! {
        h2 { "Name an existing issue" }
        label { "Issue" input name="issue" value=(form.get("issue")) placeholder="owner/repo#12" autocapitalize="off" required; }
        p.muted { "As if it had just been opened, with its repository's configuration and research." }
        button.primary { "Preview this issue" }
    };
    let body = html! {
        p.muted { "See the first reply that an issue would get. Nothing is posted." }
        (outcome)
        div.charts.forms { @for fields in [pasted, named] { section.card { (post_form(PREVIEW, csrf, fields)) } } }
    };
    HtmlPage::new("Preview", PREVIEW, body)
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
