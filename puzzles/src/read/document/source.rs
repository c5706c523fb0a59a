//! Splits a program into its comments, its strings and its code.

use super::arrays::matrices_in_code;
use super::passage::{BREAKS, HIDDEN_BREAK, Kind, Lines, Passage, SOFT_BREAK, hidden_breaks};
use regex::{Captures, Regex, regex};
use std::sync::OnceLock;

// The group of each pattern is what stands inside the comment or the string. One with no group is
// code that holds the mark of one. What may span lines matches up to the end if it is never closed,
// so that no text is searched twice.
const SLASHES: &str = r"//(.*)";
const HASH: &str = r"#(.*)";
const BLOCK: &str = r"(?s:/\*(.*?)(?:\*/|\z))";
const NESTING_BLOCK: &str = r"(?s:/\*((?:/\*(?:/\*.*?\*/|.)*?\*/|.)*?)(?:\*/|\z))";
const TRIPLE: &str = r#"(?s:"""((?:\\.|.)*?)(?:"""|\z)|'{3}((?:\\.|.)*?)(?:'{3}|\z))"#;
const DOUBLE: &str = r#""((?:\\(?s:.)|[^"\\\n])*)""#;
const LONG_DOUBLE: &str = r#"(?s:"((?:\\.|[^"])*)"?)"#;
const SINGLE: &str = r"'((?:\\(?s:.)|[^'\\\n])*)'";
const CHARACTER: &str = r"'(\\.[[:word:]{}]*|.)'";
const TEMPLATE: &str = r"(?s:```|`((?:\\.|[^`])*)`?)";
const RAW_C: &str = r#"(?s:R"[[:word:]]*\((.*?)(?:\)[[:word:]]*"|\z)|@"([^"]*)"?)"#;
const RAW_GO: &str = r"`([^`]*)`?";
const RAW_RUST: &str = r##"(?s:r#+"(.*?)(?:"#+|\z)|(?-u:\b)r"([^"]*)"?)"##;
const LONG_SINGLE: &str = r"(?s:'((?:\\.|[^'])*)'?)";
const RAW_SINGLE: &str = r"'([^']*)'?";
/// A shell's strings span lines, but the quotes of prose may have no partner.
const QUOTED_ROWS: &str = r#"["']([-0-9 \t\n,#.ORB]+)["']"#;
const PATH_PATTERN: &str = r"[[:alnum:]]/\*";
const REGULAR_EXPRESSION: &str = r"[(=,:~] */(?:\\.|[^*/\\\n])(?:\\.|[^/\\\n])*/";
const ESCAPE: &str = r"\\.";
const DASHES: &str = r"--(.*)";
const HASKELL_BLOCK: &str = r"(?s:\{-(.*?)(?:-\}|\z))";
/// A string, or after dashes a comment.
const LUA_BRACKETS: &str = r"(?s:(?:--)?(?:\[\[(.*?)(?:\]\]|\z)|\[=+\[(.*?)(?:\]=+\]|\z)))";
const JULIA_BLOCK: &str = r"(?s:#=(.*?)(?:=#|\z))";
const RUBY_BLOCK: &str = r"(?ms:^=[a-z]+(.*?)(?:^=(?:end|cut)|\z)|^__(?:END|DATA)__$(.*))";
const RUBY_QUOTE: &str = r"(?:%[qQ]?|(?-u:\b)qq?)(?:\(([^)]*)\)?|\{([^}]*)\}?)";
const COUNT_OR_SHIFT: &str = r"\$\{?#|(?-u:\b)1<<|\(1 <<";
/// A here-document goes on to the line that repeats its `tag`.
const HERE: &str = r#"<<[-~<]?['"]?(?<tag>[A-Z_][[:word:]]+).*"#;
const SHELL_HERE: &str = r#"<<-? *['"\\]?(?<tag>[[:alpha:]_][[:word:]]*).*|<<<"#;

/// The extensions and names of languages, and how they write comments and strings.
const LANGUAGES: [(&str, &[&str]); 13] = [
    // Block comments and every kind of string. Line comments are left in the code.
    ("", &[PATH_PATTERN, BLOCK, RAW_C, RAW_RUST, TEMPLATE, SINGLE, QUOTED_ROWS]),
    ("c cc cpp cxx c++ h hpp java cs csharp", &[SLASHES, BLOCK, RAW_C, CHARACTER]),
    ("kt kts kotlin scala swift", &[SLASHES, NESTING_BLOCK, CHARACTER]),
    ("rs rust", &[SLASHES, NESTING_BLOCK, RAW_RUST, LONG_DOUBLE, CHARACTER]),
    (JAVASCRIPT, &[SLASHES, BLOCK, REGULAR_EXPRESSION, TEMPLATE, SINGLE]),
    ("go", &[SLASHES, BLOCK, RAW_GO, SINGLE]),
    ("py py3 python python3", &[HASH, SINGLE]),
    ("sh bash", &[COUNT_OR_SHIFT, HASH, SHELL_HERE, LONG_DOUBLE, RAW_SINGLE]),
    ("rb ruby pl perl", RUBY),
    ("php", &[COUNT_OR_SHIFT, SLASHES, HASH, BLOCK, HERE, LONG_DOUBLE, LONG_SINGLE]),
    ("lua", &[LUA_BRACKETS, DASHES, SINGLE]),
    ("hs haskell", &[DASHES, HASKELL_BLOCK, CHARACTER]),
    ("jl julia", &[JULIA_BLOCK, HASH, LONG_DOUBLE, CHARACTER]),
];
const JAVASCRIPT: &str = "js cjs mjs jsx javascript ts tsx typescript dart";
const RUBY: &[&str] = &[
    COUNT_OR_SHIFT,
    HASH,
    RUBY_BLOCK,
    RUBY_QUOTE,
    HERE,
    REGULAR_EXPRESSION,
    LONG_DOUBLE,
    LONG_SINGLE,
];

/// A family of languages that write comments and strings alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax(usize);

impl Syntax {
    pub(super) const ANY: Self = Self(0);

    /// By an extension, or the name of a language after a fence.
    pub(super) fn named(name: &str) -> Option<Self> {
        let is_among =
            |names: &str| names.split_whitespace().any(|it| it.eq_ignore_ascii_case(name));
        LANGUAGES.iter().position(|(names, _)| is_among(names)).map(Self)
    }

    /// Matches each comment and string.
    fn pattern(self) -> &'static Regex {
        static COMPILED: [OnceLock<Regex>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
        let all = || [&[TRIPLE], LANGUAGES[self.0].1, &[DOUBLE, ESCAPE]].concat().join("|");
        COMPILED[self.0].get_or_init(|| Regex::new(&all()).expect("it is valid"))
    }
}

/// The lines to be kept of a program's comments and strings, and its code with each string as `"`
/// and no comments.
pub(super) fn split(syntax: Syntax, text: &str, mut number: usize) -> (Lines, String) {
    let (mut passages, mut code, mut at) = (Vec::<Passage>::new(), String::new(), 0);
    // Of the last comment and the last string: its passage, its end in the code, and whether it is
    // of one line.
    let mut lasts = [None; 2];
    let (mut of_examples, is_shell) = (Lines::new(), Syntax::named("sh") == Some(syntax));
    while let Some(found) = syntax.pattern().captures_at(text, at) {
        let (start, (inside, end)) = (found.get_match().start(), extent(&found, text));
        let before = &text[at..if inside.is_some() { start } else { end }];
        code += before;
        (number, at) = (number + before.matches('\n').count(), end);
        let Some(inside) = inside else { continue };
        let is_string = !found[0].starts_with(['/', '#', '-', '{', '=', '_']);
        let is_docstring = matches!(found[0].get(..3), Some("\"\"\"" | "'''"));
        let (kind, own) = if is_docstring && let Some((program, rest)) = doctests(inside) {
            let (quoted, code) = split(syntax, &program, number);
            of_examples.extend([matrices_in_code(&code, number), quoted].concat());
            (Kind::Literal, unescaped(&rest))
        } else if is_string {
            (Kind::Literal, unescaped(inside))
        } else {
            (Kind::Remark, inside.into())
        };
        let is_one_line = own.split_inclusive(BREAKS).nth(1).is_none();
        let last = &mut lasts[usize::from(is_string)];
        let (mut index, code_end, was_one_line) = last.unwrap_or((0, 0, false));
        let (above, between) = code.split_at(code_end);
        let are_lines = was_one_line && is_one_line;
        // In a shell, strings with space between them are a command's arguments.
        let are_arguments = is_shell && !between.is_empty() && is_only(between, "\\");
        if is_string && last.is_some() && !are_arguments && joins(between) {
            passages[index].text.extend([hidden_breaks(between), own]);
        } else if is_string && are_lines && (are_arguments || parts_lines(above, between)) {
            let text = &mut passages[index].text;
            text.extend((!text.ends_with(BREAKS)).then_some(SOFT_BREAK));
            text.extend([hidden_breaks(between), own]);
        } else if are_lines && is_only(between, "") {
            passages[index].text.extend([between, &own]);
        } else {
            index = passages.len();
            passages.push(Passage { kind, number, text: own });
        }
        let breaks = text[start..end].matches('\n').count();
        code.push(if is_string { '"' } else { ' ' });
        code += &"\n".repeat(breaks);
        (*last, number) = (Some((index, code.len(), is_one_line)), number + breaks);
    }
    (passages.iter().flat_map(Passage::kept_lines).chain(of_examples).collect(), code + &text[at..])
}

/// The program after the prompts of a docstring, if it has any, and the rest. Both keep its lines.
fn doctests(docstring: &str) -> Option<(String, String)> {
    regex!(r"(?m)^[ \t]*>>> [[:alpha:]_]").find(docstring)?;
    let prompted = regex!(r"(?m)^[ \t]*(?:>>>|\.\.\.)(?: (.*)|$)");
    let code_of = |line| prompted.captures(line)?.get(1).map(|code| code.as_str());
    let program: Vec<_> = docstring.split('\n').map(|line| code_of(line).unwrap_or("")).collect();
    Some((program.join("\n").replace(r"\\", r"\"), prompted.replace_all(docstring, ">>>").into()))
}

/// Whether the code `between` two strings makes them one.
fn joins(between: &str) -> bool {
    is_only(between, "+\\<.") || regex!(r"^\)\s*\.[aA]ppend\($").is_match(between)
}

/// What is inside a comment or a string, unless this is code, and where it ends.
fn extent<'a>(found: &Captures<'a>, text: &'a str) -> (Option<&'a str>, usize) {
    let end = found.get_match().end();
    let Some(tag) = found.name("tag") else {
        return (found.iter().skip(1).flatten().next().map(|inside| inside.as_str()), end);
    };
    let is_inside = |line: &&str| line.trim().trim_end_matches([';', ',', ')']) != tag.as_str();
    let length: usize = text[end..].split_inclusive('\n').take_while(is_inside).map(str::len).sum();
    (Some(&text[end..end + length]), end + length)
}

fn is_only(code: &str, marks: &str) -> bool {
    code.chars().all(|mark| mark.is_whitespace() || marks.contains(mark))
}

/// Whether the code `between` two strings makes them lines of one text: as the items of a list, by a
/// name such as `endl`, or by the same statement as on the line `above`.
fn parts_lines(above: &str, between: &str) -> bool {
    let separator =
        regex!(r"^[\s+<.]+[[:word:].:]*(?i-u:line|endl|eol)[[:word:]]*(?:\(\))?[\s+<.]+$");
    let is_repeated = |(tail, lead): (&str, &str)| {
        let start = above.strip_suffix('"').and_then(|above| above.strip_suffix(lead));
        is_only(tail, ");") && start.is_some_and(|it| it.is_empty() || it.ends_with('\n'))
    };
    is_only(between, ",")
        || separator.is_match(between)
        || between.rsplit_once('\n').is_some_and(is_repeated)
}

fn unescaped(string: &str) -> String {
    let meaning = |escape: &Captures| match &escape[0][1..] {
        "n" => SOFT_BREAK.to_string(),
        "\n" => HIDDEN_BREAK.to_string(),
        "r" => String::new(),
        "t" => " ".into(),
        other => other.into(),
    };
    regex!(r"(?s)\\.|%n").replace_all(string, meaning).into()
}
