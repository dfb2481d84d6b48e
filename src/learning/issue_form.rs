//! Writes an issue form for bug reports that asks for what they lack most often.

use std::fmt::Write;

use serde_json::Value;

use crate::repository::taxonomy::Field;

/// Beside what happens. A long form drives reporters away.
const MAX_FIELDS: usize = 5;
const MAX_REQUIRED: usize = 3;

/// The YAML of the form, unless nothing is known to be lacking. `lacking` has the most wanted
/// first, and `label` and `issue_type` are how the maintainers record a bug.
pub fn issue_form(
    lacking: &[Field],
    label: Option<&str>,
    issue_type: Option<&str>,
) -> Option<String> {
    let others = lacking.iter().filter(|it| it.is_debugging() && **it != Field::ActualBehavior);
    let mut fields: Vec<_> =
        others.take(MAX_FIELDS).enumerate().map(|(at, it)| (*it, at < MAX_REQUIRED)).collect();
    if !lacking.iter().any(|it| it.is_debugging()) {
        return None;
    }
    fields.push((Field::ActualBehavior, true));
    fields.sort_unstable();

    // A string in JSON is one in YAML too.
    let quoted = |text: &str| Value::from(text);
    let mut form =
        "name: Bug report\ndescription: Something does not work as it should.\n".to_owned();
    form.extend(label.map(|label| format!("labels: [{}]\n", quoted(label))));
    form.extend(issue_type.map(|name| format!("type: {}\n", quoted(name))));
    form.push_str("body:\n");
    for (field, is_required) in fields {
        let control = if field.is_environment() { "input" } else { "textarea" };
        let (title, question) = (quoted(heading(&field)), quoted(&field.question()));
        write!(
            form,
            "  - type: {control}\n    attributes:\n      label: {title}\n      \
             description: {question}\n    validations:\n      required: {is_required}\n"
        )
        .ok()?;
    }
    Some(form)
}

/// One by which the rules know the field again in an issue.
fn heading(field: &Field) -> &str {
    match field {
        Field::InstallationMethod => "Installation method",
        Field::Onset => "When did it start?",
        _ => field.title(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Field::*;
    use super::*;
    use crate::repository::config::from_yaml;
    use crate::repository::templates::Templates;
    use crate::rules::read_issue;

    #[test]
    fn the_three_most_wanted_are_required_and_a_wish_is_not_asked_for() {
        let lacking = [UseCase, Version, StackTrace, StepsToReproduce, OperatingSystem];
        let form = issue_form(&lacking, Some("type: \"bug\""), None).unwrap();
        let form: Value = from_yaml(&form).unwrap();
        assert_eq!(form["labels"], json!(["type: \"bug\""]));
        let inputs = form["body"].as_array().unwrap().iter();
        let asked =
            inputs.map(|it| json!([it["attributes"]["label"], it["validations"]["required"]]));
        let expected = json!([
            ["What happens", true],
            ["Steps to reproduce", true],
            ["Stack trace or log", true],
            ["Version", true],
            ["Operating system", false],
        ]);
        assert_eq!(asked.collect::<Value>(), expected);
        assert_eq!(issue_form(&[UseCase], None, None), None);
    }

    #[test]
    fn the_rules_read_each_answer_to_the_form_as_its_field() {
        for field in Field::ALL.into_iter().filter(|it| it.is_debugging()) {
            let form = issue_form(&[field], Some("bug"), None).unwrap();
            let templates = Templates::parse([(".github/ISSUE_TEMPLATE/bug.yml", &*form)]);
            let body = format!("### {}\n\nThe blue widget 2.4.1 from last week", heading(&field));
            let facts = read_issue("It crashes", &body, &templates).facts;
            assert!(facts.into_iter().any(|(found, _)| found == field), "{field}");
        }
    }
}
