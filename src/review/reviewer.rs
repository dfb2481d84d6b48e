//! Who wrote a comment: one of the bots whose markup we know, another bot, or a person.

use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::github::issues::User;

/// Each converts to its name in `?reviewers=`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Reviewer {
    CodeRabbit,
    Copilot,
    Gemini,
    Cursor,
    Greptile,
    Codex,
    #[strum(serialize = "humans")]
    Human,
    #[strum(serialize = "other_bots")]
    OtherBot,
}

impl Reviewer {
    /// A bot is known by its exact logins, since anyone can register one that looks like them.
    pub fn of(user: &User) -> Self {
        let login = user.login.as_str();
        let is_user = |known: &&str| {
            // GraphQL and `gh` leave `[bot]` off an App's login.
            let unsuffixed = known.strip_suffix("[bot]").filter(|_| user.is_bot());
            login.eq_ignore_ascii_case(known) || unsuffixed.is_some_and(|it| it == login)
        };
        let known = Self::iter().find(|it| it.logins().iter().any(is_user));
        known.unwrap_or(if user.is_bot() { Self::OtherBot } else { Self::Human })
    }

    fn logins(self) -> &'static [&'static str] {
        match self {
            Self::CodeRabbit => &["coderabbitai[bot]", "coderabbitai"],
            Self::Copilot => {
                &["Copilot", "copilot-pull-request-reviewer[bot]", "copilot-pull-request-reviewer"]
            }
            Self::Gemini => &["gemini-code-assist[bot]", "gemini-code-assist"],
            Self::Cursor => &["cursor[bot]"],
            Self::Greptile => &["greptile-apps[bot]", "greptile-apps"],
            Self::Codex => &["chatgpt-codex-connector[bot]", "chatgpt-codex-connector"],
            Self::Human | Self::OtherBot => &[],
        }
    }

    /// Whether we know its markup. Anyone else's comment is one finding, as it stands.
    pub(super) fn is_known_bot(self) -> bool {
        !matches!(self, Self::Human | Self::OtherBot)
    }
}
