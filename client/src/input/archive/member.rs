//! The list of an archive's members, and the limits on it.

use super::zip_reader::Zip;
use crate::input::compression::{expands_too_far, expansion_limit};
use crate::input::opened::Opened;
use crate::input::slice::FileSlice;
use foldhash::HashMap;
use puzzled_puzzles::internal::decode;
use std::io;
use std::sync::Arc;

const MOST_MEMBERS: usize = 1_000_000;
/// The most that all names together may take.
const NAME_BYTES: usize = 128 << 20;
/// The most links in a row, as on Linux.
const MOST_LINKS: usize = 40;

pub struct Member {
    pub name: String,
    pub size: u64,
    pub stored: Stored,
}

/// Where a member's bytes are.
#[derive(Clone)]
pub enum Stored {
    Memory(Arc<[u8]>),
    Slice(FileSlice),
    Zip(Zip, usize),
    Unreadable(String),
}

impl Stored {
    pub fn open(&self) -> io::Result<Opened> {
        match self {
            Self::Memory(bytes) => Ok(bytes.to_vec().into()),
            Self::Slice(slice) => Opened::slice(slice.clone()),
            Self::Zip(zip, index) => zip.open(*index),
            Self::Unreadable(cause) => Err(io::Error::other(cause.clone())),
        }
    }
}

/// Gathers members as an archive lists them.
#[derive(Default)]
pub struct Members {
    files: HashMap<String, (u64, Stored)>,
    /// Each link's name, and that of its target.
    links: HashMap<String, String>,
    /// Those that have an entry of their own.
    pub folders: Vec<String>,
    /// What the members so far have left of the archive's expansion limit.
    pub bytes_left: u64,
    names: usize,
    name_bytes: usize,
}

impl Members {
    pub fn new(archive_size: u64) -> Self {
        Self { bytes_left: expansion_limit(archive_size), ..Self::default() }
    }

    /// A stored name as a relative path with `/`. A `..` stays: nothing is written under the name.
    pub fn name(&mut self, raw: &[u8]) -> io::Result<String> {
        self.names += 1;
        self.name_bytes += raw.len();
        if self.names > MOST_MEMBERS || self.name_bytes > NAME_BYTES {
            return Err(io::Error::other(format!(
                "the archive is past the limit of {MOST_MEMBERS} members, or {} MiB of names",
                NAME_BYTES >> 20
            )));
        }
        let text = decode(raw);
        let parts = text.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        Ok(parts.collect::<Vec<_>>().join("/"))
    }

    /// Replaces any earlier member of the same name, as unpacking would.
    pub fn add(&mut self, name: String, size: u64, stored: Stored) {
        let file = match self.bytes_left.checked_sub(size) {
            Some(_) => (size, stored),
            None => (0, Stored::Unreadable(expands_too_far().to_string())),
        };
        self.bytes_left -= file.0;
        self.links.remove(&name);
        self.files.insert(name, file);
    }

    pub fn add_link(&mut self, name: String, target: String) {
        self.links.insert(name, target);
    }

    pub fn finish(mut self) -> Vec<Member> {
        let links = std::mem::take(&mut self.links);
        for (name, target) in &links {
            let chain = std::iter::successors(Some(target), |&target| links.get(target));
            let file = chain.take(MOST_LINKS).find_map(|target| self.files.get(target).cloned());
            let (size, stored) = file.unwrap_or_else(|| {
                (0, Stored::Unreadable("it is a link that leads to no file of the archive".into()))
            });
            self.add(name.clone(), size, stored);
        }
        self.files.into_iter().map(|(name, (size, stored))| Member { name, size, stored }).collect()
    }
}
