//! The facts that a report tells in passing, read in the light of its category.

use super::actions::{opens_with_action, tells_an_action};
use super::facts::{Fact, Facts};
use super::report::Report;
use crate::repository::taxonomy::{Category, Field, Kind, Standing};
use crate::repository::templates::Topic;
use crate::text::attachments::{AttachmentKind, urls};
use crate::text::clauses::clauses;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::markup::{code_spans, list_item};
use crate::text::pattern::Pattern;
use crate::text::phrases::general::QUESTION_MARK;
use crate::text::phrases::kind::{FAILURES, SYMPTOMS, TRIED, TROUBLE};
use crate::text::phrases::report::{
    AIM, AT_START, BUILT_WITH, DOC_FAULT, DOC_FIX, DOC_PLACE, EXPECTATION, FIRST_PERSON, HOW_OFTEN,
    INSTALLED, MOTIVE, NEGATIVES, SETTING, SINCE_WHEN, TRIGGER, UNREPRODUCIBLE, UNWRITTEN, VAGUE,
    WHEN_I, WISH,
};
use crate::text::words::{Words, fold, substance};

/// With this many telling words, a text has described its subject even if no phrase shows it.
const DESCRIBES: usize = 6;
/// With this many beyond those of its title, a request has explained itself.
const EXPLAINS: usize = 5;
/// How many sentences a slower test is tried on.
const MAX_WEIGHED: usize = 5;

/// Fills the gaps in the stated facts, and drops those that mean nothing for the category.
pub fn complete(report: &Report, mut facts: Facts, category: Category) -> Facts {
    let said = |phrases| move || report.prose.first_with(phrases).map(Fact::said);
    match category.kind() {
        Kind::Bug => {
            fault(report, &mut facts, category);
            facts.retain(|field| {
                field.is_debugging()
                    || field.is_custom()
                    || matches!(field, Field::Attempts | Field::Alternatives)
            });
        }
        Kind::Feature => {
            feature(report, &mut facts);
            facts.retain(|field| {
                field.is_custom()
                    || matches!(
                        field,
                        Field::UseCase | Field::ProposedSolution | Field::Alternatives
                    )
            });
        }
        Kind::Docs => {
            documentation(report, &mut facts);
            facts.retain(|field| {
                field.is_custom()
                    || matches!(
                        field,
                        Field::DocLocation | Field::DocProblem | Field::SuggestedChange
                    )
            });
        }
        Kind::Question => {
            let asks = || report.prose.first_telling(QUESTION_MARK, 2).map(Fact::said);
            facts.guess(Field::Goal, || {
                title(report, 4)
                    .or_else(asks)
                    .or_else(|| report.prose.first_telling(AIM, 2).map(Fact::said))
                    .or_else(|| title(report, 2))
                    .or_else(|| description(report))
            });
            facts.guess(Field::Attempts, said(TRIED));
            if tells_of_trouble(report, &facts) {
                fault(report, &mut facts, Category::RuntimeError);
            }
        }
    }
    facts
}

/// Whether something has failed for the writer, whatever they call their issue.
pub fn tells_of_trouble(report: &Report, stated: &Facts) -> bool {
    stated.is_given(Field::ErrorMessage) || report.clauses.words.affirms(TROUBLE)
}

fn fault(report: &Report, facts: &mut Facts, category: Category) {
    let said = |phrases| move || report.prose.first_with(phrases).map(Fact::said);
    let shown = || report.unread(&[AttachmentKind::Screenshot, AttachmentKind::Recording]);
    let copy = |facts: &Facts, field| {
        facts.get(field).filter(|it| it.standing > Standing::Unknown).cloned()
    };

    let output = copy(facts, Field::StackTrace);
    facts.guess(Field::ErrorMessage, || {
        output.map(first_line).or_else(|| shown().filter(|_| category != Category::BugReport))
    });
    let error = copy(facts, Field::ErrorMessage);
    facts.guess(Field::ActualBehavior, || symptom(report).or(error).or_else(shown));
    facts.guess(Field::ExpectedBehavior, || {
        report.prose.first_telling(EXPECTATION, 2).map(Fact::said)
    });
    facts.guess(Field::Attempts, said(TRIED));
    facts.guess(Field::Frequency, said(HOW_OFTEN));
    facts.guess(Field::Onset, said(SINCE_WHEN));

    let command = copy(facts, Field::BuildCommand);
    facts.offer(Field::StepsToReproduce, numbered_steps(report));
    facts.guess(Field::StepsToReproduce, || {
        let shrug = said(UNREPRODUCIBLE)().filter(|_| sample(report).is_none())?;
        Some(Fact { standing: Standing::Unknown, ..shrug })
    });
    facts.guess(Field::StepsToReproduce, || {
        let played = || report.unread(&[AttachmentKind::Recording]);
        // A picture with an explanation shows the way there as well as steps would.
        let recording = || played().or_else(|| description(report).and_then(|_| shown()));
        sample(report).or_else(|| command.clone()).or_else(|| trigger(report)).or_else(recording)
    });

    let steps = copy(facts, Field::StepsToReproduce);
    let labelled_steps = || {
        steps.clone().filter(|_| {
            report.outline.under(Topic::Field(Field::StepsToReproduce)).next().is_some()
        })
    };
    match category {
        Category::BuildIssue => facts.guess(Field::BuildCommand, || {
            let script = || sample(report).filter(|it| it.value.contains(" && "));
            said(BUILT_WITH)().or_else(labelled_steps).or_else(script)
        }),
        Category::ConfigurationError => facts.guess(Field::Configuration, || {
            sample(report).or_else(|| setting(report)).or_else(shown)
        }),
        Category::DependencyConflict => {
            facts.guess(Field::Dependencies, || pinned_packages(report))
        }
        Category::EnvironmentSetup => facts.guess(Field::InstallationMethod, || {
            command.or_else(said(INSTALLED)).or_else(labelled_steps)
        }),
        _ => {}
    }
}

fn feature(report: &Report, facts: &mut Facts) {
    // Templates shared with bug reports ask for the current and the expected behaviour.
    let (current, expected) =
        (facts.get(Field::ActualBehavior).cloned(), facts.get(Field::ExpectedBehavior).cloned());
    let (title_words, body_words) = (report.title_words.text(), report.prose.words.text());
    let beyond_title =
        substance(&format!("{title_words} {body_words}")).saturating_sub(substance(title_words));
    let is_explained =
        (beyond_title >= EXPLAINS && !report.is_comment) || report.code_blocks().next().is_some();
    if !facts.is_given(Field::UseCase) {
        let motive = report.prose.first_telling(MOTIVE, 2).map(Fact::said);
        let in_title = || title(report, 3).filter(|_| report.title_words.has(MOTIVE));
        facts.offer(
            Field::UseCase,
            current
                .or(motive)
                .or_else(in_title)
                .or_else(|| report.prose.lead().map(Fact::said).filter(|_| is_explained)),
        );
    }
    facts.guess(Field::UseCase, || {
        report.unread(&[AttachmentKind::Screenshot, AttachmentKind::Recording])
    });
    let wish = || report.prose.first_telling(WISH, 3).map(Fact::said);
    facts.guess(Field::ProposedSolution, || {
        expected.or_else(wish).or_else(|| title(report, 2)).or_else(|| description(report))
    });
}

fn documentation(report: &Report, facts: &mut Facts) {
    let anywhere = |phrases| {
        let in_title = || report.title_words.has(phrases).then_some(report.title.text);
        report.prose.first_with(phrases).or_else(in_title).map(Fact::said)
    };
    let link = report
        .lines()
        .flat_map(|line| urls(line.text))
        .find(|url| report.attachments.iter().all(|it| it.url != *url));
    let names_a_symbol = || {
        title(report, 2).filter(|it| {
            it.value.contains(['`', '_', '('])
                || it.value.contains("::")
                || it.value.split(' ').any(|word| {
                    word.trim_matches('.').split('.').count() > 2
                        && !word.contains(char::is_numeric)
                })
        })
    };
    let shown = || report.unread(&[AttachmentKind::Screenshot]);
    // What has yet to be written has no page.
    facts.guess(Field::DocLocation, || {
        title(report, 3).filter(|_| link.is_none() && report.title_words.has(UNWRITTEN))
    });
    facts.guess(Field::DocLocation, || {
        link.map(Fact::said).or_else(|| anywhere(DOC_PLACE)).or_else(names_a_symbol).or_else(shown)
    });

    let (current, expected) =
        (facts.get(Field::ActualBehavior).cloned(), facts.get(Field::ExpectedBehavior).cloned());
    let fault = || report.prose.first_telling(DOC_FAULT, 3).map(Fact::said);
    facts.guess(Field::DocProblem, || {
        current
            .or_else(fault)
            .or_else(|| description(report))
            .or_else(|| title(report, 4))
            .or_else(shown)
    });
    facts.guess(Field::SuggestedChange, || expected.or_else(|| anywhere(DOC_FIX)));
}

fn title(report: &Report, least: usize) -> Option<Fact> {
    (substance(report.title_words.text()) >= least).then(|| Fact::said(report.title.text))
}

fn first_line(fact: Fact) -> Fact {
    Fact { value: fact.value.lines().next().unwrap_or_default().to_owned(), ..fact }
}

/// The opening of a body that says enough.
fn description(report: &Report) -> Option<Fact> {
    report
        .prose
        .lead()
        .filter(|_| !report.is_comment && report.prose.substance() >= DESCRIBES)
        .map(Fact::said)
}

fn symptom(report: &Report) -> Option<Fact> {
    let named = report.prose.first_telling(SYMPTOMS, 1).map(Fact::said);
    let failure = || report.prose.first_telling(FAILURES, 4).map(Fact::said);
    let in_title = || title(report, if report.title_words.has(SYMPTOMS) { 1 } else { 4 });
    // "Images in posts don't load" says what happens, and "the image upload is broken" doesn't.
    let is_specific = |(_, folded): &(&str, &str)| {
        let words = Words::index((*folded).to_owned());
        substance(folded) >= 3 && ![VAGUE, TRIED, QUESTION_MARK].into_iter().any(|it| words.has(it))
    };
    let denied = || report.prose.with(NEGATIVES).take(MAX_WEIGHED).find(is_specific);
    let denied = || denied().filter(|_| !report.is_comment).map(|(it, _)| Fact::said(it));
    named.or_else(failure).or_else(denied).or_else(in_title).or_else(|| description(report))
}

/// A numbered list of two items or more.
pub fn numbered_steps(report: &Report) -> Option<Fact> {
    let is_step = |line: &Line| {
        line.style == Style::Prose
            && list_item(line.text).is_some_and(|(number, _)| number.is_some())
    };
    report.outline.sections.iter().filter(|it| it.topic != Some(Topic::Formality)).find_map(
        |section| {
            let steps: Vec<Line> = section.lines.iter().copied().filter(is_step).collect();
            Fact::from_lines(&steps).filter(|_| steps.len() >= 2)
        },
    )
}

/// A block of code or input, as opposed to output.
fn sample(report: &Report) -> Option<Fact> {
    let is_output = |line: &Line| {
        line.style == Style::Quoted || is_frame(line.text) || is_error_line(line.text)
    };
    let is_session = |block: &[Line]| {
        block.iter().any(|line| line.text.starts_with("$ ") || line.text.starts_with(">>> "))
    };
    let is_sample = |block: &&[Line]| {
        is_session(block)
            || !block.iter().any(|line| is_output(line) || line.text.starts_with("Traceback"))
    };
    report.code_blocks().find(is_sample).and_then(Fact::from_lines)
}

/// Whether some block is a program or a session that a maintainer can run. A compiler's complaint
/// in a comment of the same block does not spoil that.
pub fn has_program(report: &Report) -> bool {
    let is_source = |line: &&Line| {
        let text = line.text.trim();
        line.style == Style::Code
            && !is_frame(text)
            && !is_error_line(text)
            && (text.contains(['(', '{', '=', ';']) || text.starts_with(['$', '<', ':']))
    };
    report.code_blocks().any(|block| {
        let source = block.iter().filter(is_source).count();
        source * 3 >= block.len()
            && (source >= 2 || block.len() == 1 && source == 1 && block[0].text.contains('('))
    })
}

fn trigger(report: &Report) -> Option<Fact> {
    // "Sorting by date loses a row."
    let is_caused = |folded: &str| {
        folded.split(' ').next().is_some_and(|first| first.ends_with("ing"))
            && opens_with_action(folded)
            && substance(folded) >= 4
    };
    let caused = || {
        let mut opening = report.prose.sentences().take(MAX_WEIGHED);
        opening.find(|(sentence, folded)| {
            is_caused(folded) || has_call(sentence) || lists_actions(sentence)
        })
    };
    let words = &report.title_words;
    let in_title = || {
        let is_told = words.has(TRIGGER) || is_caused(words.text());
        title(report, 4)
            .filter(|_| is_told)
            .or_else(|| title(report, 1).filter(|_| words.has(AT_START)))
    };
    // A symptom is one of the telling words, and says nothing of the way there.
    let is_telling = |(_, folded): &(&str, &str)| {
        substance(folded) >= 3 + usize::from(Words::index((*folded).to_owned()).has(SYMPTOMS))
    };
    let shorter = || report.prose.with(WHEN_I).take(MAX_WEIGHED).find(is_telling);
    let told = report
        .prose
        .first_telling(TRIGGER, 4)
        .or_else(|| shorter().map(|(it, _)| it))
        .or_else(|| caused().map(|(it, _)| it));
    // A comment's sentences are weighed one by one, in `story`.
    let done = || {
        let own = report.prose.with(FIRST_PERSON).filter(|_| !report.is_comment);
        own.take(MAX_WEIGHED)
            .find(|(it, folded)| substance(folded) >= DESCRIBES && tells_an_action(it))
    };
    let told = told.or_else(|| done().map(|(sentence, _)| sentence));
    told.or_else(|| report.prose.first_with(AT_START)).map(Fact::said).or_else(in_title)
}

/// "Open an order, click Print and choose a size."
fn lists_actions(sentence: &str) -> bool {
    let is_action = |clause: &&str| opens_with_action(&fold(clause));
    clauses(sentence).into_iter().take_while(is_action).count() >= 2
}

/// "round(2.5) gives 2" is its own example.
fn has_call(sentence: &str) -> bool {
    static CALL: Pattern = Pattern::new(r#"[A-Za-z]\([0-9"'\[{-]"#);
    sentence.contains('(') && CALL.regex().is_match(sentence)
}

fn setting(report: &Report) -> Option<Fact> {
    let assigns = |text: &str| text.contains('=') || text.contains(": ");
    let inline = report.lines().find_map(|line| code_spans(line.text).find(|it| assigns(it)));
    let bare = || {
        report.lines().find_map(|line| {
            line.text.split(' ').find(|it| it.contains('=') && it.len() > 3 && !it.contains("://"))
        })
    };
    inline.or_else(bare).or_else(|| report.prose.first_telling(SETTING, 3)).map(Fact::said)
}

/// Lines that name two versions between them.
fn pinned_packages(report: &Report) -> Option<Fact> {
    let versions = |line: &Line| {
        let is_version = |word: &&str| {
            word.contains(|c: char| c.is_ascii_digit())
                && word.trim_end_matches('.').contains(['.', '@', '^', '>', '<'])
        };
        line.text.split(' ').filter(is_version).count()
    };
    let lines: Vec<Line> =
        report.lines().filter(|line| versions(line) > 0 && !is_frame(line.text)).take(6).collect();
    Fact::from_lines(&lines).filter(|_| lines.iter().map(versions).sum::<usize>() >= 2)
}
