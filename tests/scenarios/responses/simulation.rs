//! An agent against reviewers who agree, object, edit, repeat themselves and never run out of nits,
//! on a branch whose checks fail, and that is rebased, reverted and in conflict.
//!
//! Every run ends. None says "done" while the world knows better. And the table, the prompt, the
//! skeleton and the status agree.

use std::collections::{BTreeMap, BTreeSet};

use concierge::time::SECOND;
use fastrand::Rng;
use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};
use super::section;
use crate::world::World;

const SEEDS: u64 = 20;
const MAX_LOOKS: usize = 150;
const CLAUDE: &str = "claude[bot]";
const PERSON: &str = "maintainer";
const NITPICKER: &str = "gemini-code-assist[bot]";

const AGREEMENTS: [&str; 3] =
    ["Thanks, that makes sense.", "👍", "Checked here: the crash is gone."];
const OBJECTIONS: [&str; 4] = [
    "I still think so.",
    "A test would be nice.",
    "This leaks memory when done.",
    "Thanks. And the other call?",
];

/// All but the agent, with the truth that the status is held to.
struct Others {
    rng: Rng,
    /// Each thread's first comment, its reviewer, and how many of our replies they have seen.
    threads: Vec<(u64, &'static str, usize)>,
    comment: u64,
    placeholder: Option<u64>,
    /// How many more times anybody objects, edits or spoils the branch. The nitpicker never tires.
    patience: usize,
    /// The tag of each request that the agent has yet to read.
    unread: BTreeSet<String>,
    said: usize,
    /// The commit that the checks and the nitpicker are dealing with, and how many looks ago it came.
    head: (String, usize),
    is_green: bool,
    /// The lines with a request whose answer is FIXED, and what the fix replaced.
    fixes: BTreeMap<usize, String>,
}

impl Others {
    fn open(pull: &Pull, rng: Rng) -> Self {
        let mut this = Self {
            rng,
            threads: Vec::new(),
            comment: 0,
            placeholder: Some(pull.comment(CLAUDE, "Claude Code is working…")),
            patience: 8,
            unread: BTreeSet::new(),
            said: 0,
            head: (pull.head(), 3),
            is_green: true,
            fixes: BTreeMap::new(),
        };
        for author in [RABBIT, RABBIT, PERSON, PERSON] {
            let badge = if author == RABBIT { "_🟠 Major_\n\n" } else { "" };
            let root = pull.thread(author, &this.say(&format!("{badge}Bound the queue")));
            this.threads.push((root, author, 0));
        }
        this.comment = pull.comment(PERSON, &this.say("Make sure that the token is verified."));
        pull.review(RABBIT, &section("🧹 Nitpick comments", &["Rename ttl.", "Sort the keys."]));
        this.nitpick(pull);
        pull.check("unit", Some("success"));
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

    fn nitpick(&mut self, pull: &Pull) {
        self.said += 1;
        pull.review(NITPICKER, "## Code Review");
        pull.thread(
            NITPICKER,
            &format!("![low](https://g.test/low.svg)\n\nRename item{}.", self.said),
        );
    }

    /// For a look after a push nothing shows. Then the checks run, and end; then the nitpicker comes.
    fn follow_the_branch(&mut self, pull: &Pull) {
        pull.world.advance_without_webhooks(20 * SECOND);
        self.head = (pull.head(), if pull.head() == self.head.0 { self.head.1 + 1 } else { 0 });
        match self.head.1 {
            1 => pull.check("unit", None),
            2 => {
                self.is_green = !self.dares(5);
                pull.check("unit", Some(if self.is_green { "success" } else { "failure" }));
            }
            3 => self.nitpick(pull),
            _ => {}
        }
    }

    fn act(&mut self, pull: &Pull) {
        for index in 0..self.threads.len() {
            let (root, author, seen) = self.threads[index];
            let replies = pull.replies(root).len();
            self.threads[index].2 = replies;
            if replies > seen && self.dares(2) || author == PERSON && self.dares(30) {
                let words = OBJECTIONS[self.rng.usize(..OBJECTIONS.len())];
                pull.reply(root, author, &self.say(words));
            } else if replies > seen && self.rng.bool() {
                pull.reply(root, author, AGREEMENTS[self.rng.usize(..AGREEMENTS.len())]);
            } else if self.unread.is_empty() && author == PERSON && self.dares(20) {
                pull.edit(root, &self.say("Drop the queue instead."));
            }
        }
        // Words that are edited away before anybody could read them need no answer.
        if self.unread.is_empty() && self.dares(12) {
            pull.world.github().edit_comment(
                self.comment,
                PERSON,
                &self.say("And check its expiry."),
            );
        }
        if let Some(id) = self.placeholder.take_if(|_| self.rng.bool()) {
            let title = self.say("The lock is never released");
            let review = format!(
                "**Claude finished**\n\nGood work.\n\n## 🔴 Must fix\n\n### 1. {title}\nSee `a.rs:9`."
            );
            pull.world.github().edit_comment(id, CLAUDE, &review);
        }
        if self.dares(15) {
            pull.state.borrow_mut().branch.has_conflict = true;
        }
        if let Some((line, old)) = self.fixes.clone().into_iter().next()
            && self.dares(8)
        {
            pull.commit(&[(line, old)]);
        }
    }

    #[track_caller]
    fn assert_ready(&self, pull: &Pull, seed: u64) {
        assert_eq!(self.unread, BTreeSet::new(), "seed {seed}");
        assert!(self.head.0 == pull.head() && self.head.1 >= 3 && self.is_green, "seed {seed}");
        let branch = &mut pull.state.borrow_mut().branch;
        assert!(self.placeholder.is_none() && !branch.has_conflict, "seed {seed}");
        for (line, old) in &self.fixes {
            assert_ne!(&branch.head().lines[line - 1], old, "seed {seed}");
        }
    }
}

/// Reads the prompt, fixes what it will, and gives its entries.
fn work(pull: &Pull, others: &mut Others, rng: &mut Rng, look: usize) -> Vec<Value> {
    let prompt = pull.get("prompt?format=json");
    others.unread.retain(|tag| !prompt.to_string().contains(tag));
    let (mut entries, mut changes) = (Vec::new(), Vec::new());
    for finding in
        prompt["findings"].as_array().unwrap().iter().filter(|it| it["optional"] == false)
    {
        let line = finding["lines"]
            .as_str()
            .filter(|_| finding["section"] == "inline")
            .map(|it| it.parse().unwrap());
        let ends_in_agreement = finding["instructions"].as_str().unwrap().ends_with(AGREEMENTS[2]);
        let response = match line {
            _ if finding["section"] == "check" => {
                changes.push((200, format!("mended in {look}")));
                continue;
            }
            _ if ends_in_agreement && finding["status"] == "disputed" => "ACCEPTED",
            Some(line) if finding["reviewer"] == "gemini" || rng.bool() => {
                if finding["reviewer"] != "gemini" {
                    others.fixes.insert(
                        line,
                        pull.state.borrow_mut().branch.head().lines[line - 1].clone(),
                    );
                }
                changes.push((line, format!("line {line}, fixed in {look}")));
                "FIXED"
            }
            _ => {
                line.map(|line| others.fixes.remove(&line));
                "NOT_DONE"
            }
        };
        let reason = format!("The caller of {} bounds the queue", finding["key"]);
        entries.push(json!({ "ref": finding["ref"], "response": response, "reason": reason }));
    }
    if !changes.is_empty() {
        let commit = pull.commit(&changes);
        for entry in entries.iter_mut().filter(|it| it["response"] == "FIXED") {
            (entry["commit"], entry["verification"]) =
                (commit.as_str().into(), "The test passes".into());
        }
    }
    entries
}

fn ids<'a>(items: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    items.into_iter().map(|it| it["comment_id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_all_agree(pull: &Pull, seed: u64) {
    let (prompt, status) = (pull.get("prompt?format=json"), pull.get("status"));
    let findings =
        prompt["findings"].as_array().unwrap().iter().filter(|it| it["section"] != "check");
    let description = pull.description();
    let unresolved = description.lines().filter_map(|row| row.strip_prefix("| ❓ Unresolved | [#"));
    let in_table: BTreeSet<_> =
        unresolved.map(|row| row.split(']').next().unwrap().to_owned()).collect();
    assert_eq!(in_table, ids(findings.clone()), "seed {seed}");
    assert_eq!(
        ids(pull.skeleton().iter().filter(|it| it["response"] == "")),
        in_table,
        "seed {seed}"
    );
    assert_eq!(status["open_findings"], findings.count(), "seed {seed}");
    assert_eq!(status["done"], prompt["summary"]["done"], "seed {seed}");
}

#[test]
fn every_review_ends_and_none_is_done_early() {
    let seeds = std::env::var("SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        // Half the runs are the commands': a person's token, and no storage from one post to the next.
        let is_local = seed % 2 == 1;
        let pull = Pull::open(if is_local {
            World::with_personal_token("contributor")
        } else {
            World::new()
        });
        pull.world.set("GITHUB_WRITE_INTERVAL_MS", "0");
        let mut others = Others::open(&pull, rng.fork());
        let has_ended = (0..MAX_LOOKS).any(|look| {
            others.follow_the_branch(&pull);
            others.act(&pull);
            let status = pull.get("status");
            if status["done"] == true || status["worth_waiting"] == true && rng.u8(..8) > 0 {
                return status["done"] == true;
            }
            if status["blockers"].to_string().contains("merge_conflict") {
                pull.state.borrow_mut().branch.squash(pull.world.now());
            }
            let entries = work(&pull, &mut others, &mut rng, look);
            if rng.u8(..3) == 0 {
                let fixes = std::mem::take(&mut others.fixes);
                others.act(&pull);
                others.fixes = fixes;
            }
            if is_local {
                pull.world.wipe();
            }
            let job = pull.post(&entries);
            assert_eq!(job["status"], "done", "seed {seed}: {job}");
            assert_all_agree(&pull, seed);
            false
        });
        assert!(has_ended, "seed {seed}: {:#}", pull.get("status"));
        others.assert_ready(&pull, seed);
    }
}
