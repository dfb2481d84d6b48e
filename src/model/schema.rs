//! Derives from a Rust type the subset of JSON Schema that strict mode takes.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::Value;

pub fn strict_schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(tighten)).into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

/// Anthropic refuses a schema that bounds a number or a length, as each unsigned type does.
pub(super) fn without_bounds(schema: &Value) -> Value {
    const BOUNDS: [&str; 9] = [
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
    ];
    let mut schema = Schema::try_from(schema.clone()).unwrap_or_default();
    let unbind = |part: &mut Schema| BOUNDS.iter().for_each(|bound| drop(part.remove(*bound)));
    RecursiveTransform(unbind).transform(&mut schema);
    schema.to_value()
}

fn tighten(schema: &mut Schema) {
    for unsupported in ["title", "default", "format"] {
        schema.remove(unsupported);
    }
    if let Some(Value::Array(variants)) = schema.remove("oneOf") {
        match variants.iter().map(allowed_names).collect::<Option<Vec<_>>>() {
            // An enum whose variants have doc comments.
            Some(names) => {
                schema.insert("type".into(), "string".into());
                schema.insert("enum".into(), names.concat().into());
            }
            None => drop(schema.insert("anyOf".into(), variants.into())),
        }
    }
    // A type's doc comment is for programmers, and would cost tokens in every call.
    if schema.get("enum").or(schema.get("properties")).is_some() {
        schema.remove("description");
    }
    if let Some(Value::Object(properties)) = schema.get("properties") {
        let names: Value = properties.keys().cloned().collect();
        schema.insert("required".into(), names);
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn allowed_names(variant: &Value) -> Option<Vec<Value>> {
    variant
        .get("const")
        .map(|name| vec![name.clone()])
        .or_else(|| variant["enum"].as_array().cloned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Outer {
        title: Option<String>,
        items: Vec<Inner>,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Inner {
        size: Size,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    enum Size {
        Small,
        /// Documented.
        Large,
    }

    #[test]
    fn every_object_is_closed_and_every_property_required() {
        let inner = json!({
            "type": "object",
            "properties": { "size": { "type": "string", "enum": ["Small", "Large"] } },
            "required": ["size"],
            "additionalProperties": false,
        });
        let outer = json!({
            "type": "object",
            "properties": {
                "title": { "type": ["string", "null"] },
                "items": { "type": "array", "items": inner },
            },
            "required": ["title", "items"],
            "additionalProperties": false,
        });
        assert_eq!(strict_schema::<Outer>(), outer);
    }
}
