//! Lets a read that must be whole outgrow one invocation's subrequests.
//!
//! A pull request with a thousand answered threads takes over fifty pages. Those past our own
//! allowance are fetched by throwaway objects, each in an invocation of its own.

use std::rc::Rc;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use super::{Address, Call, CallKind, Ctx, Feature, Object};
use crate::error::Result;
use crate::ports::{Http, Method, Request, Response};

pub const FEATURE: Feature = Feature { calls: &[CallKind::of::<Fetch>()], ..Feature::NONE };

/// Left for what the invocation does after the read.
const RESERVE: u32 = 12;

impl Ctx {
    /// This context, for clients that exchange only text and may send more requests than are left.
    pub fn relayed(&self) -> Self {
        self.through(Rc::new(Relay(self.clone())))
    }
}

struct Relay(Ctx);

#[async_trait(?Send)]
impl Http for Relay {
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response> {
        if self.0.subrequests_left() > RESERVE {
            return self.0.http.send(request, timeout).await;
        }
        let content = Content::new(request.headers.iter(), &request.body);
        let fetch =
            Fetch { method: request.method.to_string(), url: request.url, content, timeout };
        let (status, Content { headers, body }) = self.0.call(&Address::Scratch, &fetch).await?;
        Ok(Response { status, headers: headers.into_iter().collect(), body: body.into_bytes() })
    }
}

#[derive(Serialize, Deserialize)]
struct Fetch {
    method: String,
    url: String,
    content: Content,
    timeout: Duration,
}

#[derive(Serialize, Deserialize)]
struct Content {
    headers: Vec<(String, String)>,
    body: String,
}

impl Content {
    fn new<'a>(headers: impl Iterator<Item = (&'a str, &'a str)>, body: &[u8]) -> Self {
        let headers = headers.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Self { headers, body: String::from_utf8_lossy(body).into_owned() }
    }
}

impl Call for Fetch {
    const NAME: &str = "relay.fetch";
    type Reply = (u16, Content);

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let mut request =
            Request::new(Method::parse(&self.method), self.url).body(self.content.body);
        request.headers = self.content.headers.into_iter().collect();
        let response = object.ctx.http.send(request, self.timeout).await?;
        Ok((response.status, Content::new(response.headers.iter(), &response.body)))
    }
}
