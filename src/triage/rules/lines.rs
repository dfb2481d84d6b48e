//! Cuts a body into lines of prose, code and quotation, without its hidden comments.
//!
//! This goes by lines and not by a Markdown parser, because reports are full of unfenced logs
//! and unclosed fences, which a parser reads as the renderer does and not as the writer meant.

use super::evidence;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Prose,
    Code,
    Quoted,
}

/// A line that is not blank.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub style: Style,
    /// Whether a paragraph or a fenced block starts here.
    pub opens_block: bool,
}

pub fn lines(body: &str) -> Vec<Line<'_>> {
    let raw = || body.trim_start_matches('\u{feff}').split('\n').map(str::trim_end);
    let last_fence =
        raw().enumerate().filter(|(_, it)| it.contains("```") || it.contains("~~~")).last();
    let mut reader = Reader { opens_block: true, ..Reader::default() };
    for (index, text) in raw().enumerate() {
        // A fence that nothing closes ends at the form's next heading.
        if text.starts_with("### ") && last_fence.is_some_and(|(last, _)| last < index) {
            reader.fence = None;
        }
        match reader.fence {
            Some(fence) => reader.fenced(text, fence),
            None => reader.open(text),
        }
    }
    reader.lines
}

#[derive(Default)]
struct Reader<'a> {
    lines: Vec<Line<'a>>,
    fence: Option<&'a str>,
    in_comment: bool,
    opens_block: bool,
}

impl<'a> Reader<'a> {
    fn fenced(&mut self, text: &'a str, fence: &str) {
        let closes = text.ends_with(fence);
        self.push(if closes { text.trim_end_matches(['`', '~']) } else { text }, Style::Code);
        if closes {
            self.fence = None;
            self.opens_block = true;
        }
    }

    fn open(&mut self, mut text: &'a str) {
        if !self.in_comment {
            self.opens_block |= text.is_empty();
            if let Some((fence, info)) = opening_fence(text) {
                self.fence = Some(fence);
                self.opens_block = true;
                // Not a language's name, but the first line of the paste.
                return self.push(if info.trim().contains(' ') { info } else { "" }, Style::Code);
            }
        }
        loop {
            if self.in_comment {
                let Some((_, rest)) = text.split_once("-->") else { return };
                (text, self.in_comment) = (rest.trim_start(), false);
            }
            match text.split_once("<!--").filter(|(before, _)| before.matches('`').count() % 2 == 0)
            {
                Some((before, rest)) => {
                    self.unfenced(before.trim_end());
                    (text, self.in_comment) = (rest, true);
                }
                None => return self.unfenced(text),
            }
        }
    }

    fn unfenced(&mut self, text: &'a str) {
        let trimmed = text.trim_start();
        let previous = self.lines.last();
        let is_indented =
            (text.starts_with("    ") || text.starts_with('\t')) && list_item(trimmed).is_none();
        let follows_code = previous.is_some_and(|it| it.style == Style::Code);
        let follows_item = previous.is_some_and(|it| list_item(it.text).is_some());
        if looks_like_code(trimmed)
            || (is_indented && (follows_code || (self.opens_block && !follows_item)))
        {
            self.push(text, Style::Code);
        } else if trimmed.starts_with('>') {
            self.push(trimmed.trim_start_matches(['>', ' ']), Style::Quoted);
        } else if !is_attribution(trimmed) {
            self.push(trimmed, Style::Prose);
        }
    }

    fn push(&mut self, text: &'a str, style: Style) {
        if !text.trim().is_empty() {
            self.lines.push(Line {
                text,
                style,
                opens_block: std::mem::take(&mut self.opens_block),
            });
        }
    }
}

fn opening_fence(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let mark = ['`', '~'].into_iter().find(|&mark| text.starts_with(mark))?;
    let info = text.trim_start_matches(mark);
    let fence = text.strip_suffix(info)?;
    // A compiler underlines with tildes too.
    let is_underline = mark == '~' && (fence.len() > 4 || info.contains('^'));
    (fence.len() >= 3 && !info.contains(mark) && !is_underline).then_some((fence, info))
}

fn looks_like_code(text: &str) -> bool {
    const STARTS: &[&str] =
        &["$ ", ">>> ", "#include", "import ", "def ", "const ", "Traceback (", "```"];
    STARTS.iter().any(|start| text.starts_with(start))
        || text.ends_with(['{', '}'])
        || is_statement(text)
        || evidence::is_frame(text)
}

/// A call or an assignment: few words, much punctuation.
fn is_statement(text: &str) -> bool {
    let mut words = text.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    let is_name = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.:".contains(c))
    };
    let is_call = first.split_once('(').is_some_and(|(callee, _)| is_name(callee))
        && text.ends_with([')', ';', ',', '(']);
    is_call || text.ends_with(");") || (second == Some("=") && is_name(first))
}

/// The number (if it has one) and the text of a list item.
pub fn list_item(text: &str) -> Option<(Option<usize>, &str)> {
    if let Some(item) = ["- ", "* ", "+ ", "• "].iter().find_map(|bullet| text.strip_prefix(bullet))
    {
        return Some((None, item.trim_start()));
    }
    let text = text.trim_start_matches(['(', '#', 'Q', 'A', '*']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text.strip_suffix(rest)?.parse().ok().filter(|&number| number < 100)?;
    let item =
        [".)", ".", ")", ":", " -", "、", "）"].iter().find_map(|mark| rest.strip_prefix(mark))?;
    // `1.2.3` is a version.
    (!item.starts_with(|c: char| c.is_ascii_digit())).then(|| {
        (
            Some(number),
            item.strip_prefix("**").filter(|it| it.starts_with(' ')).unwrap_or(item).trim_start(),
        )
    })
}

/// What stands between backticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// Whether a task list item is ticked, and its text.
pub fn checkbox(text: &str) -> Option<(bool, &str)> {
    let item = list_item(text).map_or(text, |(_, item)| item).strip_prefix('[')?;
    let (mark, label) = item.split_once(']').filter(|(_, label)| !label.starts_with('('))?;
    matches!(mark.trim(), "" | "x" | "X").then(|| (!mark.trim().is_empty(), label.trim()))
}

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
fn is_attribution(line: &str) -> bool {
    const VERBS: &[&str] = &[
        "wrote",
        "schrieb",
        "a écrit",
        "escribió",
        "escreveu",
        "ha scritto",
        "schreef",
        "写道",
        "пишет",
    ];
    const STARTS: &[&str] = &["On ", "Am ", "Le ", "El ", "Em ", "Il ", "Op ", "在"];
    let has_date =
        || line.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count() >= 2;
    line.ends_with([':', '：'])
        && STARTS.iter().any(|start| line.starts_with(start))
        && VERBS.iter().any(|verb| line.contains(verb))
        && !line.contains(" I wrote")
        && (has_date() || line.contains([',', '@', '<']))
}

/// The text without HTML tags, Markdown images and bold marks.
pub fn without_markup(text: &str) -> String {
    const TAGS: &[&str] = &[
        "a", "b", "br", "code", "details", "div", "em", "hr", "i", "img", "kbd", "li", "p", "pre",
        "span", "strong", "sub", "summary", "sup", "ul", "video",
    ];
    let mut pieces = text.split('<');
    let mut untagged = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches('/').split([' ', '>', '/']).next().unwrap_or_default();
        match piece.split_once('>').filter(|_| TAGS.contains(&name)) {
            Some((_, rest)) => untagged.push_str(rest),
            None => untagged.extend(["<", piece]),
        }
    }
    let mut pieces = untagged.split("![");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("](").and_then(|(_, rest)| rest.split_once(')')) {
            Some((_, rest)) => plain.push_str(rest),
            None => plain.extend(["![", piece]),
        }
    }
    plain.replace("**", "").trim().to_owned()
}
