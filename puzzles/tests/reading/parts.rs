//! A file read in parts gives what one reader gives.

use crate::support::{JELLY, LAYOUTS, Random, seeds};
use puzzled_puzzles::{Item, Judge, PartBuffer, Parts, ReadAt, Reader};
use std::io;
use std::sync::{Arc, Mutex};

/// Each board with its index and line, and each other item.
fn flatten(items: impl IntoIterator<Item = Item>) -> Vec<Result<impl PartialEq, String>> {
    let mut found = Vec::new();
    for item in items {
        match item {
            Item::Boards(batch) => {
                found.extend(batch.instances().enumerate().map(|(at, board)| {
                    Ok((
                        batch.first_index() + at as u64,
                        batch.line(at),
                        batch.noted_answer(at).map(String::from),
                        board,
                    ))
                }))
            }
            other => found.push(Err(format!("{other:?}"))),
        }
    }
    found
}

fn parts(judge: Judge, text: &[u8], size: usize) -> Parts {
    let options = Reader::new(judge, &b""[..]).with_answer_notes().with_batch_bytes(size);
    options.into_parts(Arc::new(text.to_vec()), text.len() as u64)
}

fn read_on_three_threads(parts: Parts) -> Vec<Item> {
    let parts = Mutex::new(parts.enumerate());
    let work = || {
        let mut buffer = PartBuffer::default();
        let next = || parts.lock().unwrap().next();
        std::iter::from_fn(next).map(|(at, part)| (at, part.read(&mut buffer))).collect::<Vec<_>>()
    };
    let mut done: Vec<_> = std::thread::scope(|scope| {
        let threads = [(); 3].map(|()| scope.spawn(work));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    done.sort_by_key(|&(at, _)| at);
    done.into_iter().flat_map(|(_, items)| items).collect()
}

fn file(random: &mut Random, judge: &str) -> Vec<u8> {
    let gap = ["", "\n", "\n\n"][random.below(3)];
    let rarity = [5, 100, 1000][random.below(3)];
    let mut text = String::new();
    while text.len() < 30_000 {
        let board = random.board(judge);
        text += &match random.below(4 * rarity) {
            0 => random.damage(&board),
            1 => board + "ans: 3\n",
            2 => format!("\nans: 3\n{board}"),
            3 => format!("7\n{board}"),
            _ => board,
        };
        text += gap;
    }
    match random.below(8) {
        0 => text.replace('\n', "\r\n").into(),
        1 => format!("\u{FEFF}{}", text.trim_end()).into(),
        2 => text.replace('\n', "\r").into(),
        3 => format!("s = `{text}`").into(),
        _ => text.into(),
    }
}

#[test]
fn parts_hold_the_items_of_one_reader() {
    for name in LAYOUTS {
        let judge: Judge = name.parse().unwrap();
        for mut random in seeds(12) {
            let text = file(&mut random, name);
            let whole: Vec<_> = Reader::new(judge, &text[..]).with_answer_notes().collect();
            let in_parts = read_on_three_threads(parts(judge, &text, random.between(1, 5000)));
            assert!(flatten(in_parts) == flatten(whole), "{name}, seed {}", random.0);
        }
    }
}

#[test]
fn clean_text_is_not_read_twice() {
    struct Counted(Vec<u8>, Mutex<usize>);
    impl ReadAt for Counted {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            let count = self.0.read_at(buffer, offset)?;
            *self.1.lock().unwrap() += count;
            Ok(count)
        }
    }
    for name in ["jelly", "monkey", "snakes", "marbles"] {
        let mut random = Random(7);
        let boards: String = (0..997).map(|_| random.board(name) + "\n").collect();
        let text = boards.repeat((3 << 20) / boards.len());
        let length = text.len();
        let file = Arc::new(Counted(text.into(), Mutex::new(0)));
        let reader = Reader::new(name.parse().unwrap(), &b""[..]);
        let items = read_on_three_threads(reader.into_parts(file.clone(), length as u64));
        assert!(items.iter().all(|item| matches!(item, Item::Boards(_))));
        let read = *file.1.lock().unwrap();
        assert!(read < length * 5 / 4, "{name}: {read} bytes were read of {length}");
    }
}

#[test]
fn a_dropped_part_keeps_no_later_one_waiting() {
    let text = JELLY.repeat(20_000);
    let mut parts = parts("jelly".parse().unwrap(), text.as_bytes(), 4096);
    parts.next().unwrap().read(&mut PartBuffer::default());
    drop(parts.next());
    assert!(parts.all(|part| part.read(&mut PartBuffer::default()).is_empty()));
}
