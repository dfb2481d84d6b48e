//! Numbers, times and names as people read them.

use std::fmt::Debug;

use maud::{Markup, html};

use crate::text::prefix;
use crate::time::Timestamp;

/// `1,234,567`.
pub fn count(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1_000),
    }
}

/// `1 issue`, `2 issues`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A dash where there is nothing to take a share of.
pub fn percent(part: u64, whole: u64) -> String {
    (100 * part + whole / 2)
        .checked_div(whole)
        .map_or_else(|| "–".into(), |share| format!("{share}%"))
}

/// `83%`, of 0.83.
pub fn share(fraction: f64) -> String {
    format!("{}%", (fraction * 100.0).round() as u8)
}

pub fn dollars(cost: f64) -> String {
    match cost {
        0.0 => "$0".into(),
        ..0.0001 => "<$0.0001".into(),
        ..0.1 => format!("${cost:.4}"),
        _ => format!("${cost:.2}"),
    }
}

pub fn duration(millis: u64) -> String {
    match millis {
        ..1_000 => format!("{millis} ms"),
        _ => format!("{}.{} s", millis / 1_000, millis % 1_000 / 100),
    }
}

/// `2026-03-01`, of a day counted from 1970.
pub fn date(day: i64) -> String {
    Timestamp::from_seconds(day.saturating_mul(86_400)).to_string().chars().take(10).collect()
}

pub fn time(at: Timestamp) -> Markup {
    let exact = at.whole_seconds().to_string();
    html! { time datetime=(exact) { (prefix(&exact, 16).replace('T', " ")) " UTC" } }
}

/// A variant's name as words: `PointedToPrivateReporting` is `Pointed to private reporting`.
pub fn words(variant: &dyn Debug) -> String {
    let mut words = String::new();
    for character in format!("{variant:?}").chars() {
        if character.is_ascii_uppercase() && !words.is_empty() {
            words.extend([' ', character.to_ascii_lowercase()]);
        } else {
            words.push(character);
        }
    }
    words
}

/// A message of ours, in which backticks stand around code.
pub fn sentence(text: &str) -> Markup {
    if text.matches('`').count() % 2 == 1 {
        return html! { (text) };
    }
    html! {
        @for (index, piece) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_well() {
        assert_eq!(counted(1_002_030, "token"), "1,002,030 tokens");
        assert_eq!([percent(2, 3), percent(0, 0)], ["67%", "–"]);
        assert_eq!(
            [0.0, 0.00002, 0.00123, 12.5].map(dollars),
            ["$0", "<$0.0001", "$0.0012", "$12.50"]
        );
        assert_eq!([duration(999), duration(2_340)], ["999 ms", "2.3 s"]);
    }

    #[test]
    fn backticks_make_code_only_in_pairs() {
        assert_eq!(
            sentence("Say `<a>` or `b`.").0,
            "Say <code>&lt;a&gt;</code> or <code>b</code>."
        );
        assert_eq!(sentence("a `b` c ` d").0, "a `b` c ` d");
    }
}
