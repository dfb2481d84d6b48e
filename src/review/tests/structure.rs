//! What is a finding, what is unsorted, and what asks for nothing.

use super::*;

fn outside(login: &str, body: &str) -> Findings {
    found(&json!({"issue_comments": [said(1, login, body)]}))
}

#[test]
fn a_rated_item_is_a_finding_and_the_rest_of_the_text_is_unsorted() {
    let found = outside("claude[bot]", fixture!("claude.md"));
    assert_eq!(
        outline(&found)[..2],
        [
            "Actionable Listed src/refund.py:41-48 critical The refund is issued twice on a retry",
            "Actionable Listed src/ledger.py: major [High] Amounts are floats",
        ]
    );
    assert_eq!(found.open().count(), 3);
    let rest =
        &found.all.iter().find(|it| it.status == FindingStatus::Unsorted).unwrap().instructions;
    assert!(
        rest.contains("Clear layering") && rest.contains("changelog") && !rest.contains("floats")
    );
}

#[test]
fn a_bots_other_text_is_unsorted_whole_and_a_known_notice_is_nothing() {
    let table = "<table><tr><td><details><summary><s>Leak</s></summary>\n\n<b>Close</b>&nbsp;`Vec<i>`.\n</details></td></tr></table>";
    for (login, body, text) in [
        (
            "checker[bot]",
            "## Summary\n\n- Adds refunds\n<!-- state -->",
            "## Summary\n\n- Adds refunds",
        ),
        ("checker[bot]", "The retry is working too hard.", "The retry is working too hard."),
        ("gemini-code-assist[bot]", "This ignores the rate limit.", "This ignores the rate limit."),
        ("checker[bot]", table, "~~Leak~~\n\n Close  `Vec<i>`."),
    ] {
        let [only] = &outside(login, body).all[..] else { panic!("{body}") };
        assert_eq!((only.status, &*only.instructions), (FindingStatus::Unsorted, text));
    }
    for body in ["Claude Code is working…", "**Claude encountered an error** —— [View job](/1)"]
    {
        assert!(outside("claude[bot]", body).all.is_empty(), "{body}");
    }
    let wants_changes =
        with(said(1, "checker[bot]", "It leaks."), json!({"state": "CHANGES_REQUESTED"}));
    assert!(found(&json!({"reviews": [wants_changes]})).open().all(Finding::is_weighty));
}

#[test]
fn only_a_text_that_is_wholly_stock_asks_for_nothing() {
    let asks = |body| outside("maintainer", body).open().count() == 1;
    for body in [
        "@dev LGTM, thanks for the fix! 👍",
        "> but why?\n\nOK, fair enough",
        "了解です。ありがとうございます。",
        "/gemini review\n@coderabbitai full review\ncc @ada",
    ] {
        assert!(!asks(body), "{body}");
    }
    for body in [
        "Yes.",
        "Fixed?",
        "👎 thanks",
        "Is this fixed",
        "Great, now it deadlocks.",
        "I like `BTreeMap` here instead of `HashMap`.",
        "Nice work and rename this to parse_row",
        "/health returns 500",
        "@dev please rebase",
        "`@Nullable` please",
        "Fine\n```suggestion\nlet x = 1;\n```",
    ] {
        assert!(asks(body), "{body}");
    }
    let markup = "<div class=\"row\">\nhas no end.";
    assert_eq!(outside("maintainer", markup).all[0].instructions, markup);
}

#[test]
fn any_bots_mark_rates_its_thread_and_an_unrated_one_stands_above_a_minor_one() {
    let bodies = ["📝 **Info: fine**", "🟡 **Odd**", "Unrated.", "🔴 **It leaks**"];
    let comments: Vec<_> =
        (1..).zip(bodies).map(|(id, it)| inline(id, "checker[bot]", it)).collect();
    let order: Vec<_> =
        found(&json!({"comments": comments})).all.iter().map(|it| it.comment_id.0).collect();
    assert_eq!(order, [4, 3, 2, 1]);
}

#[test]
fn greptile_lists_findings_outside_the_diff() {
    let item = |level: &str, title: &str, place: &str| {
        format!(
            "- <img alt=\"{level}\" src=\"https://g.example/p.svg\" align=\"top\">&nbsp;**{title}** `{place}` \
             <a href=\"https://g.example/o/r/blob/0a1b2c3/x#L1\">▶</a>\n\n  Why.\n\n"
        )
    };
    let body = format!(
        "<!-- greptile_outside_diff -->\n\n<h3>Comments Outside Diff</h3>\n\nNot posted inline.\n\n{}{}",
        item("P2", "Stale import", "src/plan.py:1"),
        item("P1", "Lost update", "src/db.py:4-9"),
    );
    assert_eq!(
        outline(&outside("greptile-apps[bot]", &body)),
        [
            "OutsideDiff OutsideDiff src/db.py:4-9 major Lost update",
            "OutsideDiff OutsideDiff src/plan.py:1 minor Stale import"
        ]
    );
}

#[test]
fn a_security_finding_has_its_own_title_and_severity() {
    for (login, body) in [
        (
            "chatgpt-codex-connector[bot]",
            "<!-- codex-security-review-finding:v1 -->\n\n### 🛡️ Codex Security Review · _Automatically triggered_\n\n\
             **<sub><sub>![P1 Badge](https://b.example/P1)</sub></sub> Mask the key.**\n\nIt is logged.",
        ),
        (
            RABBIT,
            "_🔒 Security & Privacy_ | _🟠 Major_\n\n**Sensitive Data Exposure**\n\n**Reachability:** External  \n\
             **CWE:** CWE-532\n\n**Mask the key.**\n\nIt is logged.",
        ),
        (
            RABBIT,
            "_🟠 Major_\n\n**Sensitive Data Exposure (CWE-532):** Logs\n\n**Reachability:** External\n\n**Mask the key.** It is logged.",
        ),
        (
            "greptile-apps[bot]",
            "<a href=\"\"><img alt=\"P1\" src=\"p1.svg\"></a> **Mask the key.** It is logged.",
        ),
    ] {
        let found = found(&json!({"comments": [inline(1, login, body)]}));
        assert_eq!(outline(&found), ["Actionable Inline src/a.rs:7 major Mask the key."], "{body}");
    }
}

#[test]
fn copilots_overview_labels_its_threads_or_is_the_finding() {
    let headline = "<!-- ccr-overview-v2 -->\n\n### 🟡 Changes recommended\n\nA closed session throws a TypeError.\n\n";
    let list = "<details open>\n<summary><strong>1 open issue</strong></summary>\n\n\
        - <picture><img src=\"m.svg\" alt=\"Medium severity\"></picture> [Guard the session](https://g.example/pull/1#discussion_r2) · New\n</details>";
    let read = |body: &str, comments: Value| {
        outline(&found(&json!({"reviews": [said(1, "Copilot", body)], "comments": comments})))
    };
    assert_eq!(
        read(&format!("{headline}{list}"), json!([inline(2, "Copilot", "It can be null here.")])),
        ["Actionable Inline src/a.rs:7 minor Guard the session"]
    );
    assert_eq!(
        read(headline, json!([])),
        ["Actionable ReviewBody : - A closed session throws a TypeError."]
    );
    assert!(read(&headline.replace("Changes", "Approval"), json!([])).is_empty());
}
