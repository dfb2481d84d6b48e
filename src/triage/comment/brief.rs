//! The brief and the escalation. They collect what people said, in their own words, and offer no
//! diagnosis.

use std::collections::BTreeMap;

use super::phrasing::{helpers, mention, name, names, small};
use super::sentences::Sentence;
use super::writer::Writer;
use super::{findings, quoting};
use crate::ids::{CommentId, Login};
use crate::repository::taxonomy::{Field, Kind, Need, Standing};
use crate::rules::{AttachmentKind, denies_an_error, error_lines};
use crate::text::{inert, one_line};
use crate::triage::case::Case;
use crate::triage::reading::{FieldValue, Participant, Reading, Statement, is_for_us};
use crate::triage::reply::{BriefKind, EscalationCause, Reply};
use crate::triage::state::State;

/// Leaves room in a comment for the largest marker.
const MAX_FACTS_BYTES: usize = 16_000;
const MAX_ATTACHMENTS: usize = 5;
const MAX_REMARKS: usize = 8;
const MAX_DIFFERENCES: usize = 8;
/// Longer output or settings stay where they were posted, and the brief links there.
const MAX_COPIED_LINES: usize = 5;

/// The order in which a maintainer wants to read the fields.
const NARRATIVE: [Field; 13] = [
    Field::Goal,
    Field::UseCase,
    Field::ProposedSolution,
    Field::Alternatives,
    Field::DocLocation,
    Field::DocProblem,
    Field::SuggestedChange,
    Field::StepsToReproduce,
    Field::ExpectedBehavior,
    Field::ActualBehavior,
    Field::Frequency,
    Field::Onset,
    Field::Attempts,
];

pub fn brief(writer: Writer, reply: &Reply, kind: BriefKind) -> Vec<String> {
    let brief = Brief::of(writer, reply);
    let opening = match kind {
        BriefKind::Short => return brief.short(),
        BriefKind::Full => writer.say(reply, Sentence::Briefing) + "\n\n### Brief",
        BriefKind::Revised => "Thanks for the correction.\n\n### Revised brief".into(),
        BriefKind::Ordered => {
            "A maintainer asked me to wrap up with what we have.\n\n### Brief".into()
        }
    };
    let closing = "If I got something wrong, say so. New details update this brief.";
    let closing = small(&format!("{}{closing}", helpers(writer)));
    [vec![opening], brief.full("Still unknown"), vec![closing]].concat()
}

/// The brief alone, addressed to nobody.
pub fn summary(writer: Writer) -> String {
    let by_model = writer.reading.by_model.as_ref().and_then(|it| it.summary.as_ref());
    let mut blocks = Brief { summary: by_model, ..Brief::new(writer) }.full("Still unknown");
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

pub fn escalation(
    writer: Writer,
    reply: &Reply,
    cause: EscalationCause,
    mentions: &[String],
) -> Vec<String> {
    let opening = match cause {
        EscalationCause::OutOfRounds | EscalationCause::NothingLeftToAsk => {
            &writer.say(reply, Sentence::Escalating)
        }
        EscalationCause::Requested => {
            "Understood. I'm escalating this to the maintainers with what we have."
        }
        EscalationCause::Disagreement => {
            "I haven't managed to get this right, so I'm escalating it to the maintainers."
        }
    };
    let mentions: Vec<_> = mentions.iter().map(|one| mention(one)).collect();
    let call = match mentions.join(" ") {
        nobody if nobody.is_empty() => nobody,
        people => format!("{people}, could you take a look?"),
    };
    let heading = vec![opening.to_owned(), call, "### What we have".to_owned()];
    [heading, Brief::of(writer, reply).full("Still missing")].concat()
}

/// What all the participants said, merged.
struct Brief<'a> {
    case: &'a Case<'a>,
    reading: &'a Reading<'a>,
    state: &'a State,
    participants: Vec<&'a Participant>,
    /// A model's, and whether it is a translation.
    summary: Option<&'a (String, bool)>,
    /// Whose words the summary stands in for, and up to which comment.
    summed_up: Option<(&'a Login, CommentId)>,
}

/// For each field, everyone's value, the one to show first.
type Merged<'a> = BTreeMap<Field, Vec<(&'a Login, &'a FieldValue)>>;

impl<'a> Brief<'a> {
    fn new(Writer { case, reading, state }: Writer<'a>) -> Self {
        let mut participants = reading.everyone(case);
        participants.retain(|one| !state.is_confidential_with(&one.who));
        Self { case, reading, state, participants, summary: None, summed_up: None }
    }

    fn of(writer: Writer<'a>, reply: &'a Reply) -> Self {
        let summary = reply.inquiry.summary.as_ref();
        let summed_up = summary.is_some().then_some((&reply.to, reply.inquiry.through));
        Self { summary, summed_up, ..Self::new(writer) }
    }

    fn merged(&self) -> Merged<'_> {
        let mut merged = Merged::new();
        for participant in &self.participants {
            for (field, entry) in &participant.values {
                merged.entry(*field).or_default().push((&participant.who, entry));
            }
        }
        // The sort is stable, so among equals the author stays first.
        for values in merged.values_mut() {
            values.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.standing));
        }
        merged
    }

    /// For a report that was complete as written. Only what came after it is spelled out.
    fn short(&self) -> Vec<String> {
        let mut merged = self.merged();
        let kind = self.reading.kind.category.kind();
        let opening = match kind {
            Kind::Bug => "Thanks, this has what the maintainers need, so I have no questions.",
            Kind::Question => "Thanks, I have nothing to ask back, so this is ready for an answer.",
            Kind::Feature | Kind::Docs => {
                "Thanks, I have no questions, so this is ready for the maintainers."
            }
        };
        let unknown =
            if kind == Kind::Bug { self.unknown(&merged, "Still unknown") } else { String::new() };
        merged.retain(|_, values| values.iter().any(|(_, entry)| entry.comment.is_some()));
        let mut blocks = vec![opening.to_owned(), self.heading("Brief")];
        blocks.extend(self.facts(&merged, false));
        blocks.extend([self.attachments(false), unknown]);
        blocks.extend(self.findings());
        blocks
    }

    fn full(&self, gaps_title: &str) -> Vec<String> {
        let merged = self.merged();
        let mut blocks = vec![self.heading("Summary")];
        blocks.extend(self.objections());
        blocks.extend(self.facts(&merged, true));
        blocks.extend([self.attachments(true), self.unknown(&merged, gaps_title)]);
        blocks.extend(self.findings());
        blocks
    }

    fn findings(&self) -> [String; 2] {
        let all: Vec<_> = self.state.shared_findings.iter().map(|shared| &shared.finding).collect();
        let writer = Writer { case: self.case, reading: self.reading, state: self.state };
        [findings::code(&all), findings::related(writer, &all)]
    }

    fn heading(&self, title: &str) -> String {
        let summary = match self.summary {
            Some((text, true)) => {
                format!("**{title} (machine translation):** {}", inert::inline(text))
            }
            Some((text, false)) => format!("**{title}:** {}", inert::inline(text)),
            None => format!("**{title}:** {}", quoting::line(&self.case.thread.issue.title)),
        };
        summary + &self.classification()
    }

    /// A guess is left out, and only a fault has a severity worth stating.
    fn classification(&self) -> String {
        let category = self.reading.kind.category;
        let line = format!("\n**Category:** {}", category.title());
        match category.kind() {
            _ if !self.reading.kind.is_sure => String::new(),
            Kind::Bug => {
                let (severity, reason) = self.reading.severity(self.case);
                format!("{line} · **Severity:** {} ({})", severity.name(), quoting::line(&reason))
            }
            _ => line,
        }
    }

    fn objections(&self) -> Vec<String> {
        let objections = self.participants.iter().flat_map(|participant| {
            let who = &participant.who;
            let ids = self.state.conversation(who).into_iter().flat_map(|one| &one.objections);
            ids.filter_map(move |id| Some((who, participant.statement(Some(*id))?)))
        });
        let blocks = objections.map(|(who, statement)| {
            format!("**Correction from {}**\n{}", name(who), quoting::block(&statement.text))
        });
        within(blocks, MAX_FACTS_BYTES / 4)
    }

    fn facts(&self, merged: &Merged, with_issue: bool) -> Vec<String> {
        let words_of = |field| first(merged, field).map(|(_, entry)| one_line(&entry.value));
        let issue_title = one_line(&self.case.thread.issue.title);
        let mut shown: Vec<String> = Vec::new();
        let mut section = |field: Field| {
            let ((who, entry), words) = first(merged, field).zip(words_of(field))?;
            // One passage often answers two fields, such as the error and what happens.
            let is_repeat = words == issue_title || shown.iter().any(|old| old.contains(&words));
            // "I press it and nothing happens, no error" is shown as behaviour, not as an error.
            let is_aside = field == Field::ErrorMessage
                && denies_an_error(&words)
                && NARRATIVE.into_iter().filter_map(words_of).any(|told| told.contains(&words));
            if is_repeat || is_aside {
                return None;
            }
            let tells_outcome = field == Field::StepsToReproduce
                && words_of(Field::ActualBehavior)
                    .is_some_and(|it| it != issue_title && words.contains(&it));
            shown.push(words);
            let title =
                if tells_outcome { "Steps to reproduce, and what happens" } else { field.title() };
            Some(self.section(title, who, entry, entry.is_code || !NARRATIVE.contains(&field)))
        };
        // The longer text goes first, so that it is the one that stays.
        let trace = section(Field::StackTrace);
        let (listed, others): (Vec<_>, Vec<_>) = (merged.keys().copied())
            .filter(|field| !NARRATIVE.contains(field) && *field != Field::StackTrace)
            .partition(|field| self.is_listed(merged, *field));
        let evidence: Vec<_> = others.into_iter().filter_map(&mut section).chain(trace).collect();
        let narrative: Vec<_> = NARRATIVE.into_iter().filter_map(section).collect();
        shown.extend(listed.into_iter().filter_map(words_of));
        let blocks = narrative.into_iter().chain([self.environment(merged)]).chain(evidence);
        let differences = self.differences(merged, &mut shown);
        let answers = self.answers(&mut shown);
        within(
            blocks.chain([answers, self.remarks(shown, with_issue), differences]),
            MAX_FACTS_BYTES,
        )
    }

    /// The answers to a model's own questions. Adds to `shown` the words that it lists.
    fn answers(&self, shown: &mut Vec<String>) -> String {
        let lines = self.own_questions().filter_map(|(one, question)| {
            let answer = one.answer(question)?;
            shown.push(one_line(answer));
            let mut files = one.statements.iter().flat_map(|statement| &statement.attachments);
            let is_file = files.any(|file| file.is_upload() && answer.contains(&file.url));
            let answer = if is_file { "Attached".to_owned() } else { quoting::line(answer) };
            Some(format!("- {} **{answer}**{}", inert::inline(question), self.credit(&one.who)))
        });
        list("Answers", lines)
    }

    fn own_questions(&self) -> impl Iterator<Item = (&Participant, &str)> {
        self.participants.iter().flat_map(|one| {
            self.case
                .thread
                .own_questions_to(&one.who)
                .into_iter()
                .map(move |question| (*one, question))
        })
    }

    /// What people said that no field holds, so that an answer we failed to place is not lost.
    fn remarks(&self, mut shown: Vec<String>, with_issue: bool) -> String {
        let mut lines = Vec::new();
        for participant in &self.participants {
            let who = &participant.who;
            let statements = participant.statements.iter();
            let is_heard =
                *who == self.case.thread.issue.author || self.state.conversation(who).is_some();
            let statements = statements.filter(|one| {
                is_heard
                    && (with_issue || one.comment.is_some())
                    && self.summed_up.is_none_or(|(by, last)| by != who || one.comment > Some(last))
                    && !self.is_objection(who, one)
                    && is_for_us(self.case, one)
            });
            for remark in statements.flat_map(|one| &one.remarks).map(|it| one_line(it)) {
                let repeats = |old: &String| {
                    old.contains(&remark) || (remark.contains(old) && 2 * old.len() > remark.len())
                };
                if !shown.iter().any(repeats) {
                    lines.push(format!("- {}{}", quoting::line(&remark), self.credit(who)));
                    shown.push(remark);
                }
            }
        }
        let skipped = lines.len().saturating_sub(MAX_REMARKS);
        list("Also said", lines.into_iter().skip(skipped))
    }

    fn is_objection(&self, who: &Login, statement: &Statement) -> bool {
        let conversation = self.state.conversation(who).zip(statement.comment);
        conversation.is_some_and(|(one, id)| one.objections.contains(&id))
    }

    fn section(&self, title: &str, who: &Login, entry: &FieldValue, is_code: bool) -> String {
        let from = self.credit(who);
        if is_code && entry.value.lines().count() > MAX_COPIED_LINES {
            let error = error_lines(&entry.value).into_iter().next();
            let error = error.map(|line| format!("\n{}", quoting::code(line))).unwrap_or_default();
            format!("**{title}:** {}{from}{error}", self.place(entry.comment))
        } else if is_code && !denies_an_error(&entry.value) {
            format!("**{title}**{from}\n{}", quoting::code(&entry.value))
        } else if quoting::is_one_line(&entry.value) {
            format!("**{title}:** {}{from}", quoting::line(&entry.value))
        } else {
            format!("**{title}**{from}\n{}", quoting::block(&entry.value))
        }
    }

    /// Whether the field goes in the list under "Environment".
    fn is_listed(&self, merged: &Merged, field: Field) -> bool {
        (field.is_environment() || field.is_custom() || field == Field::InstallationMethod)
            && first(merged, field).is_some_and(|(_, entry)| quoting::is_one_line(&entry.value))
    }

    fn environment(&self, merged: &Merged) -> String {
        let listed = merged.keys().copied().filter(|field| self.is_listed(merged, *field));
        let lines = listed.filter_map(|field| {
            let (who, entry) = first(merged, field)?;
            Some(format!(
                "- {}: {}{}",
                field.title(),
                quoting::line(&entry.value),
                self.credit(who)
            ))
        });
        list("Environment", lines)
    }

    /// Adds to `shown` the words that it lists.
    fn differences(&self, merged: &Merged, shown: &mut Vec<String>) -> String {
        let mut lines = Vec::new();
        for (field, values) in merged {
            let mut given = values.iter().filter(|(_, entry)| entry.standing == Standing::Given);
            let Some(preferred) = given.next() else { continue };
            let is_new = |(_, entry): &&(&Login, &FieldValue)| {
                let words = one_line(&entry.value);
                let is_new = !shown.iter().any(|old| old.eq_ignore_ascii_case(&words));
                shown.push(words);
                is_new && entry.value != preferred.1.value
            };
            let versions: Vec<_> = ([preferred].into_iter().chain(given.filter(is_new).take(3)))
                .map(|(who, entry)| format!("{} ({})", quoting::line(&entry.value), name(who)))
                .collect();
            if versions.len() > 1 {
                lines.push(format!("- {}: {}", field.title(), versions.join("; ")));
            }
        }
        list("Where reports differ", lines.into_iter().take(MAX_DIFFERENCES))
    }

    /// The files that we have not read. We link only to the place where they were posted.
    fn attachments(&self, with_issue: bool) -> String {
        let statements = self.participants.iter().flat_map(|participant| &participant.statements);
        let statements = statements.filter(|one| with_issue || one.comment.is_some());
        let mut lines: Vec<_> = statements
            .flat_map(|statement| statement.attachments.iter().map(|one| (one, statement.comment)))
            .map(|(attachment, comment)| {
                let what = match attachment.kind {
                    AttachmentKind::Screenshot => "Screenshot".to_owned(),
                    AttachmentKind::Recording => "Recording".to_owned(),
                    AttachmentKind::File | AttachmentKind::Log => "File".to_owned(),
                    AttachmentKind::Reproduction => {
                        format!("Reproduction at {}", quoting::line(&attachment.url))
                    }
                };
                format!("- {what} {}", self.place(comment))
            })
            .collect();
        lines.dedup();
        list("Supplied, but not read by me", lines.into_iter().take(MAX_ATTACHMENTS))
    }

    fn unknown(&self, merged: &Merged, title: &str) -> String {
        let is_told = |field: &Field| {
            merged
                .get(field)
                .is_some_and(|it| it.iter().any(|(_, entry)| entry.standing > Standing::Unknown))
        };
        let wanted = self
            .reading
            .report_checklist(self.case)
            .items
            .into_iter()
            .filter(|item| item.need >= Need::Helpful);
        let gaps = names(wanted.map(|item| item.field).filter(|field| !is_told(field)));
        let open = self.own_questions().filter(|(one, question)| one.answer(question).is_none());
        let open: String =
            open.map(|(_, question)| format!("\n- {}", inert::inline(question))).collect();
        match (gaps.is_empty(), open.is_empty()) {
            (true, true) => String::new(),
            (true, false) => format!("**{title}**{open}"),
            (false, _) => format!("**{title}:** {gaps}.{open}"),
        }
    }

    fn credit(&self, who: &Login) -> String {
        let is_author = *who == self.case.thread.issue.author;
        if is_author { String::new() } else { format!(" (from {})", name(who)) }
    }

    fn place(&self, comment: Option<CommentId>) -> String {
        match comment {
            Some(id) => format!("in [a comment]({}#issuecomment-{id})", self.case.thread.issue.url),
            None => "in the issue".to_owned(),
        }
    }
}

/// The value to show for `field`, if somebody has plainly given one.
fn first<'a>(merged: &Merged<'a>, field: Field) -> Option<(&'a Login, &'a FieldValue)> {
    merged.get(&field)?.first().copied().filter(|(_, entry)| entry.standing == Standing::Given)
}

fn list(title: &str, lines: impl Iterator<Item = String>) -> String {
    match lines.collect::<Vec<_>>().join("\n") {
        nothing if nothing.is_empty() => nothing,
        lines => format!("**{title}**\n{lines}"),
    }
}

/// The blocks that fit in `room` bytes. None is cut, so no fence is left open.
fn within(blocks: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    let fits = |block: &String| room.checked_sub(block.len()).map(|left| room = left).is_some();
    blocks.filter(fits).collect()
}
