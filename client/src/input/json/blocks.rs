//! Cuts a stream of JSON into blocks of whole objects, which any thread can then parse.

use super::layout::{Layout, is_packaging};
use super::record::{self, Record};
use crate::input::opened::Opened;
use memchr::{memchr, memchr_iter};
use puzzled_puzzles::internal::decode;
use serde::de::IgnoredAny;
use std::io::{self, Read};
use std::ops::Range;

const LONGEST_OBJECT: usize = 48 << 20;

pub struct Block {
    text: Vec<u8>,
    /// Each object's line, and its place in the text or, for the last, why reading ends there.
    objects: Vec<(u64, Result<Range<usize>, String>)>,
}

impl Block {
    /// Visits each record, or what is wrong in its place, with its line. Unless the text must be
    /// `exact`, a board's lines may end in CRLF.
    pub fn each_record(&self, exact: bool, mut visit: impl FnMut(u64, Result<&Record, &str>)) {
        let mut buffers = Default::default();
        for (line, place) in &self.objects {
            let text = match place {
                Ok(place) => decode(&self.text[place.clone()]),
                Err(cause) => return visit(*line, Err(cause)),
            };
            if exact
                || record::parse_quickly(&text, &mut buffers, |it| visit(*line, Ok(it))).is_none()
            {
                let mut visit = |line, record: Result<Record, String>| {
                    visit(line, record.as_ref().map_err(String::as_str))
                };
                record::parse(&text, *line, &mut visit);
            }
        }
    }
}

#[derive(Default)]
pub struct Blocks {
    source: Opened,
    layout: Layout,
    /// What has been read and is in no block yet, and the line on which it starts.
    rest: Vec<u8>,
    line: u64,
    is_in_array: bool,
    has_ended: bool,
}

impl Blocks {
    /// Each block has about `bytes` of objects, or as many as a pipe has sent.
    pub fn of(source: Opened, layout: Layout, bytes: usize) -> impl Iterator<Item = Block> {
        let mut blocks = Self { source, layout, line: 1, ..Self::default() };
        std::iter::from_fn(move || (!blocks.has_ended).then(|| blocks.next(bytes)))
    }

    fn next(&mut self, bytes: usize) -> Block {
        let mut block = Block { text: std::mem::take(&mut self.rest), objects: Vec::new() };
        let wanted = bytes.max(block.text.len());
        block.text.reserve(wanted);
        let read = (&mut self.source).take(wanted as u64).read_to_end(&mut block.text);
        self.has_ended = read.as_ref().is_ok_and(|&count| count < wanted);
        let error = read.err().filter(|error| error.kind() != io::ErrorKind::WouldBlock);
        let mut fault = error.map(|error| format!("cannot read: {error}"));
        let mut used = 0;
        while let Some(end) = self.cut(used, &mut block) {
            used = end;
        }
        self.rest = block.text[used..].to_vec();
        if self.rest.len() > LONGEST_OBJECT {
            fault = Some(format!("an object is longer than {} MiB", LONGEST_OBJECT >> 20));
        } else if self.has_ended && self.is_in_array {
            fault = Some("the array is never closed".into());
        }
        if let Some(cause) = fault {
            let cause = format!("{cause}; nothing was read from line {} on", self.line);
            block.objects.push((self.line, Err(cause)));
            self.has_ended = true;
        }
        block
    }

    /// Takes what starts at `start`, and returns its end. `None` if it is not all there.
    fn cut(&mut self, start: usize, block: &mut Block) -> Option<usize> {
        let text = &block.text[start..];
        let all = self.has_ended.then_some(text.len());
        let line_length = || memchr(b'\n', text).map(|at| at + 1).or(all);
        let (length, is_object) = match (self.layout, *text.first()?) {
            (Layout::Lines, _) | (_, b'/' | b'#' | b'`') => {
                let line = &text[..line_length()?];
                let place = start..start + line.len();
                if !line.trim_ascii().is_empty() && !is_packaging(line) {
                    block.objects.push((self.line, Ok(place.clone())));
                }
                self.line += 1;
                return Some(place.end);
            }
            (_, b',' | b' ' | b'\t' | b'\r' | b'\n') => (1, false),
            (_, bracket @ (b'[' | b']')) if self.is_in_array == (bracket == b']') => {
                self.is_in_array = !self.is_in_array;
                (1, false)
            }
            _ => {
                let mut values =
                    serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
                match values.next()? {
                    Ok(_) => (values.byte_offset(), true),
                    Err(error) if error.is_eof() => (all?, true),
                    Err(error) => (next_object(text, error.line()).or(all)?, true),
                }
            }
        };
        block.objects.extend(is_object.then_some((self.line, Ok(start..start + length))));
        self.line += memchr_iter(b'\n', &text[..length]).count() as u64;
        Some(start + length)
    }
}

/// Where reading goes on after an error on `line`: at the next line that opens an object.
fn next_object(text: &[u8], line: usize) -> Option<usize> {
    let mut starts = memchr_iter(b'\n', text).skip(line.saturating_sub(2)).map(|at| at + 1);
    starts.find(|&start| text[start..].iter().find(|byte| !b" \t".contains(byte)) == Some(&b'{'))
}
