//! The branch of a pull request: its commits of one file, their checks, and whether it merges.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use concierge::ports::Request;
use concierge::text::digest;
use concierge::time::Timestamp;
use serde_json::{Value, json};

const FIRST_COMMIT: &str = "c0ffee1200000000000000000000000000000000";
pub const FILE: &str = "src/a.rs";
const LINES: usize = 200;

#[derive(Clone)]
pub struct Commit {
    pub sha: String,
    pub lines: Vec<String>,
    pub at: Timestamp,
    pub checks: Vec<Value>,
    parent: Option<usize>,
}

pub struct Branch {
    /// Also those that a force-push has left behind. The last is the head.
    commits: Vec<Commit>,
    pub has_conflict: bool,
    /// The list of commits does not have the head yet.
    pub is_lagging: bool,
    pub workflow_runs: Vec<Value>,
}

impl Default for Branch {
    fn default() -> Self {
        let lines = (1..=LINES).map(|number| format!("line {number}")).collect();
        let first = Commit {
            sha: FIRST_COMMIT.into(),
            lines,
            at: Timestamp::default(),
            checks: vec![],
            parent: None,
        };
        Self {
            commits: vec![first],
            has_conflict: false,
            is_lagging: false,
            workflow_runs: Vec::new(),
        }
    }
}

impl Branch {
    pub fn head(&mut self) -> &mut Commit {
        self.commits.last_mut().unwrap()
    }

    /// Gives these lines a new text, and returns the commit's short hash.
    pub fn commit(&mut self, at: Timestamp, changes: &[(usize, String)]) -> String {
        let mut lines = self.head().lines.clone();
        changes.iter().for_each(|(number, text)| lines[number - 1].clone_from(text));
        self.add(lines, at, self.commits.len() - 1)
    }

    /// Force-pushes one commit in place of all but the first.
    pub fn squash(&mut self, at: Timestamp) {
        let lines = self.head().lines.clone();
        self.has_conflict = false;
        self.add(lines, at, 0);
    }

    fn add(&mut self, lines: Vec<String>, at: Timestamp, parent: usize) -> String {
        let sha = digest(self.commits.len().to_string(), 40);
        self.commits.push(Commit {
            sha: sha.clone(),
            lines,
            at,
            checks: vec![],
            parent: Some(parent),
        });
        sha[..7].to_owned()
    }

    /// `path` follows the repository's.
    pub fn answer(&self, request: &Request, path: &str) -> Option<Value> {
        let find = |hash: &str| self.commits.iter().find(|it| it.sha.starts_with(hash));
        let head = self.commits.last()?;
        Some(match path.split('/').collect::<Vec<_>>()[..] {
            ["pulls", "1", "commits"] => {
                let history =
                    std::iter::successors(Some(head), |it| Some(&self.commits[it.parent?]));
                let mut commits: Vec<_> = history.map(|it| json!({ "sha": it.sha })).collect();
                commits.reverse();
                commits.pop_if(|_| self.is_lagging);
                commits.into()
            }
            ["pulls", "1", "files"] => {
                json!([{ "filename": FILE, "sha": digest(head.lines.concat(), 40) }])
            }
            ["commits", hash] => self.details(find(hash)?),
            ["commits", hash, "check-runs"] => json!({ "check_runs": find(hash)?.checks }),
            ["commits", _, "status"] => json!({ "statuses": [] }),
            ["actions", "runs"] => json!({ "workflow_runs": self.workflow_runs }),
            ["contents", "src", "a.rs"] => {
                let text = find(&request.query("ref")?)?.lines.join("\n");
                json!({ "content": STANDARD.encode(text), "encoding": "base64" })
            }
            _ => return None,
        })
    }

    fn details(&self, commit: &Commit) -> Value {
        let parent = commit.parent.map(|index| &self.commits[index]);
        let pairs: Vec<_> =
            parent.iter().flat_map(|it| it.lines.iter().zip(&commit.lines)).collect();
        let mut patch = "@@ -1 +1 @@\n".to_owned();
        for run in pairs.chunk_by(|a, b| (a.0 == a.1) == (b.0 == b.1)) {
            if run[0].0 == run[0].1 {
                patch.extend(run.iter().map(|(same, _)| format!(" {same}\n")));
            } else {
                patch.extend(run.iter().map(|(old, _)| format!("-{old}\n")));
                patch.extend(run.iter().map(|(_, new)| format!("+{new}\n")));
            }
        }
        json!({
            "commit": { "committer": { "date": commit.at.whole_seconds() } },
            "parents": parent.map(|it| json!({ "sha": it.sha })).into_iter().collect::<Vec<_>>(),
            "files": [{ "filename": FILE, "sha": digest(commit.lines.concat(), 40), "patch": patch }],
        })
    }
}
