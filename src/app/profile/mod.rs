//! What a repository says about itself.

use crate::app::Feature;

pub const FEATURE: Feature = Feature::NONE;
