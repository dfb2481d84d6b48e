//! When a pull request is done: its checks, its reviewers, its fixes and its rounds.

use concierge::time::MINUTE;
use serde_json::{Value, json};

use super::pull::{Pull, RABBIT};

const CODEX: &str = "chatgpt-codex-connector[bot]";

fn kinds(pull: &Pull, list: &str) -> Vec<String> {
    let status = pull.get("status");
    status[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["kind"].as_str().unwrap().to_owned())
        .collect()
}

fn blockers(pull: &Pull) -> String {
    kinds(pull, "blockers").join(" ")
}

/// Answers every open finding with one commit.
fn fix_all(pull: &Pull, changes: &[(usize, &str)]) {
    let findings = pull.findings();
    let commit =
        pull.commit(&changes.iter().map(|&(line, text)| (line, text.into())).collect::<Vec<_>>());
    let entry = |it: &Value| json!({ "ref": it["ref"], "response": "FIXED", "reason": "Bounded the queue", "commit": commit, "verification": "A test" });
    assert_eq!(pull.post(&findings.iter().map(entry).collect::<Vec<_>>())["warnings"], json!([]));
}

#[test]
fn checks_must_have_started_and_passed_on_the_head() {
    let pull = Pull::new();
    pull.check("unit", Some("failure"));
    assert_eq!(blockers(&pull), "checks_failing");
    pull.commit(&[]);
    assert_eq!(blockers(&pull), "checks_running");
    pull.check("unit", None);
    assert_eq!(pull.get("status")["worth_waiting"], true);
    pull.check("unit", Some("stale"));
    assert_eq!(blockers(&pull), "checks_failing");
    pull.check("unit", Some("cancelled"));
    pull.check("unit", Some("success"));
    assert_eq!(blockers(&pull), "");

    pull.commit(&[]);
    pull.world.advance(3 * MINUTE);
    assert_eq!(blockers(&pull), "", "a push may start no check at all");
}

#[test]
fn a_workflow_is_waited_for_between_its_jobs_unless_it_is_the_one_that_asks() {
    let pull = Pull::new();
    let run = json!({ "id": 7, "name": "CI", "conclusion": null, "html_url": "https://g.test/a/b/actions/runs/7" });
    pull.state.borrow_mut().branch.workflow_runs.push(run);
    assert_eq!(blockers(&pull), "checks_running");
    assert_eq!(
        (&pull.get("status?run_id=7")["done"], &pull.get("status?run_id=8")["done"]),
        (&json!(true), &json!(false))
    );
}

#[test]
fn a_bot_is_waited_for_after_a_push_an_order_or_its_eyes_and_not_for_ever() {
    let pull = Pull::new();
    pull.review(RABBIT, "**Actionable comments posted: 0**");
    pull.commit(&[]);
    assert_eq!(blockers(&pull), "reviewer_expected");
    pull.world.advance(3 * MINUTE);
    assert_eq!(
        (blockers(&pull), kinds(&pull, "notes")),
        ("".into(), vec!["reviewer_behind".into()])
    );

    pull.comment("contributor", "@codex review");
    assert_eq!(blockers(&pull), "review_requested");
    pull.react(CODEX, "eyes");
    pull.world.advance(20 * MINUTE);
    assert_eq!(blockers(&pull), "reviewer_running");
    pull.react(CODEX, "+1");
    assert_eq!(blockers(&pull), "");

    pull.world.advance(MINUTE);
    pull.comment("contributor", "@codex review");
    pull.comment(CODEX, "You have reached your Codex usage limits. See the dashboard.");
    assert_eq!(blockers(&pull), "");
    assert!(
        pull.get("status")["notes"]
            .to_string()
            .contains("codex has stopped, and may not have seen the head commit: You have reached")
    );
}

#[test]
fn we_ask_a_reviewer_once_and_then_wait_for_it() {
    let pull = Pull::new();
    let ask = |names: &str| {
        let response =
            pull.world.post(&format!("/repos/acme/widgets/pulls/1/responses?ask={names}"), "");
        pull.world.settle();
        pull.job(response.headers.get("location").unwrap())
    };
    assert_eq!((&ask("Codex")["asked"], &ask("codex")["asked"]), (&json!(["codex"]), &Value::Null));
    assert!(matches!(&pull.summary()[..], [order] if order.starts_with("@codex review\n")));
    assert_eq!(
        (blockers(&pull), &ask("nobody")["status"]),
        ("review_requested".into(), &json!("rejected"))
    );
}

#[test]
fn a_fix_outlasts_a_rebase_and_an_edit_and_only_the_reverted_one_comes_back() {
    let pull = Pull::new();
    let roots = ["One?", "Two?"].map(|body| pull.thread("maintainer", body));
    fix_all(&pull, &[(1, "bounded"), (2, "guarded")]);
    pull.state.borrow_mut().branch.squash(pull.world.now());
    pull.commit(&[(1, "bounded, and renamed".into())]);
    assert_eq!(pull.findings(), [] as [Value; 0]);

    pull.commit(&[(2, "line 2".into())]);
    let [back] = &pull.findings()[..] else { panic!("not one finding") };
    assert_eq!(back["comment_id"], roots[1].to_string());
    assert!(back["instructions"].as_str().unwrap().ends_with("has undone that change."));
}

#[test]
fn after_three_rounds_only_a_person_and_a_major_finding_block() {
    let pull = Pull::new();
    for round in 1..=3 {
        pull.thread("Copilot", &format!("Rename item {round}."));
        assert_eq!(
            (&pull.get("status")["rounds"], blockers(&pull)),
            (&json!(round), "open_findings".into())
        );
        // Comments and our replies take a line each.
        fix_all(&pull, &[(2 * round - 1, "renamed"), (7, &format!("round {round}"))]);
    }
    pull.thread("Copilot", "Rename it back.");
    assert_eq!((blockers(&pull), &kinds(&pull, "notes")[0]), ("".into(), &"round_limit".into()));
    assert_eq!(
        (&pull.findings()[0]["optional"], &pull.findings()[0]["on_last_fix"]),
        (&json!(true), &json!(true))
    );

    pull.thread("maintainer", "nit: a typo");
    pull.thread("linter[bot]", "🔴 **It leaks**");
    assert_eq!(
        pull.get("status")["blockers"][0]["message"],
        "2 findings are open (1 from linter[bot], 1 from maintainer)."
    );
}

#[test]
fn a_revert_is_seen_though_the_file_has_the_fixs_line_elsewhere() {
    let pull = Pull::new();
    pull.thread("maintainer", "One?");
    fix_all(&pull, &[(1, "line 50")]);
    assert_eq!(blockers(&pull), "");
    pull.commit(&[(1, "line 1".into())]);
    assert_eq!(blockers(&pull), "open_findings");
}

#[test]
fn a_conflict_that_github_has_not_ruled_out_is_waited_for() {
    let pull = Pull::new();
    pull.state.borrow_mut().is_merge_unknown = true;
    assert_eq!(blockers(&pull), "merge_unknown");
    assert_eq!(pull.get("status")["worth_waiting"], true);
}

#[test]
fn an_order_counts_anywhere_in_a_persons_own_words() {
    for (comment, is_order) in [
        ("Pushed the fixes. @codex review", true),
        ("@claude, can you please re-review?", true),
        ("bugbot run", true),
        ("Thanks @codex for the review", false),
        ("Type `@codex review`, or:\n\n> @codex review", false),
    ] {
        let pull = Pull::new();
        pull.comment("contributor", comment);
        assert_eq!(blockers(&pull).contains("review_requested"), is_order, "{comment}");
    }
}

#[test]
fn a_bot_that_gave_up_on_one_commit_is_expected_on_the_next() {
    let pull = Pull::new();
    pull.comment(
        RABBIT,
        "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->",
    );
    pull.world.advance(10 * MINUTE);
    assert_eq!(blockers(&pull), "");
    pull.commit(&[]);
    assert_eq!(blockers(&pull), "reviewer_expected");
}

#[test]
fn a_bot_that_finishes_while_we_read_is_not_missed() {
    let pull = Pull::new();
    pull.get("status");
    let exchanges = pull.world.exchanges();
    let read = |end| exchanges.iter().rposition(|it| it.request.path().ends_with(end)).unwrap();
    let last_sign_of_work = read("/check-runs").max(read("/reactions"));
    assert!(last_sign_of_work < read("/reviews").min(read("/pulls/1/comments")));
}
