//! Path patterns, as CODEOWNERS and the prompt's `path` write them.

/// `*` and `?` stay within a name, and `**` stands for any folders. All else is literal, since
/// brackets and braces are common in the names of routes.
pub fn matches(pattern: &str, path: &str) -> bool {
    let mut escaped = String::with_capacity(pattern.len());
    for c in pattern.chars() {
        escaped.extend("[]{}!\\".contains(c).then_some('\\').into_iter().chain([c]));
    }
    fast_glob::glob_match(escaped, path)
}

/// Whether `pattern` names the file, or a folder that holds it.
pub fn covers(pattern: &str, path: &str) -> bool {
    matches(pattern, path) || matches(&format!("{pattern}/**"), path)
}
