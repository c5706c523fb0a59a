//! The items that have been found, and the answers that were noted for their boards.

use super::item::Item;
use crate::registry::batch::NotedAnswer;
use std::collections::VecDeque;

/// A list of answers comes after its boards, so boards of this much weight are held back for one.
const REACH: usize = 1 << 20;
/// What an item with no boards counts for, so that they too are held in bounded numbers.
const LEAST_WEIGHT: usize = 16;

#[derive(Default)]
pub(super) struct Output {
    pub(super) wants_answers: bool,
    /// Whether no more items will come.
    pub(super) is_closed: bool,
    /// Each with its weight, if answers are wanted.
    items: VecDeque<(Item, usize)>,
    weight: usize,
    /// For the instances from `first_held` on. Those that two notes disagree on have an empty one.
    answers: VecDeque<Option<NotedAnswer>>,
    first_held: u64,
    /// The first instance after the last list, after the last answer, and after the last title.
    unlisted: u64,
    unanswered: u64,
    pub(super) after_title: u64,
}

impl Output {
    pub(super) fn push(&mut self, item: Item) {
        let weight = match &item {
            _ if !self.wants_answers => 0,
            Item::Boards(batch) => batch.weight(),
            _ => LEAST_WEIGHT,
        };
        self.weight += weight;
        self.items.push_back((item, weight));
    }

    /// The next item, once no note can add to it.
    pub(super) fn pop(&mut self) -> Option<Item> {
        let (_, weight) = self.items.front()?;
        if self.wants_answers && !self.is_closed && self.weight - weight < REACH {
            return None;
        }
        self.weight -= weight;
        let (mut item, _) = self.items.pop_front()?;
        let end = match &item {
            Item::Boards(batch) => batch.first_index + batch.len() as u64,
            Item::Invalid { index, .. } => index + 1,
            _ => self.first_held,
        };
        let count = self.answers.len().min((end - self.first_held) as usize);
        let answers = self.answers.drain(..count);
        if let Item::Boards(batch) = &mut item {
            batch.noted_answers = answers.collect();
        }
        self.first_held = end;
        Some(item)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(super) fn has_answer(&self, index: u64) -> bool {
        index < self.unanswered
    }

    /// Gives an instance the answer on `line`. Returns the cause if that cannot be done.
    pub(super) fn note(&mut self, index: u64, answer: &str) -> Result<(), String> {
        let place = index.checked_sub(self.first_held).ok_or_else(out_of_reach)? as usize;
        self.unanswered = self.unanswered.max(index + 1);
        if self.answers.len() <= place {
            self.answers.resize(place + 1, None);
        }
        let Some(noted) = &mut self.answers[place] else {
            self.answers[place] = Some(answer.into());
            return Ok(());
        };
        if noted.lines().zip(answer.lines()).all(|(earlier, later)| earlier == later) {
            // It may add a route.
            if !noted.is_empty() && noted.len() < answer.len() {
                *noted = answer.into();
            }
            return Ok(());
        }
        let [earlier, later] = [noted.as_str(), answer].map(str::escape_debug);
        let cause = format!("two answers for one board disagree: `{earlier}` and `{later}`");
        noted.clear();
        Err(cause)
    }

    /// Gives an answer each to the last of `instances`, all of which have been pushed if there are
    /// several answers. They must be all since the last list, the last answer or the last title.
    pub(super) fn note_list(
        &mut self,
        instances: u64,
        answers: &[NotedAnswer],
    ) -> Result<(), String> {
        let count = answers.len() as u64;
        let starts = [self.unanswered, self.unlisted, self.after_title, instances - 1]
            .map(|start| instances.saturating_sub(start));
        let expected = if starts[0] > 0 { &starts[..3] } else { &starts[1..] };
        self.unlisted = instances;
        if !expected.contains(&count) {
            self.unanswered = instances;
            let boards = expected[0].max(1);
            return Err(format!(
                "the answers here number {count}, but the boards above them {boards}"
            ));
        }
        let first = instances - count;
        if count > 1 && self.weight_after(first) >= REACH {
            return Err(out_of_reach());
        }
        let outcomes = (first..).zip(answers).map(|(index, answer)| self.note(index, answer));
        outcomes.fold(Ok(()), Result::and)
    }

    /// The weight of all that is held after this instance, or at least [`REACH`] if it is not held.
    fn weight_after(&self, index: u64) -> usize {
        let mut total = 0;
        for (item, weight) in self.items.iter().rev() {
            match item {
                Item::Boards(batch) if batch.first_index <= index => {
                    return total + batch.weight_from((index + 1 - batch.first_index) as usize);
                }
                Item::Invalid { index: own, .. } if *own <= index => break,
                _ => total += weight,
            }
        }
        total
    }
}

fn out_of_reach() -> String {
    "a list of answers may cover boards of about a million cells in all, and this one is past that limit; put it in an answer file".into()
}
