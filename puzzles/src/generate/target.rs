//! What a board can be aimed at.

use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Property;
use crate::spec::mistakes::RuleMistake;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) type Test<P> = dyn Fn(&P, Option<u32>) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) enum Target<P: Listed> {
    Any,
    Unsolvable,
    /// The fewest moves are in this range, whatever the judge's cap.
    Steps(RangeInclusive<u32>),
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

    /// The targets that boards are aimed at in turn. The more important ones are listed repeatedly.
    pub(crate) fn rotation(judge: Judge) -> Vec<Self> {
        Self::listed(judge, usize::MAX)
    }

    /// The same with no target repeated.
    pub(crate) fn each_once(judge: Judge) -> Vec<Self> {
        Self::listed(judge, 1)
    }

    fn listed(judge: Judge, most_turns: usize) -> Vec<Self> {
        let variant = judge.variant::<P>();
        let mut targets = vec![Self::Any, Self::Long];
        if P::may_be_unsolvable(variant) {
            targets.push(Self::Unsolvable);
        }
        for mistake in P::rule_mistakes(variant) {
            let turns = mistake.turns.min(most_turns);
            targets.extend(std::iter::repeat_n(Self::Exposes(mistake.into()), turns));
        }
        for &property in P::PROPERTIES {
            targets.extend(std::iter::repeat_n(Self::has(property), most_turns.min(2)));
        }
        let around_cap = judge.dialect.cap.into_iter().flat_map(|cap| [cap, cap + 1, cap - 1]);
        targets.extend(around_cap.map(|steps| Self::Steps(steps..=steps)));
        targets
    }
}
