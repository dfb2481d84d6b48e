//! A page that a web search found, made safe to link to.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

use crate::text::{one_line, shorten};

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

#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
pub struct WebPage {
    pub title: String,
    /// HTTPS, and safe inside a Markdown link.
    pub url: String,
}

impl WebPage {
    /// `None` for an address that we would not link to. `title` is HTML-escaped.
    pub(super) fn new(title: &str, url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let host = url.domain()?.trim_start_matches("www.").trim_end_matches('.');
        let is_plain = url.scheme() == "https" && url.authority() == url.domain()?;
        // A link to an issue on GitHub would leave a notice in a stranger's thread.
        let leaves_notice = host == "github.com";
        let url = utf8_percent_encode(url.as_str(), UNSAFE_IN_LINKS).to_string();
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
