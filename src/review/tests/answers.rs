//! What is open: thread states, our answers, disputes and repeats.

use super::*;
use crate::ids::CommentId;

const LEAK: &str = "**It leaks.**\n\nClose it.";
const FOOTER: &str = "<!-- This is an auto-generated comment by CodeRabbit -->";
const DECLINED: FindingStatus = FindingStatus::Answered(ResponseType::NotDone);

/// Our answer to `id`, when `newest` was the newest review and comment.
fn answer(id: u64, newest: u64, issues: Vec<IssueAnswer>) -> Marker {
    let answer = MarkedAnswer {
        comment_id: CommentId(id),
        digest: "0123abcd".into(),
        response: ResponseType::NotDone,
        note: "The caller closes it.".into(),
        commit: None,
        seen: Seen { review: CommentId(newest), comment: CommentId(newest) },
        issues,
        revision: None,
        text_lines: None,
    };
    Marker { part: 0, answers: vec![answer] }
}

fn item(key: Option<&str>, lines: &str) -> IssueAnswer {
    IssueAnswer {
        key: key.map(str::to_owned),
        file: Some("src/a.rs".into()),
        lines: Lines::parse(lines),
        response: ResponseType::NotDone,
        note: "It is intended.".into(),
        commit: None,
    }
}

fn ours(marker: &Marker) -> String {
    format!("[AI responder] No change.\n\n{}", marker::write(marker))
}

fn statuses(saved: &Value) -> Vec<FindingStatus> {
    found(saved).all.iter().map(|it| it.status).collect()
}

/// The status of a thread with these replies, numbered from 2.
fn after(replies: &[(&str, &str)]) -> FindingStatus {
    let replies = replies.iter().zip(2..).map(|((login, body), id)| reply(id, 1, login, body));
    let comments: Vec<_> = [inline(1, RABBIT, LEAK)].into_iter().chain(replies).collect();
    let pull = json!({"user": {"login": "contributor"}, "head": {"sha": "61b59131aa"}});
    statuses(&json!({"pull": pull, "comments": comments}))[0]
}

#[test]
fn a_marker_of_version_one_still_reads() {
    let expected = answer(1, 9, vec![item(Some("f-0a1b2c3d"), "4-7")]);
    assert_eq!(marker::read(&ours(&expected)).as_ref(), Some(&expected));
    assert_eq!(marker::read(fixture!("answers-v1.md")), Some(expected));
}

#[test]
fn a_marker_counts_only_from_us_and_at_the_end() {
    let answered = ours(&answer(1, 1, vec![]));
    assert_eq!(after(&[(BOT, &answered)]), DECLINED);
    assert_eq!(after(&[(BOT, &format!("{}\r\n", answered.replace('\n', "\r\n")))]), DECLINED);
    assert_eq!(after(&[("reporter", &answered)]), FindingStatus::Open);
    assert_eq!(after(&[(BOT, &answered.replace("<!--", "> <!--"))]), FindingStatus::Open);
    assert_eq!(after(&[(BOT, &format!("```\n{answered}\n```"))]), FindingStatus::Open);
}

#[test]
fn an_answered_finding_comes_back_on_anything_but_agreement() {
    let answered = ours(&answer(1, 1, vec![]));
    let (we, objection) = ((BOT, answered.as_str()), "The caller does not close it.");
    assert_eq!(after(&[we, ("linter[bot]", objection)]), DECLINED);
    assert_eq!(after(&[we, ("maintainer", "Makes sense, thanks.")]), DECLINED);
    let notice =
        "`@dev` Thanks! I couldn't resolve this review thread. Please resolve it manually.";
    assert_eq!(after(&[we, (RABBIT, notice), (RABBIT, "Rate limit exceeded.")]), DECLINED);
    assert_eq!(
        after(&[we, ("maintainer", objection), (RABBIT, "Agreed.")]),
        FindingStatus::Disputed
    );
    assert_eq!(after(&[we, ("maintainer", objection), we]), DECLINED);
    assert_eq!(after(&[("maintainer", objection), we]), DECLINED);
    let edited = ours(&answer(1, 3, vec![]));
    assert_eq!(after(&[(BOT, &edited), (RABBIT, objection)]), DECLINED);
}

#[test]
fn only_its_bot_marks_a_finding_addressed_or_withdrawn() {
    let withdrawn = "My mistake.\n\n<!-- <review_comment_withdrawn> -->";
    assert_eq!(after(&[(RABBIT, withdrawn)]), FindingStatus::Withdrawn);
    assert_eq!(after(&[(RABBIT, "<!-- <review_comment_addressed> -->")]), FindingStatus::Addressed);
    assert_eq!(after(&[("reporter", withdrawn)]), FindingStatus::Open);

    let of = |body: String| statuses(&json!({"comments": [inline(1, RABBIT, &body)]}))[0];
    let note = "✅ Addressed in commits 0a1b2c3 to 4d5e6f7";
    assert_eq!(of(format!("{LEAK}\n\n{FOOTER}\n\n{note}")), FindingStatus::Addressed);
    assert_eq!(of(format!("{LEAK}\n\n{note}\n\n{FOOTER}")), FindingStatus::Open);
}

#[test]
fn a_thread_can_be_resolved_outdated_or_without_its_root() {
    let moved = json!({"line": null, "original_start_line": 4});
    let all = found(&json!({
        "comments": [
            with(inline(1, RABBIT, LEAK), moved),
            inline(2, RABBIT, "Resolved."),
            reply(4, 3, "maintainer", "Orphaned."),
            reply(5, 3, "reporter", "So it is."),
        ],
        "threads": [{"isResolved": true, "comments": {"nodes": [{"fullDatabaseId": "2"}]}}],
    }))
    .all;
    assert_eq!((all[0].outdated, all[0].lines), (true, Lines::parse("4-7")));
    assert_eq!((all[1].outdated, all[1].status), (false, FindingStatus::Resolved));
    assert_eq!(all[2].instructions, "Orphaned.\n\nReply from reporter:\nSo it is.");
}

#[test]
fn a_finding_in_a_body_needs_an_item_of_its_own() {
    let findings = [("1-9", "**Outer.**"), ("5-5", "**Inner.**"), ("20-30", "**Apart.**")];
    let reviews = json!([said(1, RABBIT, &section("Nitpick comments", &findings))]);
    let key = found(&json!({"reviews": reviews})).all[1].key.clone();
    let open = |items: Vec<IssueAnswer>| {
        let summary = said(2, BOT, &ours(&answer(1, 1, items)));
        let all = statuses(&json!({"reviews": reviews, "issue_comments": [summary]}));
        all.into_iter().map(FindingStatus::is_open).collect::<Vec<_>>()
    };
    assert_eq!(open(vec![]), [true, true, true]);
    assert_eq!(open(vec![item(Some(&key), "20")]), [true, false, true]);
    assert_eq!(open(vec![item(None, "5")]), [true, false, true]);
    assert_eq!(open(vec![item(None, "1-9"), item(None, "25")]), [false, true, false]);
}

#[test]
fn keys_differ_within_a_body_and_outlast_a_push() {
    let twice = in_review(&section("Nitpick comments", &[("1-1", LEAK), ("1-1", LEAK)])).all;
    assert_ne!(twice[0].key, twice[1].key);
    assert!(twice.iter().all(|it| it.status.is_open()));

    let key = |line| {
        let comment = with(inline(1, RABBIT, LEAK), json!({"line": line}));
        found(&json!({"comments": [comment]})).all.remove(0).key
    };
    assert_eq!([key(Some(30)), key(None)], [key(Some(7)), key(Some(7))]);
}

#[test]
fn repeats_merge_by_fingerprint_or_by_place_and_title() {
    let round = |id, lines, text| said(id, RABBIT, &section("Nitpick comments", &[(lines, text)]));
    let open = |reviews: Value| {
        let all = found(&json!({"reviews": reviews})).all;
        all.iter().filter(|it| it.status.is_open()).map(|it| it.comment_id.0).collect::<Vec<_>>()
    };
    assert_eq!(open(json!([round(1, "1-2", LEAK), round(2, "1-2", LEAK)])), [2]);
    assert_eq!(open(json!([round(1, "1-2", LEAK), round(2, "8-9", LEAK)])), [1, 2]);
    assert_eq!(open(json!([round(1, "1-2", LEAK), round(2, "1-2", "**It races.**")])), [1, 2]);
    let (before, reworded) =
        ("**A.**\n<!-- cr-comment:v1:1 -->", "**B.**\n<!-- cr-comment:v1:1 -->");
    assert_eq!(open(json!([round(1, "1-2", before), round(2, "8-9", reworded)])), [2]);
}

#[test]
fn a_thread_that_somebody_wrote_in_is_never_merged_away() {
    let mut comments: Vec<_> = (1..=3).map(|id| inline(id, RABBIT, LEAK)).collect();
    comments.extend([reply(4, 1, "maintainer", "On Linux too."), reply(5, 2, "reporter", "Yes.")]);
    assert_eq!(
        statuses(&json!({"comments": comments})),
        [FindingStatus::Open, FindingStatus::Open, FindingStatus::Repeat]
    );
}

#[test]
fn a_duplicate_stays_only_when_it_is_news() {
    let read = |title: &str, answered_at: Option<u64>| {
        let mut comments = vec![inline(1, RABBIT, LEAK)];
        comments.extend(answered_at.map(|at| reply(2, 1, BOT, &ours(&answer(1, at, vec![])))));
        let review = said(5, RABBIT, &section("Duplicate comments", &[("6-8", title)]));
        let mut all = found(&json!({"comments": comments, "reviews": [review]})).all;
        all.retain(|it| it.section == ReviewSection::Duplicate);
        all.remove(0)
    };
    assert_eq!(read(LEAK, None).status, FindingStatus::Repeat);
    assert_eq!(read(LEAK, Some(5)).status, FindingStatus::Repeat);
    for title in [LEAK, "**It leaks as before.**"] {
        let duplicate = read(title, Some(4));
        assert_eq!(
            (duplicate.status, duplicate.kind),
            (FindingStatus::Open, FindingType::Actionable)
        );
        let reminder = "Our earlier answer for these lines: NOT_DONE. The caller closes it.";
        assert_eq!(duplicate.instructions.matches(reminder).count(), 1);
    }
}

#[test]
fn a_finding_that_was_declined_in_two_rounds_is_not_raised_in_a_third() {
    let round = |id| said(id, RABBIT, &section("Duplicate comments", &[("6-8", LEAK)]));
    let summary = said(6, BOT, &ours(&answer(5, 5, vec![item(None, "6-8")])));
    let saved = json!({
        "comments": [inline(1, RABBIT, LEAK), reply(2, 1, BOT, &ours(&answer(1, 1, vec![])))],
        "reviews": [round(5), round(7)],
        "issue_comments": [summary],
    });
    assert_eq!(found(&saved).open().count(), 0);
}

#[test]
fn a_person_can_dispute_what_a_bot_or_the_author_calls_fixed() {
    let objection = ("maintainer", "It still leaks.");
    for closing in
        [("contributor", "Fixed in 61b59131"), (RABBIT, "<!-- <review_comment_addressed> -->")]
    {
        assert_eq!(after(&[closing]), FindingStatus::Addressed);
        assert_eq!(after(&[closing, objection]), FindingStatus::Disputed);
    }
    for doubtful in
        ["Not fixed in 61b59131.", "Partly fixed in 61b59131", "It came in with 61b59131."]
    {
        assert_eq!(after(&[("contributor", doubtful)]), FindingStatus::Open, "{doubtful}");
    }
}
