//! The model's client. The model is a script, so these show what is sent and nothing of answers.

use concierge::model::{Image, Model, ModelFailure, Prompt, Role};
use concierge::ports::{Method, Response};
use concierge::time::{DAY, SECOND};
use futures::future::join_all;
use serde_json::{Value, json};

use crate::world::{Fault, MODEL_URL, WORKERS_AI_URL, World, json_of};

fn world_with_model(name: &str) -> World {
    let world = World::new();
    world.model(|_, _| json!({}));
    world.set("OPENAI_MODEL", name);
    world
}

const PROMPT: Prompt<'_> = Prompt {
    name: "sample",
    role: Role::Agent,
    instructions: "Read it.",
    input: "It crashes.",
    images: &[],
    max_output_tokens: 900,
};

fn ask(world: &World, model: &Model, images: &[Image]) -> Result<Value, ModelFailure> {
    world.run(model.ask_for(Prompt { images, ..PROMPT }, json!({ "type": "object" }))).result
}

fn screenshot() -> [Image; 1] {
    [Image { media_type: "image/png".into(), bytes: b"PNG".into() }]
}

/// The content of each user message that the model was sent.
fn contents(world: &World) -> Vec<Value> {
    let sent = world.exchanges().into_iter().filter(|it| it.request.url.starts_with(MODEL_URL));
    sent.map(|it| json_of(&it.request.body)["messages"][1]["content"].take()).collect()
}

#[test]
fn images_go_to_a_model_that_is_known_or_said_to_take_them() {
    let parts = json!([
        { "type": "text", "text": "It crashes." },
        { "type": "image_url", "image_url": { "url": "data:image/png;base64,UE5H" } },
    ]);
    let text = json!("It crashes.");
    for (name, setting, expected) in [
        ("openai/gpt-6-luna", "", &parts),
        ("gpt-6-luna", "false", &text),
        ("my-deployment", "", &text),
        ("my-deployment", "true", &parts),
    ] {
        let world = world_with_model(name);
        world.set("OPENAI_IMAGES", setting);
        let model = world.ctx().model().unwrap().unwrap();
        ask(&world, &model, &screenshot()).unwrap();
        ask(&world, &model, &[]).unwrap();
        assert_eq!(contents(&world), [expected.clone(), text.clone()], "{name} {setting}");
    }
}

#[test]
fn a_server_that_refuses_images_costs_one_retry_without_them() {
    for (status, keeps_images) in [(400, false), (404, false), (500, false), (429, true)] {
        let world = world_with_model("gpt-6-luna");
        world.fail_once(Method::Post, MODEL_URL, Fault::Answer(Response::empty(status)));
        let model = world.ctx().model().unwrap().unwrap();
        ask(&world, &model, &screenshot()).unwrap();
        ask(&world, &model, &screenshot()).unwrap();
        let had_images: Vec<_> = contents(&world).iter().map(Value::is_array).collect();
        assert_eq!(had_images, [true, keeps_images, keeps_images], "{status}");
        assert_eq!(model.takes_images(Role::Agent), keeps_images);
    }
}

#[test]
fn each_server_gets_its_own_key_header_and_options() {
    let sent = |endpoint: &str, name: &str| {
        let world = world_with_model(name);
        world.set("OPENAI_ENDPOINT", endpoint);
        world.set("OPENAI_API_KEY", "key");
        world.faults(|_| Some(Fault::Answer(Response::empty(400))));
        ask(&world, &world.ctx().model().unwrap().unwrap(), &[]).unwrap_err();
        let request = world.exchanges().remove(0).request;
        (request.headers, json_of(&request.body))
    };
    let (headers, body) = sent("", "");
    assert_eq!(headers.get("authorization"), Some("Bearer key"));
    assert_eq!(body["model"], "gpt-6-luna");
    assert_eq!(body["prompt_cache_options"], json!({ "mode": "explicit" }));
    let (headers, body) = sent("https://r.openai.azure.com", "gpt-6-luna");
    assert_eq!(headers.get("api-key"), Some("key"));
    assert_eq!(body["max_completion_tokens"], 4_900);
    assert_eq!(body.get("prompt_cache_options"), None);
    let (_, body) = sent("https://ollama.test", "gpt-oss:20b");
    assert_eq!((&body["max_tokens"], &body["reasoning_effort"]), (&json!(4_900), &json!("low")));
}

#[test]
fn a_key_that_a_provider_echoes_reaches_no_record_no_log_and_not_the_doctor() {
    const KEY: &str = "plain/looking+words";
    let world = world_with_model("gpt-6-luna");
    world.set("OPENAI_API_KEY", KEY);
    world.set("EMBEDDINGS_MODEL", "small");
    let echo = r#"{"error": {"message": "Cannot use plain\/looking\u002Bwords here"}}"#;
    let echo = Response::new(400, "application/json", echo);
    world.serve(move |request| request.url.starts_with(MODEL_URL).then(|| echo.clone()));
    world.github().open_issue("reporter", "The export crashes", "It crashes with an error.");
    world.settle();
    let doctor = String::from_utf8(world.get("/doctor").body).unwrap();
    let logs = Value::from(world.logs().borrow().clone()).to_string();
    assert!(doctor.contains("Cannot use … here"), "{doctor}");
    for text in [doctor, logs, world.stored_text()] {
        assert!(!text.contains("looking"), "{text}");
    }
}

/// Each answer says that it took 8,000 tokens in and 600 out, which is 89 neurons.
fn world_with_workers_ai() -> World {
    let world = World::new();
    world.set("WORKERS_AI", "true");
    world.serve(|request| {
        request.url.strip_prefix(WORKERS_AI_URL)?;
        let answer = match json_of(&request.body)["text"].as_array() {
            Some(texts) => json!({ "data": vec![[0.6, 0.8]; texts.len()] }),
            None => json!({
                "choices": [{ "message": { "content": "{}" } }],
                "usage": { "prompt_tokens": 8_000, "completion_tokens": 600 },
            }),
        };
        Response::json(200, &answer).ok()
    });
    world
}

/// Whether both calls of a turn were answered. Panics if only the first was.
async fn turn(world: &World) -> bool {
    let (model, input) = (world.ctx().model().unwrap().unwrap(), "word".repeat(8_000));
    let ask = async |role| {
        let prompt = Prompt { role, input: &input, ..PROMPT };
        model.ask_for::<Value>(prompt, json!({})).await.result
    };
    match ask(Role::Agent).await {
        Ok(_) => ask(Role::Critic).await.map(|_| true).unwrap(),
        Err(ModelFailure::Billing(_)) => false,
        Err(failure) => panic!("{failure}"),
    }
}

#[test]
fn workers_ai_is_used_only_when_it_is_turned_on_and_no_other_model_is_set() {
    let world = World::new();
    assert!(world.ctx().model().unwrap().is_none());
    assert!(world.ctx().embedding_model().unwrap().is_none());
    let world = world_with_workers_ai();
    world.model(|_, _| json!({}));
    assert!(world.run(turn(&world)));
    assert!(world.exchanges().iter().all(|it| it.request.url.starts_with(MODEL_URL)));
}

#[test]
fn workers_ai_stops_within_the_free_allocation_and_starts_again_the_next_day() {
    let world = world_with_workers_ai();
    let turns = (0..100).take_while(|_| world.run(turn(&world))).count();
    assert_eq!((turns, world.exchanges().len()), (54, 108));
    world.advance(DAY);
    assert!(world.run(turn(&world)));
}

#[test]
fn a_burst_cannot_overrun_the_allocation() {
    let world = world_with_workers_ai();
    world.faults(|_| Some(Fault::Slow(SECOND)));
    let input = "word".repeat(8_000);
    let ask = async |_| {
        let model = world.ctx().model().unwrap().unwrap();
        model.ask_for::<Value>(Prompt { input: &input, ..PROMPT }, json!({})).await
    };
    world.run(join_all((0..200).map(ask)));
    let calls = world.exchanges().len();
    assert!(calls >= 40 && calls * 89 <= 10_000, "{calls}");
}

#[test]
fn embeddings_leave_most_of_the_allocation_to_triage() {
    let world = world_with_workers_ai();
    let (model, text) = (world.ctx().embedding_model().unwrap().unwrap(), "a".repeat(300_000));
    let batches = (0..100).take_while(|_| world.run(model.embed(&[&text], SECOND)).is_ok());
    assert_eq!(batches.count(), 18);
    assert_eq!((0..100).take_while(|_| world.run(turn(&world))).count(), 43);
}

#[test]
fn with_the_allocation_spent_elsewhere_the_rules_answer_and_the_doctor_says_so() {
    let world = world_with_workers_ai();
    let spent = json!({ "internalCode": 4006, "description": "Your free allocation is used up" });
    let spent = Response::json(429, &spent).unwrap();
    world.serve(move |request| request.url.starts_with(WORKERS_AI_URL).then(|| spent.clone()));
    let number = world.github().open_issue("reporter", "The export crashes", "It crashes.");
    world.settle();
    assert_eq!(world.github().bot_comments(number).len(), 1);
    let doctor = String::from_utf8(world.get("/doctor").body).unwrap();
    assert!(doctor.contains("over its limit (Your free allocation is used up)"), "{doctor}");
}

#[test]
fn anthropic_gets_a_schema_without_bounds() {
    let world = world_with_model("claude-opus-4-6");
    let numbers =
        |item: Value| json!({ "properties": { "minimum": { "type": "array", "items": item } } });
    let schema = numbers(json!({ "type": "integer", "minimum": 0, "maximum": 255 }));
    world.run(world.ctx().model().unwrap().unwrap().ask_for::<Value>(PROMPT, schema));
    let sent = json_of(&world.exchanges()[0].request.body);
    assert_eq!(
        sent["response_format"]["json_schema"]["schema"],
        numbers(json!({ "type": "integer" }))
    );
}

#[test]
fn the_doctor_fails_vectors_of_zeros_a_refused_search_key_and_an_ip_address() {
    let world = World::new();
    world.set("OPENAI_ENDPOINT", "http://192.0.2.7:11434");
    world.set("EMBEDDINGS_MODEL", "small");
    world.set("BRAVE_API_KEY", "revoked-key");
    world.serve(|request| match request.path() {
        "/v1/embeddings" => {
            Response::json(200, &json!({ "data": vec![json!({ "embedding": [0, 0] }); 2] })).ok()
        }
        "/v1/chat/completions" | "/res/v1/web/search" => Some(Response::empty(403)),
        _ => None,
    });
    let answer = json_of(&world.get("/doctor").body);
    let fix = |name: &str| {
        let check = answer["checks"].as_array().unwrap().iter().find(|it| it["name"] == name);
        check.unwrap()["fix"].as_str().unwrap()
    };
    assert!(fix("model").contains("IP address"));
    assert!(fix("embeddings").contains("zeros"));
    assert!(fix("search brave").contains("BRAVE_API_KEY"));
}
