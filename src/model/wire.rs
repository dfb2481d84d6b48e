//! Reads what a Chat Completions server sends back.

use std::time::Duration;

use serde_json::Value;

use super::{Failure, Usage};
use crate::ports::Response;
use crate::text::{read_json, shorten};

const BILLING_CODES: [&str; 5] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
];

/// The answer's JSON text, and what it used.
pub fn read_completion(body: &[u8]) -> (Result<String, Failure>, Usage) {
    let completion: Value = read_json(body).unwrap_or_default();
    let count = |pointer: &str| {
        let tokens = completion.pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
        u32::try_from(tokens).unwrap_or(u32::MAX)
    };
    let usage = Usage {
        input_tokens: count("/usage/prompt_tokens"),
        cached_tokens: count("/usage/prompt_tokens_details/cached_tokens"),
        output_tokens: count("/usage/completion_tokens"),
    };
    let choice = &completion["choices"][0];
    let refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    let result = match (choice["finish_reason"].as_str(), choice["message"]["content"].as_str()) {
        _ if refused => Err(Failure::Refused),
        (Some("content_filter"), _) => Err(Failure::Refused),
        (Some("length"), _) => Err(Failure::CutOff),
        (_, content) => content.and_then(json_object).map(str::to_owned).ok_or(Failure::Malformed),
    };
    (result, usage)
}

/// Servers that do not enforce the schema put a fence or a sentence around the object.
fn json_object(content: &str) -> Option<&str> {
    content.get(content.find('{')?..=content.rfind('}')?)
}

pub fn read_failure(response: &Response) -> Failure {
    let body: Value = read_json(&response.body).unwrap_or_default();
    let error = &body["error"];
    let is = |code: &str| error["code"] == code || error["type"] == code;
    if let Some(code) = BILLING_CODES.into_iter().find(|code| is(code)) {
        return Failure::Billing(code.into());
    }
    match response.status {
        _ if is("content_filter") => Failure::Refused,
        status @ (408 | 409 | 429 | 500..) => Failure::Unavailable(format!("it answered {status}")),
        // The server's own message quotes part of the key.
        status @ 401 => Failure::Rejected { status, message: "check OPENAI_API_KEY".into() },
        status => {
            let message = error["message"].as_str().or(error.as_str()).unwrap_or("no reason given");
            Failure::Rejected { status, message: shorten(message, 200).into_owned() }
        }
    }
}

/// How long to wait before asking again, if that is worth doing.
pub fn retry_wait(response: &Response, default: Duration) -> Option<Duration> {
    if response.is_success() {
        return None;
    }
    let worth_it = match (read_failure(response), response.headers.get("x-should-retry")) {
        (Failure::Billing(_), _) | (_, Some("false")) => false,
        (Failure::Unavailable(_), _) | (_, Some("true")) => true,
        _ => false,
    };
    let header = |name: &str, per_second: f64| {
        let number: f64 = response.headers.get(name)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number / per_second).ok()
    };
    worth_it
        .then(|| header("retry-after-ms", 1000.0).or(header("retry-after", 1.0)).unwrap_or(default))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_finished_answer_counts_but_every_one_is_paid_for() {
        for (message, finish, expected) in [
            (json!({ "content": "```json\n{\"a\":1}\n```" }), "stop", Ok("{\"a\":1}".to_owned())),
            (json!({ "content": null, "refusal": "No." }), "stop", Err(Failure::Refused)),
            (json!({ "content": "{}" }), "content_filter", Err(Failure::Refused)),
            (json!({ "content": "{\"a\":{}" }), "length", Err(Failure::CutOff)),
            (json!({ "content": "} hello" }), "stop", Err(Failure::Malformed)),
        ] {
            let body = json!({
                "choices": [{ "message": message, "finish_reason": finish }],
                "usage": { "prompt_tokens": 5, "completion_tokens": 2 },
            });
            let (result, usage) = read_completion(body.to_string().as_bytes());
            assert_eq!((result, usage.total()), (expected, 7));
        }
    }

    #[test]
    fn a_billing_429_is_never_retried_and_another_is() {
        let wait = |error: Value| {
            let response = Response::json(429, &json!({ "error": error })).unwrap();
            retry_wait(&response.header("retry-after-ms", "250"), Duration::ZERO)
        };
        assert_eq!(wait(json!({ "type": "insufficient_quota" })), None);
        assert_eq!(wait(json!({ "code": "project_spend_limit_exceeded" })), None);
        assert_eq!(
            wait(json!({ "code": "rate_limit_exceeded" })),
            Some(Duration::from_millis(250))
        );
    }
}
