//! Bad networks, cheats, limits and crashes.
