//! The runs that a release's fixtures record. Each stops with work of every kind unfinished.

use concierge::APP;
use concierge::ports::{Method, Response};
use concierge::time::{DAY, MINUTE, SECOND};
use concierge::triage::service::post_draft;
use serde_json::{Value, json};

use super::fixture::serve_deliveries;
use crate::responses::pull::{Pull, RABBIT};
use crate::responses::{declined, skipped};
use crate::world::{Fault, World, blank};

/// Two rounds of questions, about texts that hold [`SECRETS`].
pub const ASKING: u32 = 2;
pub const BRIEFED: u32 = 3;
pub const STOPPED: u32 = 4;
pub const PARKED: u32 = 5;
/// Its answer is stored and not yet read, and a maintainer has just taken a label off.
pub const ANSWERED: u32 = 6;
pub const DELETED: u32 = 7;
/// Our comment landed twice, and the sweep is still to come.
pub const DOUBLED: u32 = 8;
/// Our comment got a 502, and landed.
pub const LANDED: u32 = 9;
/// Our comment got a 503, and did not land.
pub const UNSENT: u32 = 10;

/// In `shadow` mode: a draft that waits, one that a maintainer has sent, and labels without one.
pub const DRAFTED: u32 = 2;
pub const DRAFT_SENT: u32 = 3;
pub const LABELLED: u32 = 4;

/// Answered by an earlier job, answered by the job in flight, answered with a 502, and not yet.
pub const THREADS: [u64; 4] = [1_000_001, 1_000_002, 1_000_003, 1_000_004];
pub const SKIPPED_REVIEW: u64 = 1_000_005;

/// Two secrets that 0.1.0 redacted, two that it missed, and a word that it took for one.
const SECRETS: &str = "We log in with password=hunter2 as ada@example.com,\r\n\
    then with DB_PASSWORD=Summer(2024)x and mysql -pAutumn2025x. The form hints at \
    invalid password: must contain a digit.";
/// Only a model finds these fields.
pub const VERSION: &str = "spring 24 edition";
pub const STEPS: &str = "a tap on the blue arrow";
pub const EDITED_DRAFT: &str = "Which version is this, please?";
/// So that a long report gets questions too.
const REQUIRED: &str = "fields: {error_message: {need: required}, \
    steps_to_reproduce: {need: required}, version: {need: required}}";
const THIN: &str = "The app crashes when I export.";
pub const ANSWERS: &str =
    "1. `TypeError: rows is undefined`\n2. Open a project and press Export\n3. 2.4.1";

pub fn conversations(has_model: bool) -> Pull {
    let pull = repository(&format!("escalate_to: [maintainer]\n{REQUIRED}"));
    let world = &pull.world;
    if has_model {
        world.model(model_answer);
    }
    let failed = json!({ "id": 1, "guid": "lost", "delivered_at": world.now(), "redelivery": false, "status_code": 502 });
    serve_deliveries(world, json!([failed]));
    world.run(APP.on_schedule(&world.ctx())).unwrap();
    answer_a_review(&pull);
    hold_conversations(world);
    world.advance(DAY);
    leave_writes_unclear(&pull);

    let mut github = world.github();
    github.set_label(ANSWERED, "maintainer", "bug", false);
    github.comment(ANSWERED, "visitor", ANSWERS);
    github.change_issue(DELETED, "maintainer", "deleted", |it| it.deleted = true);
    github.edit_issue(STOPPED, "The app crashes whenever I print.");
    github.announce("label", "created", "maintainer", json!({ "label": { "name": "gpu" } }));
    github.comment(1, "maintainer", "/bot prompt");
    drop(github);
    deliver(world);
    world.run(APP.on_schedule(&world.ctx())).unwrap();
    pull
}

pub fn drafts() -> Pull {
    let pull = repository(&format!("mode: shadow\n{REQUIRED}"));
    let world = &pull.world;
    open(world, "reporter", "Export crashes", &format!("{THIN}\n\n{SECRETS}"));
    open(world, "visitor", "Printing crashes", "It crashes.");
    configure(world, "mode: labels-only");
    open(world, "newcomer", "Saving crashes", "It crashes.");
    configure(world, "mode: shadow");
    world.run(post_draft(&world.ctx(), &world.thread(DRAFT_SENT), 1, EDITED_DRAFT)).unwrap();
    pull
}

fn repository(config: &str) -> Pull {
    let pull = Pull::new();
    pull.world.set("GITHUB_WRITE_INTERVAL_MS", "1000");
    configure(&pull.world, config);
    let mut github = pull.world.github();
    github.labels.extend(["bug", "question"].map(String::from));
    for (path, text) in [
        ("README.md", "# Widgets\n\nIt exports rows."),
        (".github/CODEOWNERS", "* @maintainer"),
        (".github/ISSUE_TEMPLATE/bug.md", "---\nname: Bug\n---\nPlease describe the fault here."),
    ] {
        github.files.insert(path.into(), text.into());
    }
    drop(github);
    pull
}

fn answer_a_review(pull: &Pull) {
    for finding in ["Rename it.", "Inline it.", "Test it.", "Cache it."] {
        pull.thread(RABBIT, finding);
    }
    pull.review("colleague", "Looks fine to me.");
    pull.post(&[declined(THREADS[0], "It stays."), skipped(SKIPPED_REVIEW)]);
    pull.comment("maintainer", "/bot prompt");
    pull.world.settle();
}

fn hold_conversations(world: &World) {
    let body = format!(
        "Please describe the fault here.\n\nThe app crashes. {SECRETS}\n\nOurs is the {VERSION}."
    );
    open(world, "reporter", "Export crashes", &body);
    let reply = format!("> Which steps?\n\n{SECRETS}\n\nAll it takes is {STEPS}.");
    say(world, ASKING, "reporter", &reply);

    let throttled = Response::empty(429).header("retry-after", "30");
    world.fail_once(Method::Post, "/comments", Fault::Answer(throttled));
    open(world, "colleague", "Import crashes", &format!("It crashes.\n\n{SECRETS}"));
    say(world, BRIEFED, "colleague", ANSWERS);

    world.fail_once(Method::Post, "/comments", Fault::LandLate(20 * SECOND));
    open(world, "newcomer", "Printing crashes", "The app crashes when I print.");
    world.github().set_label(STOPPED, "maintainer", "bug", false);
    say(world, STOPPED, "newcomer", "/stop");

    world.fail_once(Method::Post, "/comments", Fault::Answer(Response::empty(422)));
    open(world, "visitor", "Export crashes too", "It just crashes.");
    open(world, "visitor", "Saving crashes", "It crashes.");
    open(world, "stranger", "Zooming crashes", "It crashes.");
    say(world, DELETED, "maintainer", "/bot finalize");
}

fn leave_writes_unclear(pull: &Pull) {
    let world = &pull.world;
    for page in 0..14 {
        world.github().files.insert(format!("docs/{page}.md"), format!("# Page {page}\n\nText."));
    }
    let (mut doubled, mut replies, mut pages) = (0, 0, 0);
    let count = |counter: &mut u32| std::mem::replace(counter, *counter + 1);
    world.faults(move |request| {
        let is = |end: String| request.path().ends_with(&end);
        let comments = |number: u32| is(format!("/issues/{number}/comments"));
        let is_down = match request.method {
            Method::Post if comments(DOUBLED) => {
                return (count(&mut doubled) == 0).then_some(Fault::LandLate(20 * SECOND));
            }
            Method::Post if comments(LANDED) => return Some(Fault::LandThenFail),
            Method::Post if is("/pulls/1/comments".into()) => {
                return (count(&mut replies) > 0).then_some(Fault::LandThenFail);
            }
            Method::Post => comments(UNSENT),
            _ if request.path().contains("/contents/docs/") => count(&mut pages) >= 12,
            // The indexes stay unfinished, and the searches for what landed find no answer.
            _ => {
                is("/widgets/issues".into())
                    || (request.url.contains("since=") && !comments(DOUBLED))
            }
        };
        is_down.then(|| Fault::Answer(Response::empty(503)))
    });
    world.github().open_issue("stranger", "Sorting crashes", "It crashes.");
    world.advance(MINUTE / 2);
    world.github().open_issue("newcomer", "Merging crashes", "It crashes.");
    world.github().open_issue("colleague", "Scrolling crashes", &format!("It crashes. {SECRETS}"));
    let answers: Vec<_> =
        THREADS[1..].iter().map(|root| declined(*root, "It is public.")).collect();
    pull.send(&answers);
    world.advance(10 * SECOND);
    world.faults(|_| None);
}

/// A model that finds [`VERSION`] and [`STEPS`], words one question, and approves of itself.
fn model_answer(name: &str, request: &Value) -> Value {
    let schema = &request["response_format"]["json_schema"]["schema"];
    let mut answer = blank(schema, "Fine.");
    let input = request["messages"][1]["content"].as_str().unwrap();
    if name == "triage" {
        let found = [("version", VERSION), ("steps_to_reproduce", STEPS)].into_iter();
        let found = found.filter(|(_, quote)| input.contains(quote));
        answer["fields"] = found
            .map(|(field, quote)| json!({ "field": field, "quote": quote, "unknown": false }))
            .collect();
        answer["category"] = json!("runtime_error");
        (answer["severity"], answer["severity_quote"]) = (json!("high"), json!("crashes"));
    } else if name == "questions" {
        let text = "Is there an error message when it crashes?";
        answer["questions"] = json!([{ "field": "error_message", "text": text }, { "rests_on": "crashes", "text": "Does a restart help?" }]);
    }
    answer
}

pub fn configure(world: &World, yaml: &str) {
    world.github().files.insert(".github/concierge.yml".into(), yaml.into());
}

fn open(world: &World, author: &str, title: &str, body: &str) {
    world.github().open_issue(author, title, body);
    world.settle();
}

pub fn say(world: &World, number: u32, author: &str, body: &str) {
    world.github().comment(number, author, body);
    world.settle();
}

/// Stores the pending webhooks, and runs none of their jobs.
fn deliver(world: &World) {
    let deliveries = world.github().take_deliveries();
    deliveries.iter().for_each(|delivery| assert!(world.deliver(delivery).is_success()));
}
