//! Reads what people write, with no model.
