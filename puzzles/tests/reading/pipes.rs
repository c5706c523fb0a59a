//! A source that pauses, as a pipe or a person does.

use crate::support::SAMPLES;
use puzzled_puzzles::{Item, Reader, Source};
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// A pipe that fails the test if it is read while empty, where a real one would block.
struct Pipe {
    sent: Receiver<Vec<u8>>,
    unread: io::Cursor<Vec<u8>>,
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        assert!(self.is_ready(Duration::ZERO), "the reader waits while it owes an answer");
        self.unread.read(buffer)
    }
}

impl Source for Pipe {
    fn is_ready(&mut self, _: Duration) -> bool {
        let is_empty = self.unread.position() == self.unread.get_ref().len() as u64;
        if is_empty {
            let Ok(bytes) = self.sent.try_recv() else { return false };
            self.unread = io::Cursor::new(bytes);
        }
        true
    }
}

#[test]
fn a_pipe_that_pauses_gets_each_board_at_once() {
    for (judge, text, _) in SAMPLES {
        for (before, after) in [("", ""), ("Test\n", ""), ("```\n", "```\n"), ("run(`", "`);\n")] {
            let (sender, sent) = channel();
            let pipe = Pipe { sent, unread: io::Cursor::default() };
            let mut reader = Reader::new(judge.parse().unwrap(), pipe);
            for index in 0..3 {
                sender.send(format!("{before}{text}{after}").into_bytes()).unwrap();
                let item = reader.find(|item| !matches!(item, Item::Notice(_)));
                let Some(Item::Boards(batch)) = item else { panic!("{judge}: {item:?}") };
                assert_eq!((batch.first_index(), batch.len()), (index, 1));
            }
        }
    }
}
