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
    Claude,
    #[strum(serialize = "humans")]
    Human,
    #[strum(serialize = "other_bots")]
    OtherBot,
}

/// Apps that review, by the logins that GraphQL and `gh` give them, which lack `[bot]`.
const OTHER_APPS: [&str; 12] = [
    "amazon-q-developer",
    "codeant-ai",
    "copilot-swe-agent",
    "cubic-dev-ai",
    "devin-ai-integration",
    "ellipsis-dev",
    "gitguardian",
    "github-actions",
    "github-advanced-security",
    "qodo-code-review",
    "qodo-merge-pro",
    "sourcery-ai",
];

/// Bots that report on builds and tickets, and never review.
const REPORTERS: [&str; 14] = [
    "codecov",
    "codecov-commenter",
    "coveralls",
    "sonarqubecloud",
    "sonarcloud",
    "vercel",
    "netlify",
    "cloudflare-workers-and-pages",
    "changeset-bot",
    "dependabot",
    "renovate",
    "claassistant",
    "linear",
    "linear-code",
];

/// Names that bots answer to, and that are not their logins.
const NICKNAMES: [&str; 6] = ["bugbot", "greptileai", "ellipsis", "devin", "jules", "sourcery"];

impl Reviewer {
    /// A bot is known by its exact logins, since anyone can register one that looks like them.
    pub fn of(user: &User) -> Self {
        let login = user.login.as_str();
        // GraphQL and `gh` leave `[bot]` off an App's login, and `gh` gives no type either.
        let may_be_an_app = user.is_bot() || user.kind.is_empty();
        let is_user = |known: &&str| {
            login.eq_ignore_ascii_case(known)
                || may_be_an_app && known.strip_suffix("[bot]") == Some(login)
        };
        let known = Self::iter().find(|it| it.logins().iter().any(is_user));
        let is_bot = || user.is_bot() || lists(&OTHER_APPS, login) || is_reporter(user);
        known.unwrap_or_else(|| if is_bot() { Self::OtherBot } else { Self::Human })
    }

    /// The bot that answers to `name` in a mention or a command.
    pub fn called(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace("bugbot", "cursor");
        let is_called = |it: &Self| name.starts_with(<&str>::from(it));
        Self::iter().filter(|it| it.is_known_bot()).find(is_called)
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
            Self::Claude => &["claude[bot]", "claude"],
            Self::Human | Self::OtherBot => &[],
        }
    }

    /// The comment that makes it review again. Copilot is asked as a person is.
    pub fn order(self) -> Option<&'static str> {
        match self {
            Self::CodeRabbit => Some("@coderabbitai review"),
            Self::Gemini => Some("/gemini review"),
            Self::Cursor => Some("@cursor review"),
            Self::Greptile => Some("@greptileai review"),
            Self::Codex => Some("@codex review"),
            Self::Claude => Some("@claude review"),
            Self::Copilot | Self::Human | Self::OtherBot => None,
        }
    }

    /// Whether it has a name of its own in `?reviewers=`.
    pub(super) fn is_known_bot(self) -> bool {
        !matches!(self, Self::Human | Self::OtherBot)
    }
}

/// The name of a bot that we know, as in `?reviewers=`; anyone else's login.
pub fn name_of(user: &User) -> &str {
    let reviewer = Reviewer::of(user);
    if reviewer.is_known_bot() { reviewer.into() } else { user.login.as_str() }
}

pub fn is_person(user: &User) -> bool {
    Reviewer::of(user) == Reviewer::Human
}

pub fn is_reporter(user: &User) -> bool {
    lists(&REPORTERS, user.login.as_str().trim_end_matches("[bot]"))
}

/// Whether `@name` is a bot's.
pub fn is_bot_name(name: &str) -> bool {
    let is_known = |it: Reviewer| {
        it.is_known_bot() && (name.eq_ignore_ascii_case(it.into()) || lists(it.logins(), name))
    };
    name.ends_with("[bot]")
        || Reviewer::iter().any(is_known)
        || [&OTHER_APPS[..], &REPORTERS, &NICKNAMES].iter().any(|names| lists(names, name))
}

fn lists(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
