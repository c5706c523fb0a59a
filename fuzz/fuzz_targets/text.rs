//! Any text reads the same by the vector, portable and careful paths, however it is split.
//! The first byte picks the judge, and the second the size of the chunks.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzled_puzzles::{Item, Judge, Kernels, Reader, Source};
use std::io::{self, Read};

struct Chunks<'a> {
    rest: &'a [u8],
    size: usize,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.size);
        self.size = self.size * 7 % 251 + 1;
        self.rest.read(&mut buffer[..length])
    }
}

impl Source for Chunks<'_> {}

fn transcript(reader: Reader) -> Vec<String> {
    let describe = |item: Item| match item {
        Item::Boards(batch) => {
            let boards = batch.instances().enumerate();
            boards
                .map(|(at, board)| {
                    format!("{} {:?} {board:?}", batch.first_index() + at as u64, batch.line(at))
                })
                .collect()
        }
        other => vec![format!("{other:?}")],
    };
    reader.with_answer_notes().flat_map(describe).collect()
}

fuzz_target!(|data: &[u8]| {
    let [judge, size, text @ ..] = data else { return };
    let judge = Judge::all().nth(usize::from(*judge) % Judge::all().count()).unwrap();
    let size = usize::from(*size) + 1;
    let careful = transcript(Reader::new(judge, text).with_kernels(None));
    assert_eq!(transcript(Reader::new(judge, text)), careful);
    assert_eq!(transcript(Reader::new(judge, text).with_kernels(Some(Kernels::PORTABLE))), careful);
    assert_eq!(
        transcript(Reader::new(judge, Chunks { rest: text, size }).with_batch_bytes(size)),
        careful
    );
    Reader::new(judge, text).strict().for_each(drop);
    Judge::detect(text, size % 2 == 0);
});
