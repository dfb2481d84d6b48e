//! What a research tool is.

use async_trait::async_trait;

use crate::error::Result;
use crate::ids::Repo;
use crate::research::clues::Clues;
use crate::research::lead::Lead;
use crate::runtime::Object;
use crate::settings::Settings;
use crate::text::query::SearchQuery;

#[async_trait(?Send)]
pub trait Tool {
    /// As the model and the records name it.
    fn name(&self) -> &'static str;

    /// Tells the model what the tool searches, when it helps, and what its query should be.
    fn purpose(&self) -> &'static str;

    /// Whether the settings and the repository's configuration allow it.
    fn is_allowed(&self, clues: &Clues, repo: &Repo, settings: &Settings) -> bool;

    /// The query of the fixed plan. `None` where the tool would not help.
    fn query(&self, clues: &Clues) -> Option<SearchQuery>;

    /// Whether a model's query is worth a call, when the fixed plan has found nothing.
    fn gains_from_rewording(&self, _clues: &Clues) -> bool {
        false
    }

    /// Runs in the repository's object.
    async fn search(
        &self,
        object: &Object,
        clues: &Clues,
        query: &SearchQuery,
    ) -> Result<Vec<Lead>>;
}
