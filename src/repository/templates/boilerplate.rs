//! Tells a template's words from the reporter's.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::repository::taxonomy::Field;
use crate::text::lines::{Line, Style, lines};
use crate::text::markup::{item_text, without_markup};
use crate::text::phrases::template::{DODGES, MATERIALS, ORDERS, STOCK_TEXT, STOCK_VALUES};
use crate::text::words::{Words, fold};
use crate::text::{attachments, prefix};

/// Lines are compared by their opening, which keeps the set small.
const MAX_LINE_BYTES: usize = 200;

/// What a repository's templates put into a new issue.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Boilerplate {
    lines: BTreeSet<String>,
    /// Labels that only their form explains: by an `id`, or as a field of the repository's own.
    pub labels: BTreeMap<String, Field>,
}

impl Boilerplate {
    pub fn learn(&mut self, text: &str) {
        self.lines.extend(lines(text).iter().map(|it| key(it.text)).filter(|it| !it.is_empty()));
    }

    /// Whether a line is a template's, untouched.
    pub fn has(&self, line: &str) -> bool {
        !self.lines.is_empty() && !line.contains("](") && self.lines.contains(&key(line))
    }

    pub fn field_labelled(&self, label: &str) -> Option<Field> {
        self.labels.get(&key(label)).copied()
    }
}

/// The form in which lines and labels are compared.
pub fn key(line: &str) -> String {
    fold(prefix(line.trim(), MAX_LINE_BYTES))
}

/// Whether a line holds nothing that the reporter wrote.
pub fn is_blank(line: Line) -> bool {
    if attachments::in_line(line.text).next().is_some() {
        return false;
    }
    // Steps that were left as `1. 2. 3.` are numbers and nothing else.
    let is_numbering = line.text.split_whitespace().all(|word| item_text(word).is_empty());
    let text = without_markup(item_text(line.text));
    let is_example = ["(e.g", "e.g.", "[eg", "[for example"].iter().any(|it| text.starts_with(it))
        || (text.contains("[e.g") && text.ends_with(']'));
    let is_emoji_code = text.starts_with(':') && text.ends_with(':') && !text.contains(' ');
    // A form puts a fence around whatever is typed into a field for logs.
    let is_dodge = line.opens_block && text.len() < 20 && DODGES.lists(&fold(&text));
    if is_numbering
        || (line.style == Style::Code
            && (is_dodge || (line.opens_block && matches!(&*text, "-" | "." | "..."))))
        || (line.style != Style::Code
            && (is_example || is_emoji_code || !text.contains(char::is_alphanumeric)))
    {
        return true;
    }
    let opening = fold(prefix(&text, 120));
    let could_be_stock = [
        "a c", "if ", "add", "steps", "tell", "please", "describe", "your", "click", "include",
        "provide",
    ];
    let is_stock =
        |words: Words| words.has(STOCK_TEXT) || (words.has(ORDERS) && words.has(MATERIALS));
    (!text.contains("://") && STOCK_VALUES.lists(&opening))
        || (could_be_stock.iter().any(|it| opening.starts_with(it))
            && is_stock(Words::index(opening)))
}
