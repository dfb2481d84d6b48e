//! What one person has told us. It is read afresh from their text on every turn, so an edit or a
//! deletion takes its facts with it.

use std::collections::BTreeMap;

use super::statement::{Round, Statement};
use crate::ids::{CommentId, Login};
use crate::repository::taxonomy::{Field, Known, Standing};
use crate::rules::{Fact, Intent};
use crate::text::one_line;
use crate::triage::conversation::{CasePacket, Conversation};
use crate::triage::digest;
use crate::triage::quote::Quote;
use crate::triage::thread::{Thread, ThreadComment};

/// Of a participant's comments we read the newest.
const MAX_COMMENTS: usize = 50;

/// A person's answer for one field.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldValue {
    pub value: String,
    pub standing: Standing,
    pub is_code: bool,
    /// Whether the rules only found it in passing.
    pub is_guess: bool,
    pub comment: Option<CommentId>,
}

#[derive(Debug, Clone)]
pub struct Participant {
    pub who: Login,
    /// Oldest first.
    pub statements: Vec<Statement>,
    /// What a model has found in the statements.
    pub notes: CasePacket,
    /// The best answer for each field.
    pub values: BTreeMap<Field, FieldValue>,
}

impl Participant {
    /// What `who` wrote up to the comment `through`. `issue` is their first statement, if they
    /// opened it.
    pub fn read(
        thread: &Thread,
        who: &Login,
        conversation: &Conversation,
        through: CommentId,
        issue: Option<Statement>,
    ) -> Self {
        let mut participant = Self::new(who, issue.into_iter().collect());
        let comments: Vec<_> = thread.comments_by(who).filter(|one| one.id <= through).collect();
        for comment in &comments[comments.len().saturating_sub(MAX_COMMENTS)..] {
            let mut statement = participant.read_comment(thread, comment);
            statement.may_go_to_model = comment.id >= conversation.joined_with;
            participant.statements.push(statement);
        }
        participant.add_notes(conversation.case_packet.clone());
        participant
    }

    /// One comment by someone who has not joined. Only what it states outright counts.
    pub fn of_bystander(statement: Statement, who: &Login) -> Self {
        let mut bystander = Self::new(who, vec![Statement { remarks: Vec::new(), ..statement }]);
        bystander.settle();
        bystander.values.retain(|_, entry| entry.standing == Standing::Given && !entry.is_guess);
        bystander
    }

    fn new(who: &Login, statements: Vec<Statement>) -> Self {
        Self { who: who.clone(), statements, notes: CasePacket::default(), values: BTreeMap::new() }
    }

    fn read_comment(&self, thread: &Thread, comment: &ThreadComment) -> Statement {
        let replies = thread.replies_to(&self.who).filter(|posted| posted.position < comment.id);
        let replies = replies.map(|posted| &posted.reply).filter(|it| !it.message.is_aside());
        let replies: Vec<_> = replies.collect();
        let round = replies.first().map_or_else(Round::default, |last| Round {
            fields: last.message.asked().to_vec(),
            own: thread.standing_inquiry(last).map(|it| it.diagnostics.clone()).unwrap_or_default(),
        });
        let is_given = |field: Field| {
            let mut facts = self.statements.iter().filter_map(|one| one.facts.get(field));
            facts.any(|fact| fact.standing == Standing::Given)
        };
        let asked = replies.iter().flat_map(|reply| reply.message.asked()).copied();
        let open = asked.filter(|field| !is_given(*field)).collect();
        let mut statement = Statement::of_comment(comment, round, open, thread.bot.as_str());
        // A second "I don't know" answers other questions than the first.
        let words = one_line(&statement.text).to_lowercase();
        let repeats = |earlier: &Statement| one_line(&earlier.text).to_lowercase() == words;
        if statement.intent != Intent::CannotTell && self.statements.iter().any(repeats) {
            statement.set_intent(Intent::Chatter);
        }
        statement
    }

    /// Takes in what a model found, and forgets what the text no longer bears out.
    pub fn add_notes(&mut self, newer: CasePacket) {
        self.notes.extend(newer);
        let mut quotes = std::mem::take(&mut self.notes.quotes);
        quotes.retain(|_, quote| self.resolve(quote).is_some());
        self.notes.quotes = quotes;
        for (intent, quote) in &self.notes.replies.intents {
            let is_read = |one: &&mut Statement| {
                one.comment == quote.comment && quote.find_in(&one.text).is_some()
            };
            self.statements.iter_mut().filter(is_read).for_each(|one| one.set_intent(*intent));
        }
        self.settle();
    }

    /// Works out the values. The better standing wins, then the newer, and a model's over the
    /// rules'. But what was mentioned in passing replaces nothing that was given before.
    pub fn settle(&mut self) {
        let given = |value: &str, comment| FieldValue {
            value: value.to_owned(),
            standing: Standing::Given,
            is_code: false,
            is_guess: false,
            comment,
        };
        let inherited = self.notes.fields.iter().map(|(field, value)| (*field, given(value, None)));
        let read = self.statements.iter().flat_map(|statement| {
            statement.facts.iter().map(|(field, fact)| {
                let Fact { value, standing, is_code, is_guess, .. } = fact.clone();
                (
                    field,
                    FieldValue { value, standing, is_code, is_guess, comment: statement.comment },
                )
            })
        });
        let is_rejected = |(field, entry): &(Field, FieldValue)| {
            self.notes.rejected.get(field) == Some(&digest::of_words(&entry.value))
        };
        let quoted = self.notes.quotes.iter().filter_map(|(field, quote)| {
            let standing = if quote.is_unknown { Standing::Unknown } else { Standing::Given };
            Some((*field, FieldValue { standing, ..given(self.resolve(quote)?, quote.comment) }))
        });
        let mut values = BTreeMap::<Field, FieldValue>::new();
        for (field, entry) in inherited.chain(read.filter(|it| !is_rejected(it))).chain(quoted) {
            let is_better = values.get(&field).is_none_or(|best| match entry.standing {
                standing if standing != best.standing => standing > best.standing,
                _ => !entry.is_guess && entry.comment >= best.comment,
            });
            if is_better {
                values.insert(field, entry);
            }
        }
        self.values = values;
    }

    pub fn known(&self) -> Known {
        self.values.iter().map(|(field, entry)| (*field, entry.standing)).collect()
    }

    /// The newest answer to one of a model's own questions.
    pub fn answer(&self, question: &str) -> Option<&str> {
        let mut numbered = self.statements.iter().flat_map(|statement| &statement.answers);
        let quoted = self.notes.replies.answer(question).and_then(|quote| self.resolve(quote));
        quoted.or_else(|| Some(&numbered.rfind(|(asked, _)| asked == question)?.1))
    }

    /// The words that `quote` points to, if they are still there.
    pub fn resolve(&self, quote: &Quote) -> Option<&str> {
        let statement = self.statement(quote.comment)?;
        quote.find_in(&statement.text).or_else(|| quote.find_in(&statement.source))
    }

    pub fn statement(&self, comment: Option<CommentId>) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.comment == comment)
    }

    pub fn for_model(&self) -> impl DoubleEndedIterator<Item = &Statement> {
        self.statements.iter().filter(|statement| statement.may_go_to_model)
    }
}
