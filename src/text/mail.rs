//! Finds what a mail program added to a reply.

use super::phrases::mail::{DATE_OPENINGS, WROTE};

/// A reply without the earlier mail and the signature that a mail program put below it.
pub fn without_mail_tail(body: &str) -> &str {
    let mut start = 0;
    let lines: Vec<(usize, &str)> = body
        .split_inclusive('\n')
        .map(|line| {
            start += line.len();
            (start - line.len(), line.trim())
        })
        .filter(|(_, line)| !line.is_empty())
        .collect();
    let text = |index: usize| lines.get(index).map_or("", |(_, line)| line);
    let opens_tail = |index: usize| {
        let (line, next) = (text(index), text(index + 1));
        // Below an attribution, `>` marks what is quoted, and the writer may go on in between.
        (is_attribution(line) && !next.starts_with('>'))
            || (next.len() < 80
                && is_attribution(&format!("{line} {next}"))
                && !is_attribution(next)
                && !text(index + 2).starts_with('>'))
            || (line.starts_with("---")
                && (line.contains("Original Message") || line.contains("Forwarded message")))
            || (line.starts_with("From:")
                && ["Sent:", "Date:", "To:"].iter().any(|it| next.starts_with(it)))
            || ["Sent from my ", "Reply to this email directly"]
                .iter()
                .any(|it| line.starts_with(it))
    };
    let tail = lines.iter().enumerate().find(|(index, _)| opens_tail(*index));
    tail.and_then(|(_, (start, _))| body.get(..*start)).unwrap_or(body)
}

/// "On 3 May 2026, at 10:15, someone wrote:"
pub fn is_attribution(line: &str) -> bool {
    let has_date =
        || line.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count() >= 2;
    line.ends_with([':', '：'])
        && DATE_OPENINGS.any_starts(line)
        && WROTE.any_in(line)
        && !line.contains(" I wrote")
        && (has_date() || line.contains([',', '@', '<']))
}
