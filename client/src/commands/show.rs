//! `puzzle show`.

use crate::backend::Backend;
use crate::cli::{Common, Show};
use crate::exit::{Exit, Outcome};
use crate::input::cases::{Reading, Solved};
use crate::input::find;
use crate::output::{self, Message, counted, print, print_json};
use puzzled_puzzles::{Detail, Judge, Picture};

pub fn run(args: &Show, common: &Common) -> Outcome {
    let (judge, backend) = (args.puzzle.judge, Backend::new(common)?);
    let reading = Reading { judge, detail: Detail::Route, is_strict: false, wants_stored: false };
    let (mut lane, mut pictures, mut is_first) = (backend.lane(), Vec::new(), true);
    for input in find(args.path.as_slice()).0 {
        let Ok(source) = input.open().map_err(Message::print) else { continue };
        reading.each_case(&input, source, &mut lane, |case| {
            if common.json {
                print_json(&case.record(judge, &input.name()))?;
            }
            let Some(solved) = case.solved_or_report(&input) else { return Ok(()) };
            let route = solved.route.as_deref().unwrap_or_default();
            match judge.draw(&solved.board, route, &title(judge, solved)) {
                Ok(picture) => {
                    if !common.json {
                        let gap = if std::mem::take(&mut is_first) { "" } else { "\n" };
                        let moves = if route.is_empty() {
                            String::new()
                        } else {
                            format!("Route: {route}\n")
                        };
                        print(format!("{gap}{picture}{moves}"))?;
                    }
                    pictures.extend(args.svg.is_some().then_some(picture));
                }
                Err(failure) => Message::error(Exit::of(&failure), failure.message)
                    .at(&input, Some(case.line))
                    .print(),
            }
            Ok(())
        })?;
    }
    match &args.svg {
        Some(path) if !pictures.is_empty() => {
            output::save(path, Picture::svg(&pictures).as_bytes())
        }
        _ => Ok(()),
    }
}

fn title(judge: Judge, solved: &Solved) -> String {
    let result = solved.steps.map_or("no solution".into(), |steps| counted(steps, "move"));
    format!("{} ({judge}): {result}, answer {}", judge.puzzle(), judge.answer(solved.steps))
}
