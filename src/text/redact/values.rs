//! Tells a secret from what else stands in its place: a placeholder, code, or a message.

use super::scan::MASK;
use crate::text::pattern::Pattern;
use crate::text::prefix;
use crate::text::terms::is_stop_word;

const MIN_MIXED_BYTES: usize = 6;
const MIN_RANDOM_BYTES: usize = 16;
/// The start of a value says what it is.
const MAX_JUDGED_BYTES: usize = 120;

/// Words that say something about the secret, or name its type.
const REMARKS: &str = "true false null none nil undefined string str text bool boolean int \
    required optional empty blank yes no not on off invalid incorrect missing wrong expired must \
    cannot too unset set hidden redacted removed bearer basic ok error failed n/a todo";

/// A variable, a mask or a remark.
pub fn is_placeholder(value: &str) -> bool {
    static PLACEHOLDER: Pattern = Pattern::new(
        r"^(?:\$[{(]|\{\{|%[({]|#\{|(?:\$[A-Z_]+|\$[a-z_]+|%\w+%|%[sv](?:\\n)?|\{\w*\}|<[A-Za-z_ -]+>|\[[A-Za-z_ ]+\]|_No response_)(?:$|[\s,;]))",
    );
    value.starts_with(MASK)
        || value.chars().all(|c| !c.is_alphanumeric() || matches!(c, 'x' | 'X'))
        || is_remark(value)
        || PLACEHOLDER.regex().is_match(prefix(value, MAX_JUDGED_BYTES))
}

/// An expression that fetches the secret, its type, its address or a path to it. `Summer(2024)x` is none.
pub fn is_code(value: &str) -> bool {
    static CODE: Pattern = Pattern::new(concat!(
        r#"^(?:[&*]?[A-Za-z_][A-Za-z_.:]*!?[(\[](?:$|["')]|[A-Za-z_&$.]+(?:[,(]|[)\]](?:$|[\s.,;?)])))"#,
        r"|(?:process|os|self|this|config|settings|secrets|env|req|args|var|props|options|opts)\.[A-Za-z_]",
        r"|(?:\w+@entry=)?0x[0-9a-f]{1,16}\b",
        r"|[&*]'?\[?[A-Za-z]+8?\b|[A-Za-z_]+::[A-Za-z_]|[A-Z][A-Za-z]+<[A-Z&]|(?:await|new) ",
        r"|(?:~|\.\.?|/(?:home|Users|root|proc|tmp|usr|var|run|etc|opt|mnt|app|build))(?:/|$)|[A-Z]:\\|https?://)",
    ));
    CODE.regex().is_match(prefix(value, MAX_JUDGED_BYTES))
}

/// "must contain a digit", and not "correct horse battery staple".
pub fn is_message(text: &str) -> bool {
    let words = text.split_whitespace().take(12).map(|it| it.trim_matches([',', '.', ';', ':']));
    let words: Vec<_> = words.collect();
    let is_word = |word: &&str| word.chars().all(|c| c.is_alphabetic() || c == '\'');
    words.len() > 1
        && words.first().is_some_and(is_word)
        && words.iter().any(|word| is_remark(word))
}

/// Letters with digits or signs among them, unlike a word or an identifier.
pub fn is_mixed(value: &str) -> bool {
    let is_sign = |c: char| c.is_ascii_digit() || "!@#$%^&*+=".contains(c);
    let has_both = value.contains(char::is_alphabetic) && value.contains(is_sign);
    value.len() >= MIN_MIXED_BYTES && !value.contains(' ') && (has_both || is_random(value))
}

/// Long, in the alphabet of base64 or hex, and changing often between digits, small and capital
/// letters.
pub fn is_random(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let letters: Vec<_> = value.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let changes = letters.windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let has_digit = letters.iter().any(u8::is_ascii_digit);
    letters.len() >= MIN_RANDOM_BYTES
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.:~%".contains(&byte))
        && changes * (if has_digit { 5 } else { 2 }) >= letters.len()
}

/// `npm_config_cache_directory_override` is words joined up, which no token is.
pub fn is_words(value: &str) -> bool {
    let is_word = |part: &str| part.len() < 16 && part.bytes().all(|b| b.is_ascii_alphabetic());
    value.split(['_', '-', '.']).all(is_word)
}

/// False for what documentation shows in a credential's place.
pub fn is_real(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    let signs = "example xxxx your dummy sample placeholder fake test redacted changeme 000000 \
        123456 abcdef";
    value.len() >= MIN_RANDOM_BYTES && !signs.split(' ').any(|sign| value.contains(sign))
}

fn is_remark(word: &str) -> bool {
    REMARKS.split(' ').any(|remark| word.eq_ignore_ascii_case(remark))
        || (word.len() < 8 && is_stop_word(&word.to_ascii_lowercase()))
}
