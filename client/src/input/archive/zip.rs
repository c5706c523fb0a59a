//! Lists a zip archive.

use super::member::{Members, Stored};
use super::zip_reader::Zip;
use crate::input::slice::{Buffered, FileSlice};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use zip::ZipArchive;

pub fn list(file: File, size: u64, members: &mut Members) -> io::Result<()> {
    let file = Buffered::new(FileSlice::new(file, 0..size));
    let archive = ZipArchive::new(file.clone()).map_err(|error| {
        io::Error::other(format!("this is no zip archive, or a truncated or damaged one ({error})"))
    })?;
    let zip = Zip(archive.into());
    for index in 0..zip.0.len() {
        let entry = zip.0.by_index_data(index)?;
        let name = members.name(entry.name_raw())?;
        if entry.is_symlink() {
            members.add(name, 0, Stored::Unreadable("it is a symbolic link".into()));
        } else if entry.is_dir() {
            members.folders.push(name);
        } else {
            members.add(name, entry.size(), Stored::Zip(zip.clone(), index));
        }
    }
    match directory_length(file, zip.0.central_directory_start())? {
        listed if listed > zip.0.len() => Err(io::Error::other(format!(
            "only {} of its {listed} members can be reached, since names repeat or its count of \
             members is wrong; unpack it first",
            zip.0.len()
        ))),
        _ => Ok(()),
    }
}

/// The entries that the directory really has. Some archivers let the 16-bit count of them wrap.
fn directory_length(mut file: Buffered, start: u64) -> io::Result<usize> {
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
