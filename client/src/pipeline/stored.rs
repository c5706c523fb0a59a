//! Matches an answer file to the instances of its input.

use super::chunk::Content;
use crate::input::answers::{AnswerFile, Unmatched};
use crate::input::{Input, Opened};
use crate::message::Message;
use puzzled_puzzles::{Item, Judge, PartBuffer, Reader};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// The answer file of `input`, if it has a usable one. Warnings and errors are added to `out`.
pub(super) fn answer_file(
    judge: Judge,
    input: &Input,
    opened: &Opened,
    threads: usize,
    out: &mut Vec<Content>,
) -> Option<AnswerFile> {
    let answers = Unmatched::read(input).transpose()?.and_then(|file| {
        out.extend(file.warnings.iter().cloned().map(Content::Message));
        file.divide(judge, input, count_instances(judge, input, opened, threads)?)
    });
    answers.map_err(|error| out.push(Content::BadAnswerFile(error))).ok()
}

/// Reads the input a first time, if it can be read twice, so that no answer is graded before it is
/// known that the answer file has as many.
fn count_instances(
    judge: Judge,
    input: &Input,
    opened: &Opened,
    threads: usize,
) -> Result<Option<usize>, Message> {
    if opened.is_whole() {
        return Ok(Some(instances_in(Reader::new(judge, opened.head()))));
    }
    if !input.can_be_read_again() {
        return Ok(None);
    }
    let again = input.open(None)?;
    let random_access = again.random_access();
    let reader = Reader::new(judge, again);
    let Some((file, length)) = random_access else { return Ok(Some(instances_in(reader))) };
    let parts = Mutex::new(reader.into_parts(file, length));
    let total = AtomicUsize::new(0);
    let count = || {
        let mut buffer = PartBuffer::default();
        let next_part = || parts.lock().unwrap_or_else(PoisonError::into_inner).next();
        while let Some(part) = next_part() {
            total.fetch_add(instances_in(part.read(&mut buffer)), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min((length / Opened::SMALL_BYTES) as usize) {
            // If the system refuses a thread, the others do its share.
            _ = std::thread::Builder::new().spawn_scoped(scope, count);
        }
        count();
    });
    Ok(Some(total.into_inner()))
}

fn instances_in(items: impl IntoIterator<Item = Item>) -> usize {
    let count = |item| match item {
        Item::Boards(batch) => batch.len(),
        other => usize::from(matches!(other, Item::Invalid { .. })),
    };
    items.into_iter().map(count).sum()
}
