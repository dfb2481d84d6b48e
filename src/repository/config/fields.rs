//! The `fields` key: a repository's own fields, and its own wording for the built-in ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check;
use crate::repository::taxonomy::{Field, Kind, Need};

/// One field, under its name. A name that is not built in, such as `GPU driver version`, adds one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FieldConfig {
    /// Your own wording of the question.
    #[serde(deserialize_with = "check::question")]
    pub question: Option<String>,
    /// Where people can find the answer.
    #[serde(deserialize_with = "check::question")]
    pub hint: Option<String>,
    /// When to ask for it. A field of your own is required unless you say otherwise.
    pub need: Option<Need>,
    /// The kind of issue that it is for. Without one, it is for all faults.
    #[serde(rename = "for")]
    pub kind: Option<Kind>,
}

impl FieldConfig {
    /// The field that a key names.
    pub fn field(name: &str) -> Field {
        Field::parse(name).unwrap_or_else(|| Field::custom(name))
    }
}
