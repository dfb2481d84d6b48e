//! Whether a review is done, and what stands in the way.

use super::StatusKind::*;
use super::*;

const HEAD: &str = "bbbbbbbb";

fn at(minute: u32, item: Value) -> Value {
    let time = format!("2026-01-01T{:02}:{:02}:00Z", minute / 60, minute % 60);
    with(item, json!({"created_at": time, "submitted_at": time}))
}

fn review(id: u64, login: &str, state: &str, commit: &str) -> Value {
    at(id as u32, with(said(id, login, ""), json!({"state": state, "commit_id": commit})))
}

fn status(saved: Value) -> ReviewStatus {
    let pull = json!({"pull": {"user": {"login": "contributor"}, "head": {"sha": HEAD}}, "statusCheckRollup": []});
    let data = data(&with(pull, saved));
    ReviewStatus::of(&data, &findings(&data, &us()))
}

fn kinds(saved: Value) -> (Vec<StatusKind>, Vec<StatusKind>) {
    let status = status(saved);
    assert_eq!(status.done, status.blockers.is_empty());
    let [blockers, notes] =
        [status.blockers, status.notes].map(|it| it.iter().map(|it| it.kind).collect());
    (blockers, notes)
}

#[test]
fn a_request_for_changes_stands_until_its_reviewer_lifts_it() {
    let wants = review(1, "maintainer", "CHANGES_REQUESTED", HEAD);
    let after = |state| kinds(json!({"reviews": [wants, review(2, "maintainer", state, HEAD)]})).0;
    assert_eq!(after("COMMENTED"), [ChangesRequested]);
    assert_eq!((after("APPROVED"), after("DISMISSED")), (vec![], vec![]));
}

#[test]
fn a_reviewer_who_is_behind_is_named_and_blocks_only_once_asked() {
    let reviews = json!([review(1, "maintainer", "APPROVED", "aaaaaaaa")]);
    assert_eq!(kinds(json!({"reviews": reviews})), (vec![], vec![ReviewerBehind]));
    let pull = json!({"head": {"sha": HEAD}, "requested_reviewers": [{"login": "maintainer"}]});
    let asked = status(json!({"reviews": reviews, "pull": pull}));
    assert_eq!(asked.blockers[0].message, "maintainer has been asked for a review.");
    assert!(asked.worth_waiting && asked.notes.is_empty());
}

#[test]
fn a_bot_blocks_while_it_runs_or_owes_a_review_and_not_for_ever() {
    let gemini = |id| review(id, "gemini-code-assist[bot]", "APPROVED", HEAD);
    let order = at(2, said(2, "contributor", "/gemini review"));
    let working = at(2, said(2, "claude[bot]", "Claude Code is working…"));
    let much_later = at(90, said(3, "contributor", "Thanks."));
    for (reviews, comments, expected) in [
        (json!([gemini(1)]), json!([order]), (vec![ReviewRequested], vec![])),
        (json!([gemini(1), gemini(3)]), json!([order]), (vec![], vec![])),
        (json!([]), json!([working]), (vec![ReviewerRunning], vec![])),
        (
            json!([]),
            json!([working, at(2, said(3, "claude[bot]", "Done."))]),
            (vec![], vec![Unsorted]),
        ),
        (json!([]), json!([working, much_later]), (vec![], vec![ReviewerStopped])),
    ] {
        assert_eq!(
            kinds(json!({"reviews": reviews, "issue_comments": comments})),
            expected,
            "{comments}"
        );
    }
}

#[test]
fn a_check_is_replaced_only_by_a_later_run_of_its_own() {
    let run = |conclusion, start, end| json!({"name": "test", "conclusion": conclusion, "startedAt": start, "completedAt": end});
    let after_failure = |run: Value| {
        kinds(json!({"statusCheckRollup": [run, {"name": "test", "conclusion": "FAILURE", "startedAt": "1", "completedAt": "3"}]})).0
    };
    assert_eq!(after_failure(run("SUCCESS", "4", "5")), []);
    assert_eq!(after_failure(run("", "4", "")), [ChecksRunning]);
    assert_eq!(after_failure(run("SUCCESS", "2", "5")), [ChecksFailing]);
    assert_eq!(after_failure(run("SKIPPED", "4", "4")), [ChecksFailing]);
}

#[test]
fn the_walkthrough_gives_its_risk_and_failed_checks_and_a_pause_hides_no_review() {
    let walkthrough = "<!-- This is an auto-generated comment: review paused by coderabbit.ai -->\n\
        Reviewing files that changed from the base of the PR and between aaaaaaaa and bbbbbbbb.\n\
        <!-- final_review_risk_start -->\n**Merge Risk:** _🟠 High_ · up to `bbbbb`\n\nThe column is still read.\n\
        <!-- final_review_risk_end -->\n### ❌ Failed checks (1 warning)\n\n| Check name | Status | Explanation |\n|:-:|:-|:-|\n\
        | Title check | ⚠️ Warning | It is vague. |\n\n### Passed checks\n\n| Other | ✅ Passed | Fine. |";
    let status = status(json!({"issue_comments": [said(1, RABBIT, walkthrough)]}));
    assert_eq!(
        status.notes.iter().map(|it| &it.message).collect::<Vec<_>>(),
        [
            "CodeRabbit's Merge Risk: High. The column is still read.",
            "CodeRabbit's failed pre-merge check: Title check (warning): It is vague."
        ]
    );
}

#[test]
fn what_could_not_be_read_blocks_and_a_dismissed_review_does_not() {
    let cut = said(1, RABBIT, "**Nitpick comments (2)**\n");
    assert_eq!(kinds(json!({"reviews": [cut]})).0, [Unread]);
    let body = |state| with(said(1, "maintainer", "Add a test."), json!({"state": state}));
    assert_eq!(kinds(json!({"reviews": [body("COMMENTED")]})).0, [OpenFindings]);
    assert_eq!(kinds(json!({"reviews": [body("DISMISSED")]})), (vec![], vec![Unsorted]));
}
