//! The Markdown and HTML inside one line: list items, task boxes, code spans, tags and images.

use super::pattern::Pattern;

/// The number (if it has one) and the text of a list item.
pub fn list_item(text: &str) -> Option<(Option<usize>, &str)> {
    if let Some(item) = ["- ", "* ", "+ ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet))
    {
        return Some((None, item.trim_start()));
    }
    let text = text.trim_start_matches(['(', '#', 'Q', 'A', '*']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text.strip_suffix(rest)?.parse().ok().filter(|&number| number < 100)?;
    let item =
        [".)", ".", ")", ":", " -", "、", "）"].iter().find_map(|mark| rest.strip_prefix(mark))?;
    // `1.2.3` is a version.
    let is_version = item.starts_with(|c: char| c.is_ascii_digit());
    (!is_version).then(|| (Some(number), item.strip_prefix("** ").unwrap_or(item).trim_start()))
}

/// A line without its indent, its bullet or its number.
pub fn item_text(line: &str) -> &str {
    list_item(line.trim_start()).map_or(line.trim_start(), |(_, item)| item)
}

/// What stands between backticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Whether a task list item is ticked, and its text.
pub fn checkbox(text: &str) -> Option<(bool, &str)> {
    let item = item_text(text).strip_prefix('[')?;
    let (mark, label) = item.split_once(']').filter(|(_, label)| !label.starts_with('('))?;
    matches!(mark.trim(), "" | "x" | "X").then(|| (!mark.trim().is_empty(), label.trim()))
}

/// The logins that a text mentions, without their `@`.
pub fn mentions(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter_map(|word| {
        let name = word.trim_start_matches('(').strip_prefix('@')?;
        let end = name.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(name.len());
        // `@scope/name` is a package.
        (end > 0 && !name[end..].starts_with('/')).then(|| &name[..end])
    })
}

/// The text without HTML tags, Markdown images and bold marks.
pub fn without_markup(text: &str) -> String {
    static TAG: Pattern = Pattern::new(
        "</?(a|b|br|code|details|div|em|hr|i|img|kbd|li|p|pre|span|strong|sub|summary|sup|ul|video)([ /][^<>]*)?>",
    );
    static IMAGE: Pattern = Pattern::new(r"!\[[^\]`]*\]\([^)]*\)");
    IMAGE.remove(&TAG.remove(text, "<"), "![").replace("**", "").trim().to_owned()
}
