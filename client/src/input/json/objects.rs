//! Cuts a stream of JSON into its objects, without holding more than one in memory.

use std::io::{self, BufRead, Read};

const LONGEST_OBJECT: usize = 48 << 20;
/// The most white space in a row, in bytes.
const LONGEST_GAP: usize = 4 << 20;

/// An object's text, or what stands in its place, and the line on which it starts.
pub struct Object {
    pub line: u64,
    pub text: Result<Vec<u8>, String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Unknown,
    /// One object a line. A garbled line costs only itself.
    Lines,
    /// Objects that span lines, alone or in an array.
    Document,
    Ended,
}

/// Whether a line is a comment or a Markdown fence, as people leave them around JSON.
pub fn is_packaging(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let is_comment = matches!(line, [b'#', b' ', next, ..] if !b"#.RBO".contains(next));
    is_comment || line.starts_with(b"//") || line.starts_with(b"```")
}

pub struct Objects<R> {
    source: R,
    layout: Layout,
    /// The start of a document, read while its layout was unknown.
    unread: io::Cursor<Vec<u8>>,
    /// The line of the next byte.
    line: u64,
    open_arrays: usize,
}

impl<R: BufRead> Objects<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            layout: Layout::Unknown,
            unread: io::Cursor::default(),
            line: 1,
            open_arrays: 0,
        }
    }

    pub fn is_one_a_line(&self) -> bool {
        self.layout == Layout::Lines
    }

    pub fn source(&self) -> &R {
        &self.source
    }

    fn next_line(&mut self) -> Result<Option<Object>, String> {
        let mut text = Vec::new();
        let mut gap = 0;
        while text.trim_ascii().is_empty() || is_packaging(&text) {
            gap += text.len();
            check_gap(gap)?;
            if self.layout == Layout::Unknown && self.starts_array()? {
                self.layout = Layout::Document;
                return self.next_in_document();
            }
            text.clear();
            let mut source = (&mut self.source).take(LONGEST_OBJECT as u64);
            match source.read_until(b'\n', &mut text).map_err(unreadable)? {
                0 => return Ok(None),
                LONGEST_OBJECT => return Err(too_long("line")),
                _ => self.line += 1,
            }
        }
        if self.layout == Layout::Unknown && self.starts_document(&text)? {
            self.layout = Layout::Document;
            self.line -= 1;
            self.unread = io::Cursor::new(text);
            return self.next_in_document();
        }
        self.layout = Layout::Lines;
        Ok(Some(Object { line: self.line - 1, text: Ok(text) }))
    }

    /// Whether the first line opens an array, or an object that goes on in the next line.
    fn starts_document(&mut self, line: &[u8]) -> Result<bool, String> {
        Ok(match line.trim_ascii() {
            [b'{'] => true,
            [b'{', .., b',' | b'{' | b'['] => {
                matches!(self.source.fill_buf().map_err(unreadable)?, [b' ' | b'\t' | b'"', ..])
            }
            _ => false,
        })
    }

    /// An array may be one line of any length, so it is told by its first bytes.
    fn starts_array(&mut self) -> Result<bool, String> {
        let start = self.source.fill_buf().map_err(unreadable)?.trim_ascii_start();
        let first_item = start.strip_prefix(b"[").map(<[u8]>::trim_ascii_start);
        Ok(matches!(first_item, Some([] | [b'{', ..])))
    }

    fn peek(&mut self) -> Result<Option<u8>, String> {
        match self.unread.fill_buf().map_err(unreadable)?.first() {
            Some(&byte) => Ok(Some(byte)),
            None => Ok(self.source.fill_buf().map_err(unreadable)?.first().copied()),
        }
    }

    /// Moves past `byte`, which [`Self::peek`] gave.
    fn advance(&mut self, byte: u8) {
        if (self.unread.position() as usize) < self.unread.get_ref().len() {
            self.unread.consume(1);
        } else {
            self.source.consume(1);
        }
        self.line += u64::from(byte == b'\n');
    }

    fn next_in_document(&mut self) -> Result<Option<Object>, String> {
        let mut gap = 0;
        while let Some(byte) = self.peek()? {
            match byte {
                b'[' if self.open_arrays == 0 => self.open_arrays = 1,
                b']' if self.open_arrays > 0 => self.open_arrays = 0,
                b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
                b'`' | b'/' | b'#' => {
                    let line = self.line;
                    let text = self.take_line()?;
                    if is_packaging(&text) {
                        continue;
                    }
                    return Ok(Some(Object { line, text: Ok(text) }));
                }
                _ => return self.take_value().map(Some),
            }
            self.advance(byte);
            gap += 1;
            check_gap(gap)?;
        }
        if self.open_arrays > 0 { Err("the array is never closed".into()) } else { Ok(None) }
    }

    /// Takes the rest of the line, without its end.
    fn take_line(&mut self) -> Result<Vec<u8>, String> {
        let mut text = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| byte != b'\n') {
            if text.len() == LONGEST_OBJECT {
                return Err(too_long("line"));
            }
            self.advance(byte);
            text.push(byte);
        }
        Ok(text)
    }

    /// Takes text up to where its brackets balance. Whether it is valid is for the parser to say.
    fn take_value(&mut self) -> Result<Object, String> {
        let line = self.line;
        let mut text = Vec::new();
        let mut depth = 0_usize;
        let mut is_in_string = false;
        let mut is_escaped = false;
        while let Some(byte) = self.peek()? {
            if depth == 0 && !is_in_string && !text.is_empty() && b",]{\n".contains(&byte) {
                break;
            }
            if text.len() == LONGEST_OBJECT {
                return Err(too_long("object"));
            }
            self.advance(byte);
            text.push(byte);
            match byte {
                // No string spans lines, so a lost quote spoils only one.
                b'\n' => is_in_string = false,
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = is_in_string,
                b'"' => is_in_string = !is_in_string,
                b'{' | b'[' if !is_in_string => depth += 1,
                b'}' | b']' if !is_in_string && depth <= 1 => break,
                b'}' | b']' if !is_in_string => depth -= 1,
                _ => {}
            }
        }
        Ok(Object { line, text: Ok(text) })
    }

    fn try_next(&mut self) -> Result<Option<Object>, String> {
        match self.layout {
            Layout::Unknown | Layout::Lines => self.next_line(),
            Layout::Document => self.next_in_document(),
            Layout::Ended => Ok(None),
        }
    }
}

impl<R: BufRead> Iterator for Objects<R> {
    type Item = Object;

    fn next(&mut self) -> Option<Object> {
        self.try_next().unwrap_or_else(|cause| {
            self.layout = Layout::Ended;
            let line = self.line;
            Some(Object {
                line,
                text: Err(format!("{cause}; nothing was read from line {line} on")),
            })
        })
    }
}

fn check_gap(gap: usize) -> Result<(), String> {
    if gap > LONGEST_GAP {
        return Err(format!("more than {} MiB of blank lines", LONGEST_GAP >> 20));
    }
    Ok(())
}

fn too_long(what: &str) -> String {
    format!("the {what} is longer than {} MiB", LONGEST_OBJECT >> 20)
}

fn unreadable(error: io::Error) -> String {
    format!("cannot read: {error}")
}
