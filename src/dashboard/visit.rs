//! Hands an admitted request to a throwaway object, which has the CPU time to render it.

use maud::html;
use serde::{Deserialize, Serialize};

use super::form::Form;
use super::layout::{Page, html_response, redirect};
use super::{HOME, actions, conversation, conversations, jobs, overview, preview, session};
use crate::error::{Error, Result};
use crate::ports::{Method, Response};
use crate::runtime::{Address, Call, Ctx, Incoming, Object, Pending};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    Overview,
    Conversations,
    Conversation,
    Act,
    Jobs,
    RetryJob,
    PreviewForm,
    Preview,
}

#[derive(Serialize, Deserialize)]
pub struct Visit {
    target: Target,
    pub form: Form,
    /// For the page's own forms.
    pub csrf: String,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Html { status: u16, document: String },
    SeeOther(String),
}

pub fn visit(ctx: Ctx, incoming: Incoming, target: Target) -> Pending<Response> {
    Box::pin(async move {
        let request = &incoming.request;
        let mut form = Form::of(request);
        let csrf = match session::admit(&ctx, request, &form) {
            Ok(csrf) => csrf,
            Err(error) => {
                let asked_for = request
                    .url
                    .strip_prefix(request.origin())
                    .filter(|_| request.method != Method::Post);
                return Ok(session::refusal(&error, asked_for.unwrap_or(HOME)));
            }
        };
        if matches!(target, Target::Conversation | Target::Act) {
            let param = |name| incoming.param::<String>(name);
            form.set("repo", format!("{}/{}", param("owner")?, param("repo")?));
            form.set("number", param("number")?);
        }
        Ok(match ctx.call(&Address::Scratch, &Visit { target, form, csrf }).await? {
            Answer::Html { status, document } => html_response(status, document),
            Answer::SeeOther(path) => redirect(&path),
        })
    })
}

impl Call for Visit {
    const NAME: &str = "dashboard.visit";
    type Reply = Answer;

    async fn run(self, object: &Object) -> Result<Answer> {
        let page = match self.target {
            Target::Overview => overview::page(&object.ctx, &self).await,
            Target::Conversations => conversations::page(&object.ctx, &self).await,
            Target::Conversation => conversation::page(&object.ctx, &self).await,
            Target::Jobs => jobs::page(&object.ctx, &self).await,
            Target::PreviewForm => Ok(preview::blank(&self)),
            Target::Preview => Ok(preview::page(&object.ctx, &self).await),
            Target::Act => {
                return Ok(self.go_on(actions::on_conversation(&object.ctx, &self.form).await));
            }
            Target::RetryJob => {
                return Ok(self.go_on(actions::on_job(&object.ctx, &self.form).await));
            }
        };
        Ok(self.show(page.unwrap_or_else(|error| Page::error(&error))))
    }
}

impl Visit {
    fn show(&self, page: Page) -> Answer {
        Answer::Html { status: page.status, document: page.document(Some(&self.csrf)) }
    }

    /// An action ends in a redirect, so that reloading the page does not repeat it.
    fn go_on(&self, next: Result<String>) -> Answer {
        next.map_or_else(|error| self.show(self.failure(&error)), Answer::SeeOther)
    }

    /// Gives back an edited draft, which the browser would not keep.
    fn failure(&self, error: &Error) -> Page {
        let (page, text) = (Page::error(error), self.form.get("text"));
        let body = html! {
            (page.body)
            @if !text.is_empty() { label { "Your text" textarea rows="10" readonly { (text) } } }
        };
        Page { body, ..page }
    }
}
