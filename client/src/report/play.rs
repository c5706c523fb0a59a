//! What `show --play` says of a game, in words and in JSON.

use puzzled_puzzles::{Choice, Play, PlayStatus};
use serde_json::{Value, json};

pub fn in_words(play: &Play) -> String {
    let to_win = |steps: Option<u32>| match steps {
        None => "the goal is out of reach".into(),
        Some(0) => "wins".into(),
        Some(1) => "1 move to go".into(),
        Some(steps) => format!("{steps} moves to go"),
    };
    let mut text = match (play.status, play.illegal_move) {
        (_, Some(number)) => format!("Move {number} is illegal: {}.\n", play.reason),
        (PlayStatus::Won, _) => "Won.\n".into(),
        (PlayStatus::Lost, _) => format!("Lost: {}.\n", play.reason),
        _ => format!("Playing: {}.\n", to_win(play.steps_left)),
    };
    for Choice { name, steps_left, .. } in &play.choices {
        text += &format!("  {name:3} {}\n", to_win(*steps_left));
    }
    text
}

pub fn in_json(play: &Play) -> Value {
    let choice = |it: &Choice| json!({ "move": it.name, "steps_left": it.steps_left });
    json!({
        "status": play.status.name(),
        "illegal_move": play.illegal_move,
        "reason": play.reason,
        "steps_left": play.steps_left,
        "choices": Value::from_iter(play.choices.iter().map(choice)),
    })
}
