//! Turns a document into data: it keeps the lines of its boards and their answers, and their numbers.
//!
//! It knows the syntax of documents and what rows look like, but no puzzle's grammar, so a damaged
//! board is kept for the reader to refuse.

mod arrays;
mod markup;
mod passage;
mod source;

use passage::{HIDDEN_BREAK, Lines, SOFT_BREAK};
use regex::regex;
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
        match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            extension => Syntax::named(extension).map(Self::Source),
        }
    }

    /// The boards and answers of `text` as data, each on the line that it had.
    pub fn strip(self, text: &str) -> String {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace([SOFT_BREAK, HIDDEN_BREAK], "");
        let mut lines = self.kept_lines(&text, 0);
        lines.sort_by_key(|&(number, _)| number);
        // With no board, the reader can at least say that an array is none.
        if lines.iter().all(|(_, line)| passage::cells(line) < 2) {
            let array = regex!(r#"[\[{]\s*[\[{]\s*["'0-9-]"#).find(&text);
            let number = array.map(|array| text[..array.start()].matches('\n').count());
            lines = Vec::from_iter(number.map(|number| (number, "[[...]]".into())));
        }

        let (mut data, mut current) = (String::new(), None);
        for (number, line) in lines {
            if current == Some(number) {
                data.extend([SOFT_BREAK, '\n']);
            }
            data.extend(std::iter::repeat_n('\n', number - current.unwrap_or(0)));
            // With its name, a matrix is a note to the other judges, as any program's table should be.
            let is_matrix = line.starts_with("[[") && passage::cells(&line) > 0;
            data.extend([if is_matrix { "board = " } else { "" }, &line]);
            current = Some(number);
        }
        data + "\n"
    }

    /// The lines of boards and answers in `text`, whose first line has this number.
    fn kept_lines(self, text: &str, number: usize) -> Lines {
        match self {
            Self::Source(syntax) => {
                let (quoted, code) = source::split(syntax, text, number);
                arrays::matrices_in_code(&code, number).into_iter().chain(quoted).collect()
            }
            Self::Unknown => {
                let (quoted, rest) = source::split(Syntax::ANY, text, number);
                let parts = markup::split_at_fences(&rest, number).into_iter();
                let plain = parts.flat_map(|(number, _, part)| markup::kept_lines(part, number));
                quoted.into_iter().chain(plain).collect()
            }
            Self::Html => markup::kept_lines(&markup::without_scripts(text), number),
            Self::Markdown => {
                let of_part = |(number, language, part): (usize, &str, &str)| {
                    match Syntax::named(language) {
                        // A board may also be fenced as if it were a program, or with one.
                        Some(syntax) if part.contains(['(', '{', ';', '=']) => {
                            let (_, code) = source::split(syntax, part, number);
                            let has_board = code.lines().any(passage::is_bare_row);
                            let kind = if has_board { Self::Unknown } else { Self::Source(syntax) };
                            kind.kept_lines(part, number)
                        }
                        _ => markup::kept_lines(part, number),
                    }
                };
                markup::split_at_fences(text, number).into_iter().flat_map(of_part).collect()
            }
        }
    }
}

/// Whether any line looks like a row or a header of some puzzle.
pub fn looks_like_data(head: &[u8]) -> bool {
    let is_date_or_version =
        |line: &str| line.trim().chars().all(|it| it.is_ascii_digit() || ".-:".contains(it));
    let is_data = |line| passage::cells(line) > 1 && !is_date_or_version(line);
    // A spreadsheet may quote every cell.
    String::from_utf8_lossy(head).replace('"', "").lines().any(is_data)
}
