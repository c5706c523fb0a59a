//! Zip archives. The `zip` crate reads the directory. Members are decoded here, since its readers
//! borrow the archive and so cannot be handed to other threads.

use super::member::{Content, Members, ZipEntry, ZipMethod, decode_name};
use crate::input::compression::{Compression, Explaining};
use crate::input::slice::FileSlice;
use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use std::fs::File;
use std::io::{self, BufReader, Read};
use zip::{CompressionMethod, ZipArchive};

pub fn list(file: File, members: &mut Members) -> io::Result<()> {
    // Each member's header is read after a seek, so a large buffer would be wasted.
    let mut archive =
        ZipArchive::new(BufReader::with_capacity(1 << 10, file)).map_err(|error| {
            io::Error::other(format!(
                "this is no zip archive, or a truncated or damaged one ({error})"
            ))
        })?;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(io::Error::other)?;
        let name = decode_name(entry.name_raw());
        members.count(&name)?;
        if entry.is_dir() {
            continue;
        }
        let size = entry.size();
        match describe(&mut archive, index) {
            Ok(entry) => members.add(&name, size, Content::Zip(entry)),
            Err(cause) => members.add(&name, 0, Content::Unreadable(cause)),
        }
    }
    Ok(())
}

fn describe(archive: &mut ZipArchive<BufReader<File>>, index: usize) -> Result<ZipEntry, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("the member is damaged ({cause})");
    let entry = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
    if entry.encrypted() {
        return Err("the member is encrypted; unpack the archive with its password first".into());
    }
    if entry.is_symlink() {
        return Err("the member is a symbolic link".into());
    }
    let method = match entry.compression() {
        method if method == CompressionMethod::STORE => ZipMethod::Stored,
        method if method == CompressionMethod::DEFLATE => ZipMethod::Deflate,
        method if method == CompressionMethod::ZSTD => ZipMethod::Zstd,
        _ => return Err("the member is compressed by a method other than deflate or zstd".into()),
    };
    let start = entry.data_start().ok_or_else(|| damaged(&"it has no data"))?;
    let data = start..start.saturating_add(entry.compressed_size());
    Ok(ZipEntry { data, method, crc32: entry.crc32() })
}

pub fn open(file: File, entry: &ZipEntry, size: u64) -> io::Result<Box<dyn Read + Send>> {
    let data = FileSlice::new(file, entry.data.clone());
    let bytes: Box<dyn Read + Send> = match entry.method {
        ZipMethod::Stored => Box::new(data),
        ZipMethod::Deflate => {
            let buffered = BufReader::with_capacity(data.length().min(64 << 10) as usize, data);
            Box::new(Explaining(DeflateDecoder::new(buffered)))
        }
        ZipMethod::Zstd => Compression::Zstd.decoder(data)?,
    };
    Ok(Box::new(Checked { bytes: CrcReader::new(bytes), left: size, crc32: entry.crc32 }))
}

/// Holds a member to the size and the checksum that the directory states.
struct Checked {
    bytes: CrcReader<Box<dyn Read + Send>>,
    left: u64,
    crc32: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let damaged =
            |part| io::Error::other(format!("the member is damaged (its {part} is wrong)"));
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| damaged("size"))?;
        if count == 0 && !buffer.is_empty() && self.left > 0 {
            return Err(damaged("size"));
        }
        if self.left == 0 && self.bytes.crc().sum() != self.crc32 {
            return Err(damaged("checksum"));
        }
        Ok(count)
    }
}
