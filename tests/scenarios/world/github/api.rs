//! The in-memory GitHub's REST answers. A test adds others with `World::serve`.

use concierge::ports::Method::{Delete, Get, Patch, Post};
use concierge::ports::{Request, Response};
use concierge::text::BODY_LIMIT;
use concierge::time::{HOUR, Timestamp};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::{API, GitHub, INSTALLATION, PERSONAL_TOKEN, REPO, user};

impl GitHub {
    pub fn answer(&mut self, request: &Request, now: Timestamp) -> Response {
        assert_eq!(request.origin(), API, "nothing serves {}", request.url);
        self.now = now;
        let path = percent_decode_str(request.path()).decode_utf8_lossy();
        let token = format!("ghs_{}", self.token_generation);
        match (request.method, &*path) {
            (Get, "/app") => return ok(json!({ "slug": self.bot.trim_end_matches("[bot]") })),
            (Post, path) if path.ends_with("/access_tokens") => {
                return created(json!({ "token": token, "expires_at": now + HOUR }));
            }
            (Get, path) if path.ends_with("/installation") => {
                return ok(json!({ "id": INSTALLATION }));
            }
            _ => {}
        }
        let given =
            request.headers.get("authorization").unwrap_or_default().trim_start_matches("Bearer ");
        if given != token && given != PERSONAL_TOKEN {
            return refuse(401, "Bad credentials");
        }
        let answer = match path.strip_prefix(&format!("/repos/{REPO}")) {
            Some(_) if self.archived && request.method != Get => {
                Some(refuse(403, "Repository was archived so is read-only."))
            }
            Some(rest) => self.in_repository(request, &rest.split('/').skip(1).collect::<Vec<_>>()),
            None if path == "/graphql" => {
                let body: Value = serde_json::from_slice(&request.body).unwrap();
                self.about_timelines(body["query"].as_str().unwrap()).map(ok)
            }
            None if path == "/user" => Some(ok(user(&self.bot))),
            None if path.starts_with("/search/") => {
                Some(ok(json!({ "total_count": 0, "incomplete_results": false, "items": [] })))
            }
            None => None,
        };
        answer.unwrap_or_else(|| refuse(404, "Not Found"))
    }

    fn in_repository(&mut self, request: &Request, path: &[&str]) -> Option<Response> {
        let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        if body["body"].as_str().is_some_and(|text| text.chars().count() > BODY_LIMIT) {
            return Some(refuse(422, "Body is too long (maximum is 65536 characters)"));
        }
        let is_comment = path.contains(&"comments") && matches!(request.method, Post | Patch);
        if is_comment && body["body"].as_str().is_none_or(|text| text.trim().is_empty()) {
            return Some(refuse(422, "Body cannot be blank"));
        }
        let bot = self.bot.clone();
        Some(match (request.method, path) {
            (Get, []) => ok(self.repository_json()),
            (Get, ["labels"]) => {
                page(request, self.labels.iter().map(|name| json!({ "name": name })))
            }
            (Get, ["collaborators", login, "permission"]) => ok(self.permission(login)),
            (Post, ["commits", _, "comments"]) => created(body),
            (Get, ["contents" | "commits" | "git", ..]) => ok(self.about_files(request, path)?),
            (Get, ["issues"]) => self.list_issues(request),
            (method, ["issues", "comments", id]) => {
                let id = id.parse().ok()?;
                let (number, index) = self.locate(id)?;
                match method {
                    Delete => {
                        self.delete_comment(id, &bot);
                        return Some(Response::empty(204));
                    }
                    Patch => self.edit_comment(id, &bot, body["body"].as_str()?),
                    _ => {}
                }
                ok(self.comment_json(number, &self.issues[&number].comments[index]))
            }
            (_, ["issues", number, rest @ ..]) => {
                self.in_issue(request, number.parse().ok()?, rest, &body)?
            }
            _ => return None,
        })
    }

    fn permission(&self, login: &str) -> Value {
        let (permission, role) = match login {
            _ if self.writers.contains(login) => ("write", "write"),
            _ if self.triagers.contains(login) => ("read", "triage"),
            _ => ("read", "read"),
        };
        json!({ "permission": permission, "role_name": role })
    }

    fn list_issues(&self, request: &Request) -> Response {
        let asks = |name, value: &str| request.query(name).is_some_and(|it| it == value);
        let state = request.query("state").map_or("open".to_owned(), |it| it.to_string());
        let mut issues: Vec<_> = (self.issues.iter())
            .filter(|(_, it)| !it.deleted && ["all", it.state()].contains(&&*state))
            .filter(|(_, it)| is_since(request, it.updated_at))
            .collect();
        if asks("sort", "updated") {
            issues.sort_by_key(|(_, it)| it.updated_at.whole_seconds());
        }
        if !asks("direction", "asc") {
            issues.reverse();
        }
        page(request, issues.into_iter().map(|(number, _)| self.issue_json(*number)))
    }

    fn in_issue(
        &mut self,
        request: &Request,
        number: u32,
        path: &[&str],
        body: &Value,
    ) -> Option<Response> {
        let (issue, bot) = (self.issues.get(&number)?, self.bot.clone());
        Some(match (request.method, path) {
            _ if issue.deleted => refuse(410, "This issue was deleted"),
            (Get, []) => ok(self.issue_json(number)),
            (Patch, []) => {
                let closed = body["state"].as_str().map_or(issue.closed, |it| it == "closed");
                if closed != issue.closed {
                    let action = if closed { "closed" } else { "reopened" };
                    self.change_issue(number, &bot, action, |it| {
                        it.closed = closed;
                        it.state_reason = body["state_reason"].as_str().map(Into::into);
                    });
                }
                ok(self.issue_json(number))
            }
            (Get, ["events"]) => page(request, issue.events.iter().cloned()),
            (Get, ["timeline"]) => {
                let comments = issue.comments.iter().map(|comment| {
                    let mut event = self.comment_json(number, comment);
                    (event["event"], event["actor"]) = ("commented".into(), event["user"].clone());
                    event
                });
                page(request, issue.events.iter().cloned().chain(comments))
            }
            (Get, ["comments"]) => {
                let comments = issue.comments.iter().filter(|it| is_since(request, it.updated_at));
                page(request, comments.map(|comment| self.comment_json(number, comment)))
            }
            (Post, ["comments"]) if issue.locked => {
                refuse(403, "Unable to create comment because issue is locked.")
            }
            (Post, ["comments"]) => {
                self.comment(number, &bot, body["body"].as_str()?);
                created(self.comment_json(number, self.issues[&number].comments.last()?))
            }
            (Post, ["assignees"]) => created(self.issue_json(number)),
            (Post, ["labels"]) => {
                for label in body["labels"].as_array()? {
                    self.set_label(number, &bot, label.as_str()?, true);
                }
                ok(self.issue_json(number)["labels"].take())
            }
            (Delete, ["labels", name @ ..]) => {
                let name = name.join("/");
                issue.labels.iter().find(|label| label.eq_ignore_ascii_case(&name))?;
                self.set_label(number, &bot, &name, false);
                ok(self.issue_json(number)["labels"].take())
            }
            _ => return None,
        })
    }
}

fn is_since(request: &Request, updated_at: Timestamp) -> bool {
    request.query("since").is_none_or(|since| updated_at.whole_seconds() >= since.parse().unwrap())
}

fn page(request: &Request, items: impl Iterator<Item = Value>) -> Response {
    let number = |name, default| {
        request.query(name).map_or(default, |value| value.parse::<usize>().unwrap())
    };
    let (size, page) = (number("per_page", 30).min(100), number("page", 1));
    let mut items = items.skip((page - 1) * size);
    let response = ok(items.by_ref().take(size).collect());
    if items.next().is_none() {
        return response;
    }
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(request.query_pairs().filter(|(name, _)| name != "page"))
        .append_pair("page", &(page + 1).to_string())
        .finish();
    response.header("link", format!("<{API}{}?{query}>; rel=\"next\"", request.path()))
}

fn created(body: Value) -> Response {
    Response::json(201, &body).unwrap()
}

fn ok(body: Value) -> Response {
    Response::json(200, &body).unwrap()
}

fn refuse(status: u16, message: &str) -> Response {
    Response::json(status, &json!({ "message": message })).unwrap()
}
