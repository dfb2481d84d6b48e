//! Discord's interactions. `/support` and the button Reply open a form, since a command's options
//! take no line breaks. Only the person who wrote sees our replies.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::platform::{Admission, ChatAction, ChatEvent, Received, SupportPlatform};
use crate::error::{Error, Result};
use crate::handoff::service::clients::discord::message;
use crate::handoff::service::clients::{Service, ServiceApi};
use crate::handoff::support_chats::{ChatPlace, ChatPlatform, DIRECT};
use crate::ports::{Method, Request, Response, encode_component};
use crate::runtime::{Ctx, Task};
use crate::support::reply::{self, ChatButton, SupportReply};
use crate::text::{decode, parse_json};
use crate::time::{MINUTE, Timestamp};

const API: ServiceApi = ServiceApi { name: "Discord", key: "DISCORD_PUBLIC_KEY" };
const EPHEMERAL: u32 = 1 << 6;

/// The kinds of interaction.
const PING: u64 = 1;
const COMMAND: u64 = 2;
const BUTTON: u64 = 3;
const FORM: u64 = 5;

/// The kinds of answer.
const PONG: u8 = 1;
const SHOW_MESSAGE: u8 = 4;
const SHOW_THINKING: u8 = 5;
const SHOW_FORM: u8 = 9;

pub struct DiscordSupport;

#[async_trait(?Send)]
impl Service for DiscordSupport {
    fn api(&self) -> &'static ServiceApi {
        &API
    }

    async fn probe(&self, ctx: &Ctx) -> Result<&'static str> {
        public_key(ctx)
            .map(|_| "The key is well formed. Discord tries it when you save the address.")
    }
}

#[async_trait(?Send)]
impl SupportPlatform for DiscordSupport {
    async fn read(&self, ctx: &Ctx, request: &Request) -> Result<Received> {
        verify(ctx, request).await?;
        let interaction: Value = parse_json(&decode(&request.body)?)?;
        let text =
            |pointer: &str| interaction.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        let action = match interaction["type"].as_u64() {
            Some(PING) => return answer(PONG, Value::Null).map(Received::Answered),
            Some(COMMAND) => text("/data/options/0/value").map(ChatAction::Say),
            Some(BUTTON) => text("/data/custom_id").and_then(|id| ChatAction::of_button(&id)),
            Some(FORM) => text("/data/components/0/component/value").map(ChatAction::Say),
            _ => {
                return Err(Error::Invalid(
                    "Concierge does not use this kind of interaction.".into(),
                ));
            }
        };
        let Some(action) = action else { return answer(SHOW_FORM, form()).map(Received::Answered) };
        let field = |pointer: &str| {
            let value = text(pointer).or_else(|| text(&format!("/member{pointer}")));
            value.ok_or_else(|| Error::Invalid(format!("The interaction has no {pointer}.")))
        };
        let within = text("/guild_id").or_else(|| Some(DIRECT.into()));
        Ok(Received::Event(ChatEvent {
            id: field("/id")?,
            place: ChatPlace {
                platform: ChatPlatform::Discord,
                chat: field("/channel_id")?,
                within,
            },
            person: field("/user/id")?,
            name: field("/user/username")?,
            reply_to: [field("/application_id")?, field("/token")?]
                .map(|it| encode_component(&it))
                .join("/"),
            action,
        }))
    }

    fn acknowledge(&self, _: &ChatEvent, admission: Admission) -> Result<Response> {
        match admission {
            Admission::Queued => answer(SHOW_THINKING, json!({ "flags": EPHEMERAL })),
            Admission::Refused(text) | Admission::Ignored(text) => {
                answer(SHOW_MESSAGE, json!({ "content": text, "flags": EPHEMERAL }))
            }
        }
    }

    fn awaits_reply(&self) -> bool {
        true
    }

    /// The reply takes the place of "thinking", so sending it again does not double it.
    async fn send(&self, task: &Task, _: &str, reply_to: &str, reply: &SupportReply) -> Result<()> {
        let ctx = task.ctx();
        let button = |button: &ChatButton| {
            let style = if matches!(button, ChatButton::File(_)) { 1 } else { 2 };
            json!({ "type": 2, "style": style, "label": button.label(), "custom_id": button.id() })
        };
        let mut message = message(&reply.text);
        if !reply.buttons.is_empty() {
            let row = json!({ "type": 1, "components": Vec::from_iter(reply.buttons.iter().map(button)) });
            message["components"] = json!([row]);
        }
        let base = ctx.settings.secure_url("DISCORD_API_URL")?;
        let url = format!("{base}/webhooks/{reply_to}/messages/@original");
        match API.send(ctx, Request::new(Method::Patch, url).json(&message)?).await {
            // For some seconds after "thinking", Discord may not know the message yet.
            Err(early @ Error::NotFound(_)) if ctx.now().since(task.received_at) < MINUTE => {
                Err(early.doubted())
            }
            // An interaction's token lasts 15 minutes.
            Err(Error::NotFound(_) | Error::Credential { .. }) => Ok(()),
            sent => sent.map(drop),
        }
    }
}

fn public_key(ctx: &Ctx) -> Result<Vec<u8>> {
    let key = hex::decode(ctx.settings.secret(API.key)?).ok().filter(|key| key.len() == 32);
    key.ok_or_else(|| {
        Error::setting(API.key, "must be the application's public key: 64 hexadecimal digits.")
    })
}

/// An old request is refused, since we forget after a day which ones we have had.
async fn verify(ctx: &Ctx, request: &Request) -> Result<()> {
    let key = public_key(ctx)?;
    let header = |name| request.headers.get(name).unwrap_or_default().trim();
    let (time, signature) =
        (header("x-signature-timestamp"), hex::decode(header("x-signature-ed25519")));
    let is_recent =
        time.parse().is_ok_and(|it| ctx.now().since(Timestamp::from_seconds(it)) < 10 * MINUTE);
    let signed = [time.as_bytes(), &request.body].concat();
    if is_recent && ctx.crypto.verify_ed25519(&key, &signed, &signature.unwrap_or_default()).await?
    {
        return Ok(());
    }
    Err(Error::Unauthorized("X-Signature-Ed25519 is missing, wrong or old. DISCORD_PUBLIC_KEY must be this application's.".into()))
}

fn form() -> Value {
    let input = json!({ "type": 4, "custom_id": "text", "style": 2, "required": true });
    let labelled = json!({ "type": 18, "label": "Your message", "description": reply::FORM_HINT, "component": input });
    json!({ "custom_id": "say", "title": "Support", "components": [labelled] })
}

fn answer(kind: u8, data: Value) -> Result<Response> {
    let answer = if data.is_null() {
        json!({ "type": kind })
    } else {
        json!({ "type": kind, "data": data })
    };
    Response::json(200, &answer)
}
