//! Each platform's object for replies, which paces them and shows the operator what fails. It is
//! not the one for notifications, so that neither holds up the other.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clients::{ChatEvent, client};
use crate::error::Result;
use crate::handoff::service::outbox::{pause, paused_until};
use crate::handoff::support_chats::ChatPlatform;
use crate::runtime::{Address, Job, Order, Step, Task};
use crate::support::reply::SupportReply;
use crate::time::DAY;

/// Well within what both take from a bot in all. A busy chat asks for a pause of its own.
const PAUSE: Duration = Duration::from_millis(200);

pub fn outbox(platform: ChatPlatform) -> Address {
    Address::Service(format!("{platform} support"))
}

pub fn order(event: &ChatEvent, reply: SupportReply) -> Order {
    let (platform, chat, reply_to) =
        (event.place.platform, event.place.chat.clone(), event.reply_to.clone());
    let job = SendReply { platform, chat, reply_to, reply };
    Order::new(outbox(platform), &job).in_lane_of(&event.place.chat).once(&event.id)
}

#[derive(Serialize, Deserialize)]
pub struct SendReply {
    platform: ChatPlatform,
    chat: String,
    reply_to: String,
    reply: SupportReply,
}

impl Job for SendReply {
    const KIND: &str = "support.reply";

    async fn run(self, task: &Task) -> Result<Step> {
        let ctx = task.ctx();
        // After a day, the draft that its buttons are for is gone.
        if ctx.settings.dry_run() || ctx.now().since(task.received_at) > DAY {
            return Ok(Step::Done);
        }
        if let Some(until) = paused_until(&task.object)? {
            return Ok(Step::Resume(until));
        }
        client(self.platform).send(task, &self.chat, &self.reply_to, &self.reply).await?;
        pause(&task.object, PAUSE).map(|()| Step::Done)
    }
}
