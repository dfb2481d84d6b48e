//! The model's client. The model is a script, so these show what is sent and nothing of answers.

use concierge::model::{Image, Model, ModelFailure, Prompt, Role};
use concierge::ports::{Method, Response};
use serde_json::{Value, json};

use crate::world::{Fault, MODEL_URL, World, json_of};

fn world_with_model(name: &str) -> World {
    let world = World::new();
    world.model(|_, _| json!({}));
    world.set("OPENAI_MODEL", name);
    world
}

fn ask(world: &World, model: &Model, images: &[Image]) -> Result<Value, ModelFailure> {
    let prompt = Prompt {
        name: "sample",
        role: Role::Agent,
        instructions: "Read it.",
        input: "It crashes.",
        images,
        max_output_tokens: 900,
    };
    world.run(model.ask_for(prompt, json!({ "type": "object" }))).result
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
