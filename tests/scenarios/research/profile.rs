use concierge::ports::{Method, Response};
use concierge::repository::config::{Config, Mode, PATH};
use concierge::repository::service::{code_owners, load};
use concierge::time::MINUTE;
use serde_json::json;

use super::{asked, profile, write};
use crate::world::{Fault, World};

const TEMPLATE: &str = ".github/ISSUE_TEMPLATE/bug.md";

#[test]
fn a_change_of_config_counts_at_once_and_a_warm_load_is_one_request() {
    let world = World::new();
    assert_eq!((profile(&world).config, profile(&world).config_problem), (Config::default(), None));
    write(&world, PATH, "\u{feff}mode: labels-only\r\n");
    assert_eq!(profile(&world).config.mode, Mode::LabelsOnly);
    let before = world.exchanges().len();
    assert_eq!(profile(&world).config.mode, Mode::LabelsOnly);
    assert_eq!(world.exchanges().len() - before, 1);
}

#[test]
fn a_broken_config_keeps_the_last_good_one_and_names_its_line() {
    let world = World::new();
    write(&world, PATH, "mode: labels-only\n");
    profile(&world);
    write(&world, PATH, "mode: comment\nlangauge: German\n");
    let loaded = profile(&world);
    assert_eq!(loaded.config.mode, Mode::LabelsOnly);
    let problem = loaded.config_problem.unwrap();
    assert!(problem.contains("line 2") && problem.contains("langauge"), "{problem}");
}

#[test]
fn a_first_config_that_is_broken_means_shadow_mode() {
    let world = World::new();
    profile(&world);
    write(&world, PATH, "mode: of\n");
    assert_eq!(profile(&world).config.mode, Mode::Shadow);
}

#[test]
fn a_config_that_we_may_not_read_means_shadow_mode() {
    let world = World::new();
    world.fail_once(Method::Get, "/contents/.github", Fault::Answer(Response::empty(403)));
    let loaded = profile(&world);
    assert_eq!(loaded.config.mode, Mode::Shadow);
    assert!(loaded.config_problem.unwrap().contains("403"));
}

#[test]
fn an_outage_is_bridged_only_by_what_was_read_before() {
    let world = World::new();
    let down = || {
        world.faults(|request| {
            request.url.contains("/repos/").then(|| Fault::Answer(Response::empty(503)))
        })
    };
    write(&world, PATH, "mode: \"off\"\n");
    world.github().labels.insert("bug".into());
    down();
    assert!(world.run(load(&world.ctx(), &world.repo())).unwrap_err().is_transient());

    world.faults(|_| None);
    profile(&world);
    world.advance(10 * MINUTE);
    down();
    let loaded = profile(&world);
    assert_eq!((loaded.config.mode, loaded.labels), (Mode::Off, vec!["bug".to_owned()]));
}

#[test]
fn the_first_code_owners_file_in_githubs_order_counts() {
    let world = World::new();
    for (path, owner) in
        [("docs/CODEOWNERS", "@docs"), ("CODEOWNERS", "@root"), (".github/CODEOWNERS", "@first")]
    {
        write(&world, path, &format!("* {owner}"));
        let owners = world.run(code_owners(&world.ctx(), &world.repo())).unwrap();
        assert_eq!(owners.of(["src/lib.rs"]), [owner]);
    }
}

#[test]
fn conventions_follow_webhooks_and_else_the_clock() {
    let world = World::new();
    let own_text = || profile(&world).templates.own_text("Tell us all about the fault here.\nMine");
    assert_ne!(own_text().trim(), "Mine");

    write(&world, TEMPLATE, "---\nname: Bug\n---\nTell us all about the fault here.\n");
    let push = json!({ "ref": "refs/heads/main", "commits": [{ "added": [TEMPLATE] }] });
    world.github().announce("push", "", "maintainer", push);
    world.settle();
    assert_eq!(own_text().trim(), "Mine");

    world.github().labels.insert("crash".into());
    world.github().announce("label", "created", "maintainer", json!({}));
    world.settle();
    assert_eq!(profile(&world).labels, ["crash"]);

    world.github().labels.insert("hang".into());
    world.advance(60 * MINUTE);
    assert_eq!(profile(&world).labels, ["crash", "hang"]);
    assert_eq!(asked(&world, TEMPLATE).len(), 1, "an unchanged template is fetched once");
}
