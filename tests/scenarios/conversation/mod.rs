//! Triage conversations, from a signed webhook to what is on the issue.

mod agents;
mod briefs;
mod closing;
mod commands;
mod corrections;
mod drafts;
mod faults;
mod hand_off;
mod inbox;
mod labels;
mod limits;
mod markers;
mod modes;
mod people;
mod research;
mod rewriting;
mod rounds;
mod script;
mod silence;
mod stale;
mod steps;
mod subversion;
mod writing;

use std::cell::Cell;

use concierge::ports::Method;
use concierge::triage::conversation::Conversation;
use concierge::triage::marker;
use concierge::triage::state::State;
use serde_json::Value;

use crate::world::github::{Comment, Issue};
use crate::world::{MODEL_URL, REPO, World, json_of};

const THIN: (&str, &str) = ("Export crashes", "The app crashes when I export.");
const ANSWERS: &str =
    "1. `TypeError: rows is undefined`\n2. Open a project and press Export\n3. 2.4.1";
const COMPLETE: (&str, &str) = (
    "Export crashes on an empty project",
    "### Steps to reproduce\n\n1. Create an empty project\n2. Press Export\n\n\
     ### Error\n\n```\nTypeError: rows is undefined\n    at write (src/export/csv.js:14:9)\n```\n\n\
     ### Version\n\n2.4.1\n\n### Operating system\n\nUbuntu 24.04",
);
const VULNERABILITY: (&str, &str) = (
    "SQL injection in the login form",
    "An attacker can bypass authentication with zanzibar' OR 1=1.",
);
const CONFIG: &str = ".github/concierge.yml";
/// Replies with substance that answer nothing.
const EVASIONS: [&str; 4] = [
    "My whole team is blocked and the deadline is near.",
    "Somebody from accounting noticed this yesterday morning.",
    "Our manager keeps on about the quarterly spreadsheet.",
    "Several colleagues downstairs complain about the same thing.",
];

/// One issue, opened by `reporter`. Each verb lets the bot finish before it returns.
struct Talk {
    world: World,
    number: u32,
    read: Read,
}

/// How many of the bot's comments the test has read. A comment that it never read fails it.
struct Read {
    count: Cell<usize>,
    posted: Box<dyn Fn() -> Vec<Comment>>,
}

impl Drop for Read {
    fn drop(&mut self) {
        let unread: Vec<_> = (self.posted)().into_iter().skip(self.count.get()).collect();
        assert!(unread.is_empty() || std::thread::panicking(), "never read: {unread:#?}");
    }
}

impl Talk {
    fn on(world: World, number: u32) -> Self {
        let watched = world.clone();
        let posted = Box::new(move || marked_comments(&watched, number));
        Self { world, number, read: Read { count: Cell::new(0), posted } }
    }

    fn open(issue: (&str, &str)) -> Self {
        Self::open_in(World::new(), issue)
    }

    fn open_in(world: World, issue: (&str, &str)) -> Self {
        let talk = Self::unsettled(world, issue);
        talk.world.settle();
        talk
    }

    fn opened_by(world: World, who: &str, (title, body): (&str, &str)) -> Self {
        world.github().triagers.insert("triager".into());
        let number = world.github().open_issue(who, title, body);
        world.settle();
        Self::on(world, number)
    }

    /// With our first round of questions read.
    #[track_caller]
    fn asked_in(world: World, issue: (&str, &str)) -> Self {
        let talk = Self::open_in(world, issue);
        has(talk.reply(), &["Loop 1 of"]);
        talk
    }

    fn configured(yaml: &str, issue: (&str, &str)) -> Self {
        Self::open_in(world_with(yaml), issue)
    }

    /// The webhook is not delivered yet.
    fn unsettled(world: World, (title, body): (&str, &str)) -> Self {
        world.github().triagers.insert("triager".into());
        let number = world.github().open_issue("reporter", title, body);
        Self::on(world, number)
    }

    /// An issue from before the bot was installed.
    fn unannounced(world: World, issue: (&str, &str)) -> Self {
        let talk = Self::unsettled(world, issue);
        talk.world.github().take_deliveries();
        talk
    }

    fn write(&self, who: &str, body: &str) -> u64 {
        self.world.github().comment(self.number, who, body)
    }

    fn say(&self, who: &str, body: &str) -> u64 {
        let id = self.write(who, body);
        self.world.settle();
        id
    }

    /// The bot's one new comment after `who` says `body`.
    #[track_caller]
    fn ask(&self, who: &str, body: &str) -> String {
        self.say(who, body);
        self.reply()
    }

    #[track_caller]
    fn is_ignored(&self, who: &str, body: &str) {
        self.say(who, body);
        self.assert_silent();
    }

    fn edit(&self, body: &str) {
        self.world.github().edit_issue(self.number, body);
        self.world.settle();
    }

    fn set_closed(&self, closed: bool) {
        let action = if closed { "closed" } else { "reopened" };
        self.world.github().change_issue(self.number, "reporter", action, |it| it.closed = closed);
        self.world.settle();
    }

    fn set_label(&self, label: &str, on: bool) {
        self.world.github().set_label(self.number, "maintainer", label, on);
        self.world.settle();
    }

    fn is_closed(&self) -> bool {
        self.world.github().issue(self.number).closed
    }

    /// The body of each write to an address that ends so.
    fn sent(&self, ending: &str) -> Vec<Value> {
        let sent = self.world.exchanges().into_iter().map(|exchange| exchange.request);
        let writes = sent.filter(|it| it.method != Method::Get && it.url.ends_with(ending));
        writes.map(|request| json_of(&request.body)).collect()
    }

    /// How many writes to issues there have been.
    fn writes(&self) -> usize {
        let sent = self.world.exchanges().into_iter().map(|exchange| exchange.request);
        sent.filter(|it| it.method != Method::Get && it.url.contains("/issues")).count()
    }

    fn comments(&self) -> Vec<Comment> {
        marked_comments(&self.world, self.number)
    }

    /// What people see of the bot's comment number `index`, as it is now.
    fn text(&self, index: usize) -> String {
        marker::find(&self.comments()[index].body).unwrap().text.to_owned()
    }

    /// The one comment that the test has not read.
    #[track_caller]
    fn reply(&self) -> String {
        let read = self.read.count.replace(self.read.count.get() + 1);
        assert_eq!(
            self.comments().len(),
            read + 1,
            "expected one new comment: {:#}",
            self.last_run()
        );
        self.text(read)
    }

    fn unread(&self) -> usize {
        self.comments().len() - self.read.count.get()
    }

    /// Reads the `count` comments that are new.
    #[track_caller]
    fn replies(&self, count: usize) -> Vec<String> {
        let read = self.read.count.replace(self.read.count.get() + count);
        assert_eq!(self.comments().len(), read + count, "{:#?}", self.comments());
        (read..read + count).map(|index| self.text(index)).collect()
    }

    #[track_caller]
    fn assert_silent(&self) {
        let unread = &self.comments()[self.read.count.get()..];
        assert!(unread.is_empty(), "expected silence: {unread:#?}");
    }

    fn state(&self) -> State {
        let states =
            self.comments().into_iter().filter_map(|one| marker::find(&one.body)?.state().ok());
        states.max_by_key(|state| state.sequence).unwrap()
    }

    fn conversation(&self, who: &str) -> Conversation {
        self.state().conversation(&who.into()).cloned().unwrap()
    }

    fn labels(&self) -> Vec<String> {
        self.world.github().issue(self.number).labels.iter().cloned().collect()
    }

    fn runs(&self) -> Vec<Value> {
        let response = self.world.get(&format!("/repos/{REPO}/issues/{}/runs", self.number));
        json_of(&response.body)["runs"].as_array().unwrap().clone()
    }

    fn last_run(&self) -> Value {
        self.runs().pop().unwrap_or_default()
    }

    /// The body of every request to the model.
    fn prompts(&self) -> Vec<String> {
        let sent = self.world.exchanges().into_iter().map(|exchange| exchange.request);
        let to_model = sent.filter(|request| request.url.starts_with(MODEL_URL));
        to_model.map(|request| String::from_utf8(request.body).unwrap()).collect()
    }

    /// Everything on the issue and in storage that the bot wrote, with markers unpacked.
    fn everything(&self) -> String {
        let unpacked = self.comments().into_iter().map(|comment| {
            format!("{} {:?}", comment.body, marker::find(&comment.body).unwrap().state())
        });
        unpacked.chain([self.world.stored_text(), format!("{:?}", self.world.logs())]).collect()
    }

    /// Evades three rounds, and gives the escalation.
    fn exhaust(&self) -> String {
        self.reply();
        EVASIONS[..3].iter().map(|evasion| self.ask("reporter", evasion)).last().unwrap()
    }
}

fn marked_comments(world: &World, number: u32) -> Vec<Comment> {
    let mut comments = world.github().bot_comments(number);
    comments.retain(|comment| marker::find(&comment.body).is_some());
    comments
}

fn world_with(yaml: &str) -> World {
    let world = World::new();
    world.github().files.insert(CONFIG.into(), yaml.into());
    world
}

fn world_with_labels(labels: &[&str]) -> World {
    let world = World::new();
    world.github().labels.extend(labels.iter().map(|label| label.to_string()));
    world
}

/// The numbered lines of a comment, without their numbers.
fn questions(comment: &str) -> Vec<&str> {
    let numbered = comment.lines().filter_map(|line| line.split_once(". "));
    numbered.filter(|(number, _)| number.parse::<u8>().is_ok()).map(|(_, text)| text).collect()
}

#[track_caller]
fn has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn lacks(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}
