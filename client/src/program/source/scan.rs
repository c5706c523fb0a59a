//! A rough reading of source code: enough to find names, and no parser.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `//` and `/* */` comments.
    C,
    /// `#` comments.
    Python,
}

#[derive(Default)]
pub struct Code {
    /// The source with its comments and literals turned to spaces, so that offsets are unchanged.
    pub text: String,
    /// The string literals, without their quotes.
    pub strings: Vec<String>,
    /// Where they are, with their quotes.
    pub literals: Vec<Range<usize>>,
}

/// The length of the literal at the start of `text`, if it is closed.
fn literal_length(text: &str, quote: &str) -> Option<usize> {
    let spans_lines = quote.len() == 3 || quote == "`";
    let bytes = text.as_bytes();
    let mut at = quote.len();
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        match bytes.get(at)? {
            b'\n' if !spans_lines => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Some(at + quote.len())
}

impl Code {
    pub fn new(source: &str, syntax: Syntax) -> Self {
        let line_comment = if syntax == Syntax::C { "//" } else { "#" };
        let mut code = Self { text: String::with_capacity(source.len()), ..Self::default() };
        let mut rest = source;
        while let Some(symbol) = rest.chars().next() {
            let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|q| rest.starts_with(q));
            let hidden = if rest.starts_with(line_comment) {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            } else if syntax == Syntax::C && rest.starts_with("/*") {
                rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
            } else if let Some(quote) = quote
                && let Some(length) = literal_length(rest, quote)
            {
                code.strings.push(rest[quote.len()..length - quote.len()].into());
                code.literals.push(code.text.len()..code.text.len() + length);
                length
            } else {
                code.text.push(symbol);
                rest = &rest[symbol.len_utf8()..];
                continue;
            };
            code.text.extend(std::iter::repeat_n(' ', hidden));
            rest = &rest[hidden..];
        }
        code
    }

    /// Each name or number, and each other character that is not white space, with its place.
    pub fn tokens(&self) -> Vec<(Range<usize>, &str)> {
        let mut tokens = Vec::new();
        let mut rest = self.text.trim_start();
        while let Some(first) = rest.chars().next() {
            let name = rest.find(|symbol| !is_in_name(symbol)).unwrap_or(rest.len());
            let (token, after) = rest.split_at(name.max(first.len_utf8()));
            let start = self.text.len() - rest.len();
            tokens.push((start..start + token.len(), token));
            rest = after.trim_start();
        }
        tokens
    }

    pub fn has_name(&self, wanted: &[&str]) -> bool {
        names_in(&self.text).any(|name| wanted.contains(&name))
    }

    pub fn has_main(&self) -> bool {
        self.tokens().windows(2).any(|pair| matches!(pair, [(_, "main"), (_, "(")]))
    }

    /// Whether it seems to read standard input, in any of the languages.
    pub fn reads_input(&self) -> bool {
        self.has_name(&["cin", "scanf", "stdin", "readFileSync"])
            || ["System.in", "input(", "open(0"].iter().any(|sign| self.text.contains(sign))
    }

    /// For each place where these tokens stand in a row, the names of the classes and namespaces
    /// around it, outermost first. Places inside a function are left out.
    pub fn scopes_of(&self, wanted: &[&str]) -> Vec<Vec<&str>> {
        const OPENERS: [&str; 6] = ["class", "struct", "interface", "enum", "record", "namespace"];
        let tokens: Vec<_> = self.tokens().into_iter().map(|(_, token)| token).collect();
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut found = Vec::new();
        for (at, &token) in tokens.iter().enumerate() {
            if tokens[at..].starts_with(wanted) {
                found.extend(open.iter().copied().collect::<Option<Vec<_>>>());
            }
            match token {
                "{" => open.push(declared.take()),
                "}" => _ = open.pop(),
                ";" => declared = None,
                _ if OPENERS.contains(&token) => {
                    declared =
                        tokens.get(at + 1).copied().filter(|name| name.starts_with(is_in_name));
                }
                _ => {}
            }
        }
        found
    }
}

pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol| !is_in_name(symbol)).filter(|name| !name.is_empty())
}

fn is_in_name(symbol: char) -> bool {
    symbol.is_alphanumeric() || matches!(symbol, '_' | '$')
}

/// LeetCode's `snakesAndLadders`, under that name or one like it.
pub fn leetcode_function(code: &Code) -> Option<&str> {
    let tokens = code.tokens();
    let functions = || {
        let is_function = |at: &usize| {
            let after: Vec<_> = tokens[at + 1..].iter().take(2).map(|(_, token)| *token).collect();
            matches!(after[..], ["(", _] | ["=", "function" | "(" | "board"])
        };
        (0..tokens.len()).filter(is_function).map(|at| tokens[at].1)
    };
    let is_alike = |name: &&str| {
        let plain = name.to_ascii_lowercase();
        name.starts_with("snake") && plain.contains("ladder") && !code.reads_input()
    };
    functions().find(|&name| name == "snakesAndLadders").or_else(|| functions().find(is_alike))
}

/// Whether Python code defines functions or classes, and nothing outside them prints or uses them.
pub fn only_defines(code: &Code) -> bool {
    let mut defined = Vec::new();
    let mut used = Vec::new();
    let mut is_in_definition = false;
    for line in code.text.lines() {
        let mut names = names_in(line);
        if line.starts_with("def ") || line.starts_with("class ") {
            is_in_definition = true;
            defined.extend(names.nth(1));
        } else if line.starts_with(char::is_alphabetic) {
            is_in_definition = false;
        }
        if !is_in_definition {
            used.extend(names);
        }
    }
    !defined.is_empty()
        && !used.iter().any(|name| defined.contains(name) || matches!(*name, "print" | "write"))
}

/// A file such as `input.txt`, which people read while they test and forget to take out.
pub fn named_input_file(code: &Code) -> Option<&str> {
    code.strings.iter().map(String::as_str).find(|text| {
        let name = text.rsplit(['/', '\\']).next().unwrap_or(text).to_ascii_lowercase();
        (name.ends_with(".txt") || name.ends_with(".in")) && !name.contains("out")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hide_what_they_hold() {
        let source = r#"// class A {
            class 미로 { char c = '{'; String s = "\"} void main("; /* } */
            static class Inner { void main(String[] a) { new Object() { void main() {} }; } } }"#;
        let code = Code::new(source, Syntax::C);
        assert_eq!(code.text.len(), source.len());
        assert_eq!(code.scopes_of(&["void", "main", "("]), [["미로", "Inner"]]);
    }

    #[test]
    fn a_literal_that_never_closes_is_code() {
        for source in ["fn f<'a>() {}", "\"\\", "'\\한", "`", "/*/"] {
            assert_eq!(Code::new(source, Syntax::C).text.len(), source.len());
        }
    }

    #[test]
    fn only_live_code_names_an_input_file() {
        let named = |source| named_input_file(&Code::new(source, Syntax::Python)).map(String::from);
        assert_eq!(named("f = open('res/input.txt')").as_deref(), Some("res/input.txt"));
        assert_eq!(named("# open('input.txt')\nopen('output.txt', 'w')"), None);
    }
}
