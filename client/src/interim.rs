//! What the library's reader is about to offer itself.

use puzzled_puzzles::{Batch, Item, Judge, Reader, Source};
use std::collections::HashMap;
use std::io::{self, Read};
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Document {
    Known,
    Unknown,
}

impl Document {
    pub fn of_name(name: &str) -> Option<Self> {
        let known = "c cc cpp h hpp java kt py js ts rs go cs md html";
        known.split(' ').any(|own| name.ends_with(&format!(".{own}"))).then_some(Self::Known)
    }

    pub fn strip(self, text: &str) -> String {
        text.into()
    }
}

pub fn looks_like_data(text: &[u8]) -> bool {
    text.split(|byte| b"\r\n".contains(byte)).any(|line| {
        let is_numbers = line.iter().all(|byte| b"0123456789-,[] \t\0".contains(byte));
        (is_numbers && line.iter().any(u8::is_ascii_digit)) || line.starts_with(b"####")
    })
}

pub fn noted_answer(_: Option<&Batch>, _: usize) -> Option<&str> {
    None
}

pub fn without_notes(mut items: Vec<Item>) -> (Vec<Item>, HashMap<u64, String>) {
    let mut notes = HashMap::new();
    items.retain(|item| {
        let Item::Answer { index, answer, .. } = item else { return true };
        notes.entry(*index).or_insert(answer.clone());
        false
    });
    (items, notes)
}

pub fn from_read(judge: Judge, source: Box<dyn Read + Send>) -> Reader<'static> {
    Reader::new(judge, Pausing(io::BufReader::with_capacity(64 << 10, source), None))
}

struct Pausing(io::BufReader<Box<dyn Read + Send>>, Option<io::Error>);

impl Read for Pausing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.take().map_or_else(|| self.0.read(buffer), Err) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.0.read(buffer),
            outcome => outcome,
        }
    }
}

impl Source for Pausing {
    fn is_ready(&mut self, _: Duration) -> bool {
        if self.1.is_none() {
            self.1 = io::BufRead::fill_buf(&mut self.0).err();
        }
        self.1.as_ref().is_none_or(|error| error.kind() != io::ErrorKind::WouldBlock)
    }
}

pub fn whole(
    opened: crate::input::Opened,
    input: &crate::input::Input,
) -> Result<crate::input::Opened, crate::input::Unread> {
    opened
        .into_bytes(1 << 40)
        .map(Into::into)
        .map_err(|error| crate::input::Unread::Error(input.unreadable(error)))
}
