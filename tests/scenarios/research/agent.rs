use concierge::ports::Method;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::service::Investigation;
use concierge::time::SECOND;
use serde_json::{Value, json};

use super::{asked, fill_index, labels, research, seed, write};
use crate::world::{Fault, MODEL_URL, World};

const TITLE: &str = "How do I rotate the signing keys?";
const ISSUE: &str = "#1";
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
    let world = World::new();
    write(&world, "README.md", "## Rotating signing keys\n\nRun `widgets rotate`.");
    world.faults(|request| {
        (request.url.contains("/commits") || request.url.contains("/search/issues"))
            .then_some(Fault::Slow(3 * SECOND))
    });
    let found = ask(&world);
    assert_eq!((labels(&found), asked(&world, "/search/issues").len()), (vec![PASSAGE.into()], 1));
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
fn one_call_vets_what_the_fixed_plan_finds() {
    let world = world();
    script(&world, json!([]), json!([check(1, false), check(2, true), check(7, true)]));
    let found = ask(&world);
    assert_eq!((labels(&found), found.score), (vec![PASSAGE.to_owned()], Some(3)));
    assert_eq!(asked(&world, MODEL_URL).len(), 1);
}

#[test]
fn a_model_rewords_a_question_that_found_nothing_and_cannot_add_a_tool() {
    let world = world();
    let searches = json!([
        { "tool": "SearchDocumentation", "query": "key rotate" },
        { "tool": "SearchWeb", "query": "anything at all" },
    ]);
    script(&world, searches, json!([check(1, true)]));
    let found = research(&world, Kind::Question, "Wie tausche ich die Schlüssel?", "");
    assert_eq!((labels(&found), found.reasoning.as_str()), (vec![PASSAGE.to_owned()], "A how-to."));
    let searched: Vec<_> = found.tools.iter().skip(2).map(|it| (&*it.tool, &*it.query)).collect();
    assert_eq!(searched, [("SearchDocumentation", "key rotate")]);
}

#[test]
fn a_fault_that_finds_nothing_costs_no_call() {
    let world = world();
    script(&world, json!([]), json!([]));
    research(&world, Kind::Bug, "Printing is blurry", "Error: the printer has no resolution");
    assert_eq!(asked(&world, MODEL_URL), [""; 0]);
}

#[test]
fn a_model_can_vouch_for_a_weak_match_among_five() {
    let world = World::new();
    for flaw in ["header", "quotes", "commas", "dates", "accents", "totals", "tabs"] {
        seed(&world, &format!("{flaw} wrong in CSV export"), &format!("See the {flaw}."));
    }
    fill_index(&world);
    let ask = || research(&world, Kind::Bug, "CSV export is garbled", "");
    assert_eq!(labels(&ask()), [""; 0]);

    script(&world, json!([]), (1..=5).map(|finding| check(finding, finding == 2)).collect());
    let found = ask();
    assert_eq!(found.verdicts.len(), 5);
    assert_eq!(labels(&found), [found.verdicts[1].finding.clone()]);

    world.model(|_, _| json!("nonsense"));
    assert_eq!(labels(&ask()), [""; 0]);
}

#[test]
fn nonsense_from_the_model_leaves_the_strong_findings_and_no_score() {
    let world = world();
    world.model(|_, _| json!("nonsense"));
    let found = ask(&world);
    assert_eq!((labels(&found).len(), found.score), (2, None));
    assert!(found.vetting.unwrap().problem.is_some());
}

#[test]
fn a_repository_can_turn_off_the_model_and_each_tool() {
    let world = world();
    script(&world, json!([]), json!([]));
    write(&world, PATH, "model: false\nresearch:\n  similar_issues: false\n");
    assert_eq!(labels(&ask(&world)), [PASSAGE]);
    assert_eq!(asked(&world, MODEL_URL), [""; 0]);
}
