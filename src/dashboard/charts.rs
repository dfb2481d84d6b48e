//! Tables, and charts as inline SVG. Only the bars are drawn; the words are HTML, so they never shrink.

use std::ops::RangeInclusive;

use maud::{Markup, Render, html};

use super::format::{count, date};
use super::layout::{empty, section};

const HEIGHT: u64 = 100;
/// A column, and the gap after it.
const STEP: usize = 10;
const COLUMN: usize = 8;

/// A column for each day. `show` puts a value into words.
pub fn by_day(
    title: &str,
    show: fn(u64) -> String,
    days: RangeInclusive<i64>,
    value_of: &dyn Fn(i64) -> u64,
) -> Markup {
    let values: Vec<(i64, u64)> = days.clone().map(|day| (day, value_of(day))).collect();
    let peak = values.iter().map(|(_, value)| *value).max().unwrap_or(0);
    let total = show(values.iter().map(|(_, value)| value).sum());
    let chart = html! {
        svg.days role="img" aria-label={ (total) ", and at most " (show(peak)) " in a day" }
            viewBox={ "0 0 " (values.len() * STEP) " " (HEIGHT) } preserveAspectRatio="none" {
            @for (index, (day, value)) in values.iter().enumerate() {
                @let height = scaled(*value, peak).max(1);
                rect.none[*value == 0] x=(index * STEP + 1) y=(HEIGHT - height) width=(COLUMN) height=(height) {
                    title { (date(*day)) ": " (show(*value)) }
                }
            }
        }
        p.muted.row { span { (date(*days.start())) } span { "peak " (show(peak)) } span { (date(*days.end())) } }
    };
    figure(title, peak, chart)
}

/// A bar for each named value.
pub fn bars(title: &str, values: &[(String, u64)]) -> Markup {
    let peak = values.iter().map(|(_, value)| *value).max().unwrap_or(0);
    let rows = values
        .iter()
        .map(|(name, value)| [html! { (name) (share(*value, peak)) }, count(*value).render()]);
    figure(title, peak, table(["", ""], rows, ""))
}

/// The first cell of a row names it. A table without rows gives way to the sentence `if_empty`.
pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl IntoIterator<Item = [impl Render; N]>,
    if_empty: &str,
) -> Markup {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return empty(if_empty);
    }
    html! {
        div.scrolls tabindex="0" { table.scores {
            @if !head[0].is_empty() { thead { tr { @for name in head { th scope="col" { (name) } } } } }
            @for row in rows { tr { th scope="row" { bdi { (row[0]) } } @for cell in &row[1..] { td { (cell) } } } }
        } }
    }
}

/// A bar that only illustrates the figure beside it.
pub fn share(part: u64, whole: u64) -> Markup {
    html! { svg.share aria-hidden="true" { rect width={ (scaled(part, whole)) "%" } height="100%" rx="3" {} } }
}

fn figure(title: &str, peak: u64, chart: Markup) -> Markup {
    section(title, if peak == 0 { empty("None in this period.") } else { chart })
}

/// Out of 100, rounded up so that a small value still shows.
fn scaled(value: u64, peak: u64) -> u64 {
    value.saturating_mul(HEIGHT).div_ceil(peak.max(1))
}
