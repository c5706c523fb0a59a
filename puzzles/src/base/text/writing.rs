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
