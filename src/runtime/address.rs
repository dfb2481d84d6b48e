//! Which object holds what.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::ids::{InstallationId, Repo, ThreadRef};
use crate::ports::{Crypto, ObjectClass, ObjectName, Request};

/// Every request to an object says whom it is for, since an object cannot read its own name.
pub(super) const HEADER: &str = "x-concierge-address";
/// Names the call, in a request that is not for a route.
pub(super) const CALL_HEADER: &str = "x-concierge-call";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Address {
    /// One issue or pull request: its queue, its plan in flight, its records.
    Thread(ThreadRef),
    /// What a repository's threads share.
    Repository(Repo),
    /// Credentials and write pacing: an installation's, or with `None` the token's or the App's.
    Account(Option<InstallationId>),
    /// The list of repositories. There is one, so it stays off the webhook's path.
    Directory,
    /// What belongs to an outside service, such as its queue. It shares the directory's class.
    Service(String),
    /// Stores nothing; it is there for its CPU allowance.
    Scratch,
}

impl Address {
    pub fn thread(thread: &ThreadRef) -> Self {
        Self::Thread(thread.clone())
    }

    pub fn repository(repo: &Repo) -> Self {
        Self::Repository(repo.clone())
    }

    pub fn as_thread(&self) -> Result<&ThreadRef> {
        match self {
            Self::Thread(thread) => Ok(thread),
            _ => Err(Error::internal("This needs a thread's object.")),
        }
    }

    /// The repository of a thread's or a repository's object.
    pub fn as_repo(&self) -> Result<&Repo> {
        match self {
            Self::Thread(ThreadRef { repo, .. }) | Self::Repository(repo) => Ok(repo),
            _ => Err(Error::internal("This needs a thread's or a repository's object.")),
        }
    }

    /// Made of ids, so that a rename keeps the object. Stored data hangs on these names.
    pub fn name(&self) -> ObjectName {
        let (class, name) = match self {
            Self::Thread(thread) => {
                (ObjectClass::Thread, format!("{}#{}", thread.repo.id, thread.number))
            }
            Self::Repository(repo) => (ObjectClass::Repository, repo.id.to_string()),
            Self::Account(Some(installation)) => (ObjectClass::Account, installation.to_string()),
            Self::Account(None) => (ObjectClass::Account, "root".into()),
            Self::Directory => (ObjectClass::Directory, "root".into()),
            Self::Service(name) => (ObjectClass::Directory, format!("service {name}")),
            Self::Scratch => (ObjectClass::Scratch, String::new()),
        };
        ObjectName { class, name }
    }

    /// The object to send `request` to, and `request` as that object expects it.
    pub(super) fn envelope(
        &self,
        crypto: &dyn Crypto,
        mut request: Request,
    ) -> Result<(ObjectName, Request)> {
        let mut name = self.name();
        if *self == Self::Scratch {
            // A new one each time, so that heavy requests do not wait for each other.
            name.name = hex::encode(crypto.random()?);
        }
        request.headers.remove(CALL_HEADER);
        Ok((name, request.header(HEADER, serde_json::to_string(self).map_err(Error::internal)?)))
    }
}
