//! Finds the answer in a language model's reply.

use crate::spec::rules::Rules;
use smallvec::SmallVec;

/// The ways of saying that there is no route, beside the judge's own word.
const DENIALS: [&str; 7] =
    ["-1", "\u{2212}1", "none", "impossible", "unsolvable", "no solution", "no route"];
const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];

/// What a reply claims: a route, or that there is none. It is `None` if it does neither.
pub(super) fn read<P: Rules>(reply: &str, judges_denial: &str) -> Option<Option<Vec<P::Move>>> {
    let is_one_move =
        |line| words(line).enumerate().all(|(at, word)| at == 0 && named_move::<P>(word).is_some());
    let answer = match last_marked(reply) {
        Some(marked) if marked.trim().is_empty() => return Some(Some(Vec::new())),
        // A route may have a line for each move. Other lines may be rival routes.
        Some(marked) if !marked.contains('\n') || marked.lines().all(is_one_move) => marked,
        marked => marked.unwrap_or(reply).lines().rfind(|line| words(line).next().is_some())?,
    };
    let line: SmallVec<[&str; 32]> = words(answer.rsplit(':').next()?).collect();
    let said = line.rsplit(|&word| word == "is").next().filter(|said| !said.is_empty())?;
    let route = match said {
        // Moves of one letter may be run together, but two such words would be two routes.
        [word] if named_move::<P>(word).is_none() => {
            word.split_inclusive(|_| true).map(named_move::<P>).collect()
        }
        _ => said.iter().copied().map(named_move::<P>).collect::<Option<_>>(),
    };
    route.map(Some).or_else(|| {
        let is_said = |denial: &&str| denial.eq_ignore_ascii_case(&said.join(" "));
        DENIALS.iter().chain([&judges_denial]).any(is_said).then_some(None)
    })
}

/// What is inside the last `<answer>` or `\boxed{`. One that is not closed runs to the end.
fn last_marked(reply: &str) -> Option<&str> {
    let tagged = after_last(reply, "<answer>");
    match after_last(tagged.unwrap_or(reply), "\\boxed{") {
        Some(boxed) => {
            let mut depth = 1;
            let is_end = |symbol| {
                depth += i32::from(symbol == '{') - i32::from(symbol == '}');
                depth == 0
            };
            boxed.split(is_end).next()
        }
        None => tagged.map(|rest| {
            let is_end = |&at: &usize| rest[at..].starts_with("</answer>");
            &rest[..memchr::memchr_iter(b'<', rest.as_bytes()).find(is_end).unwrap_or(rest.len())]
        }),
    }
}

fn after_last<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    memchr::memrchr_iter(mark.as_bytes()[0], text.as_bytes())
        .find_map(|at| text[at..].strip_prefix(mark))
}

/// The words of a text, without punctuation and LaTeX commands. A minus sign that starts one stays.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_minus = |symbol| symbol == '-' || symbol == '\u{2212}';
    text.split(move |symbol: char| {
        !(symbol.is_alphanumeric() || symbol == '\\' || is_minus(symbol))
    })
    .flat_map(outside_commands)
    .flat_map(move |word| {
        let is_negative = word.trim_start_matches(is_minus) == "1";
        word.split(move |symbol| is_minus(symbol) && !is_negative)
    })
    .filter(|word| !word.is_empty())
}

/// The parts of a word around its LaTeX commands. Two backslashes are a line break, not a command.
fn outside_commands(word: &str) -> impl Iterator<Item = &str> {
    let mut is_command = false;
    word.split('\\').map(move |part| {
        let rest = if is_command { part.trim_start_matches(char::is_alphabetic) } else { part };
        is_command = !(is_command && part.is_empty());
        rest
    })
}

fn named_move<P: Rules>(word: &str) -> Option<P::Move> {
    let is_direction = DIRECTIONS.iter().any(|direction| direction.eq_ignore_ascii_case(word));
    let name = if is_direction { &word[..1] } else { word };
    P::MOVES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(step, _)| step)
}
