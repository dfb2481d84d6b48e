//! Reviewers other than CodeRabbit.

use super::*;

fn in_thread(login: &str, body: &str) -> Finding {
    found(&json!({"comments": [inline(1, login, body)]})).all.remove(0)
}

fn outside(list: &str, login: &str, body: &str) -> Findings {
    found(&json!({list: [said(1, login, body)]}))
}

#[test]
fn a_bot_is_known_by_its_exact_logins() {
    let of =
        |login: &str, kind: &str| Reviewer::of(&User { login: login.into(), kind: kind.into() });
    assert_eq!(of("CodeRabbitAI[bot]", "Bot"), Reviewer::CodeRabbit);
    assert_eq!(of("coderabbitai-fan", "User"), Reviewer::Human);
    assert_eq!(of("coderabbit[bot]", "Bot"), Reviewer::OtherBot);
    assert_eq!(of("Copilot", "Bot"), Reviewer::Copilot);
    assert_eq!(of("cursor", "Bot"), Reviewer::Cursor);
    assert_eq!(of("cursor", "User"), Reviewer::Human);
}

#[test]
fn inline_comments_lose_their_badges_and_boilerplate() {
    let cases = [
        (
            "gemini-code-assist[bot]",
            "![security-medium](https://g.example/s.svg) ![high](https://g.example/h.svg)\n\nIt leaks. Close it.",
            "It leaks. Close it.",
        ),
        (
            "cursor[bot]",
            "### It leaks.\n\n<!-- **High Severity** -->\n\n<!-- DESCRIPTION START -->\nClose it.\n\
             <!-- DESCRIPTION END -->\n<!-- LOCATIONS START\nsrc/a.rs#L7-L7\nsrc/b.rs#L1-L2\nLOCATIONS END -->\n\
             <div><a href=\"https://cursor.com/open?link=token\">Fix</a></div>\n<sup>Reviewed by a bot</sup>",
            "Close it.\n\nAlso applies to: src/b.rs:1-2",
        ),
        (
            "greptile-apps[bot]",
            "<a href=\"#\"><img alt=\"P1\" src=\"p1.svg\"></a> **It leaks.**\n\nClose it.\n\n\
             <details><summary>Prompt To Fix With AI</summary>\n\n`````markdown\nAgain.\n`````\n</details>",
            "Close it.",
        ),
        (
            "chatgpt-codex-connector[bot]",
            "**<sub><sub>![P1 Badge](https://b.example/P1)</sub></sub>  It leaks.**\n\nClose it.\n\n\
             Useful? React with 👍\u{a0}/ 👎.",
            "Close it.",
        ),
    ];
    for (login, body, instructions) in cases {
        let finding = in_thread(login, body);
        assert_eq!(finding.title, "It leaks.", "{login}");
        assert_eq!(finding.instructions, instructions, "{login}");
        assert_eq!(finding.severity, Some(FindingSeverity::Major), "{login}");
    }
    let labelled = in_thread("greptile-apps[bot]", "**Critical Bug: It leaks**");
    assert_eq!(labelled.severity, Some(FindingSeverity::Critical));
}

#[test]
fn copilot_holds_findings_back_in_its_body() {
    let login = "copilot-pull-request-reviewer[bot]";
    let body = "## Pull request overview\n\n<details>\n\
        <summary>Comments suppressed due to low confidence (2)</summary>\n\n\
        **src/a.ts:20**\n* It leaks. Close it.\n**src/b.ts:3**\n* Unused.\n</details>\n\nAn advert.\n\n\
        <details>\n<summary><strong>Previously missed (1)</strong></summary>\n<details>\n\
        <summary>Pin the version</summary>\n\n`app/a.json:1`\n\nIt floats.\n</details>\n</details>";
    let found = outside("reviews", login, body);
    assert_eq!(
        outline(&found),
        [
            "Actionable PreviouslyMissed app/a.json:1 - Pin the version",
            "Nitpick Suppressed src/a.ts:20 - It leaks.",
            "Nitpick Suppressed src/b.ts:3 - Unused.",
        ]
    );
    assert_eq!((&*found.all[2].instructions, found.warnings.len()), ("* Unused.", 0));
    assert_eq!(outside("reviews", login, &body.replace("**src/b.ts:3**", "")).warnings.len(), 1);
}

#[test]
fn greptile_and_codex_have_findings_outside_threads() {
    let greptile = "<details>\n<summary>Additional Comments (2)</summary>\n\n**`src/a.py`**\nIt leaks.\n\n\
        <details><summary>Prompt To Fix With AI</summary>\n\n`````markdown\nA comment.\nPath: src/a.py\n\
        Line: 3:9\n`````\n</details>\n\n---\n\n1. `src/b.py`, line 4 ([link](/x))\n\n   Unused.\n</details>";
    assert_eq!(
        outline(&outside("issue_comments", "greptile-apps[bot]", greptile)),
        [
            "OutsideDiff OutsideDiff src/a.py:3-9 - It leaks.",
            "OutsideDiff OutsideDiff src/b.py:4 - Unused."
        ]
    );
    let finding = |file: &str, title: &str| {
        format!(
            "https://github.com/acme/shop/blob/0a1b2c3/{file}#L1-L2\n\
             **<sub><sub>![P2 Badge](https://b.example/P2)</sub></sub>  {title}**\n\nWhy.\n\n"
        )
    };
    let codex = format!(
        "### 💡 Codex Review\n\n{}{}<details> <summary>ℹ️ About Codex in GitHub</summary>\nAn advert.\n</details>",
        finding("a.ts", "It leaks"),
        finding("b.ts", "It races")
    );
    let found = outside("reviews", "chatgpt-codex-connector[bot]", &codex);
    assert_eq!(
        outline(&found),
        [
            "OutsideDiff OutsideDiff a.ts:1-2 minor It leaks",
            "OutsideDiff OutsideDiff b.ts:1-2 minor It races"
        ]
    );
    assert!(found.all.iter().all(|it| it.instructions == "Why."));
}

#[test]
fn gemini_puts_what_it_could_not_post_in_its_body() {
    let body = "## Code Review\n\nTwo faults.\n\n<details>\n<summary>No inline comments.</summary>\n\n\
        ### src/a.rs (4-7)\n\n![high](https://g.example/h.svg)\n\nIt leaks. Close it.\n\n\
        ### Makefile (2)\n\n![medium](https://g.example/m.svg)\n\nUnused.\n\n</details>";
    let read = |body: &str| outside("reviews", "gemini-code-assist[bot]", body);
    assert_eq!(
        outline(&read(body)),
        [
            "Actionable FailedToPost src/a.rs:4-7 major It leaks.",
            "Actionable FailedToPost Makefile:2 minor Unused."
        ]
    );
    assert!(read(body).warnings.is_empty());
    assert_eq!(read(&body.replace("### src/a.rs (4-7)", "")).warnings.len(), 1);
}

#[test]
fn another_bots_findings_in_a_new_shape_warn() {
    let block =
        |name: &str| format!("<details>\n<summary>{name}</summary>\n\nIt leaks.\n</details>\n");
    for (login, body) in [
        ("Copilot", block("Comments on unchanged lines (1)")),
        ("cursor[bot]", "<!-- DESCRIPTION START -->\nIt leaks.".to_owned()),
        (
            "greptile-apps[bot]",
            block("Additional Comments (0)") + &block("Comments Outside Diff (1)"),
        ),
    ] {
        let found = outside("reviews", login, &body);
        assert!(found.warnings[0].unparsed.as_ref().unwrap().1.contains("It leaks."), "{login}");
    }
}

#[test]
fn a_persons_review_is_one_finding_once_it_is_submitted() {
    let body = "Add a test, e.g. for zero. Then it can go in.";
    assert_eq!(outside("reviews", "maintainer", body).all[0].title, "Add a test, e.g. for zero.");
    let draft = with(said(1, "maintainer", body), json!({"state": "PENDING"}));
    assert!(found(&json!({"reviews": [draft]})).all.is_empty());
}

#[test]
fn inline_comments_that_a_bot_announces_and_that_are_missing_warn() {
    for (login, body) in [
        ("Copilot", "Copilot reviewed 3 out of 3 changed files and generated 2 comments."),
        ("greptile-apps[bot]", "<sub>3 files reviewed, 2 comments</sub>"),
        ("cursor[bot]", "<!-- BUGBOT_REVIEW -->\nBugbot has looked and found 2 potential issues."),
    ] {
        let found = outside("reviews", login, body);
        assert!(found.all.is_empty() && found.warnings[0].message.contains("declare 2"), "{login}");
        assert!(
            prompt(&json!({"reviews": [said(1, login, body)]}), "").contains("Outcome**: blocked")
        );
    }
}
