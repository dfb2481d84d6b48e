//! Reads what a Chat Completions server sends back.

use std::time::Duration;

use serde_json::{Value, json};

use super::usage::Usage;
use crate::ports::Response;
use crate::settings::Settings;
use crate::text::redact::redact;
use crate::text::{read_json, shorten};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelFailure {
    #[error("the model is unavailable: {0}")]
    Unavailable(String),
    #[error("the model's account is out of credit or over its limit ({0})")]
    Billing(String),
    #[error("the model's server rejected the request with {status}: {message}")]
    Rejected { status: u16, message: String },
    #[error("the server's answer is not a chat completion")]
    NoCompletion,
    #[error("the model refused to answer")]
    Refused,
    #[error("the model's answer was cut off")]
    CutOff,
    #[error("the model's answer does not fit the schema")]
    Malformed,
}

const BILLING_CODES: [&str; 5] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
];
/// Workers AI's codes for a spent daily allocation.
const ALLOCATION_SPENT: [u64; 2] = [3036, 4006];

const USUAL_WAIT: Duration = Duration::from_millis(500);

/// Braces in the words before the answer.
const MAX_FALSE_STARTS: usize = 8;

/// The answer's JSON, and what it used.
pub fn read_completion(body: &[u8]) -> (Result<Value, ModelFailure>, Usage) {
    let completion: Value = read_json(body).unwrap_or_default();
    let choice = &completion["choices"][0];
    let refused = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    let result = match (choice["finish_reason"].as_str(), &choice["message"]["content"]) {
        _ if choice.is_null() => Err(ModelFailure::NoCompletion),
        _ if refused => Err(ModelFailure::Refused),
        (Some("content_filter"), _) => Err(ModelFailure::Refused),
        (Some("length"), _) => Err(ModelFailure::CutOff),
        (_, Value::String(content)) => json_object(content).ok_or(ModelFailure::Malformed),
        // Workers AI parses the answer itself.
        (_, content @ Value::Object(_)) => Ok(content.clone()),
        _ => Err(ModelFailure::Malformed),
    };
    (result, read_usage(&completion["usage"]))
}

/// `None` where the server counted nothing.
pub fn counted_usage(body: &[u8]) -> Option<Usage> {
    Some(read_usage(&read_json::<Value>(body).ok()?["usage"])).filter(|usage| usage.total() > 0)
}

fn read_usage(usage: &Value) -> Usage {
    let count = |tokens: &Value| u32::try_from(tokens.as_u64().unwrap_or(0)).unwrap_or(u32::MAX);
    let input_tokens = count(&usage["prompt_tokens"]);
    // Gemini counts its thinking in the total alone.
    let rest = count(&usage["total_tokens"]).saturating_sub(input_tokens);
    Usage {
        input_tokens,
        cached_tokens: count(&usage["prompt_tokens_details"]["cached_tokens"]),
        cache_write_tokens: count(&usage["prompt_tokens_details"]["cache_write_tokens"]),
        output_tokens: count(&usage["completion_tokens"]).max(rest),
    }
}

/// Servers that do not enforce the schema put thoughts, a fence or a sentence around the object.
fn json_object(content: &str) -> Option<Value> {
    let at_start = |text: &str| serde_json::Deserializer::from_str(text).into_iter().next()?.ok();
    // A chat template may have written the opening `<think>`.
    let answer = match content.split_once("</think>") {
        Some((_, answer)) if !content.trim_start().starts_with('{') => answer,
        _ => content,
    };
    let mut starts = answer.match_indices('{').take(MAX_FALSE_STARTS);
    starts.find_map(|(at, _)| at_start(answer.get(at..)?))
}

/// OpenRouter reports a fault that comes in mid-answer with status 200.
pub fn is_failure(response: &Response) -> bool {
    !response.is_success() || !read_error(response).is_null()
}

/// Gemini wraps its error in an array, Cloudflare has a list of them, and servers built on FastAPI
/// say `detail`. The binding to Workers AI has a shape of its own.
fn read_error(response: &Response) -> Value {
    let body: Value = read_json(&response.body).unwrap_or_default();
    if let Some(code) = body.get("internalCode") {
        return json!({ "code": code, "message": body["description"] });
    }
    let places = ["/error", "/0/error", "/errors/0", "/choices/0/error", "/detail"];
    places.iter().find_map(|place| body.pointer(place)).cloned().unwrap_or_default()
}

pub fn read_failure(response: &Response, settings: &Settings) -> ModelFailure {
    let error = read_error(response);
    let is = |code: &str| error["code"] == code || error["type"] == code;
    if let Some(code) = BILLING_CODES.into_iter().find(|code| is(code)) {
        return ModelFailure::Billing(code.into());
    }
    let status = match error["code"].as_u64().and_then(|code| code.try_into().ok()) {
        Some(code) if response.is_success() => code,
        _ => response.status,
    };
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("no reason given");
    let message = settings.without_secrets(message);
    let message = shorten(&redact(message.trim_end_matches('.')), 200).into_owned();
    let is_spent = ALLOCATION_SPENT.iter().any(|code| error["code"] == *code);
    match status {
        _ if is("content_filter") => ModelFailure::Refused,
        _ if status == 402 || is_spent => ModelFailure::Billing(message),
        408 | 409 | 429 | 500.. => {
            ModelFailure::Unavailable(format!("it answered {status}: {message}"))
        }
        // The server's own message quotes part of the key.
        401 => ModelFailure::Rejected { status, message: "check OPENAI_API_KEY".into() },
        _ => ModelFailure::Rejected { status, message },
    }
}

/// Whether a failure may be the refusal of images. OpenAI gives 400 for that, OpenRouter 404, a
/// proxy 413 and llama.cpp 500.
pub fn may_refuse_images(response: &Response) -> bool {
    !matches!(response.status, 401 | 402 | 429 | 503)
}

/// How long to wait before asking again, if that is worth doing.
pub fn retry_wait(response: &Response, failure: &ModelFailure) -> Option<Duration> {
    let worth_it = match (failure, response.headers.get("x-should-retry")) {
        (ModelFailure::Billing(_), _) | (_, Some("false")) => false,
        (ModelFailure::Unavailable(_), _) | (_, Some("true")) => true,
        _ => false,
    };
    let header = |name: &str, per_second: f64| {
        let number: f64 = response.headers.get(name)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number / per_second).ok()
    };
    worth_it.then(|| {
        header("retry-after-ms", 1000.0).or(header("retry-after", 1.0)).unwrap_or(USUAL_WAIT)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_finished_answer_counts_but_every_one_is_paid_for() {
        for (message, finish, expected) in [
            (json!({ "content": "```json\n{\"a\":1}\n```" }), "stop", Ok(json!({ "a": 1 }))),
            (json!({ "content": "<think>{?}</think>{} Use {x}." }), "stop", Ok(json!({}))),
            (json!({ "content": "Maybe {\"a\":1}</think>{}" }), "stop", Ok(json!({}))),
            (json!({ "content": "For the {issue}:\n```json\n{}\n```" }), "stop", Ok(json!({}))),
            (json!({ "content": null, "refusal": "No." }), "stop", Err(ModelFailure::Refused)),
            (json!({ "content": "{}" }), "content_filter", Err(ModelFailure::Refused)),
            (json!({ "content": "{\"a\":{}" }), "length", Err(ModelFailure::CutOff)),
            (json!({ "content": "} hello" }), "stop", Err(ModelFailure::Malformed)),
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
            let failure = read_failure(&response, &Settings::new(|_| None));
            retry_wait(&response.header("retry-after-ms", "250"), &failure)
        };
        assert_eq!(wait(json!({ "type": "insufficient_quota" })), None);
        assert_eq!(wait(json!({ "code": "project_spend_limit_exceeded" })), None);
        assert_eq!(
            wait(json!({ "code": "rate_limit_exceeded" })),
            Some(Duration::from_millis(250))
        );
    }
}
