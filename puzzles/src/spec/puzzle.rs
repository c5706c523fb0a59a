//! What a puzzle must bring. Its board type implements each trait, one file apiece.

use super::dialect::Dialect;
use super::draw::Draw;
use super::generate::Generate;
use super::mistakes::Mistakes;
use super::pack::Pack;
use super::parse::Parse;
use super::rules::Rules;
use super::search::Search;

/// A whole puzzle.
pub(crate) trait Puzzle: Rules + Search + Parse + Pack + Generate + Mistakes + Draw {
    /// The bare name on the command line.
    const NAME: &'static str;
    /// The judges that pose this puzzle. The first is what the bare name means.
    const JUDGES: &'static [(Dialect, Self::Layout)];
}
