//! One issue form or Markdown template: its kind, its headings, and what it asks for.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::boilerplate::{Boilerplate, key};
use super::outline::Outline;
use super::topic::{Topic, topic};
use crate::repository::config::from_yaml;
use crate::repository::taxonomy::{Field, Kind};
use crate::text::{one_line, shorten};

const MAX_HINT_CHARS: usize = 300;
const ENVIRONMENT: [Field; 3] = [Field::Version, Field::OperatingSystem, Field::RuntimeVersion];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Template {
    pub kind: Option<Kind>,
    /// Only a form can mark an input as required, and so as optional.
    pub is_form: bool,
    pub inputs: Vec<Input>,
    pub(super) headings: BTreeSet<String>,
}

/// One thing that a template asks for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub field: Field,
    pub label: String,
    pub is_required: bool,
    /// Whether it takes one line of text, and so makes sense outside its form.
    pub is_line: bool,
    /// What the form says below the label.
    pub hint: Option<String>,
}

impl Template {
    pub fn input(&self, field: Field) -> Option<&Input> {
        self.inputs.iter().filter(|it| it.field == field).min_by_key(|it| !it.is_required)
    }

    pub(super) fn of_form(name: &str, text: &str, boilerplate: &mut Boilerplate) -> Option<Self> {
        let form: Value = from_yaml(text).ok()?;
        let mut template = Self { kind: kind_of(name, &form), is_form: true, ..Self::default() };
        for input in form.get("body")?.as_array()? {
            template.read_input(input, boilerplate);
        }
        Some(template)
    }

    pub(super) fn of_markdown(name: &str, text: &str, boilerplate: &mut Boilerplate) -> Self {
        let front = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
        let (front, body) = front.unwrap_or(("", text));
        let kind = kind_of(name, &from_yaml(front).unwrap_or_default());
        let mut template = Self { kind, ..Self::default() };
        boilerplate.learn(body);
        let sections = Outline::read(body, &Boilerplate::default()).sections;
        for section in sections.iter().filter(|it| !it.label.is_empty()) {
            template.headings.insert(key(section.label));
            template.inputs.extend(fields_of(section.topic).into_iter().map(|field| Input {
                field,
                label: section.label.to_owned(),
                is_required: false,
                is_line: false,
                hint: None,
            }));
        }
        template
    }

    fn read_input(&mut self, input: &Value, boilerplate: &mut Boilerplate) {
        let text = |pointer| input.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let (label, sort) = (text("/attributes/label").trim(), text("/type"));
        if label.is_empty() {
            return;
        }
        // A placeholder is never submitted, and may well be someone's true answer.
        boilerplate.learn(text("/attributes/value"));
        self.headings.insert(key(label));
        if sort == "checkboxes" {
            return;
        }
        let by_label = topic(label);
        // Of "Server version" and "Client version", the second is a field of its own.
        let is_taken = |field: Field| field.is_environment() && self.has_own_input(field);
        let known = by_label.or_else(|| topic(text("/id")));
        let known = known.filter(|it| *it != Topic::Component && !it.field().is_some_and(is_taken));
        let fields = if known.is_some() { fields_of(known) } else { vec![Field::custom(label)] };
        // A long answer under a label of their own can be the report itself, so it stays prose.
        if let [field] = fields[..]
            && by_label != Some(Topic::Field(field))
            && !(field.is_custom() && sort == "textarea")
        {
            boilerplate.labels.insert(key(label), field);
        }
        let is_required = input.pointer("/validations/required") == Some(&Value::Bool(true));
        let hint = text("/attributes/description").trim().split("\n\n").next().map(one_line);
        let hint = hint.filter(|it| !it.is_empty()).map(|it| shorten(&it, MAX_HINT_CHARS).into());
        self.inputs.extend(fields.iter().map(|&field| Input {
            field,
            label: label.to_owned(),
            // "Environment" is required as a whole, and we cannot tell for which of its parts.
            is_required: is_required && (fields.len() == 1 || field == Field::Version),
            is_line: sort == "input",
            hint: hint.clone(),
        }));
    }

    fn has_own_input(&self, field: Field) -> bool {
        let is_own = |it: &Input| topic(&it.label) != Some(Topic::Environment);
        self.inputs.iter().any(|it| it.field == field && is_own(it))
    }
}

fn fields_of(topic: Option<Topic>) -> Vec<Field> {
    match topic {
        Some(Topic::Environment) => ENVIRONMENT.into(),
        _ => topic.and_then(Topic::field).into_iter().collect(),
    }
}

fn kind_of(file_name: &str, header: &Value) -> Option<Kind> {
    let texts = |key| match header.get(key) {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        Some(Value::String(text)) => text.split(',').collect(),
        _ => Vec::new(),
    };
    let declared = [texts("type"), texts("labels")].concat().into_iter().find_map(Kind::of_label);
    declared.or_else(|| texts("name").into_iter().chain([file_name]).find_map(Kind::named))
}
