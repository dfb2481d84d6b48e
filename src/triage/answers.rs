//! Matches replies to the questions that a model added, and applies its reading of them.

use super::contribution::{Contribution, FieldValue, FieldValues, Statement};
use super::inquiry::ReplyNotes;
use super::state::CasePacket;
use crate::repository::taxonomy::Standing;
use crate::rules::Intent;
use crate::text::words::fold;

const AFFIRMATIONS: &str = "yes|yep|yeah|yup|correct|right|exactly|indeed|thats right|thats correct|\
    ja|sí|si|sim|oui|tak|да|是|是的|对|はい|네";
/// "Yes, it is" confirms. A longer reply says something of its own.
const MAX_AFFIRMATION_WORDS: usize = 4;

/// Gives their comments the kinds that a model read in them, and returns what they have supplied.
pub fn apply(contribution: &mut Contribution, packet: &CasePacket) -> FieldValues {
    for (intent, quote) in &packet.replies.intents {
        let mut statements = contribution.statements.iter_mut();
        let read = statements
            .find(|one| one.comment == quote.comment && quote.find_in(&one.text).is_some());
        let Some(statement) = read else { continue };
        statement.intent = *intent;
        // The rules took it for an answer.
        if !intent.is_news() && *intent != Intent::ForSomeoneElse {
            (statement.facts, statement.remarks) = Default::default();
        }
    }
    let mut values = contribution.values(packet);
    confirm(contribution, &mut values);
    values
}

/// Each diagnostic question that has an answer, with the newest, in the order that they were asked.
pub fn diagnostics<'a>(
    contribution: &'a Contribution,
    notes: &ReplyNotes,
) -> Vec<(&'a str, &'a str)> {
    let mut answered: Vec<(&str, &str)> = Vec::new();
    for statement in &contribution.statements {
        for (number, question) in statement.diagnostics() {
            let quoted = notes.answer(question).and_then(|quote| contribution.resolve(quote));
            if let Some(answer) = quoted.or_else(|| numbered(statement, number)) {
                answered.retain(|(earlier, _)| *earlier != question);
                answered.push((question, answer));
            }
        }
    }
    answered
}

/// Where they said yes to a value that we asked them to confirm, it is the field's.
fn confirm(contribution: &Contribution, values: &mut FieldValues) {
    for statement in &contribution.statements {
        for (number, field) in (1..).zip(&statement.asked) {
            let Some(guess) = statement.inquiry.guesses.get(field) else { continue };
            let is_only_question = statement.asked.len() + statement.inquiry.diagnostics.len() == 1;
            let answer = match values.get(field) {
                Some(entry) if entry.comment == statement.comment => Some(entry.value.as_str()),
                Some(entry) if entry.comment > statement.comment => None,
                _ if is_only_question => Some(statement.text.as_str()),
                _ => numbered(statement, number),
            };
            if answer.is_some_and(affirms) {
                let (value, comment) = (guess.clone(), statement.comment);
                let standing = Standing::Given;
                values.insert(*field, FieldValue { value, standing, is_code: false, comment });
            }
        }
    }
}

/// The rest of the line that starts with `number`.
fn numbered(statement: &Statement, number: usize) -> Option<&str> {
    let number = number.to_string();
    let mut rests = statement.text.lines().filter_map(|line| line.trim().strip_prefix(&number));
    rests.find_map(|rest| rest.strip_prefix(['.', ')', ':'])?.strip_prefix(' ')).map(str::trim)
}

fn affirms(answer: &str) -> bool {
    let answer = fold(answer);
    let opens_with = |yes: &str| format!("{answer} ").starts_with(&format!("{yes} "));
    let adds_nothing = answer.split(' ').count() <= MAX_AFFIRMATION_WORDS
        && !answer.contains(|c: char| c.is_ascii_digit());
    adds_nothing && AFFIRMATIONS.split('|').any(opens_with)
}
