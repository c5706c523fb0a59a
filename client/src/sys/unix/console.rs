//! The terminal.

/// Whether a terminal takes escape sequences for colour.
pub fn has_colour() -> bool {
    true
}
