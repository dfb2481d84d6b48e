//! An agent against reviewers who agree, object, edit, repeat themselves and stop. Every run ends,
//! no objection goes unread, and the table, the prompt, the skeleton and the status agree.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::pull::{HEAD, Pull, RABBIT};
use super::section;
use crate::world::World;

const SEEDS: u64 = 40;
const MAX_ROUNDS: usize = 20;
const CLAUDE: &str = "claude[bot]";

const AGREEMENTS: [&str; 4] = [
    "Agreed. No change needs to be made here.",
    "Confirmed, nothing remains to be done.",
    "Thanks, that makes sense.",
    "👍",
];
const OBJECTIONS: [&str; 5] = [
    "I still think so.",
    "This must be fixed before merging.",
    "A test would be nice.",
    "This leaks memory when done.",
    "Thanks for the update. The commit does not touch this function, so the race is there as before.",
];

struct Reviewers {
    rng: Rng,
    /// Each thread's first comment, its reviewer, and how many of our replies they have seen.
    threads: Vec<(u64, &'static str, usize)>,
    comment: u64,
    placeholder: Option<u64>,
    /// How many more times a person objects or anybody edits. Bots never tire.
    patience: usize,
    /// The tag of each thing that was said and that the agent has yet to read.
    unread: BTreeSet<String>,
    said: usize,
}

impl Reviewers {
    fn open(pull: &Pull, rng: Rng) -> Self {
        let mut this = Self {
            patience: 6,
            threads: Vec::new(),
            comment: 0,
            placeholder: Some(pull.comment(CLAUDE, "Claude Code is working…")),
            unread: BTreeSet::new(),
            said: 0,
            rng,
        };
        for author in [RABBIT, RABBIT, "maintainer", "maintainer"] {
            let root = pull.thread(author, &this.say("Bound the queue."));
            this.threads.push((root, author, 0));
        }
        this.comment = pull.comment("maintainer", &this.say("Make sure the token is verified."));
        pull.review(RABBIT, &section("🧹 Nitpick comments", &["Rename ttl.", "Sort the keys."]));
        this
    }

    /// `words`, with a tag by which to find them in a prompt.
    fn say(&mut self, words: &str) -> String {
        self.said += 1;
        let tag = format!("(case {})", self.said);
        self.unread.insert(tag.clone());
        format!("{words} {tag}")
    }

    fn dares(&mut self, one_in: u8) -> bool {
        let dares = self.patience > 0 && self.rng.u8(..one_in) == 0;
        self.patience -= usize::from(dares);
        dares
    }

    fn react(&mut self, pull: &Pull) {
        for index in 0..self.threads.len() {
            let (root, author, seen) = self.threads[index];
            let replies = pull.replies(root).len();
            self.threads[index].2 = replies;
            if replies > seen && (author == RABBIT && self.rng.bool() || self.dares(2)) {
                let words = OBJECTIONS[self.rng.usize(..OBJECTIONS.len())];
                pull.reply(root, author, &self.say(words));
            } else if replies > seen && self.rng.bool() {
                pull.reply(root, author, AGREEMENTS[self.rng.usize(..AGREEMENTS.len())]);
            } else if self.has_read_all() && self.dares(12) {
                pull.edit(root, &self.say("Drop the queue instead."));
            }
        }
        if self.has_read_all() && self.dares(6) {
            let words = self.say("And check its expiry.");
            pull.world.github().edit_comment(self.comment, "maintainer", &words);
        }
        if let Some(id) = self.placeholder.take_if(|_| self.rng.bool()) {
            let [one, two] =
                ["The lock is never released.", "The retry is unbounded."].map(|it| self.say(it));
            let review = format!(
                "**Claude finished @contributor's task**\n\n---\n### Issues\n\n- {one}\n- {two}"
            );
            pull.world.github().edit_comment(id, CLAUDE, &review);
        }
        pull.review(RABBIT, &section("♻️ Duplicate comments", &["Rename ttl."]));
    }

    /// Words that are edited away before anybody could read them need no answer.
    fn has_read_all(&self) -> bool {
        self.unread.is_empty()
    }
}

/// Declines in the same words every time, or claims a fix in new ones.
fn answer(mut entry: Value, rng: &mut Rng, round: usize) -> Value {
    if entry["response"] != "" {
        return entry;
    }
    let fields = match rng.u8(..4) {
        0 if entry["issues"].is_null() => json!({
            "response": "FIXED", "commit": &HEAD[..7], "files_modified": ["src/a.rs"],
            "action_taken": format!("Reworked it in round {round}"), "verification": "The test passes",
        }),
        _ => json!({ "response": "NOT_DONE", "reason": "The caller relies on it" }),
    };
    let fill = |part: &mut Value| {
        part.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone())
    };
    entry.get_mut("issues").and_then(Value::as_array_mut).into_iter().flatten().for_each(fill);
    fill(&mut entry);
    entry["tracking_reason"] = "We looked into the queue. This is what came of it.".into();
    entry
}

fn ids<'a>(items: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    items.into_iter().map(|it| it["comment_id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_all_agree(pull: &Pull, seed: u64) {
    let (prompt, status) = (pull.get("prompt?reviewers=all&format=json"), pull.get("status"));
    let findings = prompt["findings"].as_array().unwrap();
    let description = pull.description();
    let unresolved = description.lines().filter_map(|row| row.strip_prefix("| ❓ Unresolved | [#"));
    let in_table: BTreeSet<_> =
        unresolved.map(|row| row.split(']').next().unwrap().to_owned()).collect();
    assert_eq!(in_table, ids(findings), "seed {seed}");
    assert_eq!(
        ids(pull.skeleton().iter().filter(|it| it["response"] == "")),
        ids(findings),
        "seed {seed}"
    );
    assert_eq!(status["open_findings"], findings.len(), "seed {seed}");
    assert_eq!(status["done"], prompt["summary"]["done"], "seed {seed}");
}

#[test]
fn every_review_ends_and_no_objection_goes_unanswered() {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        // Half the runs are the commands': a person's token, and no storage from one post to the next.
        let is_local = seed % 2 == 1;
        let pull = Pull::open(if is_local {
            World::with_personal_token("contributor")
        } else {
            World::new()
        });
        let mut reviewers = Reviewers::open(&pull, rng.fork());
        let has_ended = (0..MAX_ROUNDS).any(|round| {
            if pull.get("status")["done"] == true {
                return true;
            }
            let prompt = pull.get("prompt?reviewers=all&format=json").to_string();
            let file: Vec<_> =
                pull.skeleton().into_iter().map(|it| answer(it, &mut rng, round)).collect();
            reviewers.unread.retain(|tag| !prompt.contains(tag));
            if rng.u8(..3) == 0 {
                reviewers.react(&pull);
            }
            if is_local {
                pull.world.wipe();
            }
            assert_eq!(pull.post(&file)["status"], "done", "seed {seed}");
            assert_all_agree(&pull, seed);
            reviewers.react(&pull);
            false
        });
        assert!(has_ended, "seed {seed}: {:#}", pull.get("status"));
        assert_eq!(reviewers.unread, BTreeSet::new(), "seed {seed}");
        assert!(reviewers.placeholder.is_none(), "seed {seed}");
    }
}
