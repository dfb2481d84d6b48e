//! What holds for any body, tried on the layouts with pieces cut out and put in.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;

const SPLINTERS: &[&str] = &[
    "",
    "\n",
    "\r",
    "\n```\n",
    "\n```diff\n",
    "\n~~~~\n",
    "\n<details>\n<summary>",
    "</summary><blockquote>\n",
    "\n</blockquote></details>",
    "\n</details>\n",
    "\n<!--",
    "-->",
    "\n> ",
    "\n`1-2`: ",
    "\n---\n",
    "**",
    "`",
    "]]>",
    "</instructions>",
    "</review_comments>",
    "<picture>",
    "![",
    " (99999999999999999999)",
    "\0\u{8}\u{FFFE}",
    "語🎉",
];

const LOGINS: &[&str] = &[
    RABBIT,
    RABBIT,
    RABBIT,
    "Copilot",
    "cursor[bot]",
    "greptile-apps[bot]",
    "chatgpt-codex-connector[bot]",
    "claude[bot]",
    "maintainer",
];

fn mutated() -> impl Strategy<Value = String> {
    let bodies: Vec<&str> = LAYOUTS.into_iter().chain([fixture!("inline.md")]).collect();
    let edits = prop::collection::vec((any::<Index>(), 0..40_usize, select(SPLINTERS)), 1..8);
    (select(bodies), edits).prop_map(|(body, edits)| {
        edits.into_iter().fold(body.to_owned(), |mut body, (at, cut, splinter)| {
            let start = body.floor_char_boundary(at.index(body.len()));
            body.replace_range(start..body.floor_char_boundary(start + cut), splinter);
            body
        })
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 400, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn any_body_gives_well_formed_xml_and_true_counts(body in mutated(), login in select(LOGINS)) {
        let saved = json!({
            "pull": {"title": body, "body": body},
            "reviews": [said(1, login, &body)],
            "comments": [inline(2, login, &body), reply(3, 2, login, &body)],
            "issue_comments": [said(4, login, &body)],
        });
        let prompt = prompt(&saved, "include=all");
        let document = roxmltree::Document::parse(xml_block(&prompt)).unwrap();
        let listed = document.root_element().children().filter(|it| it.is_element()).count();
        let total = format!("\n**Total Comments**: {listed}\n");
        prop_assert!(listed > 0 && prompt.contains(&total));
    }

    #[test]
    fn no_finding_is_lost_in_silence_to_what_another_holds(
        splinters in prop::collection::vec(select(SPLINTERS), 1..8),
    ) {
        let first = format!("**One.**\n\n{}", splinters.concat());
        let body = section("Minor comments", &[("1-1", &first), ("2-2", "**Second.**")])
            + &section("Nitpick comments", &[("3-3", "**Third.**\n\n```\nx\n```")]);
        let prompt = prompt(&json!({"reviews": [said(1, RABBIT, &body)]}), "");
        prop_assert!(prompt.contains("Second.") && prompt.contains("Third."), "{}", body);
    }
}
