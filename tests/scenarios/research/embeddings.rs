//! Ranking by meaning, against a scripted model. This proves the plumbing, not a model's quality.

use std::cell::RefCell;
use std::rc::Rc;

use concierge::ports::Response;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::time::{DAY, HOUR};
use serde_json::{Value, json};

use super::{candidates, fill_index, labels, research, seed, similar, write};
use crate::world::github::REPO_ID;
use crate::world::{REPO, World, json_of};

const URL: &str = "https://embeddings.test/v1";
/// Each is a dimension, and its words mean the same.
const TOPICS: [&[&str]; 4] =
    [&["blank", "empty"], &["slow", "sluggish"], &["colour", "palette"], &["import", "upload"]];

/// Issue 3 means what issue 1 does, in other words.
fn world() -> (World, Rc<RefCell<Vec<String>>>) {
    let world = World::new();
    write(&world, PATH, "mode: \"off\"\n");
    world.set("EMBEDDINGS_MODEL", "small");
    world.set("EMBEDDINGS_ENDPOINT", URL);
    let sent = Rc::<RefCell<Vec<String>>>::default();
    let texts = sent.clone();
    world.serve(move |request| {
        let body = request.url.starts_with(URL).then(|| json_of(&request.body))?;
        let input: Vec<String> = serde_json::from_value(body["input"].clone()).unwrap();
        texts.borrow_mut().extend(input.clone());
        if input.iter().any(|text| text.contains("indigestible")) {
            return Response::json(400, &json!({ "error": { "message": "Too long." } })).ok();
        }
        let item =
            |(index, text): (usize, &String)| json!({ "index": index, "embedding": vector(text) });
        let data: Value = input.iter().enumerate().rev().map(item).collect();
        Response::json(200, &json!({ "data": data })).ok()
    });
    seed(&world, "Blank window", "");
    seed(&world, "Slow login", "");
    seed(&world, "Empty screen", "");
    (world, sent)
}

fn vector(text: &str) -> Vec<f32> {
    let is_about = |words: &[&str]| words.iter().any(|word| text.to_lowercase().contains(word));
    TOPICS.map(|words| f32::from(is_about(words))).into_iter().chain([0.01]).collect()
}

fn is_indexing(world: &World) -> bool {
    similar(world, 3)["indexing"] == true
}

#[test]
fn an_issue_is_found_by_its_meaning_and_embedded_once() {
    let (world, sent) = world();
    fill_index(&world);
    assert_eq!((candidates(&world, 3), is_indexing(&world)), (vec![1], false));
    assert_eq!(sent.borrow().len(), 3);

    world.github().edit_issue(2, "Nothing is drawn, so it stays blank.");
    world.settle();
    assert_eq!((candidates(&world, 3), sent.borrow().len()), (vec![1, 2], 4));
}

#[test]
fn another_model_embeds_everything_again() {
    let (world, sent) = world();
    fill_index(&world);
    world.set("EMBEDDINGS_MODEL", "large");
    assert!(is_indexing(&world));
    world.settle();
    assert_eq!((candidates(&world, 3), is_indexing(&world)), (vec![1], false));
    assert_eq!(sent.borrow().len(), 6);
}

#[test]
fn other_dimensions_under_the_same_name_embed_everything_again() {
    let (world, _) = world();
    fill_index(&world);
    world.serve(|request| {
        let body = request.url.starts_with(URL).then(|| json_of(&request.body))?;
        let longer = |text: &Value| [vector(text.as_str().unwrap()), vec![0.0]].concat();
        let item = |(index, text)| json!({ "index": index, "embedding": longer(text) });
        let data: Value = body["input"].as_array()?.iter().enumerate().map(item).collect();
        Response::json(200, &json!({ "data": data })).ok()
    });
    let number = world.github().open_issue("reporter", "Sluggish start", "");
    world.settle();
    assert_eq!(candidates(&world, number), [2]);
}

#[test]
fn secrets_vulnerabilities_and_comments_are_never_sent() {
    let (world, sent) = world();
    seed(&world, "Login fails", &format!("I sent ghp_{}", "a1b2".repeat(9)));
    let (title, body) = ("SQL injection in search", "An attacker can read every row.");
    let report = seed(&world, title, body);
    world.github().comment(1, "bystander", "My own story.");
    fill_index(&world);
    similar(&world, report);
    research(&world, Kind::Bug, title, body);
    let sent = sent.borrow().concat();
    assert!(sent.contains("Login fails") && !is_indexing(&world));
    assert!(!["a1b2", "attacker", "own story"].iter().any(|it| sent.contains(it)), "{sent}");
}

#[test]
fn a_repository_can_keep_its_text_from_the_model() {
    let (world, sent) = world();
    write(&world, PATH, "mode: \"off\"\nmodel: false\n");
    write(&world, "README.md", "# Palette\n\nPick one.");
    fill_index(&world);
    research(&world, Kind::Question, "Which colour?", "");
    world.settle();
    assert_eq!((is_indexing(&world), sent.borrow().len()), (false, 0));
}

#[test]
fn a_failing_model_leaves_words_until_it_is_back() {
    for status in [401, 503] {
        let (world, _) = world();
        let twin = seed(&world, "Slow login page", "");
        let is_down = Rc::new(RefCell::new(true));
        let down = is_down.clone();
        world.serve(move |request| {
            (*down.borrow() && request.url.starts_with(URL)).then(|| Response::empty(status))
        });
        fill_index(&world);
        assert_eq!((candidates(&world, twin), is_indexing(&world)), (vec![2], true));
        is_down.replace(false);
        world.advance(HOUR);
        assert_eq!((candidates(&world, 3), is_indexing(&world)), (vec![1], false), "{status}");
    }
}

#[test]
fn a_text_that_the_model_refuses_holds_up_no_other() {
    let (world, _) = world();
    seed(&world, "An indigestible log", "");
    fill_index(&world);
    assert_eq!((candidates(&world, 3), is_indexing(&world)), (vec![1], false));
}

#[test]
fn a_spent_budget_waits_for_the_next_day() {
    let (world, sent) = world();
    world.set("EMBEDDINGS_TOKENS_PER_DAY", "50");
    for number in 0..40 {
        seed(&world, &format!("Fault {number}"), "");
    }
    fill_index(&world);
    assert_eq!((is_indexing(&world), sent.borrow().len()), (true, 32));
    world.advance(DAY);
    assert_eq!((is_indexing(&world), sent.borrow().len()), (false, 43));
}

#[test]
fn the_first_question_finds_a_passage_in_other_words() {
    let (world, _) = world();
    write(&world, "README.md", "# Uploads\n\nDrop a file.\n\n# Palette\n\nPick one.");
    let answers = |question| labels(&research(&world, Kind::Question, question, ""));
    assert_eq!(answers("Can I have another colour?"), ["README.md: Palette"]);
    assert_eq!(answers("Is there a mailing list?"), [""; 0]);

    write(&world, "README.md", "# Uploads\n\nDrop a file.\n\n# Licence\n\nMIT.");
    assert_eq!(answers("Can I have another colour?"), [""; 0]);
}

#[test]
fn meaning_chooses_among_the_hits_of_a_code_search() {
    let (world, _) = world();
    let paths = ["a.rs", "b.rs", "c.rs", "upload.rs"];
    for path in paths {
        write(&world, path, "fail(\"sheet has no header row\")");
    }
    world.serve(move |request| {
        let hit =
            |path| json!({ "path": path, "repository": { "id": REPO_ID, "full_name": REPO } });
        let items = json!({ "items": paths.map(hit) });
        request.url.contains("/search/code").then(|| Response::json(200, &items).unwrap())
    });
    let found = research(&world, Kind::Bug, "Import fails", "Error: sheet has no header row");
    assert_eq!(labels(&found)[0], "upload.rs:1");
}
