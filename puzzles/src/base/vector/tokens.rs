//! The tokeniser: it turns text into one byte for each number, symbol and line end.
//!
//! Separators leave no token, so every way of spacing a board gives the same tokens.

use crate::base::buffer::Buffer;

/// Tokens up to this are the number itself.
pub(crate) const LARGEST_NUMBER: u8 = 127;
pub(crate) const MINUS_ONE: u8 = 201;
/// Any other number. Its value is in [`TokenList::wide`].
pub(crate) const WIDE: u8 = 202;
pub(crate) const LINE_END: u8 = 203;
/// A byte that is not printable ASCII, or digits and dashes that form no number.
pub(crate) const ODD: u8 = 204;

/// The bytes that are tokenised at a time.
pub(crate) const BLOCK: usize = 64;
/// Before a newline, it says that the file itself has no line break there.
pub(crate) const UNNUMBERED: u8 = 0x1E;
const SYMBOL_BITS: u8 = 0xA0;
/// Each byte that leaves no token, at the index of its low four bits.
const SEPARATORS: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\0;,\r\x1E\0";

/// The token of a printable ASCII character. Upper and lower case are one, as are `[` and `{`.
pub(crate) const fn symbol(character: u8) -> u8 {
    character | SYMBOL_BITS
}

#[inline(always)]
pub(crate) fn is_number(token: u8) -> bool {
    token <= LARGEST_NUMBER || token == MINUS_ONE || token == WIDE
}

/// Tokens, and what they alone do not tell.
#[derive(Debug, Default)]
pub(crate) struct TokenList {
    /// The first `count` are tokens, and the rest is room for more.
    pub(crate) store: Buffer<u8>,
    pub(crate) count: usize,
    /// The position and the value of each [`WIDE`] token. A value too long for `i64` saturates.
    pub(crate) wide: Vec<(usize, i64)>,
    /// Whether the text holds a control character or anything but ASCII, apart from tabs and CRLF.
    pub(crate) is_unusual: bool,
    /// Whether the system had no memory for a wide number, so that the tokens are wrong.
    pub(crate) lacks_memory: bool,
}

impl TokenList {
    /// The token of a run of digits and dashes, which will stand at `position`.
    #[inline(always)]
    fn word_token(&mut self, word: &[u8], position: usize) -> u8 {
        let digits = word.strip_prefix(b"-").unwrap_or(word);
        if digits.is_empty() || digits.contains(&b'-') {
            return ODD;
        }
        let append = |value: i64, digit: &u8| {
            value.saturating_mul(10).saturating_add(i64::from(digit - b'0'))
        };
        let size = digits.iter().fold(0, append);
        match if digits.len() < word.len() { -size } else { size } {
            -1 => MINUS_ONE,
            small if (0..=LARGEST_NUMBER.into()).contains(&small) => small as u8,
            value if self.wide.try_reserve(1).is_ok() => {
                self.wide.push((position, value));
                WIDE
            }
            _ => {
                self.lacks_memory = true;
                ODD
            }
        }
    }
}

#[inline(always)]
fn is_in_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; _];
        let mut byte = b'-';
        while byte <= b'9' {
            table[byte as usize] = byte == b'-' || byte.is_ascii_digit();
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// [`super::Vector::tokenise`], a byte at a time.
pub(super) fn tokenise_bytes(mut text: &[u8], list: &mut TokenList) {
    let mut count = list.count;
    loop {
        let (token, length) = match *text {
            [] => break,
            [b' ' | b'\t' | b',' | b';', ..] | [b'\r', b'\n', ..] => {
                text = &text[1..];
                continue;
            }
            [b'\r' | UNNUMBERED, ..] => {
                list.is_unusual = true;
                text = &text[1..];
                continue;
            }
            [b'\n', ..] => (LINE_END, 1),
            [digit @ b'0'..=b'9', next, ..] if !is_in_word(next) => (digit - b'0', 1),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9', next, ..] if !is_in_word(next) => {
                ((tens - b'0') * 10 + (ones - b'0'), 2)
            }
            [first, ..] if is_in_word(first) => {
                let length = text.iter().take_while(|&&byte| is_in_word(byte)).count();
                (list.word_token(&text[..length], count), length)
            }
            [character @ 0x21..=0x7F, ..] => (symbol(character), 1),
            _ => {
                list.is_unusual = true;
                (ODD, 1)
            }
        };
        list.store[count] = token;
        count += 1;
        text = &text[length..];
    }
    list.count = count;
}

/// The operations on [`BLOCK`] bytes that the tokeniser is made of.
#[allow(dead_code, reason = "the portable kernels have no lanes")]
pub(super) trait Lanes: Copy {
    type Bytes: Copy;
    type Mask: Copy;

    /// The first [`BLOCK`] bytes.
    fn load(self, bytes: &[u8]) -> Self::Bytes;
    fn splat(self, byte: u8) -> Self::Bytes;
    /// The entry for each byte's low four bits. A byte over 127 may give 0 instead.
    fn look_up(self, table: [u8; 16], bytes: Self::Bytes) -> Self::Bytes;
    fn saturating_add(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn or(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes;
    fn is_equal(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask;
    /// Compares the bytes as signed numbers.
    fn is_less(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask;
    fn select(self, mask: Self::Mask, if_set: Self::Bytes, if_clear: Self::Bytes) -> Self::Bytes;
    fn either(self, left: Self::Mask, right: Self::Mask) -> Self::Mask;
    fn bits(self, mask: Self::Mask) -> u64;
    /// Moves the bytes whose bits are set to the front of `out`.
    fn compress(self, bytes: Self::Bytes, keep: u64, out: &mut [u8; BLOCK]);

    /// A bit for each of the first [`BLOCK`] bytes that equals `byte`.
    #[inline(always)]
    fn find(self, bytes: &[u8], byte: u8) -> u64 {
        self.bits(self.is_equal(self.load(bytes), self.splat(byte)))
    }

    /// The bytes that are digits or dashes.
    #[inline(always)]
    fn is_in_word(self, bytes: Self::Bytes) -> Self::Mask {
        self.is_equal(bytes, self.look_up(*b"0123456789\0\0\0-\0\0", bytes))
    }
}

/// A block, with the two bytes before it and the one after it.
type Surroundings = [u8; 2 + BLOCK + 1];

/// After this many blocks of only shorter numbers, the tokeniser parses one digit fewer for each.
const RUN: usize = 32;

/// How far [`tokenise_blocks`] has come.
struct Progress {
    /// The offset of the next block.
    at: usize,
    /// A bit for each byte of the last block that is in a word, and for each that ends a token.
    words: u64,
    kept: u64,
    /// The same for the bytes whose tokens need a closer look.
    rare: u64,
    /// The most digits that are added up. Each costs time, and most files have short numbers.
    digits: u32,
}

/// [`super::Vector::tokenise`], a block at a time.
#[inline(always)]
#[allow(dead_code, reason = "the portable kernels have no lanes")]
pub(super) fn tokenise_blocks<L: Lanes>(lanes: L, text: &[u8], list: &mut TokenList) {
    let mut progress = Progress { at: 0, words: 0, kept: 0, rare: 0, digits: 3 };
    while let at = progress.at
        && at < text.len()
    {
        // The first and last blocks are read as if spaces surrounded the text.
        let mut padded: Surroundings;
        let mut rest = text.get(at.wrapping_sub(2)..).unwrap_or_default();
        if rest.len() < size_of::<Surroundings>() {
            let present = &text[at.saturating_sub(2)..text.len().min(at + BLOCK + 1)];
            padded = [b' '; _];
            padded[2 - at.min(2)..][..present.len()].copy_from_slice(present);
            rest = &padded;
        }
        progress = match progress.digits {
            1 => tokenise_run::<L, 1>(lanes, rest, progress, list),
            2 => tokenise_run::<L, 2>(lanes, rest, progress, list),
            _ => tokenise_run::<L, 3>(lanes, rest, progress, list),
        };
        settle(text, progress.at - BLOCK, progress.rare, progress.kept, list);
    }
}

/// Tokenises blocks until one has rare bytes or, if fewer digits might do, [`RUN`] are done. It calls
/// nothing, so that its constants stay in registers.
#[inline(always)]
fn tokenise_run<L: Lanes, const DIGITS: u32>(
    lanes: L,
    text: &[u8],
    Progress { at, mut words, .. }: Progress,
    list: &mut TokenList,
) -> Progress {
    let most = if DIGITS > 1 { size_of::<Surroundings>() + (RUN - 1) * BLOCK } else { usize::MAX };
    let text = &text[..text.len().min(most)];
    let (mut rest, mut room) = (text, &mut list.store[list.count..]);
    let (room_before, mut kept, mut rare, mut too_long, mut all_longest) = (room.len(), 0, 0, 0, 0);
    while rare == 0
        && let Some(block) = rest.first_chunk::<{ size_of::<Surroundings>() }>()
    {
        let (here, earlier_words) = (lanes.load(&block[2..]), words);
        words = lanes.bits(lanes.is_in_word(here));
        let inside_words = words & (words >> 1 | u64::from(is_in_word(block[2 + BLOCK])) << 63);
        kept = !(inside_words | lanes.bits(lanes.is_equal(here, lanes.look_up(SEPARATORS, here))));
        let (found, doubtful) = token_at_each_byte::<L, DIGITS>(lanes, block);
        lanes.compress(found, kept, &mut room.as_chunks_mut().0[0]);
        (rest, room) = (&rest[BLOCK..], &mut room[kept.count_ones() as usize..]);

        let in_word_before = |bytes: u32| words << bytes | earlier_words >> (64 - bytes);
        let longest = (1..DIGITS).fold(words, |ends, bytes| ends & in_word_before(bytes));
        all_longest |= longest;
        too_long = longest & in_word_before(DIGITS);
        rare = (doubtful | too_long) & !inside_words;
        if rare != 0 {
            let is_return = lanes.find(&block[2..], b'\r') & lanes.find(&block[3..], b'\n');
            rare &= !(is_return | lanes.find(&block[2..], b'\t'));
        }
    }
    list.count += room_before - room.len();
    let taken = text.len() - rest.len();
    // A long word now and then, such as a header's, is cheaper to settle.
    let has_too_few = too_long != 0 && taken <= RUN / 4 * BLOCK;
    let has_too_many = DIGITS > 1 && all_longest == 0 && rare == 0;
    let digits = DIGITS + u32::from(has_too_few) - u32::from(has_too_many);
    Progress { at: at + taken, words, kept, rare, digits }
}

/// The token that would end at each byte, if no word were longer than `DIGITS`. With them comes a bit
/// for each that may be wrong: a word that is no small number, a control character, or not ASCII.
#[inline(always)]
fn token_at_each_byte<L: Lanes, const DIGITS: u32>(
    lanes: L,
    block: &Surroundings,
) -> (L::Bytes, u64) {
    // A dash is worth so many tens that "-1" adds up to its token. Every other word that is not a
    // small number adds up to more than the largest.
    const X: u8 = u8::MAX;
    const ONES: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, X, X, X, X, X, X];
    const TENS: [u8; 16] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, X, X, X, MINUS_ONE - 1, X, X];
    const HUNDREDS: [u8; 16] = [X, 100, X, X, X, X, X, X, X, X, X, X, X, X, X, X];
    let (zero, mut worth_before) = (lanes.splat(0), lanes.splat(0));
    for (table, offset) in [(HUNDREDS, 0), (TENS, 1)] {
        if offset + DIGITS as usize > 2 {
            let bytes = lanes.load(&block[offset..]);
            let sum = lanes.saturating_add(lanes.look_up(table, bytes), worth_before);
            worth_before = lanes.select(lanes.is_in_word(bytes), sum, zero);
        }
    }
    let here = lanes.load(&block[2..]);
    let number = lanes.saturating_add(lanes.look_up(ONES, here), worth_before);
    let (is_word, is_newline) = (lanes.is_in_word(here), lanes.is_equal(here, lanes.splat(b'\n')));
    let other =
        lanes.select(is_newline, lanes.splat(LINE_END), lanes.or(here, lanes.splat(SYMBOL_BITS)));
    let found = lanes.select(is_word, number, other);

    // As signed bytes, large numbers, control characters and non-ASCII are all below a space.
    let space = lanes.splat(b' ');
    let checked = lanes.select(is_word, lanes.or(number, space), here);
    let is_minus_one = lanes.is_equal(found, lanes.splat(MINUS_ONE));
    let is_right = if DIGITS > 1 { lanes.either(is_newline, is_minus_one) } else { is_newline };
    (found, lanes.bits(lanes.is_less(lanes.select(is_right, space, checked), space)))
}

/// Corrects the tokens of the `rare` bytes of the block at `at`, which are the last in the list.
#[inline(always)]
fn settle(text: &[u8], at: usize, mut rare: u64, keep: u64, list: &mut TokenList) {
    while rare != 0 {
        let lane = rare.trailing_zeros() as usize;
        let position = list.count - (keep >> lane).count_ones() as usize;
        let so_far = &text[..=at + lane];
        let length = so_far.iter().rev().take_while(|&&byte| is_in_word(byte)).count();
        if length > 0 {
            list.store[position] = list.word_token(&so_far[so_far.len() - length..], position);
        } else {
            list.is_unusual = true;
            if keep >> lane & 1 == 1 {
                list.store[position] = ODD;
            }
        }
        rare &= rare - 1;
    }
}
