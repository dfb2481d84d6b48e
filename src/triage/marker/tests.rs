use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::ids::Login;
use crate::repository::taxonomy::{Category, Field};
use crate::research::ResearchFinding;
use crate::time::DAY;
use crate::triage::stage::{ConversationState, Stage};

const VERSION_1: &str = include_str!("../../../tests/fixtures/conversation/marker-v1.md");
const WITH_CORRECTIONS: &str =
    include_str!("../../../tests/fixtures/conversation/marker-v1-corrections.md");
const DOTNET: &str = r#"{"Category":"runtime","SharedFindings":[{"Content":"x","Source":"web"}],
    "UserConversations":{"reporter":{"Username":"reporter","LoopCount":2,"IsFinalized":false,
    "FinalizedAt":null,"LastInteraction":"2026-02-03T10:00:00.7654321Z","AskedFields":["version","?"],
    "CasePacket":{"Fields":{"operating_system":"Debian 13"},"DeterministicFields":[]}}},"LoopCount":0}"#;

fn read(body: &str) -> Result<State, Damage> {
    find(body).unwrap().state()
}

fn sample() -> State {
    read(VERSION_1).unwrap()
}

fn packed(json: &[u8]) -> String {
    format!("{COMPRESSED}{}", STANDARD.encode(gzip(json)))
}

/// `people` participants whose inherited values do not compress.
fn crowd(people: usize, is_stopped: impl Fn(usize) -> bool) -> State {
    let mut state = sample();
    for number in 0..people {
        let noise = |part: usize| text::digest(format!("{number} {part}"), 39);
        let one = state.conversation_mut(&Login::new(noise(0)));
        one.case_packet.fields.insert(Field::Version, (1..30).map(noise).collect());
        if is_stopped(number) {
            one.set(ConversationState::Stopped(Stage::Listening), Default::default());
        }
    }
    state
}

#[test]
fn version_1_is_read_and_written_without_loss() {
    for stored in [VERSION_1, WITH_CORRECTIONS] {
        let json = |body: &str| {
            let payload = body.rsplit_once("supportbot_state:").unwrap().1.trim_end();
            serde_json::from_str::<serde_json::Value>(payload.trim_end_matches("-->")).unwrap()
        };
        let mut expected = json(stored);
        // A wait that has ended in a close keeps no times.
        if let Some(wait) = expected.get_mut("Wait") {
            *wait = serde_json::json!({ "HasClosed": true });
        }
        assert_eq!(json(&append("", &read(stored).unwrap())), expected);
    }
}

#[test]
fn every_envelope_of_the_dotnet_bot_is_read_plain_or_compressed() {
    for payload in [DOTNET.to_owned(), packed(DOTNET.as_bytes())] {
        for marker in [
            format!("<!-- supportbot_state:{payload} -->"),
            format!("```supportbot-state\n{payload}\n```"),
            format!("<!-- supportbot-state\r\n{payload}\r\n-->\r\n"),
        ] {
            let state = read(&format!("```\na log that was cut\n\n{marker}")).unwrap();
            let reporter = state.conversation(&"Reporter".into()).unwrap();
            assert_eq!(state.category, Some(Category::RuntimeError));
            assert_eq!((reporter.loop_count, reporter.stage()), (2, Stage::Asking));
            assert_eq!(reporter.asked_fields, [Field::Version]);
            assert_eq!(reporter.case_packet.fields[&Field::OperatingSystem], "Debian 13");
        }
    }
}

#[test]
fn gzip_by_another_program_is_read() {
    // `{"LoopCount":1}`, packed by GNU gzip with its file name.
    let marker = format!(
        "{OPEN}{COMPRESSED}H4sICHEcLmsAA3MuanNvbgCrVvLJzy9wzi/NK1GyMqwFADOo484PAAAA {CLOSE}"
    );
    assert_eq!(read(&marker).unwrap().conversation(&Login::default()).unwrap().loop_count, 1);
}

#[test]
fn a_copy_in_a_quote_in_code_or_within_a_line_is_no_marker() {
    let marker = find(VERSION_1).unwrap().marker.trim();
    for copy in ["> {}", "```\n{}\n```", "~~~text\n{}\n~~~\nSee?", "    {}", "It wrote `{}`"] {
        assert!(find(&copy.replace("{}", marker)).is_none(), "{copy}");
    }
    assert!(find(&format!("{marker}\n\nEdited by a maintainer.")).is_some());
}

#[test]
fn damage_is_named() {
    let bomb = packed(&vec![b' '; 2 * MAX_STATE_BYTES]);
    let mut flipped = gzip(DOTNET.as_bytes());
    *flipped.last_mut().unwrap() ^= 1;
    for (payload, damage) in [
        ("{\"LoopCount\":1".to_owned(), Damage::NotState),
        ("null".to_owned(), Damage::NotState),
        ("{}".to_owned(), Damage::NotState),
        ("[".repeat(50_000), Damage::NotState),
        (format!("{COMPRESSED}!"), Damage::NotGzip),
        (format!("{COMPRESSED}{}", STANDARD.encode(flipped)), Damage::NotGzip),
        (bomb, Damage::TooLarge),
    ] {
        assert_eq!(read(&format!("{OPEN}{payload} {CLOSE}")), Err(damage));
    }
    assert_eq!(read(&format!("{OPEN}{{")), Err(Damage::Unclosed));
}

#[test]
fn above_2000_bytes_the_state_is_compressed() {
    assert!(!envelop(&" ".repeat(2_000)).contains(COMPRESSED));
    assert!(envelop(&" ".repeat(2_001)).starts_with("<!-- supportbot_state:compressed:H4sI"));
}

#[test]
fn a_finished_conversation_shrinks_after_seven_days() {
    let has_packet = |days| {
        let state = State { last_updated: sample().last_updated + DAY * days, ..sample() };
        let kept = read(&append("", &state)).unwrap();
        let second = kept.conversation(&"second".into()).unwrap();
        assert!(second.is_stopped() && second.loop_count == 2);
        !second.case_packet.fields.is_empty()
    };
    assert_eq!([has_packet(6), has_packet(7)], [true, false]);
}

#[test]
fn any_crowd_fits_in_a_comment_with_every_stop() {
    for (people, all_are_kept) in [(100, true), (2_000, false)] {
        let body = append(&"é".repeat(BODY_LIMIT), &crowd(people, |number| number % 10 == 0));
        let kept = read(&body).unwrap().user_conversations;
        assert!(body.len() <= BODY_LIMIT);
        assert_eq!(kept.values().filter(|one| one.is_stopped()).count(), people / 10 + 1);
        assert_eq!(kept.len() == people + 2, all_are_kept);
    }
}

#[test]
fn the_ten_newest_findings_are_kept() {
    let mut state = State::default();
    let page =
        |number: u32| ResearchFinding::Page { title: number.to_string(), url: String::new() };
    state.share((1..=12).chain([12]).map(page).collect(), &"reporter".into(), 1);
    let kept: Vec<_> = state.shared_findings.into_iter().map(|shared| shared.finding).collect();
    assert_eq!(kept, (3..=12).map(page).collect::<Vec<_>>());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_text_in_the_state_can_close_the_marker(title in "(-->|<!--|\n|```|\\\\|\"|é|a){0,300}") {
        let mut state = sample();
        state.share(vec![ResearchFinding::Page { title, url: String::new() }], &"reporter".into(), 1);
        let body = append("Hello", &state);
        prop_assert_eq!(body.matches(['<', '>']).count(), 2);
        prop_assert_eq!(read(&body), Ok(state));
    }
}
