//! What every page shares: its frame, its headers, and a few small parts.

use maud::{DOCTYPE, Markup, Render, html};
use serde::{Deserialize, Serialize};

use super::form::{CSRF_FIELD, FormFields, PageRequest};
use super::format::sentence;
use super::paths::{CONVERSATIONS, HOME, INSIGHTS, JOBS, OVERVIEW, PREVIEW, SIGN_OUT, STYLE};
use crate::dashboard::activity::IssueStatus;
use crate::error::Error;
use crate::ids::{Repo, ThreadRef};
use crate::ports::Response;
use crate::runtime::Ctx;

/// No script at all, and `data:` only for the empty icon that keeps a browser from asking for one.
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";

const BELL: &str =
    "M9.5 4h5v2H13v1.6A9 9 0 0 1 21 16.5H3A9 9 0 0 1 11 7.6V6H9.5zM1.5 18h21v2.5h-21z";

const SECTIONS: [(&str, &str); 6] = [
    (HOME, "Inbox"),
    (CONVERSATIONS, "Conversations"),
    (OVERVIEW, "Overview"),
    (INSIGHTS, "Insights"),
    (JOBS, "Jobs"),
    (PREVIEW, "Preview"),
];

pub struct HtmlPage {
    pub status: u16,
    pub title: String,
    /// The path of the section that the page belongs to.
    pub section: &'static str,
    pub body: Markup,
}

/// An action ends in a redirect, so that reloading the page does not repeat it.
#[derive(Serialize, Deserialize)]
pub enum Rendered {
    Html { status: u16, document: String },
    SeeOther(String),
}

impl HtmlPage {
    pub fn new(title: impl Into<String>, section: &'static str, body: Markup) -> Self {
        Self { status: 200, title: title.into(), section, body }
    }

    pub fn error(error: &Error, form: &FormFields) -> Self {
        let body =
            html! { (alert(error)) (typed_texts(form)) p { a href=(HOME) { "Go to the inbox" } } };
        Self { status: error.status(), ..Self::new("That did not work", "", body) }
    }

    pub fn respond(self, csrf: Option<&str>) -> Response {
        html_response(self.status, self.document(csrf))
    }

    pub fn render(self, request: &PageRequest) -> Rendered {
        Rendered::Html { status: self.status, document: self.document(Some(&request.csrf)) }
    }

    /// Without `csrf`, for someone who is not signed in.
    fn document(&self, csrf: Option<&str>) -> String {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Concierge" }
                    link rel="icon" href="data:,";
                    link rel="stylesheet" href=(STYLE);
                }
                body {
                    a.skip href="#main" { "Skip to the content" }
                    header.top {
                        a.brand href=(HOME) { svg aria-hidden="true" viewBox="0 0 24 24" { path d=(BELL) {} } "Concierge" }
                        @if let Some(csrf) = csrf {
                            nav aria-label="Sections" {
                                @for (path, name) in SECTIONS {
                                    a href=(path) aria-current=[(path == self.section).then_some("page")] { (name) }
                                }
                            }
                            (post_form(SIGN_OUT, csrf, html! { button { "Sign out" } }))
                        }
                    }
                    main #main.signed-out[csrf.is_none()] { h1 { bdi { (self.title) } } (self.body) }
                }
            }
        }
        .into_string()
    }
}

pub fn html_response(status: u16, document: String) -> Response {
    Response::new(status, "text/html; charset=utf-8", document)
        .header("content-security-policy", POLICY)
        .header("x-content-type-options", "nosniff")
        .header("referrer-policy", "same-origin")
        .header("cache-control", "no-store")
}

pub fn redirect(path: &str) -> Response {
    Response::empty(303).header("location", path).header("cache-control", "no-store")
}

pub fn post_form(action: &str, csrf: &str, fields: Markup) -> Markup {
    html! { form method="post" action=(action) { (hidden(CSRF_FIELD, csrf)) (fields) } }
}

/// On Back, Chromium knows a form by its first two fields, so neither may be a draft.
pub fn page_form(request: &PageRequest, fields: Markup) -> Markup {
    post_form(request.here(), &request.csrf, html! { (hidden("form", "page")) (fields) })
}

pub fn section(title: impl Render, body: impl Render) -> Markup {
    html! { section.card { h2 { (title) } (body) } }
}

fn hidden(name: &str, value: &str) -> Markup {
    html! { input type="hidden" name=(name) value=(value); }
}

/// `kind` is `issues` or `pull`, as in GitHub's own addresses.
pub fn link_to_github(ctx: &Ctx, thread: &ThreadRef, kind: &str) -> Markup {
    html! { a href={ (github_url(ctx, &thread.repo)) "/" (kind) "/" (thread.number) } { (thread) } }
}

pub fn github_url(ctx: &Ctx, repo: &Repo) -> String {
    format!("{}/{}", ctx.settings.github_web_url().unwrap_or_default(), repo.name)
}

/// Gives back the edited drafts of a form that was not taken.
pub fn typed_texts(form: &FormFields) -> Markup {
    html! {
        @for draft in form.drafts().filter(|draft| draft.is_edited) {
            label { "Your text for " (draft.issue) textarea rows="10" readonly { (draft.text) } }
        }
    }
}

/// A posted form's fields, for the next form to post again.
pub fn resent(form: &FormFields) -> Markup {
    html! {
        @for (name, value) in form.pairs().filter(|(name, _)| ![CSRF_FIELD, "token", "next"].contains(&&**name)) {
            (hidden(name, value))
        }
        (typed_texts(form))
    }
}

pub fn alert(error: &Error) -> Markup {
    html! { p.notice.bad role="alert" { (sentence(&error.to_string())) } }
}

pub fn empty(text: &str) -> Markup {
    html! { p.empty { (text) } }
}

/// How a state should strike the eye. Its words always say the same.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Plain,
    Busy,
    Good,
    Warn,
    Bad,
}

pub fn badge(tone: Tone, text: &str) -> Markup {
    html! { span.badge.(tone) { bdi { (text) } } }
}

pub fn status_badges(statuses: &[IssueStatus]) -> Markup {
    let tone = |status| match status {
        IssueStatus::Asking => Tone::Busy,
        IssueStatus::Answered | IssueStatus::Briefed | IssueStatus::Solved => Tone::Good,
        IssueStatus::Escalated | IssueStatus::Confidential | IssueStatus::Draft => Tone::Warn,
        IssueStatus::Parked => Tone::Bad,
        _ => Tone::Plain,
    };
    html! { @for status in statuses { (badge(tone(*status), &status.to_string())) " " } }
}
