//! Writes many edits into one copy of a source, where a number chooses among them at run time.

use super::edits::Edit;
use super::outline::{Outline, Role};
use crate::program::Kind;
use serde_json::json;
use std::ops::Range;

/// The copy, in which `edits[n]` is on when the switch is `n + 1`, and for each of its lines the
/// edits that an error there is about. They must be in the order of the source, and each in a part.
pub fn switched(outline: &Outline, edits: &[Edit]) -> (String, Vec<Range<usize>>) {
    let Outline { source, kind, tokens, .. } = *outline;
    if kind == Kind::Python {
        return (in_python(source, edits), Vec::new());
    }
    let (mut copy, mut edits_by_line) = (String::new(), Vec::new());
    let mut write = |text: &str, about: Range<usize>| {
        edits_by_line.extend(text.split('\n').map(|_| about.clone()));
        copy.extend([text, "\n"]);
    };
    if kind != Kind::Java {
        write(include_str!("support/puzzle_edit.h"), 0..0);
    }
    let (mut copied, mut all) = (0, 0..0);
    for part in &outline.parts {
        all = all.end..edits.partition_point(|edit| edit.token < part.tokens.end);
        if all.is_empty() {
            continue;
        }
        let last = part.tokens.end - usize::from(part.role != Role::Statement);
        let place = tokens[part.tokens.start].place.start..tokens[last].place.end;
        let original = &source[place.clone()];
        let (opening, before, between, after, closing) = match part.role {
            Role::Statement => ("{", "if (", ") {", "} else", format!("{{{original}}}}}")),
            Role::Condition => ("(", "", " && (", ") ||", "0 > 1)".into()),
            Role::Value => ("(", "", " ? (", ") :", format!("({original}))")),
            Role::Step => ("PuzzleEdit.ignore(", "", " ? (", ") :", format!("({original}))")),
        };
        let choice = |not: &str, first: usize, last: usize, text: &str| {
            format!("{before}{not}PuzzleEdit.is({first}, {last}){between}{text}{after}")
        };
        write(&source[copied..place.start], 0..0);
        write(&(opening.to_owned() + &choice("!", all.start + 1, all.end, original)), all.clone());
        for at in all.clone() {
            let edited = edits[at].applied_to(source, place.clone());
            write(&choice("", at + 1, at + 1, &edited), at..at + 1);
        }
        write(&closing, all.clone());
        copied = place.end;
    }
    write(&source[copied..], 0..0);
    match kind {
        Kind::Java => (copy + include_str!("support/PuzzleEdit.java"), edits_by_line),
        // A table with a switch in it is no constant expression.
        _ => (copy.replace("constexpr ", "const "), edits_by_line),
    }
}

fn in_python(source: &str, edits: &[Edit]) -> String {
    let edits: Vec<_> = edits.iter().map(|it| (it.place.start, it.place.end, &it.text)).collect();
    let script = include_str!("support/edited.py");
    // The build looks at the code to learn how to run it, so the original follows, unused. An
    // import from `__future__` compiles only at the top of a file.
    let unused = source.replace('\n', "\n ").replace("__future__", "future");
    format!("{script}\nrun_edited({}, {})\nif 0:\n pass\n {unused}", json!(source), json!(edits))
}
