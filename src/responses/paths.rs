//! Paths as agents write them: `./src\a.rs:10-12`.

/// The path with forward slashes and no leading `./`, or what is wrong with it.
pub fn normalize(written: &str) -> Result<String, &'static str> {
    let path = written.trim_matches('`').replace('\\', "/");
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if has_drive || path.starts_with('/') || path.starts_with("~/") || path.contains("://") {
        return Err("is absolute");
    }
    if without_lines(&path).split('/').any(|segment| segment.trim() == "..") {
        return Err("has a `..`");
    }
    Ok(path.trim_start_matches("./").to_owned())
}

/// The path without its `:10-12`, `#L10` or `::test_name`.
pub fn without_lines(path: &str) -> &str {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let name = &path[name_start..];
    let end = [":", "#L"].iter().filter_map(|mark| name.find(mark)).min().unwrap_or(name.len());
    path[..name_start + end].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_found_under_its_spellings() {
        for written in
            ["src/a.rs", "./src/a.rs:4", r".\src\a.rs:4-7, 9", "src/a.rs#L4", "`src/a.rs::it`"]
        {
            assert_eq!(without_lines(&normalize(written).unwrap()), "src/a.rs", "{written}");
        }
    }

    #[test]
    fn a_path_stays_inside_the_repository() {
        for bad in ["/etc/a", r"C:\a", r"\\host\a", "~/a", "file:///a", "../a", r"a\..\b", "..:3"] {
            assert!(normalize(bad).is_err(), "{bad}");
        }
        for good in ["app/[...slug]/a.ts", "a..b", "c:12", ".github/a.yml"] {
            assert_eq!(normalize(good).as_deref(), Ok(good));
        }
    }
}
