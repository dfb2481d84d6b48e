//! What a chat platform is to us, and what a person did there, in one shape for all of them.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::handoff::service::clients::Service;
use crate::handoff::support_chats::ChatPlace;
use crate::ports::{Request, Response};
use crate::runtime::{Ctx, Task};
use crate::support::reply::SupportReply;

#[async_trait(?Send)]
pub trait SupportPlatform: Service {
    /// Verifies that the platform sent `request`, and only then reads it.
    async fn read(&self, ctx: &Ctx, request: &Request) -> Result<Received>;

    /// The answer to the request that brought `event`.
    fn acknowledge(&self, event: &ChatEvent, admission: Admission) -> Result<Response>;

    /// Whether the person is shown that we are at work until a reply comes.
    fn awaits_reply(&self) -> bool {
        false
    }

    /// It succeeds also if the person can no longer be reached, which no operator could mend.
    async fn send(
        &self,
        task: &Task,
        chat: &str,
        reply_to: &str,
        reply: &SupportReply,
    ) -> Result<()>;
}

pub enum Received {
    Event(ChatEvent),
    /// It needs nothing but this answer.
    Answered(Response),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChatEvent {
    /// The same when the platform sends it again.
    pub id: String,
    pub place: ChatPlace,
    /// Their id on the platform.
    pub person: String,
    pub name: String,
    /// What the platform needs to place our reply.
    pub reply_to: String,
    pub action: ChatAction,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum ChatAction {
    Say(String),
    /// With the revision of the draft that the button came with.
    File(String),
    Discard(String),
}

#[derive(Serialize, Deserialize)]
pub enum Admission {
    /// A reply will follow.
    Queued,
    /// With what to tell them in the acknowledgement, which costs us no request.
    Refused(String),
    /// The same, but only where the platform insists on an answer.
    Ignored(String),
}

impl ChatAction {
    /// `None` for a button that changes no draft.
    pub fn of_button(id: &str) -> Option<Self> {
        match id.split_once(' ')? {
            ("file", revision) => Some(Self::File(revision.into())),
            ("discard", revision) => Some(Self::Discard(revision.into())),
            _ => None,
        }
    }
}
