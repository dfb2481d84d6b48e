//! What a research tool is, and what it returns.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ids::Repo;
use crate::research::clues::Clues;
use crate::research::{Precedent, ResearchFinding};
use crate::runtime::Object;
use crate::settings::Settings;
use crate::text::query::SearchQuery;

#[async_trait(?Send)]
pub trait Tool {
    /// As the records name it.
    fn name(&self) -> &'static str;

    /// `None` where the tool would not help, or the settings or the configuration forbid it.
    fn query(&self, clues: &Clues, repo: &Repo, settings: &Settings) -> Option<SearchQuery>;

    /// Runs in the repository's object.
    async fn search(&self, object: &Object, clues: &Clues, query: &SearchQuery) -> Result<Leads>;
}

#[derive(Default, Serialize, Deserialize)]
pub struct Leads {
    /// Older issues that are alike enough to be mentioned with no model.
    pub matches: Vec<u32>,
    /// Whatever else is shown with no model.
    pub findings: Vec<ResearchFinding>,
    pub precedents: Vec<Precedent>,
    pub passages: Vec<ResearchFinding>,
}

impl Leads {
    /// A short name for each, for the turn's record.
    pub fn labels(&self) -> Vec<String> {
        let numbers = self.matches.iter().chain(self.precedents.iter().map(|it| &it.number));
        let others = self.findings.iter().chain(&self.passages).map(ResearchFinding::label);
        let mut labels = Vec::new();
        for label in numbers.map(|number| format!("#{number}")).chain(others) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        labels
    }
}
