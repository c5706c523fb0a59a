//! Any text reads the same with every set of kernels, however it is split.
//! The first byte picks the judge, and the second the size of the chunks.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzled_puzzles::internal::{Document, decode};
use puzzled_puzzles::{Item, Judge, Kernels, Reader};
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

fn transcript(reader: Reader) -> Vec<String> {
    let describe = |item: Item| match item {
        Item::Boards(batch) => {
            let boards = batch.instances().enumerate();
            boards
                .map(|(at, board)| {
                    format!(
                        "{} {:?} {board:?}",
                        batch.first_index() + at as u64,
                        (batch.line(at), batch.noted_answer(at))
                    )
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
    let whole = transcript(Reader::from_read(judge, text).with_kernels(Kernels::PORTABLE));
    for kernels in Kernels::available() {
        let reader = Reader::from_read(judge, Chunks { rest: text, size });
        assert_eq!(transcript(reader.with_kernels(kernels).with_batch_bytes(size)), whole);
    }
    let name = ["a.c", "a.py", "a.js", "a.rs", "a.md", "a.html", "a.sh"][size % 7];
    let data = Document::of_name(name).unwrap().strip(&decode(text));
    Reader::new(judge, data.as_bytes()).for_each(drop);
    Reader::new(judge, text).strict().for_each(drop);
    Judge::detect(text, size % 2 == 0);
});
