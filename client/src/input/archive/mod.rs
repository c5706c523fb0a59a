//! The members of zip and tar archives.

mod member;
mod tar;
mod zip;
mod zip_reader;

pub use member::Stored;

use super::compression::Compression;
use super::names;
use super::opened::Opened;
use member::{Member, Members};
use std::fs::File;
use std::io;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Format {
    Zip,
    Tar,
}

impl Format {
    /// The format of an archive that starts with `head`, after any decompression.
    pub fn of_head(head: &[u8]) -> Option<Self> {
        match head {
            [b'P', b'K', 3, 4, ..] => Some(Self::Zip),
            _ => (head.get(257..262) == Some(b"ustar")).then_some(Self::Tar),
        }
    }

    /// The format of the regular file at `path`, if it is an archive.
    pub fn of(path: &Path) -> Option<Self> {
        let name = names::of(path);
        let by_name = match names::extension(names::uncompressed(&name)) {
            "in" | "txt" => return None,
            "zip" => Some(Self::Zip),
            "tar" | "tgz" | "tzst" => Some(Self::Tar),
            _ => None,
        };
        let opened = File::open(path).and_then(|file| Opened::file(file, None)?.decompressed());
        opened.ok().and_then(|opened| Self::of_head(opened.head())).or(by_name)
    }

    /// The members, the folders, and the fault that kept the others from being listed.
    pub fn list(self, path: &Path) -> (Vec<Member>, Vec<String>, Option<io::Error>) {
        let size = path.metadata().map_or(0, |file| file.len());
        let mut members = Members::new(size);
        let outcome = File::open(path).and_then(|file| match self {
            Self::Zip => zip::list(file, size, &mut members),
            Self::Tar => {
                let start = Opened::file(File::open(path)?, Some(size))?;
                tar::list(file, size, Compression::of(start.head()), &mut members)
            }
        });
        let folders = std::mem::take(&mut members.folders);
        (members.finish(), folders, outcome.err())
    }
}
