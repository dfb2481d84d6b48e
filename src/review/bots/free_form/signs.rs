//! The signs of a finding in free text: a severity, a place in the code, and a heading's purpose.

use super::sections::{after_bullet, after_number};
use crate::review::bots::reading::badge_severity;
use crate::review::markup::inline;
use crate::review::markup::place::{self, FileLines};
use crate::review::wording::Remark;
use crate::review::{FindingSeverity, Lines};
use crate::text::phrases::review as phrases;

/// A longer heading is a finding's title, whatever words it has.
const MAX_GROUP_WORDS: usize = 8;
const MAX_ASIDE_WORDS: usize = 5;
/// Without lines or a folder, only these tell a file from `object.method`.
const EXTENSIONS: &str = "c cc cpp cs css go h html java js json jsx kt md php py rb rs sh sql \
    swift toml ts tsx vue xml yaml yml";

/// What stands under a heading.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Unknown,
    Findings,
    /// Praise, or an account of the change.
    Aside,
    /// What the bot says in every comment.
    Noise,
}

/// A heading or a list item's first line, without its marks and number.
pub fn bare(line: &str) -> String {
    let label =
        inline::label(&inline::visible(after_bullet(line).unwrap_or(line))).replace("**", "");
    let words = label.trim_start_matches(|c: char| !c.is_alphanumeric() && !"`[(".contains(c));
    after_number(words).unwrap_or(words).trim().to_owned()
}

pub fn is_numbered(heading: &str) -> bool {
    after_number(inline::words(&inline::label(heading))).is_some()
}

/// Whether the bot has ticked it off.
pub fn is_ticked(line: &str) -> bool {
    let line = after_bullet(line).unwrap_or(line).trim_start_matches(['#', '*', ' ']);
    ["✅", "✓", "✔", "[x]", "[X]", "~~"].iter().any(|tick| line.starts_with(tick))
}

/// Such as "**Status:** Passed", in the block of one check.
pub fn says_passed(line: &str) -> bool {
    let text = bare(line).to_lowercase();
    text.split_once(':')
        .is_some_and(|(_, value)| matches!(inline::words(value), "passed" | "pass" | "ok"))
}

pub fn purpose(heading: &str) -> Purpose {
    let remark = Remark::new(&bare(heading));
    let words = bare(heading).split(" (").next().unwrap_or_default().split(' ').count();
    let is_short = words <= MAX_GROUP_WORDS;
    if remark.has(phrases::NOISE_HEADINGS) {
        Purpose::Noise
    } else if remark.has(phrases::SETTLED) && is_short {
        Purpose::Aside
    } else if remark.has(phrases::FINDING_HEADINGS) && is_short {
        Purpose::Findings
    } else if is_ticked(heading)
        || remark.has(phrases::ASIDE_HEADINGS)
            && (words <= MAX_ASIDE_WORDS || bare(heading).starts_with("Reviewed"))
            && !remark.names_a_fault()
    {
        Purpose::Aside
    } else {
        Purpose::Unknown
    }
}

/// A severity that labels a line: `[High] …`, `Minor: …`, `… (critical)`, `Severity: low`, or a badge.
pub fn severity(line: &str) -> Option<FindingSeverity> {
    let text = bare(line).to_lowercase().replace(" - ", "|");
    let fields = text.split(['[', ']', '(', ')', ':', '|', '—', '–', '·']);
    let mut labels = fields.filter_map(|field| {
        let words = field.split(|c: char| !c.is_alphanumeric() && c != '-');
        let is_filler = |word: &&str| {
            matches!(
                *word,
                "" | "severity" | "priority" | "risk" | "bug" | "bugs" | "issue" | "issues"
            )
        };
        let mut words = words.filter(|word| !is_filler(word));
        words.next().filter(|_| words.next().is_none()).and_then(severity_word)
    });
    labels.next().or_else(|| badge_severity(line))
}

fn severity_word(word: &str) -> Option<FindingSeverity> {
    FindingSeverity::parse(word).or(match word {
        "blocker" | "blocking" => Some(FindingSeverity::Critical),
        "important" => Some(FindingSeverity::Major),
        "moderate" | "non-blocking" | "advisory" => Some(FindingSeverity::Minor),
        "nit" | "nits" | "nitpick" | "nitpicks" => Some(FindingSeverity::Trivial),
        _ => None,
    })
}

/// The first file that a line names, with its lines: `a.rs:4-7`, `a.rs#L4`, `a.rs, line 4`,
/// `a.rs [4-7]`, or a link to the source.
pub fn place_in(line: &str) -> Option<FileLines<'static>> {
    let is_gap = |c: char| c.is_whitespace() || "`*()[]<>,|\"'".contains(c);
    let words = line.split(is_gap).map(|word| word.trim_end_matches(['.', ':', ';']));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let places = words.iter().enumerate().filter_map(|(at, word)| {
        let FileLines { file, lines } = match word.contains("://") {
            true => place::blob_link(word)?,
            false => place::path_and_lines(without_column(word))?,
        };
        let lines = lines.or_else(|| lines_in(&words[at + 1..]));
        is_file(&file, lines.is_some()).then(|| FileLines { file: file.into_owned().into(), lines })
    });
    places.min_by_key(|place| place.lines.is_none())
}

/// A linter writes `a.rs:4:17`.
fn without_column(word: &str) -> &str {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let has_line = |rest: &str| rest.rsplit_once(':').is_some_and(|(_, line)| is_number(line));
    let split = word.rsplit_once(':').filter(|(rest, column)| is_number(column) && has_line(rest));
    split.map_or(word, |(rest, _)| rest)
}

/// Whether a line opens with a place or a severity, as the entries of a list without bullets do.
pub fn opens_an_entry(line: &str) -> bool {
    let text = bare(line);
    let first = text.split(' ').next().unwrap_or_default();
    let is_label = first.starts_with('[') || first.ends_with(':');
    first.len() < text.len()
        && (is_label && severity(first).is_some()
            || place_in(first).is_some_and(|it| it.lines.is_some()))
}

fn lines_in(following: &[&str]) -> Option<Lines> {
    let is_label = |word: &str| matches!(&*word.to_ascii_lowercase(), "line" | "lines");
    match following {
        ["at" | "on" | "around", label, lines, ..] | [label, lines, ..] if is_label(label) => {
            Lines::parse(lines)
        }
        [lines, ..] if lines.contains('-') || lines.starts_with('L') => Lines::parse(lines),
        _ => None,
    }
}

fn is_file(path: &str, has_lines: bool) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_host = matches!(extension, "com" | "org" | "net" | "io");
    let is_plausible = extension.starts_with(|c: char| c.is_ascii_lowercase())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !is_host;
    is_plausible && (has_lines || path.contains('/'))
        || EXTENSIONS.split(' ').any(|known| known == extension)
        || has_lines && name.ends_with("file")
}
