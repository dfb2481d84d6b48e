//! One line of the doctor's answer.

use serde::Serialize;

use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    /// The bot works, with less than it could.
    Warning,
    Error,
}

#[derive(Debug, Serialize)]
pub(super) struct Check {
    name: String,
    status: Status,
    detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

impl Check {
    pub fn is_error(&self) -> bool {
        self.status == Status::Error
    }

    pub fn ok(name: &str, detail: impl ToString) -> Self {
        Self { name: name.into(), status: Status::Ok, detail: detail.to_string(), fix: None }
    }

    pub fn warning(name: &str, detail: impl ToString, fix: impl ToString) -> Self {
        Self { status: Status::Warning, fix: Some(fix.to_string()), ..Self::ok(name, detail) }
    }

    pub fn error(name: &str, detail: impl ToString, fix: impl ToString) -> Self {
        Self { status: Status::Error, ..Self::warning(name, detail, fix) }
    }

    /// `fix` is for an error that does not itself point to a setting or to an outage.
    pub fn failed(name: &str, error: &Error, fix: &str) -> Self {
        let fix = match error {
            Error::Setting { name, .. } | Error::Credential { name, .. } => {
                format!("Set it with `wrangler secret put {name}`, or in .dev.vars.")
            }
            Error::Wait { .. } => "A quota is spent. Work waits, and goes on by itself.".into(),
            _ if error.is_transient() => {
                "Try again later. If it lasts, check the service's address.".into()
            }
            _ => fix.into(),
        };
        Self::error(name, error, fix)
    }
}
