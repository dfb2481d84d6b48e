//! Splits a line of prose into sentences.

use super::phrases::general::ABBREVIATIONS;
use super::words::is_unspaced;

/// These end a sentence with no space after them.
const FINAL_MARKS: &str = "。！？।؟۔";

/// Each sentence is a slice of the line.
pub fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let mut ends = rest.char_indices().map(|(at, c)| (at + c.len_utf8(), c));
        let end = ends.find(|&(end, mark)| ends_sentence(mark, rest.split_at(end)));
        let (sentence, after) = rest.split_at(end.map_or(rest.len(), |(end, _)| end));
        rest = after.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn ends_sentence(mark: char, (before, after): (&str, &str)) -> bool {
    if !matches!(mark, '.' | '!' | '?') {
        return !mark.is_ascii() && FINAL_MARKS.contains(mark);
    }
    (after.starts_with(' ') || after.starts_with(is_unspaced))
        && !ABBREVIATIONS.iter().any(|it| before.ends_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_stop_ends_a_sentence_unless_it_is_part_of_a_word() {
        let found: Vec<_> = sentences("See a.py, e.g. in v1.2. Why?! 崩溃了。再见").collect();
        assert_eq!(found, ["See a.py, e.g. in v1.2.", "Why?!", "崩溃了。", "再见"]);
    }
}
