//! Gzip and Zstandard streams, and the limit on how far compressed data may expand.

use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Take};

pub const EXPANDS_TOO_FAR: &str = "it expands past the limit of 1 GiB plus 200 times the \
                                   compressed size; if it is meant to, unpack it first";

/// The most that `compressed` bytes may expand to.
pub fn expansion_limit(compressed: u64) -> u64 {
    compressed.saturating_mul(200).saturating_add(1 << 30)
}

pub fn truncated() -> io::Error {
    io::Error::new(ErrorKind::UnexpectedEof, "the data ends early: the file is truncated")
}

pub fn unsupported(method: &str) -> io::Error {
    let cause = format!("it is compressed with {method}, which is not supported; unpack it first");
    io::Error::new(ErrorKind::Unsupported, cause)
}

/// Words a decoder's error for a person.
pub fn explained(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => truncated(),
        kind if kind == ErrorKind::WouldBlock || error.raw_os_error().is_some() => error,
        // The library tells this error from the others only by its text.
        _ if error.to_string().contains("too much memory") => {
            unsupported("a zstd window of over 128 MiB")
        }
        _ => io::Error::new(ErrorKind::InvalidData, format!("the data is damaged ({error})")),
    }
}

/// Whether the bytes that start with `head` are compressed. A method that we lack is an error.
pub fn is_compressed(head: &[u8]) -> io::Result<bool> {
    match head {
        [0x1F, 0x8B, ..] => Ok(true),
        // A parallel writer of zstd starts with a frame that is to be skipped.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Ok(true),
        [0xFD, b'7', b'z', b'X', ..] => Err(unsupported("xz")),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Err(unsupported("bzip2")),
        [b'7', b'z', 0xBC, 0xAF, ..] => Err(unsupported("7-Zip")),
        [b'R', b'a', b'r', b'!', 0x1A, ..] => Err(unsupported("RAR")),
        [b'E', b'G', b'G', b'A', 0, ..] | [b'A', b'L', b'Z', 1, ..] => Err(unsupported("ALZip")),
        _ => Ok(false),
    }
}

/// A decoder that fails once its output passes the expansion limit by `allowance`.
pub fn decoder<R: Read>(bytes: R, allowance: u64) -> io::Result<impl Read + use<R>> {
    let mut bytes = BufReader::with_capacity(64 << 10, bytes).take(u64::MAX);
    let codec = match bytes.fill_buf()? {
        [0x1F, ..] => Codec::Gzip(Some(GzDecoder::new(bytes).into())),
        _ => Codec::Zstd(zstd::Decoder::with_buffer(bytes)?),
    };
    Ok(Decoder { codec, expanded: 0, allowance })
}

struct Decoder<R> {
    /// What is missing from the limit of its `Take` is the count of the compressed bytes so far.
    codec: Codec<Take<BufReader<R>>>,
    expanded: u64,
    allowance: u64,
}

enum Codec<R> {
    /// The current member, of any number.
    Gzip(Option<Box<GzDecoder<R>>>),
    Zstd(zstd::Decoder<'static, R>),
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, left) = match &mut self.codec {
            Codec::Zstd(zstd) => (zstd.read(buffer), zstd.get_ref().limit()),
            Codec::Gzip(gzip) => {
                (read_gzip(gzip, buffer), gzip.as_ref().map_or(0, |gzip| gzip.get_ref().limit()))
            }
        };
        let count = count.map_err(explained)?;
        self.expanded += count as u64;
        if self.expanded.saturating_sub(self.allowance) > expansion_limit(u64::MAX - left) {
            return Err(io::Error::new(ErrorKind::FileTooLarge, EXPANDS_TOO_FAR));
        }
        Ok(count)
    }
}

/// Zeros may follow each member, as from a writer that fills whole blocks.
fn read_gzip(gzip: &mut Option<Box<GzDecoder<impl BufRead>>>, out: &mut [u8]) -> io::Result<usize> {
    while let Some(member) = gzip {
        let count = member.read(out)?;
        if count > 0 || out.is_empty() {
            return Ok(count);
        }
        match member.get_mut().fill_buf()?.first() {
            None => *gzip = None,
            Some(0) => member.get_mut().consume(1),
            Some(_) => *gzip = gzip.take().map(|ended| GzDecoder::new(ended.into_inner()).into()),
        }
    }
    Ok(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_is_cut_off_just_past_its_limit() {
        let frame = zstd::encode_all(&vec![b' '; 16 << 20][..], 1).unwrap();
        let bytes = frame.repeat(100);
        let length = bytes.len() as u64;
        let mut decoder = decoder(io::Cursor::new(bytes), 0).unwrap();
        let mut buffer = vec![0; 1 << 20];
        let mut total = 0;
        let error = loop {
            match decoder.read(&mut buffer) {
                Ok(0) => panic!("all {total} bytes were read"),
                Ok(count) => total += count as u64,
                Err(error) => break error,
            }
        };
        assert!((expansion_limit(0)..=expansion_limit(length)).contains(&total), "{total}");
        assert!(error.to_string().contains("expands past"));
    }
}
