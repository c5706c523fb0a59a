//! The one place where bytes become text.

use encoding_rs::{EUC_KR, Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

/// What word processors and East Asian keyboards put for `-`.
pub(crate) const MINUS_SIGNS: [char; 7] =
    ['\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{2014}', '\u{2212}', '\u{FF0D}'];

/// The text of `bytes`, in the encoding that their byte-order mark names. Without one, it is the
/// first that fits of UTF-8 and the Korean and Western encodings of Windows.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding.decode_with_bom_removal(bytes).0;
    }
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        // A cut through the last character does not make it another encoding.
        Err(error) if error.error_len().is_none() => UTF_8.decode_without_bom_handling(bytes).0,
        Err(_) => EUC_KR
            .decode_without_bom_handling_and_without_replacement(bytes)
            .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0),
    }
}

/// The bytes of `source` without a byte-order mark, and as UTF-8 if the mark names UTF-16.
pub fn utf8_reader(source: impl Read) -> impl Read {
    let source = WholeMark { source, bytes_read: 0 };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Waits through a pipe's pause in the first three bytes, which the decoder would lose on an error.
struct WholeMark<R> {
    source: R,
    bytes_read: usize,
}

impl<R: Read> Read for WholeMark<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.source.read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock && self.bytes_read < 3 => {
                self.source.read(buffer)?
            }
            outcome => outcome?,
        };
        self.bytes_read = self.bytes_read.saturating_add(count);
        Ok(count)
    }
}
