//! What a service is to us, and how its answers become our errors.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::handoff::delivered::TicketAttempt;
use crate::handoff::error_clues::ErrorClues;
use crate::handoff::error_history::ErrorStats;
use crate::handoff::notice::TicketContent;
use crate::handoff::rich_text::RichText;
use crate::handoff::support_chats::ChatMap;
use crate::ports::{Request, Response};
use crate::runtime::Ctx;
use crate::settings::Settings;
use crate::text::redact::redact;
use crate::text::{one_line, read_json, shorten};
use crate::time::{HOUR, MINUTE, SECOND};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Discord refuses any other form, and wants an address first.
const DISCORD_AGENT: &str =
    concat!("DiscordBot (https://workers.cloudflare.com, ", env!("CARGO_PKG_VERSION"), ")");
const MAX_CAUSE_CHARS: usize = 300;

#[async_trait(?Send)]
pub trait Service {
    fn api(&self) -> &'static ServiceApi;

    /// The setting that turns it on.
    fn switch(&self) -> &'static str {
        self.api().key
    }

    fn is_set_up(&self, settings: &Settings) -> bool {
        settings.get(self.switch()).is_some()
    }

    /// Between two deliveries, to stay within its limits.
    fn pause(&self) -> Duration {
        SECOND
    }

    /// Tries the settings without writing anything, and says what that showed.
    async fn probe(&self, ctx: &Ctx) -> Result<&'static str>;
}

#[async_trait(?Send)]
pub trait Chat: Service {
    async fn post(&self, ctx: &Ctx, text: &RichText) -> Result<()>;

    /// Whether the operator has also named this chat for support, so that users read it.
    async fn is_for_support(&self, _ctx: &Ctx, _map: &ChatMap) -> Result<bool> {
        Ok(false)
    }
}

#[async_trait(?Send)]
pub trait Tracker: Service {
    /// The setting that names the project or the team that gets the tickets.
    fn project_setting(&self) -> &'static str;

    /// Gives the new ticket's id.
    async fn create(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<String>;

    /// The id of the ticket that `attempt` made, if it made one.
    async fn find(
        &self,
        ctx: &Ctx,
        attempt: &TicketAttempt,
        content: &TicketContent,
    ) -> Result<Option<String>>;

    /// `Error::NotFound` if the ticket was deleted.
    async fn update(&self, ctx: &Ctx, id: &str, content: &TicketContent) -> Result<()>;
}

#[async_trait(?Send)]
pub(in crate::handoff) trait ErrorLog: Service {
    /// `None` if it does not know the error.
    async fn look_up(&self, ctx: &Ctx, clues: &ErrorClues) -> Result<Option<ErrorStats>>;
}

pub struct ServiceApi {
    pub name: &'static str,
    /// The setting that holds its secret.
    pub key: &'static str,
}

impl ServiceApi {
    /// The JSON of a successful answer, or null if it has none.
    pub async fn send(&self, ctx: &Ctx, request: Request) -> Result<Value> {
        self.read(ctx, &request, &self.exchange(ctx, &request).await?)
    }

    pub fn read(&self, ctx: &Ctx, request: &Request, response: &Response) -> Result<Value> {
        if response.is_success() {
            return Ok(read_json(&response.body).unwrap_or_default());
        }
        Err(self.failure(ctx, request, response))
    }

    /// Its error leaves out the platform's, which may quote a secret address.
    pub async fn exchange(&self, ctx: &Ctx, request: &Request) -> Result<Response> {
        let agent = if self.name == "Discord" { DISCORD_AGENT } else { "concierge" };
        let request = request.clone().header("user-agent", agent);
        let silent = |_| Error::Unavailable(format!("{} did not answer.", self.name));
        ctx.http.send(request, TIMEOUT).await.map_err(silent)
    }

    fn failure(&self, ctx: &Ctx, request: &Request, response: &Response) -> Error {
        let (name, status) = (self.name, response.status);
        let message = self.cause(ctx, request, response);
        match status {
            401 => Error::credential(self.key, &format!("was refused by {name}: {message}")),
            404 | 410 => Error::NotFound(format!("{name} answered {status}: {message}")),
            408 | 500.. => Error::Unavailable(format!("{name} answered {status}.")),
            429 => Error::Wait {
                until: ctx.now() + retry_after(response).unwrap_or(MINUTE).clamp(SECOND, HOUR),
                reason: format!("{name} asked for a pause"),
            },
            _ => Error::Refused { service: name.into(), status, message },
        }
    }

    /// The answer's text, without the secrets of the request, which it may echo.
    fn cause(&self, ctx: &Ctx, request: &Request, response: &Response) -> String {
        // Written anew, JSON loses any escapes that would hide a secret.
        let body = match read_json::<Value>(&response.body) {
            Ok(json) => json.to_string(),
            Err(_) => String::from_utf8_lossy(&response.body).into_owned(),
        };
        let credential = request.headers.get("authorization").and_then(|it| it.rsplit(' ').next());
        let secrets = credential.into_iter().chain([request.path()]).filter(|it| it.len() > 1);
        let body = secrets.fold(body, |body, secret| body.replace(secret, "…"));
        let body = one_line(&ctx.settings.without_secrets(&body));
        redact(&shorten(&body, MAX_CAUSE_CHARS)).into_owned()
    }

    /// The text at `pointer`. An answer without it leaves unclear what the request did.
    pub fn text_at(&self, answer: &Value, pointer: &str) -> Result<String> {
        let text = answer.pointer(pointer).and_then(Value::as_str);
        text.map(Into::into).ok_or_else(|| self.unreadable())
    }

    pub fn list_at<'a>(&self, answer: &'a Value, pointer: &str) -> Result<&'a Vec<Value>> {
        answer.pointer(pointer).and_then(Value::as_array).ok_or_else(|| self.unreadable())
    }

    pub fn unreadable(&self) -> Error {
        Error::Unavailable(format!("{} sent an unreadable answer.", self.name))
    }
}

/// Discord and Telegram say it in the body, the others in a header.
fn retry_after(response: &Response) -> Option<Duration> {
    let body: Value = read_json(&response.body).unwrap_or_default();
    let seconds = (body["retry_after"].as_f64())
        .or_else(|| body["parameters"]["retry_after"].as_f64())
        .or_else(|| response.headers.get("retry-after")?.trim().parse().ok())?;
    Duration::try_from_secs_f64(seconds).ok()
}
