//! Telegram's updates. In a group we read only `/support` and replies to our own messages.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::platform::{Admission, ChatAction, ChatEvent, Received, SupportPlatform};
use crate::error::{Error, Result};
use crate::handoff::service::clients::telegram::{API, call, message};
use crate::handoff::service::clients::{Service, ServiceApi};
use crate::handoff::service::outbox::send_sparingly;
use crate::handoff::support_chats::{ChatMap, ChatPlace, ChatPlatform, DIRECT};
use crate::ports::{Request, Response};
use crate::runtime::router::is_same_secret;
use crate::runtime::{Ctx, Task};
use crate::support::reply::{ChatButton, SupportReply};
use crate::text::{decode, parse_json};

const SECRET: &str = "TELEGRAM_WEBHOOK_SECRET";

pub struct TelegramSupport;

#[async_trait(?Send)]
impl Service for TelegramSupport {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    fn switch(&self) -> &'static str {
        SECRET
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        let url = API.text_at(&call(ctx, "getWebhookInfo", &json!({})).await?, "/result/url")?;
        if !url.ends_with("/support/telegram") {
            return Err(Error::NotFound(
                "The bot's webhook is not set to /support/telegram.".into(),
            ));
        }
        if has_group(ctx) && !offers_command(ctx).await? {
            let problem = "In a group a bare /support reaches only the bot that wrote last. Register \
                           the command with setMyCommands, so that Telegram adds the bot's name.";
            return Err(Error::NotFound(problem.into()));
        }
        Ok("Telegram sends the bot's messages to /support/telegram.")
    }
}

/// A group's id is negative.
fn has_group(ctx: &Ctx) -> bool {
    let chats = ChatMap::of(&ctx.settings).map(|map| map.0).unwrap_or_default();
    chats.iter().any(|chat| chat.platform == ChatPlatform::Telegram && chat.id.starts_with('-'))
}

async fn offers_command(ctx: &Ctx) -> Result<bool> {
    let answer = call(ctx, "getMyCommands", &json!({})).await?;
    Ok(API.list_at(&answer, "/result")?.iter().any(|it| it["command"] == "support"))
}

#[async_trait(?Send)]
impl SupportPlatform for TelegramSupport {
    async fn read(&self, ctx: &Ctx, request: &Request) -> Result<Received> {
        let given = request.headers.get("x-telegram-bot-api-secret-token").unwrap_or_default();
        if !is_same_secret(given, &ctx.settings.secret(SECRET)?) {
            let problem = format!("X-Telegram-Bot-Api-Secret-Token must equal {SECRET}.");
            return Err(Error::Unauthorized(problem));
        }
        let update: Update = parse_json(&decode(&request.body)?)?;
        // A bot's token starts with its id.
        let event =
            update.event(ctx.settings.secret(API.key)?.split(':').next().unwrap_or_default());
        Ok(event.map_or(Received::Answered(Response::empty(204)), Received::Event))
    }

    /// Telegram carries out one method that is named in the answer.
    fn acknowledge(&self, event: &ChatEvent, admission: Admission) -> Result<Response> {
        let method = match (&event.action, admission) {
            (ChatAction::Say(_), Admission::Refused(text)) => {
                json!({ "method": "sendMessage", "chat_id": event.place.chat, "text": text })
            }
            (ChatAction::Say(_), _) => return Ok(Response::empty(204)),
            (_, Admission::Refused(text)) => {
                json!({ "method": "answerCallbackQuery", "callback_query_id": event.id, "text": text })
            }
            _ => json!({ "method": "answerCallbackQuery", "callback_query_id": event.id }),
        };
        Response::json(200, &method)
    }

    async fn send(
        &self,
        task: &Task,
        chat: &str,
        reply_to: &str,
        reply: &SupportReply,
    ) -> Result<()> {
        let buttons = reply.buttons.iter().filter(|button| **button != ChatButton::Write);
        let row: Vec<Value> =
            buttons.map(|it| json!({ "text": it.label(), "callback_data": it.id() })).collect();
        let id: i64 = reply_to.parse().map_err(Error::internal)?;
        let mut message = message(chat, &reply.text);
        message["reply_parameters"] =
            json!({ "message_id": id, "allow_sending_without_reply": true });
        if !row.is_empty() {
            message["reply_markup"] = json!({ "inline_keyboard": [row] });
        }
        let send = async { call(task.ctx(), "sendMessage", &message).await.map(drop) };
        match send_sparingly(task, self, send).await {
            // They have blocked the bot, or it was removed from the group.
            Err(Error::Refused { status: 403, .. }) => Ok(()),
            sent => sent,
        }
    }
}

#[derive(Deserialize)]
struct Update {
    update_id: i64,
    message: Option<Message>,
    callback_query: Option<ButtonPress>,
}

#[derive(Deserialize)]
struct ButtonPress {
    id: String,
    from: User,
    message: Option<Message>,
    data: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    message_id: i64,
    chat: Chat,
    from: Option<User>,
    #[serde(default, alias = "caption")]
    text: String,
    #[serde(default, alias = "caption_entities")]
    entities: Vec<Entity>,
    reply_to_message: Option<Box<Message>>,
}

#[derive(Deserialize)]
struct Chat {
    id: i64,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct User {
    id: i64,
    is_bot: bool,
    first_name: String,
    username: Option<String>,
}

/// Counted in UTF-16 units.
#[derive(Deserialize)]
struct Entity {
    #[serde(rename = "type")]
    kind: String,
    offset: usize,
    length: usize,
}

impl Update {
    /// `None` unless a person meant it for us.
    fn event(self, bot_id: &str) -> Option<ChatEvent> {
        let (id, from, action, message) = match (self.callback_query, self.message) {
            (Some(press), _) => {
                (press.id, press.from, ChatAction::of_button(&press.data?)?, press.message?)
            }
            (None, message) => {
                let mut message = message?;
                let action = ChatAction::Say(message.words_for(bot_id)?);
                (self.update_id.to_string(), message.from.take()?, action, message)
            }
        };
        let within = message.is_direct().then(|| DIRECT.into());
        (!from.is_bot).then(|| ChatEvent {
            id,
            place: ChatPlace {
                platform: ChatPlatform::Telegram,
                chat: message.chat.id.to_string(),
                within,
            },
            person: from.id.to_string(),
            name: from.username.unwrap_or(from.first_name),
            reply_to: message.message_id.to_string(),
            action,
        })
    }
}

impl Message {
    fn is_direct(&self) -> bool {
        self.chat.kind == "private"
    }

    /// Without the command. Empty for `/start` or a picture, which get our help.
    fn words_for(&self, bot_id: &str) -> Option<String> {
        let text = self.markdown();
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
        let replied_to = self.reply_to_message.as_ref().and_then(|message| message.from.as_ref());
        let is_for_us =
            self.is_direct() || replied_to.is_some_and(|it| it.id.to_string() == bot_id);
        match first.split('@').next().unwrap_or_default().to_lowercase().as_str() {
            "/support" => Some(rest.into()),
            "/start" | "/help" => is_for_us.then(String::new),
            _ => is_for_us.then(|| text.clone()),
        }
    }

    /// Telegram takes the backticks off code, and marks its place instead.
    fn markdown(&self) -> String {
        let mut marks = Vec::new();
        for Entity { kind, offset, length } in &self.entities {
            let mark = match kind.as_str() {
                "pre" => "\n```\n",
                "code" => "`",
                _ => continue,
            };
            marks.extend([(*offset, mark), (offset.saturating_add(*length), mark)]);
        }
        marks.sort_by_key(|(at, _)| *at);
        let mut units: Vec<u16> = self.text.encode_utf16().collect();
        for (at, mark) in marks.into_iter().rev() {
            let at = at.min(units.len());
            units.splice(at..at, mark.encode_utf16());
        }
        String::from_utf16_lossy(&units)
    }
}
