//! The fewest moves to the goal from several states, by one search.
//!
//! The rules give only the moves out of a position. So a first pass lists every move that can be
//! reached, and a breadth-first search then runs over them backwards from the goal. Where a
//! resource is limited, it returns to a position only by a route that needs less of it (dominance).

use crate::base::budget::{Budget, Stop};
use crate::spec::rules::Rules;
use foldhash::HashMap;

/// A position from which no route is known.
const NONE: u32 = u32::MAX;

/// A move: twice the number of the position that it leaves, plus the resource that it uses.
type Arrival = u32;

/// The positions, numbered in the order in which they were found, and the moves between them.
struct Graph<P: Rules> {
    numbers: HashMap<P::State, u32>,
    positions: Vec<P::State>,
    /// Each move, after the position that it ends on.
    moves: Vec<(u32, Arrival)>,
}

impl<P: Rules> Graph<P> {
    /// The number of the state's position, and the resource that the state has used.
    fn add(&mut self, state: P::State, budget: &mut Budget) -> Result<(u32, u32), Stop> {
        let (position, used) = P::split_resource(state);
        if let Some(&number) = self.numbers.get(&position) {
            return Ok((number, used));
        }
        // A table that is half empty, its copy as it grows, the list, and the search's labels.
        budget.take::<(P::State, u64)>(5)?;
        self.numbers.try_reserve(1)?;
        self.positions.try_reserve(1)?;
        let number = self.positions.len() as u32;
        self.numbers.insert(position, number);
        self.positions.push(position);
        Ok((number, used))
    }

    /// Adds whatever can be reached from the positions so far, and returns the goals among it.
    fn explore(&mut self, board: &P, budget: &mut Budget) -> Result<Vec<u32>, Stop> {
        let mut goals = Vec::new();
        let mut from = 0;
        while let Some(&position) = self.positions.get(from as usize) {
            budget.spend(4 * P::MOVES.len())?;
            budget.take::<(u32, Arrival)>(P::MOVES.len())?;
            self.moves.try_reserve(P::MOVES.len())?;
            if board.is_goal(position) {
                goals.push(from);
            } else {
                for state in P::MOVES.iter().flat_map(|&(step, _)| board.play(position, step)) {
                    let (to, cost) = self.add(state, budget)?;
                    self.moves.push((to, 2 * from + cost));
                }
            }
            from += 1;
        }
        Ok(goals)
    }
}

/// For each of `starts`, the fewest moves to the goal, if it can be reached.
pub(super) fn to_goal<P: Rules>(
    board: &P,
    starts: &[P::State],
    budget: &mut Budget,
) -> Result<Vec<Option<u32>>, Stop> {
    let mut graph =
        Graph::<P> { numbers: HashMap::default(), positions: Vec::new(), moves: Vec::new() };
    let mut allowances = Vec::new();
    for &start in starts {
        let (position, used) = graph.add(start, budget)?;
        allowances.push((position as usize, board.resource_limit() - used));
    }
    let most = allowances.iter().map(|&(_, allowance)| allowance).max().unwrap_or(0);
    // Each label is a position, and the resource that its route to the goal needs.
    let mut level: Vec<_> = graph.explore(board, budget)?.into_iter().map(|at| (at, 0)).collect();
    let [needs, firsts, arrivals] = &mut <[Vec<u32>; 3]>::default();
    let least_need = budget.filled_buffer(needs, graph.positions.len(), NONE)?;
    // A counting sort puts the moves to one position side by side, from `firsts[position]` on.
    let firsts = budget.buffer(firsts, graph.positions.len() + 1)?;
    let arrivals = budget.buffer(arrivals, graph.moves.len())?;
    graph.moves.iter().for_each(|&(to, _)| firsts[to as usize] += 1);
    (1..firsts.len()).for_each(|position| firsts[position] += firsts[position - 1]);
    for &(to, arrival) in &graph.moves {
        budget.spend(1)?;
        firsts[to as usize] -= 1;
        arrivals[firsts[to as usize] as usize] = arrival;
    }
    level.iter().for_each(|&(goal, _)| least_need[goal as usize] = 0);

    let mut distances = vec![None; starts.len()];
    let mut steps = 0;
    while !level.is_empty() && distances.contains(&None) {
        for (distance, &(start, allowance)) in distances.iter_mut().zip(&allowances) {
            if least_need[start] <= allowance && least_need[start] != NONE {
                distance.get_or_insert(steps);
            }
        }
        for (position, need) in std::mem::take(&mut level) {
            budget.spend(P::MOVES.len())?;
            let position = position as usize;
            for arrival in &arrivals[firsts[position] as usize..firsts[position + 1] as usize] {
                let (need, least) = (need + arrival % 2, &mut least_need[*arrival as usize / 2]);
                if need < *least && need <= most {
                    *least = need;
                    level.try_reserve(1)?;
                    level.push((arrival / 2, need));
                }
            }
        }
        level.retain(|&(position, need)| least_need[position as usize] == need);
        steps += 1;
    }
    Ok(distances)
}
