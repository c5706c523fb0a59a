//! Guesses which puzzle a text is really of.

use super::Item;
use super::reader::Reader;
use crate::registry::judge::Judge;

/// Advice for a text that `failed` cannot read. If `head` is not the whole text, its last
/// instance may be cut short.
pub(super) fn other_puzzle(failed: Judge, head: &[u8], is_whole: bool) -> Option<String> {
    if head.contains(&0) {
        return None;
    }
    // Each judge that reads the text, and whether it would have written that case count, or none.
    let reading = |judge: Judge| {
        let mut reader = Reader::new(judge, head).without_hints();
        let mut items = reader.by_ref().filter(|item| !matches!(item, Item::Notice(_)));
        let is_read = matches!(items.next(), Some(Item::Boards(_)))
            && (!is_whole || items.all(|item| matches!(item, Item::Boards(_))));
        is_read.then(|| (judge, reader.has_count() == judge.most_cases().is_some()))
    };
    let others = Judge::all().filter(|&judge| judge != failed);
    let (judge, _) = others.filter_map(reading).min_by_key(|&(_, is_its_own)| !is_its_own)?;
    let name = if judge.is_default() { judge.puzzle() } else { judge.name() };
    Some(format!(" (the input reads as `{name}`: is that the puzzle you meant?)"))
}
