//! Takes a verified event in, or turns it away, within the seconds that a platform waits.

use serde::{Deserialize, Serialize};

use super::clients::{Admission, ChatEvent, Received, client};
use super::person::{self, ForgetPerson, MESSAGES, WARNINGS};
use super::turn::TakeChatTurn;
use crate::error::Result;
use crate::handoff::support_chats::{ChatMap, ChatPlatform};
use crate::ports::Response;
use crate::runtime::{Call, Ctx, Incoming, Object, Order};
use crate::support::reply;

pub async fn serve(ctx: Ctx, incoming: Incoming, platform: ChatPlatform) -> Result<Response> {
    let client = client(platform);
    match client.read(&ctx, &incoming.request).await? {
        Received::Answered(response) => Ok(response),
        Received::Event(event) => client.acknowledge(&event, admit(&ctx, &event).await?),
    }
}

async fn admit(ctx: &Ctx, event: &ChatEvent) -> Result<Admission> {
    if ctx.settings.dry_run() {
        return Ok(Admission::Ignored(reply::SWITCHED_OFF.into()));
    }
    if ChatMap::of(&ctx.settings)?.find(&event.place).is_none() {
        return Ok(Admission::Refused(format!("{} {}", reply::UNMAPPED, event.place.name())));
    }
    ctx.call(&person::address(event), &AdmitEvent(event.clone())).await
}

#[derive(Serialize, Deserialize)]
pub struct AdmitEvent(ChatEvent);

impl Call for AdmitEvent {
    const NAME: &str = "support.admit";
    type Reply = Admission;

    async fn run(self, object: &Object) -> Result<Admission> {
        let id = self.0.id.clone();
        if !MESSAGES.take(object, &id)? {
            let tell =
                if WARNINGS.take(object, &id)? { Admission::Refused } else { Admission::Ignored };
            return Ok(tell(reply::TOO_MANY_MESSAGES.into()));
        }
        object.enqueue(ForgetPerson::order(object)).await?;
        object.enqueue(Order::new(object.address.clone(), &TakeChatTurn(self.0)).once(&id)).await?;
        Ok(Admission::Queued)
    }
}
