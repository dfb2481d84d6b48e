//! When a quote of another issue's comment is withdrawn.

use concierge::repository::config::PATH;
use concierge::research::service::note_quote;
use concierge::runtime::Address;
use concierge::time::DAY;

use super::{OLD, fill_index, seed, write};
use crate::world::{REPO, World};

/// A maintainer's comment on issue 1, the 22nd of its thread, is quoted on issues 7 and 8.
fn world() -> (World, u64) {
    let world = World::new();
    write(&world, PATH, "mode: \"off\"\n");
    seed(&world, OLD.0, OLD.1);
    for _ in 0..21 {
        world.github().comment(1, "bystander", "Me too.");
    }
    let comment = world.github().comment(1, "maintainer", "Set the separator to a comma.");
    world.github().take_deliveries();
    fill_index(&world);
    for issue in [7, 8] {
        let url = format!("https://github.test/{REPO}/issues/1#issuecomment-{comment}");
        world.run(note_quote(&world.ctx(), &world.thread(issue), &url)).unwrap();
    }
    (world, comment)
}

fn stands(world: &World) -> bool {
    let sql = "SELECT entries FROM research_shelves WHERE id >> 32 = 10";
    !world.sql(&Address::Repository(world.repo()), sql).is_empty()
}

#[test]
fn a_quote_stands_while_the_thread_grows_past_it() {
    let (world, _) = world();
    for _ in 0..8 {
        world.github().comment(1, "maintainer", "Another thing.");
    }
    world.settle();
    assert!(stands(&world));
}

#[test]
fn a_quote_falls_with_its_source() {
    let changes: [fn(&World, u64); 5] = [
        |world, id| world.github().edit_comment(id, "maintainer", "Use a tab."),
        |world, id| world.github().delete_comment(id, "maintainer"),
        |world, _| world.github().change_issue(1, "maintainer", "deleted", |it| it.deleted = true),
        |world, _| world.github().set_label(1, "maintainer", "security", true),
        |world, id| {
            world.advance(DAY);
            world.github().edit_comment(id, "maintainer", "Use a tab.");
            world.github().take_deliveries();
            fill_index(world);
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let (world, comment) = world();
        change(&world, comment);
        world.settle();
        assert!(!stands(&world) && !world.stored_text().contains("to a comma"), "{index}");
    }
}
