//! Reads a file as it was meant: `Mode: Comment`, `questions: "2"`, `authors: name`.
//!
//! The file is written again in the spelling of the schema, with each key on its old line, so that
//! a real mistake is still reported where the writer made it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::Spanned;

/// A YAML value whose keys know their lines.
pub enum Node {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(Spanned<String>, Node)>),
}

/// `document` as one flow mapping, spelled as `schema` wants it.
pub fn respell(document: &Node, schema: &Value) -> String {
    let mut writer = Writer { root: schema, yaml: String::new(), line: 1 };
    writer.write(document, schema);
    writer.yaml
}

struct Writer<'a> {
    root: &'a Value,
    yaml: String,
    line: u64,
}

impl<'a> Writer<'a> {
    fn write(&mut self, node: &Node, schema: &'a Value) {
        let schema = self.resolve(schema);
        match node {
            Node::Null => self.yaml.push_str("null"),
            Node::List(items) => self.write_list(items.iter(), schema),
            _ if is_of_type(schema, "array") => self.write_list([node].into_iter(), schema),
            Node::Map(entries) => self.write_map(entries, schema),
            Node::Scalar(text) => self.write_scalar(text, schema),
        }
    }

    fn write_list<'n>(&mut self, items: impl Iterator<Item = &'n Node>, schema: &'a Value) {
        self.yaml.push('[');
        for item in items {
            self.write(item, &schema["items"]);
            self.yaml.push(',');
        }
        self.yaml.push(']');
    }

    fn write_map(&mut self, entries: &[(Spanned<String>, Node)], schema: &'a Value) {
        self.yaml.push('{');
        for (key, node) in entries {
            while self.line < key.referenced.line() {
                self.yaml.push_str("\n ");
                self.line += 1;
            }
            let mut known = schema["properties"].as_object().into_iter().flatten();
            let known = known.find(|(name, _)| is_spelling_of(&key.value, name));
            let (name, schema) = known.unwrap_or((&key.value, &schema["additionalProperties"]));
            self.yaml.push_str(&format!("{}: ", Value::from(name.as_str())));
            self.write(node, schema);
            self.yaml.push(',');
        }
        self.yaml.push('}');
    }

    fn write_scalar(&mut self, text: &str, schema: &Value) {
        let is_word = text.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '.');
        if is_word && ["boolean", "integer", "number"].iter().any(|it| is_of_type(schema, it)) {
            return self.yaml.push_str(&text.trim().to_lowercase());
        }
        let variants = schema["oneOf"].as_array().into_iter().flatten().chain([schema]);
        let mut names = variants.flat_map(|variant| {
            variant["enum"].as_array().into_iter().flatten().chain([&variant["const"]])
        });
        let name = names.find(|name| name.as_str().is_some_and(|it| is_spelling_of(text, it)));
        self.yaml.push_str(&name.cloned().unwrap_or_else(|| text.into()).to_string());
    }

    /// Past a reference, and past the `null` that an optional value allows.
    fn resolve(&self, schema: &'a Value) -> &'a Value {
        let schema = schema["anyOf"].get(0).unwrap_or(schema);
        let target = schema["$ref"].as_str().and_then(|it| self.root.pointer(it.get(1..)?));
        target.unwrap_or(schema)
    }
}

fn is_of_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"][0] == name
}

/// `Labels Only`, `labels_only` and `labelsOnly` all spell `labels-only`.
fn is_spelling_of(written: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace(['-', '_', ' '], "").to_lowercase();
    letters(written) == letters(name)
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        Ok(Node::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Scalar(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Scalar(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node, E> {
        Ok(Node::Scalar(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Node::Map)
    }
}
