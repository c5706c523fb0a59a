//! Lists a tar archive, plain or compressed, in one pass.

use super::member::{Content, Members, decode_name};
use crate::input::compression::{Compression, expands_too_far, expansion_limit, truncated};
use crate::input::names;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use tar::{Archive, Entry, EntryType};

/// The most that may stand between two members: padding, headers and long names.
const HEADER_BYTES: u64 = 1 << 20;
/// How far past its expansion limit an archive is decompressed, to reach the members that follow
/// one that is refused.
const SKIPPED_BYTES: u64 = 8 << 30;
const LARGEST_CACHED: u64 = 4 << 20;

pub fn list(
    file: File,
    compression: Option<Compression>,
    members: &mut Members,
    cache_left: &mut u64,
) -> io::Result<()> {
    let length = file.metadata()?.len();
    let (bytes, furthest) = match compression {
        Some(compression) => {
            let decoder = BufReader::with_capacity(128 << 10, compression.decoder(file)?);
            (Bytes::Compressed(decoder), expansion_limit(length).saturating_add(SKIPPED_BYTES))
        }
        None => (Bytes::Plain(BufReader::new(file)), length),
    };
    let stop = Cell::new(HEADER_BYTES);
    let mut archive = Archive::new(TarStream { bytes, position: 0, stop: &stop });
    let mut links = Vec::new();
    let outcome = archive.entries_with_seek()?.try_for_each(|entry| {
        let mut entry = entry.map_err(damaged)?;
        let name = decode_name(&entry.path_bytes());
        members.count(&name)?;
        let (start, size) = (entry.raw_file_position(), entry.size());
        let end = start.saturating_add(size);
        if end > furthest {
            let cause = if compression.is_some() { expands_too_far() } else { truncated() };
            return Err(io::Error::other(format!("nothing was read from {name} on: {cause}")));
        }
        stop.set(end + HEADER_BYTES);
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous => {
                let is_cached = compression.is_some() && takes_cache(&name, size, cache_left);
                let content = if is_cached { cached(&mut entry)? } else { Content::Tar(start) };
                members.add(&name, size, content);
            }
            EntryType::Link | EntryType::Symlink => {
                let target = link_target(&entry, &name);
                members.count(&target)?;
                links.push((name, target));
            }
            EntryType::GNUSparse => {
                members.add(&name, 0, Content::Unreadable("the member is a sparse file".into()));
            }
            _ => {}
        }
        Ok(())
    });
    for (name, target) in links {
        members.add_link(&name, &target);
    }
    outcome?;
    archive.into_inner().finish()
}

/// The crate's own errors quote raw header bytes, which say nothing to a person.
fn damaged(error: io::Error) -> io::Error {
    let is_own = error.raw_os_error().is_some()
        || error.kind() == io::ErrorKind::UnexpectedEof
        || error.to_string().contains("damaged");
    if is_own { error } else { io::Error::other("this is no tar archive, or a damaged one") }
}

fn takes_cache(name: &str, size: u64, cache_left: &mut u64) -> bool {
    let path = Path::new(name);
    let is_useful = names::kind_of(path).is_some() || names::has_answer_extension(path);
    let fits = is_useful && size <= LARGEST_CACHED.min(*cache_left);
    if fits {
        *cache_left -= size;
    }
    fits
}

fn cached(entry: &mut Entry<TarStream>) -> io::Result<Content> {
    let mut bytes = vec![0; entry.size() as usize];
    entry.read_exact(&mut bytes)?;
    Ok(Content::Cached(bytes.into()))
}

/// The name of the member that a link stands for.
fn link_target(entry: &Entry<TarStream>, name: &str) -> String {
    let target = decode_name(&entry.link_name_bytes().unwrap_or_default());
    if entry.header().entry_type() == EntryType::Link {
        return target;
    }
    let mut parts: Vec<&str> = name.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        if part != ".." || parts.pop().is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

enum Bytes {
    Plain(BufReader<File>),
    Compressed(BufReader<Box<dyn Read + Send>>),
}

/// The bytes of a tar, as its parser reads them.
struct TarStream<'a> {
    bytes: Bytes,
    position: u64,
    /// No byte is read from here on. The parser would load a name of any length into memory.
    stop: &'a Cell<u64>,
}

impl TarStream<'_> {
    /// Reads what follows the end marker, where a compressed stream has its checksum.
    fn finish(self) -> io::Result<()> {
        if let Bytes::Compressed(bytes) = self.bytes {
            io::copy(&mut bytes.take(HEADER_BYTES), &mut io::sink())?;
        }
        Ok(())
    }
}

impl Read for TarStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.stop.get() {
            return Err(io::Error::other("a header is damaged, or longer than 1 MiB"));
        }
        let count = match &mut self.bytes {
            Bytes::Plain(bytes) => bytes.read(buffer)?,
            Bytes::Compressed(bytes) => bytes.read(buffer)?,
        };
        // A whole archive has an end marker, at which the parser stops.
        if count == 0 && !buffer.is_empty() {
            return Err(truncated());
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for TarStream<'_> {
    /// The parser only ever skips forwards.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(count @ 0..) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        if self.position.saturating_add(count as u64) > self.stop.get() {
            return Err(io::Error::other("a header is damaged"));
        }
        match &mut self.bytes {
            Bytes::Plain(bytes) => bytes.seek_relative(count)?,
            Bytes::Compressed(bytes) => {
                io::copy(&mut bytes.take(count as u64), &mut io::sink())?;
            }
        }
        self.position += count as u64;
        Ok(self.position)
    }
}
