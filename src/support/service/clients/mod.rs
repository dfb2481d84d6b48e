//! The list of platforms. Each is one file that implements [`SupportPlatform`].

mod discord;
mod platform;
mod telegram;

use strum::IntoEnumIterator;

pub use self::platform::{Admission, ChatAction, ChatEvent, Received, SupportPlatform};
use crate::handoff::support_chats::ChatPlatform;
use crate::settings::Settings;

pub fn client(platform: ChatPlatform) -> &'static dyn SupportPlatform {
    match platform {
        ChatPlatform::Discord => &discord::DiscordSupport,
        ChatPlatform::Telegram => &telegram::TelegramSupport,
    }
}

/// Those that the operator has set up.
pub fn platforms(settings: &Settings) -> Vec<ChatPlatform> {
    ChatPlatform::iter().filter(|platform| client(*platform).is_set_up(settings)).collect()
}
