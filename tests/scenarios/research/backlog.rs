//! The duplicates and the fixes that a survey of the backlog puts in the inbox.

use concierge::inbox::action::InboxAction;
use concierge::ports::Response;
use concierge::time::{DAY, SECOND, Timestamp};
use serde_json::{Value, json};

use super::{NEW, OLD};
use crate::world::World;

const BLURRY: (&str, &str) = ("Printed labels are blurry", "Labels print at low resolution.");

fn day(number: u32) -> Timestamp {
    Timestamp::default() + number * DAY
}

/// Each is opened on the day of its number.
fn issue(number: u32, (title, body): (&str, &str)) -> Value {
    json!({
        "number": number, "title": title, "body": body, "state": "open", "created_at": day(number),
        "user": { "login": format!("person{number}") }, "html_url": format!("https://github.test/{number}"),
    })
}

fn with(mut issue: Value, fields: Value) -> Value {
    issue.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    issue
}

fn merged(number: u32, body: &str) -> Value {
    with(issue(number, ("Mend", body)), json!({ "pull_request": { "merged_at": day(number) } }))
}

fn surveyed() -> World {
    let listed = [
        issue(1, OLD),
        issue(2, BLURRY),
        issue(3, NEW),
        issue(4, NEW),
        with(issue(5, BLURRY), json!({ "state": "closed", "closed_at": day(8) })),
        issue(6, ("Login is slow", "It takes a minute.")),
        with(issue(7, ("Dark theme", "White hurts.")), json!({ "state_reason": "reopened" })),
        merged(8, "Fixes #5"),
        merged(9, "Closes #6, and fixes #7"),
        issue(10, (BLURRY.0, "Again, though #2 says that labels print at low resolution.")),
    ];
    let world = World::new();
    for issue in &listed {
        let text = |name: &str| issue[name].as_str().unwrap();
        let number = world.github().open_issue("person", text("title"), text("body"));
        world.github().issue(number).closed = issue["state"] == "closed";
    }
    world.github().take_deliveries();
    world.serve(move |request| {
        let is_wanted = |it: &&Value| it["state"] == "open" || !request.url.contains("state=open");
        let wanted: Vec<_> = listed.iter().filter(is_wanted).collect();
        request.url.contains("/issues?").then(|| Response::json(200, &wanted).unwrap())
    });
    world.survey();
    world
}

#[test]
fn copies_and_issues_with_a_later_fix_are_listed_with_their_reasons() {
    let world = surveyed();
    assert_eq!(world.inbox(), ["4 duplicate", "3 duplicate", "6 fixed", "2 fixed"]);
    let page = world.page("");
    for part in
        ["% like #1's", OLD.0, "#9 was merged to fix it", "#8 was merged to fix the similar #5"]
    {
        assert!(page.contains(part), "{part} in {page}");
    }
}

#[test]
fn one_press_closes_an_issue_and_names_its_fix() {
    let world = surveyed();
    world.press(3, InboxAction::CloseAsDuplicate(1));
    world.press(6, InboxAction::CloseAsFixed(9));
    assert_eq!(world.inbox(), ["4 duplicate", "2 fixed"]);
    assert!([3, 6].iter().all(|it| world.github().issue(*it).closed));
    let comments = world.github().bot_comments(6);
    assert!(comments.len() == 1 && comments[0].body.contains("fixed by #9."));
}

#[test]
fn a_stale_page_closes_nothing_that_was_reopened_and_nothing_against_a_duplicate() {
    let world = surveyed();
    let (reopened, copy) = (world.entry(4), world.entry(3));
    for (action, closed) in [("closed", true), ("reopened", false)] {
        world.github().change_issue(4, "maintainer", action, |it| it.closed = closed);
    }
    world.advance(SECOND);
    assert!(
        world
            .press_on(&reopened, InboxAction::CloseAsDuplicate(1))
            .unwrap_err()
            .contains("reopened")
    );
    assert_eq!(world.entry(4).duplicate_of, None);

    let original = with(issue(1, OLD), json!({ "state": "closed", "state_reason": "duplicate" }));
    world.serve(move |it| {
        it.url.ends_with("/issues/1").then(|| Response::json(200, &original).unwrap())
    });
    world.press_on(&copy, InboxAction::CloseAsDuplicate(1)).unwrap();
    let page = world.page("?done=acme/widgets/3&after=0");
    assert!(page.contains("nothing was written to GitHub. The issue was not closed"), "{page}");
    assert!([3, 4].iter().all(|it| !world.github().issue(*it).closed));
}
