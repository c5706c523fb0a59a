//! Turns a document into data: it keeps the lines of its boards and their answers, and their numbers.
//!
//! It knows the syntax of documents and what rows look like, but no puzzle's grammar, so a damaged
//! board is kept for the reader to refuse.

mod arrays;
mod markup;
mod passage;
mod source;

use crate::base::vector::tokens::UNNUMBERED;
use passage::{Kind, Passage};
use source::Syntax;

/// A kind of file that holds boards among other things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    /// A program. Its boards are in comments and strings.
    Source(Syntax),
    /// Its boards may be on any line, and its fenced programs are sources.
    Markdown,
    /// Its boards may be on any line.
    Html,
    /// Its boards may be on any line, in comments or in strings.
    Unknown,
}

impl Document {
    /// The kind that a file's extension names, if it is not data.
    pub fn of_name(name: &str) -> Option<Self> {
        Self::of_language(name.rsplit_once('.')?.1)
    }

    /// The same for an extension, or the name of a language after a fence.
    fn of_language(name: &str) -> Option<Self> {
        Some(match &*name.to_ascii_lowercase() {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hpp" | "java" | "cs" | "csharp" => {
                Self::Source(Syntax::C)
            }
            "kt" | "kts" | "kotlin" | "scala" | "swift" => Self::Source(Syntax::Kotlin),
            "js" | "cjs" | "mjs" | "jsx" | "javascript" | "ts" | "tsx" | "typescript" | "dart" => {
                Self::Source(Syntax::JavaScript)
            }
            "go" => Self::Source(Syntax::Go),
            "rs" | "rust" => Self::Source(Syntax::Rust),
            "py" | "py3" | "python" | "python3" => Self::Source(Syntax::Python),
            "md" | "markdown" | "mdx" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "sh" | "bash" | "rb" | "ruby" | "pl" | "lua" | "hs" | "php" | "jl" => Self::Unknown,
            _ => return None,
        })
    }

    /// The boards and answers of `text` as data, each on the line that it had.
    pub fn strip(self, text: &str) -> String {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut passages = self.passages(&text, 0);
        let first_array = passages.iter_mut().filter_map(Passage::spell_matrices).min();
        let mut lines: Vec<_> = passages.into_iter().flat_map(Passage::into_kept_lines).collect();
        lines.sort_by_key(|&(number, _)| number);
        // With no board, the reader can at least say that an array is none.
        if lines.iter().all(|(_, line)| passage::cells(line) < 2) {
            lines = first_array.map(|number| (number, "[[...]]".into())).into_iter().collect();
        }

        let (mut data, mut current) = (String::new(), None);
        for (number, line) in lines {
            if current == Some(number) {
                data.extend([char::from(UNNUMBERED), '\n']);
            }
            data.extend(std::iter::repeat_n('\n', number - current.unwrap_or(0)));
            data.extend(line.chars().filter(|&character| character != char::from(UNNUMBERED)));
            current = Some(number);
        }
        data + "\n"
    }

    /// The passages of `text`, whose first line has this number, counted from 0.
    fn passages(self, text: &str, first_line: usize) -> Vec<Passage> {
        match self {
            Self::Source(syntax) => {
                let (mut passages, code) = source::split(syntax, text, first_line);
                passages.push(Passage::new(Kind::Code, &code, first_line));
                passages
            }
            Self::Unknown => {
                let (mut passages, rest) = source::split(Syntax::Any, text, first_line);
                passages.extend(markup::passages(&rest, first_line, false));
                passages
            }
            Self::Html => markup::passages(text, first_line, true),
            Self::Markdown => {
                let of_part = |(number, language, part): (usize, &str, &str)| {
                    match Self::of_language(language) {
                        // A board may also be fenced as if it were a program, or with one.
                        Some(own @ Self::Source(syntax)) if part.contains(['(', '{', ';', '=']) => {
                            let (_, code) = source::split(syntax, part, number);
                            let has_board = code.lines().any(passage::is_bare_row);
                            if has_board { Self::Unknown } else { own }.passages(part, number)
                        }
                        _ => markup::passages(part, number, false),
                    }
                };
                markup::split_at_fences(text).into_iter().flat_map(of_part).collect()
            }
        }
    }
}

/// Whether any line looks like a row or a header of some puzzle.
pub fn looks_like_data(head: &[u8]) -> bool {
    let is_date_or_version = |line: &str| {
        line.trim().bytes().all(|byte| byte.is_ascii_digit() || b".-:".contains(&byte))
    };
    String::from_utf8_lossy(head)
        .lines()
        .any(|line| passage::cells(line) > 1 && !is_date_or_version(line))
}
