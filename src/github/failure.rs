//! Reads GitHub's many ways of saying no.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::error::Error;
use crate::ports::{Headers, Request, Response};
use crate::text::{read_json, shorten};
use crate::time::{HOUR, MINUTE, SECOND, Timestamp};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Complaint {
    message: String,
    /// Objects or plain strings.
    errors: Vec<Value>,
}

impl Complaint {
    fn text(&self) -> String {
        let details = self.errors.iter().filter_map(|error| {
            error.as_str().or_else(|| error["message"].as_str()).or_else(|| error["code"].as_str())
        });
        let parts: Vec<&str> = std::iter::once(self.message.as_str()).chain(details).collect();
        shorten(&parts.join(": "), 300).into_owned()
    }

    /// GitHub tells these from a missing permission only in words.
    fn is_read_only(&self) -> bool {
        let message = self.message.to_lowercase();
        message
            .split(|c: char| !c.is_alphabetic())
            .any(|word| matches!(word, "locked" | "archived"))
    }

    fn is_throttling(&self) -> bool {
        let message = self.text().to_lowercase();
        self.errors.iter().any(|error| error["code"] == "abuse")
            || ["rate limit", "secondary rate", "abuse detection", "submitted too quickly"]
                .iter()
                .any(|phrase| message.contains(phrase))
    }
}

pub fn classify(request: &Request, response: &Response, now: Timestamp) -> Error {
    let complaint: Complaint = read_json(&response.body).unwrap_or_default();
    let headers = &response.headers;
    let asked = format!("{} {}", request.method, request.path());
    match response.status {
        429 => rate_limited(headers, now),
        403 if names_a_wait(headers) => rate_limited(headers, now),
        403 | 422 if complaint.is_throttling() => rate_limited(headers, now),
        403 if complaint.is_read_only() => {
            Error::ReadOnly(format!("GitHub refused with 403: {} ({asked})", complaint.text()))
        }
        // The client has renewed its token already.
        401 => Error::Unavailable(format!("GitHub answered 401 to {asked}, with a new token.")),
        404 | 410 => Error::NotFound(format!(
            "GitHub answered {} to {asked}: it is not there, or the bot cannot see it.",
            response.status
        )),
        status @ (408 | 500..) => {
            Error::Unavailable(format!("GitHub answered {status} to {asked}."))
        }
        status => Error::Refused {
            service: "GitHub".into(),
            status,
            message: format!("{} ({asked})", complaint.text()),
        },
    }
}

pub fn rate_limited(headers: &Headers, now: Timestamp) -> Error {
    let seconds = |name: &str| headers.get(name)?.trim().parse::<u32>().ok();
    let after = seconds("retry-after").map(|seconds| now + Duration::from_secs(seconds.into()));
    let reset = if quota_is_spent(headers) { seconds("x-ratelimit-reset") } else { None };
    let reset = reset.map(|seconds| Timestamp::from_seconds(seconds.into()));
    // Clocks differ, and no limit lasts longer than an hour.
    let until = after.or(reset).unwrap_or(now + MINUTE).clamp(now + SECOND, now + HOUR + MINUTE);
    Error::Wait { until, reason: "GitHub's rate limit is reached".into() }
}

pub fn names_a_wait(headers: &Headers) -> bool {
    headers.get("retry-after").is_some() || quota_is_spent(headers)
}

fn quota_is_spent(headers: &Headers) -> bool {
    headers.get("x-ratelimit-remaining") == Some("0")
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp::from_seconds(1000);

    fn check(status: u16, headers: &[(&str, &str)], body: &str) -> Error {
        let response = Response::new(status, "application/json", body);
        let response = headers.iter().fold(response, |r, (name, value)| r.header(name, *value));
        classify(&Request::get("/x"), &response, NOW)
    }

    #[test]
    fn every_kind_of_throttling_says_how_long_to_wait() {
        let spent = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1500")];
        let unspent = [("x-ratelimit-remaining", "9"), ("x-ratelimit-reset", "1500")];
        for (error, seconds) in [
            (check(429, &[("retry-after", "7")], ""), 7),
            (check(403, &spent, "{}"), 500),
            (check(403, &unspent, r#"{"message":"You hit a secondary rate limit"}"#), 60),
            (check(422, &[], r#"{"errors":[{"code":"abuse"}]}"#), 60),
        ] {
            let Error::Wait { until, .. } = error else { panic!("{error}") };
            assert_eq!(until.since(NOW).as_secs(), seconds);
        }
    }

    #[test]
    fn a_lock_is_told_from_a_missing_permission_whatever_the_repository_is_called() {
        let refusal = |message: &str| {
            let response = Response::json(403, &serde_json::json!({ "message": message })).unwrap();
            classify(&Request::get("/repos/acme/locked/issues/1"), &response, NOW)
        };
        assert!(matches!(refusal("Resource not accessible by integration"), Error::Refused { .. }));
        assert!(matches!(refusal("You are blocked"), Error::Refused { .. }));
        assert!(matches!(refusal("Repository was archived so is read-only."), Error::ReadOnly(_)));
    }

    #[test]
    fn a_refusal_keeps_its_details_and_is_not_retried() {
        let error = check(422, &[], r#"{"message":"Invalid","errors":["one",{"message":"two"}]}"#);
        assert_eq!(error.to_string(), "GitHub refused with 422: Invalid: one: two (GET /x)");
        assert!(!error.is_transient());
        assert!(!check(403, &[], r#"{"message":"Locked"}"#).is_transient());
        assert!(check(502, &[], "<html>").is_transient());
    }
}
