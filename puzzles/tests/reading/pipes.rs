//! A source that pauses, as a pipe or a person does.

use crate::support::{LAYOUTS, SAMPLES, seeds};
use puzzled_puzzles::{Item, Judge, Reader};
use std::io::{self, ErrorKind, Read};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// A pipe that pauses after each write. It fails the test where a real one would block.
struct Pipe {
    sent: Receiver<Vec<u8>>,
    unread: io::Cursor<Vec<u8>>,
    has_paused: bool,
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            self.has_paused = !self.has_paused;
            if self.has_paused {
                return Err(ErrorKind::WouldBlock.into());
            }
            match self.sent.try_recv() {
                Ok(bytes) => self.unread = io::Cursor::new(bytes),
                Err(error) => {
                    assert_eq!(error, TryRecvError::Disconnected, "the reader owes an answer")
                }
            }
        }
        self.unread.read(buffer)
    }
}

fn reader(judge: Judge, sent: Receiver<Vec<u8>>) -> Reader<'static> {
    Reader::from_read(judge, Pipe { sent, unread: io::Cursor::default(), has_paused: false })
}

#[test]
fn a_pipe_that_pauses_gets_each_board_at_once() {
    for (judge, text, _) in SAMPLES {
        for (before, after) in [("", ""), ("Test\n", ""), ("```\n", "```\n"), ("", "\n")] {
            let (sender, sent) = channel();
            let mut reader = reader(judge.parse().unwrap(), sent);
            for index in 0..5 {
                sender.send(format!("{before}{text}{after}").into_bytes()).unwrap();
                let item = reader.find(|item| !matches!(item, Item::Notice(_)));
                let Some(Item::Boards(batch)) = item else { panic!("{judge}: {item:?}") };
                assert_eq!((batch.first_index(), batch.len()), (index, 1));
            }
        }
    }
}

#[test]
fn pauses_change_neither_a_clean_result_nor_whether_there_is_an_error() {
    let boards = |reader: Reader| {
        let lists = reader.map(|item| match item {
            Item::Boards(batch) => Some(batch.instances().collect()),
            Item::Notice(_) => Some(Vec::new()),
            _ => None,
        });
        lists.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
    };
    for name in LAYOUTS {
        let judge: Judge = name.parse().unwrap();
        for mut random in seeds(150) {
            let mut texts = [(); 3].map(|()| random.board(name));
            if let Some(victim) = texts.get_mut(random.below(4)) {
                *victim = random.damage(victim);
            }
            let text = judge.most_cases().map_or("", |_| "3\n").to_owned()
                + &texts.join(["", "\n"][random.below(2)]);
            let (sender, sent) = channel();
            text.split_inclusive('\n').for_each(|line| sender.send(line.into()).unwrap());
            drop(sender);
            assert!(
                boards(reader(judge, sent)) == boards(Reader::new(judge, text.as_bytes())),
                "{name}:\n{text}"
            );
        }
    }
}
