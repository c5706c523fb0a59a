//! Lists a tar archive in one pass. A compressed one can only be read forwards, so its members are
//! copied into a temporary file on the way.

use super::member::{Member, Members};
use crate::input::compression::{EXPANDS_TOO_FAR, truncated};
use crate::input::opened::{Opened, Slice};
use foldhash::HashMap;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use sync_file::SyncFile;
use tar::{Archive, Entries, Entry, EntryType};

/// The most that may stand between two members: padding, headers and long names.
const HEADER_BYTES: u64 = 1 << 20;
/// How far past its expansion limit an archive is decompressed, to reach the members that follow
/// one that is refused.
const SKIPPED_BYTES: u64 = 8 << 30;
/// So much of the members needs no temporary file.
const KEPT_IN_MEMORY: u64 = 16 << 20;
const BUFFER_BYTES: usize = 128 << 10;
/// The most links in a row, as on Linux.
const MOST_LINKS: usize = 40;

pub fn list(file: File, members: &mut Members) -> io::Result<()> {
    let allowance = &Cell::new(HEADER_BYTES);
    let opened = Opened::file(file, None)?.decompressed(SKIPPED_BYTES)?;
    let in_file = |file: &SyncFile, start: u64, size: u64| -> Member {
        let slice = Slice(file.clone(), start..start + size);
        Arc::new(move || Opened::slice(slice.clone()))
    };
    if let Some(Slice(file, whole)) = opened.slice {
        let mut archive = Archive::new(Guarded { bytes: file.clone(), allowance });
        return add_all(archive.entries_with_seek()?, allowance, members, |entry| {
            let (start, size) = (entry.raw_file_position(), entry.size());
            (start + size <= whole.end).then(|| in_file(&file, start, size)).ok_or_else(truncated)
        });
    }
    let bytes = BufReader::with_capacity(BUFFER_BYTES, opened);
    let mut archive = Archive::new(Guarded { bytes, allowance });
    let mut copy = SyncFile::from(tempfile::tempfile()?);
    let mut memory_left = KEPT_IN_MEMORY;
    add_all(archive.entries()?, allowance, members, |entry| {
        let (start, size) = (copy.stream_position()?, entry.size());
        if size <= memory_left.min(Opened::SMALL_BYTES) {
            memory_left -= size;
            let mut bytes = vec![0; size as usize];
            entry.read_exact(&mut bytes)?;
            return Ok(Arc::new(move || Ok(Opened::whole(bytes.clone()))));
        }
        let capacity = (size as usize).clamp(8 << 10, BUFFER_BYTES);
        io::copy(&mut BufReader::with_capacity(capacity, entry), &mut copy)?;
        Ok(in_file(&copy, start, size))
    })?;
    // The checksum comes after the end marker.
    io::copy(&mut archive.into_inner().bytes.take(HEADER_BYTES), &mut io::sink()).map(drop)
}

fn add_all<R: Read>(
    mut entries: Entries<R>,
    allowance: &Cell<u64>,
    members: &mut Members,
    mut store: impl FnMut(&mut Entry<R>) -> io::Result<Member>,
) -> io::Result<()> {
    let mut links = HashMap::default();
    let outcome = entries.try_for_each(|entry| {
        // The crate's own errors quote raw header bytes, which say nothing to a person.
        let mut entry = entry.map_err(|error| match error.kind() {
            ErrorKind::Other => io::Error::other("this is no tar archive, or a damaged one"),
            _ => error,
        })?;
        let (name, size) = (members.name(&entry.path_bytes())?, entry.size());
        let ended = |cause| io::Error::other(format!("nothing was read from {name} on: {cause}"));
        if size > members.bytes_left.saturating_add(SKIPPED_BYTES) {
            return Err(ended(io::Error::other(EXPANDS_TOO_FAR)));
        }
        allowance.set(size + HEADER_BYTES);
        links.remove(&name);
        match entry.header().entry_type() {
            _ if size > members.bytes_left => members.refuse(name, EXPANDS_TOO_FAR),
            EntryType::Regular | EntryType::Continuous => {
                let member = store(&mut entry).map_err(ended)?;
                members.add(name, size, member);
            }
            kind @ (EntryType::Link | EntryType::Symlink) => {
                let target = members.name(&entry.link_name_bytes().unwrap_or_default())?;
                let from = Path::new(&name).parent().filter(|_| kind.is_symlink());
                let target = path_clean::clean(from.unwrap_or("".as_ref()).join(target));
                links.insert(name, target.to_string_lossy().replace('\\', "/"));
            }
            EntryType::GNUSparse => members.refuse(name, "it is sparse"),
            EntryType::Directory => members.folders.push(name),
            _ => {}
        }
        Ok(())
    });
    for name in links.keys() {
        let chain = std::iter::successors(Some(name), |&name| links.get(name));
        let end = chain.take(MOST_LINKS).find(|&name| !links.contains_key(name));
        match end.and_then(|target| members.files.get(target).cloned()) {
            Some((size, member)) => members.add(name.clone(), size, member),
            None => members.refuse(name.clone(), "it is a link to no file of the archive"),
        }
    }
    outcome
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
