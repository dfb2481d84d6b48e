//! The issue templates of the owner's `.github` repository.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use concierge::ports::Response;
use serde_json::json;

use super::{asked, profile, write};
use crate::world::World;

const PATH: &str = ".github/ISSUE_TEMPLATE/bug.md";
const SHARED_LINE: &str = "Tell the whole organisation what went wrong.";

fn with_shared_template() -> World {
    let world = World::new();
    world.serve(|request| {
        let (_, path) = request.url.split_once("/repos/acme/.github/contents/")?;
        let body = if path.starts_with(PATH) {
            json!({ "content": STANDARD.encode(SHARED_LINE), "encoding": "base64" })
        } else {
            json!([{ "path": PATH, "sha": "1", "type": "file" }])
        };
        Response::json(200, &body).ok()
    });
    world
}

#[test]
fn a_repository_without_templates_has_its_owners() {
    let templates = profile(&with_shared_template()).templates;
    assert_eq!(templates.own_text(&format!("{SHARED_LINE}\nMine")), "Mine");
}

#[test]
fn a_template_of_its_own_replaces_them_all() {
    let world = with_shared_template();
    write(&world, ".github/ISSUE_TEMPLATE/idea.md", "What is your idea?");
    assert_eq!(profile(&world).templates.own_text(SHARED_LINE), SHARED_LINE);
    assert!(asked(&world, "/acme/.github/").is_empty());
}
