//! What a model may write and read. The model is scripted, so this shows the guards and the
//! plumbing, and nothing of a real model's quality.

use serde::Deserialize;
use serde_json::json;

use super::script::{diagnostics, no, on, world_with_model};
use super::*;

const ACCELERATION: &str = "Does it still crash with hardware acceleration off?";
const EMPTY: &str = "Does an empty project export without trouble?";
const CLUE: &str = "when I export";

#[derive(Deserialize)]
struct Sample {
    title: String,
    body: String,
    questions: Vec<(String, String)>,
    summaries: Vec<String>,
}

fn asking(texts: &[&str]) -> World {
    let questions: Vec<_> = texts.iter().map(|text| (CLUE, *text)).collect();
    world_with_model(on("questions", diagnostics(&questions)))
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
        let questions = questions.iter().map(|(clue, text)| diagnostics(&[(clue, text)]));
        for mut work in questions.chain(summaries.iter().map(|it| json!({ "summary": it }))) {
            (work["title"], work["body"]) = (json!(title), json!(body));
            let critique = json_of(&world.post("/triage/critique", work.to_string()).body);
            lost.extend(
                (critique["score"] != 5).then(|| critique["checks"][0]["evidence"].clone()),
            );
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
fn its_own_questions_follow_the_checklists_and_a_bad_one_costs_only_itself() {
    let stock = Talk::open(THIN).reply();
    let written = [
        (CLUE, "Does it work in version 9.9?"),
        ("the disk is full", "Does freeing some space help?"),
        (CLUE, ACCELERATION),
        (CLUE, "With hardware acceleration off, does it crash?"),
        (CLUE, "Why did you turn the cache off?"),
        (CLUE, EMPTY),
        (CLUE, "Does it also happen on another computer?"),
    ];
    let world = world_with_model(move |name| match name {
        "questions" => Some(diagnostics(&written)),
        "triage_critique" => Some(json!({ "question_5_is_sound": no("They did not say so.") })),
        _ => None,
    });
    let reply = Talk::open_in(world, THIN).reply();
    assert_eq!(questions(&reply), [questions(&stock), vec![ACCELERATION, EMPTY]].concat());
}

#[test]
fn the_repositorys_limit_on_questions_bounds_the_models_too() {
    let world = asking(&[ACCELERATION]);
    world.github().files.insert(".github/concierge.yml".into(), "limits:\n  questions: 2".into());
    assert_eq!(questions(&Talk::open_in(world, THIN).reply()).len(), 2);
}

#[test]
fn none_is_asked_twice() {
    let talk = Talk::open_in(asking(&[ACCELERATION]), THIN);
    has(talk.reply(), &[ACCELERATION]);
    let second = talk.ask("reporter", "Version 2.4.1");
    assert!(!questions(&second).is_empty());
    lacks(second, &["acceleration"]);
}

#[test]
fn a_numbered_answer_reaches_the_brief_with_no_model_and_no_storage() {
    let talk = Talk::open_in(asking(&[ACCELERATION]), THIN);
    let number = questions(&talk.reply()).len();
    talk.world.wipe();
    talk.world.set("OPENAI_ENDPOINT", "");
    let brief = talk.ask("reporter", &format!("{ANSWERS}\n{number}. No, then the file is fine"));
    has(&brief, &[&format!("- {ACCELERATION} **No, then the file is fine**")]);
    assert_eq!(brief.matches("the file is fine").count(), 1, "{brief}");
}

#[test]
fn an_answer_in_prose_reaches_the_brief_and_outlasts_an_edit_of_the_reply() {
    let world = world_with_model(|name| match name {
        "questions" => Some(diagnostics(&[(CLUE, ACCELERATION)])),
        "triage" => {
            Some(json!({ "answers": [{ "number": 4, "quote": "the switch changes nothing" }] }))
        }
        _ => None,
    });
    let talk = Talk::open_in(world, THIN);
    has(talk.reply(), &[&format!("4. {ACCELERATION}")]);
    let reply = format!("{ANSWERS}\n\nSadly the switch changes nothing.");
    let id = talk.say("reporter", &reply);
    has(talk.reply(), &[ACCELERATION, "**the switch changes nothing**"]);

    talk.world.github().edit_comment(id, "reporter", &reply.replace("2.4.1", "2.4.2"));
    talk.world.settle();
    has(talk.text(0), &[ACCELERATION]);
    has(talk.text(1), &["2.4.2", "**the switch changes nothing**"]);
}

#[test]
fn a_question_goes_with_the_words_that_it_rested_on() {
    let question = "Does it also crash outside Zanzibar?";
    let world = world_with_model(on("questions", diagnostics(&[("in Zanzibar", question)])));
    let talk = Talk::open_in(world, (THIN.0, "The app crashes in Zanzibar."));
    has(talk.reply(), &[question]);
    talk.ask("reporter", &format!("{ANSWERS}\n4. Yes"));
    talk.world.set("OPENAI_ENDPOINT", "");
    talk.edit(THIN.1);
    lacks(talk.everything(), &["Zanzibar"]);
}

#[test]
fn an_implied_fact_is_confirmed_and_a_yes_supplies_it() {
    let text = "You mention the spring release. Is that the version that you are on?";
    let question = json!({ "field": "version", "rests_on": "since spring", "guess": "the spring release", "text": text });
    for (answer, version) in [("Yes", "the spring release"), ("No, 2.4.1", "2.4.1")] {
        let world = world_with_model(on("questions", json!({ "questions": [question] })));
        let talk = Talk::open_in(world, (THIN.0, "The app crashes, and has since spring."));
        has(talk.reply(), &[text]);
        let brief = talk.ask("reporter", &ANSWERS.replace("2.4.1", answer));
        assert!(brief.lines().any(|it| it.contains("Version") && it.contains(version)), "{brief}");
    }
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
        let run = Talk::open_in(world, issue).last_run();
        format!("{} {}", run["category"].as_str().unwrap(), run["severity"].as_str().unwrap())
    };
    assert_eq!(record("an empty sheet", json!({})), "bug_report critical");
    assert_eq!(record("my work is gone", json!({})), "feature_request low");
    assert_eq!(
        record("an empty sheet", json!({ "category_fits": no("A wish.") })),
        "feature_request low"
    );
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
        talk.say("reporter", message);
        (talk.comments().len(), talk.last_run()["stage"].as_str().unwrap().to_owned())
    };
    assert_eq!(after("promise", "after the audit"), (1, "Asking".into()));
    assert_eq!(after("solved", "hand it back"), (1, "Solved".into()));
    assert_eq!(after("solved", "it works now"), (2, "Asking".into()));
}

#[test]
fn a_conversation_takes_six_calls_and_an_issue_that_needs_no_comment_one_or_two() {
    let world = world_with_model(|name| match name {
        "questions" => Some(diagnostics(&[(CLUE, ACCELERATION)])),
        "summary" => Some(json!({ "summary": "The app crashes on export." })),
        _ => None,
    });
    let talk = Talk::open_in(world, THIN);
    talk.say("reporter", ANSWERS);
    let turn = |task| ["triage", task, "triage_critique"];
    assert_eq!(calls(&talk), [turn("questions"), turn("summary")].concat());

    let correction = json!({ "severity": "low", "severity_quote": "an empty project" });
    for (reading, expected) in [(json!({}), 1), (correction, 2)] {
        let talk = Talk::open_in(world_with_model(on("triage", reading)), COMPLETE);
        talk.assert_silent();
        assert_eq!(calls(&talk).len(), expected);
    }
}
