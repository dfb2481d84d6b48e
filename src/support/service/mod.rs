//! A verified message goes to the object of the person who wrote it, which holds their limits and
//! their drafts. Its reply leaves through the platform's outbox.

mod clients;
mod filing;
mod inbox;
mod outbox;
mod person;
mod turn;

pub use self::clients::{client, platforms};
pub use self::outbox::outbox;
use crate::handoff::support_chats::ChatPlatform::{Discord, Telegram};
use crate::runtime::{Access, CallKind, Feature, Handler, JobKind, Route};

/// The routes are open to the router, because each platform proves itself in its own way.
pub const FEATURE: Feature = Feature {
    routes: &[
        Route::post(
            "/support/discord",
            Handler::Front(|ctx, it| Box::pin(inbox::serve(ctx, it, Discord))),
        )
        .access(Access::Open),
        Route::post(
            "/support/telegram",
            Handler::Front(|ctx, it| Box::pin(inbox::serve(ctx, it, Telegram))),
        )
        .access(Access::Open),
    ],
    calls: &[CallKind::of::<inbox::AdmitEvent>()],
    jobs: &[
        JobKind::of::<turn::TakeChatTurn>(),
        JobKind::of::<person::ForgetPerson>(),
        JobKind::of::<outbox::SendReply>(),
    ],
    ..Feature::NONE
};
