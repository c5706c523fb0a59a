//! Command lines that a user can paste.

use crate::wording::printable;
use std::ffi::OsStr;

/// One line for a POSIX shell or, on Windows, for PowerShell.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let words: Vec<_> =
        words.into_iter().map(|word| word.as_ref().to_string_lossy().into_owned()).collect();
    if cfg!(windows) { for_powershell(&words) } else { for_posix(&words) }
}

fn for_posix(words: &[String]) -> String {
    words.iter().map(|word| posix_word(word)).collect::<Vec<_>>().join(" ")
}

fn posix_word(word: &str) -> String {
    if printable(word) == word {
        // Quoting fails only on a NUL, which is not printable.
        return shlex::try_quote(word).unwrap_or_default().into();
    }
    format!("$'{}'", word.as_bytes().escape_ascii())
}

fn for_powershell(words: &[String]) -> String {
    let line = words.iter().map(|word| powershell_word(word)).collect::<Vec<_>>().join(" ");
    // Without the call operator, a line that starts with a quote is an expression.
    if line.starts_with('\'') { format!("& {line}") } else { line }
}

fn powershell_word(word: &str) -> String {
    let is_plain = |symbol: char| symbol.is_alphanumeric() || r"_-=./\:".contains(symbol);
    // PowerShell may take `--` for itself, and splits a flag at a dot or a colon.
    let is_parsed = word == "--" || word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !is_parsed {
        return word.into();
    }
    if printable(word) != word {
        let units: Vec<_> = word.encode_utf16().map(|unit| unit.to_string()).collect();
        return format!("(-join [char[]]({}))", units.join(","));
    }
    let mut quoted = String::from('\'');
    for symbol in word.chars() {
        // Typographic single quotes end a string too.
        if matches!(symbol, '\'' | '\u{2018}'..='\u{201B}') {
            quoted.push(symbol);
        }
        quoted.push(symbol);
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_steer_a_terminal_is_escaped() {
        assert_eq!(posix_word("\x1b[31m it's"), r"$'\x1b[31m it\'s'");
        assert_eq!(powershell_word("\x1b["), "(-join [char[]](27,91))");
    }

    #[test]
    fn powershell_gets_each_word_as_text() {
        let line = |words: &[&str]| {
            for_powershell(&words.iter().map(|&word| word.into()).collect::<Vec<_>>())
        };
        assert_eq!(
            line(&["puzzle", "test", r".\시험\1.in", "-t", "0.5", "--", "a.exe"]),
            r"puzzle test .\시험\1.in -t 0.5 '--' a.exe"
        );
        assert_eq!(
            line(&[r"C:\My Tools\puzzle.exe", "it's", "$HOME", "a,b", "-Dx.y=1", "‘", ""]),
            r"& 'C:\My Tools\puzzle.exe' 'it''s' '$HOME' 'a,b' '-Dx.y=1' '‘‘' ''"
        );
    }
}
