//! CodeRabbit's layouts, whole and broken.

use super::*;

#[track_caller]
fn check(body: &str, expected: &[&str]) -> Vec<Finding> {
    let found = in_review(body);
    assert_eq!(outline(&found), expected);
    assert!(found.warnings.is_empty(), "{:?}", found.warnings);
    found.all
}

fn titles(findings: &Findings) -> Vec<&str> {
    findings.all.iter().map(|it| it.title.as_str()).collect()
}

#[test]
fn the_merged_section_is_nitpicks_and_its_linter_output_is_not_findings() {
    let found = check(
        fixture!("merged.md"),
        &[
            "Nitpick Additional shop/cart.py:1-8 - LGTM!",
            "Nitpick Combined shop/cart.py:14-18 - Round the total once.",
            "Nitpick Combined shop/cart.py:52 - Name the free-shipping threshold.",
        ],
    );
    assert_eq!(found[0].status, FindingStatus::Informational);
    assert_eq!(
        found[1].instructions,
        "Round the total once. Rounding each line loses a cent.\n\nAlso applies to: 40-41"
    );
}

#[test]
fn sections_of_files_quoted_or_not() {
    let found = check(
        fixture!("grouped.md"),
        &[
            "Actionable FailedToPost Makefile:4-5 major Mark `clean` as phony.",
            "Actionable Minor shop/tax-2024.py:26-28 minor Reject a negative rate.",
            "OutsideDiff OutsideDiff scripts/ship.sh:30-33 critical Quote the target before removing it.",
            "Nitpick Nitpick .gitignore:2 - Ignore the coverage folder.",
            "Nitpick Nitpick docs/setup guide.md:7-9 - Name the language of the block.",
            "Nitpick Nitpick docs/setup guide.md:20 - Close the `<details>` tag in `**/*.md` examples.",
        ],
    );
    assert_eq!(
        found[2].instructions,
        "An empty `$target` removes the parent folder.\n\n> The script runs as root.\n\n\
         In `@scripts/ship.sh` around lines 30 - 33, Fail when the target is empty."
    );
    assert_eq!(
        found[2].proposed_diff.as_deref(),
        Some("-rm -r build/$target \\\n+rm -r \"build/${target:?}\" \\\n \t> /dev/null")
    );
    assert_eq!(found[4].proposed_diff.as_deref(), Some("-```\n+```sh\n make install\n ```"));
    assert!(found[5].instructions.starts_with("<details> without its end"));
    assert!(found[5].instructions.ends_with("`404`: the page is gone"));
}

#[test]
fn findings_in_blocks_of_their_own() {
    check(
        fixture!("cards.md"),
        &[
            "Actionable Duplicate src/sku.rs:40-44 - The checksum is still unchecked.",
            "OutsideDiff OutsideDiff internal/stock/stock.go:61 major Release the lock on failure.",
            "OutsideDiff OutsideDiff src/sku.rs:8-12 minor Compare `Vec<u8>` by reference.",
        ],
    );
}

#[test]
fn counts_after_a_colon_and_bold_badges() {
    let expected = ["Nitpick Nitpick web/注文.ts:47-68 trivial 定数に名前を付けてください。"];
    check(fixture!("colon-counts.md"), &expected);
}

#[test]
fn pictures_for_icons() {
    let found = check(
        fixture!("icons.md"),
        &[
            "OutsideDiff OutsideDiff docs/run.md:3-4 minor Update the port.",
            "Nitpick Nitpick src/main.rs:31 trivial Drop the unused flag.",
        ],
    );
    assert_eq!(found[0].instructions, "The server now listens on 8081.");
    assert_eq!(
        found[1].instructions,
        "Nothing reads `verbose`.\n\nReview comment at @src/main.rs at line 31:\nRemove the flag."
    );
}

#[test]
fn a_follow_up_has_its_type_in_a_badge_and_its_file_in_a_link_or_prompt() {
    check(
        fixture!("follow-up.md"),
        &[
            "OutsideDiff FollowUp src/pay out.rs:12-19 major Bound the retries.",
            "Nitpick FollowUp config/shop.toml:5 trivial Sort the keys.",
        ],
    );
}

#[test]
fn line_endings_a_byte_order_mark_and_a_quote_change_nothing() {
    let read = |body: &str| prompt(&json!({"reviews": [said(1, RABBIT, body)]}), "include=all");
    for body in LAYOUTS {
        let quoted: String = body.lines().map(|line| format!("> {line}\n")).collect();
        for variant in [body.replace('\n', "\r\n"), format!("\u{FEFF}{body}"), quoted] {
            assert_eq!(read(&variant), read(body));
        }
    }
}

#[test]
fn a_broken_finding_does_not_take_the_next_one_with_it() {
    for broken in [
        "```diff\n-a\n+b",
        "```\nlet a = 1;",
        "~~~js\nlet a = 1;\n```",
        "````md\n```\nx\n```",
        "  ```js\n  x\n```",
        "```md\n```sh\nx\n```\n```",
        "<details>\n<summary>Proposed fix</summary>\n\nNever closed.",
        "<details>\n<summary>🧩 Analysis chain</summary>\n\nNever closed.",
        "<details>\n<summary>Never ended",
        "</details>\n</details>",
        "</blockquote></details>",
        "</blockquote></details>\n</blockquote></details>",
        "<!-- never closed",
    ] {
        let first = format!("**One.**\n\nWhy.\n\n{broken}");
        let second = "**Two.**\n\nAs in:\n\n```\nx\n```\n\n<!-- cr-comment:v1:2 -->";
        let next = section("Duplicate comments", &[("9-9", "**Three.**\n```\ny\n```")]);
        let found =
            in_review(&(section("Minor comments", &[("1-1", &first), ("2-2", second)]) + &next));
        assert_eq!(titles(&found), ["Three.", "One.", "Two."], "{broken}");
        assert!(found.all.iter().all(|it| it.file == "src/a.rs"), "{broken}");
        assert!(found.warnings.is_empty(), "{broken}");

        let found = in_review(&(section("Minor comments", &[("1-1", &first)]) + &next));
        assert_eq!(titles(&found), ["Three.", "One."], "{broken}");
    }
}

#[test]
fn markup_in_a_closed_fence_is_code() {
    let inner = section("Nitpick comments", &[("5-5", "**Not a finding.**")]);
    let body = format!("**Real.**\n\n```suggestion\n{inner}```");
    let found = check(
        &section("Nitpick comments", &[("1-1", &body)]),
        &["Nitpick Nitpick src/a.rs:1 - Real."],
    );
    assert_eq!(found[0].proposed_diff.as_deref(), Some(inner.trim_end()));
}

#[test]
fn a_shortfall_warns_and_hands_on_the_text() {
    let body = section("Nitpick comments", &[("1-1", "**Read.**"), ("somewhere", "**Unread.**")]);
    let found = in_review(&body);
    let [warning] = &found.warnings[..] else { panic!("{:?}", found.warnings) };
    assert_eq!(
        warning.message,
        "Review 1 declares 2 under \"Nitpick comments\", but only 1 could be read."
    );
    assert!(warning.unparsed.as_ref().unwrap().1.contains("Unread."));
}

#[test]
fn an_unknown_section_warns_and_is_read_as_far_as_it_goes() {
    let counted = section("🔮 Future hazards", &[("3-4", "**Mind the leap second.**")]);
    let uncounted = counted.replace(" (1)", "");
    let headed = "## Late remarks\n\n`3-4`: **Mind the leap second.**".to_owned();
    let cards = "## Late remarks\n<details>\n<summary>Mind the leap second.</summary><blockquote>\n\n`a.rs:3`\n</blockquote></details>".to_owned();
    for body in [counted, uncounted, headed, cards] {
        let found = in_review(&body);
        assert_eq!(titles(&found), ["Mind the leap second."], "{body}");
        assert!(found.warnings[0].message.contains("is not known"), "{body}");
        assert!(found.warnings[0].unparsed.as_ref().unwrap().1.contains("leap second"));
    }
    let found =
        in_review("<details>\n<summary>Security notes (1)</summary>\n\n- Pin it.\n</details>");
    assert!(found.warnings[0].unparsed.as_ref().unwrap().1.contains("Pin it."));
}

#[test]
fn a_finding_in_no_shape_that_we_know_still_warns() {
    for sign in [
        "<details>\n<summary>Review details</summary>\n\n`1-2`: **Late.**",
        "**Major** · **Quick win**",
        "<!-- cr-comment:v1:1 -->",
        "<details><summary>Prompt for AI Agents</summary>",
    ] {
        let found = in_review(&format!("| a.rs | Mind the leap second. |\n\n{sign}"));
        assert!(found.warnings[0].unparsed.as_ref().unwrap().1.contains("leap second"), "{sign}");
    }
}

#[test]
fn headings_in_place_of_blocks_are_read() {
    check(
        "## Nitpick findings: 2\n\n### `a.rs` (1)\n\n`1-2`: **One.**\n\n### b.rs (1)\n\n`L3`: **Two.**",
        &["Nitpick Nitpick a.rs:1-2 - One.", "Nitpick Nitpick b.rs:3 - Two."],
    );
}

#[test]
fn a_title_in_the_words_of_a_block_is_still_a_title() {
    for title in ["Analysis chain is not closed.", "Review details are lost.", "Raise a/b to: 5"] {
        let found = in_review(&fixture!("follow-up.md").replace("Bound the retries.", title));
        assert_eq!(titles(&found), [title, "Sort the keys."]);
    }
}

#[test]
fn inline_comments_are_held_to_the_announced_count_once_there_are_any() {
    let reviews = json!([said(1, RABBIT, "**Actionable comments posted: 2**")]);
    let warnings = |count: u64| {
        let comments: Vec<_> = (0..count).map(|id| inline(id, RABBIT, "Text.")).collect();
        found(&json!({"reviews": reviews, "comments": comments})).warnings.len()
    };
    assert_eq!([0, 1, 2].map(warnings), [0, 1, 0]);
    let note = "**Inline Comments**: none were supplied; the reviews announce 2";
    assert!(prompt(&json!({"reviews": reviews}), "").contains(note));
}

#[test]
fn a_suggestion_stands_in_for_a_diff_and_several_diffs_keep_their_places() {
    let read = |body: &str| found(&json!({"comments": [inline(1, RABBIT, body)]})).all.remove(0);
    let finding = read(&fixture!("inline.md").replace("```diff", "```rust"));
    assert_eq!(finding.proposed_diff.as_deref(), Some("    Money::new(order.currency, cents)"));

    let finding = read("**Pick one.**\n\nEither:\n```diff\n-a\n```\nOr:\n```diff\n-b\n```");
    assert_eq!(finding.proposed_diff.as_deref(), Some("-a\n\n-b"));
    assert_eq!(
        finding.instructions,
        "Either:\n(proposed diff 1 of 2)\nOr:\n(proposed diff 2 of 2)"
    );
}

#[test]
fn a_finding_that_stands_only_in_its_analysis_is_taken_from_there() {
    let body = "_💡 Verification agent_\n\n<details>\n<summary>❓ Verification inconclusive</summary>\n\n\
                **Check the callers.**\n\nThey may pass null.\n\n---\n\n🏁 Script executed:\n</details>";
    let finding = found(&json!({"comments": [inline(1, RABBIT, body)]})).all.remove(0);
    assert_eq!(
        (&*finding.title, &*finding.instructions),
        ("Check the callers.", "They may pass null.")
    );
    let body = format!("{body}\n\nAlso applies to: 9-9");
    let finding = found(&json!({"comments": [inline(1, RABBIT, &body)]})).all.remove(0);
    assert_eq!(finding.instructions, "They may pass null.\n\nAlso applies to: 9-9");
}

#[test]
fn nitpicks_in_the_walkthrough_are_findings_and_nothing_else_there_is() {
    let nitpicks = section("🧹 Recent nitpick comments", &[("3-4", "**Sort the keys.**\n\nWhy.")]);
    let body = format!(
        "## Walkthrough\n\n<details>\n<summary>⚠️ Parsing warnings (1)</summary>\n\nA key.\n</details>\n\n\
         {}<details>\n<summary>📜 Recent review details</summary>\n\n{}</details>",
        nitpicks.replace(" (1)", ""),
        section("🔇 Additional comments", &[("9-9", "LGTM!")])
    );
    let found = found(&json!({"issue_comments": [said(1, RABBIT, &body)]}));
    assert_eq!(outline(&found), ["Nitpick Nitpick src/a.rs:3-4 - Sort the keys."]);
    assert_eq!((&*found.all[0].instructions, found.warnings.len()), ("Why.", 0));
}
