//! Cuts documentation into sections, and decides whether one answers a question.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::troubleshooting::{coverage, is_about_problems};
use crate::text::sentences::sentences;
use crate::text::terms::{Frequencies, is_stop_word, terms};
use crate::text::{prefix, shorten};

/// The longest passage that a comment quotes. A longer section is indexed in several pieces.
pub const MAX_PASSAGE_BYTES: usize = 900;

const MAX_HEADING_CHARS: usize = 120;
const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdx", "rst", "adoc", "txt"];
/// The share of a question, by the rarity of its terms, that an answer must speak of.
const MIN_COVERAGE: f64 = 0.6;
/// The likeness by meaning at which a section is offered whatever its words.
const MIN_SURE_MEANING: f64 = 0.5;
/// Words that frame a question without being its subject, as terms.
const FRAMING: [&str; 10] =
    ["question", "help", "possibl", "way", "want", "need", "know", "anyon", "use", "get"];

/// A piece of a page under one heading.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DocSection {
    pub heading: String,
    pub text: String,
    /// The line, counted from 1, on which `text` starts.
    pub line: usize,
    /// Whether its heading, or one above that, says that it is about problems.
    pub is_troubleshooting: bool,
}

/// Whether `path` is a page under one of the configured `roots`, each a file or a folder. A
/// configured README stands for a README of any extension.
pub fn is_page(path: &str, roots: &[String]) -> bool {
    let path = path.to_ascii_lowercase();
    let Some((stem, extension)) = path.rsplit_once('.') else { return false };
    EXTENSIONS.contains(&extension)
        && roots.iter().any(|root| {
            let root = root.trim_start_matches("./").trim_matches('/').to_ascii_lowercase();
            let is_under = path.strip_prefix(&root).is_some_and(|rest| rest.starts_with('/'));
            path == root || is_under || stem == "readme" && root == "readme.md"
        })
}

/// The sections of a Markdown page. Underlined headings make reStructuredText work too.
pub fn sections(page: &str) -> Vec<DocSection> {
    let page = page.replace("\r\n", "\n");
    let mut cutter = Cutter { page: &page, ..Cutter::default() };
    let mut depth = 0_usize;
    let mut in_heading = false;
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(&page, options).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                match tag {
                    _ if depth > 0 => {}
                    Tag::Heading { .. } => {
                        cutter.cut();
                        cutter.heading.clear();
                        in_heading = true;
                    }
                    Tag::HtmlBlock | Tag::MetadataBlock(_) => cutter.cut(),
                    _ => cutter.add(range),
                }
                depth += 1;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                if let TagEnd::Heading(level) = tag
                    && std::mem::take(&mut in_heading)
                {
                    cutter.end_heading(level);
                }
            }
            Event::Text(text) | Event::Code(text) if in_heading => cutter.heading.push_str(&text),
            _ => {}
        }
    }
    cutter.cut();
    cutter.sections
}

/// The terms that say what a question is about.
pub fn subject_terms(question: &str) -> BTreeSet<String> {
    terms(question).into_iter().filter(|term| !FRAMING.contains(&term.as_str())).collect()
}

/// A section that the index proposes.
#[derive(Debug, Clone)]
pub struct ProposedSection {
    pub id: u32,
    pub path: String,
    pub section: DocSection,
    pub by_meaning: Option<f64>,
}

/// The section to offer with no model for a question about `subject`. `proposed` is in the order
/// of BM25.
pub fn best_answer(
    mut proposed: Vec<ProposedSection>,
    subject: &BTreeSet<String>,
    frequencies: &Frequencies,
) -> Option<ProposedSection> {
    let by_meaning = |it: &ProposedSection| it.by_meaning.unwrap_or(0.0);
    proposed.sort_by(|a, b| by_meaning(b).total_cmp(&by_meaning(a)));
    let covering = proposed.iter().find(|it| answers(&it.section, subject, frequencies));
    covering.or(proposed.first().filter(|it| by_meaning(it) >= MIN_SURE_MEANING)).cloned()
}

/// What an issue asks, from its `opening`. A title that is no question names only a topic, and
/// the first line of the body says what about it.
pub fn question(opening: &str) -> String {
    let mut lines = opening.lines();
    let title = lines.next().unwrap_or_default();
    let first_word = title.split([' ', '\'']).next().unwrap_or_default().to_lowercase();
    if title.contains(['?', '？']) || is_stop_word(&first_word) {
        return title.to_owned();
    }
    format!("{title} {}", sentences(lines.next().unwrap_or_default()).next().unwrap_or_default())
}

/// Whether `section` speaks of enough of `subject` to be offered as the answer. One shared word
/// is enough only when it is the whole question and the whole heading.
fn answers(section: &DocSection, subject: &BTreeSet<String>, frequencies: &Frequencies) -> bool {
    let heading = subject_terms(&section.heading);
    let held: BTreeSet<String> = terms(&section.text).into_iter().chain(heading.clone()).collect();
    match subject.intersection(&held).count() {
        0 => false,
        1 => heading == *subject,
        _ => {
            // A heading names the topic. What is asked beyond that, the text must speak of.
            let beyond: BTreeSet<String> = subject.difference(&heading).cloned().collect();
            coverage(subject, &held, frequencies) >= MIN_COVERAGE
                && (beyond.is_empty() || !beyond.is_disjoint(&held))
        }
    }
}

/// Gathers a page's blocks into sections of a quotable size.
#[derive(Default)]
struct Cutter<'a> {
    page: &'a str,
    heading: String,
    /// The level of the heading about problems that the cutter is under.
    troubleshooting: Option<HeadingLevel>,
    open: Option<std::ops::Range<usize>>,
    /// An offset, and the line breaks before it.
    counted: (usize, usize),
    sections: Vec<DocSection>,
}

impl Cutter<'_> {
    fn end_heading(&mut self, level: HeadingLevel) {
        let above = self.troubleshooting.filter(|above| *above < level);
        self.troubleshooting = above.or(is_about_problems(&self.heading).then_some(level));
    }

    /// Adds a block, whole if it fits a passage and else line by line.
    fn add(&mut self, block: std::ops::Range<usize>) {
        if block.len() <= MAX_PASSAGE_BYTES {
            return self.extend(block);
        }
        let mut start = block.start;
        for line in self.page.get(block).unwrap_or_default().split_inclusive('\n') {
            self.extend(start..start + line.len());
            start += line.len();
        }
    }

    fn extend(&mut self, piece: std::ops::Range<usize>) {
        if self
            .open
            .as_ref()
            .is_some_and(|open| piece.end.saturating_sub(open.start) > MAX_PASSAGE_BYTES)
        {
            self.cut();
        }
        self.open.get_or_insert(piece.clone()).end = piece.end;
    }

    fn cut(&mut self) {
        let Some(open) = self.open.take() else { return };
        let skipped = self.page.get(self.counted.0..open.start).unwrap_or_default();
        self.counted = (open.start, self.counted.1 + skipped.matches('\n').count());
        let text = self.page.get(open).unwrap_or_default().trim_end();
        self.sections.push(DocSection {
            heading: shorten(&self.heading, MAX_HEADING_CHARS).into_owned(),
            text: prefix(text, MAX_PASSAGE_BYTES).to_owned(),
            line: self.counted.1 + 1,
            is_troubleshooting: self.troubleshooting.is_some(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "---\ntitle: Guide\n---\n# Guide\n\n## Changing the `port`\n\n\
        The server listens on 8080.\n\n```sh\n# not a heading\nserve --port 9000\n```\n\n\
        <!-- hidden -->\n\nLogging\n-------\n\nLogs go to standard error.\n";

    #[test]
    fn a_page_is_cut_at_its_headings() {
        let found = sections(PAGE);
        let outline: Vec<_> = found.iter().map(|part| (part.heading.as_str(), part.line)).collect();
        assert_eq!(outline, [("Changing the port", 8), ("Logging", 20)]);
        assert!(found[0].text.ends_with("serve --port 9000\n```"));
        assert_eq!(sections(&PAGE.replace('\n', "\r\n")), found);
    }

    #[test]
    fn troubleshooting_reaches_to_the_next_heading_of_its_level() {
        let found = sections("## Use\na\n## Known issues\nb\n### Blank window\nc\n## Licence\nd");
        let marks: Vec<_> = found.iter().map(|part| part.is_troubleshooting).collect();
        assert_eq!(marks, [false, true, true, false]);
    }

    #[test]
    fn a_long_section_is_indexed_to_its_end() {
        let found =
            sections(&format!("# Options\n{}- the last one\n", "- an option é\n".repeat(300)));
        assert!(found.iter().all(|part| part.text.len() <= MAX_PASSAGE_BYTES));
        assert!(found.last().unwrap().text.ends_with("the last one"));
    }

    #[test]
    fn a_section_answers_only_what_it_covers() {
        let answering = |opening: &str| -> Vec<String> {
            let subject = subject_terms(&question(opening));
            let found = sections(PAGE).into_iter();
            let found = found.filter(|part| answers(part, &subject, &Frequencies::default()));
            found.map(|part| part.heading).collect()
        };
        assert_eq!(
            answering("Question: is it possible to change the server's port?"),
            ["Changing the port"]
        );
        assert_eq!(answering("How do I use logging?"), ["Logging"]);
        assert_eq!(
            answering("Does the server support TLS client certificates on that port?"),
            [""; 0]
        );
        for beside_the_point in
            ["Server?", "Changing the port hangs", "Changing the port\nMine hangs."]
        {
            assert_eq!(answering(beside_the_point), [""; 0], "{beside_the_point}");
        }
    }

    #[test]
    fn pages_are_text_files_under_a_root() {
        let roots = ["README.md".to_owned(), "docs/".to_owned()];
        for path in ["Readme.rst", "docs/guide/intro.md"] {
            assert!(is_page(path, &roots), "{path}");
        }
        for path in ["docs/logo.png", "docs-old/intro.md", "vendor/README.md"] {
            assert!(!is_page(path, &roots), "{path}");
        }
    }
}
