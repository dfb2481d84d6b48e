//! Telegram, through a bot.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::api::{Chat, Service, ServiceApi};
use crate::error::Result;
use crate::handoff::markup::html;
use crate::handoff::rich_text::RichText;
use crate::handoff::support_chats::{ChatMap, ChatPlace, ChatPlatform};
use crate::ports::{Method, Request};
use crate::runtime::Ctx;

pub const API: ServiceApi = ServiceApi { name: "Telegram", key: "TELEGRAM_BOT_TOKEN" };
const CHAT: &str = "TELEGRAM_CHAT_ID";
const MAX_CHARS: usize = 4_096;

pub struct Telegram;

#[async_trait(?Send)]
impl Service for Telegram {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    fn switch(&self) -> &'static str {
        CHAT
    }

    /// A group takes 20 messages a minute.
    fn pause(&self) -> Duration {
        Duration::from_secs(3)
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        chat(ctx).await?;
        Ok("The bot can see the chat.")
    }
}

#[async_trait(?Send)]
impl Chat for Telegram {
    async fn post(&self, ctx: &Ctx, text: &RichText) -> Result<()> {
        call(ctx, "sendMessage", &message(&ctx.settings.secret(CHAT)?, text)).await.map(drop)
    }

    /// The setting may hold the chat's name, and the map holds ids. Only one person reads a direct
    /// chat, so that counts only by its own entry.
    async fn is_for_support(&self, ctx: &Ctx, map: &ChatMap) -> Result<bool> {
        let id = chat(ctx).await?["result"]["id"].as_i64().ok_or_else(|| API.unreadable())?;
        let place =
            ChatPlace { platform: ChatPlatform::Telegram, chat: id.to_string(), within: None };
        Ok(map.find(&place).is_some())
    }
}

async fn chat(ctx: &Ctx) -> Result<Value> {
    call(ctx, "getChat", &json!({ "chat_id": ctx.settings.secret(CHAT)? })).await
}

pub fn message(chat: &str, text: &RichText) -> Value {
    let render = |text: &RichText| html(text, false);
    json!({
        "chat_id": chat,
        "text": render(&text.within(MAX_CHARS, render)),
        "parse_mode": "HTML",
        "link_preview_options": { "is_disabled": true },
    })
}

pub async fn call(ctx: &Ctx, method: &str, parameters: &Value) -> Result<Value> {
    let base = ctx.settings.secure_url("TELEGRAM_API_URL")?;
    let url = format!("{base}/bot{}/{method}", ctx.settings.secret(API.key)?);
    API.send(ctx, Request::new(Method::Post, url).json(parameters)?).await
}
