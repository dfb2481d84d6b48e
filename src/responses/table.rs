//! Draws the tracking table, in whatever room the description leaves.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::description::{Description, END, START};
use super::length;
use crate::ids::CommentId;
use crate::review::ResponseType;
use crate::text::inert;
use crate::text::shorten;
use crate::time::Timestamp;

const TIME_LABEL: &str = "**Last processed**: ";

/// Tried in turn when the whole table does not fit.
const REASON_LIMITS: [usize; 4] = [400, 200, 100, 50];

/// After Ignored, the rows that a reader needs least go first.
const FOLD_ORDER: [RowStatus; 4] =
    [RowStatus::Ignored, RowStatus::Fixed, RowStatus::Deferred, RowStatus::Unresolved];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub id: CommentId,
    pub url: String,
    pub author: String,
    pub status: RowStatus,
    /// Our own words, such as "5 of 55 findings answered." They are never shortened.
    pub tally: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter)]
pub enum RowStatus {
    Fixed,
    Deferred,
    Ignored,
    Unresolved,
}

impl RowStatus {
    pub fn of(response: ResponseType) -> Self {
        match response {
            ResponseType::Fixed | ResponseType::AlreadyImplemented => Self::Fixed,
            ResponseType::Deferred => Self::Deferred,
            _ => Self::Ignored,
        }
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Fixed => "✅",
            Self::Deferred => "🔄",
            Self::Ignored => "⏭️",
            Self::Unresolved => "❓",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Update {
    /// The whole new description.
    Write(String),
    /// Only the time would change, or there is nothing to list.
    Unchanged,
    NoRoom,
}

/// `marker` is a hidden line to keep at the table's end, if it is not empty and there is room.
pub fn update(description: &str, rows: &[Row], marker: &str, now: Timestamp) -> Update {
    let description = Description::read(description);
    if rows.is_empty() && description.block().is_empty() {
        return Update::Unchanged;
    }
    let marked = || {
        let block = fit(rows, now, description.room().checked_sub(marker.len() + 1)?)?;
        Some(format!("{}{marker}\n{END}", block.strip_suffix(END)?))
    };
    let block = (!marker.is_empty()).then(marked).flatten();
    match block.or_else(|| fit(rows, now, description.room())) {
        None => Update::NoRoom,
        Some(block) if timeless(&block).eq(timeless(description.block())) => Update::Unchanged,
        Some(block) => Update::Write(description.with_block(&block)),
    }
}

/// A block's lines without the time. Their endings go too: GitHub's editor saves CRLF.
fn timeless(block: &str) -> impl Iterator<Item = &str> {
    block.lines().map(|line| match line.strip_prefix(TIME_LABEL) {
        Some(footer) => footer.split_once(' ').map_or(footer, |(_, rest)| rest),
        None => line,
    })
}

fn fit(rows: &[Row], now: Timestamp, room: usize) -> Option<String> {
    let mut layout =
        Layout { rows, now, reason_limit: None, lines: Vec::new(), folded: Vec::new() };
    for limit in [None].into_iter().chain(REASON_LIMITS.map(Some)) {
        layout.reason_limit = limit;
        layout.lines = rows.iter().map(|row| Some(line(row, limit))).collect();
        if let Some(block) = layout.within(room) {
            return Some(block);
        }
    }
    for status in FOLD_ORDER {
        layout.fold(status, room);
        if let Some(block) = layout.within(room) {
            return Some(block);
        }
    }
    None
}

struct Layout<'a> {
    rows: &'a [Row],
    now: Timestamp,
    reason_limit: Option<usize>,
    /// One for each row; `None` once it is folded.
    lines: Vec<Option<String>>,
    folded: Vec<(RowStatus, usize)>,
}

impl Layout<'_> {
    fn within(&self, room: usize) -> Option<String> {
        Some(self.block()).filter(|block| length(block) <= room)
    }

    /// Folds the oldest rows of a status, until the table fits or none is left.
    fn fold(&mut self, status: RowStatus, room: usize) {
        let total = self.count(status);
        if total == 0 {
            return;
        }
        self.folded.push((status, total));
        let mut excess = length(&self.block()).saturating_sub(room);
        let mut count = 0;
        for (row, line) in self.rows.iter().zip(&mut self.lines) {
            if row.status == status && excess > 0 {
                excess = excess.saturating_sub(line.take().map_or(0, |line| length(&line)));
                count += 1;
            }
        }
        self.folded.pop();
        self.folded.push((status, count));
    }

    fn count(&self, status: RowStatus) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    fn block(&self) -> String {
        let lines: String = self.lines.iter().flatten().map(String::as_str).collect();
        format!(
            "{START}\n---\n## Copilot Comment Tracking\n\n\
             | Status | Comment | Reason |\n|--------|---------|--------|\n\
             {lines}\n{}{}\n{END}",
            self.note(),
            self.footer(),
        )
    }

    fn note(&self) -> String {
        let Some(limit) = self.reason_limit else { return String::new() };
        let folded: String = (self.folded.iter())
            .map(|(status, count)| format!(" {status} rows folded: {count}."))
            .collect();
        format!(
            "_To fit the description, reasons are shortened to {limit} characters.{folded}_\n\n"
        )
    }

    fn footer(&self) -> String {
        let total = self.rows.len();
        let answered = total - self.count(RowStatus::Unresolved);
        let percent = (answered * 100).checked_div(total).unwrap_or(100);
        let counts: Vec<_> =
            RowStatus::iter().map(|it| format!("**{it}**: {}", self.count(it))).collect();
        let time = self.now.whole_seconds();
        format!(
            "{TIME_LABEL}{time} | **Coverage**: {answered}/{total} ({percent}%) | {}",
            counts.join(" | ")
        )
    }
}

fn line(row: &Row, reason_limit: Option<usize>) -> String {
    let reason = inert::cell(&shorten(&row.reason, reason_limit.unwrap_or(usize::MAX)));
    let Row { id, url, author, status, tally, .. } = row;
    let gap = if tally.is_empty() { "" } else { " " };
    format!("| {} {status} | [#{id}]({url}) by @{author} | {tally}{gap}{reason} |\n", status.icon())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: Timestamp = Timestamp::from_millis(1_767_268_800_250);

    fn row(id: u64, status: RowStatus, reason: &str) -> Row {
        let (url, author) = (format!("u{id}"), "reviewer".to_owned());
        Row { id: CommentId(id), url, author, status, tally: String::new(), reason: reason.into() }
    }

    fn written(description: &str, rows: &[Row]) -> String {
        match update(description, rows, "", NOON) {
            Update::Write(text) => text,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn draws_the_protocols_table_and_rounds_coverage_down() {
        let rows = [
            row(1, RowStatus::Fixed, "a | b\n<b>@team fixes #12 <!-- COPILOT_TRACKING_END -->"),
            row(2, RowStatus::Ignored, "No."),
            row(3, RowStatus::Unresolved, "None."),
        ];
        insta::assert_snapshot!(written("Intro", &rows).replace(inert::WORD_JOINER, "^"), @r"
        Intro

        <!-- COPILOT_TRACKING_START -->
        ---
        ## Copilot Comment Tracking

        | Status | Comment | Reason |
        |--------|---------|--------|
        | ✅ Fixed | [#1](u1) by @reviewer | a \| b &lt;b&gt;@^team fixes #^12 &lt;!-- COPILOT_TRACKING_END --&gt; |
        | ⏭️ Ignored | [#2](u2) by @reviewer | No. |
        | ❓ Unresolved | [#3](u3) by @reviewer | None. |

        **Last processed**: 2026-01-01T12:00:00Z | **Coverage**: 2/3 (66%) | **Fixed**: 1 | **Deferred**: 0 | **Ignored**: 1 | **Unresolved**: 1
        <!-- COPILOT_TRACKING_END -->
        ");
    }

    #[test]
    fn a_new_time_alone_is_no_reason_to_write() {
        let rows = [row(1, RowStatus::Fixed, "Done.")];
        let edited_on_the_web = written("Intro", &rows).replace('\n', "\r\n");
        assert_eq!(
            update(&edited_on_the_web, &rows, "", NOON + crate::time::DAY),
            Update::Unchanged
        );
    }

    #[test]
    fn reasons_shrink_before_rows_fold_and_the_footer_stays_true() {
        let table = |count: u64| {
            let status = |id| if id % 2 == 0 { RowStatus::Fixed } else { RowStatus::Ignored };
            let rows: Vec<_> =
                (0..count).map(|id| row(id, status(id), &"語 ".repeat(150))).collect();
            let text = written(&"x".repeat(5_000), &rows);
            assert!(length(&text) <= crate::text::BODY_LIMIT);
            assert!(text.contains(&format!("{count}/{count} (100%) | **Fixed**: {}", count / 2)));
            assert_eq!(update(&text, &rows, "", NOON), Update::Unchanged);
            text
        };
        assert!(!table(100).contains("shortened"));
        assert!(table(300).contains("shortened to 100 characters._"));

        let folded = table(800);
        let shown = folded.matches("| ⏭️ Ignored").count();
        assert_eq!(folded.matches("| ✅ Fixed").count(), 400);
        assert!(folded.contains(&format!("Ignored rows folded: {}._", 400 - shown)));
        assert!(table(2_000).contains("Ignored rows folded: 1000. Fixed rows folded"));
    }

    #[test]
    fn a_full_description_is_left_alone() {
        assert_eq!(
            update(&"x".repeat(65_400), &[row(1, RowStatus::Fixed, "")], "", NOON),
            Update::NoRoom
        );
    }
}
