//! What a repository's issue forms and Markdown templates require, and which words are theirs.

mod boilerplate;
mod heading;
mod outline;
mod template;
mod topic;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::outline::{Outline, Section};
pub use self::template::{Input, Template};
pub use self::topic::{Topic, topic};

use self::boilerplate::{Boilerplate, key};
use crate::repository::config::{Config, FieldConfig, MAX_BYTES};
use crate::repository::taxonomy::{Field, Kind};
use crate::text::prefix;

const MAX_TEMPLATES: usize = 30;

/// All of a repository's templates. The default knows of none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Templates {
    boilerplate: Boilerplate,
    templates: Vec<Template>,
    /// The custom fields of the configuration.
    configured: Vec<Field>,
}

impl Templates {
    /// Reads files given as path and text. One that GitHub would not offer either is skipped.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut all = Self::default();
        for (path, text) in files.into_iter().take(MAX_TEMPLATES) {
            let path = path.to_lowercase();
            let name = path.rsplit('/').next().unwrap_or_default();
            let boilerplate = &mut all.boilerplate;
            all.templates.extend(match name.rsplit_once('.') {
                Some((_, "yml" | "yaml")) => Template::of_form(name, text, boilerplate),
                _ => Some(Template::of_markdown(name, prefix(text, MAX_BYTES), boilerplate)),
            });
        }
        all
    }

    /// Makes the fields that `config` adds known, so that an issue is searched for them too.
    pub fn with_fields(self, config: &Config) -> Self {
        let fields = config.fields.keys().map(|name| FieldConfig::field(name));
        Self { configured: fields.filter(|field| field.is_custom()).collect(), ..self }
    }

    /// Takes these lines for a template's too. They may be folded already.
    pub fn with_boilerplate(mut self, lines: &[String]) -> Self {
        lines.iter().for_each(|line| self.boilerplate.learn(line));
        self
    }

    /// The fields that the configuration adds, and those that a form requires.
    pub fn custom_fields(&self) -> BTreeSet<Field> {
        let inputs = self.templates.iter().flat_map(|it| &it.inputs).filter(|it| it.is_required);
        let required = inputs.map(|it| it.field).filter(|field| field.is_custom());
        required.chain(self.configured.iter().copied()).collect()
    }

    /// A body without template text, hidden comments and unanswered headings.
    pub fn own_text(&self, body: &str) -> String {
        self.outline(body).text()
    }

    /// A body under its headings, without what a template wrote.
    pub fn outline<'a>(&self, body: &'a str) -> Outline<'a> {
        Outline::read(body, &self.boilerplate)
    }

    /// The template that an issue was clearly written in: of those that explain the most of its
    /// headings, the one that has the fewest besides.
    pub fn used(&self, outline: &Outline) -> Option<&Template> {
        let headings: BTreeSet<String> = outline.sections.iter().map(|it| key(it.label)).collect();
        let shared = |it: &Template| it.headings.intersection(&headings).count();
        let fit = |it: &Template| (shared(it), Reverse(it.headings.len()));
        let best = self.templates.iter().max_by_key(|it| fit(it))?;
        let has_rival =
            self.templates.iter().any(|it| it.kind != best.kind && fit(it) == fit(best));
        (shared(best) * 2 > best.headings.len() && !has_rival).then_some(best)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Template> {
        self.templates.iter().filter(move |it| it.kind == Some(kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_survive_the_cache_and_other_files_are_skipped() {
        let templates = Templates::parse([
            ("bug.yml", include_str!("../../../tests/fixtures/reading/templates/graphics.yml")),
            ("bug.md", include_str!("../../../tests/fixtures/reading/templates/bug.md")),
            ("config.yml", "blank_issues_enabled: false"),
            ("broken.yml", "body: [{"),
        ]);
        assert_eq!(templates.templates.len(), 2);
        let cached = serde_json::json!(templates);
        assert_eq!(serde_json::from_value::<Templates>(cached).unwrap(), templates);
    }
}
