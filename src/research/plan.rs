//! Which tools run, with which queries: the fixed plan, and the check on a model's.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Query, Tool};
use crate::repository::taxonomy::Kind;
use crate::text::redact::redact;

/// One tool to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub tool: Tool,
    pub query: Query,
}

/// What a plan is made from.
#[derive(Debug, Clone, Copy)]
pub struct Clues<'a> {
    pub title: &'a str,
    /// The body, without the template.
    pub text: &'a str,
    pub kind: Kind,
    /// The first error line.
    pub error: Option<&'a str>,
    /// Whether a stack trace names files.
    pub has_paths: bool,
    /// The tools that the settings and the repository allow.
    pub available: &'a [Tool],
}

/// The plan that a model proposes.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Proposal {
    pub reasoning: String,
    pub searches: Vec<ProposedSearch>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ProposedSearch {
    pub tool: Tool,
    pub query: String,
}

/// The plan without a model.
pub fn fixed(clues: &Clues<'_>) -> Vec<Step> {
    let title = Query::new(clues.title);
    let error = clues.error.filter(|_| clues.kind == Kind::Bug);
    let specific = |line| Some(Query::of_error(line)).filter(Query::is_specific);
    // What stands before the colon was added by the runtime, and is not in the source.
    let message = error.map(|line| line.split_once(": ").map_or(line, |(_, message)| message));
    let step = |tool: &Tool| {
        let query = match tool {
            Tool::SearchIssues => Some(title.clone()),
            Tool::SearchDocumentation => (clues.kind == Kind::Question).then(|| title.clone()),
            Tool::SearchCode => {
                message.and_then(specific).or_else(|| clues.has_paths.then(Query::default))
            }
            Tool::SearchWeb => error.and_then(specific),
        };
        query.map(|query| Step { tool: *tool, query })
    };
    clues.available.iter().filter_map(step).collect()
}

/// A model's plan, held to one search for each available tool. Looking for duplicates and for
/// the files of a stack trace needs no judgement, so a model cannot leave those out.
pub fn checked(proposal: &Proposal, clues: &Clues<'_>) -> Vec<Step> {
    let fixed = fixed(clues);
    let step = |tool: &Tool| {
        let proposed = proposal.searches.iter().filter(|search| search.tool == *tool);
        let query = proposed
            .map(|search| Query::new(&redact(&search.query)))
            .find(|query| !query.is_empty());
        let is_due = *tool == Tool::SearchIssues || *tool == Tool::SearchCode && clues.has_paths;
        let due = || fixed.iter().find(|step| is_due && step.tool == *tool).cloned();
        query.map(|query| Step { tool: *tool, query }).or_else(due)
    };
    clues.available.iter().filter_map(step).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Tool::*;

    const CRASH: Clues<'static> = Clues {
        title: "Export crashes",
        text: "",
        kind: Kind::Bug,
        error: Some("Error: sheet has no header row"),
        has_paths: false,
        available: &[SearchIssues, SearchDocumentation, SearchCode],
    };

    fn outline(steps: Vec<Step>) -> Vec<String> {
        steps.iter().map(|step| format!("{:?} {}", step.tool, step.query.text())).collect()
    }

    #[test]
    fn the_fixed_plan_follows_the_kind_of_issue() {
        let issues = "SearchIssues export crashes";
        assert_eq!(outline(fixed(&CRASH)), [issues, "SearchCode sheet header row"]);
        let question = Clues { kind: Kind::Question, ..CRASH };
        assert_eq!(outline(fixed(&question)), [issues, "SearchDocumentation export crashes"]);
    }

    #[test]
    fn a_model_gets_one_plain_search_for_each_available_tool() {
        let search = |tool, query: &str| ProposedSearch { tool, query: query.to_owned() };
        let searches = vec![
            search(SearchWeb, "not allowed here"),
            search(SearchCode, "token org:other"),
            search(SearchCode, "second try"),
        ];
        let steps = checked(&Proposal { reasoning: String::new(), searches }, &CRASH);
        assert_eq!(outline(steps), ["SearchIssues export crashes", "SearchCode token org other"]);
    }
}
