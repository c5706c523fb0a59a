//! The console.

use std::sync::LazyLock;

/// Whether a terminal takes escape sequences for colour. A console must first be told to.
pub fn has_colour() -> bool {
    static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| {
        // Terminals such as Git Bash's are not consoles, and set TERM.
        anstyle_query::windows::enable_ansi_colors() == Some(true)
            || anstyle_query::term_supports_ansi_color()
    });
    *HAS_COLOUR
}
