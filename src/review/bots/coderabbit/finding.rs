//! Reads one CodeRabbit finding: its badges, title, explanation, agent prompt and place.

use super::outline::FindingSpan;
use super::vocabulary::{self, Badges};
use crate::review::bots::ReadFinding;
use crate::review::markup::place::{self, FileLines};
use crate::review::markup::{FindingText, Markup, Scanned, inline, lines, role_of};
use crate::review::{FindingStatus, ReviewSection};

pub fn in_thread(tokens: &Scanned<'_>) -> ReadFinding {
    let is_addressed = has_addressed_note(tokens);
    let mut prose = FindingText::read(tokens, 0, role_of);
    if is_addressed {
        prose.drop_lines(vocabulary::is_addressed_note);
    }
    let (draft, _) = read(&mut prose, None);
    let status = if is_addressed { FindingStatus::Addressed } else { FindingStatus::Open };
    // Some tools save a comment without its lines.
    ReadFinding {
        status,
        ..draft.at(place::in_agent_prompt(&prose.agent_prompt).unwrap_or_default())
    }
}

/// The note is appended after the footer, or failing one comes last. The same words above are prose.
fn has_addressed_note(tokens: &Scanned<'_>) -> bool {
    let tokens = || tokens.iter().map(|(_, token)| token);
    let is_footer = |token: &Markup<'_>| match token {
        Markup::Hidden(text) => text.starts_with("This is an auto-generated"),
        _ => false,
    };
    let is_note = |token: &Markup<'_>| match token {
        Markup::Line(line) => line.depth == 0 && vocabulary::is_addressed_note(line.text),
        _ => false,
    };
    let end = tokens().position(is_footer).or_else(|| tokens().rposition(|it| !it.is_blank()));
    tokens().skip(end.unwrap_or(0)).any(is_note)
}

pub fn in_body(
    item: &FindingSpan<'_>,
    section: ReviewSection,
    tokens: &Scanned<'_>,
) -> ReadFinding {
    let tokens = tokens.get(item.tokens.clone()).unwrap_or_default();
    let mut prose = FindingText::read(tokens, item.depth, role_of);
    prose.prepend(item.lead);
    let card = item.card.map(Card::read);
    let stated = if item.file.is_none() { take_place(&mut prose) } else { None };
    let (mut draft, badges) = read(&mut prose, card.as_ref());
    let in_prompt =
        if item.file.is_none() { place::in_agent_prompt(&prose.agent_prompt) } else { None };

    // From the most to the least reliable: a card's summary may show only the file's last part.
    let places = [
        item.file.as_deref().map(|file| FileLines { file: file.into(), lines: item.lines }),
        stated,
        in_prompt,
        card.and_then(|card| card.place),
    ];
    let mut places = places.into_iter().flatten();
    if let Some(place) = places.next() {
        draft.file = place.file;
        draft.lines = place.lines.or_else(|| places.find_map(|it| it.lines));
    }
    draft.lines = item.lines.or(draft.lines);
    if section == ReviewSection::Duplicate
        && draft.severity.is_none()
        && vocabulary::says_resolved(&draft.title)
    {
        draft.status = FindingStatus::Unsorted;
    }
    match (section, badges.section) {
        (ReviewSection::FollowUp, Some(badge)) => ReadFinding { section, ..draft.under(badge) },
        _ => draft.under(section),
    }
}

fn read(prose: &mut FindingText<'_>, card: Option<&Card>) -> (ReadFinding, Badges) {
    prose.drop_lines(|line| line.starts_with("> Committable suggestion skipped"));
    let on_card = card.map(|card| card.badges).unwrap_or_default();
    let on_line = prose.take(1, Badges::read).unwrap_or_default();
    let badges = Badges {
        severity: on_line.severity.or(on_card.severity),
        section: on_card.section.or(on_line.section),
    };
    let title = (prose.take_title())
        .or_else(|| card.map(|card| card.title.clone()).filter(|title| !title.is_empty()))
        .or_else(|| later_title(prose));
    let class = take_security_title(prose).map(|own| (title.clone(), own));
    prose.agent_prompt = own_prompt(&prose.agent_prompt);

    let mut draft = ReadFinding { severity: badges.severity, ..ReadFinding::titled(title, prose) };
    if let Some((class, own)) = class {
        draft.instructions.insert_str(0, &class.map(|it| it + "\n\n").unwrap_or_default());
        draft.key_title = Some(std::mem::replace(&mut draft.title, own));
    }
    draft.is_nitpick = badges.section == Some(ReviewSection::Nitpick);
    let fingerprint = prose.hidden.iter().find_map(|it| it.strip_prefix("cr-comment:"));
    draft.fingerprint = fingerprint.map(str::to_owned);
    if !prose.agent_prompt.is_empty() {
        draft.instructions.push_str(if draft.instructions.is_empty() { "" } else { "\n\n" });
        draft.instructions.push_str(&prose.agent_prompt);
    }
    (draft, badges)
}

/// A security finding opens with its class, such as "Sensitive Data Exposure", and facts about it.
/// Its title comes after those.
fn take_security_title(prose: &mut FindingText<'_>) -> Option<String> {
    const FACTS: [&str; 3] = ["**Reachability:", "**Exploitability:", "**CWE:"];
    prose.lines().take(3).find(|line| FACTS.iter().any(|fact| line.starts_with(fact)))?;
    let title = |line: &str| {
        let (title, rest) = inline::bold(line).filter(|(title, _)| !title.ends_with(':'))?;
        Some((title.to_owned(), rest.is_empty()))
    };
    let (own, is_alone) = prose.lines().take(10).find_map(title)?;
    if is_alone {
        prose.take(10, title);
    }
    Some(own)
}

/// A title after a few words of preface, on their line or the next.
fn later_title(prose: &mut FindingText<'_>) -> Option<String> {
    let title = |text: &str| {
        let (title, rest) = inline::bold(text)?;
        let is_title = rest.is_empty() && !title.ends_with([':', '：']) && title.len() > 15;
        is_title.then(|| title.to_owned())
    };
    let first = prose.lines().next()?;
    let on_first_line = first.find("**").and_then(|at| title(&first[at..]));
    on_first_line.or_else(|| prose.take(2, title))
}

/// An agent prompt without the paragraphs that every finding has.
fn own_prompt(prompt: &str) -> String {
    let mut own = String::with_capacity(prompt.len());
    let (mut starts_paragraph, mut is_stock) = (true, false);
    for line in lines(prompt) {
        let is_own = line.starts_with("In `@") || line.starts_with("Review comment at");
        if starts_paragraph || is_own {
            is_stock = vocabulary::is_stock_prompt(line);
        }
        starts_paragraph = line.trim_ascii().is_empty();
        if !(is_stock || starts_paragraph && own.is_empty()) {
            own.extend([line, "\n"]);
        }
    }
    own.truncate(own.trim_ascii_end().len());
    own
}

/// Takes the `` `path:lines` `` line or the link to the source out of a finding with no file above.
fn take_place(prose: &mut FindingText<'_>) -> Option<FileLines> {
    let stated = |line: &str| line.starts_with('`').then(|| place::path_and_lines(line))?;
    let linked = |line: &str| {
        let (_, url) = line.strip_prefix('[')?.strip_suffix(')')?.split_once("](")?;
        place::blob_link(url)
    };
    (prose.take(2, stated))
        .or_else(|| prose.take(usize::MAX, |it| it.starts_with("[Open the").then(|| linked(it))?))
        .or_else(|| prose.lines().rev().find_map(linked))
}

/// The summary of a finding that has a block of its own: `Major · Title · a.rs:4`, or an image
/// that names the kind, and the title.
struct Card {
    badges: Badges,
    title: String,
    place: Option<FileLines>,
}

impl Card {
    fn read(summary: &str) -> Self {
        let mut card = Self { badges: Badges::default(), title: String::new(), place: None };
        for alt in inline::alt_texts(summary) {
            card.badges.add(alt);
        }
        for field in inline::label(summary).split(" · ") {
            if let Some(place) = place::path_and_lines(field).filter(|it| it.lines.is_some()) {
                card.place = Some(place);
            } else if !card.badges.add(inline::words(field)) {
                card.title.push_str(if card.title.is_empty() { "" } else { " · " });
                card.title.push_str(field);
            }
        }
        card
    }
}
