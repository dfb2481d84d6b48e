//! What a mention says of the older issue. `tests/workerd/research.test.ts` reads the same from
//! timelines that are held to GitHub's schema.

use concierge::ports::Response;
use concierge::repository::taxonomy::Kind;
use concierge::research::{IssueHistory, ResearchFinding, ResearchedIssue, Resolution};
use concierge::time::{DAY, HOUR};
use serde_json::{Value, json};

use super::{NEW, OLD, asked, fill_index, labels, newest, research, research_issue, seed, similar};
use crate::world::{REPO, World};

const QUESTION: &str = "How do I rotate the signing keys?";
const ANSWER: &str = "Run `widgets rotate` and restart the server.";

fn say(world: &World, number: u32, login: &str, body: &str) {
    world.github().comment(number, login, body);
    world.github().take_deliveries();
}

/// `state` is `open`, `closed` or `merged`. Its merge commit is named by its number.
fn pull(world: &World, number: u32, state: &str) -> Value {
    json!({
        "number": number, "closed": state != "open", "mergedAt": (state == "merged").then(|| world.now()),
        "baseRefName": "main", "mergeCommit": { "oid": format!("c{number}") },
        "repository": { "nameWithOwner": REPO, "defaultBranchRef": { "name": "main" } },
    })
}

fn close(world: &World, number: u32) {
    world.github().change_issue(number, "maintainer", "closed", |issue| issue.closed = true);
    world.github().take_deliveries();
}

/// Issue 2 is like the new one, and issue 1 is not.
fn world() -> World {
    let world = World::new();
    seed(&world, "Writer forgets to flush", "The buffer is dropped.");
    seed(&world, OLD.0, OLD.1);
    fill_index(&world);
    world
}

fn mentions(world: &World) -> Vec<(u32, IssueHistory)> {
    let findings = research(world, Kind::Bug, NEW.0, NEW.1).findings.into_iter();
    let mention = |finding| match finding {
        ResearchFinding::Issue { number, history, .. } => Some((number, history)),
        _ => None,
    };
    findings.filter_map(mention).collect()
}

#[test]
fn a_duplicate_is_followed_to_its_original_and_the_fix_of_that() {
    let world = world();
    close(&world, 1);
    close(&world, 2);
    say(&world, 2, "maintainer", "Duplicate of #1");
    world.github().issue(1).closer = pull(&world, 8, "merged");
    let resolution = Some(Resolution::Completed { pull: Some(8) });
    let history = IssueHistory { resolution, through: Some(2), ..Default::default() };
    assert_eq!(mentions(&world), [(1, history)]);
}

#[test]
fn only_the_last_closing_says_what_became_of_an_issue() {
    let world = world();
    say(&world, 2, "maintainer", "Duplicate of #1");
    close(&world, 2);
    world.advance(HOUR);
    world.github().change_issue(2, "reporter", "reopened", |issue| issue.closed = false);
    close(&world, 2);
    world.github().issue(2).references = vec![pull(&world, 7, "merged")];
    say(&world, 2, "maintainer", "Fixed by #7");
    let resolution = |world| mentions(world).pop().map(|(number, it)| (number, it.resolution));
    assert_eq!(resolution(&world), Some((2, Some(Resolution::Completed { pull: Some(7) }))));
    world.github().issue(2).labels.insert("Won't fix".into());
    assert_eq!(resolution(&world), Some((2, Some(Resolution::Declined))));
}

#[test]
fn an_outsiders_word_a_circle_and_a_deleted_original_lead_nowhere() {
    let world = world();
    close(&world, 2);
    let leads_to = |login, comment| {
        say(&world, 2, login, comment);
        mentions(&world)[0].0
    };
    assert_eq!(leads_to("passerby", "Duplicate of #1"), 2);
    assert_eq!(leads_to("maintainer", "Duplicate of #2"), 2);
    world.github().issue(1).deleted = true;
    assert_eq!(leads_to("maintainer", "Duplicate of #1"), 2);
}

#[test]
fn only_live_pull_requests_of_this_repository_are_linked() {
    let world = world();
    let mut foreign = pull(&world, 9, "open");
    foreign["repository"]["nameWithOwner"] = "other/private".into();
    world.github().issue(2).references =
        vec![pull(&world, 7, "open"), pull(&world, 8, "closed"), foreign];
    assert_eq!(mentions(&world), [(2, IssueHistory { pulls: vec![7], ..Default::default() })]);
}

#[test]
fn a_fix_comes_with_its_release_and_whether_the_reporter_has_that() {
    let world = world();
    let release = |tag: &str, days: u32| {
        let at = world.now() - HOUR + days * DAY;
        json!({ "tagName": tag, "publishedAt": at, "isDraft": false, "isPrerelease": false, "tagCommit": { "oid": tag } })
    };
    let nodes = [release("v2.4.0", 2), release("v2.1.1", 1), release("v2.1.0", 0)];
    world.serve(move |request| {
        let answer = match request.path() {
            path if path.contains("/compare/") => {
                json!({ "ahead_by": u8::from(!path.contains("v2.4")) })
            }
            _ if String::from_utf8_lossy(&request.body).contains("query Releases") => {
                json!({ "data": { "repository": { "releases": { "nodes": nodes } } } })
            }
            _ => return None,
        };
        Response::json(200, &answer).ok()
    });
    world.github().issue(2).closer = pull(&world, 8, "merged");
    world.github().change_issue(2, "maintainer", "closed", |issue| issue.closed = true);
    world.settle();
    for (version, has_fix) in [("2.1.0", Some(false)), ("2.1.1", None), ("2.4", Some(true))] {
        let author = "newcomer".into();
        let issue =
            ResearchedIssue { version: Some(version), ..newest(&author, Kind::Bug, NEW.0, NEW.1) };
        let found = research_issue(&world, issue, true);
        let history = &found.precedents[0].history;
        assert_eq!(
            (history.release.as_deref(), history.reporter_has_fix),
            (Some("v2.4.0"), has_fix)
        );
        assert_eq!(found.findings, [found.precedents[0].finding()]);
        world.settle();
    }
    assert_eq!(asked(&world, "/compare/").len(), 2, "once for each release after the fix");
}

#[test]
fn a_pull_request_on_the_same_thing_is_linked_but_breaks_no_silence() {
    let world = World::new();
    for (title, is_dropped) in [(OLD.0, false), (NEW.0, true), ("Speed up the CSV export", false)] {
        let number = seed(&world, title, title);
        world.github().issue(number).is_pull_request = true;
        world.github().issue(number).closed = is_dropped;
    }
    similar(&world, seed(&world, "Dark theme", ""));
    world.settle();
    let found = research(&world, Kind::Bug, NEW.0, NEW.1).findings;
    assert!(matches!(found[..], [ResearchFinding::Pull { number: 1, .. }]), "{found:?}");
    assert!(!found[0].breaks_silence());
}

#[test]
fn a_vulnerability_report_is_never_pointed_to() {
    let world = world();
    world.github().issue(2).labels.insert("Security".into());
    assert_eq!(mentions(&world), []);
}

#[test]
fn a_question_gets_an_earlier_answer_only_if_that_made_its_asker_close_the_issue() {
    let is_quoted = |closer: &str, comments: &[(&str, &str)]| {
        let world = World::new();
        seed(&world, QUESTION, "");
        comments.iter().for_each(|(login, body)| say(&world, 1, login, body));
        world.github().change_issue(1, closer, "closed", |issue| issue.closed = true);
        world.github().take_deliveries();
        fill_index(&world);
        let found = research(&world, Kind::Question, QUESTION, "");
        let is_quoted =
            matches!(&found.findings[..], [ResearchFinding::Answer { text, .. }] if text == ANSWER);
        assert!(is_quoted || labels(&found) == ["#1"], "{:?}", found.findings);
        is_quoted
    };
    let answer = ("maintainer", ANSWER);
    assert!(is_quoted("reporter", &[answer]));
    assert!(is_quoted("reporter", &[answer, ("reporter", "Thanks!")]));
    assert!(!is_quoted("maintainer", &[answer]));
    for thread in [
        &[("passerby", ANSWER)][..],
        &[("maintainer", "Which version of the signing server do you run?")],
        &[answer, ("reporter", "It still signs with the old key, so I moved to another tool.")],
        &[answer, ("passerby", "That command was removed. Use `widgets renew`.")],
        &[answer, ("maintainer", "Correction: use `widgets renew`.")],
        &[("reporter", "Found it."), ("maintainer", "Glad it worked, please close this issue.")],
    ] {
        assert!(!is_quoted("reporter", thread), "{thread:?}");
    }
}
