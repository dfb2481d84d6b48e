//! Finds the repository's files behind the paths in a stack trace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How many files one turn may cite.
pub const MAX_FILES: usize = 3;

/// Folders that hold other people's code, whose file names say nothing about the repository.
const DEPENDENCY_FOLDERS: [&str; 7] =
    ["node_modules", "site-packages", "dist-packages", "vendor", "registry", "gems", "rustc"];

/// In the name of a folder in which people keep their own additions to a program.
const ADDITIONS: [&str; 5] = ["custom", "plugin", "extension", "addon", "contrib"];
/// Folders that a build leaves out of the paths that it installs.
const SOURCE_ROOTS: [&str; 7] = ["src", "lib", "source", "sources", "main", "java", "python"];

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: Option<u32>,
}

impl Location {
    /// The place that a stack frame names. A JVM frame gives a bare file name, and its package
    /// stands for the folders.
    pub fn of_frame(frame: &str, path: &str, line: Option<u32>) -> Self {
        let mut path = path.replace('\\', "/");
        let method = frame.split_once(&format!("({path}")).map(|(method, _)| method);
        if let Some(method) = method
            && !path.contains('/')
        {
            let method = method.rsplit([' ', '\t', '/']).next().unwrap_or_default();
            let mut package: Vec<&str> = method.split('.').collect();
            package.truncate(package.len().saturating_sub(2));
            package.push(&path);
            path = package.join("/");
        }
        Self { path, line }
    }
}

/// The files among `files` that `frames` point to, in the order of the frames.
///
/// A trace was written on another machine, so paths are compared from their ends. A frame counts
/// when one file alone matches best, and the folders above do not show it to be another's.
pub fn resolve<'a>(frames: &[Location], files: impl Iterator<Item = &'a str>) -> Vec<Location> {
    let mut namesakes: BTreeMap<&str, Vec<&str>> =
        frames.iter().map(|frame| (file_name(&frame.path), Vec::new())).collect();
    for file in files {
        if let Some(found) = namesakes.get_mut(file_name(file)) {
            found.push(file);
        }
    }
    let mut resolved: Vec<Location> = Vec::new();
    for frame in frames {
        let file = namesakes.get(file_name(&frame.path)).and_then(|files| best(&frame.path, files));
        if let Some(file) = file.filter(|file| resolved.iter().all(|known| known.path != *file)) {
            resolved.push(Location { path: file.to_owned(), line: frame.line });
        }
    }
    resolved.truncate(MAX_FILES);
    resolved
}

fn best<'a>(path: &str, files: &[&'a str]) -> Option<&'a str> {
    let shared =
        |file: &str| path.rsplit('/').zip(file.rsplit('/')).take_while(|(a, b)| a == b).count();
    let most = files.iter().map(|file| shared(file)).max()?;
    let mut leaders = files.iter().filter(|file| shared(file) == most);
    let file = leaders.next()?;

    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_convincing = match parts.iter().rev().position(|part| DEPENDENCY_FOLDERS.contains(part))
    {
        // An installed copy of this project matches from its package's folder down.
        Some(below) => most >= below,
        None if most >= parts.len() => true,
        None => {
            let (theirs, ours) = (parts[parts.len() - most - 1], file.rsplit('/').nth(most));
            let is_addition = ADDITIONS.iter().any(|it| theirs.to_ascii_lowercase().contains(it));
            let is_elsewhere =
                ours.is_some_and(|folder| most == 1 || !SOURCE_ROOTS.contains(&folder));
            !is_addition && !is_elsewhere && (most > 1 || !is_system(path))
        }
    };
    (is_convincing && leaders.next().is_none()).then_some(file)
}

fn is_system(path: &str) -> bool {
    path.starts_with("node:") || path.to_ascii_lowercase().contains("/lib/")
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 9] = [
        "main.py",
        "src/export/csv.js",
        "lib/index.js",
        "src/shop/cart.py",
        "a/util.go",
        "b/util.go",
        "core/src/main/java/com/acme/Pool.java",
        "heater/climate.py",
        "home/parts/fan/speed.py",
    ];

    fn check(frame: &str, path: &str, expected: Option<&str>) {
        let resolved = resolve(&[Location::of_frame(frame, path, Some(7))], FILES.into_iter());
        assert_eq!(resolved.first().map(|place| place.path.as_str()), expected, "{path}");
    }

    #[test]
    fn paths_from_other_machines_resolve() {
        check("", "/srv/app/src/export/csv.js", Some("src/export/csv.js"));
        check("", "C:\\work\\src\\export\\csv.js", Some("src/export/csv.js"));
        check("", "/srv/app/main.py", Some("main.py"));
        check("", "/opt/shop/cart.py", Some("src/shop/cart.py"));
        check("", "cart.py", Some("src/shop/cart.py"));
        check("", "/venv/lib/site-packages/shop/cart.py", Some("src/shop/cart.py"));
        check("at com.acme.Pool$Slot.take(Pool.java:7)", "Pool.java", Some(FILES[6]));
    }

    #[test]
    fn namesakes_in_other_code_do_not() {
        check("", "/app/node_modules/router/lib/index.js", None);
        check("", "/usr/lib/python3/unittest/main.py", None);
        check("", "/opt/other/csv.js", None);
        check("at org.other.Pool.take(Pool.java:7)", "Pool.java", None);
        check("", "util.go", None);
        check("", "/config/custom_parts/heater/climate.py", None);
        check("", "/home/ada/mine/fan/speed.py", None);
    }
}
