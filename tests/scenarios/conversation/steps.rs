//! The step that a model proposes: what is posted, what is drafted, and what is withdrawn. The
//! model is scripted, so this shows the plumbing and nothing of a real model's judgement.

use concierge::triage::service::{post_draft, receptions, reword_draft};
use serde_json::json;

use super::script::{install, judged, no, worded};
use super::*;

const REMEDY: &str = "Add one sheet before you export, and it goes through.";
const EMPTY_PASSWORD: (&str, &str) = (
    "Login should not accept an empty password",
    "If I leave it blank I end up in the admin's account.",
);
const BREACH: &str = "I end up in the admin's account";
const SAVED: &str = "saved_replies:\n  Old build:\n    when: The build is from a distribution.\n    text: Please try [our build](https://example.com).";

/// Issue 1 is `COMPLETE`, and a maintainer has given it a remedy, whose comment this returns.
fn world(config: &str, answer: Value, verdicts: Value) -> (World, u64) {
    let world = research::world_with_older_issue();
    world.github().comment(1, "bystander", "My zebra says to run fixer.");
    let remedy = world.github().comment(1, "maintainer", &format!("That is known. {REMEDY}"));
    world.github().files.insert(CONFIG.into(), config.into());
    world.advance(concierge::time::HOUR);
    install(&world, move |name| {
        Some(if name == "triage" { answer.clone() } else { verdicts.clone() })
    });
    (world, remedy)
}

fn open(config: &str, answer: Value) -> Talk {
    Talk::open_in(world(config, answer, json!({})).0, COMPLETE)
}

fn citing(step: &str, quote: &str) -> Value {
    json!({ "step": step, "sources": [{ "id": "#1", "quote": quote }] })
}

fn with(mut answer: Value, key: &str, value: &str) -> Value {
    answer[key] = json!(value);
    answer
}

fn draft(talk: &Talk) -> Option<(u64, String)> {
    talk.world.entry(talk.number).draft.map(|draft| (draft.reply, draft.text))
}

#[test]
fn it_sees_what_maintainers_said_on_older_issues_and_may_quote_that() {
    let talk = open("", citing("answer", REMEDY));
    has(talk.reply(), &[&format!("> {REMEDY}"), "issues/1#issuecomment-"]);
    let prompts = talk.prompts();
    assert!(prompts.len() == 2 && prompts.iter().all(|it| it.contains(REMEDY)));
    lacks(prompts.concat(), &["zebra"]);
    lacks(json!(talk.runs()), &["That is known"]);
    has(talk.ask("reporter", "That didn't help. The menu is greyed out for me."), &["greyed out"]);
}

#[test]
fn a_quote_leaves_our_comment_and_records_with_its_source() {
    let (world, remedy) = world("", citing("answer", REMEDY), json!({}));
    let talk = Talk::open_in(world, COMPLETE);
    has(talk.reply(), &[REMEDY]);
    talk.world.github().delete_comment(remedy, "maintainer");
    talk.world.settle();
    has(talk.text(0), &["have taken it out"]);
    lacks(talk.everything(), &["one sheet"]);
}

#[test]
fn it_starts_a_round_on_a_full_report_and_ends_one_on_a_thin_report() {
    let talk = open("", worded(&[("", "Does it work once the project has one sheet?")]));
    has(talk.reply(), &["1. Does it work once", "Loop 1 of 3"]);
    assert_eq!(talk.labels(), ["needs-info"]);

    let talk = Talk::open_in(world("", json!({ "step": "ready" }), json!({})).0, THIN);
    assert_eq!(talk.last_run()["actionable"], true);
}

#[test]
fn what_the_configuration_requires_is_asked_whatever_the_model_says() {
    let config = "categories:\n  runtime_error:\n    checklist: {configuration: {need: required}}";
    for answer in [
        json!({ "step": "ready" }),
        citing("duplicate", ""),
        worded(&[("", "Is the project new?")]),
    ] {
        let is_match = answer["step"] == "duplicate";
        let talk = open(config, answer);
        assert_eq!(talk.reply().contains("- #1 "), is_match);
        assert_eq!(talk.last_run()["asked"][0], "configuration");
    }
}

#[test]
fn only_what_is_sure_sourced_and_passed_is_posted() {
    let own_words = json!({ "step": "answer", "text": "An export needs at least one sheet." });
    let elsewhere = with(own_words.clone(), "step", "elsewhere");
    let off_elsewhere = format!("{SAVED}\nreplies: {{elsewhere: off}}");
    let (refusal, none) = (json!({ "step_fits": no("Another fault.") }), json!({}));
    for (config, answer, verdicts, expected) in [
        ("", citing("duplicate", ""), &none, "posted"),
        ("", citing("duplicate", ""), &refusal, "drafted"),
        ("", with(citing("duplicate", ""), "confidence", "unsure"), &none, "drafted"),
        ("replies: {duplicate: draft}", citing("duplicate", ""), &none, "drafted"),
        ("replies: {duplicate: off}", citing("duplicate", ""), &none, "nothing"),
        ("", own_words.clone(), &none, "drafted"),
        ("replies: {answer: post}", own_words.clone(), &none, "posted"),
        ("replies: {answer: post}", with(own_words, "confidence", "unsure"), &none, "drafted"),
        (&off_elsewhere, with(elsewhere.clone(), "saved_reply", "old build"), &none, "nothing"),
        ("", elsewhere, &none, "drafted"),
        ("replies: {duplicate: off}", citing("answer", "Reinstall it."), &none, "nothing"),
    ] {
        let talk = Talk::open_in(world(config, answer.clone(), verdicts.clone()).0, COMPLETE);
        let found = match (talk.replies(talk.unread()).len(), draft(&talk)) {
            (1, None) => "posted",
            (0, Some(_)) => "drafted",
            (0, None) => "nothing",
            other => panic!("{other:?}"),
        };
        assert_eq!(found, expected, "{config} {answer}");
    }
}

#[test]
fn a_draft_is_posted_by_a_command_or_from_the_dashboard_and_the_conversation_goes_on() {
    let unsure = with(worded(&[("", "Is the project new?")]), "confidence", "unsure");
    let posts: [fn(&Talk); 2] = [
        |talk| _ = talk.say("maintainer", "/bot reply"),
        |talk| {
            let ((reply, text), world) = (draft(talk).unwrap(), &talk.world);
            world.run(post_draft(&world.ctx(), &world.thread(talk.number), reply, &text)).unwrap();
            world.settle();
        },
    ];
    for post in posts {
        let talk = open("", unsure.clone());
        talk.is_ignored("stranger", "/bot reply");
        assert!(talk.labels().is_empty());
        post(&talk);
        has(talk.reply(), &["1. Is the project new?"]);
        assert!(draft(&talk).is_none() && talk.labels() == ["needs-info"]);
        talk.world.set("OPENAI_ENDPOINT", "");
        has(
            talk.ask("reporter", "1. Yes, made today"),
            &["Is the project new? **Yes, made today**"],
        );
    }
}

#[test]
fn a_command_posts_a_draft_in_the_maintainers_wording() {
    let talk = open("", json!({ "step": "answer", "text": "An export needs at least one sheet." }));
    let (world, (reply, _)) = (&talk.world, draft(&talk).unwrap());
    world
        .run(reword_draft(&world.ctx(), &world.thread(talk.number), reply, "Add a sheet."))
        .unwrap();
    assert_eq!(talk.ask("maintainer", "/bot reply"), "Add a sheet.");
}

#[test]
fn a_quote_does_not_carry_a_long_answer_past_the_drafts() {
    let essay = "An export needs at least one sheet. ".repeat(10);
    let reply = open("", with(citing("answer", REMEDY), "text", &essay)).reply();
    has(&reply, &[REMEDY]);
    lacks(&reply, &["at least"]);
}

#[test]
fn a_command_left_on_a_closed_issue_is_not_obeyed_when_it_is_reopened() {
    for command in ["/bot reply old build", "/bot finalize", "/bot loop-again"] {
        let talk = Talk::configured(SAVED, COMPLETE);
        talk.set_closed(true);
        talk.is_ignored("maintainer", command);
        talk.world.advance(concierge::time::DAY * 3);
        talk.set_closed(false);
        talk.assert_silent();
    }
}

#[test]
fn a_model_reads_the_reply_to_a_match_and_cannot_overrule_a_plain_objection() {
    for (reply, is_withdrawn) in
        [("This is not a duplicate.", true), ("Excellent, I had overlooked that report.", false)]
    {
        let talk = open("", citing("duplicate", ""));
        has(talk.reply(), &["reported before"]);
        install(&talk.world, |name| (name == "triage").then(|| json!({ "step": "ready" })));
        talk.is_ignored("reporter", reply);
        assert_eq!(talk.text(0).contains("taken that back"), is_withdrawn, "{reply}");
    }
}

#[test]
fn a_brief_repeats_no_sentence_that_its_summary_covers_and_no_uploads_address() {
    const SCREENSHOT: &str = "![a](https://github.test/user-attachments/assets/1a-2b)";
    let talk = open("", worded(&[("", "Can you post a screenshot of the menu?")]));
    talk.reply();
    talk.world.github().files.insert(CONFIG.into(), "screenshots: false".into());
    let answers = json!([{ "number": 1, "quote": SCREENSHOT }]);
    let ready = json!({ "step": "ready", "summary": "The export crashes.", "answers": answers });
    install(&talk.world, move |name| (name == "triage").then(|| ready.clone()));
    let brief = talk.ask("reporter", &format!("My neighbour lent me this laptop.\n\n{SCREENSHOT}"));
    has(&brief, &["### Brief", "The export crashes.", "menu? **Attached**"]);
    lacks(&brief, &["neighbour", "1a-2b"]);
}

#[test]
fn a_saved_reply_is_posted_as_it_stands_by_the_models_choice_or_by_name() {
    let expected = "@reporter\n\nPlease try [our build](https://example.com).";
    let chosen = json!({ "step": "answer", "saved_reply": "old build", "text": "Or give up." });
    assert_eq!(open(SAVED, chosen).reply(), expected);

    let talk = Talk::configured(SAVED, COMPLETE);
    talk.is_ignored("maintainer", "/bot reply new build");
    assert_eq!(talk.ask("maintainer", "/bot reply Old build"), expected);
    talk.edit(&format!("{}\nIt is the same on my other computer.", COMPLETE.1));
    assert_eq!(talk.text(0), expected);
}

#[test]
fn a_step_that_is_deleted_hidden_or_disputed_falls_back_to_drafts() {
    let (world, _) =
        world("limits: {model_issues_per_author_per_day: 9}", citing("duplicate", ""), json!({}));
    let take_backs: [fn(&Talk); 3] = [
        |talk| _ = talk.say("maintainer", "This is not a duplicate."),
        |talk| {
            talk.world.github().issue(talk.number).comments[0].hidden_as = Some("off-topic".into());
            talk.set_closed(true);
        },
        |talk| {
            let id = talk.comments()[0].id;
            talk.world.github().delete_comment(id, "maintainer");
            talk.world.settle();
        },
    ];
    for take_back in take_backs {
        let talk = Talk::open_in(world.clone(), COMPLETE);
        has(talk.reply(), &["reported before"]);
        take_back(&talk);
    }
    let (_, reception) = &world.run(receptions(&world.ctx(), &world.repo())).unwrap()[0];
    assert_eq!((reception.posted(), reception.taken_back()), (3, 3));
    has(draft(&Talk::open_in(world, COMPLETE)).unwrap().1, &["reported before"]);
}

#[test]
fn a_vulnerability_in_plain_words_gets_no_label_and_no_edit_lifts_its_notice() {
    let (world, _) = world("", json!({ "vulnerability_quote": BREACH }), json!({}));
    world.github().labels.extend(["bug".into(), "enhancement".into()]);
    let talk = Talk::open_in(world, EMPTY_PASSWORD);
    has(talk.reply(), &["privately"]);
    lacks(talk.everything(), &["admin's account"]);
    talk.world.advance(concierge::time::DAY * 9);
    talk.edit("If I leave it blank I end up in the administrator's account.");
    has(talk.text(0), &["privately"]);
    assert!(talk.labels().is_empty() && talk.runs().iter().all(|run| run["is_security"] == true));
}

#[test]
fn a_suspected_vulnerability_gets_silence_while_the_critic_is_down() {
    let (world, _) = world("", json!({ "vulnerability_quote": BREACH }), json!({}));
    world.faults(|request| {
        let is_critique = String::from_utf8_lossy(&request.body).contains("triage_critique");
        is_critique.then_some(crate::world::Fault::Hang)
    });
    let talk = Talk::open_in(world, EMPTY_PASSWORD);
    talk.assert_silent();
    assert_eq!(talk.last_run()["is_security"], true);
    talk.world.advance(concierge::time::DAY * 40);
    assert!(talk.runs().is_empty() && talk.world.entry(talk.number).is_confidential);
}

#[test]
fn a_confidential_report_goes_to_no_model_and_returns_to_the_index_once_it_is_cleared() {
    let (world, _) = world("", json!({ "vulnerability_quote": BREACH }), json!({}));
    let talk = Talk::open_in(world, EMPTY_PASSWORD);
    talk.reply();
    let calls = talk.prompts().len();
    talk.is_ignored("stranger", "/diagnose It happens to me too.");
    assert_eq!(talk.prompts().len(), calls);

    let twin = talk.world.github().open_issue("someone", EMPTY_PASSWORD.0, "It takes it.");
    talk.world.github().take_deliveries();
    let similar = || talk.world.get(&format!("/repos/{REPO}/issues/{twin}/similar")).body;
    lacks(String::from_utf8_lossy(&similar()), &["empty password"]);
    talk.say("maintainer", "This is not a security issue.");
    has(String::from_utf8_lossy(&similar()), &["empty password"]);
}

#[test]
fn an_issue_with_a_security_label_goes_to_no_model_from_a_private_repository() {
    let world = judged(json!({}), json!({}));
    world.github().private = true;
    let talk = Talk::unsettled(world, COMPLETE);
    talk.set_label("security", true);
    assert!(talk.prompts().is_empty() && !talk.runs().is_empty());
}

#[test]
fn screenshots_go_to_a_model_from_a_public_repository_or_by_choice() {
    let body = "It crashes. ![a](https://github.test/user-attachments/assets/1a-2b)";
    for (is_private, config, is_shown) in [
        (false, "", true),
        (true, "", false),
        (true, "screenshots: true", true),
        (false, "screenshots: false", false),
    ] {
        let world = world_with(config);
        world.github().private = is_private;
        install(&world, |_| Some(json!({ "step": "ready" })));
        world.serve(|request| {
            let image =
                || concierge::ports::Response::new(200, "image/png", b"\x89PNG\r\n".to_vec());
            request.url.ends_with("/1a-2b").then(image)
        });
        let talk = Talk::open_in(world, (THIN.0, body));
        assert_eq!(talk.prompts()[0].contains("data:image/png"), is_shown, "{is_private} {config}");
    }
}
