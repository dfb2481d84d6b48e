//! Hands an admitted request to a throwaway object, which has the CPU time to render it.

use serde::{Deserialize, Serialize};

use super::form::{FormFields, PageRequest};
use super::layout::{HtmlPage, html_response, redirect};
use super::{
    actions, backlog, conversation, conversations, insights, jobs, overview, preview, services,
    session, sign_in,
};
use crate::error::{Error, Result};
use crate::ports::Response;
use crate::runtime::{Address, Call, Ctx, Incoming, Object, Pending};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    Overview,
    ListConversations,
    Conversation,
    Act,
    Backlog,
    ApplyTicks,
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
        let mut form = FormFields::of(request);
        let csrf = match session::admit(&ctx, request, &form).await {
            Ok(csrf) => csrf,
            Err(error) => {
                // Each form is posted to the page that shows it.
                return Ok(sign_in::refusal(&error, request.target(), &form));
            }
        };
        if matches!(target, Target::Conversation | Target::Act) {
            let param = |name| incoming.param::<String>(name);
            form.set("repo", format!("{}/{}", param("owner")?, param("repo")?));
            form.set("number", param("number")?);
        }
        Ok(
            match ctx
                .call(&Address::Scratch, &Render { target, request: PageRequest { form, csrf } })
                .await?
            {
                Rendered::Html { status, document } => html_response(status, document),
                Rendered::SeeOther(path) => redirect(&path),
            },
        )
    })
}

impl Call for Render {
    const NAME: &str = "dashboard.render";
    type Reply = Rendered;

    async fn run(self, object: &Object) -> Result<Rendered> {
        let (ctx, request) = (&object.ctx, &self.request);
        let page = match self.target {
            Target::Overview => overview::page(ctx, request).await,
            Target::ListConversations => conversations::page(ctx, request).await,
            Target::Conversation => conversation::page(ctx, request).await,
            Target::Backlog => backlog::page(ctx, request).await,
            Target::Insights => insights::page(ctx, request).await,
            Target::Jobs => jobs::page(ctx, request).await,
            Target::PreviewForm => Ok(preview::blank(request)),
            Target::Preview => Ok(preview::page(ctx, request).await),
            Target::NotFound => Err(Error::NotFound("The dashboard has no such page.".into())),
            Target::Act => {
                return Ok(self.go_on(actions::on_conversation(ctx, &request.form).await));
            }
            Target::RetryJob if !request.form.get("service").is_empty() => {
                return Ok(self.go_on(services::retry(ctx, &request.form).await));
            }
            Target::ApplyTicks => return Ok(self.go_on(backlog::apply(ctx, &request.form).await)),
            Target::RetryJob => {
                return Ok(self.go_on(actions::on_job(ctx, &request.form).await));
            }
        };
        Ok(self.show(page.unwrap_or_else(|error| HtmlPage::error(&error, &request.form))))
    }
}

impl Render {
    fn show(&self, page: HtmlPage) -> Rendered {
        Rendered::Html { status: page.status, document: page.document(Some(&self.request.csrf)) }
    }

    /// An action ends in a redirect, so that reloading the page does not repeat it.
    fn go_on(&self, next: Result<String>) -> Rendered {
        next.map_or_else(
            |error| self.show(HtmlPage::error(&error, &self.request.form)),
            Rendered::SeeOther,
        )
    }
}
