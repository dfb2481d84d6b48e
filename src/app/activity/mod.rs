//! Summaries of what the bot did.

use crate::app::Feature;

pub const FEATURE: Feature = Feature::NONE;
