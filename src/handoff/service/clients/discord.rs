//! Discord, through a channel's webhook.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use url::Url;

use super::api::{Chat, Service, ServiceApi};
use crate::error::{Error, Result};
use crate::handoff::markup::markdown;
use crate::handoff::rich_text::RichText;
use crate::handoff::support_chats::{ChatMap, ChatPlace, ChatPlatform};
use crate::ports::{Method, Request};
use crate::runtime::Ctx;

const API: ServiceApi = ServiceApi { name: "Discord", key: "DISCORD_WEBHOOK_URL" };
const MAX_CHARS: usize = 2_000;
const SUPPRESS_EMBEDS: u32 = 1 << 2;

pub struct Discord;

#[async_trait(?Send)]
impl Service for Discord {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    /// A channel takes 30 messages a minute from webhooks.
    fn pause(&self) -> Duration {
        Duration::from_secs(2)
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        webhook(ctx).await?;
        Ok("Discord knows the webhook.")
    }
}

#[async_trait(?Send)]
impl Chat for Discord {
    async fn post(&self, ctx: &Ctx, text: &RichText) -> Result<()> {
        let url = ctx.settings.secure_url(API.key)?;
        // Without `wait`, Discord reports success for a message that it drops.
        let url = Url::parse_with_params(&url, [("wait", "true")]).map_err(Error::internal)?;
        API.send(ctx, Request::new(Method::Post, url).json(&message(text))?).await.map(drop)
    }

    async fn is_for_support(&self, ctx: &Ctx, map: &ChatMap) -> Result<bool> {
        let webhook = webhook(ctx).await?;
        let (chat, within) =
            (API.text_at(&webhook, "/channel_id")?, API.text_at(&webhook, "/guild_id"));
        let place = ChatPlace { platform: ChatPlatform::Discord, chat, within: within.ok() };
        Ok(map.find(&place).is_some())
    }
}

async fn webhook(ctx: &Ctx) -> Result<Value> {
    API.send(ctx, Request::get(ctx.settings.secure_url(API.key)?)).await
}

pub fn message(text: &RichText) -> Value {
    let render = |text: &RichText| markdown(text, "\n");
    json!({
        "content": render(&text.within(MAX_CHARS, render)),
        "allowed_mentions": { "parse": [] },
        "flags": SUPPRESS_EMBEDS,
    })
}
