//! Which tools run, with which queries: the fixed plan, and the check on a model's.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::tool::Tool;
use super::tools::TOOLS;
use crate::research::clues::Clues;
use crate::text::query::SearchQuery;
use crate::text::redact::redact;

/// The tools to run, each with its query.
pub type Searches = Vec<(&'static dyn Tool, SearchQuery)>;

/// The plan that a model proposes.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Proposal {
    pub reasoning: String,
    searches: Vec<ProposedSearch>,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct ProposedSearch {
    #[schemars(schema_with = "tool_names")]
    tool: String,
    query: String,
}

fn tool_names(_: &mut SchemaGenerator) -> Schema {
    let names: Vec<_> = TOOLS.iter().map(|tool| tool.name()).collect();
    json_schema!({ "type": "string", "enum": names })
}

/// The same for every issue, so that a provider can cache them.
pub fn instructions() -> String {
    let tools = TOOLS.iter().map(|tool| format!("- {}: {}", tool.name(), tool.purpose()));
    include_str!("../../../prompts/research/plan.md")
        .replace("{tools}", &tools.collect::<Vec<_>>().join("\n"))
}

/// The searches that come first, with or without a model.
pub fn fixed(allowed: &[&'static dyn Tool], clues: &Clues) -> Searches {
    allowed.iter().filter_map(|&tool| Some((tool, tool.query(clues)?))).collect()
}

/// A model's plan, held to one search for each allowed tool that the fixed plan has not made.
pub fn checked(proposal: &Proposal, allowed: &[&'static dyn Tool], clues: &Clues) -> Searches {
    let query = |tool: &dyn Tool| {
        let proposed = proposal.searches.iter().filter(|search| search.tool == tool.name());
        proposed
            .map(|search| SearchQuery::new(&redact(&search.query)))
            .find(|query| !query.is_empty() && tool.query(clues).as_ref() != Some(query))
    };
    allowed.iter().filter_map(|&tool| Some((tool, query(tool)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repository::taxonomy::Kind;
    use crate::research::ResearchedIssue;

    fn crash(kind: Kind) -> Clues {
        let (title, body) = ("Export crashes", "Error: sheet has no header row");
        let issue = ResearchedIssue { number: 1, author: &"ada".into(), title, body, kind };
        let repo = "acme/widgets".parse().unwrap();
        Clues::read(issue, &repo, &Default::default(), &Default::default(), Default::default())
    }

    fn outline(searches: Searches) -> Vec<String> {
        searches.iter().map(|(tool, query)| format!("{} {}", tool.name(), query.text())).collect()
    }

    #[test]
    fn the_fixed_plan_follows_the_kind_of_issue() {
        let plan = |kind| outline(fixed(&TOOLS[..3], &crash(kind)));
        let (issues, docs) = ("SearchIssues export crashes", "SearchDocumentation export crashes");
        assert_eq!(plan(Kind::Bug), [issues, docs, "SearchCode sheet header row"]);
        assert_eq!(plan(Kind::Question), [issues, docs]);
        assert_eq!(plan(Kind::Feature), [issues]);
    }

    #[test]
    fn a_model_gets_one_plain_search_for_each_available_tool() {
        let search =
            |tool: &str, query: &str| ProposedSearch { tool: tool.into(), query: query.into() };
        let searches = vec![
            search("SearchWeb", "not allowed here"),
            search("SearchDocumentation", "Export crashes"),
            search("SearchCode", "token org:other"),
            search("SearchCode", "second try"),
        ];
        let proposal = Proposal { reasoning: String::new(), searches };
        let plan = outline(checked(&proposal, &TOOLS[..3], &crash(Kind::Bug)));
        assert_eq!(plan, ["SearchCode token org other"]);
    }
}
