//! Brave's web search.

use serde::Deserialize;

use super::{RESULTS, Results, WebPage};
use crate::error::Result;
use crate::ports::{Request, encode_component};
use crate::research::Query;
use crate::settings::Settings;

pub fn request(settings: &Settings, key: &str, query: &Query) -> Result<Request> {
    let base = settings.url("BRAVE_API_URL", "https://api.search.brave.com")?;
    let url =
        format!("{base}/res/v1/web/search?q={}&count={RESULTS}", encode_component(&query.text()));
    Ok(Request::get(url).header("x-subscription-token", key))
}

#[derive(Deserialize)]
pub struct Answer {
    web: Option<Web>,
}

#[derive(Deserialize)]
struct Web {
    results: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    title: String,
    url: String,
}

impl Answer {
    pub fn results(self) -> Results {
        let hits = self.web.into_iter().flat_map(|web| web.results);
        Results {
            pages: hits.filter_map(|hit| WebPage::new(&hit.title, &hit.url)).collect(),
            backoff: None,
        }
    }
}
