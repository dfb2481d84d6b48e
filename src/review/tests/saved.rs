//! Saved JSON, as tools write it and as people get it wrong.

use super::*;

#[test]
fn pages_nulls_and_overlaps_read_as_the_plain_form() {
    let (one, two) = (inline(1, RABBIT, "One."), inline(2, RABBIT, "Two."));
    let plain = json!({"pull": {"title": "T"}, "comments": [one, two]});
    let slurped = json!({"pull": [{"title": "T", "body": null}], "comments": [[one], [], [one, two]], "reviews": null});
    assert_eq!(prompt(&slurped, ""), prompt(&plain, ""));
    assert!(prompt(&json!({}), "").contains("**Total Comments**: 0"));
}

#[test]
fn the_output_of_gh_pr_view_is_read_with_the_ids_that_rest_knows() {
    let by = |login: &str| json!({"login": login});
    let found = found(&json!({
        "title": "T", "author": by("contributor"), "reviewDecision": "", "latestReviews": [],
        "reviews": [{
            "id": "PRR_kwDOAAAAAc8AAAABAAAAAg", "author": by("coderabbitai"), "state": "COMMENTED",
            "body": section("Nitpick comments", &[("1-2", "**Rename it.**")]), "commit": {"oid": "0a1b2c3"},
        }],
        "comments": [
            {"id": "IC_a", "author": by("maintainer"), "body": "Why?", "url": "https://g.example/pull/1#issuecomment-5"},
            {"id": "IC_b", "author": by("contributor"), "body": "Use a map.", "isMinimized": true},
            {"id": "IC_c", "author": by("codecov"), "body": "Coverage is missing."},
        ],
    }));
    let open: Vec<_> = found.open().map(|it| (it.comment_id.0, it.origin)).collect();
    assert_eq!(open, [(5, Origin::IssueComment), (4_294_967_298, Origin::ReviewBody)]);
}

#[test]
fn a_bare_array_is_sorted_by_what_its_items_have() {
    let review = with(said(2, "maintainer", "B"), json!({"state": "COMMENTED"}));
    let (thread, comment) = (inline(1, RABBIT, "A"), said(3, "maintainer", "C"));
    let named = json!({"comments": [thread], "reviews": [review], "issue_comments": [comment]});
    for bare in [json!([thread, review, comment]), json!([[thread, review], [comment]])] {
        assert_eq!(outline(&found(&bare)), outline(&found(&named)));
    }
}

#[test]
fn what_gh_api_prints_is_read_as_the_plain_form() {
    let (one, two) = (inline(1, "maintainer", "One."), reply(2, 1, "reporter", "Two."));
    let node =
        |id, login, body| json!({"databaseId": id, "author": {"login": login}, "body": body});
    let comments = json!({"edges": [{"node": node(1, "maintainer", "One.")}, {"node": node(2, "reporter", "Two.")}]});
    let thread = json!({"id": "T", "isResolved": false, "path": "src/a.rs", "line": 7, "comments": comments});
    let page =
        json!({"data": {"repository": {"pullRequest": {"reviewThreads": {"nodes": [thread]}}}}});
    let read = |json: &str| {
        findings(&read_saved(json.as_bytes()).unwrap(), &us()).all.remove(0).reference()
    };
    let plain = read(&json!([one, two]).to_string());
    for json in [
        format!("[{one}][{two}]"),
        format!("{one}\r\n{two}\n"),
        format!("{page}"),
        format!("[{page}]"),
        format!("{thread}"),
    ] {
        assert_eq!(read(&json), plain, "{json}");
    }
    assert_eq!(found(&one).all.len(), 1);
}

#[test]
fn half_a_surrogate_pair_a_deleted_user_and_a_large_id_are_read() {
    let json = br#"{"reviews": [{"id": 9007199254740993, "user": null, "body": "Cut \ud83d"}]}"#;
    let review = read_saved(json).unwrap().reviews.remove(0);
    assert_eq!((review.id.0, review.user.login.as_str()), (9_007_199_254_740_993, "ghost"));
    assert!(review.body.starts_with("Cut \u{FFFD}"));
}

#[test]
fn the_wrong_shape_is_refused_by_the_name_of_its_field() {
    for (json, expected) in [
        (r#"7"#, "or an object with any of `pull`"),
        (r#"{"reviews": {"message": "Not Found"}}"#, "`reviews` is wrong"),
        (r#"{"reviews": [{"id": 1, "body": 5}]}"#, "`reviews[0].body` is wrong"),
        (r#"{"reviews": [{"id": 1, "body": [65]}]}"#, "`reviews[0].body` is wrong"),
        (r#"{"comments": [[{"id": 1}, {}]]}"#, "`comments[0][1]` is wrong: missing field `id`"),
        (r#"{"comments": [[[]]]}"#, "`comments[0][0]` is wrong"),
        (r#"{"pull": "12"}"#, "`pull` is wrong"),
        (r#"{"reviews": [], "issueComments": []}"#, "`issueComments` is not one of"),
        (r#"{"name": "T"}"#, "`name` is not one of"),
        (r#"{"reviews": ["#, "not valid JSON"),
    ] {
        let error = read_saved(json.as_bytes()).unwrap_err();
        assert!(error.status() == 400 && error.to_string().contains(expected), "{json}: {error}");
    }
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    assert_eq!(read_saved(&vec![b' '; MAX_SAVED_BYTES + 1]).unwrap_err().status(), 413);
    for body in ["\n".repeat(100_001), "&".repeat(2_000_001)] {
        let json = json!({"reviews": [said(1, RABBIT, &body)]}).to_string();
        assert_eq!(read_saved(json.as_bytes()).unwrap_err().status(), 413);
    }
}
