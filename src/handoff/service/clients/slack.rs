//! Slack, through an incoming webhook. A rich text block takes its text literally.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::api::{Chat, Service, ServiceApi};
use crate::error::{Error, Result};
use crate::handoff::markup::plain;
use crate::handoff::rich_text::{RichBlock, RichSpan, RichText};
use crate::ports::{Method, Request};
use crate::runtime::Ctx;

const API: ServiceApi = ServiceApi { name: "Slack", key: "SLACK_WEBHOOK_URL" };
const MAX_CHARS: usize = 3_000;

pub struct Slack;

#[async_trait(?Send)]
impl Service for Slack {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    /// A live webhook refuses a message without text with 400, and posts nothing.
    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        match send(ctx, &json!({})).await {
            Ok(()) | Err(Error::Refused { status: 400, .. }) => Ok("Slack knows the webhook."),
            Err(error) => Err(error),
        }
    }
}

#[async_trait(?Send)]
impl Chat for Slack {
    async fn post(&self, ctx: &Ctx, text: &RichText) -> Result<()> {
        let text = text.within(MAX_CHARS, plain);
        let message = json!({
            // What a notification shows.
            "text": plain(&text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
            "mrkdwn": false,
            "blocks": [{ "type": "rich_text", "elements": Vec::from_iter(text.0.iter().map(block)) }],
            "unfurl_links": false,
            "unfurl_media": false,
        });
        send(ctx, &message).await
    }
}

async fn send(ctx: &Ctx, message: &Value) -> Result<()> {
    let url = ctx.settings.secure_url(API.key)?;
    API.send(ctx, Request::new(Method::Post, url).json(message)?).await.map(drop)
}

fn block(block: &RichBlock) -> Value {
    let holding = |kind: &str, line: &[RichSpan]| json!({ "type": kind, "elements": Vec::from_iter(line.iter().map(span)) });
    match block {
        RichBlock::Line(line) => holding("rich_text_section", line),
        RichBlock::Quote(lines) => {
            holding("rich_text_quote", &lines.join(&RichSpan::Text("\n".into())))
        }
        RichBlock::Code(code) => holding("rich_text_preformatted", &[RichSpan::Text(code.clone())]),
        RichBlock::List(lines) => {
            let items = Vec::from_iter(lines.iter().map(|line| holding("rich_text_section", line)));
            json!({ "type": "rich_text_list", "style": "bullet", "elements": items })
        }
    }
}

fn span(span: &RichSpan) -> Value {
    match span {
        RichSpan::Text(text) => json!({ "type": "text", "text": text }),
        RichSpan::Bold(text) => json!({ "type": "text", "text": text, "style": { "bold": true } }),
        RichSpan::Code(text) => json!({ "type": "text", "text": text, "style": { "code": true } }),
        RichSpan::Link(url) => json!({ "type": "link", "url": url }),
    }
}
