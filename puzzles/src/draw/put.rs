//! Appends text and numbers to a picture. `write!` takes several times as long, and is most of
//! what a picture would cost.

use crate::spec::draw::Text;

/// Appends each of its arguments to a `Vec<u8>`.
macro_rules! put {
    ($out:expr, $($piece:expr),+) => {{
        let out: &mut Vec<u8> = $out;
        $($crate::draw::put::Piece::put($piece, out);)+
    }};
}

pub(super) trait Piece {
    fn put(self, out: &mut Vec<u8>);
}

impl Piece for &str {
    #[inline(always)]
    fn put(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Piece for Text {
    /// A copy of fixed size needs no call.
    #[inline(always)]
    fn put(self, out: &mut Vec<u8>) {
        let end = out.len() + self.len();
        out.extend_from_slice(&self.bytes());
        out.truncate(end);
    }
}

impl Piece for usize {
    #[inline(always)]
    fn put(self, out: &mut Vec<u8>) {
        Text::number(self as u32).put(out);
    }
}

impl Piece for f64 {
    /// With one decimal.
    #[inline]
    fn put(self, out: &mut Vec<u8>) {
        if self < 0.0 {
            out.push(b'-');
        }
        let tenths = (self.abs() * 10.0 + 0.5) as usize;
        (tenths / 10).put(out);
        out.extend_from_slice(&[b'.', b'0' + (tenths % 10) as u8]);
    }
}

pub(super) fn into_string(out: Vec<u8>) -> String {
    String::from_utf8(out).expect("every piece is UTF-8")
}
