//! The pages for signing in and out.

use maud::html;

use super::form::FormFields;
use super::layout::{HtmlPage, post_form, redirect, resent};
use super::paths::{HOME, SIGN_IN, is_our_page};
use super::session::{Session, admit, check_origin, set_cookie};
use crate::error::{Error, Result};
use crate::ports::{Request, Response};
use crate::runtime::Ctx;
use crate::runtime::router::is_same_secret;

/// The page for a request that `admit` refused. After signing in, the visitor goes on to `next`.
/// It carries along the `form` that they had posted.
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
            (resent(form))
        }
    };
    HtmlPage::new("Sign in", "", body)
}

/// Offers the form that has come through the sign-in, for the page `next` to take.
fn resumed(form: &FormFields, next: &str, csrf: &str) -> Response {
    let fields = html! {
        p { "You are signed in. What you pressed before has not been done yet." }
        (resent(form))
        p.buttons { button.primary autofocus { "Go on with it" } a href=(next) { "Cancel" } }
    };
    let body = html! { div.card { (post_form(next, csrf, fields)) } };
    HtmlPage::new("Signed in", "", body).respond(Some(csrf))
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
        let has_more = form.pairs().any(|(name, _)| name != "token" && name != "next");
        let response = if has_more {
            resumed(&form, next, &session.csrf(&api_token)?)
        } else {
            redirect(next)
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
