//! The list of an archive's members, and the limits on it.

use crate::input::compression::{expands_too_far, expansion_limit};
use crate::input::names;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const MOST_MEMBERS: usize = 1_000_000;
/// The most that all names together may take.
const NAME_BYTES: usize = 128 << 20;

pub struct Member {
    pub name: PathBuf,
    pub size: u64,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Unreadable(String),
    Cached(Arc<[u8]>),
    /// From this offset of the tar stream, after decompression.
    Tar(u64),
    Zip(ZipEntry),
}

#[derive(Clone)]
pub struct ZipEntry {
    pub data: Range<u64>,
    pub method: ZipMethod,
    pub crc32: u32,
}

#[derive(Clone, Copy)]
pub enum ZipMethod {
    Stored,
    Deflate,
    Zstd,
}

pub fn too_many_members() -> io::Error {
    io::Error::other(format!(
        "the archive is past the limit of {MOST_MEMBERS} members, or {} MiB of names",
        NAME_BYTES >> 20
    ))
}

/// A name as stored, in UTF-8 or in the Korean Windows encoding, as a relative path with `/`.
/// A `..` stays: nothing is ever written under the name.
pub fn decode_name(raw: &[u8]) -> String {
    let text = match str::from_utf8(raw) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::EUC_KR
            .decode_without_bom_handling_and_without_replacement(raw)
            // Latin-1 keeps different names different.
            .unwrap_or_else(|| encoding_rs::mem::decode_latin1(raw)),
    };
    let parts = text.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

/// Gathers members as an archive lists them.
pub struct Members {
    list: Vec<Member>,
    positions: HashMap<PathBuf, usize>,
    /// What the members so far have left of the archive's expansion limit.
    bytes_left: u64,
    seen: usize,
    name_bytes: usize,
}

impl Members {
    pub fn new(archive_size: u64) -> Self {
        Self {
            list: Vec::new(),
            positions: HashMap::new(),
            bytes_left: expansion_limit(archive_size),
            seen: 0,
            name_bytes: 0,
        }
    }

    /// Counts an entry of any type against the limits.
    pub fn count(&mut self, name: &str) -> io::Result<()> {
        self.seen += 1;
        self.name_bytes += name.len();
        if self.seen > MOST_MEMBERS || self.name_bytes > NAME_BYTES {
            return Err(too_many_members());
        }
        Ok(())
    }

    /// Adds a file, unless it is in a hidden folder. It replaces an earlier one of the same name,
    /// as unpacking would.
    pub fn add(&mut self, name: &str, size: u64, content: Content) {
        if name.is_empty() || name.rsplit('/').skip(1).any(names::is_ignored) {
            return;
        }
        let member = match self.bytes_left.checked_sub(size) {
            Some(left) => {
                self.bytes_left = left;
                Member { name: name.into(), size, content }
            }
            None => {
                let content = Content::Unreadable(expands_too_far().to_string());
                Member { name: name.into(), size: 0, content }
            }
        };
        let position = *self.positions.entry(name.into()).or_insert(self.list.len());
        match self.list.get_mut(position) {
            Some(earlier) => *earlier = member,
            None => self.list.push(member),
        }
    }

    /// Adds `name` as another name for the member `target`.
    pub fn add_link(&mut self, name: &str, target: &str) {
        match self.positions.get(Path::new(target)).map(|&at| &self.list[at]) {
            Some(member) => self.add(name, member.size, member.content.clone()),
            None => {
                let cause = "it is a link to something that is no file of the archive";
                self.add(name, 0, Content::Unreadable(cause.into()));
            }
        }
    }

    pub fn finish(self) -> (Vec<Member>, HashMap<PathBuf, usize>) {
        (self.list, self.positions)
    }
}
