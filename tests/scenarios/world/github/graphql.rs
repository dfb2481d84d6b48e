//! The in-memory GitHub's answer to the query for timelines. `tests/workerd/research.test.ts` runs
//! the same query against GitHub's schema.

use serde_json::{Value, json};

use super::{Comment, GitHub, Issue};

impl GitHub {
    pub(super) fn about_timelines(&self, query: &str) -> Option<Value> {
        let asked = query.strip_prefix("query Timelines")?.split("issue(number: ").skip(1);
        let numbers = asked.map(|rest| rest.split(')').next().unwrap().parse().unwrap());
        let node = |number: u32| {
            let issue = self.issues.get(&number).filter(|it| !it.deleted && !it.is_pull_request);
            (format!("i{number}"), json!(issue.map(|issue| self.timeline(number, issue))))
        };
        Some(json!({ "data": { "repository": numbers.map(node).collect::<Value>() } }))
    }

    fn timeline(&self, number: u32, issue: &Issue) -> Value {
        let comment = |comment: &Comment| {
            json!({
                "fullDatabaseId": comment.id.to_string(), "body": comment.body, "isMinimized": false,
                "url": self.comment_json(number, comment)["html_url"], "createdAt": comment.created_at,
                "author": actor(&comment.author), "authorAssociation": self.association(&comment.author),
            })
        };
        let comments: Vec<Value> = issue.comments.iter().map(comment).collect();
        let closing = |event: &Value| {
            let kind = match event["event"].as_str()? {
                "closed" => "ClosedEvent",
                "reopened" => "ReopenedEvent",
                _ => return None,
            };
            let actor = actor(event["actor"]["login"].as_str()?);
            Some(
                json!({ "__typename": kind, "createdAt": event["created_at"], "actor": actor, "closer": issue.closer }),
            )
        };
        let closings: Vec<Value> = issue.events.iter().filter_map(closing).collect();
        let closed_at =
            closings.last().map_or(json!(issue.updated_at), |it| it["createdAt"].clone());
        json!({
            "updatedAt": issue.updated_at.whole_seconds(), "author": actor(&issue.author),
            "closedAt": issue.closed.then_some(closed_at), "stateReason": issue.closed.then_some("COMPLETED"),
            "labels": { "nodes": issue.labels.iter().map(|name| json!({ "name": name })).collect::<Value>() },
            "start": { "totalCount": comments.len(), "nodes": comments[..comments.len().min(20)] },
            "end": { "nodes": comments[comments.len().saturating_sub(5)..] },
            "closings": { "nodes": closings[closings.len().saturating_sub(2)..] },
            "references": { "nodes": issue.references.iter().map(|it| json!({ "source": it })).collect::<Value>() },
        })
    }
}

fn actor(login: &str) -> Value {
    let name = login.strip_suffix("[bot]");
    json!({ "__typename": if name.is_some() { "Bot" } else { "User" }, "login": name.unwrap_or(login) })
}
