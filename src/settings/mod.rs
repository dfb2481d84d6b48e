//! The operator's settings. Each is read when it is needed, so that a wrong or missing one closes
//! only what depends on it, with an error that names it.

mod table;

use std::time::Duration;

use url::{Host, Url};

use crate::error::{Error, Result};
use crate::ids::{Login, RepoName};
use crate::ports::{encode_component, web_url};

pub use table::{SETTINGS, Setting};

/// A shorter key is a local server's placeholder, such as `ollama`, and a word of its messages.
const MIN_SECRET_BYTES: usize = 8;
/// The regions that Cloudflare takes as a hint for a new object.
const LOCATIONS: [&str; 9] = ["wnam", "enam", "sam", "weur", "eeur", "apac", "oc", "afr", "me"];

type Lookup = dyn Fn(&str) -> Option<String>;

pub struct Settings(Box<Lookup>);

/// Who the bot is to GitHub.
pub enum Credentials {
    App { id: String, private_key: String },
    Token(String),
}

impl Settings {
    pub fn new(lookup: impl Fn(&str) -> Option<String> + 'static) -> Self {
        Self(Box::new(lookup))
    }

    /// Trimmed; a blank one counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        debug_assert!(table::find(name).is_some(), "{name} is missing from the table of settings");
        let value = (self.0)(name)?;
        // PowerShell pipes a secret to wrangler with a byte order mark.
        let value = value.trim_start_matches('\u{FEFF}').trim();
        (!value.is_empty()).then(|| value.to_owned())
    }

    pub fn secret(&self, name: &str) -> Result<String> {
        self.get(name).ok_or_else(|| {
            Error::setting(name, format!("is not set. Set it with `wrangler secret put {name}`."))
        })
    }

    /// The value, or else the default. A setting that has no default is required.
    pub fn value(&self, name: &str) -> Result<String> {
        self.secret(name).or_else(|unset| default(name).map(str::to_owned).ok_or(unset))
    }

    /// `text` without the value of any of our secrets, which a service may echo in an error.
    pub fn without_secrets(&self, text: &str) -> String {
        let secrets = SETTINGS.iter().filter(|it| it.is_secret).filter_map(|it| self.get(it.name));
        secrets
            .filter(|secret| secret.len() >= MIN_SECRET_BYTES)
            .fold(text.into(), |text, secret| {
                text.replace(&secret, "…").replace(&encode_component(&secret), "…")
            })
    }

    pub fn web_url(&self, name: &str, default: &str) -> Result<Url> {
        web_url(self.get(name).as_deref().unwrap_or(default))
            .ok_or_else(|| Error::setting(name, format!("must be an address such as {default}.")))
    }

    /// An address to put a path after, so without a slash at its end.
    pub fn url(&self, name: &str) -> Result<String> {
        self.url_or(name, default(name).unwrap_or_default())
    }

    /// Likewise, where the default depends on other settings.
    pub fn url_or(&self, name: &str, default: &str) -> Result<String> {
        Ok(self.web_url(name, default)?.as_str().trim_end_matches('/').to_owned())
    }

    /// An address that is a secret, or gets one.
    pub fn secure_url(&self, name: &str) -> Result<String> {
        match web_url(&self.value(name)?) {
            Some(url) if url.scheme() == "https" || is_loopback(&url) => {
                Ok(url.as_str().trim_end_matches('/').to_owned())
            }
            _ => Err(Error::setting(name, "must be an https address, or an http one on loopback.")),
        }
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.optional_flag(name)?.unwrap_or(false))
    }

    pub fn optional_flag(&self, name: &str) -> Result<Option<bool>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        parse_flag(&value).map(Some).ok_or_else(|| Error::setting(name, "must be true or false."))
    }

    /// Separated by commas or white space.
    pub fn list(&self, name: &str) -> Vec<String> {
        let value = self.get(name).unwrap_or_default();
        let items = value.split(|c: char| c == ',' || c.is_whitespace());
        items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }

    pub fn webhook_secret(&self) -> Result<String> {
        self.secret("GITHUB_WEBHOOK_SECRET")
    }

    pub fn api_token(&self) -> Result<String> {
        self.secret("API_TOKEN")
    }

    /// The App's, if both kinds are set.
    pub fn credentials(&self) -> Result<Credentials> {
        let app_is_meant =
            self.get("GITHUB_APP_ID").or_else(|| self.get("GITHUB_APP_PRIVATE_KEY")).is_some();
        if app_is_meant {
            let id = self.secret("GITHUB_APP_ID")?;
            return Ok(Credentials::App {
                id,
                private_key: self.secret("GITHUB_APP_PRIVATE_KEY")?,
            });
        }
        self.get("GITHUB_TOKEN").map(Credentials::Token).ok_or_else(|| {
            let problem = "is not set. Set it, or GITHUB_APP_ID with GITHUB_APP_PRIVATE_KEY.";
            Error::setting("GITHUB_TOKEN", problem)
        })
    }

    pub fn github_api_url(&self) -> Result<String> {
        self.url("GITHUB_API_URL")
    }

    /// Where people read GitHub, without a slash at its end.
    pub fn github_web_url(&self) -> Result<String> {
        let api = self.web_url("GITHUB_API_URL", &self.github_api_url()?)?;
        let origin = api.origin().ascii_serialization();
        // An Enterprise Server has its API under a path, and the others on a host of its own.
        Ok(if api.path() == "/" { origin.replacen("://api.", "://", 1) } else { origin })
    }

    /// Where new objects are made. Without a hint that is near whoever first calls one, perhaps
    /// in a country that the model's provider refuses. The default is near github.com.
    pub fn object_location(&self) -> Result<Option<&'static str>> {
        const NAME: &str = "OBJECT_LOCATION";
        let Some(value) = self.get(NAME) else {
            return Ok(self.get("GITHUB_API_URL").is_none().then_some("enam"));
        };
        let known = LOCATIONS.into_iter().find(|location| value.eq_ignore_ascii_case(location));
        let unknown = || Error::setting(NAME, format!("must be one of {}.", LOCATIONS.join(", ")));
        known.map(Some).ok_or_else(unknown)
    }

    pub fn workers_ai_neurons_per_day(&self) -> Result<usize> {
        self.count("WORKERS_AI_NEURONS_PER_DAY")
    }

    /// Zero turns pacing off.
    pub fn write_interval(&self) -> Result<Duration> {
        self.millis("GITHUB_WRITE_INTERVAL_MS")
    }

    pub fn millis(&self, name: &str) -> Result<Duration> {
        let millis = self.value(name)?.parse().map(Duration::from_millis);
        millis.map_err(|_| Error::setting(name, "must be a whole number of milliseconds."))
    }

    /// Issues and sections of documentation, in all repositories together.
    pub fn index_entries_per_day(&self) -> Result<usize> {
        self.count("INDEX_ENTRIES_PER_DAY")
    }

    pub fn embeddings_tokens_per_day(&self) -> Result<usize> {
        self.count("EMBEDDINGS_TOKENS_PER_DAY")
    }

    fn count(&self, name: &str) -> Result<usize> {
        self.value(name)?.parse().map_err(|_| Error::setting(name, "must be a whole number."))
    }

    pub fn bot_login(&self) -> Option<Login> {
        self.get("SUPPORTBOT_USERNAME").map(|name| login(&name))
    }

    pub fn legacy_logins(&self) -> Vec<Login> {
        self.list("SUPPORTBOT_LEGACY_USERNAMES").iter().map(|name| login(name)).collect()
    }

    /// A value that we cannot read counts as true: in doubt, write nothing.
    pub fn dry_run(&self) -> bool {
        self.flag("DRY_RUN").unwrap_or(true)
    }

    pub fn allows(&self, repo: &RepoName) -> bool {
        self.get("ALLOWED_REPOS").is_none() || self.lists(repo)
    }

    /// Whether `ALLOWED_REPOS` is set, and covers `repo`.
    pub fn lists(&self, repo: &RepoName) -> bool {
        self.list("ALLOWED_REPOS").iter().filter_map(|entry| entry.split_once('/')).any(
            |(owner, name)| {
                owner.eq_ignore_ascii_case(repo.owner())
                    && (name == "*" || name.eq_ignore_ascii_case(repo.name()))
            },
        )
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn default(name: &str) -> Option<&'static str> {
    table::find(name)?.default
}

fn login(name: &str) -> Login {
    Login::new(name.trim_start_matches('@'))
}

pub fn parse_flag(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Some(true),
        "false" | "0" | "no" | "off" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &'static str, value: &'static str) -> Settings {
        Settings::new(move |asked| (asked == name).then(|| value.to_owned()))
    }

    #[test]
    fn allowed_repos_takes_owners_and_repositories_in_any_case() {
        let settings = with("ALLOWED_REPOS", " Acme/*,\n other/Tool ");
        let allows = |name: &str| settings.allows(&name.parse().unwrap());
        assert!(allows("acme/anything") && allows("Other/tool"));
        assert!(!allows("other/toolbox") && !allows("acme-evil/anything"));
    }

    #[test]
    fn a_mistyped_setting_never_opens_anything() {
        assert!(!with("ALLOWED_REPOS", "acme").allows(&"acme/app".parse().unwrap()));
        assert!(with("DRY_RUN", "ture").dry_run());
        assert!(with("API_TOKEN", " ").api_token().is_err());
    }

    #[test]
    fn a_secret_goes_over_plain_http_only_on_loopback() {
        let is_taken = |url| with("JIRA_URL", url).secure_url("JIRA_URL").is_ok();
        assert!(
            ["https://a.test/x", "http://127.0.0.1:80/x", "http://localhost"].map(is_taken)
                == [true; 3]
        );
        assert!(
            ["http://a.test", "http://127.0.0.1.a.test", "http://localhost:1@a.test"].map(is_taken)
                == [false; 3]
        );
    }

    #[test]
    fn every_key_and_token_is_removed_by_value() {
        let endings = ["_TOKEN", "_KEY", "_SECRET", "_WEBHOOK_URL"];
        let names = SETTINGS.iter().map(|setting| setting.name);
        let is_secret =
            |name: &&str| endings.iter().any(|it| name.ends_with(it)) && !name.contains("PUBLIC");
        for name in names.filter(is_secret) {
            let text = with(name, "plain words+").without_secrets("plain words+, plain%20words%2B");
            assert_eq!(text, "…, …", "{name}");
        }
    }

    #[test]
    fn objects_are_made_near_github_unless_it_or_the_operator_is_elsewhere() {
        assert_eq!(with("API_TOKEN", "a").object_location(), Ok(Some("enam")));
        assert_eq!(with("GITHUB_API_URL", "https://a.test/api/v3").object_location(), Ok(None));
        assert_eq!(with("OBJECT_LOCATION", "WEUR").object_location(), Ok(Some("weur")));
        assert!(with("OBJECT_LOCATION", "europe").object_location().is_err());
    }

    #[test]
    fn half_an_app_names_the_other_half() {
        let error = with("GITHUB_APP_ID", "7").credentials().err().unwrap();
        assert!(error.to_string().starts_with("GITHUB_APP_PRIVATE_KEY is not set"));
    }
}
