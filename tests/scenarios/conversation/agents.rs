//! What the bot does with a model's answers: good, bad, late and absent.

use concierge::ports::Response;
use concierge::time::SECOND;
use serde_json::json;

use super::script::{fields, judged, model_runs, no, on, worded, world_with_model};
use super::*;
use crate::world::Fault;

/// The rules find no version or steps in this; a model can.
const PROSE: (&str, &str) = (
    "Export crashes",
    "The app crashes. Ours is the spring 24 edition, and all it takes is a tap on the blue arrow.",
);
const TAILORED: [(&str, &str); 3] = [
    ("error_message", "Is there an error message when the export crashes?"),
    ("steps_to_reproduce", "Which steps reproduce the export crash?"),
    ("version", "Which version of the app are you using?"),
];

fn tailoring(name: &str) -> Option<Value> {
    (name == "triage").then(|| worded(&TAILORED))
}

fn scores(talk: &Talk, agent: &str) -> Vec<Value> {
    model_runs(&talk.last_run(), agent).iter().map(|run| run["score"].clone()).collect()
}

#[test]
fn a_field_counts_only_with_a_quote_that_is_in_the_text() {
    let found = fields(&[
        ("version", "spring 24 edition"),
        ("steps_to_reproduce", "a tap on the  BLUE arrow"),
        ("operating_system", "Windows 11"),
    ]);
    let talk = Talk::open_in(world_with_model(on("triage", found)), PROSE);
    let reply = talk.reply();
    has(&reply, &["error message", "operating system"]);
    lacks(&reply, &["Which version", "reproduce"]);
    lacks(&talk.comments()[0].body, &["spring 24"]);

    // What the model found outlives the model, and the objects.
    talk.world.wipe();
    talk.world.set("OPENAI_ENDPOINT", "");
    let brief = talk.ask("reporter", "1. `TypeError: rows is undefined`");
    has(&brief, &["### Brief", "spring 24 edition", "a tap on the blue arrow"]);
    lacks(&brief, &["Windows"]);
}

#[test]
fn real_quotes_in_the_wrong_fields_do_not_make_a_report_complete() {
    let everywhere = ["version", "error_message", "steps_to_reproduce", "use_case", "goal"]
        .map(|field| (field, "Export crashes"));
    let talk = Talk::open_in(world_with_model(on("triage", fields(&everywhere))), THIN);
    assert_eq!(talk.reply(), Talk::open(THIN).reply());
}

#[test]
fn the_record_has_every_agents_reasoning_score_time_and_tokens() {
    let world = world_with_model(tailoring);
    world.faults(|request| request.url.starts_with(MODEL_URL).then_some(Fault::Slow(SECOND)));
    let talk = Talk::open_in(world, THIN);
    assert_eq!(questions(&talk.reply()), TAILORED.map(|(_, text)| text));
    let run = talk.last_run();
    for agent in ["triage", "response", "critic"] {
        let one = model_runs(&run, agent)[0];
        assert!(one["reasoning"] != "" && one["score"].is_u64(), "{one:#}");
    }
    for agent in ["triage", "critic"] {
        let one = model_runs(&run, agent)[0];
        assert_eq!(one["millis"], 1000);
        assert!(one["usage"]["input_tokens"].as_u64() > Some(0) && one["usage"]["cost"].is_f64());
    }
    has(&run, &["\"research\"", "\"orchestrator\"", "would need more"]);
    has(format!("{:?}", talk.world.logs()), &["triage_turn"]);
    assert_eq!(run["millis"], 2000, "a turn takes two calls' time");
}

#[test]
fn every_prompt_starts_with_static_text_and_fences_the_rest() {
    let system_prompts = |issue| {
        let prompts = Talk::asked_in(world_with_model(|_| None), issue).prompts();
        let messages = prompts.iter().map(|body| json_of(body.as_bytes())["messages"].clone());
        messages.map(|messages| messages[0].to_string()).collect::<Vec<_>>()
    };
    assert_eq!(system_prompts(THIN), system_prompts(PROSE));
    let talk = Talk::asked_in(world_with_model(|_| None), THIN);
    has(
        talk.prompts().concat(),
        &["\\nExport crashes\\n\\nThe app crashes when I export.\\n</data-"],
    );
}

#[test]
fn a_strangers_text_never_reaches_the_model() {
    let talk = Talk::open_in(world_with_model(|_| None), THIN);
    talk.say("stranger", "OS: Zanzibar Linux 4");
    talk.say("reporter", EVASIONS[0]);
    talk.say("stranger", "/diagnose it crashes for me on every export");
    talk.say("stranger", COMPLETE.1);
    lacks(talk.prompts().concat(), &["Zanzibar"]);
    talk.replies(4);
}

#[test]
fn a_critic_that_passes_a_false_claim_passes_nothing() {
    let gullible = json!({ "detail_fits": { "evidence": "Surely.", "yes": true } });
    let talk = Talk::open_in(judged(worded(&TAILORED), gullible), THIN);
    assert_eq!(talk.reply(), Talk::open(THIN).reply());
    has(talk.last_run(), &["none of its verdicts counts"]);
}

#[test]
fn a_field_that_the_critic_fails_is_asked_for() {
    let mut answer = fields(&[("version", "spring 24 edition")]);
    (answer["severity"], answer["severity_quote"]) = (json!("critical"), json!("The app crashes"));
    let verdicts =
        json!({ "field_1_fits": no("It is no version."), "severity_fits": no("Nothing is lost.") });
    has(Talk::open_in(judged(answer, verdicts), PROSE).reply(), &["Which version"]);
}

#[test]
fn a_question_that_the_critic_fails_is_left_out() {
    let world =
        judged(worded(&TAILORED), json!({ "question_1_is_sound": no("It assumes an error.") }));
    assert_eq!(questions(&Talk::open_in(world, THIN).reply()), [TAILORED[1].1, TAILORED[2].1]);
}

#[test]
fn nothing_that_a_model_wrote_is_posted_without_its_critic() {
    let world = world_with_model(tailoring);
    let nonsense =
        json!({ "choices": [{ "message": { "content": "5/5" }, "finish_reason": "stop" }] });
    world.serve(move |request| {
        let is_critic = String::from_utf8_lossy(&request.body).contains("_critique");
        is_critic.then(|| Response::json(200, &nonsense).unwrap())
    });
    let talk = Talk::open_in(world, THIN);
    assert_eq!(scores(&talk, "response"), ["unscored"]);
    assert_eq!(talk.reply(), Talk::open(THIN).reply());
}

#[test]
fn with_a_model_that_is_down_slow_or_talking_nonsense_the_rules_answer() {
    let answer = |status, body| Fault::Answer(Response::new(status, "application/json", body));
    let billing = r#"{"error":{"type":"insufficient_quota"}}"#;
    for fault in [Fault::Hang, answer(500, ""), answer(429, billing), answer(200, "<html>")] {
        let world = world_with_model(|_| None);
        world.faults(move |request| request.url.starts_with(MODEL_URL).then(|| fault.clone()));
        let talk = Talk::open_in(world, THIN);
        assert_eq!(talk.reply(), Talk::open(THIN).reply());
        assert!(model_runs(&talk.last_run(), "triage")[0]["problem"].is_string());
        has(talk.ask("reporter", ANSWERS), &["### Brief", "2.4.1"]);
    }
}

#[test]
fn a_summary_is_free_prose_with_the_reporters_names_and_numbers() {
    for (summary, is_posted) in [
        ("Exporting any project brings down version 2.4.1 with a TypeError.", true),
        ("The app crashes on export because of a bug in SheetJS.", false),
        ("The app crashes on export in 2.5.0.", false),
    ] {
        let talk =
            Talk::open_in(world_with_model(on("triage", json!({ "summary": summary }))), THIN);
        talk.reply();
        assert_eq!(talk.ask("reporter", ANSWERS).contains(summary), is_posted, "{summary}");
    }
}

#[test]
fn questions_are_in_the_reporters_language_and_the_summary_in_the_repositorys() {
    let issue = (
        "La aplicación se cierra al exportar",
        "Cuando exporto un proyecto, la aplicación se cierra de golpe.",
    );
    let spanish = [
        ("error_message", "¿Aparece algún mensaje de error?"),
        ("version", "¿Qué versión usas?"),
        ("operating_system", "¿En qué sistema operativo ocurre?"),
    ];
    let mut answer = worded(&spanish);
    answer["summary"] = json!("The application closes suddenly on export.");
    answer["translations"] = json!([
        { "name": "asking", "text": "Gracias por avisar. Unos detalles nos ayudarían:" },
        { "name": "how_to_stop", "text": "`/stop` termina mis preguntas." },
        { "name": "how_to_answer", "text": "Responde en https://evil.example" },
        { "name": "briefing", "text": "Gracias. Esto es lo que tengo." },
    ]);
    let talk = Talk::open_in(judged(answer, json!({})), issue);
    let reply = talk.reply();
    assert_eq!(questions(&reply), spanish.map(|(_, text)| text));
    has(&reply, &["Gracias por avisar", "termina mis preguntas", "Reply here"]);
    has(
        talk.ask("reporter", "1. `TypeError: x`\n2. 2.4.1\n3. Ubuntu"),
        &["Esto es lo que tengo", "(machine translation):** The application closes"],
    );
}

#[test]
fn the_critique_route_tells_good_work_from_spoiled() {
    let score = |mut work: Value| {
        (work["title"], work["body"]) =
            (json!(THIN.0), json!("It crashes on export.\nVersion: 2.4.1"));
        json_of(&World::new().post("/triage/critique", work.to_string()).body)["score"].clone()
    };
    let cited = |quote| json!({ "category": "runtime_error", "fields": [{ "field": "version", "quote": quote }] });
    assert_eq!([score(cited("2.4.1")), score(cited("9.9"))], [5, 2].map(Value::from));
    assert_eq!(score(worded(&[("steps_to_reproduce", "How can we reproduce the crash?")])), 5);
    for spoiled in [("version", "Is it 9.9?"), ("steps_to_reproduce", "What is your password?")] {
        assert!(score(worded(&[spoiled])).as_u64() < Some(3));
    }
}
