use concierge::ports::Response;
use concierge::research::service::{BacklogSurvey, SurveyBacklog};
use concierge::runtime::Address;
use concierge::time::{DAY, Timestamp};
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
        "user": { "login": format!("person{number}") },
    })
}

fn with(mut issue: Value, fields: Value) -> Value {
    issue.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    issue
}

fn merged(number: u32, body: &str) -> Value {
    with(issue(number, ("Mend", body)), json!({ "pull_request": { "merged_at": day(number) } }))
}

#[test]
fn open_issues_are_clustered_and_those_with_a_later_fix_are_named() {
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
    world.serve(move |request| {
        request.url.contains("/issues?").then(|| Response::json(200, &listed).unwrap())
    });
    let survey = || -> BacklogSurvey {
        let call = SurveyBacklog { open: vec![10, 7, 6, 4, 3, 2, 1] };
        world.run(world.ctx().call(&Address::Repository(world.repo()), &call)).unwrap()
    };
    assert!(survey().indexing);
    world.settle();

    let BacklogSurvey { indexing, clusters, probably_fixed } = survey();
    let clusters: Vec<(u32, Vec<u32>)> = (clusters.iter())
        .map(|it| (it.original.number, it.duplicates.iter().map(|it| it.number).collect()))
        .collect();
    assert_eq!((indexing, clusters), (false, vec![(1, vec![3, 4])]));
    let fixed: Vec<_> = (probably_fixed.into_iter())
        .map(|it| (it.issue.number, it.like.map(|twin| twin.number), it.pull))
        .collect();
    assert_eq!(fixed, [(2, Some(5), 8), (6, None, 9)]);
}
