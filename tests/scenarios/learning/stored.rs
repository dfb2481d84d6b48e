//! What an earlier version learned is used as it stands, until it has been learned anew.

use concierge::learning::features::VERSION;
use concierge::learning::service::insights;
use concierge::runtime::Address;
use serde_json::json;

use super::history::{AUDIO, seed, seed_history};
use super::{MAINTAINER, entry, learn, report, suggestions};
use crate::world::World;

const FIRST_VERSION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/learning-v1.sql");
const ISSUES: usize = 81;

#[test]
fn the_first_version_of_the_tables_gives_labels_and_goes_on_learning() {
    let world = World::new();
    seed_history(&world, ISSUES);
    for statement in std::fs::read_to_string(FIRST_VERSION).unwrap().lines() {
        world.sql(&Address::repository(&world.repo()), statement);
    }
    let number = seed(&world, AUDIO, "", &[]);
    let answer = suggestions(&world, number);
    assert_eq!(json!([answer["ready"], answer["labels"][0]["name"]]), json!([true, "audio"]));
    assert_eq!(world.run(insights(&world.ctx(), &world.repo())).unwrap().conversations, 1);

    world.github().set_label(number, MAINTAINER, "audio", true);
    world.settle();
    assert_eq!(entry(&report(&world), "audio")["examples"], ISSUES / 3 + 1);
    let sql = "SELECT state ->> 'version', state ->> 'is_filled' FROM learning_state WHERE name = 'status'";
    assert_eq!(world.sql(&Address::repository(&world.repo()), sql), [[json!(VERSION), json!(1)]]);
    assert_eq!(suggestions(&world, number)["labels"][0]["name"], "audio");
}

#[test]
#[ignore = "writes the fixture; run it once for each new version, under a new name"]
fn write_the_fixture() {
    let world = World::new();
    seed_history(&world, ISSUES - 1);
    learn(&world);
    let number = world.github().open_issue("ada", "Broken toner tray crashes", "It crashes.");
    world.settle();
    world.github().set_label(number, MAINTAINER, "printing", false);
    world.settle();
    let dump = "SELECT sql FROM sqlite_master WHERE name = 'schemas' OR name LIKE 'learning_%'
        UNION ALL SELECT printf('INSERT INTO schemas VALUES (%Q, %d)', name, version)
            FROM schemas WHERE name = 'learning'
        UNION ALL SELECT printf('INSERT INTO learning_examples VALUES (%d, %Q)', number, example)
            FROM learning_examples
        UNION ALL SELECT printf('INSERT INTO learning_labels VALUES (%Q, %Q)', name, model)
            FROM learning_labels
        UNION ALL SELECT printf('INSERT INTO learning_state VALUES (%Q, %Q)', name, state)
            FROM learning_state";
    let rows = world.sql(&Address::repository(&world.repo()), dump);
    let lines: Vec<_> = rows.iter().map(|row| row[0].as_str().unwrap()).collect();
    std::fs::write(FIRST_VERSION, lines.join("\n") + "\n").unwrap();
}
