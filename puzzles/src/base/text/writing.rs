//! Numbers as a judge writes them.

/// Appends the numbers with `separator` between them.
#[inline]
pub(crate) fn write_numbers(
    out: &mut Vec<u8>,
    numbers: impl IntoIterator<Item = i64>,
    separator: u8,
    end: u8,
) {
    for number in numbers {
        match number {
            0..=9 => out.extend([b'0' + number as u8, separator]),
            10..=99 => out.extend([b'0' + number as u8 / 10, b'0' + number as u8 % 10, separator]),
            _ => {
                out.extend(itoa::Buffer::new().format(number).bytes());
                out.push(separator);
            }
        }
    }
    out.pop_if(|last| *last == separator);
    out.push(end);
}

/// Appends a line of numbers with single spaces.
#[inline]
pub(crate) fn write_line(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = i64>) {
    write_numbers(out, numbers, b' ', b'\n');
}

/// The same, and several times as fast, for lines of `width` numbers that each fit a byte.
#[inline(always)]
pub(crate) fn write_small_numbers(out: &mut Vec<u8>, numbers: &[u8], width: usize) {
    /// The digits and a space, and then their length.
    static TEXTS: [([u8; 4], usize); 256] = {
        let mut table = [([b' '; 4], 0); 256];
        let mut number = 0;
        while number < 256 {
            let length = 1 + (number > 9) as usize + (number > 99) as usize;
            let digits = [number / 100, number / 10 % 10, number % 10];
            let text = u32::from_le_bytes([digits[0] as u8, digits[1] as u8, digits[2] as u8, 0])
                | u32::from_le_bytes(*b"000 ");
            table[number] = ((text >> (8 * (3 - length))).to_le_bytes(), length + 1);
            number += 1;
        }
        table
    };
    let mut end = out.len();
    out.resize(end + 4 * numbers.len(), 0);
    let room = &mut out[..];
    for line in numbers.chunks_exact(width) {
        for &number in line {
            let (text, length) = TEXTS[usize::from(number)];
            room[end..end + 4].copy_from_slice(&text);
            end += length;
        }
        room[end - 1] = b'\n';
    }
    out.truncate(end);
}
