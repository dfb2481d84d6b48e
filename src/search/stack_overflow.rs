//! Stack Overflow's search, for questions that have an answer.

use std::time::Duration;

use serde::Deserialize;

use super::{RESULTS, Results, WebPage};
use crate::error::Result;
use crate::ports::{Request, encode_component};
use crate::research::Query;
use crate::settings::Settings;

pub fn request(settings: &Settings, key: &str, query: &Query) -> Result<Request> {
    let base = settings.url("STACKOVERFLOW_API_URL", "https://api.stackexchange.com")?;
    let (words, key) = (encode_component(&query.text()), encode_component(key));
    Ok(Request::get(format!(
        "{base}/2.3/search/advanced?site=stackoverflow&sort=relevance&pagesize={RESULTS}&q={words}&key={key}"
    )))
}

#[derive(Deserialize)]
pub struct Answer {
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

impl Answer {
    pub fn results(self) -> Results {
        let page = |question: &Question| {
            WebPage::new(
                &question.title,
                &format!("https://stackoverflow.com/q/{}", question.question_id),
            )
        };
        let pages =
            self.items.iter().filter(|question| question.is_answered).filter_map(page).collect();
        Results { pages, backoff: self.backoff.map(Duration::from_secs) }
    }
}
