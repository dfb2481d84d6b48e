//! The tools: what each takes, the route that it becomes, and how that route's answer reads.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::ids::RepoName;
use crate::ports::{Method, Request, Response, encode_component};
use crate::settings::parse_flag;
use crate::text::{decode, shorten};

pub type Arguments<'a> = BTreeMap<String, &'a RawValue>;

pub struct McpTool {
    pub name: &'static str,
    description: &'static str,
    action: Action,
    required: &'static [Parameter],
    optional: &'static [Parameter],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Prompt,
    Skeleton,
    Status,
    Validate,
    Post,
    Job,
}

/// A name, a JSON type and a description. Those not named below go into the route's query.
struct Parameter(&'static str, &'static str, &'static str);

const REPO: Parameter = Parameter("repo", "string", "The repository, as owner/name.");
const PULL: Parameter = Parameter("pull", "integer", "The pull request's number.");
const JOB: Parameter = Parameter("job_id", "string", "The `id` that post_responses gave.");
const FILE: Parameter = Parameter(
    "responses",
    "object",
    "The whole responses.json, with `response_protocol` and `responses`.",
);
const REVIEWERS: Parameter = Parameter(
    "reviewers",
    "string",
    "With commas: coderabbit, copilot, gemini, cursor, greptile, codex, claude, humans, other_bots or all.",
);
const STRICT: Parameter = Parameter("strict", "boolean", "Treat warnings as errors.");

pub const TOOLS: [McpTool; 6] = [
    McpTool {
        name: "get_review_prompt",
        description: "The open review findings of a pull request, as one prompt that also says how to answer them. Unless `reviewers` or the repository says otherwise, it lists CodeRabbit's alone.",
        action: Action::Prompt,
        required: &[REPO, PULL],
        optional: &[
            REVIEWERS,
            Parameter("type", "string", "With commas: Actionable, OutsideDiff or Nitpick."),
            Parameter("min_severity", "string", "trivial, minor, major or critical."),
            Parameter("path", "string", "Only findings in this file or folder."),
            Parameter("include", "string", "`all` also lists what is resolved or answered."),
            Parameter("format", "string", "`json` gives the findings as data."),
        ],
    },
    McpTool {
        name: "get_responses_skeleton",
        description: "A responses.json to fill in, with every comment and finding that awaits an answer.",
        action: Action::Skeleton,
        required: &[REPO, PULL],
        optional: &[REVIEWERS],
    },
    McpTool {
        name: "validate_responses",
        description: "Lists every problem in a responses.json, and posts nothing. With `repo` and `pull` it \
            also checks ids, commits and files against GitHub; without them it needs the API token.",
        action: Action::Validate,
        required: &[FILE],
        optional: &[REPO, PULL, STRICT],
    },
    McpTool {
        name: "post_responses",
        description: "Checks a responses.json, posts its replies and updates the tracking table. Push your \
            commits first. The same file again writes nothing. While `status` is queued or running, follow it with get_job.",
        action: Action::Post,
        required: &[REPO, PULL, FILE],
        optional: &[
            STRICT,
            Parameter("dry_run", "boolean", "Return what would be written, and write nothing."),
            Parameter(
                "verify",
                "boolean",
                "False skips the checks of commits, files and beads, and the replies say so.",
            ),
            Parameter("resolve", "boolean", "Also resolve the threads of bots that are FIXED."),
            Parameter("resolve_all", "boolean", "Resolve those of people too."),
        ],
    },
    McpTool {
        name: "get_job",
        description: "The progress of a post, and at its end the outcome of each entry.",
        action: Action::Job,
        required: &[REPO, PULL, JOB],
        optional: &[],
    },
    McpTool {
        name: "get_review_status",
        description: "Whether the review is `done`, counting every reviewer, or the `blockers` that stand in the way. \
            While `worth_waiting` is true, a reviewer is still to answer.",
        action: Action::Status,
        required: &[REPO, PULL],
        optional: &[],
    },
];

impl McpTool {
    fn parameters(&self) -> impl Iterator<Item = &'static Parameter> {
        self.required.iter().chain(self.optional)
    }

    /// Its entry in `tools/list`.
    pub fn describe(&self) -> Value {
        let properties: Map<_, _> = (self.parameters())
            .map(|Parameter(name, kind, description)| {
                (name.to_string(), json!({ "type": kind, "description": description }))
            })
            .collect();
        let required: Vec<_> = self.required.iter().map(|parameter| parameter.0).collect();
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": {
                "type": "object",
                "properties": properties,
                "required": required,
                "additionalProperties": false,
            },
            "annotations": {
                "readOnlyHint": self.action != Action::Post,
                "destructiveHint": false,
                "idempotentHint": true,
            },
        })
    }

    /// The request to our own router, with a path for its URL.
    pub fn request(&self, arguments: &Arguments<'_>) -> Result<Request> {
        let mut values = self.read(arguments)?;
        let file = values.remove(FILE.0).unwrap_or_default();
        if values.remove("resolve_all").is_some_and(|flag| parse_flag(&flag) == Some(true)) {
            values.insert("resolve", "all".into());
        }
        let (method, path) = match self.action {
            Action::Prompt => (Method::Get, pull_path(&mut values)? + "/prompt"),
            Action::Skeleton => (Method::Get, pull_path(&mut values)? + "/responses"),
            Action::Status => (Method::Get, pull_path(&mut values)? + "/status"),
            Action::Post => (Method::Post, pull_path(&mut values)? + "/responses"),
            Action::Validate if values.contains_key(REPO.0) || values.contains_key(PULL.0) => {
                values.insert("dry_run", "true".into());
                (Method::Post, pull_path(&mut values)? + "/responses")
            }
            Action::Validate => (Method::Post, "/responses/validate".into()),
            Action::Job => {
                let id =
                    encode_component(&values.remove(JOB.0).unwrap_or_default()).replace('.', "_");
                (Method::Get, format!("{}/jobs/{id}", pull_path(&mut values)?))
            }
        };
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(values).finish();
        Ok(Request::new(method, format!("{path}?{query}")).body(file))
    }

    /// Each argument as text: a string's content, or any other value's JSON.
    fn read(&self, arguments: &Arguments<'_>) -> Result<BTreeMap<&'static str, String>> {
        let mut values = BTreeMap::new();
        for (name, json) in arguments.iter().filter(|(_, json)| json.get() != "null") {
            let Some(Parameter(name, ..)) = self.parameters().find(|known| known.0 == name) else {
                let known: Vec<_> = self.parameters().map(|known| known.0).collect();
                return Err(Error::Invalid(format!(
                    "{} takes no `{}`. It takes {}.",
                    self.name,
                    shorten(name, 40),
                    known.join(", ")
                )));
            };
            values.insert(
                *name,
                serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned()),
            );
        }
        match self.required.iter().find(|required| !values.contains_key(required.0)) {
            Some(Parameter(name, _, description)) => {
                Err(Error::Invalid(format!("`{name}` is missing. {description}")))
            }
            None => Ok(values),
        }
    }

    /// The text for the model, and whether it reports a failure.
    pub fn result(&self, response: &Response) -> (String, bool) {
        let text = decode(&response.body).unwrap_or_default().into_owned();
        if matches!(self.action, Action::Prompt | Action::Skeleton | Action::Status) {
            return (text, !response.is_success());
        }
        let Ok(mut job) = serde_json::from_str::<Map<String, Value>>(&text) else {
            return (text, true);
        };
        let has_failed =
            job.get("status").is_some_and(|status| status == "failed" || status == "rejected");
        if self.action == Action::Validate
            && job.get("status").is_some_and(|status| status == "done")
        {
            job.retain(|key, _| key == "errors" || key == "warnings");
        }
        (Value::Object(job).to_string(), has_failed || !response.is_success())
    }
}

fn pull_path(values: &mut BTreeMap<&str, String>) -> Result<String> {
    let repo: RepoName = values.remove(REPO.0).unwrap_or_default().parse()?;
    let number = values
        .remove(PULL.0)
        .and_then(|text| text.trim().trim_start_matches('#').parse::<u32>().ok());
    let number =
        number.ok_or_else(|| Error::Invalid("`pull` must be a pull request's number.".into()))?;
    Ok(format!("/repos/{repo}/pulls/{number}"))
}
