use concierge::ports::{Method, Response};
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::ResearchedIssue;
use concierge::research::service::{Investigation, investigate};
use concierge::time::MINUTE;
use serde_json::json;

use super::{asked, newest, profile, research, research_issue, write};
use crate::world::{Fault, World};

const TITLE: &str = "SSLError: certificate verify failed";

fn with_engines() -> World {
    let world = World::new();
    world.set("BRAVE_API_URL", "https://brave.engine.test");
    world.set("STACKOVERFLOW_API_URL", "https://stack.engine.test");
    world.set("BRAVE_API_KEY", "brave-key");
    world.set("STACKOVERFLOW_KEY", "stack-key");
    world.serve(|request| {
        let question = |id, is_answered| json!({ "question_id": id, "title": TITLE, "is_answered": is_answered });
        let answer = match request.path() {
            "/2.3/search/advanced" => json!({ "items": [question(1, false), question(2, true)], "backoff": 30 }),
            "/res/v1/web/search" if request.headers.get("x-subscription-token") == Some("brave-key") => {
                json!({ "web": { "results": [
                    { "title": "Ten certificate tips", "url": "https://example.com/tips" },
                    { "title": TITLE, "url": "https://example.com/ssl" },
                ] } })
            }
            _ => return None,
        };
        Response::json(200, &answer).ok()
    });
    world
}

fn search(world: &World) -> Investigation {
    research(world, Kind::Bug, "Sync fails", &format!("{TITLE} '/home/reporter/ca.pem'"))
}

fn urls(world: &World) -> Vec<String> {
    search(world).findings.iter().map(|finding| finding.url().to_owned()).collect()
}

#[test]
fn each_engine_gives_its_first_page_about_the_error() {
    let world = with_engines();
    assert_eq!(urls(&world), ["https://stackoverflow.com/q/2", "https://example.com/ssl"]);
    assert!(asked(&world, "engine.test").iter().all(|url| !url.contains("reporter")));
}

#[test]
fn a_request_for_a_pause_is_obeyed() {
    let world = with_engines();
    urls(&world);
    assert_eq!(urls(&world), ["https://example.com/ssl"]);
    world.advance(MINUTE);
    assert_eq!(urls(&world).len(), 2);
}

#[test]
fn a_private_repository_has_to_opt_in() {
    let world = with_engines();
    world.github().private = true;
    urls(&world);
    assert_eq!(asked(&world, "engine.test"), [""; 0]);
    write(&world, PATH, "research:\n  web_for_private: true\n");
    assert_eq!(urls(&world).len(), 2);
}

#[test]
fn an_engine_without_a_key_is_off_and_a_refused_key_is_named() {
    let world = with_engines();
    world.set("BRAVE_API_KEY", "");
    world.fail_once(Method::Get, "stack.engine", Fault::Answer(Response::empty(401)));
    let error = search(&world).tools.pop().unwrap().error;
    assert_eq!(error.as_deref(), Some("STACKOVERFLOW_KEY was refused by Stack Overflow."));
    assert_eq!(asked(&world, "brave.engine"), [""; 0]);

    world.set("STACKOVERFLOW_KEY", "");
    world.set("BRAVE_API_KEY", "wrong");
    let refusal =
        Response::json(422, &json!({ "error": { "code": "SUBSCRIPTION_TOKEN_INVALID" } }));
    world.fail_once(Method::Get, "brave.engine", Fault::Answer(refusal.unwrap()));
    let error = search(&world).tools.pop().unwrap().error;
    assert_eq!(error.as_deref(), Some("BRAVE_API_KEY was refused by Brave."));
}

#[test]
fn nothing_is_sent_of_a_security_issue_or_a_repository_that_has_become_private() {
    let (world, author, labels) = (with_engines(), "ada".into(), ["Security".to_owned()]);
    let issue = newest(&author, Kind::Bug, "Sync fails", TITLE);
    research_issue(&world, ResearchedIssue { labels: &labels, ..issue }, true);
    let as_in_the_event = world.repo();
    world.github().private = true;
    world.run(investigate(&world.ctx(), &as_in_the_event, &profile(&world), issue, true));
    assert_eq!(asked(&world, "engine.test"), [""; 0]);
}
