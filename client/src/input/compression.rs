//! Gzip and Zstandard streams, and the limit on how far compressed data may expand.

use flate2::bufread::MultiGzDecoder;
use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";
const BUFFER_BYTES: usize = 64 << 10;
/// Compressed data may expand to this size, and beyond it by [`LARGEST_RATIO`] times its own.
const FREE_EXPANSION: u64 = 1 << 30;
const LARGEST_RATIO: u64 = 200;

/// The most that `compressed` bytes may expand to.
pub fn expansion_limit(compressed: u64) -> u64 {
    compressed.saturating_mul(LARGEST_RATIO).saturating_add(FREE_EXPANSION)
}

pub fn expands_too_far() -> io::Error {
    io::Error::other(format!(
        "it expands past the limit of {} GiB plus {LARGEST_RATIO} times the compressed size; \
         if it is meant to, unpack it first",
        FREE_EXPANSION >> 30
    ))
}

pub fn truncated() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "the data ends early: the file is truncated")
}

/// Words a decoder's error for a person. Errors of the system, and our own, pass as they are.
pub fn explained(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => truncated(),
        _ if error.raw_os_error().is_some() => error,
        _ => io::Error::other(format!("the compressed data is damaged ({error})")),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        // A parallel Zstandard writer starts with a frame that is to be skipped.
        let is_skippable_frame = matches!(head, [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..]);
        if head.starts_with(GZIP_MAGIC) {
            Some(Self::Gzip)
        } else if head.starts_with(ZSTD_MAGIC) || is_skippable_frame {
            Some(Self::Zstd)
        } else {
            None
        }
    }

    /// Whether `head` is too short to tell.
    pub fn needs_more(head: &[u8]) -> bool {
        [GZIP_MAGIC, ZSTD_MAGIC]
            .iter()
            .any(|magic| head.len() < magic.len() && magic.starts_with(head))
    }

    pub fn decoder(self, bytes: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
        let bytes = BufReader::with_capacity(BUFFER_BYTES, bytes);
        Ok(match self {
            Self::Gzip => Box::new(Explaining(MultiGzDecoder::new(bytes))),
            Self::Zstd => Box::new(Explaining(zstd::Decoder::with_buffer(bytes)?)),
        })
    }

    /// A decoder that fails once its output passes the [`expansion_limit`] of its input so far.
    pub fn limited_decoder(
        self,
        bytes: impl Read + Send + 'static,
    ) -> io::Result<impl Read + Send + 'static> {
        let compressed = Arc::new(AtomicU64::new(0));
        let decoder = self.decoder(Counting(bytes, compressed.clone()))?;
        Ok(Limited { decoder, compressed, expanded: 0 })
    }
}

pub struct Explaining<R>(pub R);

impl<R: Read> Read for Explaining<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(explained)
    }
}

struct Counting<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counting<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

struct Limited {
    decoder: Box<dyn Read + Send>,
    compressed: Arc<AtomicU64>,
    expanded: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.expanded += count as u64;
        if self.expanded > expansion_limit(self.compressed.load(Ordering::Relaxed)) {
            return Err(expands_too_far());
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_cut_off_just_past_its_limit() {
        let frame = zstd::encode_all(&vec![b' '; 16 << 20][..], 1).unwrap();
        let bytes = frame.repeat(100);
        let limit = expansion_limit(bytes.len() as u64);
        let mut decoder = Compression::Zstd.limited_decoder(io::Cursor::new(bytes)).unwrap();
        let mut buffer = vec![0; 1 << 20];
        let mut total = 0;
        let error = loop {
            match decoder.read(&mut buffer) {
                Ok(0) => panic!("all {total} bytes were read"),
                Ok(count) => total += count as u64,
                Err(error) => break error,
            }
        };
        assert!((FREE_EXPANSION..=limit).contains(&total), "{total}");
        assert!(error.to_string().contains("expands past"));
    }
}
