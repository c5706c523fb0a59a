//! The list of an archive's members, and the limits on it.

use crate::input::compression::EXPANDS_TOO_FAR;
use crate::input::opened::Opened;
use foldhash::HashMap;
use puzzled_puzzles::internal::decode;
use std::io;
use std::sync::Arc;

const MOST_MEMBERS: usize = 1_000_000;
/// The most that all names together may take.
const NAME_BYTES: usize = 128 << 20;

/// Opens a member, on any thread.
pub type Member = Arc<dyn Fn() -> io::Result<Opened> + Send + Sync>;

/// Gathers members as an archive lists them.
#[derive(Default)]
pub struct Members {
    /// By name, each with its size.
    pub files: HashMap<String, (u64, Member)>,
    /// Those that have an entry of their own.
    pub folders: Vec<String>,
    /// What the members so far have left of the archive's expansion limit.
    pub(super) bytes_left: u64,
    names: usize,
    name_bytes: usize,
}

impl Members {
    /// A stored name as a relative path with `/`. A `..` stays: nothing is written under the name.
    pub(super) fn name(&mut self, raw: &[u8]) -> io::Result<String> {
        self.names += 1;
        self.name_bytes += raw.len();
        if self.names > MOST_MEMBERS || self.name_bytes > NAME_BYTES {
            return Err(io::Error::other("it has over 1,000,000 members, or 128 MiB of names"));
        }
        let text = decode(raw);
        let parts = text.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        Ok(parts.collect::<Vec<_>>().join("/"))
    }

    /// Replaces any earlier member of the same name, as unpacking would.
    pub(super) fn add(&mut self, name: String, size: u64, member: Member) {
        if size > self.bytes_left {
            return self.refuse(name, EXPANDS_TOO_FAR);
        }
        self.bytes_left -= size;
        self.files.insert(name, (size, member));
    }

    pub(super) fn refuse(&mut self, name: String, cause: &'static str) {
        self.add(name, 0, Arc::new(move || Err(io::Error::other(cause))));
    }
}
