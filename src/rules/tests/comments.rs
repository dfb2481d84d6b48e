use super::*;
use crate::repository::taxonomy::Field::*;
use crate::repository::taxonomy::{Known, Standing};

const ASKED: &[Field] = &[StepsToReproduce, Version, OperatingSystem];

#[track_caller]
fn check(asked: &[Field], body: &str, expected: &[(Field, &str)]) {
    assert_eq!(values(&reply(body, asked).facts), expected);
}

#[test]
fn numbered_answers_go_to_their_questions() {
    let expected =
        [(StepsToReproduce, "Press save twice"), (Version, "2.4"), (OperatingSystem, "Haiku")];
    check(ASKED, "1. Press save twice\n2. 2.4\n3. Haiku", &expected);
    check(
        ASKED,
        "Sure!\n\n1) Press save twice\n2) 2.4\n3) Haiku\n\nThanks for looking into it",
        &expected,
    );
    check(ASKED, "2. 2.4", &[(Version, "2.4")]);
}

#[test]
fn a_list_of_steps_is_not_taken_for_numbered_answers() {
    let steps = "1. Open the app\n2. Click save\n3. Watch it die";
    for asked in [
        ASKED,
        &[Version, OperatingSystem, RuntimeVersion],
        &[ErrorMessage, StepsToReproduce, Attempts],
    ] {
        check(asked, steps, &[(StepsToReproduce, steps)]);
    }
    check(
        ASKED,
        &format!("{steps}\n\nv2.4 on Linux"),
        &[(StepsToReproduce, steps), (Version, "v2.4"), (OperatingSystem, "Linux")],
    );
}

#[test]
fn steps_are_no_answer_to_a_first_question_about_the_error() {
    let asked = [ErrorMessage, StepsToReproduce, Version];
    let (told, headed) = ("1. Open the app\n2. Click save", "1. A new project\n2. The save button");
    check(&asked, told, &[(StepsToReproduce, told)]);
    check(&asked, &format!("Steps to reproduce:\n{headed}"), &[(StepsToReproduce, headed)]);

    let facts = reply("1. TypeError: rows is null\n2. Click save", &asked).facts;
    assert!(values(&facts).contains(&(StepsToReproduce, "Click save")));
}

#[test]
fn answers_below_quoted_questions_go_to_them() {
    let body = "> 2. Which version of this project are you using?\n\nthe nightly\n\n> Which operating system are you on?\n\nHaiku";
    check(ASKED, body, &[(Version, "the nightly"), (OperatingSystem, "Haiku")]);
}

#[test]
fn what_a_reply_quotes_is_not_its_writers() {
    check(
        ASKED,
        "> Version: 9.9.9 on Windows\n> Error: disk is full\n> <!-- supportbot_state:{} -->\n\nthanks",
        &[],
    );
    let error = "Error: disk is full";
    check(ASKED, &format!("I get:\n> {error}"), &[(ActualBehavior, error), (ErrorMessage, error)]);
    check(
        ASKED,
        "2.4.1\n\nOn Mon, 5 Jan 2026, concierge wrote:\nVersion: 9.9.9 on Windows",
        &[(Version, "2.4.1")],
    );
}

#[test]
fn free_text_answers_what_it_can_be_about() {
    check(ASKED, "2.4.1 on macOS 15", &[(Version, "2.4.1"), (OperatingSystem, "macOS 15")]);
    check(
        ASKED,
        "Just drag a folder onto the sidebar.",
        &[(StepsToReproduce, "Just drag a folder onto the sidebar.")],
    );
    check(
        &[UseCase],
        "The white background hurts at night.",
        &[(UseCase, "The white background hurts at night.")],
    );
    check(&[Version], "7", &[(Version, "7")]);
    check(&[Version], "1.2", &[(Version, "1.2")]);
    check(&[OperatingSystem], "Haiku", &[(OperatingSystem, "Haiku")]);
    let locked = [(ActualBehavior, "workspace locked"), (ErrorMessage, "workspace locked")];
    check(&[ErrorMessage], "```\nworkspace locked\n```", &locked);
    check(&[ErrorMessage, Version], "```\nworkspace locked\n```", &locked);
    check(&[ErrorMessage, Version], "All I get is, it prints \"workspace locked\"", &locked);
    let command = "widget --filter a,b";
    check(ASKED, command, &[(StepsToReproduce, command), (BuildCommand, command)]);
    for evasion in [
        "It just doesn't work",
        "Still broken, please fix",
        "Thanks!",
        "I'll check tomorrow and get back to you",
    ] {
        check(ASKED, evasion, &[]);
        check(&[OperatingSystem], evasion, &[]);
    }
}

#[test]
fn a_colon_late_in_a_paragraph_does_not_make_it_a_label() {
    let body = "I use version 4.11 (build 2031), on iOS 17.2. To reproduce: add a second account.";
    let known = reply(body, ASKED).facts.known();
    assert_eq!(known.into_keys().collect::<Vec<_>>(), ASKED);
}

#[test]
fn talk_of_something_else_answers_nothing() {
    for asked in [ASKED, &[InstallationMethod, Attempts], &[ActualBehavior]] {
        check(asked, "My whole team is blocked and the deadline is close.", &[]);
    }
}

#[test]
fn a_screenshot_is_an_unread_answer() {
    let facts =
        reply("1. ![error](https://example.com/0a1b)\n2. 2.4.1", &[ErrorMessage, Version]).facts;
    assert_eq!(
        facts.known(),
        Known::from([(ErrorMessage, Standing::Unread), (Version, Standing::Given)])
    );
}

#[test]
fn what_is_told_unasked_fills_the_categorys_gaps() {
    let told = "It happens when I make the window narrower than the toolbar.";
    check(&[], told, &[(StepsToReproduce, told)]);
    let aside = "Our manager keeps asking about the quarterly spreadsheet deadline for accounting.";
    for category in Category::ALL {
        let reading = read_comment(aside, &Context { category, ..Context::after(&[]) });
        assert_eq!((values(&reading.facts), reading.remarks), (vec![], vec![]));
    }
}

#[test]
fn a_story_is_split_into_what_was_done_and_what_came_of_it() {
    let asked = &[ActualBehavior, StepsToReproduce];
    check(
        asked,
        "the dates are off by one day",
        &[(ActualBehavior, "the dates are off by one day")],
    );
    check(
        asked,
        "just export anything to csv",
        &[(StepsToReproduce, "just export anything to csv")],
    );
    check(
        asked,
        "Open the billing tab. Then click the oldest invoice. The amount column is shifted left.",
        &[
            (ActualBehavior, "The amount column is shifted left."),
            (StepsToReproduce, "Open the billing tab. Then click the oldest invoice."),
        ],
    );
    let both = "I type my name and hit enter and the page just reloads";
    check(asked, both, &[(ActualBehavior, both), (StepsToReproduce, both)]);
}

#[test]
fn a_question_of_an_earlier_round_can_still_be_answered() {
    let context = Context { asked_earlier: ASKED.to_vec(), ..Context::after(&[Onset, Frequency]) };
    let known = |body| read_comment(body, &context).facts.known();
    assert_eq!(
        known("I just double click the icon."),
        [(StepsToReproduce, Standing::Given)].into()
    );
    assert_eq!(known("no idea what version"), [(Version, Standing::Unknown)].into());
}

#[test]
fn another_case_is_a_remark_and_a_correction_replaces() {
    let known = [(Version, Standing::Given), (OperatingSystem, Standing::Given)].into();
    let context = Context { known, ..Context::after(&[]) };
    for aside in ["It also happens on Windows 11.", "1.7.0 works."] {
        let reading = read_comment(aside, &context);
        assert_eq!((values(&reading.facts), reading.remarks), (vec![], vec![aside.to_owned()]));
    }
    let corrected = read_comment("It's not macOS, I'm on Windows 11.", &context);
    assert_eq!(values(&corrected.facts), [(OperatingSystem, "Windows 11")]);
}

#[test]
fn no_is_an_answer_to_a_question_and_an_objection_to_a_brief() {
    let answer = reply("No, it just closes.", &[ErrorMessage, Version]);
    assert_eq!(answer.facts.known(), [(ErrorMessage, Standing::Unknown)].into());
    assert_eq!(answer.intent, Intent::Information);
    assert_eq!(reply("No, it just closes.", &[]).intent, Intent::Disagreement);
}

#[test]
fn not_knowing_is_an_answer() {
    let known = |body| reply(body, ASKED).facts.known();
    let unknown = |fields: &[Field]| {
        fields.iter().map(|field| (*field, Standing::Unknown)).collect::<Known>()
    };
    assert_eq!(known("Sorry, I don't know."), unknown(ASKED));
    assert_eq!(known("No sé"), unknown(ASKED));
    assert_eq!(known("1. no idea\n3. n/a"), unknown(&[StepsToReproduce, OperatingSystem]));
    assert_eq!(
        known("I'm on Linux. Not sure which version."),
        Known::from([(Version, Standing::Unknown), (OperatingSystem, Standing::Given)])
    );
}

#[test]
fn a_later_fact_replaces_an_earlier_one_unless_it_is_a_shrug() {
    let mut facts = reply("1.0.0 on Linux", ASKED).facts;
    facts.merge(reply("2. 1.0.1\n3. not sure", ASKED).facts);
    assert_eq!(values(&facts), [(Version, "1.0.1"), (OperatingSystem, "Linux")]);
}

#[test]
fn intents_are_told_apart() {
    let cases: &[(Intent, &[&str])] = &[
        (
            Intent::Solved,
            &[
                "Never mind, solved.",
                "nvm",
                "Figured it out, thanks!",
                "Upgrading to 2.5 fixed it.",
                "Ya funciona, gracias",
                "Never mind, it was not a bug but my own typo.",
            ],
        ),
        (
            Intent::Disagreement,
            &[
                "That's not right.",
                "No, you misunderstood me.",
                "The summary is wrong: it fails on load.",
                "I disagree with the severity",
                "This is wrong",
                "No, still wrong.",
                "You still don't get it.",
            ],
        ),
        (Intent::Promise, &["Sorry for the delay. I'll get the trace tomorrow."]),
        (Intent::WantsHuman, &["Can I talk to a real person?"]),
        (Intent::DidNotHelp, &["That didn't help.", "Thanks, but I already tried that."]),
        (
            Intent::Chatter,
            &[
                "Thanks!",
                "👍",
                "+1",
                "Thank you so much, the summary looks great.",
                "Any updates on this?",
                "/diagnose",
                "Muchas gracias",
                "",
                "Hope this is fixed soon",
            ],
        ),
        (
            Intent::Information,
            &[
                "It just doesn't work",
                "It also happens on Windows 11.",
                "It is not solved in 2.5.",
                "It works now on Linux but still fails on macOS.",
                "The total is wrong after removing an item.",
                "Thanks! It only happens with empty drawings.",
                "The column width is fixed at 80 characters in the export.",
                "/diagnose I see this with large folders too",
            ],
        ),
    ];
    let all = cases.iter().flat_map(|(intent, bodies)| {
        bodies.iter().map(move |body| (body, *intent, reply(body, &[]).intent))
    });
    let wrong: Vec<_> = all.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_correction_names_the_category_that_is_meant() {
    for (body, category) in [
        (
            "This is more of a README consistency issue than a runtime failure.",
            Some(Category::DocumentationIssue),
        ),
        ("It's not a bug, it's a feature request.", Some(Category::FeatureRequest)),
        ("This isn't a question, this is a bug.", Some(Category::BugReport)),
        ("Actually it is just a question.", Some(Category::Question)),
        ("This is a documentation issue.", Some(Category::DocumentationIssue)),
        ("This is not a configuration problem.", None),
        ("It is not in the docs, and this is a build from source.", None),
    ] {
        assert_eq!(reply(body, ASKED).category, category, "{body}");
    }
}

#[test]
fn each_of_our_questions_is_recognised_when_quoted() {
    for category in Category::ALL {
        for item in Checklist::of(category)
            .items
            .iter()
            .filter(|item| item.need > Need::Noted && item.question.contains('?'))
        {
            let reading =
                reply(&format!("> {}\n\nno idea", item.question), &[item.field, Alternatives]);
            assert_eq!(
                reading.facts.known(),
                Known::from([(item.field, Standing::Unknown)]),
                "{}",
                item.question
            );
        }
    }
}
