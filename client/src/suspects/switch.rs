//! Writes many edits into one copy of a source, where a number chooses among them at run time.

use super::edits::Edit;
use super::outline::{Outline, Role};
use serde_json::json;
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Java,
    /// C++ too.
    C,
}

/// The copy, in which `edits[n]` is on when the switch is `n + 1`, and for its lines the edits that
/// an error there is about. The edits must be in the order of the source, and each within one part.
pub fn switched(
    source: &str,
    outline: &Outline,
    language: Language,
    edits: &[Edit],
) -> (String, HashMap<usize, Range<usize>>) {
    let (mut copy, mut edits_by_line) = (String::new(), HashMap::new());
    if language == Language::Python {
        let edits: Vec<_> =
            edits.iter().map(|edit| (edit.place.start, edit.place.end, &edit.text)).collect();
        let script = include_str!("support/edited.py");
        // An import from `__future__` compiles only at the top of a file.
        let unused = source.replace('\n', "\n ").replace("__future__", "future");
        // The build looks at the code to learn how to run it, so the original follows, unused.
        copy = format!(
            "{script}\nrun_edited({}, {})\nif 0:\n pass\n {unused}",
            json!(source),
            json!(edits)
        );
        return (copy, edits_by_line);
    } else if language == Language::C {
        copy += include_str!("support/puzzle_edit.h");
    }
    let (mut copied, mut first, mut line) = (0, 0, 1 + copy.lines().count());
    for part in &outline.parts {
        let count =
            edits[first..].iter().take_while(|edit| part.tokens.contains(&edit.token)).count();
        if count == 0 {
            continue;
        }
        let (all, tokens) = (first..first + count, &outline.tokens[part.tokens.clone()]);
        let is_statement = part.role == Role::Statement;
        let place = tokens[0].place.start
            ..outline.tokens[part.tokens.end - usize::from(!is_statement)].place.end;
        let original = &source[place.clone()];
        let (opening, before, between, after, closing) = match part.role {
            Role::Statement => ("{", "if (", ") {", "} else", format!("{{{original}}}}}")),
            Role::Condition => ("(", "", " && (", ") ||", "0 > 1)".into()),
            Role::Value => ("(", "", " ? (", ") :", format!("({original}))")),
            Role::Step => ("PuzzleEdit.ignore(", "", " ? (", ") :", format!("({original}))")),
        };
        let choice = |not: &str, edits: &Range<usize>, text: &str| {
            format!(
                "{before}{not}PuzzleEdit.is({}, {}){between}{text}{after}\n",
                edits.start + 1,
                edits.end
            )
        };
        let mut write = |text: &str, about: Option<Range<usize>>| {
            for _ in text.matches('\n') {
                edits_by_line.extend(about.clone().map(|edits| (line, edits)));
                line += 1;
            }
            copy += text;
        };
        write(&format!("{}\n", &source[copied..place.start]), None);
        write(&format!("{opening}{}", choice("!", &all, original)), Some(all.clone()));
        for (at, edit) in all.clone().zip(&edits[all.clone()]) {
            write(
                &choice("", &(at..at + 1), &edit.applied_to(source, place.clone())),
                Some(at..at + 1),
            );
        }
        write(&(closing + "\n"), Some(all.clone()));
        (copied, first) = (place.end, all.end);
    }
    copy += &source[copied..];
    match language {
        Language::Java => copy += concat!("\n", include_str!("support/PuzzleEdit.java")),
        // A table with a switch in it is no constant expression.
        _ => copy = copy.replace("constexpr ", "const "),
    }
    (copy, edits_by_line)
}
