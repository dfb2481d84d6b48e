//! Hands an admitted request to a throwaway object, which has the CPU time to render it.

use serde::{Deserialize, Serialize};

use super::form::{FormFields, PageRequest};
use super::layout::{HtmlPage, NextPage, html_response, redirect};
use super::{
    actions, conversation, conversations, inbox, insights, jobs, overview, preview, services,
    session, sign_in,
};
use crate::error::{Error, Result};
use crate::ports::{Method, Response};
use crate::runtime::{Address, Call, Ctx, Incoming, Object, Pending};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    Inbox,
    Overview,
    ListConversations,
    Conversation,
    Press,
    Insights,
    Jobs,
    RetryJob,
    PreviewForm,
    Preview,
    NotFound,
}

#[derive(Serialize, Deserialize)]
pub struct Render {
    target: Target,
    request: PageRequest,
}

#[derive(Serialize, Deserialize)]
pub enum Rendered {
    Html { status: u16, document: String },
    SeeOther(String),
}

pub fn serve(ctx: Ctx, incoming: Incoming, target: Target) -> Pending<Response> {
    Box::pin(async move {
        let request = &incoming.request;
        let (mut form, asked_for) = (FormFields::of(request), request.target().to_owned());
        let csrf = match session::admit(&ctx, request, &form).await {
            Ok(csrf) => csrf,
            Err(error) if request.method == Method::Post => {
                return Ok(sign_in::refusal(&error, &asked_for, &form));
            }
            Err(error) => return Ok(sign_in::refusal(&error, &asked_for, &FormFields::default())),
        };
        let param = |name| incoming.param::<String>(name);
        if let Ok(number) = param("number") {
            form.set("repo", format!("{}/{}", param("owner")?, param("repo")?));
            form.set("number", number);
        }
        let render = Render { target, request: PageRequest { form, csrf, target: asked_for } };
        Ok(match ctx.call(&Address::Scratch, &render).await? {
            // A browser can go Back to the answer to a form only if it may keep that answer.
            Rendered::Html { status, document } if matches!(target, Target::Preview) => {
                html_response(status, document).header("cache-control", "private, no-cache")
            }
            Rendered::Html { status, document } => html_response(status, document),
            Rendered::SeeOther(path) => redirect(&path),
        })
    })
}

impl Call for Render {
    const NAME: &str = "dashboard.render";
    type Reply = Rendered;

    async fn run(self, object: &Object) -> Result<Rendered> {
        let page = match self.next_page(&object.ctx).await {
            Ok(NextPage::SeeOther(path)) => return Ok(Rendered::SeeOther(path)),
            Ok(NextPage::Show(page)) => page,
            Err(error) => HtmlPage::error(&error, &self.request.form),
        };
        let document = page.document(Some(&self.request.csrf));
        Ok(Rendered::Html { status: page.status, document })
    }
}

impl Render {
    async fn next_page(&self, ctx: &Ctx) -> Result<NextPage> {
        let (request, form) = (&self.request, &self.request.form);
        Ok(NextPage::Show(match self.target {
            Target::Inbox => inbox::page(ctx, request).await?,
            Target::Overview => overview::page(ctx, request).await?,
            Target::ListConversations => conversations::page(ctx, request).await?,
            Target::Conversation => conversation::page(ctx, request).await?,
            Target::Insights => insights::page(ctx, request).await?,
            Target::Jobs => jobs::page(ctx, request).await?,
            Target::PreviewForm => preview::blank(request),
            Target::Preview => preview::page(ctx, request).await,
            Target::NotFound => {
                return Err(Error::NotFound("The dashboard has no such page.".into()));
            }
            Target::Press => return inbox::press::take(ctx, request).await,
            Target::RetryJob if !form.get("service").is_empty() => {
                return services::retry(ctx, form).await.map(NextPage::SeeOther);
            }
            Target::RetryJob => return actions::on_job(ctx, form).await.map(NextPage::SeeOther),
        }))
    }
}
