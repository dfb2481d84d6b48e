//! The dashboard.

use crate::app::Feature;

pub const FEATURE: Feature = Feature::NONE;
