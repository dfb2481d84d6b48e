//! Charts as inline SVG. Only the bars are drawn; the words are HTML, so they never shrink.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use super::format::{count, counted, date};
use super::layout::empty;

const HEIGHT: u64 = 100;
/// A column, and the gap after it.
const STEP: usize = 10;
const COLUMN: usize = 8;

/// A column for each day.
pub fn by_day(
    title: &str,
    noun: &str,
    days: RangeInclusive<i64>,
    value_of: &dyn Fn(i64) -> u64,
) -> Markup {
    let values: Vec<(i64, u64)> = days.clone().map(|day| (day, value_of(day))).collect();
    let peak = values.iter().map(|(_, value)| *value).max().unwrap_or(0);
    let total = counted(values.iter().map(|(_, value)| value).sum(), noun);
    let chart = html! {
        svg.columns role="img" aria-label={ (total) ", and at most " (count(peak)) " in a day" }
            viewBox={ "0 0 " (values.len() * STEP) " " (HEIGHT) } preserveAspectRatio="none" {
            @for (index, (day, value)) in values.iter().enumerate() {
                @let height = scaled(*value, peak).max(1);
                rect.none[*value == 0] x=(index * STEP + 1) y=(HEIGHT - height) width=(COLUMN) height=(height) {
                    title { (date(*day)) ": " (counted(*value, noun)) }
                }
            }
        }
        p.axis { span { (date(*days.start())) } span { "peak " (count(peak)) } span { (date(*days.end())) } }
    };
    figure(title, peak, chart)
}

/// A bar for each named value.
pub fn bars(title: &str, values: &[(String, u64)]) -> Markup {
    let peak = values.iter().map(|(_, value)| *value).max().unwrap_or(0);
    let chart = html! {
        table.bars {
            @for (name, value) in values {
                tr {
                    th scope="row" { (name) }
                    td { svg aria-hidden="true" { rect width={ (scaled(*value, peak)) "%" } height="100%" rx="3" {} } }
                    td { (count(*value)) }
                }
            }
        }
    };
    figure(title, peak, chart)
}

fn figure(title: &str, peak: u64, chart: Markup) -> Markup {
    html! {
        section.card {
            h2 { (title) }
            @if peak == 0 { (empty("None in this period.")) } @else { (chart) }
        }
    }
}

/// Out of 100, rounded up so that a small value still shows.
fn scaled(value: u64, peak: u64) -> u64 {
    value.saturating_mul(HEIGHT).div_ceil(peak.max(1))
}
