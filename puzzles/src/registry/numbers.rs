//! Routes as the numbers that their moves have in the schema.

use super::judge::Judge;
use crate::spec::rules::Rules;

/// The route in the notation of the judge's puzzle. A number that is no move becomes a `?`.
pub fn route_of_numbers(judge: Judge, numbers: impl Iterator<Item = i32>) -> String {
    fn spell<P: Rules>(numbers: impl Iterator<Item = i32>) -> String {
        let name = |number| P::MOVES.iter().find(|known| i32::from(P::number(known.0)) == number);
        numbers
            .flat_map(|number| [P::SEPARATOR, name(number).map_or("?", |it| it.1)])
            .skip(1)
            .collect()
    }
    with_puzzle!(judge.kind, P => spell::<P>(numbers))
}

/// Appends the numbers of a route that a solver wrote for a board of `judge`.
pub fn numbers_of_route(judge: Judge, route: &str, numbers: &mut Vec<u8>) {
    fn number<P: Rules>(word: &[u8]) -> Option<u8> {
        P::MOVES.iter().find(|known| known.1.as_bytes().iter().eq(word)).map(|it| P::number(it.0))
    }
    with_puzzle!(judge.kind, P => match P::SEPARATOR {
        "" => numbers.extend(route.as_bytes().chunks(1).filter_map(number::<P>)),
        _ => numbers.extend(route.as_bytes().split(|&byte| byte == b' ').filter_map(number::<P>)),
    })
}
