//! Holds the rule of `src/lib.rs`: each row of modules imports only from the rows below it.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up.
const ROWS: &[&[&str]] = &[
    &["config", "error", "ids", "markdown", "redact", "taxonomy", "text", "time"],
    &["research", "review"],
    &["responses", "triage"],
    &["ports", "settings"],
    &["github", "model", "search"],
    &["app"],
    &["cloudflare"],
];
/// The rows whose modules may also use each other.
const VOCABULARY: [&str; 2] = ["text", "ports"];

fn row_of(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

fn may_import(from: &str, to: &str) -> bool {
    let (Some(from_row), Some(to_row)) = (row_of(from), row_of(to)) else { return false };
    from == to
        || to_row < from_row
        || (to_row == from_row && VOCABULARY.iter().any(|it| ROWS[to_row].contains(it)))
}

/// The top-level modules that `source` names, also in a group such as `crate::{a::b, c}`.
fn imports(source: &str) -> Vec<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    let heads = paths.flat_map(|path| {
        path.strip_prefix('{').map_or(vec![path], |group| group.split(',').collect())
    });
    heads
        .filter_map(|head| head.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn no_module_imports_from_above() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut breaches = Vec::new();
    for file in sources(&root).iter().filter(|file| !file.ends_with("lib.rs")) {
        let top = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        let source = fs::read_to_string(file).unwrap();
        let wrong = imports(&source).into_iter().filter(|to| !may_import(module, to));
        breaches.extend(wrong.map(|to| format!("{} imports {to}", file.display())));
    }
    assert_eq!(breaches, [""; 0]);
}

#[test]
fn the_rule_catches_a_breach() {
    assert_eq!(
        imports("use crate::app::Ctx;\nuse crate::{ids::Login, github};"),
        ["app", "ids", "github"]
    );
    assert!(
        !may_import("triage", "github")
            && !may_import("github", "model")
            && !may_import("new", "ids")
    );
    assert!(may_import("app", "triage"));
}
