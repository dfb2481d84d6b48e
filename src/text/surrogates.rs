//! Half a surrogate pair, which cutting a text in JavaScript leaves. GitHub stores it and sends it
//! on in JSON, where serde_json would refuse the whole document for it.

use std::borrow::Cow;

/// `json` with U+FFFD for each escape of a lone surrogate.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = Cow::Borrowed(json);
    let mut escape_end = 0;
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => {
                escape_end = at + 12;
            }
            Some(0xD800..=0xDFFF) => mended.to_mut().replace_range(at + 2..at + 6, "FFFD"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_half_is_replaced() {
        let read = |json| serde_json::from_str::<String>(&mend_surrogates(json)).unwrap();
        assert_eq!(read(r#""a\ud83d""#), "a\u{FFFD}");
        assert_eq!(read(r#""\uDE00\ud83d\ud83d\ude00é""#), "\u{FFFD}\u{FFFD}😀é");
        assert_eq!(read(r#""\\ud83d \\\ud83d""#), "\\ud83d \\\u{FFFD}");
    }
}
