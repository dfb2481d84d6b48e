//! What a repository's issue forms and Markdown templates require, and which words are theirs.

mod boilerplate;
mod heading;
mod outline;
mod topic;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::outline::{Outline, Section};
pub use self::topic::{Topic, topic};

use self::boilerplate::{Boilerplate, key};
use crate::repository::config::{MAX_BYTES, from_yaml};
use crate::repository::taxonomy::{Checklist, Field, Item, Kind, Need};
use crate::text::prefix;

const MAX_TEMPLATES: usize = 30;
const ADDED_WEIGHT: u8 = 10;

/// All of a repository's templates. The default knows of none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Templates {
    boilerplate: Boilerplate,
    templates: Vec<Template>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Template {
    kind: Option<Kind>,
    headings: BTreeSet<String>,
    asks: BTreeSet<Field>,
    requires: BTreeSet<Field>,
}

impl Templates {
    /// Reads files given as path and text. One that GitHub would not offer either is skipped.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut all = Self::default();
        for (path, text) in files.into_iter().take(MAX_TEMPLATES) {
            let path = path.to_lowercase();
            let name = path.rsplit('/').next().unwrap_or_default();
            let text = text.trim_start_matches('\u{feff}');
            let template = match name.rsplit_once('.') {
                Some((_, "yml" | "yaml")) => all.read_form(name, text),
                _ => Some(all.read_markdown(name, prefix(text, MAX_BYTES))),
            };
            all.templates.extend(template);
        }
        all
    }

    /// A body without template text, hidden comments and unanswered headings.
    pub fn own_text(&self, body: &str) -> String {
        self.outline(body).text()
    }

    /// A body under its headings, without what a template wrote.
    pub fn outline<'a>(&self, body: &'a str) -> Outline<'a> {
        Outline::read(body, &self.boilerplate)
    }

    fn read_form(&mut self, name: &str, text: &str) -> Option<Template> {
        let form: Value = from_yaml(text).ok()?;
        let mut template = Template { kind: kind_of(name, &form), ..Template::default() };
        for input in form.get("body")?.as_array()? {
            let text = |pointer| input.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
            let label = text("/attributes/label");
            if label.is_empty() {
                continue;
            }
            // A placeholder is never submitted, and may well be someone's true answer.
            self.boilerplate.learn(text("/attributes/value"));
            template.headings.insert(key(label));
            let by_id = topic(text("/id")).filter(|_| text("/type") != "checkboxes");
            let topic = topic(label).or_else(|| {
                self.boilerplate
                    .labels
                    .extend(by_id.and_then(Topic::field).map(|field| (key(label), field)));
                by_id
            });
            template
                .note(topic, input.pointer("/validations/required") == Some(&Value::Bool(true)));
        }
        Some(template)
    }

    fn read_markdown(&mut self, name: &str, text: &str) -> Template {
        let (front, body) = text
            .strip_prefix("---")
            .and_then(|rest| rest.split_once("\n---"))
            .unwrap_or(("", text));
        let mut template = Template {
            kind: kind_of(name, &from_yaml(front).unwrap_or_default()),
            ..Template::default()
        };
        self.boilerplate.learn(body);
        for section in Outline::read(body, &Boilerplate::default())
            .sections
            .iter()
            .filter(|it| !it.label.is_empty())
        {
            template.headings.insert(key(section.label));
            template.note(section.topic, false);
        }
        template
    }

    /// The kind of the template that an issue was clearly written in.
    pub fn kind_used(&self, outline: &Outline) -> Option<Kind> {
        let headings: BTreeSet<String> = outline.sections.iter().map(|it| key(it.label)).collect();
        let shared = |template: &Template| template.headings.intersection(&headings).count();
        let best = self.templates.iter().max_by_key(|it| shared(it))?;
        let has_rival =
            self.templates.iter().any(|it| it.kind != best.kind && shared(it) == shared(best));
        best.kind.filter(|_| shared(best) * 2 > best.headings.len() && !has_rival)
    }

    /// Makes a fault's checklist ask about the environment as the repository's own templates do.
    pub fn adjust(&self, kind: Kind, checklist: &mut Checklist) {
        let templates: Vec<_> = self
            .templates
            .iter()
            .filter(|it| it.kind == Some(kind) && !it.asks.is_empty())
            .collect();
        if kind != Kind::Bug || templates.is_empty() {
            return;
        }
        for field in [Field::Version, Field::OperatingSystem, Field::RuntimeVersion] {
            let is_required = templates.iter().all(|it| it.requires.contains(&field));
            let is_asked = templates.iter().any(|it| it.asks.contains(&field));
            match checklist.items.iter_mut().find(|item| item.field == field) {
                Some(item) if is_required => item.need = Need::Required,
                Some(item) if !is_asked => item.need = item.need.min(Need::Fallback),
                None if is_required => {
                    checklist.items.push(Item::new(field, ADDED_WEIGHT, Need::Required))
                }
                _ => {}
            }
        }
    }
}

impl Template {
    fn note(&mut self, topic: Option<Topic>, is_required: bool) {
        if topic == Some(Topic::Environment) {
            self.asks.extend([Field::Version, Field::OperatingSystem, Field::RuntimeVersion]);
        }
        let field = topic.and_then(Topic::field);
        self.asks.extend(field);
        self.requires.extend(field.filter(|_| is_required));
    }
}

fn kind_of(file_name: &str, header: &Value) -> Option<Kind> {
    let by_key = ["type", "labels", "name"].into_iter().filter_map(|key| header.get(key));
    by_key.map(Value::to_string).chain([file_name.to_owned()]).find_map(|text| Kind::named(&text))
}
