//! A learner's solutions, with the mistakes that people really make: `learner PUZZLE MISTAKE`.
//! The tests build it with `rustc`. It shares no code with the solver.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;

/// The fewest moves to a goal. `key` is what counts as visited.
fn search<S: Copy, K: Eq + Hash>(
    start: S,
    key: impl Fn(S) -> K,
    is_goal: impl Fn(S) -> bool,
    next: impl Fn(S) -> Vec<S>,
) -> i64 {
    let (mut queue, mut seen) = (VecDeque::from([(start, 0)]), HashSet::from([key(start)]));
    while let Some((state, moves)) = queue.pop_front() {
        if is_goal(state) {
            return moves;
        }
        queue.extend(
            next(state)
                .into_iter()
                .filter(|&state| seen.insert(key(state)))
                .map(|state| (state, moves + 1)),
        );
    }
    -1
}

fn jelly(numbers: &[i64], mistake: &str) -> bool {
    let side = numbers[0];
    let (mut stack, mut seen) = (vec![(0, 0)], HashSet::new());
    while let Some((row, column)) = stack.pop() {
        if row >= side || column >= side {
            continue;
        }
        match numbers[(1 + row * side + column) as usize] {
            -1 => return mistake != "always-hing",
            0 if mistake == "loops-on-zero" => stack.push((row, column)),
            0 => {}
            jump if mistake == "no-visited-set" || seen.insert((row, column)) => {
                stack.extend([(row + jump, column), (row, column + jump)])
            }
            _ => {}
        }
    }
    false
}

fn monkey(numbers: &[i64], mistake: &str) -> i64 {
    const MOVES: [(i64, i64); 12] = [
        (0, 1),
        (1, 0),
        (0, -1),
        (-1, 0),
        (1, 2),
        (2, 1),
        (-1, 2),
        (2, -1),
        (1, -2),
        (-2, 1),
        (-1, -2),
        (-2, -1),
    ];
    let (width, height) =
        if mistake == "height-first" { (numbers[2], numbers[1]) } else { (numbers[1], numbers[2]) };
    let is_free = |row: i64, column: i64| {
        (0..height).contains(&row)
            && (0..width).contains(&column)
            && numbers[(3 + row * width + column) as usize] == 0
    };
    if mistake == "one-by-one" && width * height == 1 {
        return -1;
    }
    search(
        (0, 0, numbers[0]),
        |(row, column, left)| (row, column, if mistake == "flat-visited" { 0 } else { left }),
        |(row, column, _)| (row + 1, column + 1) == (height, width),
        |(row, column, left)| {
            let moves = MOVES[..if mistake == "lost-jump" { 11 } else { 12 }].iter().enumerate();
            let next = moves.map(|(index, (down, right))| {
                (row + down, column + right, left - i64::from(index >= 4))
            });
            next.filter(|&(row, column, left)| left >= 0 && is_free(row, column)).collect()
        },
    )
}

fn snakes(numbers: &[i64], mistake: &str) -> i64 {
    let room = if mistake == "room-for-29" { 29 } else { 30 };
    let landings =
        |square: i64| match numbers[2..].chunks(2).take(room).find(|jump| jump[0] == square) {
            Some(jump) if mistake == "no-snakes" && jump[1] < square => vec![],
            Some(jump) if mistake == "optional-jumps" => vec![square, jump[1]],
            Some(jump) => vec![jump[1]],
            None => vec![square],
        };
    search(
        1,
        |square| square,
        |square| square == 100,
        |square| (square + 1..=(square + 6).min(100)).flat_map(landings).collect(),
    )
}

fn marbles(width: isize, cells: &[u8], mistake: &str) -> i64 {
    let [red, blue, hole] =
        b"RBO".map(|symbol| cells.iter().position(|&cell| cell == symbol).unwrap() as isize);
    let roll = |mut at: isize, step: isize| {
        while at != hole && cells[(at + step) as usize] != b'#' {
            at += step;
        }
        at
    };
    let tilt = |(red, blue): (isize, isize), step: isize| match (roll(red, step), roll(blue, step))
    {
        (to_red, to_blue) if to_blue == hole => {
            (mistake == "both-drop" && to_red == hole && (red - blue) * step > 0)
                .then_some((hole, hole))
        }
        (to_red, to_blue) if to_red != to_blue || mistake == "shared-cell" => {
            Some((to_red, to_blue))
        }
        (to, _) => Some(if (red - blue) * step > 0 { (to, to - step) } else { (to - step, to) }),
    };
    let tilts = search(
        (red, blue),
        |state| state,
        |(red, _)| red == hole,
        |state| [1, -1, width, -width].into_iter().filter_map(|step| tilt(state, step)).collect(),
    );
    if tilts <= mistake.strip_prefix("cap-").map_or(10, |cap| cap.parse().unwrap()) {
        tilts
    } else {
        -1
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    match (&*arguments[1], &*arguments[2]) {
        ("jelly", mistake) => {
            println!("{}", if jelly(&numbers, mistake) { "HaruHaru" } else { "Hing" })
        }
        ("monkey", mistake) => println!("{}", monkey(&numbers, mistake)),
        ("snakes", mistake) => println!("{}", snakes(&numbers, mistake)),
        (_, mistake) => println!(
            "{}",
            marbles(
                numbers[1] as isize,
                text.lines().skip(1).collect::<String>().as_bytes(),
                mistake
            )
        ),
    }
}
