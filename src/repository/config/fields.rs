//! The `fields` key: a repository's own fields, and its own wording for the built-in ones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check;
use crate::repository::taxonomy::{Field, Kind, Need};

/// One field, under its name. A name that is not built in, such as `GPU driver version`, adds one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FieldConfig {
    /// Your wording, in up to 300 characters.
    #[serde(deserialize_with = "check::question")]
    pub question: Option<String>,
    /// Where to find the answer. Unset, the form input's description.
    #[serde(deserialize_with = "check::question")]
    pub hint: Option<String>,
    /// When to ask. A field of your own is `required`.
    pub need: Option<Need>,
    /// The kind of issue that it is for. Unset, all faults.
    #[serde(rename = "for")]
    pub kind: Option<Kind>,
}

impl FieldConfig {
    /// The field that a key names.
    pub fn field(name: &str) -> Field {
        Field::parse(name).unwrap_or_else(|| Field::custom(name))
    }
}
