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
fn half_a_surrogate_pair_a_deleted_user_and_a_large_id_are_read() {
    let json = br#"{"reviews": [{"id": 9007199254740993, "user": null, "body": "Cut \ud83d"}]}"#;
    let review = read_saved(json).unwrap().reviews.remove(0);
    assert_eq!((review.id.0, review.user.login.as_str()), (9_007_199_254_740_993, "ghost"));
    assert!(review.body.starts_with("Cut \u{FFFD}"));
}

#[test]
fn the_wrong_shape_is_refused_by_the_name_of_its_field() {
    for (json, expected) in [
        (r#"[]"#, "expected an object with any of `pull`"),
        (r#"{"reviews": {"message": "Not Found"}}"#, "`reviews` is wrong"),
        (r#"{"reviews": [{"id": 1, "body": 5}]}"#, "`reviews[0].body` is wrong"),
        (r#"{"reviews": [{"id": 1, "body": [65]}]}"#, "`reviews[0].body` is wrong"),
        (r#"{"comments": [[{"id": 1}, {}]]}"#, "`comments[0][1]` is wrong: missing field `id`"),
        (r#"{"comments": [[[]]]}"#, "`comments[0][0]` is wrong"),
        (r#"{"pull": "12"}"#, "`pull` is wrong"),
        (r#"{"reviews": [], "issueComments": []}"#, "`issueComments` is not one of"),
        (r#"{"title": "T"}"#, "`title` is not one of"),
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
