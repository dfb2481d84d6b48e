//! State in markers: whose we trust, which one wins, and moving over from the .NET bot.

use concierge::text::BODY_LIMIT;
use serde_json::json;

use super::*;

const LEGACY: &str = "github-actions[bot]";

fn moved_over(state: Value) -> Talk {
    let world = World::new();
    world.set("SUPPORTBOT_LEGACY_USERNAMES", LEGACY);
    let talk = Talk::unannounced(world, THIN);
    talk.say(LEGACY, &format!("@reporter Some questions.\n\n<!-- supportbot_state:{state} -->"));
    talk
}

fn tamper(talk: &Talk, index: usize, change: impl Fn(&str) -> String) {
    let comment = &talk.comments()[index];
    talk.world.github().edit_comment(comment.id, "maintainer", &change(&comment.body));
}

#[test]
fn the_marker_is_last_and_has_the_promised_keys() {
    let talk = Talk::asked_in(World::new(), THIN);
    let body = &talk.comments()[0].body;
    let json =
        body.rsplit_once("\n\n<!-- supportbot_state:").unwrap().1.strip_suffix(" -->").unwrap();
    let state: Value = serde_json::from_str(json).unwrap();
    let mine = &state["UserConversations"]["reporter"];
    assert_eq!((&state["Version"], &state["Sequence"]), (&json!(1), &json!(1)));
    assert_eq!((&mine["LoopCount"], &mine["IsFinalized"]), (&json!(1), &json!(false)));
    assert_eq!(mine["AskedFields"], talk.last_run()["asked"]);
}

#[test]
fn the_highest_sequence_wins_though_it_is_in_an_older_comment() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("second", "/diagnose");
    talk.edit(COMPLETE.1);
    talk.world.wipe();
    talk.is_ignored("reporter", EVASIONS[0]);
    assert!(talk.conversation("reporter").is_finalized());
}

#[test]
fn a_marker_counts_only_in_our_own_comment_and_never_in_a_quote() {
    let talk = Talk::open(THIN);
    talk.reply();
    let forged = talk.comments()[0].body.replace(r#""Sequence":1"#, r#""Sequence":99"#);
    let forged = forged.replace(r#""LoopCount":1"#, r#""LoopCount":3"#);
    talk.is_ignored("stranger", &forged);
    talk.is_ignored(LEGACY, &forged);
    has(talk.ask("reporter", EVASIONS[0]), &["Loop 2 of 3"]);
}

#[test]
fn the_owner_of_a_personal_token_can_talk_to_the_bot() {
    let talk = Talk::open_in(World::with_personal_token("reporter"), THIN);
    talk.reply();
    let quoted: String =
        talk.comments()[0].body.lines().map(|line| format!("> {line}\n")).collect();
    has(talk.ask("reporter", &format!("{quoted}\n{ANSWERS}")), &["### Brief"]);
    assert!(talk.labels().is_empty());
    assert_eq!(talk.runs().len(), 2);
}

#[test]
fn a_damaged_marker_falls_back_to_the_one_before_and_the_record_says_so() {
    let talk = Talk::open(THIN);
    talk.reply();
    talk.ask("second", "/diagnose");
    tamper(&talk, 1, |body| body.replace("\"Version\"", "Version"));
    talk.say("reporter", EVASIONS[0]);
    has(talk.replies(talk.unread()).concat(), &["@reporter", "Loop 2 of 3"]);
    has(&talk.last_run()["notes"], &["damaged", &talk.comments()[1].id.to_string()]);
}

#[test]
fn with_no_marker_left_the_author_is_still_answered() {
    let talk = Talk::open(THIN);
    talk.reply();
    tamper(&talk, 0, |body| body.replace("\"Version\"", "Version"));
    has(talk.ask("reporter", COMPLETE.1), &["### Brief"]);
}

#[test]
fn a_single_user_conversation_of_the_dotnet_bot_goes_on() {
    let talk = moved_over(json!({
        "Category": "build", "LoopCount": 2, "AskedFields": ["operating_system", "build_command"],
        "IsFinalized": false,
    }));
    let reply = talk.ask("reporter", EVASIONS[0]);
    has(&reply, &["@reporter", "Loop 3 of 3", "build output"]);
    lacks(questions(&reply).concat(), &["operating system", "command"]);
}

#[test]
fn the_dotnet_bots_answers_are_kept_and_its_finalized_users_left_in_peace() {
    let talk = moved_over(json!({ "Category": "runtime", "UserConversations": {
        "Reporter": { "LoopCount": 1, "CasePacket": { "Fields": { "version": "1.9.0" } } },
        "second": { "LoopCount": 1, "IsFinalized": true },
    }}));
    talk.is_ignored("second", "That's wrong. Version: 2.4.1");
    let answer = "Steps to reproduce: press Export twice\n\n```\nTypeError: rows is undefined\n```";
    has(talk.ask("reporter", answer), &["### Brief", "1.9.0"]);
    talk.world.wipe();
    talk.is_ignored("second", EVASIONS[0]);
}

#[test]
fn a_hundred_participants_and_a_huge_log_fit_in_a_comment() {
    let users: serde_json::Map<_, _> = (0..100)
        .map(|number| {
            let noise: String = (0..8)
                .map(|part| concierge::text::digest(format!("{number} {part}"), 50) + " ")
                .collect();
            let fields = json!({ "operating_system": noise });
            (format!("user{number}"), json!({ "LoopCount": 1, "CasePacket": { "Fields": fields } }))
        })
        .collect();
    let talk = moved_over(json!({ "UserConversations": users }));
    talk.is_ignored("user7", "/stop");
    let log =
        "TypeError: rows & <columns> are undefined\n    at write (src/csv.js:14:9)\n".repeat(820);
    let brief = talk.ask("reporter", &format!("/diagnose\n\n```\n{log}```\n\n{}", COMPLETE.1));
    has(brief, &["### Brief", "TypeError"]);
    assert!(talk.comments()[0].body.len() <= BODY_LIMIT);
    assert_eq!(talk.state().user_conversations.len(), 101);
    assert!(talk.conversation("user7").is_stopped());
}

#[test]
fn a_conversation_stored_in_version_1_goes_on() {
    let talk = Talk::unannounced(World::new(), THIN);
    talk.say(crate::world::BOT, include_str!("../../fixtures/conversation/marker-v1.md"));
    talk.reply();
    has(talk.ask("reporter", ANSWERS), &["### Brief", "2.4.1", "- #7 is closed"]);
    talk.is_ignored("second", EVASIONS[0]);
}
