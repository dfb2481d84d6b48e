//! The vocabulary of triage: what sort of issue this is, how bad, and which facts it needs.

mod category;
mod checklist;
mod custom;
mod field;
mod names;

pub use category::{Category, Kind, Severity};
pub use checklist::{Checklist, Item, Known, Need, Standing};
pub use custom::FieldLabel;
pub use field::Field;
pub use names::same_label;
