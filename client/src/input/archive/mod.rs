//! The members of zip and tar archives.

mod member;
mod tar;
mod zip;

pub use member::{Member, Members};

use super::compression::expansion_limit;
use super::names;
use super::opened::Opened;
use std::fs::File;
use std::io;
use std::path::Path;

/// Lists the members of an archive in one format. After an error, those before it remain.
type Lister = fn(File, &mut Members) -> io::Result<()>;

/// The format of an archive that starts with `head`, after any decompression.
pub fn format_of(head: &[u8]) -> Option<Lister> {
    match head {
        [b'P', b'K', 3, 4, ..] => Some(zip::list),
        _ => (head.get(257..262) == Some(b"ustar")).then_some(tar::list),
    }
}

/// If the regular file at `path` is an archive: its members, and why there are no more.
pub fn list(path: &Path, size: u64) -> Option<(Members, io::Result<()>)> {
    let by_name: Option<Lister> = match names::extension(names::uncompressed(&names::of(path))) {
        "in" | "txt" => return None,
        "zip" => Some(zip::list),
        "tar" | "tgz" | "tzst" => Some(tar::list),
        _ => None,
    };
    let opened = File::open(path).and_then(|file| Opened::file(file, None)?.decompressed(0));
    let list = opened.ok().and_then(|opened| format_of(&opened.head)).or(by_name)?;
    let mut members = Members::default();
    members.bytes_left = expansion_limit(size);
    let outcome = File::open(path).and_then(|file| list(file, &mut members));
    Some((members, outcome))
}
