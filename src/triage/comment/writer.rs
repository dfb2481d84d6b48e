//! What a comment is written from.

use super::sentences::Sentence;
use crate::research::ResearchFinding;
use crate::text::inert;
use crate::triage::case::Case;
use crate::triage::reading::Reading;
use crate::triage::reply::Reply;
use crate::triage::state::State;

#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub case: &'a Case<'a>,
    pub reading: &'a Reading<'a>,
    /// As the turn leaves it.
    pub state: &'a State,
}

impl Writer<'_> {
    /// In the language of the person whom `reply` is for, if a model has given us that.
    pub fn say(&self, reply: &Reply, sentence: Sentence) -> String {
        self.translation(reply, sentence).unwrap_or_else(|| sentence.english().to_owned())
    }

    pub fn translation(&self, reply: &Reply, sentence: Sentence) -> Option<String> {
        let earlier = self.case.thread.translations_for(&reply.to);
        let known = [&reply.inquiry.translations].into_iter().chain(earlier);
        known.filter_map(|it| it.get(sentence.name())).map(|text| inert::inline(text)).next()
    }

    /// The findings that `reply` brought up.
    pub fn cited_by(&self, reply: &Reply) -> Vec<&ResearchFinding> {
        let shared = self.state.shared_findings.iter().filter(|shared| shared.reply == reply.id);
        shared.map(|shared| &shared.finding).collect()
    }
}
