//! The permissions and events that the features need, held against those that GitHub reports.

use serde::Deserialize;
use serde_json::Value;

use super::Check;
use crate::runtime::Ctx;

const PERMISSIONS: [(&str, &str); 4] =
    [("contents", "read"), ("issues", "write"), ("metadata", "read"), ("pull_requests", "write")];
/// Without these, all works but for the state and the logs of a pull request's checks.
const FOR_CHECKS: [(&str, &str); 3] =
    [("actions", "read"), ("checks", "read"), ("statuses", "read")];
/// Without any other, the prompt is not posted by itself, or refreshing and clean-up come late.
const ESSENTIAL_EVENTS: [&str; 2] = ["issues", "issue_comment"];
/// Every App gets these, and nothing can subscribe to them.
const UNASKED_EVENTS: [&str; 2] = ["installation", "installation_repositories"];

/// What an App asks for, or what an installation has granted.
#[derive(Deserialize)]
pub struct Grants {
    permissions: Value,
    events: Vec<String>,
    /// The kind of account that an installation is in.
    target_type: Option<String>,
}

/// The events that some feature reacts to.
pub fn wanted_events(ctx: &Ctx) -> Vec<&'static str> {
    let mut wanted = Vec::new();
    for event in ctx.events() {
        if !wanted.contains(&event) && !UNASKED_EVENTS.contains(&event) {
            wanted.push(event);
        }
    }
    wanted
}

pub fn granted(ctx: &Ctx, grants: &Grants, suffix: &str, place: &str) -> [Check; 2] {
    let level_of = |name: &str| grants.permissions.get(name).and_then(Value::as_str);
    let lacks = |(name, level): &&(&str, &str)| {
        level_of(name).is_none_or(|has| *level == "write" && has == "read")
    };
    let lacking: Vec<String> = PERMISSIONS
        .iter()
        .chain(&FOR_CHECKS)
        .filter(lacks)
        .map(|(name, level)| format!("{name}: {level}"))
        .collect();
    let name = format!("permissions{suffix}");
    let permissions = match lacking.join(", ").as_str() {
        "" if level_of("contents") == Some("write") => Check::ok(&name, "All are granted."),
        "" => Check::ok(
            &name,
            "All are granted, but for contents: write, which only ?resolve=true needs.",
        ),
        lacking if !PERMISSIONS.iter().any(|it| lacks(&it)) => Check::warning(
            &name,
            format!("Missing: {lacking}."),
            format!(
                "Grant them {place}, or a review's status cannot tell whether the checks pass."
            ),
        ),
        lacking => {
            Check::error(&name, format!("Missing: {lacking}."), format!("Grant them {place}."))
        }
    };
    [permissions, subscribed(ctx, &grants.events, &format!("events{suffix}"), place)]
}

/// Only an organization has members, and only there can the permission be granted.
pub fn hidden_members(grants: &Grants, name: &str, place: &str) -> Option<Check> {
    let is_organization = grants.target_type.as_deref() == Some("Organization");
    (is_organization && grants.permissions.get("members").is_none()).then(|| {
        let detail = "The organization's private members look like outsiders to the bot.";
        Check::warning(name, detail, format!("Grant members: read {place}."))
    })
}

pub fn subscribed(ctx: &Ctx, events: &[String], name: &str, place: &str) -> Check {
    let mut missing = wanted_events(ctx);
    missing.retain(|wanted| !events.iter().any(|event| event == wanted || event == "*"));
    let (detail, fix) =
        (format!("Missing: {}.", missing.join(", ")), format!("Subscribe to them {place}."));
    if missing.is_empty() {
        Check::ok(name, "All are subscribed to.")
    } else if missing.iter().any(|event| ESSENTIAL_EVENTS.contains(event)) {
        Check::error(name, detail, fix)
    } else {
        Check::warning(name, detail, fix)
    }
}
