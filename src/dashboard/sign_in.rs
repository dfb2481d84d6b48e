//! The pages for signing in and out.

use maud::{Markup, html};

use super::form::{CSRF_FIELD, FormFields};
use super::layout::{HtmlPage, hidden, redirect};
use super::paths::{HOME, SIGN_IN};
use super::session::{Session, admit, check_origin, set_cookie};
use crate::error::{Error, Result};
use crate::ports::{Request, Response};
use crate::runtime::Ctx;
use crate::runtime::router::is_same_secret;

/// The page for a request that `admit` refused. After signing in, the visitor goes on to `next`.
/// It gives back the draft that they had edited in `form`.
pub fn refusal(error: &Error, next: &str, form: &FormFields) -> Response {
    let Error::Unauthorized(problem) = error else {
        return HtmlPage::error(error, form).respond(None);
    };
    let page = HtmlPage { status: 401, ..sign_in_form(problem, next, form) };
    page.respond(None).header("www-authenticate", "Bearer")
}

pub fn sign_in_page() -> Response {
    sign_in_form("", HOME, &FormFields::default()).respond(None)
}

fn sign_in_form(problem: &str, next: &str, form: &FormFields) -> HtmlPage {
    let body = html! {
        form.card method="post" action=(SIGN_IN) {
            @if !problem.is_empty() { p.notice.bad role="alert" { (problem) } }
            input type="hidden" name="next" value=(next);
            label { "API token" input type="password" name="token" autocomplete="current-password" required autofocus; }
            p.muted { "The value of the Worker's " code { "API_TOKEN" } " secret." }
            button.primary { "Sign in" }
            (unsent_draft(form))
        }
    };
    HtmlPage::new("Sign in", "", body)
}

/// The draft that was posted without a session, as fields of the next form.
fn unsent_draft(form: &FormFields) -> Markup {
    html! {
        @if !form.get("text").is_empty() {
            (hidden("reply", form.get("reply")))
            label { "Your text" textarea name="text" rows="10" { (form.get("text")) } }
        }
    }
}

/// Offers the draft that has come through the sign-in, for the page `next` to post.
fn resumed_draft(form: &FormFields, next: &str, csrf: &str) -> Response {
    let body = html! {
        form.card method="post" action=(next) {
            p { "You are signed in. Your text has not been posted yet." }
            (hidden(CSRF_FIELD, csrf))
            (unsent_draft(form))
            p {
                button.primary name="action" value="post" { "Post to the issue" }
                " "
                a href=(next) { "Cancel" }
            }
        }
    };
    HtmlPage::new("Your draft", "", body).respond(Some(csrf))
}

pub async fn sign_in(ctx: Ctx, request: Request) -> Result<Response> {
    let form = FormFields::of(&request);
    let next = Some(form.get("next")).filter(|next| is_our_page(next)).unwrap_or(HOME);
    let signed_in = async {
        check_origin(&request)?;
        let api_token = ctx.settings.api_token()?;
        if !is_same_secret(form.get("token"), &api_token) {
            return Err(Error::Unauthorized("That is not the API token.".into()));
        }
        // A new session would spoil the forms that are open in other tabs.
        let current = Session::of(&ctx, &request, &api_token).await?;
        let session = current.map_or_else(|| Session::open(&ctx, &api_token), Ok)?;
        let response = match form.get("text") {
            "" => redirect(next),
            _ => resumed_draft(&form, next, &session.csrf(&api_token)?),
        };
        Ok(response.header("set-cookie", set_cookie(&request, Some(&session))))
    };
    Ok(signed_in.await.unwrap_or_else(|error| refusal(&error, next, &form)))
}

pub async fn sign_out(ctx: Ctx, request: Request) -> Result<Response> {
    let form = FormFields::of(&request);
    if let Err(error) = admit(&ctx, &request, &form).await {
        return Ok(refusal(&error, HOME, &form));
    }
    let ended = match Session::of(&ctx, &request, &ctx.settings.api_token()?).await? {
        Some(session) => session.end(&ctx).await,
        None => Ok(()),
    };
    // This browser forgets its cookie even if we cannot note that copies are void.
    let response = ended.map_or_else(|error| refusal(&error, HOME, &form), |()| redirect(HOME));
    Ok(response.header("set-cookie", set_cookie(&request, None)))
}

fn is_our_page(path: &str) -> bool {
    path.starts_with(HOME)
        && !path.contains("..")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}
