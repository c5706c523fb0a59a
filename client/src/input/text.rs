//! Text as people and programs write it.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

const LARGEST_FILE: u64 = 256 << 20;

/// Reads UTF-16 as UTF-8, and drops a byte-order mark.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    let length = decoded(source).take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if length as u64 > LARGEST_FILE {
        let cause = format!("the file is past the limit of {} MiB", LARGEST_FILE >> 20);
        return Err(io::Error::other(cause));
    }
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}
