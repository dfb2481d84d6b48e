//! What a model is shown of older issues, and how that is kept current and forgotten.

use concierge::ports::{Method, Response};
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::research::service::withhold;
use concierge::research::{Precedent, Speaker};
use concierge::runtime::Address;
use concierge::time::DAY;

use super::{NEW, OLD, asked, fill_index, for_model, seed, write};
use crate::world::{Fault, World};

const ASKED: &str = "Which locale does the spreadsheet use?";

/// Issue 1 is `OLD`, and a maintainer has asked its author something. Triage is off.
fn world() -> (World, u64) {
    let world = World::new();
    write(&world, PATH, "mode: \"off\"\n");
    seed(&world, OLD.0, OLD.1);
    let comment = world.github().comment(1, "maintainer", ASKED);
    world.github().take_deliveries();
    fill_index(&world);
    (world, comment)
}

/// For a report that is too unlike `OLD` to be mentioned with no model.
fn precedents(world: &World) -> Vec<Precedent> {
    let found = for_model(world, Kind::Bug, "The table is printed askew", "Also as CSV.");
    assert_eq!(found.findings, []);
    found.precedents
}

fn said(world: &World) -> Vec<String> {
    precedents(world).into_iter().flat_map(|it| it.comments).map(|it| it.text).collect()
}

#[test]
fn the_ten_nearest_cost_no_call_to_github_and_one_request_for_each_tool() {
    let (world, _) = world();
    write(&world, PATH, "mode: \"off\"\nresearch: { docs: [] }");
    for number in 2..=14 {
        world.github().open_issue("someone", &format!("Fault{number} of a table"), "");
        world.github().comment(number, "maintainer", ASKED);
    }
    world.settle();
    let (calls, requests) = (asked(&world, "").len(), world.object_requests());
    let found = precedents(&world);
    assert!(found.len() == 10 && found.iter().all(|it| it.comments[0].text == ASKED));
    assert!(asked(&world, "")[calls..].iter().all(|url| url.ends_with("/contents/.github")));
    assert_eq!(world.object_requests() - requests, 2, "the profile, and the search");
}

#[test]
fn only_the_maintainers_and_the_authors_own_words_are_kept() {
    let (world, _) = world();
    let secret = format!("ghp_{}", "a1b2".repeat(9));
    for (author, body) in [
        ("bystander", "My zebra has this too."),
        ("reporter", &format!("> My zebra has this too.\r\n\r\nGerman, and I sent {secret}")),
        ("helper[bot]", "A zebra is stale."),
        ("maintainer", "A zebra.\n<!-- a bot's state -->"),
        ("maintainer", "Set the separator to a comma."),
    ] {
        world.github().comment(1, author, body);
    }
    world.settle();
    let speakers: Vec<_> = precedents(&world)[0].comments.iter().map(|it| it.by).collect();
    assert_eq!(speakers, [Speaker::Maintainer, Speaker::Author, Speaker::Maintainer]);
    assert!(said(&world)[1].starts_with("German, and I sent"));
    assert!(!["zebra", "a1b2a1b2"].iter().any(|it| world.stored_text().contains(it)));
}

#[test]
fn a_private_member_is_known_by_their_rights() {
    let (world, _) = world();
    world.github().private_members.insert("hidden".into());
    world.github().writers.insert("hidden".into());
    world.github().comment(1, "hidden", "It is the separator.");
    world.github().comment(1, "bystander", "Or is it?");
    for _ in 0..2 {
        world.github().comment(1, "maintainer", "It is.");
        world.settle();
    }
    assert_eq!(said(&world), [ASKED, "It is the separator.", "It is."]);
    assert_eq!(asked(&world, "/permission").len(), 2, "each is asked about once");
}

#[test]
fn a_precedent_says_whether_the_report_names_it_and_who_wrote_it() {
    let (world, _) = world();
    let own = world.github().open_issue("newcomer", "A table of colours", "");
    world.github().set_label(1, "maintainer", "export", true);
    world.github().change_issue(1, "maintainer", "closed", |issue| issue.closed = true);
    world.settle();
    let mut found = for_model(&world, Kind::Bug, NEW.0, "A table, as in #1.").precedents;
    found.sort_by_key(|it| it.number);
    let marks: Vec<_> =
        found.iter().map(|it| (it.number, it.is_named, it.has_same_author)).collect();
    assert_eq!(marks, [(1, true, false), (own, false, true)]);
    assert_eq!(
        (&*found[0].opening, &*found[0].labels[0], found[0].is_closed),
        (OLD.1, "export", true)
    );
}

#[test]
fn what_is_edited_or_deleted_stays_nowhere_even_while_github_is_down() {
    let (world, comment) = world();
    world.github().edit_comment(comment, "maintainer", "Which separator is set?");
    world.settle();
    assert_eq!(said(&world), ["Which separator is set?"]);
    assert!(!world.stored_text().contains("locale"));

    world.faults(|it| it.url.ends_with("/graphql").then(|| Fault::Answer(Response::empty(502))));
    world.github().delete_comment(comment, "maintainer");
    world.settle();
    assert!(said(&world).is_empty() && !world.stored_text().contains("separator"));
}

#[test]
fn the_daily_pass_finds_a_deletion_whose_webhook_was_lost() {
    let (world, comment) = world();
    world.advance(DAY);
    world.github().delete_comment(comment, "maintainer");
    world.github().take_deliveries();
    fill_index(&world);
    assert!(!world.stored_text().contains("locale"));
}

#[test]
fn a_vulnerability_report_is_no_precedent_and_its_words_are_dropped() {
    let label = |world: &World| world.github().set_label(1, "maintainer", "security", true);
    let judge = |world: &World| world.run(withhold(&world.ctx(), &world.thread(1))).unwrap();
    for mark in [&label as &dyn Fn(&World), &judge] {
        let (world, _) = world();
        mark(&world);
        world.settle();
        assert_eq!(precedents(&world), []);
        assert!(!["locale", "drops", "loses"].iter().any(|it| world.stored_text().contains(it)));
    }
}

#[test]
fn an_index_without_threads_gets_them_at_once_and_a_slow_query_is_asked_for_smaller() {
    let (world, _) = world();
    for number in 2..=40 {
        seed(&world, &format!("Fault {number}"), "");
        world.github().issue(number).closed = true;
    }
    let sql = |sql| world.sql(&Address::Repository(world.repo()), sql);
    sql("DELETE FROM research_shelves WHERE id >> 32 > 7");
    sql("UPDATE research_state SET state = json_set(json_remove(state, '$.ordered_version'), '$.version', 1)
        WHERE name = 'issues.sync'");
    world.faults(|request| {
        let size = String::from_utf8_lossy(&request.body).matches("issue(number").count();
        (request.method == Method::Post && size > 20).then(|| Fault::Answer(Response::empty(502)))
    });
    assert_eq!(said(&world), [""; 0]);
    world.settle();
    assert_eq!(said(&world), [ASKED]);
}
