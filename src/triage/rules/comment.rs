//! Reads a participant's comment, as the answer to our questions if we asked any.

use super::answers::{DONT_KNOW, answer};
use super::attachments::{Attachment, AttachmentKind};
use super::commands::after_command;
use super::cues::{ENGLISH, FAILURES, SYMPTOMS};
use super::environment;
use super::evidence::{is_error_line, is_frame};
use super::extract::{self, Report};
use super::facts::{Fact, Facts};
use super::infer;
use super::intent::{self, Intent};
use super::lines::{Line, Style, lines, list_item, without_mail_tail};

use super::topic::{Topic, topic};
use super::words::{Phrases, Words, substance};
use crate::taxonomy::{Category, Field, Standing};

/// With this many telling words, free text answers the question that it follows.
const ANSWERS: usize = 3;

const MAX_STORY_SENTENCES: usize = 20;

const ACTIONS: Phrases = Phrases(
    "open*, click*, press*, tap*, drag*, run, running, ran, start*, launch*, call*, typ*, enter*, select*, creat*, add, adding, \
     delet*, remov*, load*, save, saving, upload*, download*, import*, export*, send*, pass, passing, set, scroll*, resiz*, \
     switch*, go to, navigat*, log in, sign in, submit*, past*, make, connect*, restart*, happens, randomly, every",
);
const OBSERVATIONS: Phrases = Phrases(
    "i see, i get, shows, appears, displays, returns, prints, stays, goes, turns, empty, instead",
);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommentReading {
    pub intent: Intent,
    pub facts: Facts,
    pub attachments: Vec<Attachment>,
    /// The category that the writer says this is, against ours.
    pub category: Option<Category>,
    /// The comment without what it quotes from us, its mail tail and its commands.
    pub own_text: String,
}

/// `asked` holds the fields of our last questions to this person, in the order we numbered them.
pub fn read_comment(body: &str, asked: &[Field]) -> CommentReading {
    let body = without_mail_tail(body.trim_start_matches('\u{feff}'));
    let body = after_command(body);
    let mut report = Report::of_comment(body);
    // What a reply quotes is ours or someone else's, unless it is a program's output.
    let quotes_us = body.contains("supportbot");
    let is_own = |line: &Line| {
        line.style != Style::Quoted
            || (!quotes_us && (is_error_line(line.text) || is_frame(line.text)))
    };
    for section in &mut report.outline.sections {
        section.lines.retain(|line| !after_command(line.text).is_empty() && is_own(line));
    }
    report
        .attachments
        .retain(|it| report.outline.lines().any(|(_, line)| line.text.contains(&it.url)));

    let all_lines = lines(body);
    let by_position =
        below_quoted_questions(&all_lines, asked).or_else(|| numbered(&all_lines, asked));
    let is_placed = by_position.is_some();
    let mut facts = by_position.unwrap_or_default();
    for (field, fact) in extract::stated(&report) {
        facts.offer(field, Some(fact));
    }
    let category = intent::corrected_category(&report.prose);
    let stance = intent::stance(&report.prose, category);
    if !is_placed {
        facts.offer(Field::StepsToReproduce, infer::numbered_steps(&report));
        unnumbered(&report, asked, &mut facts, stance.is_none());
    }

    let informs = !facts.is_empty()
        || !report.attachments.is_empty()
        || report.code_blocks().next().is_some();
    let intent = stance.unwrap_or(if informs || !intent::is_chatter(&report.prose) {
        Intent::Information
    } else {
        Intent::Chatter
    });
    CommentReading {
        intent,
        facts,
        category,
        own_text: report.outline.text(),
        attachments: report.attachments,
    }
}

/// Answers written below each of our questions, quoted one by one.
fn below_quoted_questions(lines: &[Line], asked: &[Field]) -> Option<Facts> {
    let runs: Vec<&[Line]> =
        lines.chunk_by(|a, b| (a.style == Style::Quoted) == (b.style == Style::Quoted)).collect();
    let mut facts = Facts::default();
    for (quote, reply) in runs.iter().zip(runs.iter().skip(1)).take(2 * asked.len() + 1) {
        let mut questions = quote
            .iter()
            .filter(|line| line.style == Style::Quoted && line.text.contains(['?', '？']));
        let (Some(question), None) = (questions.next(), questions.next()) else { continue };
        let by_number = list_item(question.text)
            .and_then(|(number, _)| asked.get(number?.checked_sub(1)?).copied());
        let by_words = || {
            asked.iter().copied().find(|field| topic(question.text) == Some(Topic::Field(*field)))
        };
        if let Some(field) = by_number.or_else(by_words) {
            facts.offer(field, answer(field, reply));
        }
    }
    (!facts.is_empty()).then_some(facts)
}

/// Answers numbered as our questions were. A numbered list can be steps to reproduce instead.
fn numbered(lines: &[Line], asked: &[Field]) -> Option<Facts> {
    let mut items: Vec<(usize, Vec<Line>)> = Vec::new();
    for &line in lines.iter().filter(|line| line.style != Style::Quoted) {
        let item = list_item(line.text).filter(|_| line.style == Style::Prose);
        match (item, items.last_mut()) {
            (Some((Some(number), text)), last)
                if last.as_ref().is_none_or(|(previous, _)| number > *previous) =>
            {
                items.push((
                    number,
                    Some(Line { text, ..line }).filter(|_| !text.is_empty()).into_iter().collect(),
                ));
            }
            (_, Some((_, item))) => item.push(line),
            _ => {}
        }
    }
    if is_list_of_steps(lines, &items) {
        return None;
    }
    let mut facts = Facts::default();
    let (mut fitting, mut unfitting) = (0, 0);
    for (number, item) in &items {
        let field = number.checked_sub(1).and_then(|index| asked.get(index)).copied();
        // A version or a platform ends with its line; what follows is the rest of the comment.
        let item =
            item.get(..1).filter(|_| field.is_some_and(Field::is_environment)).unwrap_or(item);
        let item = item
            .split_last()
            .filter(|(last, rest)| !rest.is_empty() && is_farewell(last))
            .map_or(item, |(_, rest)| rest);
        let fact = field.and_then(|field| answer(field, item));
        match field {
            Some(field) if field.is_environment() && is_plausible(field, item, fact.as_ref()) => {
                fitting += 1
            }
            Some(field) if !field.is_environment() => {}
            _ => unfitting += 1,
        }
        if let Some(field) = field {
            facts.offer(field, fact);
        }
    }
    let could_be_steps = asked.contains(&Field::StepsToReproduce) || items.len() > asked.len();
    (!facts.is_empty() && (unfitting <= fitting || !could_be_steps)).then_some(facts)
}

/// Whether the line before the list calls it steps, or each of its items opens with an action.
fn is_list_of_steps(lines: &[Line], items: &[(usize, Vec<Line>)]) -> bool {
    let is_numbered = |line: &Line| matches!(list_item(line.text), Some((Some(_), _)));
    let lead_in = lines.iter().take_while(|line| !is_numbered(line)).last();
    let names_steps = |line: &Line| {
        line.style != Style::Quoted
            && topic(line.text) == Some(Topic::Field(Field::StepsToReproduce))
    };
    let is_action = |line: &Line| {
        let words = Words::of(line.text);
        let first = words.text().split_whitespace().next();
        first.is_some_and(|word| ACTIONS.lists(word)) && !is_error_line(line.text)
    };
    lead_in.is_some_and(names_steps)
        || items.len() > 1 && items.iter().all(|(_, item)| item.first().is_some_and(is_action))
}

fn is_farewell(line: &Line) -> bool {
    line.style == Style::Prose
        && line.opens_block
        && Words::of(line.text).has(Phrases("^thank*, ^cheers, ^regards, ^hope"))
}

/// Whether an item reads as a version or a platform, and not as a step.
fn is_plausible(field: Field, item: &[Line], fact: Option<&Fact>) -> bool {
    let mut scanned = Facts::default();
    environment::scan(item.iter().copied(), &mut scanned);
    !scanned.is_empty()
        || fact.is_some_and(|it| {
            it.standing == Standing::Unknown || (field == Field::Version && it.value.len() < 20)
        })
}

/// Free text after our questions: it answers those that it can be about.
fn unnumbered(report: &Report, asked: &[Field], facts: &mut Facts, is_about_the_issue: bool) {
    for (sentence, folded) in report.prose.with(DONT_KNOW).take(asked.len()) {
        let named = asked.iter().filter(|field| topic(sentence) == Some(Topic::Field(**field)));
        let is_blanket = named.clone().next().is_none() && substance(folded) <= 3;
        for &field in
            asked.iter().filter(|field| is_blanket || named.clone().any(|it| it == *field))
        {
            // With more said, the shrug is about the details, and the rest tells the story.
            if field.is_environment() || !is_blanket || report.prose.substance() <= 4 {
                facts.guess(field, || Some(Fact::new(sentence, sentence, Standing::Unknown)));
            }
        }
    }
    let own: Vec<Line> =
        report.outline.lines().filter(|(topic, _)| topic.is_none()).map(|(_, line)| line).collect();
    if let ([field], true) = (
        asked,
        is_about_the_issue
            && (report.prose.words.count() == 0 || !intent::is_chatter(&report.prose)),
    ) {
        let is_short = report.prose.words.count() <= 4
            && !report.prose.words.has(Phrases("?"))
            && !report.prose.words.has(FAILURES);
        if (is_short && facts.is_empty())
            || (!field.is_environment() && report.code_blocks().next().is_some())
        {
            facts.guess(*field, || answer(*field, &own));
        }
    }
    if let Some(&field) =
        asked.iter().find(|it| matches!(it, Field::ErrorMessage | Field::StackTrace))
    {
        facts.guess(field, || report.code_blocks().last().and_then(Fact::from_lines));
    }
    for category in [
        Category::BugReport,
        Category::ConfigurationError,
        Category::DependencyConflict,
        Category::DocumentationIssue,
    ] {
        let inferred = infer::complete(report, Facts::default(), category);
        for (field, fact) in
            inferred.into_iter().filter(|(field, _)| asked.contains(field) && is_about_the_issue)
        {
            facts.guess(field, || Some(fact));
        }
    }
    let shown = report.unread(&[
        AttachmentKind::Screenshot,
        AttachmentKind::Recording,
        AttachmentKind::File,
    ]);
    if let Some(&field) = asked
        .iter()
        .find(|it| matches!(it, Field::ErrorMessage | Field::ActualBehavior))
        .or(asked.first())
    {
        facts.guess(field, || shown);
    }

    if is_about_the_issue {
        story(report, asked, facts);
    }
}

/// Gives the comment's telling sentences to the first open question that they could answer.
fn story(report: &Report, asked: &[Field], facts: &mut Facts) {
    let sentences = report.prose.sentences().take(MAX_STORY_SENTENCES);
    let story: Vec<&str> = sentences
        .filter(|(sentence, folded)| is_story(sentence, folded))
        .map(|(it, _)| it)
        .collect();
    let Some(first) = story.first() else { return };
    let words = &report.prose.words;
    // Our phrases say nothing about another language, so there the question gets the benefit.
    let is_foreign = !words.has(ENGLISH);
    let could_answer = |field: &&Field| match field {
        Field::StepsToReproduce => is_foreign || words.has(ACTIONS),
        Field::ActualBehavior => {
            is_foreign || [FAILURES, SYMPTOMS, OBSERVATIONS].into_iter().any(|it| words.has(it))
        }
        Field::ExpectedBehavior
        | Field::DocProblem
        | Field::SuggestedChange
        | Field::UseCase
        | Field::ProposedSolution
        | Field::Alternatives
        | Field::Goal => true,
        _ => false,
    };
    let mut open = asked.iter().filter(could_answer);
    if let (Some(&field), false) = (open.clone().next(), open.any(|field| facts.has(*field))) {
        facts.guess(field, || Some(Fact::new(&story.join(" "), first, Standing::Given)));
    }
}

/// A sentence that says something beyond versions, platforms and pleasantries.
fn is_story(sentence: &str, folded: &str) -> bool {
    let is_environment = |word: &&str| {
        word.contains(|c: char| c.is_ascii_digit())
            || *word == "version"
            || environment::is_system(word)
            || environment::is_runtime(word)
    };
    let rest: Vec<&str> = folded
        .split(' ')
        .filter(|word| !is_environment(word) && !intent::is_pleasantry(word))
        .collect();
    substance(&rest.join(" ")) >= ANSWERS
        && !sentence.ends_with('?')
        && !Words::of(sentence).has(intent::DELAY)
}
