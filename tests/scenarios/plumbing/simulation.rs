//! Conversations under every fault at once, judged only by what is left on GitHub.
//!
//! `SEED=n` runs one seed; `SEEDS=n` runs that many, from `SEED` on if that is set too.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use concierge::ports::{Method, Request, Response};
use concierge::runtime::Address;
use concierge::time::{HOUR, MINUTE, SECOND, Timestamp};
use concierge::triage::marker;
use fastrand::Rng;
use serde_json::json;

use crate::world::github::Comment;
use crate::world::{BOT, Delivery, Fault, MODEL_URL, REPO, World};

const AUTHOR: &str = "reporter";
const GUEST: &str = "second-reporter";
const BYSTANDER: &str = "bystander";

/// On topic, each different, and none of them an answer: the rounds go on.
const REMARKS: [&str; 6] = [
    "It broke again this morning while my team was watching the screen.",
    "The same thing happens to a colleague who sits in the other office.",
    "We noticed it during the weekly report and it blocked the whole afternoon.",
    "Several customers have written to us about this in the meantime.",
    "It is holding up the launch that we have planned for next month.",
    "Our night shift ran into this as well according to their notes.",
];

#[test]
fn every_event_due_an_answer_gets_exactly_one() {
    let number = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().unwrap());
    let first = number("SEED").unwrap_or(0);
    let count = number("SEEDS").unwrap_or(number("SEED").map_or(24, |_| 1));
    let mut deliveries = 0;
    for seed in first..first + count {
        let outcome = std::panic::catch_unwind(|| simulate(seed, |_, _| ()));
        let verdict = outcome.unwrap_or_else(|_| Err("it panicked".into()));
        deliveries += verdict.unwrap_or_else(|breach| panic!("SEED={seed}: {breach}"));
    }
    println!("{deliveries} deliveries");
}

#[test]
fn without_the_stored_attempt_the_simulation_finds_a_breach() {
    let forget_attempts = |world: &World, number| {
        let thread = Address::Thread(world.thread(number));
        if !world.sql(&thread, "SELECT 1 FROM sqlite_schema WHERE name = 'attempts'").is_empty() {
            world.sql(&thread, "DELETE FROM attempts");
        }
    };
    let seed = (0..40).find(|&seed| simulate(seed, forget_attempts).is_err()).unwrap();
    assert!(simulate(seed, |_, _| ()).is_ok());
}

#[test]
fn a_crash_at_any_one_await_changes_nothing() {
    let converse = |crash_at: u32| {
        let (world, awaits) = (World::new(), Rc::new(Cell::new(0)));
        let counter = awaits.clone();
        world.crashes(move || counter.replace(counter.get() + 1) == crash_at);
        let number = open_issue(&world);
        for remark in &REMARKS[..3] {
            world.settle();
            world.github().comment(number, AUTHOR, remark);
        }
        world.settle();
        judge(&world, number)
            .unwrap_or_else(|breach| panic!("crash at await {crash_at}: {breach}"));
        let comments = world.github().bot_comments(number);
        let texts: Vec<_> =
            comments.iter().map(|it| marker::find(&it.body).unwrap().text.to_owned()).collect();
        (texts, world.github().issue(number).labels.clone(), awaits.get())
    };
    let (texts, labels, awaits) = converse(u32::MAX);
    assert!(texts.len() > 1 && awaits > 50);
    for crash_at in 0..awaits {
        let (after_crash, labels_after_crash, _) = converse(crash_at);
        assert_eq!(
            (&after_crash, &labels_after_crash),
            (&texts, &labels),
            "crash at await {crash_at}"
        );
    }
}

/// `meddle` is called for each issue twice a second while people are writing. Gives the number of
/// deliveries.
fn simulate(seed: u64, meddle: impl Fn(&World, u32)) -> Result<usize, String> {
    let mut rng = Rng::with_seed(seed);
    let world = World::new();
    world.set("GITHUB_WRITE_INTERVAL_MS", if rng.bool() { "1000" } else { "0" });
    if rng.bool() {
        world.model(|_, _| json!({ "reasoning": 7, "category": ["nonsense"] }));
    }
    let (mut fates, mut crashes, outage) = (rng.fork(), rng.fork(), Rc::new(Cell::new(None)));
    let status = outage.clone();
    world.faults(move |request| match status.get() {
        Some(status) => Some(Fault::Answer(Response::empty(status))),
        None => fault(&mut fates, request),
    });
    world.cron();
    world.crashes(move || crashes.u32(..300) == 0);

    let issues = [open_issue(&world), open_issue(&world)];
    let dropped = open_issue(&world);
    let mut post = Post { in_transit: Vec::new(), rng: rng.fork(), delivered: 0 };
    // By then every issue's first event has arrived.
    let (disaster_tick, mut dropped_at) = (rng.u32(240..600), world.now());
    for tick in 0..600 {
        for number in issues {
            act(&world, number, &mut rng);
            meddle(&world, number);
        }
        if rng.u32(..200) == 0 {
            world.github().token_generation += 1;
        }
        if tick + 1 == disaster_tick {
            world.github().comment(dropped, AUTHOR, REMARKS[0]);
        } else if tick == disaster_tick {
            dropped_at = world.now();
            move_on(&world, dropped, &mut rng);
            strike(&world, &outage, &mut post, &mut rng);
        }
        post.carry(&world, SECOND / 2);
    }
    // The faults go on. After an outage each costs a pause of an hour.
    for pause in [MINUTE; 3].into_iter().chain([HOUR; 48]) {
        post.carry(&world, pause);
    }
    if issues.into_iter().any(|number| is_parked_by_crashes(&world, number)) {
        world.crashes(|| false);
        world.faults(|_| None);
        assert!(world.post(&format!("/repos/{REPO}/events/retry"), "").is_success());
        post.carry(&world, HOUR);
    }
    judge_dropped(&world, dropped, dropped_at)?;
    issues.into_iter().try_for_each(|number| judge(&world, number)).map(|()| post.delivered)
}

/// By chance one step can crash so often in a row that it is taken for a panic. Only that needs an
/// operator.
fn is_parked_by_crashes(world: &World, number: u32) -> bool {
    let sql = "SELECT 1 FROM tasks WHERE status = 'parked' AND cause LIKE 'It was cut short%'";
    !world.sql(&Address::Thread(world.thread(number)), sql).is_empty()
}

/// Makes our questions needless, perhaps in mid-turn.
fn move_on(world: &World, number: u32, rng: &mut Rng) {
    let mut github = world.github();
    match rng.u32(..3) {
        0 => github.change_issue(number, AUTHOR, "closed", |issue| issue.closed = true),
        1 => _ = github.comment(number, AUTHOR, "/stop"),
        _ => _ = github.comment(number, "maintainer", "I can reproduce this."),
    }
}

/// Up to a day of GitHub failing, of 401s, of 404s or of a spent quota; or nothing.
fn strike(world: &World, outage: &Cell<Option<u16>>, post: &mut Post, rng: &mut Rng) {
    let hours = rng.u32(1..=24);
    match rng.u32(..5) {
        kind @ 0..=2 => {
            outage.set(Some([503, 401, 404][kind as usize]));
            (0..hours).for_each(|_| post.carry(world, HOUR));
            outage.set(None);
        }
        3 => {
            world.advance_without_quota(HOUR * hours);
            world.cron();
        }
        _ => {}
    }
}

fn open_issue(world: &World) -> u32 {
    world.github().open_issue(AUTHOR, "The export crashes", "It crashes with an error.")
}

fn act(world: &World, number: u32, rng: &mut Rng) {
    let Some(who) = [AUTHOR, AUTHOR, GUEST, BYSTANDER].get(rng.usize(..240)) else { return };
    let mut github = world.github();
    let said =
        github.issue(number).comments.iter().filter(|comment| comment.author == *who).count();
    if let Some(remark) = REMARKS.get(said) {
        let command = if *who == GUEST && said == 0 { "/diagnose\n\n" } else { "" };
        github.comment(number, who, &format!("{command}{remark}"));
    }
}

fn fault(rng: &mut Rng, request: &Request) -> Option<Fault> {
    let is_post = request.method == Method::Post && request.url.ends_with("/comments");
    let rarity = if is_post || request.url.starts_with(MODEL_URL) { 15 } else { 70 };
    let throttled = Response::json(403, &json!({ "message": "secondary rate limit" })).unwrap();
    Some(match rng.u32(..rarity) {
        0 => Fault::Answer(Response::empty(503)),
        1 => Fault::Hang,
        2 => Fault::LandThenFail,
        3 => Fault::Answer(throttled.header("retry-after", "20")),
        4 | 5 => Fault::Slow(SECOND * rng.u32(1..9)),
        6 if is_post => Fault::LandLate(SECOND * rng.u32(1..40)),
        7 => Fault::Answer(Response::empty(404)),
        _ => return None,
    })
}

/// Brings webhooks late, out of order and more than once.
struct Post {
    in_transit: Vec<(Timestamp, Delivery)>,
    rng: Rng,
    delivered: usize,
}

impl Post {
    fn carry(&mut self, world: &World, duration: Duration) {
        let (now, sent) = (world.now(), world.github().take_deliveries());
        for delivery in sent {
            for _ in 0..self.rng.choice([1, 1, 2, 3]).unwrap() {
                let delay = SECOND * self.rng.choice([0, 0, 1, 5, 30, 90]).unwrap();
                self.in_transit.push((now + delay, delivery.clone()));
            }
        }
        self.rng.shuffle(&mut self.in_transit);
        for (_, delivery) in self.in_transit.extract_if(.., |(due, _)| *due <= now) {
            assert!(world.deliver(&delivery).is_success());
            self.delivered += 1;
        }
        world.advance_without_webhooks(duration);
    }
}

/// A write that was on its way may still land; nothing may be asked after that.
fn judge_dropped(world: &World, number: u32, dropped_at: Timestamp) -> Result<(), String> {
    let comments = world.github().bot_comments(number);
    let is_late = |it: &&Comment| it.created_at > dropped_at + 2 * MINUTE;
    match comments.iter().filter(is_late).find(|it| it.body.contains("Loop ")) {
        Some(comment) => Err(format!("{} asks on issue {number}, which had moved on", comment.id)),
        None => Ok(()),
    }
}

fn judge(world: &World, number: u32) -> Result<(), String> {
    let comments = world.github().issue(number).comments.clone();
    let verdict =
        [AUTHOR, GUEST, BYSTANDER].into_iter().try_for_each(|who| judge_one(&comments, who));
    verdict.map_err(|breach| {
        let line = |it: &Comment| {
            format!(
                "\n{} {}: {:?}",
                it.id,
                it.author,
                marker::find(&it.body).map_or(&*it.body, |m| m.text)
            )
        };
        let queue = world.sql(
            &Address::Thread(world.thread(number)),
            "SELECT kind, status, failures, cause FROM tasks WHERE status != 'done'",
        );
        format!(
            "on issue {number}, {breach}\nqueue: {queue:?}{}",
            comments.iter().map(line).collect::<String>()
        )
    })
}

/// Walks one person's side of the thread: each reply needs something to answer, each round the
/// next number, and nothing may be left unanswered while the conversation is open.
fn judge_one(comments: &[Comment], who: &str) -> Result<(), String> {
    let (mut is_owed, mut is_open, mut rounds) = (who == AUTHOR, who != BYSTANDER, 0);
    for comment in comments {
        if comment.author == who {
            is_owed = is_open;
        } else if comment.author == BOT && comment.body.starts_with(&format!("@{who} ")) {
            if !std::mem::take(&mut is_owed) {
                return Err(format!("{who} was answered twice, or unasked, by {}", comment.id));
            }
            is_open = comment.body.contains("Loop ");
            rounds += u8::from(is_open);
            if is_open && !comment.body.contains(&format!("Loop {rounds} of 3")) {
                return Err(format!("{} is not round {rounds} of {who}", comment.id));
            }
        }
    }
    let states = comments.iter().filter_map(|comment| marker::find(&comment.body)?.state().ok());
    let state = states.max_by_key(|state| state.sequence).unwrap_or_default();
    match state.conversation(&who.into()).map_or(0, |conversation| conversation.loop_count) {
        _ if is_owed => Err(format!("{who} was left without an answer")),
        counted if counted != rounds => {
            Err(format!("the marker counts {counted} of {who}'s {rounds} rounds"))
        }
        _ => Ok(()),
    }
}
