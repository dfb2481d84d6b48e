//! Reading a repository's config file and its labels.

use concierge::repository::config::Mode;
use concierge::repository::service::{Profile, load};
use concierge::time::MINUTE;

use crate::world::{Exchange, REPO, World, json_of};

fn profile(world: &World) -> Profile {
    world.run(load(&world.ctx(), &world.repo())).unwrap()
}

#[test]
fn the_config_file_counts_under_each_name_that_people_give_it() {
    for name in ["concierge.yaml", "Concierge.YML", ".concierge.yml", "concierge.yml.txt"] {
        let world = World::new();
        world.github().files.insert(format!(".github/{name}"), "mode: shadow\nmodel: false".into());
        let config = profile(&world).config;
        assert_eq!((config.mode, config.model), (Mode::Shadow, false), "{name}");
    }
}

#[test]
fn the_doctor_names_a_config_file_that_is_not_read() {
    for unread in [".github/concierge.yaml", "concierge.yml"] {
        let world = World::new();
        let files =
            [(".github/concierge.yml".into(), String::new()), (unread.into(), String::new())];
        world.github().files.extend(files);
        world.serve(|request| {
            let grants = serde_json::json!({ "id": 7, "permissions": {}, "events": [] });
            request
                .url
                .ends_with("/installation")
                .then(|| concierge::ports::Response::json(200, &grants).unwrap())
        });
        let checks = json_of(&world.get(&format!("/doctor?repo={REPO}")).body).to_string();
        assert!(checks.contains(&format!("\"{unread} is not read.")), "{checks}");
    }
}

#[test]
fn thousands_of_labels_are_all_seen() {
    let world = World::new();
    world.github().labels.extend((0..6_000).map(|n| format!("area {n}")));
    assert_eq!(profile(&world).labels.len(), 6_000);
}

#[test]
fn a_deleted_label_is_not_made_again_while_its_webhook_is_late() {
    let world = World::new();
    world.github().labels.insert("needs-info".into());
    let open = || world.github().open_issue("reporter", "The export crashes", "It crashes.");
    let first = open();
    world.advance(MINUTE);
    assert!(world.github().issue(first).labels.contains("needs-info"));
    world.github().labels.remove("needs-info");
    let before = world.exchanges().len();
    let _burst = [open(), open(), open()];
    world.advance(MINUTE);
    assert!(!world.github().labels.contains("needs-info"));
    let lists = |it: &&Exchange| it.request.url.contains("widgets/labels");
    assert_eq!(world.exchanges()[before..].iter().filter(lists).count(), 1, "a burst checks once");
}
