//! Lists a tar archive in one pass. A compressed one can only be read forwards, so its members are
//! copied into a temporary file on the way.

use super::member::{Members, Stored};
use crate::input::compression::{Compression, expands_too_far, expansion_limit, truncated};
use crate::input::slice::{Buffered, FileSlice};
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use tar::{Archive, Entries, Entry, EntryType};

/// The most that may stand between two members: padding, headers and long names.
const HEADER_BYTES: u64 = 1 << 20;
/// How far past its expansion limit an archive is decompressed, to reach the members that follow
/// one that is refused.
const SKIPPED_BYTES: u64 = 8 << 30;
/// So much of the small members needs no temporary file.
const KEPT_IN_MEMORY: u64 = 16 << 20;
const BUFFER_BYTES: usize = 128 << 10;

pub fn list(
    file: File,
    size: u64,
    compression: Option<Compression>,
    members: &mut Members,
) -> io::Result<()> {
    let allowance = Cell::new(HEADER_BYTES);
    let Some(compression) = compression else {
        let file = Arc::new(file);
        let bytes = Buffered::new(FileSlice::new(file.clone(), 0..size));
        let mut archive = Archive::new(Guarded { bytes, allowance: &allowance });
        return add_all(archive.entries_with_seek()?, &allowance, members, |entry| {
            let range = entry.raw_file_position()..entry.raw_file_position() + entry.size();
            (range.end <= size)
                .then(|| Stored::Slice(FileSlice::new(file.clone(), range)))
                .ok_or_else(truncated)
        });
    };
    let limit = || expansion_limit(size).saturating_add(SKIPPED_BYTES);
    let bytes = BufReader::with_capacity(BUFFER_BYTES, compression.decoder(file, limit)?);
    let mut archive = Archive::new(Guarded { bytes, allowance: &allowance });
    let copy = Arc::new(tempfile::tempfile()?);
    let (mut end, mut memory_left) = (0, KEPT_IN_MEMORY);
    add_all(archive.entries()?, &allowance, members, |entry| {
        if entry.size() <= memory_left.min(BUFFER_BYTES as u64) {
            memory_left -= entry.size();
            let mut bytes = vec![0; entry.size() as usize];
            return entry.read_exact(&mut bytes).map(|()| Stored::Memory(bytes.into()));
        }
        let (start, capacity) = (end, (entry.size() as usize).clamp(8 << 10, BUFFER_BYTES));
        end += io::copy(&mut BufReader::with_capacity(capacity, entry), &mut &*copy)?;
        Ok(Stored::Slice(FileSlice::new(copy.clone(), start..end)))
    })?;
    // The checksum comes after the end marker.
    io::copy(&mut archive.into_inner().bytes.take(HEADER_BYTES), &mut io::sink()).map(drop)
}

fn add_all<R: Read>(
    entries: Entries<R>,
    allowance: &Cell<u64>,
    members: &mut Members,
    mut store: impl FnMut(&mut Entry<R>) -> io::Result<Stored>,
) -> io::Result<()> {
    for entry in entries {
        let mut entry = entry.map_err(damaged)?;
        let (name, size) = (members.name(&entry.path_bytes())?, entry.size());
        let ended = |cause| io::Error::other(format!("nothing was read from {name} on: {cause}"));
        if size > members.bytes_left.saturating_add(SKIPPED_BYTES) {
            return Err(ended(expands_too_far()));
        }
        allowance.set(size + HEADER_BYTES);
        match entry.header().entry_type() {
            _ if size > members.bytes_left => {
                members.add(name, 0, Stored::Unreadable(expands_too_far().to_string()))
            }
            EntryType::Regular | EntryType::Continuous => {
                let stored = store(&mut entry).map_err(ended)?;
                members.add(name, size, stored);
            }
            kind @ (EntryType::Link | EntryType::Symlink) => {
                let target = members.name(&entry.link_name_bytes().unwrap_or_default())?;
                let target = if kind.is_symlink() { beside(&name, &target) } else { target };
                members.add_link(name, target);
            }
            EntryType::GNUSparse => members.add(name, 0, Stored::Unreadable("it is sparse".into())),
            EntryType::Directory => members.folders.push(name),
            _ => {}
        }
    }
    Ok(())
}

/// The crate's own errors quote raw header bytes, which say nothing to a person.
fn damaged(error: io::Error) -> io::Error {
    let is_own = error.raw_os_error().is_some()
        || error.kind() != io::ErrorKind::Other
        || error.to_string().contains("damaged");
    if is_own { error } else { io::Error::other("this is no tar archive, or a damaged one") }
}

/// The name that `relative` stands for in the folder of `name`.
fn beside(name: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = name.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        if part != ".." || parts.pop().is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// Keeps the parser from loading a name of any length, and from taking a cut for the end marker.
struct Guarded<'a, R> {
    bytes: R,
    /// How much more may be read.
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is damaged"))?);
        if count == 0 && !buffer.is_empty() { Err(truncated()) } else { Ok(count) }
    }
}

impl<R: Seek> Seek for Guarded<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
