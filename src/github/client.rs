//! Sends requests to GitHub: credentials, pacing, redirects, paging and errors.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use super::failure;
use crate::error::{Error, Result, optional};
use crate::ports::{Clock, Http, Method, Request, Response, origin_of};
use crate::text::read_json;
use crate::time::Timestamp;

/// GitHub gives up on a request after ten seconds; this leaves its answer time to arrive.
const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REDIRECTS: usize = 3;
/// 4,000 items, which leaves a few of the Free plan's 50 subrequests for everything else.
const MAX_PAGES: usize = 40;
/// A page of long comments can time out at every try, and pass at half the size.
const PAGE_SIZES: [u32; 3] = [100, 50, 25];

/// The credentials behind a client, and the pace that all their users share.
#[async_trait(?Send)]
pub trait Authorization {
    async fn token(&self) -> Result<String>;
    /// GitHub refused `token`. Gives a fresh one, or the error that says whose fault it is.
    async fn renew(&self, token: &str) -> Result<String>;
    /// Returns when it is our turn to write.
    async fn pace(&self) -> Result<()> {
        Ok(())
    }
    /// Tells the others who use these credentials, and gives the time at which to try again.
    async fn hold(&self, throttle: Throttle) -> Timestamp {
        throttle.until
    }
    /// Whether a 404 to `request` is more likely GitHub's fault than the truth, and can be waited
    /// out like an outage.
    fn doubts_not_found(&self, _request: &Request) -> bool {
        false
    }
}

/// GitHub has answered that we ask too much.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Throttle {
    pub until: Timestamp,
    /// GitHub named no time, and `until` is its documented first pause.
    pub is_guess: bool,
    pub is_read: bool,
}

#[derive(Clone)]
pub struct GitHub {
    pub(super) base: String,
    http: Rc<dyn Http>,
    pub(super) clock: Rc<dyn Clock>,
    pub(super) access: Rc<dyn Authorization>,
}

pub struct Page<T> {
    pub items: T,
    /// What to ask for next, if there is more.
    pub next: Option<String>,
}

impl GitHub {
    pub fn new(
        base: String,
        http: Rc<dyn Http>,
        clock: Rc<dyn Clock>,
        access: Rc<dyn Authorization>,
    ) -> Self {
        Self { base, http, clock, access }
    }

    /// For a request to GitHub's web host, which this client does not send.
    pub async fn token(&self) -> Result<String> {
        self.access.token().await
    }

    /// `path` starts with a slash and may have a query.
    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        parse(&self.send(Request::get(path)).await?)
    }

    /// One page of a list. `path` is the first page's, or a page's `next`.
    pub async fn page<T: DeserializeOwned>(&self, path: &str) -> Result<Page<T>> {
        let mut url = with_page_size(&self.resolve(path)?)?;
        let response = loop {
            match (self.send(Request::get(url.as_str())).await, halved(&url)) {
                (Err(Error::Unavailable(_)), Some(smaller)) => url = smaller,
                (response, _) => break response?,
            }
        };
        Ok(Page {
            items: parse(&response)?,
            next: response.headers.get("link").and_then(next_link),
        })
    }

    /// The whole list or an error, never a part.
    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>> {
        let mut items = Vec::new();
        let mut next = path.to_owned();
        for _ in 0..MAX_PAGES {
            let page = self.page::<Vec<T>>(&next).await?;
            items.extend(page.items);
            let Some(url) = page.next else { return Ok(items) };
            next = url;
        }
        Err(Error::TooLarge(format!("GitHub's list at {path} has over {MAX_PAGES} pages.")))
    }

    /// A paced write. After `Error::Unavailable` it may have landed.
    pub async fn write<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        self.pace().await?;
        parse(&self.send(Request::new(method, path).json(body)?).await?)
    }

    /// A paced delete. What is already gone counts as deleted.
    pub async fn delete(&self, path: &str) -> Result<()> {
        self.pace().await?;
        optional(self.send(Request::new(Method::Delete, path)).await).map(drop)
    }

    /// Waits for our turn to write. Call it before a `send` that writes; it lets a caller read
    /// after the wait and right before the write.
    pub async fn pace(&self) -> Result<()> {
        self.access.pace().await
    }

    /// Sends a request whose `url` is a path, or an address on the API's own host, without
    /// pacing. Gives a 2xx or 304 response.
    pub async fn send(&self, request: Request) -> Result<Response> {
        Ok(self.follow(request).await?.0)
    }

    /// A file that GitHub serves from another host, at a signed address. The token stays behind.
    pub(super) async fn download(&self, path: &str) -> Result<Vec<u8>> {
        let request = Request::get(self.resolve(path)?);
        let mut response = self.authorized(&request).await?;
        if let (302, Some(location)) = (response.status, response.headers.get("location")) {
            response = self.http.send(Request::get(location), TIMEOUT).await?;
        }
        if !response.is_success() {
            return Err(failure::classify(&request, &response, self.clock.now()));
        }
        Ok(response.body)
    }

    /// A read of what is as often absent as not, so its 404 is taken at its word.
    pub(super) async fn look_for<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let found = optional(self.follow_once(Request::get(path)).await)?;
        found.map(|(response, _)| parse(&response)).transpose()
    }

    /// `send`, and whether it was redirected. GitHub gives a stray 404 now and then, so only a
    /// second one counts.
    pub(super) async fn follow(&self, request: Request) -> Result<(Response, bool)> {
        match self.follow_once(request.clone()).await {
            Err(Error::NotFound(_)) => self.follow_once(request).await,
            outcome => outcome,
        }
    }

    async fn follow_once(&self, mut request: Request) -> Result<(Response, bool)> {
        for redirects in 0..=MAX_REDIRECTS {
            request.url = self.resolve(&request.url)?;
            let response = self.authorized(&request).await?;
            let is_read = request.method == Method::Get;
            match (response.status, response.headers.get("location")) {
                (200..=299 | 304, _) => return Ok((response, redirects > 0)),
                (307 | 308, Some(location)) => request.url = location.to_owned(),
                (301 | 302, Some(location)) if is_read => request.url = location.to_owned(),
                // A write is sent on with 307 after a rename. This is a transfer.
                (301 | 302, _) => {
                    return Err(Error::NotFound(format!("{} has moved.", request.path())));
                }
                _ => return Err(self.failure(&request, &response).await),
            }
        }
        Err(Error::Unavailable(format!("GitHub keeps redirecting {}.", request.path())))
    }

    async fn failure(&self, request: &Request, response: &Response) -> Error {
        // Searches have limits of their own, which say nothing of other requests.
        let is_search = request.url.starts_with(&format!("{}/search/", self.base));
        match failure::classify(request, response, self.clock.now()) {
            Error::Wait { until, reason } if !is_search => {
                let is_guess = !failure::names_a_wait(&response.headers);
                let throttle = Throttle { until, is_guess, is_read: request.method == Method::Get };
                Error::Wait { until: self.access.hold(throttle).await, reason }
            }
            Error::NotFound(cause)
                if response.status == 404 && self.access.doubts_not_found(request) =>
            {
                Error::Unavailable(cause)
            }
            other => other,
        }
    }

    async fn authorized(&self, request: &Request) -> Result<Response> {
        let token = self.access.token().await?;
        let response = self.http.send(with_headers(request, &token), TIMEOUT).await?;
        if response.status != 401 {
            return Ok(response);
        }
        let token = self.access.renew(&token).await?;
        self.http.send(with_headers(request, &token), TIMEOUT).await
    }

    /// The token goes to the API's host and nowhere else, whatever a header points to.
    fn resolve(&self, target: &str) -> Result<String> {
        if target.starts_with('/') {
            return Ok(format!("{}{target}", self.base));
        }
        if origin_of(target) == origin_of(&self.base) {
            return Ok(target.to_owned());
        }
        let problem = format!("is not where GitHub points us, which is {}.", origin_of(target));
        Err(Error::setting("GITHUB_API_URL", problem))
    }
}

/// Reads a response's JSON; an empty body reads as `null`.
pub fn parse<T: DeserializeOwned>(response: &Response) -> Result<T> {
    read_json(if response.body.is_empty() { b"null" } else { &response.body }).map_err(|error| {
        // Serde's message may quote the text, which could hold a secret.
        let (line, column) = (error.line(), error.column());
        Error::Unavailable(format!(
            "GitHub's answer is unreadable at line {line}, column {column}."
        ))
    })
}

fn with_headers(request: &Request, token: &str) -> Request {
    let accept = request.headers.get("accept").unwrap_or("application/vnd.github+json");
    request
        .clone()
        .header("accept", accept)
        .header("authorization", format!("Bearer {token}"))
        .header("user-agent", concat!("concierge/", env!("CARGO_PKG_VERSION")))
        .header("x-github-api-version", "2022-11-28")
}

fn with_page_size(address: &str) -> Result<Url> {
    let mut url = Url::parse(address).map_err(Error::internal)?;
    if number_in(&url, "per_page").is_none() {
        url.query_pairs_mut().append_pair("per_page", &PAGE_SIZES[0].to_string());
    }
    Ok(url)
}

/// The first half of the page at `url`. Its `next` link leads on to the second.
fn halved(url: &Url) -> Option<Url> {
    let size = number_in(url, "per_page")? / 2;
    if !PAGE_SIZES.contains(&size) {
        return None;
    }
    let page = number_in(url, "page").map(|page| page.saturating_mul(2).saturating_sub(1));
    let mut smaller = url.clone();
    (smaller.query_pairs_mut().clear())
        .extend_pairs(url.query_pairs().filter(|(name, _)| name != "page" && name != "per_page"))
        .append_pair("per_page", &size.to_string())
        .extend_pairs(page.map(|page| ("page", page.to_string())));
    Some(smaller)
}

fn number_in(url: &Url, parameter: &str) -> Option<u32> {
    url.query_pairs().find(|(name, _)| name == parameter)?.1.parse().ok()
}

fn next_link(header: &str) -> Option<String> {
    let is_next = |parameter: &str| {
        let relations = parameter.trim_start().strip_prefix("rel=").unwrap_or_default();
        relations.trim_start_matches('"').split(['"', ',', ' ']).next() == Some("next")
    };
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    let (url, _) = links.find(|(_, parameters)| parameters.split(';').any(is_next))?;
    Some(url.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_next_page_among_the_links() {
        let header = r#"<https://h/a?labels=x,y&page=1>; rel="prev", <https://h/a?labels=x,y&page=3>; rel="next""#;
        assert_eq!(next_link(header).unwrap(), "https://h/a?labels=x,y&page=3");
        assert_eq!(next_link("<https://h/a?page=2>;rel=next").unwrap(), "https://h/a?page=2");
        assert_eq!(next_link("<2>; rel=next, <9>; rel=last").unwrap(), "2");
        assert_eq!(next_link(r#"<2>; type="x"; rel="next last""#).unwrap(), "2");
        assert_eq!(next_link(r#"<https://h/a?page=1>; rel="first""#), None);
        assert_eq!(next_link(r#"<2>; rel="nextish""#), None);
    }
}
