//! A zip archive whose members any thread can read.

use crate::input::compression::{explained, unsupported};
use crate::input::opened::Opened;
use crate::input::slice::{Buffered, FileSlice};
use std::io::{self, BufReader, Read};
use std::sync::Arc;
use zip::{CompressionMethod, ZipArchive};

#[derive(Clone)]
pub struct Zip(pub Arc<ZipArchive<Buffered>>);

impl Zip {
    /// A large member is unpacked into a temporary file, which threads can read side by side.
    pub fn open(&self, index: usize) -> io::Result<Opened> {
        let mut archive = (*self.0).clone();
        let entry = archive.by_index_data(index)?;
        if entry.encrypted() {
            return Err(io::Error::other(
                "it is encrypted; unpack the archive with its password first",
            ));
        }
        check_method(entry.compression())?;
        let member = archive.by_index(index).map_err(|error| explained(error.into()))?;
        let size = member.size();
        let mut member = member.take(size + 1);
        let (length, opened) = if size <= Opened::SMALL_BYTES {
            let mut bytes = Vec::with_capacity(size as usize + 1);
            (member.read_to_end(&mut bytes).map_err(damaged)? as u64, bytes.into())
        } else {
            let mut file = tempfile::tempfile()?;
            let mut member = BufReader::with_capacity(256 << 10, member);
            let length = io::copy(&mut member, &mut file).map_err(damaged)?;
            (length, Opened::slice(FileSlice::new(file, 0..length))?)
        };
        if length == size {
            Ok(opened)
        } else {
            Err(explained(io::Error::other("its size is wrong")))
        }
    }
}

fn check_method(method: CompressionMethod) -> io::Result<()> {
    let name = match method {
        CompressionMethod::STORE | CompressionMethod::DEFLATE | CompressionMethod::ZSTD => {
            return Ok(());
        }
        CompressionMethod::DEFLATE64 => "deflate64",
        CompressionMethod::BZIP2 => "bzip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::XZ => "xz",
        _ => "a rare method",
    };
    Err(unsupported(&format!("{name} (a method other than deflate or zstd)")))
}

fn damaged(error: io::Error) -> io::Error {
    let part = ["checksum", "size"].into_iter().find(|part| error.to_string().contains(part));
    explained(part.map_or(error, |part| io::Error::other(format!("its {part} is wrong"))))
}
