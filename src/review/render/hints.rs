//! What the prompt tells an agent only when it applies.

use crate::github::pulls::Pull;
use crate::review::query::Via;
use crate::review::{Finding, FindingStatus, ReviewSection};
use crate::text::pattern::Pattern;

type Applies = fn(&Finding) -> bool;

const HINTS: [(Applies, &str); 7] = [
    (
        |it| it.section == ReviewSection::Check,
        "A failing check has no `ref`. It takes a fix and no answer.",
    ),
    (
        |it| it.outdated || it.is_on_deleted_line,
        "`outdated` lines have changed since, and `side=\"LEFT\"` ones are deleted. Find the code by its content.",
    ),
    (
        |it| !it.twins.is_empty(),
        "An answer also reaches a bot's `<same_fault>`, unless you answer that too. A person's needs its own.",
    ),
    (
        |it| it.status == FindingStatus::Disputed,
        "A `disputed` finding has a reply that our answer does not cover. If the reply asks for nothing more, the response ACCEPTED settles it and posts nothing. Otherwise answer again.",
    ),
    (
        |it| it.is_on_last_fix,
        "`on_last_fix` marks lines that the last fix wrote. Weigh a simpler fix before you patch it.",
    ),
    (
        |it| it.is_optional,
        "An `optional` finding blocks nothing, since the review has had its rounds. Leave it to a person.",
    ),
    (
        |it| it.status == FindingStatus::Unsorted,
        "An `<unsorted>` text blocks nothing. Answer it if it holds a real finding. Otherwise the response SKIPPED, with no `reason`, posts nothing and keeps it from being shown again.",
    ),
];

pub fn about<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let hints = HINTS.iter().filter(|(applies, _)| findings.clone().any(applies));
    hints.map(|(_, hint)| format!("- {hint}\n")).collect()
}

pub fn how_to_send(via: Via, pull: Option<&Pull>) -> String {
    // Saved JSON can say anything here, and the agent will put it in a shell.
    static ADDRESS: Pattern = Pattern::new(r"^https?://[^/]+/(\w[\w.-]*/[\w.-]+)/pull/(\d+)$");
    let named = pull.and_then(|pull| ADDRESS.regex().captures(&pull.html_url));
    let [repo, number] = named.map_or(["OWNER/REPO", "NUMBER"], |it| it.extract().1);
    let path = format!("/repos/{repo}/pulls/{number}");
    match via {
        Via::Command => format!(
            "Run `concierge respond FILE {repo}#{number}`, then `concierge status --wait {repo}#{number}`."
        ),
        Via::Mcp => "Call `post_responses` with it, then `get_review_status` with `wait`.".into(),
        Via::Http => format!("Send it to `POST {path}/responses`, then `GET {path}/status`."),
    }
}
