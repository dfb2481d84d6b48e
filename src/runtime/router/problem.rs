//! Errors as `application/problem+json` (RFC 9457).

use serde_json::json;

use crate::error::Error;
use crate::ports::Response;
use crate::runtime::Ctx;

pub fn problem(ctx: &Ctx, error: &Error) -> Response {
    let response = with_status(error.status(), &error.to_string());
    if error.status() >= 500 {
        ctx.log("request_failed", json!({ "status": error.status(), "cause": error.to_string() }));
    }
    match error {
        Error::Unauthorized(_) => response.header("www-authenticate", "Bearer"),
        Error::Wait { until, .. } => {
            response.header("retry-after", (until.since(ctx.now()).as_secs() + 1).to_string())
        }
        _ => response,
    }
}

pub fn with_status(status: u16, detail: &str) -> Response {
    let title = match status {
        400 => "Bad Request",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "Not Found",
        405 => "Method Not Allowed",
        413 => "Content Too Large",
        429 => "Too Many Requests",
        502 => "Bad Gateway",
        503 => "Service Unavailable",
        _ => "Internal Server Error",
    };
    let body = json!({ "type": "about:blank", "title": title, "status": status, "detail": detail });
    Response::new(status, "application/problem+json", body.to_string())
}
