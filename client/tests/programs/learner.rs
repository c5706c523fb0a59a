//! A learner's solutions, with the mistakes that people really make: `learner JUDGE MISTAKE`.
//! The tests build it with `rustc`. It shares no code with the solvers, right or mistaken.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;

/// The fewest moves to a goal. `key` is what counts as visited, and `next` may end the search.
fn search<S: Copy, K: Eq + Hash>(
    mistake: &str,
    start: S,
    key: impl Fn(S) -> K,
    is_goal: impl Fn(S) -> bool,
    next: impl Fn(S) -> Option<Vec<S>>,
) -> i64 {
    let mut queue = VecDeque::from([(start, 0)]);
    let mut seen = HashSet::from([key(start)]);
    while let Some((state, moves)) = queue.pop_front() {
        if is_goal(state) && mistake != "never-finds" && (moves > 0 || mistake != "goal-after-move")
        {
            return moves + i64::from(mistake == "counts-start");
        }
        if mistake == "marks-late" {
            seen.insert(key(state));
        }
        let Some(states) = next(state) else { break };
        for state in states {
            let is_new = match mistake {
                "marks-late" => !seen.contains(&key(state)),
                "marks-nothing" => true,
                _ => seen.insert(key(state)),
            };
            if is_new && mistake == "depth-first" {
                queue.push_front((state, moves + 1));
            } else if is_new {
                queue.push_back((state, moves + 1));
            }
        }
    }
    -1
}

fn jelly(numbers: &[i64], mistake: &str) -> bool {
    let side = numbers[0];
    if mistake == "grows-with-side" && (28..64).contains(&side) {
        std::hint::black_box(vec![1_u8; (1.4_f64.powi(side as i32 - 28) * 2e6) as usize]);
    }
    let is_goal = |(row, column)| row == side - 1 && column == side - 1;
    let next = |(row, column): (i64, i64)| {
        let jump = match (numbers[(1 + row * side + column) as usize], mistake) {
            (0, "loops-on-zero") => 0,
            (0, "zero-is-one") => 1,
            (0, _) => return Some(vec![]),
            (jump, "one-digit") => jump % 10,
            (jump, _) => jump,
        };
        let mut cells = vec![(row + jump, column), (row, column + jump)];
        if mistake == "stops-at-edge" {
            cells = vec![(cells[0].0.min(side - 1), column), (row, cells[1].1.min(side - 1))];
        }
        cells.retain(|&(row, column)| row < side && column < side);
        Some(cells)
    };
    if !["no-memo", "loops-on-zero"].contains(&mistake) {
        return search(mistake, (0, 0), |cell| cell, is_goal, next) >= 0;
    }
    let mut stack = vec![(0, 0)];
    let mut seen = HashSet::new();
    while let Some(cell) = stack.pop() {
        if is_goal(cell) {
            return true;
        }
        let is_wanted = |to: &_| mistake == "no-memo" || *to == cell || seen.insert(*to);
        stack.extend(next(cell).unwrap().into_iter().filter(is_wanted));
        // A 0 leads to itself twice, and the loop is to take no memory.
        stack.dedup();
    }
    false
}

fn monkey(numbers: &[i64], mistake: &str) -> i64 {
    let mut moves = vec![(0, 1), (1, 0), (0, -1), (-1, 0)];
    moves.extend([(1, 2), (2, 1), (-1, 2), (2, -1), (1, -2), (-2, 1), (-1, -2), (-2, -1)]);
    match mistake {
        "flat-visited-jumps-first" => moves.reverse(),
        "no-backward-steps" => _ = moves.drain(2..4),
        "two-lost-jumps" => moves.truncate(10),
        _ => _ = mistake.strip_prefix("lacks-").map(|at| moves.remove(at.parse().unwrap())),
    }
    let jumps = match mistake {
        "one-more-jump" => numbers[0] + 1,
        "one-less-jump" => (numbers[0] - 1).max(0),
        "one-jump-only" => numbers[0].min(1),
        "endless-jumps" => 1000,
        _ => numbers[0],
    };
    let (width, height) =
        if mistake == "height-first" { (numbers[2], numbers[1]) } else { (numbers[1], numbers[2]) };
    let goal = if mistake == "goal-mixed-up" { (width, height) } else { (height, width) };
    let is_free = |row: i64, column: i64| {
        (0..height).contains(&row)
            && (0..width).contains(&column)
            && numbers[(3 + row * width + column) as usize] == 0
    };
    let layer = |left: i64| match mistake {
        "flat-visited" | "flat-visited-jumps-first" | "endless-jumps" => 0,
        "two-layers" => i64::from(left == jumps),
        _ => left,
    };
    let next = |(row, column, left): (i64, i64, i64)| {
        let tried = moves.iter().filter(|_| jumps > 0 || mistake != "steps-inside-k-loop");
        let states = tried.map(|&(down, right): &(i64, i64)| {
            (row + down, column + right, left - i64::from(down * right != 0))
        });
        Some(states.filter(|&(row, column, left)| left >= 0 && is_free(row, column)).collect())
    };
    search(
        mistake,
        (0, 0, jumps),
        |(row, column, left)| (row, column, layer(left)),
        |(row, column, _)| (row + 1, column + 1) == goal,
        next,
    )
}

/// `jumps` are from and to.
fn snakes(last: i64, goal: i64, jumps: &[[i64; 2]], mistake: &str) -> i64 {
    let mut leads_to: Vec<i64> = (0..=last).collect();
    for &[from, to] in jumps.iter().take(if mistake == "room-for-29" { 29 } else { usize::MAX }) {
        leads_to[from as usize] = to;
    }
    if mistake == "marks-jump-end" {
        return snakes_marking_jump_ends(&leads_to);
    }
    let landings = |from: i64, square: i64| match (leads_to[square as usize], mistake) {
        _ if mistake == format!("lacks-{}", square - from) => vec![],
        (to, "sixes-only") if to == square && square != last.min(from + 6) => vec![],
        (to, "no-snakes") if to < square => vec![],
        (to, "ignores-snakes") => vec![to.max(square)],
        (to, "ignores-ladders") => vec![to.min(square)],
        (to, "optional-jumps") => vec![square, to],
        (to, "two-jumps") => vec![leads_to[to as usize]],
        (to, _) => vec![to],
    };
    let die = if mistake == "seven-sides" { 7 } else { 6 };
    let next = |from: i64| {
        Some((from + 1..=last.min(from + die)).flat_map(|square| landings(from, square)).collect())
    };
    let rolls = search(mistake, 1, |square| square, |square| square == goal, next);
    if mistake == "hundred-rolls" && rolls > 100 { -1 } else { rolls }
}

fn snakes_marking_jump_ends(leads_to: &[i64]) -> i64 {
    let mut is_visited = vec![false; leads_to.len()];
    let mut queue = VecDeque::from([(1, 0)]);
    while let Some((from, rolls)) = queue.pop_front() {
        if from == leads_to.len() - 1 {
            return rolls;
        }
        for square in from + 1..leads_to.len().min(from + 7) {
            if !is_visited[square] {
                is_visited[leads_to[square] as usize] = true;
                queue.push_back((leads_to[square] as usize, rolls + 1));
            }
        }
    }
    -1
}

fn hackerrank(numbers: &[i64], mistake: &str) -> Vec<i64> {
    let mut rest = &numbers[1..];
    let mut jumps = Vec::new();
    let mut case = |_| {
        if mistake != "keeps-jumps" {
            jumps.clear();
        }
        for _ in 0..2 {
            let (listed, after) = rest[1..].split_at(2 * rest[0] as usize);
            jumps.extend(listed.as_chunks().0);
            rest = after;
        }
        snakes(100, 100, &jumps, mistake)
    };
    (0..numbers[0]).map(&mut case).collect()
}

fn leetcode(cells: &[i64], mistake: &str) -> i64 {
    let side = cells.len().isqrt();
    let number = |at: usize| {
        let (from_bottom, column) = (side - 1 - at / side, at % side);
        let runs_left = from_bottom % 2 == 1 && mistake != "rows-run-right";
        (from_bottom * side + if runs_left { side - column } else { column + 1 }) as i64
    };
    let jumps: Vec<_> =
        (0..cells.len()).filter(|&at| cells[at] > 0).map(|at| [number(at), cells[at]]).collect();
    let last = cells.len() as i64;
    snakes(last, if mistake == "ends-top-left" { number(0) } else { last }, &jumps, mistake)
}

fn marbles(width: isize, cells: &[u8], cap: i64, mistake: &str) -> i64 {
    let [red, blue, hole] =
        b"RBO".map(|symbol| cells.iter().position(|&cell| cell == symbol).unwrap() as isize);
    let walls: &[u8] = if mistake == "marbles-stay-on-map" { b"#RB" } else { b"#" };
    let roll = |mut at: isize, step: isize| {
        while at != hole && !walls.contains(&cells[(at + step) as usize]) {
            at += step;
        }
        at
    };
    let tilt = |(red, blue): (isize, isize), step: isize| {
        let is_red_ahead = (red - blue) * step > 0;
        let in_line = |to: isize| if is_red_ahead { (to, to - step) } else { (to - step, to) };
        match (roll(red, step), roll(blue, step), mistake) {
            (to, other, "both-drop") if to == hole && other == hole && is_red_ahead => {
                Some((to, to))
            }
            (to, other, "both-halt") if to == hole && other == hole => Some(in_line(hole - step)),
            (_, to, _) if to == hole => None,
            (to, other, "red-always-ahead") if to == other => Some((to, to - step)),
            (to, other, _) if to != other || mistake == "shared-cell" => Some((to, other)),
            (to, ..) => Some(in_line(to)),
        }
    };
    let mut steps = vec![1, -1, width, -width];
    mistake.strip_prefix("lacks-").map(|at| steps.remove(at.parse().unwrap()));
    let next = |state| {
        let tilts = steps.iter().map(|&step| tilt(state, step));
        if mistake == "quits-on-blue" { tilts.collect() } else { Some(tilts.flatten().collect()) }
    };
    let key = |(red, blue)| (red, if mistake == "visited-red-only" { 0 } else { blue });
    let tilts = search(mistake, (red, blue), key, |(red, _)| red == hole, next);
    if tilts <= mistake.strip_prefix("cap-").map_or(cap, |cap| cap.parse().unwrap()) {
        tilts
    } else {
        -1
    }
}

fn output(judge: &str, mistake: &str, text: &str) -> String {
    let words = text.split(|symbol: char| symbol != '-' && !symbol.is_ascii_digit());
    let numbers: Vec<i64> = words.filter_map(|word| word.parse().ok()).collect();
    let tilts = |cap: i64| {
        let cells: String = text.lines().skip(1).collect();
        marbles(numbers[1] as isize, cells.as_bytes(), cap, mistake)
    };
    match judge {
        "16173" | "16174" => (if jelly(&numbers, mistake) { "HaruHaru" } else { "Hing" }).into(),
        "jumpgame" => {
            let mut rest = &numbers[1..];
            let mut case = |_| {
                let (board, after) = rest.split_at(1 + rest[0].pow(2) as usize);
                rest = after;
                if jelly(board, mistake) { "YES\n" } else { "NO\n" }
            };
            (0..numbers[0]).map(&mut case).collect()
        }
        "1600" => monkey(&numbers, mistake).to_string(),
        "16928" => snakes(100, 100, numbers[2..].as_chunks().0, mistake).to_string(),
        "hackerrank-snakes" => {
            hackerrank(&numbers, mistake).iter().map(|rolls| format!("{rolls}\n")).collect()
        }
        "leetcode-909" => leetcode(&numbers, mistake).to_string(),
        "13459" => u8::from(tilts(10) >= 0).to_string(),
        "13460" => tilts(10).to_string(),
        "15653" => tilts(i64::MAX).to_string(),
        _ => panic!("no solution for {judge}"),
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let (judge, mistake) = (&*arguments[1], &*arguments[2]);
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let output = output(judge, mistake, &text);
    match mistake {
        "prints-its-input" => println!("read:\n{text}{}", output.trim_end()),
        "indents" => println!(" {}", output.trim_end()),
        "no-return" if output == "HaruHaru" => println!("HaruHaru\nHing"),
        "crashes-if-unsolvable" if output == "-1" => std::process::exit(1),
        _ => println!("{}", output.trim_end()),
    }
}
