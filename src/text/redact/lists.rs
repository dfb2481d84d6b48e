//! Several secrets under one name in the plural, as in `api_keys: [X, Y]`.

use std::ops::Range;

use super::names::{self, Needs};
use super::scan::{Secret, capture, shifted};
use super::values::{is_code, is_mixed, is_placeholder, is_random};
use crate::text::pattern::Pattern;

/// In brackets, as the lines of a YAML list, or with commas between them.
static LIST: Pattern = Pattern::new(
    r#"^["']?[ \t]*[=:](?:[ \t]*\[([^\]]{1,4000})\]|((?:[ \t]*\r?\n[ \t]*- [^\r\n]+)+)|[ \t]*(\S+))"#,
);
static ITEM: Pattern = Pattern::new(r#"[^\s,"'-][^\s,"']*"#);

/// `after` follows `name`, and starts at `offset` of the text.
pub fn find(name: &str, after: &str, offset: usize) -> Vec<Secret> {
    let needs = name.strip_suffix(['s', 'S']).and_then(names::needs);
    let list = needs.filter(|it| *it < Needs::Randomness).and_then(|_| capture(&LIST, after));
    let Some(list @ Range { start, .. }) = list else { return Vec::new() };
    // Under `secrets` and `tokens` stand names and a parser's output as often.
    let holds_passwords = name.to_ascii_lowercase().contains("pass");
    let is_secret = |value: &str| {
        (is_random(value) || (holds_passwords && is_mixed(value)))
            && !is_code(value)
            && !is_placeholder(value)
    };
    let items = ITEM.regex().find_iter(after.get(list).unwrap_or_default());
    let secret = |span| Secret { span: shifted(span, offset + start), is_credential: false };
    items.filter(|item| is_secret(item.as_str())).map(|item| secret(item.range())).collect()
}
