//! Hands an admitted request to a throwaway object, which has the CPU time to render it.

use super::form::{FormFields, PageRequest};
use super::layout::{HtmlPage, Rendered, html_response, redirect};
use super::paths::{CONVERSATIONS, HOME, INSIGHTS, JOBS, OVERVIEW, PREVIEW};
use super::{
    conversation, conversations, inbox, insights, jobs, overview, press, preview, session, sign_in,
};
use crate::error::{Error, Result};
use crate::ports::{Method, Request, Response};
use crate::runtime::{Address, Call, Ctx, Object};

pub async fn serve(ctx: Ctx, request: Request) -> Result<Response> {
    let (form, is_post) = (FormFields::of(&request), request.method == Method::Post);
    let target = request.target().to_owned();
    let csrf = match session::admit(&ctx, &request, &form).await {
        Ok(csrf) => csrf,
        Err(error) if is_post => return Ok(sign_in::refusal(&error, &target, &form)),
        Err(error) => return Ok(sign_in::refusal(&error, &target, &FormFields::default())),
    };
    Ok(match ctx.call(&Address::Scratch, &PageRequest { form, csrf, target, is_post }).await? {
        // A browser can go Back to the answer to a form only if it may keep that answer.
        Rendered::Html { status, document } if is_post && request.path() == PREVIEW => {
            html_response(status, document).header("cache-control", "private, no-cache")
        }
        Rendered::Html { status, document } => html_response(status, document),
        Rendered::SeeOther(path) => redirect(&path),
    })
}

impl Call for PageRequest {
    const NAME: &str = "dashboard.render";
    type Reply = Rendered;

    async fn run(self, object: &Object) -> Result<Rendered> {
        let answer = answer(&object.ctx, &self).await;
        Ok(answer.unwrap_or_else(|error| HtmlPage::error(&error, &self.form).render(&self)))
    }
}

async fn answer(ctx: &Ctx, request: &PageRequest) -> Result<Rendered> {
    let page = match request.target.split('?').next().unwrap_or_default().trim_end_matches('/') {
        PREVIEW => preview::page(ctx, request).await,
        _ if request.is_post => return press::take(ctx, request).await,
        HOME => inbox::page(ctx, request).await?,
        OVERVIEW => overview::page(ctx, request).await?,
        CONVERSATIONS => conversations::page(ctx, request).await?,
        INSIGHTS => insights::page(ctx, request).await?,
        JOBS => jobs::page(ctx, request).await?,
        path => match path.strip_prefix(CONVERSATIONS) {
            Some(issue) => conversation::page(ctx, request, issue).await?,
            None => return Err(Error::NotFound("The dashboard has no such page.".into())),
        },
    };
    Ok(page.render(request))
}
