//! The engines: what each is sent, and how its answer is read.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::WebPage;
use crate::error::{Error, Result};
use crate::ports::{Http, Request, encode_component};
use crate::settings::Settings;
use crate::text::query::SearchQuery;
use crate::text::read_json;

const TIMEOUT: Duration = Duration::from_secs(4);
const RESULTS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Engine {
    #[strum(to_string = "Stack Overflow")]
    StackOverflow,
    Brave,
}

/// What an engine answered.
pub struct WebResults {
    pub pages: Vec<WebPage>,
    /// How long the engine asks us to wait before the next search.
    pub backoff: Option<Duration>,
}

#[derive(Deserialize)]
struct BraveAnswer {
    web: Option<BraveResults>,
}

#[derive(Deserialize)]
struct BraveResults {
    results: Vec<WebPage>,
}

#[derive(Deserialize)]
struct StackOverflowAnswer {
    items: Vec<Question>,
    /// In seconds.
    backoff: Option<u64>,
}

#[derive(Deserialize)]
struct Question {
    question_id: u64,
    title: String,
    is_answered: bool,
}

impl Engine {
    /// The engines whose key is set.
    pub fn configured(settings: &Settings) -> Vec<Self> {
        let engines = [Self::StackOverflow, Self::Brave].into_iter();
        engines.filter(|engine| settings.get(engine.key_setting()).is_some()).collect()
    }

    pub async fn search(
        self,
        settings: &Settings,
        http: &dyn Http,
        query: &SearchQuery,
    ) -> Result<WebResults> {
        let key = settings.secret(self.key_setting())?;
        let words = encode_component(&query.text());
        match self {
            Self::StackOverflow => {
                let base = settings.url("STACKOVERFLOW_API_URL")?;
                let key = encode_component(&key);
                let request = Request::get(format!(
                    "{base}/2.3/search/advanced?site=stackoverflow&sort=relevance&pagesize={RESULTS}&q={words}&key={key}"
                ));
                let StackOverflowAnswer { items, backoff } = self.fetch(http, request).await?;
                let pages = items.iter().filter(|it| it.is_answered).filter_map(|it| {
                    WebPage::new(
                        &it.title,
                        &format!("https://stackoverflow.com/q/{}", it.question_id),
                    )
                });
                Ok(WebResults { pages: pages.collect(), backoff: backoff.map(Duration::from_secs) })
            }
            Self::Brave => {
                let base = settings.url("BRAVE_API_URL")?;
                let url = format!("{base}/res/v1/web/search?q={words}&count={RESULTS}");
                let request = Request::get(url).header("x-subscription-token", key);
                let BraveAnswer { web } = self.fetch(http, request).await?;
                let hits = web.into_iter().flat_map(|web| web.results);
                let pages = hits.filter_map(|hit| WebPage::new(&hit.title, &hit.url));
                Ok(WebResults { pages: pages.collect(), backoff: None })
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
        let failed = |how: &str| Error::Unavailable(format!("{self} {how}."));
        let request =
            request.header("accept", "application/json").header("user-agent", "concierge");
        let response = http.send(request, TIMEOUT).await.map_err(|_| failed("did not answer"))?;
        // Brave answers a wrong key with 422, as it does a wrong query.
        let is_wrong_key = read_json::<Value>(&response.body)
            .is_ok_and(|body| body["error"]["code"] == "SUBSCRIPTION_TOKEN_INVALID");
        match if is_wrong_key { 401 } else { response.status } {
            200 => read_json(&response.body).map_err(|_| failed("sent an unreadable answer")),
            401 | 403 => Err(Error::setting(self.key_setting(), format!("was refused by {self}."))),
            status => Err(failed(&format!("answered {status}"))),
        }
    }
}
