//! How what research finds is shown.

use super::*;

const README: &str = "# Widgets\n\nA toolkit.\n\n## Install\n\nRun the installer.\n\n\
    ## Changing the export folder\n\nSet `export.folder` in `widgets.toml` to change the folder that exports are written to.\n\n\
    ## Licence\n\nMIT.";
const QUESTION: (&str, &str) =
    ("How do I change the export folder?", "I want exports written to another folder.");

fn answered() -> Talk {
    let world = World::new();
    world.github().files.insert("README.md".into(), README.into());
    let talk = Talk::open_in(world, QUESTION);
    has(talk.reply(), &["> Set `export.folder`", "README.md?plain=1#L", "didn't help"]);
    talk
}

#[test]
fn a_question_that_the_docs_answer_gets_the_passage_and_thanks_ends_it() {
    let talk = answered();
    assert!(talk.labels().is_empty());
    talk.is_ignored("reporter", "Thanks!");
}

#[test]
fn that_didnt_help_goes_on_with_the_conversation() {
    let talk = answered();
    lacks(talk.ask("reporter", "That didn't help."), &["export.folder"]);
    assert!(["asked", "briefed"].contains(&talk.last_run()["outcome"].as_str().unwrap()));
}

/// Its issue 1 is `COMPLETE`, and closed.
pub fn world_with_older_issue() -> World {
    let old = Talk::unannounced(World::new(), COMPLETE);
    old.world.github().issue(1).closed = true;
    for topic in
        ["Dark mode", "Slow login", "Typo in the guide", "Printing is blurry", "Support ARM"]
    {
        old.world.github().open_issue("someone", topic, &format!("{topic}, as the title says."));
    }
    old.world.github().take_deliveries();
    old.world.get(&format!("/repos/{REPO}/issues/1/similar"));
    old.world.settle();
    old.world
}

#[test]
fn a_similar_issue_is_shown_once_and_shared_with_its_finder() {
    let trace = "```\nTypeError: rows is undefined\n    at write (src/export/csv.js:14:9)\n```";
    let talk =
        Talk::open_in(world_with_older_issue(), ("Export crashes on an empty project", trace));
    has(talk.reply(), &["- #1 ", "closed"]);
    assert_eq!(talk.state().shared_findings[0].discovered_by, "reporter".into());
    lacks(talk.ask("second", "/diagnose"), &["- #1 "]);
    has(talk.ask("second", COMPLETE.1), &["### Brief", "- #1 "]);
}
