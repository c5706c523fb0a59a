//! Gzip and Zstandard streams, and the limit on how far compressed data may expand.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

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

pub fn unsupported(method: &str) -> io::Error {
    let cause = format!("it is compressed with {method}, which is not supported; unpack it first");
    io::Error::new(io::ErrorKind::Unsupported, cause)
}

/// Words a decoder's error for a person.
pub fn explained(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => truncated(),
        _ if error.raw_os_error().is_some() => error,
        // The library tells this error from the others only by its text.
        _ if error.to_string().contains("too much memory") => {
            unsupported("a zstd window of over 128 MiB")
        }
        _ => io::Error::other(format!("the data is damaged ({error})")),
    }
}

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
    Unsupported(&'static str),
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1F, 0x8B, ..] => Self::Gzip,
            // A parallel writer starts with a frame that is to be skipped.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Self::Zstd,
            [0xFD, b'7', b'z', b'X', ..] => Self::Unsupported("xz"),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Unsupported("bzip2"),
            [0x04, 0x22, 0x4D, 0x18, ..] => Self::Unsupported("lz4"),
            [b'7', b'z', 0xBC, 0xAF, ..] => Self::Unsupported("7-Zip"),
            [b'R', b'a', b'r', b'!', 0x1A, ..] => Self::Unsupported("RAR"),
            _ => return None,
        })
    }

    /// A decoder that fails once its output passes `limit()`.
    pub fn decoder(
        self,
        bytes: impl Read + Send + 'static,
        limit: impl Fn() -> u64 + Send,
    ) -> io::Result<impl Read + Send> {
        let bytes = BufReader::with_capacity(64 << 10, bytes);
        let decoder: Box<dyn Read + Send> = match self {
            Self::Gzip => Box::new(PaddedGzip(Some(GzDecoder::new(bytes)))),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(bytes)?),
            Self::Unsupported(method) => return Err(unsupported(method)),
        };
        Ok(Limited { decoder, limit, expanded: 0 })
    }
}

/// Any number of gzip members. Zeros may follow each, as from a writer that fills whole blocks.
struct PaddedGzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for PaddedGzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                _ if rest.is_empty() => self.0 = None,
                0 => self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner())),
                zeros => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

struct Limited<F> {
    decoder: Box<dyn Read + Send>,
    limit: F,
    expanded: u64,
}

impl<F: Fn() -> u64> Read for Limited<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(explained)?;
        self.expanded += count as u64;
        if self.expanded > (self.limit)() {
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
        let length = bytes.len() as u64;
        let mut decoder =
            Compression::Zstd.decoder(io::Cursor::new(bytes), || expansion_limit(length)).unwrap();
        let mut buffer = vec![0; 1 << 20];
        let mut total = 0;
        let error = loop {
            match decoder.read(&mut buffer) {
                Ok(0) => panic!("all {total} bytes were read"),
                Ok(count) => total += count as u64,
                Err(error) => break error,
            }
        };
        assert!((FREE_EXPANSION..=expansion_limit(length)).contains(&total), "{total}");
        assert!(error.to_string().contains("expands past"));
    }
}
