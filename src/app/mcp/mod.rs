//! The MCP endpoint.

use crate::app::Feature;

pub const FEATURE: Feature = Feature::NONE;
