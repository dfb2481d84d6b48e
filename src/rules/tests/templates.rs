use super::*;
use crate::repository::taxonomy::Field::*;

const FORM: &str = "
name: Virhe
labels: [bug]
body:
  - type: markdown
    attributes: { value: Kiitos! }
  - type: textarea
    id: steps_to_reproduce
    attributes: { label: Toistaminen, value: Kerro tässä kaikki vaiheet }
  - type: input
    id: version
    attributes: { label: Julkaisu, placeholder: 1.2.3 }
    validations: { required: true }
  - type: input
    attributes: { label: Browser }
    validations: { required: true }
";

const MARKDOWN: &str = "---
name: Idea
labels: enhancement
---
## The pitch
Sell it to us in a sentence, because we read a great many of these every single day.
## The catch
";

fn templates() -> Templates {
    Templates::parse([
        (".github/ISSUE_TEMPLATE/a.yml", FORM),
        (".github/ISSUE_TEMPLATE/b.md", MARKDOWN),
        (".github/ISSUE_TEMPLATE/config.yml", "blank_issues_enabled: false"),
        (".github/ISSUE_TEMPLATE/broken.yml", "body: [{"),
    ])
}

#[test]
fn a_form_says_what_is_required_and_what_is_never_asked() {
    assert_eq!(
        questions("Icons overlap", "", &templates()),
        [StepsToReproduce, Version, RuntimeVersion]
    );
}

#[test]
fn a_default_value_is_no_answer_and_a_placeholder_is() {
    let body = |steps| {
        format!("### Toistaminen\n\n{steps}\n\n### Julkaisu\n\n1.2.3\n\n### Browser\n\nLadybird")
    };
    assert_eq!(
        questions("Icons overlap", &body("Kerro tässä kaikki vaiheet"), &templates()),
        [StepsToReproduce]
    );
    assert_eq!(questions("Icons overlap", &body("Avaa valikko"), &templates()), []);
}

#[test]
fn an_untouched_template_gives_its_kind_and_nothing_else() {
    let body = MARKDOWN.rsplit("---\n").next().unwrap();
    let reading = read_issue("Retry on error", body, &templates());
    assert_eq!(
        (reading.classification.category, reading.own_text.as_str()),
        (Category::FeatureRequest, "")
    );
    assert_eq!(questions("Retry failed uploads", body, &templates()), [UseCase]);
}

#[test]
fn templates_survive_the_cache() {
    assert_eq!(
        serde_json::from_value::<Templates>(serde_json::json!(templates())).unwrap(),
        templates()
    );
}

#[test]
fn the_config_has_the_last_word() {
    let yaml = "categories: {bug_report: {checklist: {version: {need: noted}, configuration: {question: 'Which plugins?'}}}}";
    let checklist = checklist(
        Category::BugReport,
        false,
        &crate::repository::config::parse(yaml).unwrap(),
        &templates(),
    );
    let known = Default::default();
    assert_eq!(
        checklist.missing(&known),
        [ActualBehavior, StepsToReproduce, RuntimeVersion, Configuration]
    );
    assert_eq!(checklist.question(Configuration, &known), Some("Which plugins?"));
}
