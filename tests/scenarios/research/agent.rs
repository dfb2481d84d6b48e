use concierge::ports::Method;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::ResearchFinding;
use concierge::research::service::Investigation;
use concierge::time::SECOND;

use super::{asked, for_model, labels, research, seed, write};
use crate::world::{Fault, World};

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
fn a_repository_can_turn_off_each_tool() {
    let world = world();
    write(&world, PATH, "research:\n  similar_issues: false\n");
    assert_eq!(labels(&ask(&world)), [PASSAGE]);
    assert_eq!(for_model(&world, Kind::Question, TITLE, "").precedents, []);
}

#[test]
fn a_model_gets_three_passages_though_none_is_strong_enough_to_be_shown() {
    let world = World::new();
    let page =
        ["Trays", "Toner", "Margins", "Duplex"].map(|it| format!("# {it}\n\nOf the printer."));
    write(&world, "README.md", &format!("{}\n# Licence\n\nMIT.", page.join("\n")));
    for kind in [Kind::Bug, Kind::Feature, Kind::Question] {
        let found = for_model(&world, kind, "Streaks on each page", "My printer has new toner.");
        let passages: Vec<_> = found.passages.iter().map(ResearchFinding::label).collect();
        assert_eq!(
            (labels(&found).len(), passages.len(), &*passages[0]),
            (0, 3, "README.md: Toner")
        );
    }
    assert_eq!(ask(&world).passages, []);
}
