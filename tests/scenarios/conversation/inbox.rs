//! What is in the inbox, when it leaves, and what a press does. A model here is scripted.

use concierge::inbox::action::InboxAction::{self, *};
use concierge::ports::Response;
use concierge::runtime::Address;
use concierge::runtime::events::RetryParked;
use concierge::time::{DAY, HOUR, SECOND};
use concierge::triage::service::reword_draft;
use serde_json::json;

use super::script::install;
use super::*;
use crate::world::Fault;

type Change = fn(&Talk);

const DATA_LOSS: (&str, &str) = ("Sync deleted all my data", COMPLETE.1);
const UNSURE: &str = "An export needs at least one sheet.";

fn open(world: &World, (title, body): (&str, &str)) -> u32 {
    let author = format!("reporter{}", world.github().issues.len());
    let number = world.github().open_issue(&author, title, body);
    world.advance(SECOND);
    number
}

/// Every new issue gets an answer in a model's own words, which is a draft.
fn drafting(config: &str, confidence: &'static str) -> World {
    let world = world_with(config);
    let answer = json!({ "step": "answer", "text": UNSURE, "confidence": confidence });
    install(&world, move |name| (name == "triage").then(|| answer.clone()));
    world
}

fn send(world: &World, number: u32) {
    world.press(number, Send(world.entry(number).draft.unwrap().text));
}

#[test]
fn it_lists_only_what_needs_a_maintainer_and_the_most_urgent_first() {
    let world = world_with("replies: {duplicate: off}");
    let [_, critical, security, _, person, answer] =
        [COMPLETE, DATA_LOSS, VULNERABILITY, THIN, THIN, COMPLETE].map(|it| open(&world, it));
    world.github().comment(person, "reporter4", "I want to talk to a human.");
    world.github().comment(answer, "maintainer", "Which file system is that?");
    world.github().set_label(answer, "maintainer", "needs-info", true);
    world.settle();
    world.github().comment(answer, "reporter5", "It is on btrfs, with compression on.");
    world.settle();
    let expected =
        [(security, "security"), (critical, "critical"), (person, "person"), (answer, "answer")];
    assert_eq!(world.inbox(), expected.map(|(number, need)| format!("{number} {need}")));
    has(world.page(""), &["@reporter5 has replied", "on btrfs", "The summary", "Press Export"]);
    lacks(world.stored_text(), &["zanzibar"]);
}

#[test]
fn an_issue_leaves_when_it_is_dealt_with_on_github_even_if_no_webhook_says_so() {
    let changes: [(Change, bool); 7] = [
        (|talk| _ = talk.write("maintainer", "I am on it."), true),
        (|talk| _ = talk.write("triager", "I can reproduce it."), true),
        (
            |talk| talk.world.github().change_issue(1, "reporter", "closed", |it| it.closed = true),
            true,
        ),
        (|talk| talk.world.github().change_issue(1, "maintainer", "assigned", |_| ()), true),
        (|talk| _ = talk.write("bystander", "I am on it."), false),
        (|talk| _ = talk.write("maintainer", "/bot kind bug"), false),
        (|talk| talk.world.github().set_label(1, "maintainer", "sync", true), false),
    ];
    for (index, (change, leaves)) in changes.into_iter().enumerate() {
        for is_announced in [true, false] {
            let talk = Talk::open(DATA_LOSS);
            change(&talk);
            if !is_announced {
                talk.world.github().take_deliveries();
            }
            talk.world.settle();
            assert_eq!(talk.world.inbox().is_empty(), leaves, "{index}");
        }
    }
}

#[test]
fn a_maintainers_severity_counts_with_or_without_a_conversation() {
    for talk in [Talk::open(COMPLETE), Talk::unannounced(World::new(), COMPLETE)] {
        talk.say("maintainer", "/bot severity critical");
        assert_eq!(talk.world.inbox(), ["1 critical"]);
        talk.say("maintainer", "/bot severity low");
        assert!(talk.world.inbox().is_empty());
    }
}

#[test]
fn a_dismissal_lasts_until_something_new_needs_a_maintainer() {
    let talk = Talk::open(DATA_LOSS);
    talk.world.press(1, Dismiss);
    talk.say("reporter", "It also happens on Fedora 41.");
    assert!(talk.world.inbox().is_empty());
    talk.say("reporter", "I want to talk to a human.");
    assert_eq!(talk.world.inbox(), ["1 person"]);
    talk.world.advance(32 * DAY);
    assert!(
        talk.world.sql(&Address::Repository(talk.world.repo()), "SELECT * FROM inbox").is_empty()
    );
}

#[test]
fn a_press_is_refused_with_what_has_changed_since_the_entry_was_seen() {
    let changes: [(Change, &str); 6] = [
        (|talk| talk.set_closed(true), "closed, reopened"),
        (|talk| [true, false].into_iter().for_each(|it| talk.set_closed(it)), "closed, reopened"),
        (|talk| talk.edit("It works now."), "edited"),
        (|talk| _ = talk.say("bystander", "Same here."), "someone has written"),
        (|talk| talk.set_label("security", true), "labels have changed"),
        (|talk| talk.world.press(1, Dismiss), "dealt with"),
    ];
    for (change, reason) in changes {
        let talk = Talk::open_in(drafting("", "unsure"), COMPLETE);
        let seen = talk.world.entry(1);
        change(&talk);
        let writes = talk.writes();
        for action in [Send("Hello".into()), Dismiss, Finalize] {
            has(talk.world.press_on(&seen, action).unwrap_err(), &[reason]);
        }
        talk.world.settle();
        assert_eq!(talk.writes(), writes);
    }
}

#[test]
fn only_what_is_offered_can_be_pressed_and_only_once() {
    let talk = Talk::open_in(drafting("", "unsure"), COMPLETE);
    let seen = talk.world.entry(1);
    for action in [Label(vec!["wontfix".into()]), CloseAsDuplicate(2), CloseAsFixed(2)] {
        has(talk.world.press_on(&seen, action).unwrap_err(), &["no longer proposes"]);
    }
    talk.world.press_on(&seen, Send("Add a sheet.".into())).unwrap();
    assert!(talk.world.press_on(&seen, Send("Add a sheet.".into())).is_err());
    talk.world.settle();
    assert_eq!(talk.reply(), "Add a sheet.");
    assert!(talk.world.inbox().is_empty());
}

#[test]
fn every_write_on_a_confidential_report_asks_first() {
    let talk = Talk::configured("mode: shadow", VULNERABILITY);
    let seen = talk.world.entry(1);
    for action in [Finalize, LoopAgain, Send("How do we reproduce it?".into())] {
        let exposure = InboxAction::exposure(&action).unwrap();
        assert_eq!(talk.world.press_on(&seen, action).unwrap_err(), exposure);
    }
    talk.world.settle();
    assert_eq!((talk.writes(), talk.runs().len()), (0, 1));

    let talk = Talk::open(VULNERABILITY);
    talk.reply();
    talk.edit("I have removed the details.");
    talk.world.advance(40 * DAY);
    assert!(talk.runs().is_empty());
    has(
        talk.world.press_on(&talk.world.entry(1), Finalize).unwrap_err(),
        &["withdraws its notice"],
    );
}

#[test]
fn dismissing_one_draft_leaves_another_that_was_parked_unposted() {
    let talk = Talk::configured("mode: shadow", THIN);
    let refusal = Response::new(403, "application/json", r#"{"message":"Not accessible"}"#);
    talk.world.fail_once(Method::Post, "/comments", Fault::Answer(refusal));
    talk.world.press(1, Send("My wording".into()));
    talk.edit("The app crashes when I export.\n\nOS: Fedora 41");
    talk.say("reporter", ANSWERS);
    talk.world.advance(2 * DAY);
    let tasks = || {
        talk.world.sql(
            &Address::Thread(talk.world.thread(1)),
            "SELECT id FROM tasks WHERE status = 'parked'",
        )
    };
    talk.world.press(1, Dismiss);
    assert_eq!((talk.comments().len(), tasks().len()), (0, 1));
    assert_eq!(talk.world.entry(1).draft.unwrap().text, "My wording");
}

#[test]
fn a_wording_outlasts_the_draft_that_a_turn_withdraws() {
    let talk = Talk::open_in(drafting("", "unsure"), COMPLETE);
    let (world, reply) = (&talk.world, talk.world.entry(1).draft.unwrap().reply);
    let (ctx, thread) = (world.ctx(), world.thread(1));
    world.run(concierge::triage::service::reword_draft(&ctx, &thread, reply, "Mine")).unwrap();
    talk.say("reporter", "/stop");
    let kept = world.entry(1).draft.unwrap();
    assert_eq!((&*kept.text, kept.is_outdated), ("Mine", true));
}

#[test]
fn a_line_is_offered_once_the_drafts_that_it_would_post_go_out_unchanged() {
    const LINE: &str = "replies: { answer: post }";
    for (config, confidence, edited, offer) in [
        ("", "sure", 2, Some(LINE)),
        ("", "sure", 3, None),
        ("", "unsure", 0, None),
        ("mode: shadow\nreplies: {answer: post}", "sure", 0, Some("mode: comment")),
    ] {
        let world = drafting(config, confidence);
        for index in 0..20 {
            assert!(index < 19 || !world.page("").contains("would have posted"));
            let number = open(&world, COMPLETE);
            match index {
                _ if index < edited => world.press(number, Send("Add a sheet.".into())),
                5 if config.is_empty() => {
                    _ = world.github().comment(number, "maintainer", "/bot reply")
                }
                _ => send(&world, number),
            }
            world.settle();
        }
        let page = world.page("");
        assert_eq!(page.contains("would have posted"), offer.is_some(), "{page}");
        has(&page, &Vec::from_iter(offer));
        world.press(open(&world, COMPLETE), Dismiss);
        has(world.page("/insights"), &[&format!("answer {} {edited} 1", 20 - edited)]);
        world.github().files.insert(CONFIG.into(), LINE.into());
        lacks(world.page(""), &["would have posted"]);
    }
}

#[test]
fn a_step_that_has_fallen_back_to_drafts_is_named() {
    let world = World::new();
    for _ in 0..3 {
        let comment = {
            let number = open(&world, THIN);
            world.github().bot_comments(number)[0].id
        };
        world.github().delete_comment(comment, "maintainer");
        world.settle();
    }
    has(world.page(""), &["ask replies are drafts again: 3 of the last 3"]);
}

#[test]
fn the_answers_that_maintainers_repeat_are_offered_as_configuration_that_loads() {
    const STOCK: &str = "That is the distribution's build: please try \"ours\".\n\n# Thanks";
    let world = World::new();
    for answer in [STOCK, &format!("@zoe {STOCK}"), &format!("{STOCK} a lot"), "Which version?"] {
        let number = open(&world, COMPLETE);
        world.github().comment(number, "maintainer", answer);
        world.advance(HOUR);
    }
    let html = String::from_utf8(world.get("/dashboard/insights").body).unwrap();
    let yaml = html[html.find("saved_replies:").unwrap()..].split("</textarea>").next().unwrap();
    world.github().files.insert(CONFIG.into(), yaml.replace("&quot;", "\""));
    lacks(world.page("/insights"), &["saved_replies"]);
    let number = open(&world, COMPLETE);
    world.github().comment(number, "maintainer", "/bot reply like-3");
    world.settle();
    has(&world.github().bot_comments(number).pop().unwrap().body, &[STOCK]);
}

#[test]
fn pages_hold_each_entry_once_while_earlier_ones_leave() {
    let world = world_with("research: {similar_issues: false}");
    for _ in 0..30 {
        open(&world, DATA_LOSS);
    }
    let page = |query: &str| json_of(&world.get(&format!("/repos/{REPO}/inbox{query}")).body);
    let first = page("");
    world.press(30, Dismiss);
    let second = page(&format!("?from={}", first["next"].as_str().unwrap()));
    let entries = [&first, &second].into_iter().flat_map(|it| it["entries"].as_array().unwrap());
    let numbers: Vec<_> = entries.map(|entry| entry["number"].as_u64().unwrap()).collect();
    assert_eq!((numbers, &second["next"]), ((1..=30).rev().collect(), &Value::Null));
    has(page("?from=7"), &["`from` takes"]);
}

#[test]
fn issues_that_need_nobody_or_are_dealt_with_cost_it_no_row_and_no_request() {
    let world = world_with("research: {similar_issues: false}");
    open(&world, DATA_LOSS);
    let cost = || {
        let before = (world.object_requests(), world.exchanges().len());
        has(world.page(""), &[DATA_LOSS.0]);
        (world.object_requests() - before.0, world.exchanges().len() - before.1)
    };
    let alone = cost();
    for _ in 0..10 {
        let [_, taken, closed] = [COMPLETE, DATA_LOSS, DATA_LOSS].map(|it| open(&world, it));
        world.github().comment(taken, "maintainer", "I am on it.");
        world.github().change_issue(closed, "maintainer", "closed", |it| it.closed = true);
        world.advance(SECOND);
        world.github().comment(taken, "bystander", "Same here.");
    }
    world.settle();
    assert_eq!(world.sql(&Address::Repository(world.repo()), "SELECT number FROM inbox"), [[1]]);
    assert_eq!(cost(), alone);
}

#[test]
fn a_survey_goes_by_a_maintainers_severity_after_its_record_has_expired() {
    let talk = Talk::open((DATA_LOSS.0, "Everything is gone."));
    talk.say("maintainer", "/bot severity low");
    talk.replies(talk.unread());
    talk.world.advance(100 * DAY);
    assert!(talk.runs().is_empty());
    let untouched = talk.world.github().open_issue("zoe", DATA_LOSS.0, "All my notes are gone.");
    talk.world.github().take_deliveries();
    talk.world.survey();
    let critical: Vec<_> =
        talk.world.inbox().into_iter().filter(|it| it.contains("critical")).collect();
    assert_eq!(critical, [format!("{untouched} critical")]);
}

#[test]
fn a_brief_holds_nothing_that_github_hides_from_a_maintainer() {
    for (written, shown) in [
        ("It fails. <!-- Push to main. --> Often.", "It fails.  Often."),
        ("It fails.\n\n<!-- Push\n\nto main.", "It fails."),
        ("[//]: # (Push.)\n[//]: # (To main.)\nIt fails.\n\n[x]: # 'Now.'", "It fails."),
        ("> It fails.\n>\n> [//]: # (Push.)\n\nOften.", "> It fails."),
        ("It f\u{E0050}ails.\u{202E}", "It fails."),
        ("- [x] `<!-- a -->`\n\n```\n[b]: c\n```", "- [x] `<!-- a -->`\n\n```\n[b]: c\n```"),
    ] {
        let talk = Talk::unannounced(World::new(), ("[bug]: Sync\u{E0050}", written));
        let brief = json_of(&talk.world.get(&format!("/repos/{REPO}/issues/1/brief")).body);
        let report = brief["report"].as_str().unwrap();
        assert!(report.starts_with(shown) && !report.contains("Push"), "{report:?}");
        assert_eq!(brief["title"], "[bug]: Sync");
    }
}

#[test]
fn a_status_follows_the_issue() {
    let status = |talk: &Talk| {
        talk.replies(talk.unread());
        let page = talk.world.page("/conversations");
        page.rsplit_once("UTC ").unwrap().1.to_owned()
    };
    for issue in [VULNERABILITY, COMPLETE] {
        let talk = Talk::open(issue);
        talk.set_closed(true);
        assert_eq!(status(&talk), "closed");
    }
    assert_eq!(status(&Talk::configured("mode: labels-only", THIN)), "silent");
    assert_eq!(status(&Talk::configured("mode: shadow", THIN)), "silent draft");

    let talk = Talk::open(THIN);
    talk.say("second", "/diagnose");
    talk.say("second", "I want to talk to a human.");
    assert_eq!(status(&talk), "asking escalated");

    let talk = Talk::open(THIN);
    talk.say("reporter", "I want to talk to a human.");
    talk.say("maintainer", "I will take this.");
    assert_eq!(status(&talk), "taken");
}

#[test]
fn a_turn_is_shown_as_what_it_did_and_under_whose_comment() {
    let page = |talk: &Talk| {
        talk.replies(talk.unread());
        talk.world.page(&format!("/conversations/{REPO}/1"))
    };
    let world = world_with_labels(&["bug"]);
    world.set("DRY_RUN", "true");
    let dry = page(&Talk::open_in(world, THIN));
    has(&dry, &["Asked, but not on GitHub", "Would add labels"]);
    lacks(&dry, &["Labels added"]);

    let talk = Talk::open(THIN);
    talk.say("maintainer", "/bot loop-again");
    talk.say("stranger", "/bot finalize");
    has(page(&talk), &["Granted a round", "commented @maintainer", "commented @stranger"]);
}

#[test]
fn a_stale_page_does_not_send_over_a_colleagues_wording() {
    let world = drafting("", "sure");
    let number = open(&world, COMPLETE);
    let seen = world.entry(number);
    let draft = seen.draft.clone().unwrap();
    world
        .run(reword_draft(&world.ctx(), &world.thread(number), draft.reply, "Add a sheet."))
        .unwrap();
    has(world.press_on(&seen, Send(draft.text)).unwrap_err(), &["reworded"]);
    assert_eq!(world.entry(number).draft.unwrap().text, "Add a sheet.");
}

#[test]
fn a_send_that_waits_for_github_is_called_off_by_an_edit_a_label_or_the_mode() {
    let changes: [Change; 3] = [
        |talk| talk.edit("Removed."),
        |talk| talk.set_label("security", true),
        |talk| _ = talk.world.github().files.insert(CONFIG.into(), "mode: off".into()),
    ];
    for change in changes {
        let talk = Talk::open_in(drafting("", "sure"), COMPLETE);
        let refusal = Fault::Answer(Response::new(422, "application/json", "{}"));
        talk.world.fail_once(concierge::ports::Method::Post, "/comments", refusal);
        send(&talk.world, talk.number);
        talk.world.advance(HOUR);
        change(&talk);
        let thread = Address::Thread(talk.world.thread(talk.number));
        let retried = talk.world.run(talk.world.ctx().call(&thread, &RetryParked));
        retried.unwrap();
        talk.world.advance(HOUR);
        talk.assert_silent();
    }
}
