//! Research.

use crate::app::Feature;

pub const FEATURE: Feature = Feature::NONE;
