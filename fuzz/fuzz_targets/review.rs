//! Any text, from any reviewer and in any place, gives a prompt whose findings are well-formed XML.

#![no_main]

use concierge::github::issues::User;
use concierge::github::pulls::{InlineComment, IssueComment, Pull, PullData, PullReview};
use concierge::ids::CommentId;
use concierge::review::{PromptQuery, ReviewReport, Us, read_saved};

const LOGINS: [&str; 9] = [
    "coderabbitai[bot]",
    "coderabbitai",
    "Copilot",
    "cursor[bot]",
    "gemini-code-assist[bot]",
    "greptile-apps[bot]",
    "chatgpt-codex-connector[bot]",
    "claude[bot]",
    "maintainer",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let data = read_saved(bytes).unwrap_or_else(|_| everywhere(&String::from_utf8_lossy(bytes)));
    let query = PromptQuery::parse("include=all&reviewers=all").unwrap();
    let report = ReviewReport::new(&data, &Us::new(["maintainer".into()]), &query);
    let prompt = report.prompt();
    let (start, end) = (prompt.find("<review_comments>"), prompt.find("</review_comments>"));
    let block = &prompt[start.unwrap()..end.unwrap() + "</review_comments>".len()];
    let document = roxmltree::Document::parse(block).unwrap();
    let listed = document.root_element().children().filter(|node| node.is_element());
    assert_eq!(listed.count(), report.listed.len());
});

fn everywhere(text: &str) -> PullData {
    let user = || User { login: LOGINS[text.len() % LOGINS.len()].into(), kind: String::new() };
    let body = || text.to_owned();
    let inline = |id, in_reply_to_id| InlineComment {
        id: CommentId(id),
        user: user(),
        body: body(),
        in_reply_to_id,
        ..InlineComment::default()
    };
    PullData {
        pull: Some(Pull { body: body(), ..Pull::default() }),
        reviews: vec![PullReview { user: user(), body: body(), ..PullReview::default() }],
        comments: vec![inline(1, None), inline(2, Some(CommentId(1)))],
        issue_comments: vec![IssueComment { user: user(), body: body(), ..Default::default() }],
        ..PullData::default()
    }
}
