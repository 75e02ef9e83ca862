//! The choices that a device remembers, for every server.

use serde::{Deserialize, Serialize};
use wingbeat_shared::wire::Colour;

use crate::{
    gfx::Theme,
    platform::{Platform, Slot},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub muted: bool,
    /// Reduced motion. Until it is chosen, the device's own setting holds.
    pub calm: Option<bool>,
    /// Until it is chosen, each room gives out its rarest.
    pub colour: Option<Colour>,
}

impl Preferences {
    pub fn load(platform: &Platform) -> Self {
        let stored = platform.load(Slot::Preferences);
        stored
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default()
    }
}
