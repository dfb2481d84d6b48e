//! What a model may write and read. The model is scripted, so this shows the guards and the
//! plumbing, and nothing of a real model's quality.

use serde::Deserialize;
use serde_json::json;

use super::script::{judged, no, on, worded, world_with_model};
use super::*;

const ACCELERATION: &str = "Does it still crash with hardware acceleration off?";
const EMPTY: &str = "Does an empty project export without trouble?";

#[derive(Deserialize)]
struct Sample {
    title: String,
    body: String,
    questions: Vec<String>,
    summaries: Vec<String>,
}

/// The model's own questions first, and then ready once they have had an answer.
fn asking(texts: &[&str]) -> World {
    let mut first = Some(worded(&texts.iter().map(|text| ("", *text)).collect::<Vec<_>>()));
    world_with_model(move |name| {
        (name == "triage").then(|| first.take().unwrap_or(json!({ "step": "ready" })))
    })
}

/// The calls to the model so far, by the names of their schemas.
fn calls(talk: &Talk) -> Vec<String> {
    let name =
        |body: &String| json_of(body.as_bytes())["response_format"]["json_schema"]["name"].clone();
    talk.prompts().iter().map(|body| name(body).as_str().unwrap().to_owned()).collect()
}

#[test]
fn what_a_strong_model_would_write_passes_the_guards() {
    let samples: Vec<Sample> =
        serde_saphyr::from_str(include_str!("../../fixtures/model/writing.yml")).unwrap();
    let (world, mut lost) = (World::new(), Vec::new());
    for Sample { title, body, questions, summaries } in &samples {
        let questions = questions.iter().map(|text| worded(&[("", text)]));
        for mut work in questions.chain(summaries.iter().map(|it| json!({ "summary": it }))) {
            (work["title"], work["body"]) = (json!(title), json!(body));
            let critique = json_of(&world.post("/triage/critique", work.to_string()).body);
            lost.extend((critique["score"] != 5).then(|| critique["checks"].clone()));
        }
    }
    // Names and a number that their threads lack.
    let unknown = ["Calendar", "Neovim", "PostgreSQL", "PulseAudio", "30"];
    assert_eq!((samples.len(), lost.len()), (16, unknown.len()), "{lost:#?}");
    for (evidence, word) in lost.iter().zip(unknown) {
        has(evidence, &[&format!("nobody said {word}")]);
    }
}

#[test]
fn a_bad_question_costs_only_itself() {
    let written = [
        "Does it work in version 9.9?",
        ACCELERATION,
        "With hardware acceleration off, does it crash?",
        "Why did you turn the cache off?",
        EMPTY,
    ];
    let world = judged(
        worded(&written.map(|it| ("", it))),
        json!({ "question_4_is_sound": no("They did not say so.") }),
    );
    assert_eq!(questions(&Talk::open_in(world, THIN).reply()), [ACCELERATION, EMPTY]);
}

#[test]
fn the_repositorys_limit_on_questions_bounds_the_models_too() {
    let world = asking(&[ACCELERATION, EMPTY, "Does it also happen on another computer?"]);
    world.github().files.insert(".github/concierge.yml".into(), "limits:\n  questions: 2".into());
    assert_eq!(questions(&Talk::open_in(world, THIN).reply()).len(), 2);
}

#[test]
fn none_is_asked_twice() {
    let talk = Talk::open_in(judged(worded(&[("", ACCELERATION)]), json!({})), THIN);
    has(talk.reply(), &[ACCELERATION]);
    let second = talk.ask("reporter", "Version 2.4.1");
    assert!(!questions(&second).is_empty());
    lacks(second, &["acceleration"]);
}

#[test]
fn a_numbered_answer_reaches_the_brief_with_no_model_and_no_storage() {
    let talk = Talk::open_in(asking(&[ACCELERATION]), THIN);
    talk.reply();
    talk.world.wipe();
    talk.world.set("OPENAI_ENDPOINT", "");
    talk.ask("reporter", "1. No, then the file is fine");
    let brief = talk.ask("maintainer", "/bot finalize");
    has(&brief, &[&format!("- {ACCELERATION} **No, then the file is fine**")]);
    assert_eq!(brief.matches("the file is fine").count(), 1, "{brief}");
}

#[test]
fn an_answer_in_prose_reaches_the_brief_rounds_later_and_what_stays_open_is_listed() {
    let mut answers = [
        worded(&[("", ACCELERATION), ("", EMPTY)]),
        worded(&[("version", "Which version is it?")]),
        json!({ "step": "ready", "answers": [{ "number": 1, "quote": "the switch changes nothing" }] }),
    ]
    .into_iter();
    let world = world_with_model(move |name| if name == "triage" { answers.next() } else { None });
    let talk = Talk::open_in(world, THIN);
    talk.reply();
    has(talk.ask("reporter", EVASIONS[0]), &["1. Which version is it?"]);
    let reply = "Version: 2.4.1\n\nSadly the switch changes nothing.";
    let id = talk.say("reporter", reply);
    let answered = format!("- {ACCELERATION} **the switch changes nothing**");
    has(talk.reply().split_once("Still unknown").unwrap().1, &[EMPTY]);

    talk.world.github().edit_comment(id, "reporter", &reply.replace("2.4.1", "2.4.2"));
    talk.world.settle();
    has(talk.text(2), &["2.4.2", &answered]);
}

#[test]
fn a_question_goes_with_the_words_that_it_rested_on() {
    let question = "Does it also crash outside Zanzibar?";
    let world = asking(&[question]);
    let talk = Talk::open_in(world, (THIN.0, "The app crashes in Zanzibar."));
    has(talk.reply(), &[question]);
    talk.ask("reporter", "1. Yes");
    talk.world.set("OPENAI_ENDPOINT", "");
    talk.edit(THIN.1);
    lacks(talk.everything(), &["Zanzibar"]);
}

#[test]
fn it_corrects_a_field_that_the_rules_misread() {
    let issue = ("Export crashes", "It crashes on export.\n\nVersion: the blue one");
    let mut answer = worded(&[("version", "Which version number is it?")]);
    answer["wrong_fields"] = json!(["version"]);
    let talk = Talk::open_in(judged(answer, json!({})), issue);
    has(talk.reply(), &["Which version number"]);
    assert!(talk.last_run()["missing"].as_array().unwrap().contains(&json!("version")));
}

#[test]
fn it_corrects_the_kind_and_the_severity_only_with_a_quote_and_the_critics_yes() {
    let issue = ("Saving", "It would be nice if saving left more than an empty sheet behind.");
    let record = |quote: &'static str, verdicts: Value| {
        let world = world_with_model(move |name| match name {
            "triage" => Some(json!({
                "category": "bug_report", "category_quote": quote,
                "severity": "critical", "severity_quote": quote,
            })),
            "triage_critique" => Some(verdicts.clone()),
            _ => None,
        });
        world.github().files.insert(CONFIG.into(), "mode: shadow".into());
        let run = Talk::open_in(world, issue).last_run();
        format!("{} {}", run["category"].as_str().unwrap(), run["severity"].as_str().unwrap())
    };
    assert_eq!(record("an empty sheet", json!({})), "bug_report critical");
    assert_eq!(record("my work is gone", json!({})), "feature_request low");
    has(record("an empty sheet", json!({ "category_fits": no("A wish.") })), &["feature_request"]);
    lacks(
        record("an empty sheet", json!({ "severity_fits": no("Nothing is lost.") })),
        &["critical"],
    );
}

#[test]
fn it_says_what_a_message_is_only_with_a_quote() {
    let message = "The machine belongs to accounting, who hand it back after the audit.";
    let after = |intent: &str, quote: &str| {
        let reading = json!({ "message": intent, "message_quote": quote });
        let talk = Talk::open_in(world_with_model(on("triage", reading)), THIN);
        talk.reply();
        talk.say("reporter", message);
        (
            talk.replies(talk.unread()).len() + 1,
            talk.last_run()["stage"].as_str().unwrap().to_owned(),
        )
    };
    assert_eq!(after("promise", "after the audit"), (1, "Asking".into()));
    assert_eq!(after("solved", "hand it back"), (1, "Solved".into()));
    assert_eq!(after("solved", "it works now"), (2, "Asking".into()));
}

#[test]
fn a_comment_takes_two_calls_and_a_silence_one() {
    let talk = Talk::open_in(asking(&[ACCELERATION]), THIN);
    talk.reply();
    assert_eq!(calls(&talk), ["triage", "triage_critique"]);
    talk.is_ignored("reporter", "Thanks!");
    assert_eq!(calls(&talk).len(), 2);

    let talk = Talk::open_in(world_with_model(on("triage", json!({ "step": "ready" }))), COMPLETE);
    assert_eq!(calls(&talk), ["triage"]);
}
