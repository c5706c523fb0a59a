//! Helpers for text that a person will read.

/// Text from a user or a program, as one line with nothing that could steer a terminal.
pub fn printable(text: &str) -> String {
    let steers = |symbol: char| {
        symbol.is_control() || matches!(symbol, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for symbol in text.chars() {
        if steers(symbol) { shown.extend(symbol.escape_default()) } else { shown.push(symbol) }
    }
    shown
}

/// `count` and a noun that takes an s in the plural.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
