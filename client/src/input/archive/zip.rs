//! Lists a zip archive, whose members any thread can then read.

use super::member::Members;
use crate::input::compression::{explained, unsupported};
use crate::input::opened::{Opened, Slice};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use sync_file::SyncFile;
use zip::{CompressionMethod, ZipArchive};

/// Each member takes several reads, so an archive up to this size is read into memory.
const KEPT_IN_MEMORY: u64 = 32 << 20;

pub fn list(mut file: File, members: &mut Members) -> io::Result<()> {
    if file.metadata()?.len() > KEPT_IN_MEMORY {
        return list_in(SyncFile::from(file), members);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    list_in(Cursor::new(Arc::<[u8]>::from(bytes)), members)
}

fn list_in<R: Read + Seek + Clone + Send + Sync + 'static>(
    file: R,
    members: &mut Members,
) -> io::Result<()> {
    let zip = Arc::new(ZipArchive::new(file.clone()).map_err(|error| {
        io::Error::other(format!("this is no zip archive, or a truncated or damaged one ({error})"))
    })?);
    for index in 0..zip.len() {
        let (entry, zip) = (zip.by_index_data(index)?, zip.clone());
        let name = members.name(entry.name_raw())?;
        if entry.is_dir() {
            members.folders.push(name);
        } else if entry.is_symlink() {
            members.refuse(name, "it is a symbolic link");
        } else if entry.encrypted() {
            members.refuse(name, "it is encrypted; unpack the archive with its password first");
        } else {
            members.add(name, entry.size(), Arc::new(move || open((*zip).clone(), index)));
        }
    }
    match (zip.len(), directory_length(BufReader::new(file), zip.central_directory_start())?) {
        (reached, listed) if listed > reached => Err(io::Error::other(format!(
            "only {reached} of its {listed} members can be reached, since names repeat or its \
             count of members is wrong; unpack it first"
        ))),
        _ => Ok(()),
    }
}

/// A large member is unpacked into a temporary file, which threads can read side by side.
fn open(mut zip: ZipArchive<impl Read + Seek>, index: usize) -> io::Result<Opened> {
    match zip.by_index_data(index)?.compression() {
        CompressionMethod::STORE | CompressionMethod::DEFLATE | CompressionMethod::ZSTD => {}
        CompressionMethod::DEFLATE64 => return Err(unsupported("deflate64")),
        _ => return Err(unsupported("a method other than deflate or zstd")),
    }
    let member = zip.by_index(index).map_err(|error| explained(error.into()))?;
    let size = member.size();
    let mut member = member.take(size + 1);
    let (length, opened) = if size <= Opened::SMALL_BYTES {
        let mut bytes = Vec::with_capacity(size as usize + 1);
        (member.read_to_end(&mut bytes).map_err(explained)? as u64, Opened::whole(bytes))
    } else {
        let mut file = tempfile::tempfile()?;
        let mut member = BufReader::with_capacity(256 << 10, member);
        let length = io::copy(&mut member, &mut file).map_err(explained)?;
        (length, Opened::slice(Slice(file.into(), 0..length))?)
    };
    if length == size { Ok(opened) } else { Err(explained(io::Error::other("its size is wrong"))) }
}

/// The entries that the directory really has. Some archivers let the 16-bit count of them wrap.
fn directory_length(mut file: BufReader<impl Read + Seek>, start: u64) -> io::Result<usize> {
    file.seek(SeekFrom::Start(start))?;
    let mut header = [0; 46];
    let mut entries = 0;
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        // Those of the name, the extra field and the comment.
        let lengths = [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        file.seek_relative(lengths.map(i64::from).iter().sum())?;
        entries += 1;
    }
    Ok(entries)
}
