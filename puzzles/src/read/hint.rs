//! Guesses which puzzle a text is really of.

use super::{Item, Reader};
use crate::Judge;

/// Advice for a text that `failed` cannot read. If `head` is not the whole text, its last
/// instance may be cut short.
pub(super) fn other_puzzle(failed: Judge, head: &[u8], is_whole: bool) -> Option<String> {
    let reads_it = |judge: &Judge| {
        let mut items = Reader::new(*judge, head)
            .without_hints()
            .filter(|item| !matches!(item, Item::Notice(_)));
        matches!(items.next(), Some(Item::Boards(_)))
            && (!is_whole || items.all(|item| matches!(item, Item::Boards(_))))
    };
    let judge = Judge::all().filter(|&judge| judge != failed).find(reads_it)?;
    let name = if judge.is_default() { judge.puzzle() } else { judge.name() };
    Some(format!(" (the input reads as `{name}`: is that the puzzle you meant?)"))
}
