//! Claude, bots that we do not know, and what known bots say outside their layouts.

use super::*;

fn open(login: &str, body: &str) -> Vec<String> {
    let mut found = found(&json!({"issue_comments": [said(1, login, body)]}));
    found.all.retain(|it| it.status.is_open());
    outline(&found).iter().map(|it| it.splitn(3, ' ').last().unwrap().to_owned()).collect()
}

#[test]
fn claudes_review_gives_each_finding_with_its_place_and_none_of_its_praise() {
    assert_eq!(
        open("claude[bot]", fixture!("claude.md")),
        [
            "src/refund.py:41-48 critical The refund is issued twice on a retry",
            "src/ledger.py:12 major [High] Amounts are floats",
            ": minor The changelog has no entry for this.",
            "src/api.py:7 minor `src/api.py:7`: the import of `json` is unused.",
        ]
    );
}

#[test]
fn an_unknown_bots_list_is_separate_findings() {
    let list = "I found 2 problems:\n\n1. **Unclosed handle** in `src/a.rs:10-12`. It stays open on errors.\n\
        2. `src/b.rs`, line 4: the index can be negative.\n\nThanks for using Checker!";
    let table = "| Severity | Place | Finding |\n|---|---|---|\n| High | `src/a.rs:10-12` | Unclosed handle |\n\
        | Low | `src/b.rs:4` | Negative index |";
    let cells = "<table><tr><td>\n<details><summary>Unclosed handle</summary>\n\n[src/a.rs [10-12]](https://g.example/f)\n\n\
        </details></td></tr><tr><td>\n<details><summary>Negative index</summary>\n\n[src/b.rs [4-4]](https://g.example/f)\n\n</details></td></tr></table>";
    for body in [list, table, cells] {
        let mut places: Vec<_> = open("checker[bot]", body)
            .iter()
            .map(|it| it.split(' ').next().unwrap().to_owned())
            .collect();
        places.sort();
        assert_eq!(places, ["src/a.rs:10-12", "src/b.rs:4"], "{body}");
    }
}

#[test]
fn a_bot_that_speaks_of_itself_raises_nothing() {
    for body in [
        "Claude Code is working… <img src=\"https://g.example/spinner\" />\n\nI'll analyze this and get back to you.",
        "**Claude finished @contributor's task in 1m** —— [View job](https://g.example/1)\n\n---\nNo issues found. The locking is sound.",
        "**Claude encountered an error** —— [View job](https://g.example/1)",
        "<!-- linear-linkback -->\n<details>\n<summary>SHOP-1 Refunds crash</summary>\n\nPlease fix.\n</details>",
        "👋 Hi @contributor, thanks for your first pull request! A maintainer will be with you soon.",
        "Checker finished reviewing your PR.",
        "Your free trial has ended. Please upgrade to keep getting reviews.",
        "**Devin Review** found 2 potential issues.\n\nView 3 additional findings in Devin Review.",
        "## Sequence diagram\n\n```mermaid\nsequenceDiagram\n  A->>B: refund\n```",
        "## Summary\n\n- Adds refunds to `src/refund.py`\n- Fixes the crash on empty orders",
    ] {
        assert_eq!(open("checker[bot]", body), [""; 0], "{body}");
    }
}

#[test]
fn doubt_keeps_a_bots_prose() {
    for body in [
        "The token is written to the log.",
        "Looks good to me, but the lock is never released.",
        "Review complete. The migration must be fixed before merging.",
        "Le jeton est écrit dans le journal.",
    ] {
        assert_eq!(open("checker[bot]", body).len(), 1, "{body}");
    }
}

#[test]
fn a_known_bots_prose_counts_when_it_names_what_no_thread_does() {
    let count = |body: &str, inline_bodies: &[&str]| {
        let login = "gemini-code-assist[bot]";
        let comments = (2..)
            .zip(inline_bodies)
            .map(|(id, it)| with(inline(id, login, it), json!({"pull_request_review_id": 1})));
        let saved =
            json!({"reviews": [said(1, login, body)], "comments": comments.collect::<Vec<_>>()});
        found(&saved).all.len() - inline_bodies.len()
    };
    let grave = "## Code Review\n\nNice change. There is a critical bug in `pay`.";
    assert_eq!((count(grave, &[]), count(grave, &["`pay` runs twice."])), (1, 0));
    assert_eq!(count("`refund()` should be guarded too.", &["`pay` runs twice."]), 1);
    assert_eq!(count("This is not safe to merge: the key is logged.", &["Rename it."]), 1);
    assert_eq!(count("This fixes a critical bug. There are no blocking issues.", &[]), 0);
    let pointer = "Good change. I have two suggestions about the cache.";
    assert_eq!((count(pointer, &[]), count(pointer, &["Clear it."])), (1, 0));
    assert_eq!(count("Good change. I have no suggestions.", &[]), 0);
}

#[test]
fn one_heading_over_two_faults_is_no_repeat() {
    let review = |id, fault: &str| {
        let body = format!("### 1. Type hints\n{fault}\n\n### 2. Tests\nLogout has none.");
        said(id, "claude[bot]", &body)
    };
    let reviews = [review(1, "`load` has none."), review(2, "Two styles are mixed.")];
    let found = found(&json!({"issue_comments": reviews}));
    assert_eq!(found.all.iter().filter(|it| it.status.is_open()).count(), 3);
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
        open("greptile-apps[bot]", &body),
        ["src/db.py:4-9 major Lost update", "src/plan.py:1 minor Stale import"]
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

#[test]
fn entries_without_bullets_are_separate_findings() {
    let linter = "src/a.py:10:5: E501 line too long\nsrc/b.py:3:1: F401 unused import";
    let places: Vec<_> = open("lint[bot]", linter);
    assert!(places[0].starts_with("src/a.py:10 ") && places[1].starts_with("src/b.py:3 "));
    let labels = "🔴 **Critical**: injection in `db.py:42`\n🟡 **Minor**: unused name in `a.py:3`";
    assert_eq!(open("lint[bot]", labels).len(), 2);
}

#[test]
fn a_link_under_an_item_is_its_place() {
    let body = "Found 2 issues:\n\n1. The callback is unchecked\n\n\
        https://github.com/o/r/blob/abc1234/a.ts#L6-L7\n\n2. The state leaks\n\n\
        https://github.com/o/r/blob/abc1234/b.ts#L8-L9";
    let found = open("claude[bot]", body);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with("a.ts:6-7 ") && found[1].starts_with("b.ts:8-9 "), "{found:?}");
}

#[test]
fn a_notice_that_names_a_fault_is_a_finding_and_a_bare_count_is_not() {
    assert_eq!(open("x[bot]", "Thanks for the PR, the new parser crashes on a BOM.").len(), 1);
    assert_eq!(open("x[bot]", "I see a potential issue: the handle leaks.").len(), 1);
    assert!(open("x[bot]", "**2 issues found** across 4 files").is_empty());
}
