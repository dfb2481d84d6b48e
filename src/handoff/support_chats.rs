//! The operator's map from chats to repositories, such as `discord:123=acme/widgets`.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use crate::error::{Error, Result};
use crate::ids::RepoName;
use crate::settings::Settings;

pub const SETTING: &str = "SUPPORT_CHATS";
/// In place of an id: everyone who writes to the bot itself.
pub const DIRECT: &str = "direct";

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter, EnumString,
)]
#[strum(ascii_case_insensitive)]
pub enum ChatPlatform {
    Discord,
    Telegram,
}

/// Where a message was written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChatPlace {
    pub platform: ChatPlatform,
    /// The id of the channel or the chat.
    pub chat: String,
    /// The id of its server, or [`DIRECT`].
    pub within: Option<String>,
}

impl ChatPlace {
    /// As an entry of the map starts.
    pub fn name(&self) -> String {
        format!("{}:{}", self.platform, self.chat).to_lowercase()
    }
}

#[derive(Debug, Clone)]
pub struct ChatMap(pub Vec<MappedChat>);

#[derive(Debug, Clone)]
pub struct MappedChat {
    pub platform: ChatPlatform,
    pub id: String,
    pub repo: RepoName,
}

impl ChatMap {
    pub fn of(settings: &Settings) -> Result<Self> {
        Self::parse(&settings.get(SETTING).unwrap_or_default())
    }

    /// Entries are parted by commas or line breaks.
    fn parse(setting: &str) -> Result<Self> {
        let entries = setting.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty());
        let read = |(number, entry): (usize, &str)| {
            MappedChat::parse(entry).ok_or_else(|| {
                let form = "such as `discord:123=owner/repo` or `telegram:direct=owner/repo`";
                Error::setting(SETTING, format!("takes entries {form}. Entry {number} is not one."))
            })
        };
        (1..).zip(entries).map(read).collect::<Result<_>>().map(Self)
    }

    /// The chat's own entry comes before its server's.
    pub fn find(&self, place: &ChatPlace) -> Option<&MappedChat> {
        let entry =
            |id: &String| self.0.iter().find(|it| it.platform == place.platform && it.id == *id);
        entry(&place.chat).or_else(|| entry(place.within.as_ref()?))
    }
}

impl MappedChat {
    fn parse(entry: &str) -> Option<Self> {
        let (chat, repo) = entry.split_once('=')?;
        let (platform, id) = chat.split_once(':')?;
        let id = Some(id.trim().to_lowercase())
            .filter(|id| id == DIRECT || id.parse::<i128>().is_ok())?;
        Some(Self { platform: platform.trim().parse().ok()?, id, repo: repo.parse().ok()? })
    }

    /// Whether the entry is for this one chat. Only then may a private repository's content go there.
    pub fn names(&self, place: &ChatPlace) -> bool {
        self.id == place.chat
    }
}

#[cfg(test)]
mod tests {
    use super::ChatPlatform::{Discord, Telegram};
    use super::*;

    #[test]
    fn a_chat_has_its_own_entry_or_else_its_servers() {
        let map = "discord:1=a/open, Discord : 2 = a/closed\r\ntelegram:DIRECT=a/open,";
        let map = ChatMap::parse(map).unwrap();
        let find = |platform, chat: &str, within: &str| {
            let place = ChatPlace { platform, chat: chat.into(), within: Some(within.into()) };
            map.find(&place).map(|entry| (entry.repo.name(), entry.names(&place)))
        };
        assert_eq!(find(Discord, "2", "1"), Some(("closed", true)));
        assert_eq!(find(Discord, "3", "1"), Some(("open", false)));
        assert_eq!(find(Telegram, "2", DIRECT), Some(("open", false)));
        assert_eq!(find(Discord, "3", DIRECT), None);
    }

    #[test]
    fn a_wrong_entry_is_named() {
        for wrong in ["slack:1=a/b", "discord:general=a/b", "discord:1=a", "a/b"] {
            let error = ChatMap::parse(&format!("telegram:-1=a/b,{wrong}")).unwrap_err();
            assert!(error.to_string().ends_with("Entry 2 is not one."), "{wrong}");
        }
    }
}
