//! A made-up history: three subjects, each with words of its own, and two kinds.

use crate::world::World;

pub const AUDIO: &str = "The speaker volume is muted";
pub const SYNC: &str = "The upload to the server has a conflict";

const SUBJECTS: [(&str, [&str; 5]); 3] = [
    ("audio", ["speaker", "volume", "microphone", "muted", "headphones"]),
    ("sync", ["upload", "server", "conflict", "offline", "cloud"]),
    ("printing", ["paper", "margin", "toner", "duplex", "tray"]),
];

/// Adds an issue without a webhook.
pub fn seed(world: &World, title: &str, body: &str, labels: &[&str]) -> u32 {
    let mut github = world.github();
    let author = format!("reporter{}", github.issues.len() % 20);
    let number = github.open_issue(&author, title, body);
    labels.iter().for_each(|label| github.set_label(number, super::MAINTAINER, label, true));
    github.take_deliveries();
    number
}

/// Issue `n` is about subject `(n - 1) % 3`. This team calls a request a "wishlist" item, which
/// the rules do not know, and gives everything about sync a priority.
pub fn seed_history(world: &World, count: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for index in 0..count {
        let (subject, words) = SUBJECTS[index % 3];
        let mut word = || words[random.usize(..words.len())];
        let (opening, kind) = [("Broken", "bug"), ("Wishlist", "type: feature")][index % 2];
        let title = format!("{opening} {} {} fails", word(), word());
        let mut labels = vec![subject, kind];
        labels.extend((subject == "sync").then_some("priority: high"));
        seed(world, &title, &format!("The {} and {} {index}", word(), word()), &labels);
    }
}

pub fn world_with_history() -> World {
    let world = World::new();
    seed_history(&world, 120);
    world
}
