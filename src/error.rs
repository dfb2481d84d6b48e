//! The one error type, sorted by who has to act: the caller, the operator or the queue.

use serde::{Deserialize, Serialize};

use crate::time::Timestamp;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Serializable, so that it keeps its meaning on the way out of another object.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    /// The caller's input is wrong; the text says how to mend it.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Unauthorized(String),
    #[error("{0}")]
    Forbidden(String),
    /// Never there, deleted, or out of our reach: GitHub does not always say which.
    #[error("{0}")]
    NotFound(String),
    /// The operator has to set or mend a setting.
    #[error("{name} {problem}")]
    Setting { name: String, problem: String },
    /// A service turned down the credential in a setting. It may be wrong, but services also do
    /// this when they are failing.
    #[error("{name} {problem}")]
    Credential { name: String, problem: String },
    /// The issue is locked, or its repository is archived.
    #[error("{0}")]
    ReadOnly(String),
    /// A service understood the request and did not carry it out. Asking again will not help.
    #[error("{service} refused with {status}: {message}")]
    Refused { service: String, status: u16, message: String },
    /// Nothing was done, and nothing is wrong: come back at `until`.
    #[error("{reason}; try again at {until}")]
    Wait { until: Timestamp, reason: String },
    /// A service failed or did not answer. If the request was a write, it may have landed.
    #[error("{0}")]
    Unavailable(String),
    /// Our own fault, or our storage's.
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn setting(name: &str, problem: impl Into<String>) -> Self {
        Self::Setting { name: name.to_owned(), problem: problem.into() }
    }

    pub fn credential(name: &str, problem: &str) -> Self {
        Self::Credential { name: name.to_owned(), problem: problem.to_owned() }
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// Takes "not found" for an outage, where what was asked for should be there.
    #[must_use]
    pub fn doubted(self) -> Self {
        if let Self::NotFound(cause) = self { Self::Unavailable(cause) } else { self }
    }

    /// Whether the same request may succeed later with nobody changing anything.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Wait { .. } | Self::Unavailable(_) | Self::Internal(_) | Self::Credential { .. }
        )
    }

    /// The HTTP status with which our own routes report this error.
    pub fn status(&self) -> u16 {
        match self {
            Self::Invalid(_) => 400,
            Self::Unauthorized(_) => 401,
            Self::Forbidden(_) => 403,
            Self::NotFound(_) => 404,
            Self::TooLarge(_) => 413,
            Self::Wait { .. } => 429,
            Self::Internal(_) => 500,
            Self::Refused { .. } | Self::ReadOnly(_) | Self::Unavailable(_) => 502,
            Self::Setting { .. } | Self::Credential { .. } => 503,
        }
    }
}

/// Turns "not found" into `None`, for things that may well be absent.
pub fn optional<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::NotFound(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
