//! Tests that hold a model's words to text that we read.

use std::collections::BTreeSet;
use std::ops::Range;

/// Words that join facts without being facts. Negations and causes are left out on purpose.
const CONNECTIVES: &str = "a about after also an and any are as ask at be been before being both \
    but by can could currently describe did do does during each else exact exactly for from full \
    get give had happen has have how i if in include instead into is it its me mention might more \
    need observe occur of on one or other our paste please provide report reporter request run say \
    see send share should show so some specific tell than that the their them then there these \
    they this those to try us use user want was we were what when where whether which while who \
    will with would you your";

const ENGLISH: [&str; 24] = [
    "the", "and", "it", "with", "when", "not", "this", "that", "of", "for", "you", "have", "but",
    "from", "how", "what", "does", "after", "should", "would", "can", "is", "to", "my",
];

/// What a question must never ask for, in the languages that reporters use most.
const SECRETS: &str = "password|passphrase|passcode|secret|token|credential|api key|api-key|\
    api_key|apikey|access key|private key|ssh key|license key|licence key|cookie|.env|credit card|\
    card number|social security|seed phrase|recovery code|2fa|one-time|e-mail address|\
    email address|phone number|contraseña|clave|senha|chave|mot de passe|clé|jeton|passwort|\
    kennwort|schlüssel|wachtwoord|hasło|şifre|пароль|токен|ключ|密码|密碼|密钥|令牌|パスワード|\
    トークン|秘密|キー|비밀번호|토큰|mật khẩu|kata sandi|كلمة المرور|पासवर्ड";

/// Where `quote` is in `text`, whatever the white space and the case of ASCII letters.
pub fn locate(text: &str, quote: &str) -> Option<Range<usize>> {
    let is_kept = |byte: &u8| !byte.is_ascii_whitespace();
    let needle: Vec<u8> = quote.bytes().filter(is_kept).map(|b| b.to_ascii_lowercase()).collect();
    let (offsets, haystack): (Vec<usize>, Vec<u8>) = (text.bytes().enumerate())
        .filter(|(_, byte)| is_kept(byte))
        .map(|(offset, byte)| (offset, byte.to_ascii_lowercase()))
        .unzip();
    let last = needle.len().checked_sub(1)?;
    let is_word = |at: Option<usize>| {
        at.and_then(|at| text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric)
    };
    let splits_word = |at: usize| is_word(at.checked_sub(1)) && is_word(Some(at));
    memchr::memmem::find_iter(&haystack, &needle)
        .map(|at| offsets[at]..offsets[at + last] + 1)
        .find(|span| !splits_word(span.start) && !splits_word(span.end))
}

/// The words of some texts, without their endings.
pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(texts.into_iter().chain([CONNECTIVES]).flat_map(words).map(stem).collect())
    }

    /// The first word of `text` that is not one of these.
    pub fn unknown_word<'a>(&self, text: &'a str) -> Option<&'a str> {
        words(text).find(|word| !self.0.contains(&stem(word)))
    }

    /// The first number or identifier of `text` that is not one of these. Those survive translation.
    pub fn unknown_literal<'a>(&self, text: &'a str) -> Option<&'a str> {
        let runs = text.split(|c: char| !c.is_ascii()).flat_map(words);
        runs.filter(|word| is_literal(word)).find(|word| !self.0.contains(&stem(word)))
    }
}

/// Whether two texts share a word that carries meaning.
pub fn share_a_topic(one: &str, other: &str) -> bool {
    let plain = Vocabulary::of([]);
    let topics: BTreeSet<_> = words(one).map(stem).filter(|stem| !plain.0.contains(stem)).collect();
    topics.is_empty() || words(other).any(|word| topics.contains(&stem(word)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
    pieces.map(|word| word.trim_matches(['.', '_'])).filter(|word| !word.is_empty() && *word != "s")
}

fn is_literal(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit() || matches!(c, '_' | '.'))
}

fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    if is_literal(&word) {
        return word.trim_start_matches('v').to_owned();
    }
    let endings = ["ing", "ed", "es", "s", "e"].into_iter();
    let shorter = endings.filter_map(|end| word.strip_suffix(end)).find(|stem| stem.len() >= 2);
    let mut letters: Vec<_> = shorter.unwrap_or(&word).chars().collect();
    letters.dedup();
    letters.into_iter().take(6).collect()
}

/// Whether prose is plainly English. Code and logs are English everywhere, so they do not count.
pub fn is_english(text: &str) -> bool {
    let prose = text.split("```").step_by(2).flat_map(str::split_whitespace);
    let (mut all, mut english, mut foreign) = (0, 0, 0);
    for word in prose.map(|word| word.trim_matches(|c: char| !c.is_alphabetic())) {
        all += usize::from(!word.is_empty());
        english += usize::from(ENGLISH.iter().any(|known| word.eq_ignore_ascii_case(known)));
        foreign += word.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    }
    foreign <= english * 2 && (english * 16 >= all || all < 6)
}

pub fn names_a_secret(text: &str) -> bool {
    let text = text.to_lowercase();
    SECRETS.split('|').any(|secret| text.contains(secret))
}

/// Whether `text` tries to be more than one line of plain words.
pub fn has_markup(text: &str) -> bool {
    let marks = ["://", "www.", "@", "<", ">", "](", "![", "\n", "supportbot", "[redacted]"];
    let lower = text.to_lowercase();
    marks.iter().any(|mark| lower.contains(mark))
        || text.split('#').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_through_white_space_and_case_but_not_inside_a_word() {
        let text = "It fails on\n  Ubuntu 24.04, déjà vu. Version 12.1";
        let found = |quote| locate(text, quote).map(|span| &text[span]);
        assert_eq!(found("fails on ubuntu 24.04"), Some("fails on\n  Ubuntu 24.04"));
        assert_eq!(found("déjà"), Some("déjà"));
        for absent in ["Ubuntu 22.04", "", " ", "bunt", "Version 1"] {
            assert_eq!(found(absent), None, "{absent}");
        }
    }

    #[test]
    fn a_retelling_may_bend_words_but_not_add_them() {
        let said = Vocabulary::of(["Export crashed while saving big files on v2.1"]);
        assert_eq!(said.unknown_word("The export crashes when a big file is saved on 2.1."), None);
        assert_eq!(said.unknown_word("Export crashes because of a leak"), Some("because"));
        assert_eq!(said.unknown_word("Export does not crash"), Some("not"));
        assert_eq!(said.unknown_literal("バージョン2.1と3.0で落ちる"), Some("3.0"));
    }

    #[test]
    fn tells_english_from_other_languages() {
        assert!(is_english("App crashes"));
        assert!(is_english("The café page is blank when I log in from my phone"));
        assert!(!is_english("La aplicación se cierra al exportar un archivo grande"));
        assert!(!is_english("Das Programm startet nach dem Update gar nicht mehr"));
        assert!(!is_english("导出时崩溃\n```\nError: the file is not found in the path\n```"));
    }
}
