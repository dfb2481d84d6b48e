//! What the walkthrough says of the pull request as a whole: its merge risk, and the pre-merge
//! checks that failed.

use crate::review::markup::inline::{self, split_at};
use crate::text::{one_line, shorten};

const MAX_CHARS: usize = 1_000;

/// Such as "High. The migration drops a column that is still read."
pub fn merge_risk(walkthrough: &str) -> Option<String> {
    let (_, rest) = split_at(walkthrough, "**Merge Risk:**")?;
    let (label, rest) = rest.split_once('\n').unwrap_or((rest, ""));
    let label = inline::visible(label);
    let level = label.split('·').next()?.trim_matches(|c: char| !c.is_alphabetic());
    let lines = rest.lines().map(str::trim).take_while(|line| {
        !["<!-- final_review_risk_end", "<details", "</details", "#"]
            .iter()
            .any(|it| line.starts_with(it))
    });
    let reason: Vec<_> = lines.filter(|line| !line.starts_with('<') && *line != "-->").collect();
    Some(shorten(&one_line(&format!("{level}. {}", reason.join(" "))), MAX_CHARS).into_owned())
}

/// Each as "Title check (warning): Why. What to do."
pub fn failed_checks(walkthrough: &str) -> Vec<String> {
    let Some((_, rest)) = split_at(walkthrough, "Failed checks") else { return Vec::new() };
    let lines = rest.lines().map(|line| line.trim_start_matches(['>', ' ']));
    let rows = lines.skip_while(|it| !it.starts_with('|')).take_while(|it| it.starts_with('|'));
    let check = |row: &str| {
        let row = row.replace("\\|", "¦");
        let cells: Vec<&str> = row.trim().trim_matches('|').split('|').map(str::trim).collect();
        let [name, status, explanation @ ..] = &cells[..] else { return None };
        let status = inline::alt_texts(status).next().unwrap_or(inline::words(status));
        let text = format!("{name} ({}): {}", status.to_lowercase(), explanation.join(" "));
        Some(shorten(&text, MAX_CHARS).into_owned())
    };
    rows.skip(2).filter_map(check).collect()
}
