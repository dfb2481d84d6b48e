//! Every setting, with its default. `npm run reference` makes the manual's table of it.

pub struct Setting {
    pub name: &'static str,
    pub default: Option<&'static str>,
    /// In Markdown.
    pub meaning: &'static str,
    /// A secret's value must show in no error.
    pub is_secret: bool,
}

pub const SETTINGS: &[Setting] = &[
    secret("API_TOKEN", "Opens the API and the dashboard"),
    secret("GITHUB_WEBHOOK_SECRET", "Verifies deliveries"),
    plain("GITHUB_APP_ID", "The App"),
    secret("GITHUB_APP_PRIVATE_KEY", "The App's key, in PKCS#1 or PKCS#8"),
    secret("GITHUB_TOKEN", "Used if no App is set"),
    plain("GITHUB_API_URL", "Or `https://HOST/api/v3`, or `https://api.NAME.ghe.com`")
        .or("https://api.github.com"),
    plain("GITHUB_WRITE_INTERVAL_MS", "The gap between writes; 0 turns pacing off").or("1000"),
    plain("ALLOWED_REPOS", "A list of `owner/repo` and `owner/*`. Unset, all are allowed"),
    plain("DRY_RUN", "`true` decides and records, but writes nothing"),
    plain("SUPPORTBOT_USERNAME", "The bot's login. Unset, GitHub is asked"),
    plain("SUPPORTBOT_LEGACY_USERNAMES", "Other logins whose markers are read"),
    plain("OBJECT_LOCATION", "Cloudflare's hint for new objects; `enam` on github.com"),
    plain("OIDC_AUDIENCE", "Of Actions tokens. Unset, the Worker's origin"),
    plain("OIDC_ISSUER", "Of Actions tokens. Unset, GitHub's"),
    plain("WORKERS_AI", "`true` uses Workers AI for chat and embeddings"),
    plain("WORKERS_AI_NEURONS_PER_DAY", "The default is an account's free allocation").or("10000"),
    secret("OPENAI_API_KEY", "Chooses OpenAI, or opens `OPENAI_ENDPOINT`"),
    plain("OPENAI_ENDPOINT", "Another provider with OpenAI's chat API"),
    plain("OPENAI_MODEL", "Replaces the provider's default model"),
    plain("OPENAI_CRITIQUE_MODEL", "Another model of that provider, for the critic"),
    plain("OPENAI_TIMEOUT_MS", "Bounds one call").or("30000"),
    plain("OPENAI_IMAGES", "Whether the model takes images, where its name does not tell"),
    plain("EMBEDDINGS_MODEL", "Turns on search by meaning. A change embeds everything again"),
    plain("EMBEDDINGS_ENDPOINT", "Unset, that of chat. Set it if that is one Azure deployment"),
    secret("EMBEDDINGS_API_KEY", "Unset, `OPENAI_API_KEY` if the host is the same"),
    // The default covers 5,000 issues and 5,000 sections of the greatest length.
    plain("EMBEDDINGS_TOKENS_PER_DAY", "For each repository; then words alone rank").or("4000000"),
    // The default leaves most of the Free plan's daily rows to conversations.
    plain("INDEX_ENTRIES_PER_DAY", "Issues and sections indexed, in all repositories").or("10000"),
    secret("BRAVE_API_KEY", "Turns on web search with Brave"),
    plain("BRAVE_API_URL", "").or("https://api.search.brave.com"),
    secret("STACKOVERFLOW_KEY", "Turns on search of Stack Overflow"),
    plain("STACKOVERFLOW_API_URL", "").or("https://api.stackexchange.com"),
    secret("SLACK_WEBHOOK_URL", "Turns on messages to Slack"),
    secret("DISCORD_WEBHOOK_URL", "Turns on messages to Discord"),
    plain("DISCORD_PUBLIC_KEY", "Turns on support in Discord"),
    plain("DISCORD_API_URL", "").or("https://discord.com/api/v10"),
    plain("TELEGRAM_CHAT_ID", "Turns on messages to that chat"),
    secret("TELEGRAM_WEBHOOK_SECRET", "Turns on support in Telegram. Choose letters and digits"),
    secret("TELEGRAM_BOT_TOKEN", "Needed for both"),
    plain("TELEGRAM_API_URL", "").or("https://api.telegram.org"),
    plain("SUPPORT_CHATS", "Maps support chats to repositories"),
    secret("LINEAR_API_KEY", "Turns on Linear"),
    plain("LINEAR_TEAM_ID", "Required; a UUID"),
    plain("LINEAR_API_URL", "").or("https://api.linear.app/graphql"),
    secret("JIRA_API_TOKEN", "Turns on Jira Cloud"),
    plain("JIRA_EMAIL", "Required; the token's owner"),
    plain("JIRA_PROJECT", "Required; the project's key"),
    plain("JIRA_URL", "Required; the site, or `https://api.atlassian.com/ex/jira/CLOUD_ID`"),
    plain("JIRA_ISSUE_TYPE", "The type must have the field Labels").or("Task"),
    secret("ASANA_TOKEN", "Turns on Asana"),
    plain("ASANA_PROJECT_ID", "Required"),
    plain("ASANA_API_URL", "").or("https://app.asana.com/api/1.0"),
    secret("SENTRY_AUTH_TOKEN", "Turns on Sentry; needs `org:read` and `event:read`"),
    plain("SENTRY_ORG", "Required"),
    plain("SENTRY_URL", "").or("https://sentry.io"),
    secret("DATADOG_API_KEY", "Turns on Datadog"),
    secret("DATADOG_APP_KEY", "Required; must be allowed to read logs"),
    plain("DATADOG_API_URL", "").or("https://api.datadoghq.com"),
];

pub fn find(name: &str) -> Option<&'static Setting> {
    SETTINGS.iter().find(|setting| setting.name == name)
}

const fn plain(name: &'static str, meaning: &'static str) -> Setting {
    Setting { name, default: None, meaning, is_secret: false }
}

const fn secret(name: &'static str, meaning: &'static str) -> Setting {
    Setting { is_secret: true, ..plain(name, meaning) }
}

impl Setting {
    const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }
}
