use concierge::ports::Response;
use concierge::repository::config::PATH;
use concierge::repository::taxonomy::Kind;
use concierge::runtime::Address;
use serde_json::json;

use super::{asked, labels, research, write};
use crate::world::github::REPO_ID;
use crate::world::{REPO, World};

const README: &str = "# Widgets\n\nDraws widgets.\n\n## Changing the port\n\nPass `--port` to the server.\nIt is 8080 otherwise.\n";
const QUESTION: &str = "How do I change the server port?";

fn answers(world: &World, question: &str) -> Vec<String> {
    labels(&research(world, Kind::Question, question, ""))
}

#[test]
fn the_first_question_gets_its_passage_and_a_permalink() {
    let world = World::new();
    write(&world, "README.md", README);
    let found = research(&world, Kind::Question, QUESTION, "").findings;
    let head = world.github().head();
    assert_eq!(
        found[0].url(),
        format!("https://github.test/{REPO}/blob/{head}/README.md?plain=1#L7-L8")
    );
    assert_eq!(answers(&world, "Can the server run behind a corporate proxy?"), [""; 0]);
}

#[test]
fn only_pages_that_changed_are_read_again() {
    let world = World::new();
    write(&world, "README.md", README);
    write(&world, "docs/themes.md", "# Themes\n\nPick one in the settings.");
    answers(&world, QUESTION);
    write(&world, "README.md", "# Widgets\n\nDraws widgets.");
    assert_eq!(answers(&world, QUESTION), [""; 0]);
    write(&world, "docs/server.md", README);
    assert_eq!(answers(&world, QUESTION), ["docs/server.md: Changing the port"]);
    assert_eq!(asked(&world, "themes.md").len(), 1);

    write(&world, PATH, "research:\n  docs: [manual]\n");
    assert_eq!(answers(&world, QUESTION), [""; 0]);
}

#[test]
fn a_large_manual_is_read_in_the_background() {
    let world = World::new();
    for page in 0..80 {
        write(&world, &format!("docs/page-{page}.md"), "# Filler\n\nNothing here.");
    }
    write(&world, "docs/zz.md", README);
    answers(&world, "What is a gadget?");
    world.settle();
    assert_eq!(answers(&world, QUESTION), ["docs/zz.md: Changing the port"]);
}

#[test]
fn a_fault_gets_the_troubleshooting_passage_that_fits_and_no_other() {
    let world = World::new();
    write(
        &world,
        "README.md",
        &format!("{README}\n## Known issues\n\n### Fonts look blurry\n\nTurn off scaling."),
    );
    let page = "## The window is blank\n\nPass `--no-gpu`.\n\n## Locks\n\n\
        For `journal is locked by another writer`, stop the other copy.";
    write(&world, "docs/troubleshooting.md", page);
    let remedy = |title, body| labels(&research(&world, Kind::Bug, title, body));
    assert_eq!(remedy("The window is blank", ""), ["docs/troubleshooting.md: The window is blank"]);
    assert_eq!(remedy("Blurry fonts", ""), ["README.md: Fonts look blurry"]);
    let error = "Error: journal is locked by another writer";
    assert_eq!(remedy("Cannot start", error), ["docs/troubleshooting.md: Locks"]);
    assert_eq!(remedy("Changing the port crashes", ""), [""; 0]);

    write(&world, "docs/troubleshooting.md", "Nothing is known.");
    assert_eq!(remedy("The window is blank", ""), [""; 0]);
}

#[test]
fn a_stack_trace_gives_permalinks_without_a_search() {
    let world = World::new();
    write(&world, "src/rows.js", "");
    let trace = "TypeError: cannot read header of undefined row\n    at write (/srv/app/src/rows.js:41:9)\n    \
                 at run (/srv/app/node_modules/cli/src/rows.js:3:1)\n    at /srv/app/src/gone.js:1:1";
    let found = research(&world, Kind::Bug, "Export crashes", trace).findings;
    let head = world.github().head();
    let urls: Vec<&str> = found.iter().map(|finding| finding.url()).collect();
    assert_eq!(urls, [format!("https://github.test/{REPO}/blob/{head}/src/rows.js#L41")]);
    assert_eq!(asked(&world, "/search/code"), [""; 0]);
}

#[test]
fn a_python_trace_gives_its_last_frame_first() {
    let (world, names) = (World::new(), ["cli", "run", "load", "rows"]);
    names.iter().for_each(|name| write(&world, &format!("app/{name}.py"), ""));
    let trace =
        names.map(|name| format!("  File \"/srv/app/{name}.py\", line 7, in go\n")).concat();
    let found = research(&world, Kind::Bug, "Export crashes", &trace);
    assert_eq!(labels(&found), ["app/rows.py:7", "app/load.py:7", "app/run.py:7"]);
}

#[test]
fn pages_that_were_indexed_with_other_stems_are_read_again() {
    let world = World::new();
    write(&world, "README.md", README);
    answers(&world, QUESTION);
    let sql = |sql| world.sql(&Address::Repository(world.repo()), sql);
    sql("UPDATE doc_index SET heading_terms = 'old', text_terms = 'stems'");
    sql("UPDATE research_state SET state = json_remove(state, '$.terms_version')");
    assert_eq!(answers(&world, QUESTION), ["README.md: Changing the port"]);
}

#[test]
fn code_search_cites_only_a_line_of_ours_that_holds_the_message() {
    let world = World::new();
    write(&world, "src/sheet.rs", "fn open() {\n    fail(\"sheet {name} has no header row\");\n}");
    write(&world, "src/scattered.rs", "sheet\nheader\nrow");
    write(&world, "src/foreign.rs", "sheet header row");
    world.serve(|request| {
        let hit = |path, id| json!({ "path": path, "repository": { "id": id, "full_name": REPO } });
        let items = [
            hit("src/scattered.rs", REPO_ID),
            hit("src/foreign.rs", 1),
            hit("src/sheet.rs", REPO_ID),
        ];
        request
            .url
            .contains("/search/code")
            .then(|| Response::json(200, &json!({ "items": items })).unwrap())
    });
    let found = research(&world, Kind::Bug, "Import fails", "Error: sheet 'Q3' has no header row");
    assert_eq!(labels(&found), ["src/sheet.rs:2"]);
}
