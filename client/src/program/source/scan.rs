//! A rough reading of source code: enough to find names, and no parser.

use super::languages::Kind;
use regex::{Match, Regex, regex};
use std::ops::Range;
use std::sync::LazyLock;

/// Triple quotes and backticks span lines. A quote that never closes is code, as in Rust's `'a`.
const LITERAL: &str =
    r#"(?s)""".*?"""|'''.*?'''|`(\\.|[^`\\])*`|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'"#;
/// In most languages, and in Python.
const COMMENTS: [&str; 2] = [r"//[^\r\n]*|(?s:/\*.*?(\*/|$))", r"#[^\r\n]*"];

pub struct Code {
    /// The source with its comments turned to spaces and its literals to rows of `"`, so that
    /// offsets are unchanged.
    pub text: String,
    /// The literals, without their quotes.
    pub strings: Vec<String>,
}

impl Code {
    pub fn new(source: &str, kind: Kind) -> Self {
        static HIDDEN: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            COMMENTS
                .map(|comment| Regex::new(&format!("{comment}|{LITERAL}")).expect("it is valid"))
        });
        let (mut text, mut strings) = (source.to_owned(), Vec::new());
        for found in HIDDEN[usize::from(kind == Kind::Python)].find_iter(source) {
            let is_literal = !found.as_str().starts_with(['/', '#']);
            text.replace_range(
                found.range(),
                &if is_literal { "\"" } else { " " }.repeat(found.len()),
            );
            strings
                .extend(is_literal.then(|| found.as_str().trim_matches(['"', '\'', '`']).into()));
        }
        Self { text, strings }
    }

    /// Each literal, name, number and operator, and each other character that is not white space.
    pub fn tokens(&self) -> impl Iterator<Item = Match<'_>> {
        regex!(r#""+|[\w$]+|>>>|(<<|>>|//)=?|[-+*/%|&^<>=!:]=|&&|\|\||\+\+|--|->|::|\*\*|\S"#)
            .find_iter(&self.text)
    }

    /// Whether it has any of these words as a name.
    pub fn has_name(&self, words: &str) -> bool {
        names_in(&self.text).any(|name| words.split(' ').any(|word| word == name))
    }

    /// Whether it has any of these words as a name or as a whole literal, such as a module of
    /// Node's.
    pub fn mentions(&self, words: &str) -> bool {
        let mut literals = self.strings.iter().map(|text| text.trim_start_matches("node:"));
        self.has_name(words) || literals.any(|text| words.split(' ').any(|word| word == text))
    }

    /// Whether it seems to read standard input, in any of the languages.
    pub fn reads_input(&self) -> bool {
        self.has_name("cin getchar readFileSync readLine readln scanf stdin Stdin")
            || regex!(r"System\.in|fmt\.Scan|input\(|(open|read)\(0").is_match(&self.text)
    }

    /// Where the name of its package is, in Java, Kotlin or Go.
    pub fn package(&self) -> Option<Range<usize>> {
        Some(regex!(r"^\s*package\s+([^\s;]+)").captures(&self.text)?.get(1)?.range())
    }

    /// For each place where these tokens stand in a row, the names of the classes and namespaces
    /// around it, outermost first. Places inside a function are left out.
    pub fn scopes_of(&self, wanted: &[&str]) -> Vec<Vec<&str>> {
        let tokens: Vec<_> = self.tokens().map(|token| token.as_str()).collect();
        let (mut open, mut declared, mut found) = (Vec::new(), None, Vec::new());
        for (at, &token) in tokens.iter().enumerate() {
            if tokens[at..].starts_with(wanted) {
                found.extend(open.iter().copied().collect::<Option<Vec<_>>>());
            }
            match token {
                "{" => open.push(declared.take()),
                "}" => _ = open.pop(),
                ";" => declared = None,
                "class" | "struct" | "interface" | "enum" | "record" | "namespace" => {
                    declared = tokens.get(at + 1).and_then(|name| names_in(name).next());
                }
                _ => {}
            }
        }
        found
    }

    /// LeetCode's `snakesAndLadders`, under that name or, if no input is read, one like it.
    pub fn leetcode_function(&self) -> Option<&str> {
        let function = regex!(
            r"\b(snake[[:word:]]*[Ll]adder[[:word:]]*)\s*(?:\(|=\s*(?:function\b|board\b|\())"
        );
        let names = || function.captures_iter(&self.text).map(|found| found.extract::<1>().1[0]);
        let alike = names().next().filter(|_| !self.reads_input());
        names().find(|&name| name == "snakesAndLadders").or(alike)
    }

    /// Whether Python code defines functions or classes, and nothing outside them prints or uses
    /// them.
    pub fn only_defines(&self) -> bool {
        // A definition goes on up to the next line that starts with a word.
        let definition = regex!(r"(?m)^(?:def|class) +([^\s(:]+).*(?:\n(?:[^\w\n].*)?$)*");
        let defined: Vec<_> = definition.captures_iter(&self.text).collect();
        let is_action = |name: &str| {
            matches!(name, "print" | "write") || defined.iter().any(|it| it[1] == *name)
        };
        !defined.is_empty() && !definition.split(&self.text).flat_map(names_in).any(is_action)
    }

    /// A file such as `input.txt`, which people read while they test and forget to take out.
    pub fn named_input_file(&self) -> Option<&str> {
        self.strings.iter().map(String::as_str).find(|text| {
            let name = text.rsplit(['/', '\\']).next().unwrap_or(text).to_ascii_lowercase();
            (name.ends_with(".txt") || name.ends_with(".in")) && !name.contains("out")
        })
    }
}

pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |symbol: char| symbol.is_alphanumeric() || matches!(symbol, '_' | '$');
    text.split(move |symbol| !is_in_name(symbol)).filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_hide_what_they_hold() {
        let source = r#"// class A {
            class 미로 { char c = '{'; String s = "\"} void main("; /* } */
            static class Inner { void main(String[] a) { new Object() { void main() {} }; } } }"#;
        let code = Code::new(source, Kind::C);
        assert_eq!(code.text.len(), source.len());
        assert_eq!(code.scopes_of(&["void", "main", "("]), [["미로", "Inner"]]);
    }

    #[test]
    fn a_literal_that_never_closes_is_code() {
        for source in ["fn f<'a>() {}", "\"\\", "'\\한", "`", "/*/"] {
            assert_eq!(Code::new(source, Kind::C).text.len(), source.len());
        }
    }

    #[test]
    fn only_live_code_names_an_input_file() {
        let named = |source| Code::new(source, Kind::Python).named_input_file().map(String::from);
        assert_eq!(named("f = open('res/input.txt')").as_deref(), Some("res/input.txt"));
        assert_eq!(named("# open('input.txt')\nopen('output.txt', 'w')"), None);
    }

    #[test]
    fn a_definition_is_used_only_from_outside_all_definitions() {
        let only_defines = |source: &str| Code::new(source, Kind::Python).only_defines();
        let definitions = "import sys\ndef f():\r\n\r\n  print(1)\n\n# f()\nclass 길:\n\tx = f()\n";
        assert!(only_defines(definitions) && !only_defines("x = 1"));
        for call in ["f()", "if x:\n  길().go()", "print(2)"] {
            assert!(!only_defines(&format!("{definitions}{call}")), "{call}");
        }
    }
}
