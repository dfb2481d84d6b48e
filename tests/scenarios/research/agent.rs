use concierge::ports::Method;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::service::Investigation;
use concierge::time::SECOND;
use serde_json::{Value, json};

use super::{asked, labels, research, seed, write};
use crate::world::{Fault, MODEL_URL, World};

const TITLE: &str = "How do I rotate the signing keys?";
const ISSUE: &str = "#1 How do I rotate the signing keys?";
const PASSAGE: &str = "README.md: Rotating signing keys";

/// An older issue and the README both bear on `TITLE`.
fn world() -> World {
    let world = World::new();
    write(&world, "README.md", "## Rotating signing keys\n\nRun `widgets rotate`.");
    seed(&world, TITLE, "");
    ask(&world);
    world.settle();
    world
}

fn ask(world: &World) -> Investigation {
    research(world, Kind::Question, TITLE, "")
}

fn script(world: &World, searches: Value, checks: Value) {
    world.model(move |name, _| match name {
        "research_plan" => json!({ "reasoning": "A how-to.", "searches": searches }),
        _ => json!({ "checks": checks }),
    });
}

fn check(finding: u32, relevant: bool) -> Value {
    json!({ "finding": finding, "evidence": "Compared the subjects.", "relevant": relevant })
}

#[test]
fn tools_run_side_by_side() {
    let world = world();
    world.faults(|request| {
        (request.url.contains("/commits") || request.url.ends_with("/issues/1"))
            .then_some(Fault::Slow(3 * SECOND))
    });
    let found = ask(&world);
    assert_eq!(labels(&found), [ISSUE, PASSAGE]);
    assert!((3_000..4_000).contains(&found.millis), "{}", found.millis);
}

#[test]
fn a_tool_that_hangs_costs_only_its_own_findings() {
    let world = world();
    world.fail_once(Method::Get, "/commits", Fault::Hang);
    let found = ask(&world);
    assert_eq!(labels(&found), [ISSUE]);
    assert_eq!(found.tools[1].error.as_deref(), Some("No answer in 8 seconds."));
}

#[test]
fn the_model_plans_and_then_vets_each_finding() {
    let world = world();
    let searches = json!([{ "tool": "SearchDocumentation", "query": "key rotate" }]);
    script(&world, searches, json!([check(1, false), check(2, true)]));
    let found = ask(&world);
    assert_eq!((labels(&found), found.score), (vec![PASSAGE.to_owned()], Some(3)));
    assert_eq!(
        (found.tools[1].query.as_str(), found.reasoning.as_str()),
        ("key rotate", "A how-to.")
    );
    assert_eq!(asked(&world, MODEL_URL).len(), 2);
}

#[test]
fn a_model_cannot_add_a_finding_or_a_tool() {
    let world = world();
    script(
        &world,
        json!([{ "tool": "SearchWeb", "query": "anything at all" }]),
        json!([check(1, true), check(7, true)]),
    );
    let found = ask(&world);
    assert_eq!(found.tools.iter().map(|trace| &trace.tool).collect::<Vec<_>>(), ["SearchIssues"]);
    assert_eq!(labels(&found), [ISSUE]);
}

#[test]
fn nonsense_from_the_model_leaves_the_fixed_plan_and_no_score() {
    let world = world();
    world.model(|_, _| json!("nonsense"));
    let found = ask(&world);
    assert_eq!((labels(&found).len(), found.score), (2, None));
    assert!(found.planning.unwrap().problem.is_some() && found.vetting.unwrap().problem.is_some());
}

#[test]
fn a_repository_can_turn_off_the_model_and_each_tool() {
    let world = world();
    script(&world, json!([]), json!([]));
    write(&world, PATH, "model: false\nresearch:\n  similar_issues: false\n");
    assert_eq!(labels(&ask(&world)), [PASSAGE]);
    assert_eq!(asked(&world, MODEL_URL), [""; 0]);
}
