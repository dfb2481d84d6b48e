//! A scripted model. It shows what the bot does with an answer, and nothing about answer quality.

use serde_json::{Value, json};

use crate::world::{World, blank};

/// A world whose model gives `answer(schema name)`, or else the blandest valid answer. That
/// asks no question, and so leaves the step to the rules.
pub fn world_with_model(answer: impl FnMut(&str) -> Option<Value> + 'static) -> World {
    let world = World::new();
    install(&world, answer);
    world
}

pub fn install(world: &World, mut answer: impl FnMut(&str) -> Option<Value> + 'static) {
    world.model(move |name, request| {
        let mut bland = blank(&request["response_format"]["json_schema"]["schema"], "Fine.");
        if name == "triage" {
            (bland["category"], bland["disputes_match"]) = (json!("runtime_error"), json!(false));
            (bland["text"], bland["summary"]) = (json!(""), json!(""));
        } else {
            bland["detail_fits"] = no("They did not.");
        }
        for (key, value) in answer(name).iter().flat_map(|it| it.as_object().unwrap()) {
            bland[key] = value.clone();
        }
        bland
    });
}

/// Gives `answer` to the calls whose schema has this name.
pub fn on(name: &'static str, answer: Value) -> impl FnMut(&str) -> Option<Value> {
    move |asked| (asked == name).then(|| answer.clone())
}

pub fn no(evidence: &str) -> Value {
    json!({ "evidence": evidence, "yes": false })
}

pub fn fields(quotes: &[(&str, &str)]) -> Value {
    let field =
        |(field, quote): &(&str, &str)| json!({ "field": field, "quote": quote, "unknown": false });
    json!({ "fields": quotes.iter().map(field).collect::<Value>() })
}

/// A question with no field is one of the model's own.
pub fn worded(questions: &[(&str, &str)]) -> Value {
    let question = |(field, text): &(&str, &str)| json!({ "field": field, "text": text });
    json!({ "questions": questions.iter().map(question).collect::<Value>() })
}

/// A model that gives `answer`, and a critic that gives `verdicts` and passes the rest.
pub fn judged(answer: Value, verdicts: Value) -> World {
    world_with_model(move |name| {
        Some(if name == "triage" { answer.clone() } else { verdicts.clone() })
    })
}

/// The runs of `agent` by the model, in one record.
pub fn model_runs<'a>(run: &'a Value, agent: &str) -> Vec<&'a Value> {
    let agents = run["agents"].as_array().unwrap().iter();
    agents.filter(|one| one["agent"] == agent && one["by"] == "model").collect()
}
