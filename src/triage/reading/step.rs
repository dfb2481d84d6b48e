//! Which step a reading proposes: the model's, or else the rules'.

use super::{Proposal, Reading};
use crate::repository::config::{ReplyDelivery, ReplyStep};
use crate::repository::taxonomy::Field;
use crate::rules::Nature;
use crate::triage::case::Case;
use crate::triage::event::TurnEvent;

impl Reading<'_> {
    /// The step that would help the speaker most, given that we have `asked` for these fields.
    /// What a form or the configuration requires is asked whatever a model proposes.
    pub fn proposal(&self, case: &Case, asked: &[Field]) -> Proposal {
        let (known, limits) = (self.known(case), &case.policy.config.limits);
        let checklists = self.checklist.worth_asking(&known, asked, limits.checklist_questions());
        let required = self.checklist.declared_gaps(&known);
        let mut proposal = match self.by_model.as_ref().and_then(|it| it.proposal.clone()) {
            Some(proposal) if required.is_empty() => proposal,
            Some(proposal) if proposal.is_sure && proposal.step == ReplyStep::Answer => proposal,
            Some(mut proposal) if proposal.is_sure && proposal.step == ReplyStep::Ask => {
                let is_due = |it: &Field| !asked.contains(it) && !proposal.fields.contains(it);
                let due: Vec<_> = required.into_iter().filter(is_due).collect();
                proposal.fields.splice(..0, due);
                proposal
            }
            Some(mut other) => {
                let is_match = matches!(other.step, ReplyStep::Duplicate | ReplyStep::Fixed);
                other.is_trusted = !self.distrusted.contains(&other.step);
                let is_shown =
                    is_match && other.delivery(case.policy.config) == ReplyDelivery::Post;
                other.findings.retain(|finding| is_shown && !finding.is_answer());
                Proposal { findings: other.findings, ..Proposal::asking(checklists) }
            }
            None => {
                let found = Proposal::citing(self.findings.clone());
                let is_first = case.event == TurnEvent::Opened || case.is_edit();
                if found.step == ReplyStep::Answer && is_first {
                    found
                } else if !self.checklist.is_actionable(&known) {
                    Proposal::asking(checklists)
                } else if case.event == TurnEvent::Opened && self.nature == Nature::Report {
                    found
                } else {
                    Proposal::new(ReplyStep::Ready)
                }
            }
        };
        proposal.is_trusted = !self.distrusted.contains(&proposal.step);
        proposal
    }
}
