//! What a mention says of the older issue. `tests/workerd/research.test.ts` reads the same from
//! timelines that are held to GitHub's description.

use concierge::ports::Response;
use concierge::repository::taxonomy::Kind;
use concierge::research::{IssueHistory, ResearchFinding, Resolution};
use concierge::time::HOUR;
use serde_json::{Value, json};

use super::{NEW, OLD, fill_index, labels, research, seed, similar};
use crate::world::World;

const QUESTION: &str = "How do I rotate the signing keys?";
const ANSWER: &str = "Run `widgets rotate` and restart the server.";

fn timeline(world: &World, number: u32, entries: Vec<Value>) {
    let path = format!("/issues/{number}/timeline");
    world.serve(move |request| {
        request.url.contains(&path).then(|| Response::json(200, &entries).unwrap())
    });
}

fn said(world: &World, login: &str, body: &str) -> Value {
    let association = if login == "maintainer" { "MEMBER" } else { "NONE" };
    json!({
        "event": "commented", "actor": { "login": login }, "author_association": association,
        "body": body, "html_url": "https://github.test/comment", "created_at": world.now(),
    })
}

fn pull(number: u32, body: &str, state: &str, merged_at: Value) -> Value {
    let pull = json!({ "merged_at": merged_at });
    let issue = json!({ "number": number, "body": body, "state": state, "pull_request": pull });
    json!({ "event": "cross-referenced", "source": { "issue": issue } })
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
    timeline(&world, 2, vec![said(&world, "maintainer", "Duplicate of #1")]);
    let earlier = json!(world.now() - HOUR);
    let pulls = [
        ("Fixes #1", "closed", json!(null)),
        ("Fixes #1", "closed", earlier.clone()),
        ("See #1", "closed", earlier),
    ];
    timeline(
        &world,
        1,
        (7..).zip(pulls).map(|(n, (body, state, at))| pull(n, body, state, at)).collect(),
    );
    let resolution = Some(Resolution::Completed { pull: Some(8) });
    assert_eq!(
        mentions(&world),
        [(1, IssueHistory { resolution, pulls: vec![], through: Some(2) })]
    );
}

#[test]
fn only_the_last_closing_says_what_became_of_an_issue() {
    let world = world();
    let mistake = said(&world, "maintainer", "Duplicate of #1");
    let fix = pull(7, "See #2", "closed", json!(world.now()));
    world.advance(HOUR);
    let reopened = json!({ "event": "reopened", "created_at": world.now() });
    close(&world, 2);
    timeline(&world, 2, vec![mistake, fix, reopened, said(&world, "maintainer", "Fixed by #7")]);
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
        timeline(&world, 2, vec![said(&world, login, comment)]);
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
    let mut foreign = pull(9, "Fixes #2", "open", json!(null));
    foreign["source"]["issue"]["repository_url"] = "/repos/other/private".into();
    let (open, dropped) =
        (pull(7, "Fixes #2", "open", json!(null)), pull(8, "Fixes #2", "closed", json!(null)));
    timeline(&world, 2, vec![open, dropped, foreign]);
    assert_eq!(mentions(&world), [(2, IssueHistory { pulls: vec![7], ..Default::default() })]);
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
fn a_question_gets_only_an_answer_that_a_maintainer_gave_and_that_stood() {
    let world = World::new();
    seed(&world, QUESTION, "");
    fill_index(&world);
    let answer = |comments: &[(&str, &str)]| {
        timeline(
            &world,
            1,
            comments.iter().map(|(login, body)| said(&world, login, body)).collect(),
        );
        let found = research(&world, Kind::Question, QUESTION, "");
        match &found.findings[..] {
            [ResearchFinding::Answer { number: 1, text, .. }] => Some(text.clone()),
            _ => (labels(&found) != ["#1"]).then(|| format!("{:?}", found.findings)),
        }
    };
    let request = ("maintainer", "Which version of the server do you run?");
    let thread = [request, ("reporter", "2.1"), ("maintainer", ANSWER), ("reporter", "Thanks!")];
    assert_eq!(answer(&thread).as_deref(), Some(ANSWER));
    assert_eq!(answer(&[request]), None);
    assert_eq!(answer(&[("passerby", ANSWER)]), None);
    assert_eq!(answer(&[("maintainer", ANSWER), ("reporter", "That didn't help.")]), None);
    for no_answer in [
        "Closing this old thread for inactivity.",
        "Not a bug. The forum is a better place for support on rotating keys.",
        "Running `widgets rotate` on a fresh server works for me.",
        "Good catch, I'll write the missing rotation guide tomorrow.",
        "Thanks for reaching out! Someone from the team will get back to you within two days.",
        "cc @alice, who wrote the signing module and knows this area best.",
        "Please read the contributing guidelines and use the issue template next time.",
        "Send us your `settings.toml` and the daemon log so we can take a look.",
    ] {
        assert_eq!(answer(&[("maintainer", no_answer)]), None);
    }
    for sign_off in ["Does that help?", "I'll close this now."] {
        assert!(answer(&[("maintainer", &format!("{ANSWER} {sign_off}"))]).is_some(), "{sign_off}");
    }
    for (reply, stands) in [
        ("👍", true),
        ("Perfect, exactly what I needed.", true),
        ("Thanks, but it still signs with the old key.", false),
        ("Any news?", false),
    ] {
        assert_eq!(
            answer(&[("maintainer", ANSWER), ("reporter", reply)]).is_some(),
            stands,
            "{reply}"
        );
    }
    let apology = ("maintainer", "Sorry for the late reply, we have been busy with the release.");
    assert_eq!(answer(&[apology, ("maintainer", ANSWER)]).as_deref(), Some(ANSWER));
    let correction = "Correction: that command was removed. Use `widgets keys renew` instead.";
    let corrected = answer(&[("maintainer", ANSWER), ("maintainer", correction)]);
    assert_eq!(corrected.as_deref(), Some(correction));
    let aside = ("reporter", "And how long do old tokens stay valid?");
    assert_eq!(
        answer(&[("maintainer", ANSWER), aside, ("maintainer", "Old tokens last one day.")]),
        None
    );
    assert_eq!(answer(&[("maintainer", &format!("{ANSWER}\n<!-- a bot's state -->"))]), None);
}
