//! What the maintainers ask for, and what their templates said.

use concierge::learning::service::{advise, insights};
use concierge::repository::service::Profile;
use concierge::repository::taxonomy::Field;
use serde_json::json;

use super::history::{seed, seed_history};
use super::{configure, learn};
use crate::world::World;

/// `login` writes `body` on each of the first `count` issues.
fn ask_on(world: &World, count: u32, login: &str, body: &str) {
    for number in 1..=count {
        world.github().comment(number, login, body);
    }
    world.github().take_deliveries();
}

#[test]
fn only_what_maintainers_ask_on_issues_counts() {
    let world = World::new();
    seed_history(&world, 30);
    let system = "Which operating system are you on?";
    world.github().writers.insert("hidden".into());
    world.github().private_members.insert("hidden".into());
    ask_on(&world, 30, "hidden", "Which version are you using?");
    ask_on(&world, 5, "bystander", system);
    ask_on(&world, 5, "maintainer", &format!("{system}\n<!-- our marker -->"));
    let report = learn(&world);
    assert_eq!(report["asked"], json!([{ "field": "version", "times": 30 }]));
    let never = report["never_asked"].as_array().unwrap();
    assert!(never.contains(&json!("operating_system")) && !never.contains(&json!("version")));
}

#[test]
fn a_few_requests_rule_nothing_out() {
    let world = World::new();
    seed_history(&world, 30);
    ask_on(&world, 5, "maintainer", "Which version are you using?");
    assert_eq!(learn(&world)["never_asked"], json!([]));
}

#[test]
fn a_template_that_is_gone_is_known_and_no_other_text_is_stored() {
    let world = World::new();
    for index in 0..6 {
        let body = format!("Say here what you saw on the screen.\nMy zebra {index} vanished.");
        seed(&world, "A giraffe", &body, &[]);
    }
    assert_eq!(learn(&world)["boilerplate"], json!(["say here what you saw on the screen"]));
    let repository = concierge::runtime::Address::repository(&world.repo());
    let stored = json!(world.sql(&repository, "SELECT * FROM learning_examples")).to_string();
    assert!(
        stored.contains("features") && !stored.contains("zebra") && !stored.contains("giraffe")
    );
}

const ANSWER: &str = "Steps to reproduce: add a widget with no name, then run `widgets export`.\n\
    Version: 2.4.1\nTypeError: cannot read properties of null";

/// Opens a thin report from somebody new, who may answer our questions.
fn converse(world: &World, title: &str, answer: Option<&str>) {
    let author = format!("user{}", world.github().issues.len());
    let number = world.github().open_issue(&author, title, &format!("{title}."));
    world.settle();
    if let Some(answer) = answer {
        world.github().comment(number, &author, answer);
        world.settle();
    }
}

#[test]
fn the_question_that_leads_to_briefs_is_asked_first() {
    let world = World::new();
    configure(&world, "research: { similar_issues: false }");
    converse(&world, "The build fails", None);
    let ask_first = || {
        let (ctx, thread, profile) = (world.ctx(), world.thread(1), Profile::default());
        world.run(advise(&ctx, &thread, "It crashes", "", &profile)).unwrap().ask_first
    };
    for _ in 0..10 {
        assert!(!ask_first().contains(&Field::StepsToReproduce));
        converse(&world, "The export crashes", Some(ANSWER));
    }
    let insights = world.run(insights(&world.ctx(), &world.repo())).unwrap();
    assert!(ask_first().contains(&Field::StepsToReproduce), "{:?}", insights.questions);
}

#[test]
fn a_draft_asks_nobody_but_shows_what_is_missing() {
    let world = World::new();
    configure(&world, "mode: shadow");
    converse(&world, "The export crashes", Some(ANSWER));
    let insights = world.run(insights(&world.ctx(), &world.repo())).unwrap();
    assert_eq!(insights.questions, []);
    assert!(insights.issue_form.unwrap().contains("Steps to reproduce"));
}
