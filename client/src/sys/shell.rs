//! Command lines that a user can paste.

use itertools::Itertools;
use os_display::Quotable;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// One line for a POSIX shell or, on Windows, for PowerShell.
pub fn command_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    // PowerShell may take `--` for itself.
    let is_taken = |word: &OsStr| cfg!(windows) && word == "--";
    let quote = |word: &OsStr| word.quote().force(is_taken(word)).external(true).to_string();
    let line = words.into_iter().map(|word| quote(word.as_ref())).join(" ");
    // Without its call operator, a line that starts with a quote is an expression.
    if cfg!(windows) && line.starts_with(['\'', '"']) { format!("& {line}") } else { line }
}

/// A path in a form that is not read as a flag.
pub fn argument(path: &Path) -> OsString {
    let is_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_like_flag { "." } else { "" }).join(path).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_steer_a_terminal_is_escaped() {
        let line = command_line(["echo", "\x1b[31m it's", "\u{202E}"]);
        assert!(line.starts_with("echo ") && line.contains("[31m it"), "{line}");
        assert_eq!(crate::wording::printable(&line), line);
    }

    #[cfg(windows)]
    #[test]
    fn powershell_gets_each_word_as_text() {
        assert_eq!(
            command_line(["puzzle", "test", r".\시험\1.in", "-t", "0.5", "--", "a.exe"]),
            r"puzzle test .\시험\1.in -t 0.5 '--' a.exe"
        );
        assert_eq!(
            command_line([r"C:\My Tools\puzzle.exe", "it's", "$HOME", "a,b", "-Dx.y=1"]),
            r#"& 'C:\My Tools\puzzle.exe' "it's" '$HOME' 'a,b' '-Dx.y=1'"#
        );
    }
}
