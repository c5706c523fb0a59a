//! Sample boards, and transcripts of what a reader finds.

use puzzled_puzzles::{Detail, Item, Judge, Kernels, Limits, Reader, Solver};
use std::io::{self, Read};

pub const JELLY: &str = "3\n1 2 10\n1 5 1\n2 2 -1\n";
pub const MONKEY: &str = "1\n4 3\n0 0 0 0\n1 1 1 1\n0 0 1 0\n";
pub const SNAKES: &str = "2 1\n2 60\n51 98\n61 50\n";
pub const MARBLES: &str = "4 6\n######\n#R.#B#\n#..O.#\n######\n";
pub const SAMPLES: [(&str, &str, &str); 4] = [
    ("jelly", JELLY, "HaruHaru"),
    ("monkey", MONKEY, "3"),
    ("snakes", SNAKES, "4"),
    ("marbles", MARBLES, "2"),
];

/// Hands out a text a few bytes at a time.
struct Drip<'a>(&'a [u8], usize);

impl Read for Drip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

/// Answers, and `error`, `fault` or `notice` with a line and a message.
pub fn transcript(judge: Judge, reader: Reader) -> Vec<String> {
    let describe = |kind: &str, error: puzzled_puzzles::ReadError| {
        vec![format!("{kind} {}: {error}", error.line.unwrap_or(0))]
    };
    reader
        .flat_map(|item| match item {
            Item::Boards(batch) => {
                let answers = Solver::new().solve_batch(
                    &batch,
                    0..batch.len(),
                    Detail::Steps,
                    Limits::default(),
                );
                let noted = |at: usize| {
                    batch
                        .noted_answer(at)
                        .map(|noted| format!("answer {}: {noted}", batch.first_index() + at as u64))
                };
                let found =
                    answers.iter().map(|answer| judge.answer(answer.unwrap().steps).into_owned());
                found
                    .enumerate()
                    .flat_map(|(at, answer)| [Some(answer), noted(at)])
                    .flatten()
                    .collect()
            }
            Item::Invalid { error, .. } => describe("error", error),
            Item::Fault(error) => describe("fault", error),
            Item::Notice(error) => describe("notice", error),
            _ => unreachable!(),
        })
        .collect()
}

/// Reads a text by every path and in several splits, which must all agree.
pub fn read_with(
    judge: &str,
    text: impl AsRef<[u8]>,
    options: fn(Reader) -> Reader,
) -> Vec<String> {
    let (judge, text) = (judge.parse().unwrap(), text.as_ref());
    let whole =
        transcript(judge, options(Reader::from_read(judge, text)).with_kernels(Kernels::PORTABLE));
    for (kernels, size) in Kernels::available()
        .chain(Kernels::available())
        .chain(Kernels::available())
        .zip([1, 7, 1 << 20])
    {
        let reader = options(Reader::from_read(judge, Drip(text, size)))
            .with_kernels(kernels)
            .with_batch_bytes(size);
        assert_eq!(
            transcript(judge, reader),
            whole,
            "{kernels:?}, {size} bytes at a time of\n{}",
            text.escape_ascii()
        );
    }
    whole
}

pub fn read(judge: &str, text: impl AsRef<[u8]>) -> Vec<String> {
    read_with(judge, text, |reader| reader)
}

/// Each expected entry is the start of the one found; `*` separates parts that must follow.
#[track_caller]
pub fn expect(judge: &str, text: impl AsRef<[u8]>, expected: &[&str]) {
    let found = read(judge, &text);
    let matches = |(found, expected): (&String, &&str)| match expected.split_once('*') {
        Some((start, part)) => found.starts_with(start) && found.contains(part),
        None => found == expected,
    };
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(matches),
        "{found:#?}\nin {}",
        text.as_ref().escape_ascii()
    );
}

/// A seeded stream of numbers (SplitMix64).
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    fn grid(
        &mut self,
        rows: usize,
        columns: usize,
        cell: impl Fn(&mut Self) -> String,
    ) -> Vec<Vec<String>> {
        (0..rows).map(|_| (0..columns).map(|_| cell(self)).collect()).collect()
    }

    /// The text of a small board within the judge's limits, with no case count.
    pub fn board(&mut self, judge: &str) -> String {
        let lines = |rows: Vec<Vec<String>>, gap: &str| -> String {
            rows.iter().map(|row| row.join(gap) + "\n").collect()
        };
        let judge: Judge = judge.parse().unwrap();
        let judge = if judge.name().parse::<u32>().is_ok() { judge.puzzle() } else { judge.name() };
        match judge {
            "jelly" | "jumpgame" => {
                let side = self.between(2, 10);
                let least = usize::from(judge == "jumpgame");
                let mut rows = self.grid(side, side, |random| random.between(least, 3).to_string());
                rows[side - 1][side - 1] = if judge == "jelly" { "-1" } else { "0" }.into();
                format!("{side}\n{}", lines(rows, " "))
            }
            "monkey" => {
                let [width, height] = [self.between(1, 5), self.between(1, 5)];
                let mut rows = self.grid(height, width, |random| (random.below(4) / 3).to_string());
                rows[0][0] = "0".into();
                format!("{}\n{width} {height}\n{}", self.below(4), lines(rows, " "))
            }
            "marbles" => {
                let [height, width] = [self.between(3, 7), self.between(5, 7)];
                let mut rows = self.grid(height, width, |_| "#".into());
                let mut inside: Vec<_> = (1..height - 1)
                    .flat_map(|row| (1..width - 1).map(move |column| (row, column)))
                    .collect();
                for piece in "RBO".chars().chain(std::iter::repeat('.')).take(inside.len()) {
                    let (row, column) = inside.swap_remove(self.below(inside.len()));
                    rows[row][column] = piece.into();
                }
                format!("{height} {width}\n{}", lines(rows, ""))
            }
            "leetcode-909" => {
                let side = self.between(2, 4);
                let cell = |random: &mut Self| match random.below(4) {
                    0 => random.between(1, side * side).to_string(),
                    _ => "-1".into(),
                };
                let mut rows = self.grid(side, side, cell);
                rows[side - 1][0] = "-1".into();
                let rows: Vec<_> = rows.iter().map(|row| format!("[{}]", row.join(","))).collect();
                match self.below(2) {
                    0 => format!("[\n{}\n]\n", rows.join(",\n")),
                    _ => format!("[{}]\n", rows.join(",")),
                }
            }
            _ => {
                let mut squares: Vec<usize> = (2..100).collect();
                let [ladders, snakes] = [true, false].map(|is_up| {
                    let jumps = (0..self.between(1, 15)).map(|_| {
                        let mut ends =
                            [(); 2].map(|()| squares.swap_remove(self.below(squares.len())));
                        ends.sort_by_key(|&end| if is_up { end } else { 100 - end });
                        format!("{} {}\n", ends[0], ends[1])
                    });
                    jumps.collect::<Vec<_>>()
                });
                let [up, down] = [&ladders, &snakes].map(|jumps| jumps.concat());
                match judge {
                    "snakes" => format!("{} {}\n{up}{down}", ladders.len(), snakes.len()),
                    _ => format!("{}\n{up}{}\n{down}", ladders.len(), snakes.len()),
                }
            }
        }
    }

    /// One slip of the hand, in any line.
    pub fn damage(&mut self, board: &str) -> String {
        let mut lines: Vec<String> = board.lines().map(String::from).collect();
        let at = if self.below(3) == 0 { 0 } else { self.below(lines.len()) };
        let gap = if lines[at].contains(',') { "," } else { " " };
        let place = self.below(lines[at].len());
        let character = ["x", "O", "i", "0", "1", "7", ".", "-"][self.below(8)];
        match self.below(10) {
            0 => _ = lines.remove(at),
            1 => lines.insert(at, lines[at].clone()),
            2 if at + 1 < lines.len() => {
                let lower = lines.remove(at + 1);
                lines[at] += &format!(" {lower}");
            }
            3 => {
                let mut words: Vec<_> = lines[at].split(gap).collect();
                words.remove(self.below(words.len()));
                lines[at] = words.join(gap);
            }
            4 => lines[at] += " 1",
            5 => lines[at] = lines[at].replacen(gap, "\n", 1),
            6 => lines[at].insert_str(place, character),
            7 => lines[at].replace_range(place..=place, character),
            8 => _ = lines[at].remove(place),
            _ => lines.truncate(at.max(2)),
        }
        lines.iter().filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect()
    }
}

/// A judge for each layout.
pub const LAYOUTS: [&str; 7] =
    ["jelly", "jumpgame", "monkey", "snakes", "hackerrank-snakes", "leetcode-909", "marbles"];

/// `PUZZLE_TEST_SCALE=50` runs fifty times as many cases.
pub fn seeds(count: u64) -> impl Iterator<Item = Random> {
    let scale = std::env::var("PUZZLE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    (0..count * scale).map(|seed| Random(seed << 32))
}
