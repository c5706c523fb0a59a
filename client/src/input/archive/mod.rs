//! Zip and tar archives. Members are read as streams, and nothing is unpacked to disk.

mod compressed_tar;
mod member;
mod tar;
mod zip;

use super::compression::Compression;
use super::names;
use super::opened::Opened;
use super::slice::FileSlice;
use compressed_tar::CompressedTar;
use member::{Content, Member, Members};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// Listing a compressed tar decompresses all of it, so this much of its members is kept, to spare
/// a second pass. It is shared by all the archives of a command.
pub const CACHE_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy)]
pub enum Format {
    Zip,
    Tar(Option<Compression>),
}

impl Format {
    /// The format of the regular file at `path`, if it is an archive.
    pub fn of(path: &Path) -> Option<Self> {
        if names::has_extension(path, &["in", "txt"]) {
            return None;
        }
        let block = first_block(File::open(path).ok()?);
        let compression = Compression::of(&block);
        let inner = match compression {
            Some(compression) => first_block(compression.decoder(File::open(path).ok()?).ok()?),
            None => block,
        };
        let is_named_tar =
            names::has_extension(&names::uncompressed(path), &["tar", "tgz", "tzst"]);
        if inner.get(257..262) == Some(b"ustar") {
            Some(Self::Tar(compression))
        } else if compression.is_none()
            && (inner.starts_with(b"PK\x03\x04") || names::has_extension(path, &["zip"]))
        {
            Some(Self::Zip)
        } else {
            is_named_tar.then_some(Self::Tar(compression))
        }
    }
}

fn first_block(bytes: impl Read) -> Vec<u8> {
    let mut block = Vec::new();
    // Whoever reads the file in earnest reports the error.
    _ = bytes.take(512).read_to_end(&mut block);
    block
}

pub struct Archive {
    path: PathBuf,
    members: Vec<Member>,
    positions: HashMap<PathBuf, usize>,
    compressed_tar: Option<Arc<CompressedTar>>,
}

impl Archive {
    /// Lists the members. After a fault, those before it can still be read.
    pub fn list(path: &Path, format: Format, cache_left: &mut u64) -> (Self, Option<io::Error>) {
        let mut members = Members::new(path.metadata().map_or(0, |file| file.len()));
        let outcome = File::open(path).and_then(|file| match format {
            Format::Zip => zip::list(file, &mut members),
            Format::Tar(compression) => tar::list(file, compression, &mut members, cache_left),
        });
        let compressed_tar = match format {
            Format::Tar(Some(compression)) => Some(CompressedTar::new(path.into(), compression)),
            _ => None,
        };
        let (members, positions) = members.finish();
        let compressed_tar = compressed_tar.map(Arc::new);
        (Self { path: path.into(), members, positions, compressed_tar }, outcome.err())
    }

    /// Each member's path within the archive.
    pub fn names(&self) -> Vec<&Path> {
        self.members.iter().map(|member| &*member.name).collect()
    }

    pub fn path_of(&self, index: usize) -> PathBuf {
        let mut path = self.path.clone().into_os_string();
        path.extend(["/".as_ref(), self.members[index].name.as_os_str()]);
        path.into()
    }

    pub fn size_of(&self, index: usize) -> u64 {
        self.members[index].size
    }

    pub fn answers_to(&self, index: usize) -> impl Iterator<Item = usize> {
        let paths = names::answer_paths(&self.members[index].name);
        paths.into_iter().filter_map(|path| self.positions.get(&path).copied())
    }

    /// Says in which order the inputs will be opened, so that a compressed tar needs few passes.
    pub fn plan_reading(&mut self, inputs: impl Iterator<Item = usize>) {
        let is_streamed = |member: &Member| matches!(member.content, Content::Tar(_));
        let Some(tar) =
            self.compressed_tar.as_ref().filter(|_| self.members.iter().any(is_streamed))
        else {
            return;
        };
        let order = inputs.flat_map(|input| [input].into_iter().chain(self.answers_to(input)));
        tar.plan(order.filter_map(|at| match self.members[at].content {
            Content::Tar(start) => Some(start..start + self.members[at].size),
            _ => None,
        }));
    }

    pub fn open(&self, index: usize, progress: Option<Arc<AtomicU64>>) -> io::Result<Opened> {
        let Member { size, content, .. } = &self.members[index];
        let bytes: Box<dyn Read + Send> = match (content, &self.compressed_tar) {
            (Content::Unreadable(cause), _) => return Err(io::Error::other(cause.clone())),
            (Content::Cached(bytes), _) => Box::new(Cursor::new(bytes.clone())),
            (Content::Zip(entry), _) => zip::open(File::open(&self.path)?, entry, *size)?,
            (Content::Tar(start), Some(tar)) => tar.open(*start..start + size)?,
            (Content::Tar(start), None) => {
                let slice = FileSlice::new(File::open(&self.path)?, *start..start + size);
                return Ok(Opened::slice(slice, progress));
            }
        };
        Ok(Opened::steady(bytes, Some(*size), progress))
    }
}
