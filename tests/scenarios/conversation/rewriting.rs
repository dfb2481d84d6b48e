//! What is left of a scripted model's words when a comment of ours is written again.

use serde_json::json;

use super::script::{install, judged, no, worded};
use super::*;

const OWN_QUESTION: &str = "Does it work once the project has one sheet?";

#[test]
fn an_edit_publishes_no_question_that_the_critic_refused() {
    let talk = Talk::open(THIN);
    let stock = talk.reply();
    install(&talk.world, |name| {
        let refusal = json!({ "question_1_is_sound": no("It is beside the point.") });
        Some(if name == "triage" { worded(&[("", OWN_QUESTION)]) } else { refusal })
    });
    talk.edit("The app crashes whenever I export.");
    assert_eq!(talk.prompts().len(), 2);
    assert_eq!(questions(&talk.text(0)), questions(&stock));
}

#[test]
fn an_edit_that_no_model_reads_does_not_pass_for_an_answer() {
    let talk = Talk::open_in(judged(worded(&[("", OWN_QUESTION)]), json!({})), COMPLETE);
    has(talk.reply(), &[OWN_QUESTION]);
    talk.world.set("OPENAI_ENDPOINT", "");
    talk.edit(&format!("{}.", COMPLETE.1));
    has(talk.text(0), &["taken it out"]);
    assert_eq!(talk.last_run()["attention"], "unread_answer");
}

#[test]
fn a_maintainers_correction_keeps_the_wording_of_questions_and_the_summary() {
    const WORDING: &str = "Which version do you export with?";
    const SUMMARY: &str = "The app crashes on every export.";
    let world = judged(worded(&[("version", WORDING)]), json!({}));
    world.github().labels.extend(["bug".into(), "enhancement".into()]);
    let talk = Talk::open_in(world, THIN);
    has(talk.reply(), &[WORDING]);
    talk.is_ignored("maintainer", "/bot severity medium");
    assert_eq!(talk.last_run()["reason"], "A maintainer has corrected us.");
    has(talk.text(0), &[WORDING]);

    let ready = json!({ "step": "ready", "summary": SUMMARY });
    install(&talk.world, move |name| (name == "triage").then(|| ready.clone()));
    has(talk.ask("reporter", ANSWERS), &[SUMMARY]);
    talk.is_ignored("maintainer", "/bot severity low");
    has(talk.text(1), &[SUMMARY, "**Severity:** low"]);
}

#[test]
fn the_rules_do_not_ask_where_a_model_chose_silence() {
    let mut unsure = worded(&[("", OWN_QUESTION)]);
    unsure["confidence"] = json!("unsure");
    let talk = Talk::open_in(judged(unsure, json!({})), THIN);
    talk.is_ignored("reporter", "I am on version 2.4.1.");
}

#[test]
fn a_bystander_does_not_end_a_granted_round() {
    let talk = Talk::open(COMPLETE);
    talk.ask("maintainer", "/bot loop-again");
    talk.is_ignored("stranger", "+1");
    assert_eq!(talk.labels(), ["needs-info"]);
}
