use super::*;
use crate::repository::taxonomy::Field::*;
use crate::repository::taxonomy::{Category, Checklist, Known, Need};

const ASKED: &[Field] = &[StepsToReproduce, Version, OperatingSystem];

#[track_caller]
fn check(asked: &[Field], body: &str, expected: &[(Field, &str)]) {
    let facts = reply(body, asked).facts;
    let given = facts.iter().filter(|(_, fact)| fact.standing == Standing::Given);
    assert_eq!(given.map(|(field, it)| (field, it.value.as_str())).collect::<Vec<_>>(), expected);
}

#[test]
fn numbered_answers_go_to_their_questions() {
    let expected =
        [(StepsToReproduce, "Press save twice"), (Version, "2.4"), (OperatingSystem, "Haiku")];
    check(ASKED, "1. Press save twice\n2. 2.4\n3. Haiku", &expected);
    check(ASKED, "Sure!\n\n1) Press save twice\n2) 2.4\n3) Haiku\n\nMany thanks", &expected);
    check(ASKED, "1. Press save twice / 2. 2.4 / 3. Haiku", &expected);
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
}

#[test]
fn steps_are_no_answer_to_a_first_question_about_the_error() {
    let asked = [ErrorMessage, StepsToReproduce, Version];
    let (told, headed) = ("1. Open the app\n2. Click save", "1. A new project\n2. The save button");
    check(&asked, told, &[(StepsToReproduce, told)]);
    check(&asked, &format!("Steps to reproduce:\n{headed}"), &[(StepsToReproduce, headed)]);
}

#[test]
fn answers_below_quoted_questions_go_to_them() {
    let body = "> 2. Which version of this project are you using?\n\nthe nightly\n\n> Which operating system are you on?\n\nHaiku";
    check(ASKED, body, &[(Version, "the nightly"), (OperatingSystem, "Haiku")]);
}

#[test]
fn what_a_reply_quotes_is_not_its_writers() {
    check(ASKED, "> Error: disk is full\n> <!-- supportbot_state:{} -->\n\nthanks", &[]);
    let error = "Error: disk is full";
    check(ASKED, &format!("I get:\n> {error}"), &[(ErrorMessage, error)]);
}

#[test]
fn a_few_words_answer_a_single_question() {
    check(&[Version], "7", &[(Version, "7")]);
    check(&[OperatingSystem], "Haiku", &[(OperatingSystem, "Haiku")]);
    for evasion in ["It just doesn't work", "Still broken, please fix", "Not interested."] {
        check(&[OperatingSystem], evasion, &[]);
    }
}

#[test]
fn a_models_questions_are_numbered_after_ours() {
    let context = Context { own_questions: 2, ..Context::after(&[Version]) };
    let reading = read_comment("1. 2.4.1\n3. Only with a proxy", &context);
    assert_eq!(reading.answers, [(1, "Only with a proxy".to_owned())]);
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
}

#[test]
fn each_of_our_questions_is_recognised_when_quoted() {
    for category in Category::ALL {
        for item in Checklist::of(category).items.iter().filter(|item| item.need > Need::Noted) {
            let body = format!("> {}\n\nno idea", item.question);
            let known = reply(&body, &[item.field, Alternatives]).facts.known();
            assert_eq!(known, Known::from([(item.field, Standing::Unknown)]), "{body}");
        }
    }
}
