//! Claude, and every bot whose markup we do not know: free Markdown, in which a finding is a
//! heading, a list item or a paragraph.

mod recap;
mod sections;
mod signs;

use std::ops::Range;

use self::sections::{Block, BlockKind, HeadedText};
use self::signs::Purpose;
use super::reading::{BodyReading, Bot, ReadFinding};
use crate::review::markup::place::FileLines;
use crate::review::markup::{Fences, FindingText, Markup, Scanned, inline, role_of, scan};
use crate::review::wording::{Remark, remarks_in};
use crate::review::{FindingSeverity, FindingStatus, ReviewSection};
use crate::text::phrases::review as phrases;
use crate::text::shorten;

const MAX_TITLE_CHARS: usize = 200;
/// GitHub's limit on a comment, in the widest characters. A longer body is one finding.
const MAX_BODY_BYTES: usize = 4 * 65_536;

pub struct FreeForm;

impl Bot for FreeForm {
    fn inline(&self, body: &str) -> ReadFinding {
        let mut prose = FindingText::read(&scan(body, Fences::Trust), 0, role_of);
        let severity = prose.lines().next().and_then(signs::severity);
        let is_addressed =
            prose.lines().next_back().is_some_and(|it| it.starts_with("✅ Addressed in "));
        let status = if is_addressed { FindingStatus::Addressed } else { FindingStatus::Open };
        prose.drop_lines(|line| line.starts_with("✅ Addressed in "));
        ReadFinding { severity, status, ..ReadFinding::from_prose(prose) }
    }

    fn review(&self, body: &str) -> BodyReading {
        BodyReading { drafts: read(body, ReviewSection::ReviewBody), ..BodyReading::default() }
    }

    fn issue_comment(&self, body: &str) -> BodyReading {
        BodyReading { drafts: read(body, ReviewSection::IssueComment), ..BodyReading::default() }
    }
}

/// Several findings, each of the section `Listed`; or the whole body as one, of the section `whole`.
fn read(body: &str, whole: ReviewSection) -> Vec<ReadFinding> {
    let body = without_claudes_header(body);
    let mut all = FreeForm.inline(body).under(whole);
    if body.len() > MAX_BODY_BYTES {
        return vec![all];
    }
    // Posted through a shell, a body can arrive with its backticks still escaped.
    let body = if body.contains("\\`\\`\\`") { body.replace("\\`", "`") } else { body.to_owned() };
    let body = sections::without_table_tags(&body);
    let tokens = scan(&body, Fences::Trust);
    let mut walk =
        Walk { tokens: &tokens, found: Vec::new(), asides: Vec::new(), has_doubt: false };
    walk.section(&HeadedText::of(&tokens), Context { purpose: Purpose::Unknown, severity: None });
    if walk.found.len() > 1 {
        walk.found.sort_by_key(|(start, _)| *start);
        let mut found: Vec<_> = walk.found.into_iter().map(|(_, finding)| finding).collect();
        recap::fold(&mut found);
        return found.into_iter().chain(walk.asides).collect();
    }
    match walk.found.pop() {
        Some((_, only)) => {
            all = ReadFinding { instructions: all.instructions, ..only }.under(whole)
        }
        None if walk.has_doubt && !walk.is_notice() => {}
        None => all.status = FindingStatus::Informational,
    }
    vec![all]
}

/// Claude's action opens with "Claude finished @user's task", a link to its job, and a rule.
fn without_claudes_header(body: &str) -> &str {
    let (first, rest) = body.trim_start().split_once('\n').unwrap_or((body, ""));
    let has_header = first.trim_start_matches('*').starts_with("Claude finished");
    if has_header && rest.contains(char::is_alphanumeric) { rest } else { body }
}

/// What the headings above say of a piece of text.
#[derive(Debug, Clone, Copy)]
struct Context {
    purpose: Purpose,
    severity: Option<FindingSeverity>,
}

struct Walk<'t, 'a> {
    tokens: &'t Scanned<'a>,
    /// Each with its first token.
    found: Vec<(usize, ReadFinding)>,
    asides: Vec<ReadFinding>,
    /// Some text is neither a finding nor plainly none.
    has_doubt: bool,
}

impl<'t, 'a> Walk<'t, 'a> {
    fn section(&mut self, section: &HeadedText<'_>, outer: Context) {
        let heading = section.heading;
        let is_passed = || {
            section.is_collapsed()
                && self.lines(section.tokens.clone()).take(3).any(signs::says_passed)
        };
        let own = if is_passed() { Purpose::Aside } else { purpose_of(section) };
        let context = Context {
            purpose: if own == Purpose::Unknown { outer.purpose } else { own },
            severity: signs::severity(heading).or(outer.severity),
        };
        if own == Purpose::Noise {
            return;
        }
        if own == Purpose::Unknown && self.is_one_finding(section, outer.purpose) {
            return self.add(heading, section.tokens.clone(), context);
        }
        if own == Purpose::Aside && outer.purpose != Purpose::Aside {
            let aside = self.draft(heading, section.tokens.clone());
            self.asides.push(aside.under(ReviewSection::Additional));
        }
        // What a bot has both set aside and folded away, it does not mean to raise.
        if own == Purpose::Aside
            && section.is_collapsed()
            && !signs::bare(heading).to_lowercase().contains("summary")
        {
            return;
        }
        let is_bare =
            section.children.is_empty() && self.lines(section.tokens.clone()).count() == 0;
        if is_bare && context.purpose != Purpose::Aside && raises(&remarks_in(heading)) {
            return self.add(heading, section.tokens.clone(), context);
        }
        self.blocks(section, context);
        for child in &section.children {
            self.section(child, context);
        }
    }

    /// Whether a heading is a finding's title, and not the name of a group.
    fn is_one_finding(&self, section: &HeadedText<'_>, outer: Purpose) -> bool {
        let heading = section.heading;
        let is_placed = |line: &str| signs::place_in(line).is_some_and(|it| it.lines.is_some());
        let is_title =
            |it: &HeadedText<'_>| signs::is_numbered(it.heading) || is_placed(it.heading);
        let is_labelled = is_labelled_title(heading);
        if heading.is_empty()
            || outer == Purpose::Aside && !is_labelled
            || section.children.iter().any(|it| is_title(it) || is_labelled_title(it.heading))
        {
            return false;
        }
        let lines = || self.lines(section.tokens.clone());
        let said = || self.remarks(section.tokens.clone());
        if is_title(section) || is_labelled {
            let is_praise = || lines().chain([heading]).any(|it| it.contains(['✅', '✓']));
            return outer == Purpose::Findings || is_labelled || raises(&said()) || !is_praise();
        }
        let blocks = section.blocks(self.tokens, signs::opens_an_entry);
        let items = blocks.iter().filter(|it| it.kind != BlockKind::Paragraph).count();
        let has_code = || self.prose(section.tokens.clone()).has_code();
        let is_leaf = section.children.iter().all(HeadedText::is_collapsed);
        match section.is_collapsed() {
            true => items < 2 && (has_code() || lines().any(is_placed)),
            false => items == 0 && is_leaf && outer == Purpose::Findings && !is_all_clear(&said()),
        }
    }

    fn blocks(&mut self, section: &HeadedText<'_>, outer: Context) {
        let blocks = section.blocks(self.tokens, signs::opens_an_entry);
        let is_item = |block: &Block| block.kind == BlockKind::ListItem;
        let mut runs = blocks.chunk_by(|a, b| is_item(a) && is_item(b)).peekable();
        let mut list = outer;
        // The finding that a paragraph with no sign of its own goes on from.
        let mut open: Option<(Range<usize>, Context)> = None;
        while let Some(run @ [block, ..]) = runs.next() {
            if is_item(block) {
                self.close(open.take());
                open = self.list(run, std::mem::replace(&mut list, outer));
                continue;
            }
            let first = self.first_line(block);
            let leads_on = runs.peek().is_some_and(|next| next.iter().all(is_item))
                || block.tokens.len() == 1 && !section.children.is_empty();
            let introduces = first.trim_end_matches('*').ends_with(':') && leads_on;
            if introduces {
                list = introduced(first, outer);
            }
            let is_finding = match introduces {
                true => {
                    outer.purpose != Purpose::Aside
                        && remarks_in(first).iter().any(Remark::names_a_fault)
                }
                false => self.is_finding(block, outer.purpose),
            };
            let is_link = first.starts_with("http") && !first.contains(' ');
            let has_sign =
                signs::severity(first).is_some() || signs::place_in(first).is_some() && !is_link;
            match &mut open {
                Some((tokens, _))
                    if block.kind == BlockKind::Paragraph && !(is_finding && has_sign) =>
                {
                    tokens.end = block.tokens.end;
                }
                _ => self.close(std::mem::replace(
                    &mut open,
                    is_finding.then(|| (block.tokens.clone(), outer)),
                )),
            }
        }
        self.close(open);
    }

    /// Adds a list's findings, but gives back its last item if that is one, since text may follow.
    fn list(&mut self, items: &[Block], context: Context) -> Option<(Range<usize>, Context)> {
        let mut judge =
            |purpose| items.iter().map(|it| self.is_finding(it, purpose)).collect::<Vec<_>>();
        let mut verdicts = judge(context.purpose);
        // In a list that is mostly findings, so is an item with no sign of its own.
        let is_mostly_findings = 2 * verdicts.iter().filter(|&&it| it).count() >= items.len();
        if context.purpose == Purpose::Unknown && is_mostly_findings {
            verdicts = judge(Purpose::Findings);
        }
        let mut open = None;
        for (item, is_finding) in items.iter().zip(verdicts) {
            self.close(std::mem::replace(
                &mut open,
                is_finding.then(|| (item.tokens.clone(), context)),
            ));
        }
        open
    }

    fn close(&mut self, open: Option<(Range<usize>, Context)>) {
        if let Some((tokens, context)) = open {
            self.add("", tokens, context);
        }
    }

    fn first_line(&self, block: &Block) -> &'a str {
        self.lines(block.tokens.clone()).next().unwrap_or_default()
    }

    fn is_finding(&mut self, block: &Block, purpose: Purpose) -> bool {
        let first = self.first_line(block);
        let said = self.remarks(block.tokens.clone());
        let has_place = signs::place_in(first).is_some_and(|it| it.lines.is_some());
        let is_labelled = is_labelled_title(first) && !is_all_clear(&said);
        let is_item = block.kind == BlockKind::ListItem;
        // Such as "High" or "Possible issue", beside the finding in a table.
        let is_cell = || {
            let text = signs::bare(first);
            let is_short = text.is_ascii() && text.split_whitespace().count() < 3;
            is_short && block.tokens.len() == 1 && signs::place_in(first).is_none()
        };
        match purpose {
            _ if signs::is_ticked(first) && !said.iter().any(Remark::dissents) => false,
            _ if block.kind == BlockKind::TableRow => {
                has_place && purpose != Purpose::Aside
                    || is_labelled && signs::place_in(first).is_some()
            }
            _ if is_labelled || said.iter().any(Remark::blocks) => true,
            Purpose::Noise => false,
            Purpose::Aside => said.iter().filter(|it| !it.is_service_talk()).any(|it| {
                it.dissents() && it.raises() || it.requests() && it.names_a_fault() || it.is_grave()
            }),
            Purpose::Findings if is_item => !is_all_clear(&said),
            Purpose::Findings if is_cell() && !raises(&said) => false,
            Purpose::Findings => !said.iter().all(is_plainly_nothing),
            // An open box with no more to it is the bot's own list of what to do.
            Purpose::Unknown if first.starts_with("- [ ]") && !has_place => false,
            Purpose::Unknown => {
                self.has_doubt |= said.iter().any(|it| !is_plainly_nothing(it));
                raises(&said) || has_place && (is_item || !said.iter().any(Remark::concedes))
            }
        }
    }

    /// Whether the body opens with the bot speaking of itself, or says anywhere that all is well.
    fn is_notice(&self) -> bool {
        let said = self.remarks(0..self.tokens.len());
        let opens_a_review =
            |it: &Remark| it.text.to_lowercase().contains("review") && !it.has(phrases::NOTICES);
        said.first().is_none_or(|first| first.is_service_talk() && !opens_a_review(first))
            || said.iter().any(|it| it.has(phrases::SETTLED) || it.is_courtesy() && it.concedes())
                && !said.iter().any(Remark::dissents)
    }

    fn add(&mut self, heading: &str, tokens: Range<usize>, context: Context) {
        let lines = || [heading].into_iter().chain(self.lines(tokens.clone()));
        let places = lines().filter_map(signs::place_in);
        let place = places.min_by_key(|it| it.lines.is_none());
        let FileLines { file, lines: at } =
            place.unwrap_or(FileLines { file: "".into(), lines: None });
        let severity = lines().take(3).find_map(signs::severity).or(context.severity);
        let draft = self.draft(heading, tokens.clone()).under(ReviewSection::Listed);
        let finding = ReadFinding { file: file.into_owned(), lines: at, severity, ..draft };
        self.found.push((tokens.start, finding));
    }

    fn draft(&self, heading: &str, tokens: Range<usize>) -> ReadFinding {
        let first = || self.lines(tokens.clone()).next().unwrap_or_default();
        let line = heading.lines().next().unwrap_or_else(first);
        let title = signs::bare(line.trim_matches(['|', ' ']));
        let title = shorten(inline::first_sentence(&title), MAX_TITLE_CHARS).into_owned();
        let mut draft = ReadFinding::titled(Some(title), &self.prose(tokens));
        // A summary can hold the whole explanation.
        let whole_heading = signs::bare(heading);
        if whole_heading.len() > draft.title.len() {
            draft.instructions.insert_str(0, &(whole_heading + "\n\n"));
        }
        draft
    }

    fn prose(&self, tokens: Range<usize>) -> FindingText<'a> {
        FindingText::read(&self.tokens[tokens], 0, role_of)
    }

    fn lines(&self, tokens: Range<usize>) -> impl Iterator<Item = &'a str> + use<'t, 'a> {
        let lines = self.tokens[tokens].iter().filter_map(|(_, token)| Markup::text(token));
        // A box with a hidden comment is a button.
        let is_button = |line: &str| line.starts_with("- [") && line.contains("<!--");
        lines.filter(move |line| {
            !inline::is_rule(line) && !line.starts_with("[!") && !is_button(line)
        })
    }

    fn remarks(&self, tokens: Range<usize>) -> Vec<Remark> {
        self.lines(tokens).flat_map(|line| remarks_in(&signs::bare(line))).collect()
    }
}

/// A numbered or labelled heading is a title, even one such as "1. The summary is wrong", unless
/// it is ticked off.
fn purpose_of(section: &HeadedText<'_>) -> Purpose {
    let heading = section.heading;
    let is_title = signs::is_numbered(heading)
        || is_labelled_title(heading)
        || signs::place_in(heading).is_some_and(|it| it.lines.is_some());
    match signs::purpose(heading) {
        _ if is_title && !signs::is_ticked(heading) => Purpose::Unknown,
        Purpose::Noise if !section.is_collapsed() => Purpose::Aside,
        Purpose::Unknown if signs::severity(heading).is_some() => Purpose::Findings,
        purpose => purpose,
    }
}

/// Whether a line has a severity and more to say than "Critical issues (2)".
fn is_labelled_title(line: &str) -> bool {
    let is_group = || {
        let text = signs::bare(line);
        let words = text.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
        words < 3 || words < 6 && text.ends_with(')') && signs::purpose(line) == Purpose::Findings
    };
    signs::severity(line).is_some() && !is_group()
}

/// The context of the list under a line that ends in a colon.
fn introduced(line: &str, outer: Context) -> Context {
    let purpose = match signs::purpose(line) {
        Purpose::Unknown if raises(&remarks_in(line)) => Purpose::Findings,
        Purpose::Unknown if Remark::new(line).affirms(phrases::FINDING_HEADINGS) => {
            Purpose::Findings
        }
        Purpose::Unknown => outer.purpose,
        own => own,
    };
    Context { purpose, severity: signs::severity(line).or(outer.severity) }
}

fn raises(said: &[Remark]) -> bool {
    said.iter().any(|it| it.raises() && !it.is_service_talk())
}

fn is_all_clear(said: &[Remark]) -> bool {
    said.iter().all(|it| it.is_courtesy() || it.has(phrases::SETTLED) && !it.raises())
}

fn is_plainly_nothing(remark: &Remark) -> bool {
    remark.is_service_talk() || remark.is_courtesy() || remark.has(phrases::SETTLED)
}
