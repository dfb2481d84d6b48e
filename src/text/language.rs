//! Tells English from other languages.

use super::lines::prose;
use super::phrases::general::ENGLISH;

/// Whether prose is plainly English. Code and logs are English everywhere, so they do not count.
pub fn is_english(text: &str) -> bool {
    let prose = prose(text).flat_map(str::split_whitespace);
    let (mut all, mut english, mut foreign) = (0, 0, 0);
    let prose = prose.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    for word in prose.filter(|word| !word.is_ascii() || !word.contains(['.', '/', '_', ':', '-'])) {
        all += usize::from(!word.is_empty());
        english += usize::from(ENGLISH.lists(&word.to_ascii_lowercase()));
        foreign += word.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    }
    foreign <= english * 2 && (english >= 3 || english * 16 >= all || all < 6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_english_from_other_languages() {
        assert!(is_english("App crashes"));
        assert!(is_english(&format!("The build is broken for me. {}", "cc warning ".repeat(40))));
        assert!(is_english("The café page is blank when I log in from my phone"));
        assert!(!is_english("La aplicación se cierra al exportar un archivo grande"));
        assert!(!is_english("Das Programm startet nach dem Update gar nicht mehr"));
        assert!(!is_english("导出时崩溃\n```\nError: the file is not found in the path\n```"));
    }
}
