//! The list of tools, and the call that runs one.

pub mod code;
pub mod docs;
pub mod issues;
mod web;

use serde::{Deserialize, Serialize};

use super::tool::{Leads, Tool};
use crate::error::{Error, Result};
use crate::research::clues::Clues;
use crate::runtime::{Call, Object};
use crate::text::query::SearchQuery;

/// Findings are shown in this order.
pub const TOOLS: &[&dyn Tool] =
    &[&issues::SearchIssues, &docs::SearchDocumentation, &code::SearchCode, &web::SearchWeb];

#[derive(Serialize, Deserialize)]
pub struct RunTool {
    pub tool: String,
    pub clues: Clues,
    pub query: SearchQuery,
}

impl Call for RunTool {
    const NAME: &str = "research.run_tool";
    type Reply = Leads;

    async fn run(self, object: &Object) -> Result<Self::Reply> {
        let tool = TOOLS.iter().find(|tool| tool.name() == self.tool);
        let tool =
            tool.ok_or_else(|| Error::Internal(format!("No tool is named {}.", self.tool)))?;
        tool.search(object, &self.clues, &self.query).await
    }
}
