//! What an account's object told us a moment ago. Asking again would be billed as a request.

use std::time::Duration;

use futures::lock::Mutex;

use crate::error::Result;
use crate::ids::{InstallationId, Login};
use crate::time::{MINUTE, Timestamp};

/// A token is handed out with five minutes or more to live.
const FRESH_FOR: Duration = MINUTE;

/// In an object's memory, or for one invocation of the front Worker.
#[derive(Default)]
pub struct RecentCredentials {
    pub token: Recent<InstallationId, String>,
    pub bot_login: Recent<(), Login>,
}

/// The last answer, with its question and its time. Locked while one is fetched.
pub struct Recent<Q, A>(Mutex<Option<(Q, Timestamp, A)>>);

impl<Q, A> Default for Recent<Q, A> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<Q: PartialEq, A: Clone + PartialEq> Recent<Q, A> {
    /// The kept answer to `question`, unless it is old or `refused`; or else that of `fetch`.
    pub async fn get(
        &self,
        question: Q,
        now: Timestamp,
        refused: Option<&A>,
        fetch: impl Future<Output = Result<A>>,
    ) -> Result<A> {
        let mut last = self.0.lock().await;
        if let Some((asked, at, answer)) = &*last
            && (*asked == question && now.since(*at) < FRESH_FOR && refused != Some(answer))
        {
            return Ok(answer.clone());
        }
        *last = None;
        let answer = fetch.await?;
        *last = Some((question, now, answer.clone()));
        Ok(answer)
    }

    pub async fn forget(&self) {
        *self.0.lock().await = None;
    }
}
