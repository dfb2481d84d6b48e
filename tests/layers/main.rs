//! Holds the rules of `src/lib.rs`: each row of modules imports only from the rows below it, no
//! files import each other in a circle, and a type's name means one thing.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod tree;

use std::collections::BTreeMap;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use self::tree::Tree;

/// From the bottom up.
const ROWS: &[&[&str]] = &[
    &["error", "ids", "ports", "settings", "time"],
    &["text"],
    &["github", "model", "search"],
    &["runtime"],
    &["repository"],
    &["rules"],
    &["learning", "research", "review"],
    &["responses", "triage"],
    &["inbox"],
    &["handoff"],
    &["support"],
    &["dashboard", "doctor", "mcp"],
    // The list of features, in `lib.rs`.
    &[""],
    &["cloudflare"],
];

fn may_import(from: &str, to: &str) -> bool {
    let row_of = |module: &str| ROWS.iter().position(|row| row.contains(&module));
    let (Some(from_row), Some(to_row)) = (row_of(from), row_of(to)) else { return false };
    // The modules of the bottom row may also use each other.
    from == to || to_row < from_row || to_row == 0
}

fn folder(module: &str) -> &str {
    module.split("::").next().unwrap()
}

/// The imports from above, and those by a feature's decisions of routes, jobs or tables.
fn breaches(tree: &Tree) -> Vec<String> {
    let is_service = |module: &str| module.split("::").nth(1) == Some("service");
    let is_decision =
        |module: &str| !is_service(module) && tree.has(&format!("{}::service", folder(module)));
    let is_breach = |from: &str, to: &str| {
        !may_import(folder(from), folder(to))
            || (is_decision(from) && (is_service(to) || folder(to) == "runtime"))
    };
    let imports = tree.imports().into_iter().filter(|(from, to)| is_breach(from, to));
    imports.map(|(from, to)| format!("{from} imports {to}")).collect()
}

/// For each circle, the imports that make it.
fn circles(tree: &Tree) -> Vec<String> {
    let graph: DiGraphMap<&str, ()> = tree.imports().into_iter().collect();
    let describe = |files: Vec<&str>| {
        let inner = graph.all_edges().filter(|(a, b, ())| files.contains(a) && files.contains(b));
        inner.map(|(from, to, ())| format!("{from} -> {to}")).collect::<Vec<_>>().join(", ")
    };
    tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).map(describe).collect()
}

fn shared_names(tree: &Tree) -> Vec<String> {
    let mut homes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (module, name) in tree.public_types() {
        homes.entry(name).or_default().push(module);
    }
    let shared = homes.into_iter().filter(|(_, modules)| modules.len() > 1);
    shared.map(|(name, modules)| format!("{name}: {}", modules.join(", "))).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn no_module_imports_from_above() {
    assert_none(&breaches(&Tree::of_this_crate()));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_none(&circles(&Tree::of_this_crate()));
}

#[test]
fn no_two_public_types_share_a_name() {
    assert_none(&shared_names(&Tree::of_this_crate()));
}

#[test]
fn the_rule_catches_a_breach() {
    let tree = Tree::parse([
        ("", ""),
        ("runtime", "use crate::{ids::Login, triage}; pub struct Ctx(Login, triage::Plan);"),
        ("ids", "pub struct Login;"),
        ("triage", "pub struct Plan(crate::runtime::Ctx);"),
        ("triage::service", "use crate::runtime::Ctx;"),
    ]);
    assert_eq!(breaches(&tree), ["runtime imports triage", "triage imports runtime"]);
    assert!(!may_import("github", "model") && !may_import("new", "ids"));
    assert!(may_import("triage", "runtime"));
}

#[test]
fn a_circle_is_found_through_a_re_export_and_inside_a_macro() {
    let tree = |b| {
        Tree::parse([
            ("", "pub use self::a::A; pub use self::b::B;"),
            ("a", "use super::B; pub struct A(B);"),
            ("b", b),
        ])
    };
    assert_none(&circles(&tree("pub struct B; #[cfg(test)] mod tests { use crate::A; }")));
    assert_eq!(circles(&tree("pub struct B; fn f() { vec![crate::A]; }")), ["a -> b, b -> a"]);
}

#[test]
fn a_shared_name_is_found() {
    let tree = Tree::parse([("a", "pub struct X;"), ("b", "pub enum X {}"), ("c", "struct X;")]);
    assert_eq!(shared_names(&tree), ["X: a, b"]);
}
