//! What a board can be aimed at.

use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Property;
use crate::spec::mistakes::RuleMistake;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A range of fewest moves.
pub(crate) type Steps = RangeInclusive<u32>;
pub(crate) type Test<P> = dyn Fn(&P, Option<u32>) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) enum Target<P: Listed> {
    Any,
    Unsolvable,
    /// The fewest moves are in this range, whatever the judge's cap.
    Steps(Steps),
    /// As many moves as the effort finds.
    Long,
    /// A program with this mistake gives a wrong answer.
    Exposes(Arc<RuleMistake<P>>),
    /// The board passes a test, which is given its fewest moves under no cap.
    Has(Arc<Test<P>>),
}

impl<P: Listed> Target<P> {
    pub(crate) fn has(property: Property<P>) -> Self {
        Self::Has(Arc::new(property))
    }

    /// The targets that boards are aimed at in turn. The more important ones are repeated, each up
    /// to `most_turns` times.
    pub(crate) fn rotation(judge: Judge, most_turns: usize) -> Vec<Self> {
        let mut targets = vec![Self::Any, Self::Long];
        targets.extend(judge.dialect.has_unsolvable.then_some(Self::Unsolvable));
        for mistake in P::rule_mistakes(judge.variant::<P>()) {
            let turns = mistake.turns.min(most_turns);
            targets.extend(std::iter::repeat_n(Self::Exposes(mistake), turns));
        }
        for &property in P::PROPERTIES {
            targets.extend(std::iter::repeat_n(Self::has(property), most_turns.min(2)));
        }
        let around_cap = judge.dialect.cap.into_iter().flat_map(|cap| [cap, cap + 1, cap - 1]);
        targets.extend(around_cap.map(|steps| Self::Steps(steps..=steps)));
        targets
    }
}
