//! Web search, through Brave and Stack Overflow. Each is off until its key is set.

mod brave;
mod stack_overflow;

use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::ports::{Http, Request};
use crate::research::Query;
use crate::settings::Settings;
use crate::text::{one_line, read_json, shorten};

const TIMEOUT: Duration = Duration::from_secs(4);
const RESULTS: usize = 5;
const MAX_URL_BYTES: usize = 300;
const MAX_TITLE_CHARS: usize = 150;
/// What could end a Markdown link or an HTML comment.
const UNSAFE_IN_LINKS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'"')
    .add(b'`')
    .add(b'\\')
    .add(b'|');

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    StackOverflow,
    Brave,
}

/// What an engine answered.
#[derive(Debug, Default)]
pub struct Results {
    pub pages: Vec<WebPage>,
    /// How long the engine wants to be left alone.
    pub backoff: Option<Duration>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WebPage {
    pub title: String,
    /// HTTPS, and safe inside a Markdown link.
    pub url: String,
}

impl Engine {
    /// The engines whose key is set.
    pub fn configured(settings: &Settings) -> Vec<Self> {
        let engines = [Self::StackOverflow, Self::Brave].into_iter();
        engines.filter(|engine| settings.get(engine.key_setting()).is_some()).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::StackOverflow => "Stack Overflow",
            Self::Brave => "Brave",
        }
    }

    pub async fn search(
        self,
        settings: &Settings,
        http: &dyn Http,
        query: &Query,
    ) -> Result<Results> {
        let key = settings.secret(self.key_setting())?;
        match self {
            Self::StackOverflow => {
                let request = stack_overflow::request(settings, &key, query)?;
                self.fetch(http, request).await.map(stack_overflow::Answer::results)
            }
            Self::Brave => {
                let request = brave::request(settings, &key, query)?;
                self.fetch(http, request).await.map(brave::Answer::results)
            }
        }
    }

    fn key_setting(self) -> &'static str {
        match self {
            Self::StackOverflow => "STACKOVERFLOW_KEY",
            Self::Brave => "BRAVE_API_KEY",
        }
    }

    /// Errors quote nothing of the exchange, because a key may be in the address.
    async fn fetch<T: DeserializeOwned>(self, http: &dyn Http, request: Request) -> Result<T> {
        let failed = |how: &str| Error::Unavailable(format!("{} {how}.", self.name()));
        let request =
            request.header("accept", "application/json").header("user-agent", "concierge");
        let response = http.send(request, TIMEOUT).await.map_err(|_| failed("did not answer"))?;
        match response.status {
            200 => read_json(&response.body).map_err(|_| failed("sent an unreadable answer")),
            401 | 403 => {
                Err(Error::setting(self.key_setting(), format!("was refused by {}.", self.name())))
            }
            status => Err(failed(&format!("answered {status}"))),
        }
    }
}

impl WebPage {
    /// `None` for an address that we would not link to. `title` is HTML-escaped.
    fn new(title: &str, url: &str) -> Option<Self> {
        let host = url.strip_prefix("https://")?.split(['/', '?', '#']).next()?;
        let is_plain = !host.is_empty()
            && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
        // A link to an issue on GitHub would leave a notice in a stranger's thread.
        let leaves_notice = host.to_ascii_lowercase().trim_start_matches("www.") == "github.com";
        let url = utf8_percent_encode(url, UNSAFE_IN_LINKS).to_string();
        let title = shorten(&one_line(&unescape(title)), MAX_TITLE_CHARS).into_owned();
        (is_plain && !leaves_notice && url.len() <= MAX_URL_BYTES).then_some(Self { title, url })
    }
}

fn unescape(html: &str) -> String {
    let entities = [
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
    ];
    entities
        .iter()
        .fold(html.to_owned(), |text, (entity, character)| text.replace(entity, character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_cannot_end_its_link() {
        let page =
            WebPage::new("&quot;x&quot; &amp;lt;\n y", "https://example.com/a_(b) <c>").unwrap();
        assert_eq!(page.url, "https://example.com/a_%28b%29%20%3Cc%3E");
        assert_eq!(page.title, "\"x\" &lt; y");
    }

    #[test]
    fn only_plain_https_addresses_are_kept() {
        for url in [
            "javascript:x",
            "http://example.com",
            "https://a.example@b.example/",
            "https://github.com/a/b/issues/1",
        ] {
            assert_eq!(WebPage::new("title", url), None, "{url}");
        }
    }
}
