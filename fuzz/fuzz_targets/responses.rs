//! Any bytes are refused or give a plan whose comments fit, carry their marker and are not
//! written twice. Any description keeps its text around the table.

#![no_main]

use concierge::github::issues::User;
use concierge::github::pulls::{InlineComment, IssueComment, PullData};
use concierge::ids::CommentId;
use concierge::responses::check::{TargetPull, check};
use concierge::responses::conversation::PullConversation;
use concierge::responses::description::{Description, END, START};
use concierge::responses::entry::ResponseEntry;
use concierge::responses::plan::{PlanOptions, PlannedWrite, plan};
use concierge::responses::record::Records;
use concierge::responses::table::{self, Update};
use concierge::review::Us;
use concierge::text::BODY_LIMIT;
use concierge::time::Timestamp;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    keeps_the_description(&text);
    // Few inputs are JSON, so each is also tried as the text of a good file.
    let entry = |id| {
        json!({ "comment_id": id, "category": "ROUTINE", "response": "DEFERRED", "bead_id": "#1",
                "tracking_reason": text, "reply_text": text })
    };
    let wrapped = json!({ "responses": [entry("1"), entry("2")] }).to_string();
    for file in [bytes, wrapped.as_bytes()] {
        if let Ok(checked) = check(file, TargetPull::default()) {
            posts_once(&checked.entries);
        }
    }
});

fn keeps_the_description(text: &str) {
    let block = format!("{START}\n---\ntable\n{END}");
    let description = Description::read(text);
    let written = description.with_block(&block);
    assert!(!description.block().is_empty() || written.starts_with(text));
    assert_eq!(Description::read(&written).with_block(&block), written);
}

fn posts_once(entries: &[ResponseEntry]) {
    let us = Us::new(["bot".into()]);
    let mut data = PullData::default();
    for &ResponseEntry { comment_id: id, .. } in entries {
        let body = "Why?".to_owned();
        if id.0 % 2 == 0 {
            data.comments.push(InlineComment { id, body, ..Default::default() });
        } else {
            data.issue_comments.push(IssueComment { id, body, ..Default::default() });
        }
    }
    let first = plan(
        entries,
        &PullConversation::new(&data, &us),
        &Records::new(),
        None,
        &PlanOptions::default(),
    )
    .unwrap();
    if let Update::Write(text) = table::update("", &first.rows, "", Timestamp::default()) {
        assert_eq!(text.matches("<!--").count(), 2);
        assert_eq!(table::update(&text, &first.rows, "", Timestamp::default()), Update::Unchanged);
    }

    let user = || User { login: "bot".into(), kind: String::new() };
    for (id, write) in (7_000_000_000_000..).map(CommentId).zip(first.writes) {
        let (PlannedWrite::Reply { body, .. } | PlannedWrite::Summary { body }) = write.clone()
        else {
            panic!("{write:?}")
        };
        assert!(body.chars().count() <= BODY_LIMIT && body.matches("<!--").count() == 1);
        if let PlannedWrite::Reply { comment_id, .. } = write {
            let in_reply_to_id = Some(comment_id);
            data.comments.push(InlineComment {
                id,
                body,
                user: user(),
                in_reply_to_id,
                ..Default::default()
            });
        } else {
            data.issue_comments.push(IssueComment { id, body, user: user(), ..Default::default() });
        }
    }
    let records = first.entries.into_iter().map(|entry| (entry.comment_id, entry.record)).collect();
    assert_eq!(
        plan(entries, &PullConversation::new(&data, &us), &records, None, &PlanOptions::default())
            .unwrap()
            .writes,
        []
    );
}
