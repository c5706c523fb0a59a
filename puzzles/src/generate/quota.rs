//! The shares of a set: how many boards of each kind are still to be made.

use super::request::Request;
use super::target::Steps;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Size;

/// An even spread has at most this many parts.
const MOST_PARTS: u64 = 1 << 16;

#[derive(Debug)]
pub(super) struct Quota {
    pub(super) class: Class,
    pub(super) made: u64,
    pub(super) missing: u64,
}

#[derive(Debug)]
pub(super) enum Class {
    Any,
    Unsolvable,
    Steps(Steps),
}

/// The shares of the set, or why boards of these sizes cannot meet the request.
pub(super) fn quotas<P: Listed>(
    request: &Request,
    judge: Judge,
    sizes: &[Size],
) -> Result<Vec<Quota>, String> {
    let quota = |class, missing| Quota { class, made: 0, missing };
    if request.steps.is_none() && request.unsolvable.is_none() {
        return Ok(vec![quota(Class::Any, request.wanted())]);
    }
    let unsolvable = request.unsolvable_count();
    let mut quotas = Vec::from_iter((unsolvable > 0).then(|| quota(Class::Unsolvable, unsolvable)));
    if let count @ 1.. = request.wanted() - unsolvable {
        let (least, most) = possible_steps::<P>(request, judge, sizes)?.into_inner();
        let apart = if sizes.len() == 1 { P::STEPS_APART } else { 1 };
        // The lengths and the count are cut into as many equal parts as both allow.
        let lengths = u64::from((most - least) / apart) + 1;
        let parts = if request.even { MOST_PARTS.min(lengths).min(count) } else { 1 };
        let edge = |total: u64, part: u64| {
            (u128::from(total) * u128::from(part) / u128::from(parts)) as u64
        };
        let length = |number: u64| least + number as u32 * apart;
        quotas.extend((0..parts).map(|part| {
            let steps = length(edge(lengths, part))..=length(edge(lengths, part + 1) - 1);
            quota(Class::Steps(steps), edge(count, part + 1) - edge(count, part))
        }));
    }
    Ok(quotas)
}

/// The part of the wanted steps that boards of these sizes might take.
fn possible_steps<P: Listed>(
    request: &Request,
    judge: Judge,
    sizes: &[Size],
) -> Result<Steps, String> {
    let (least, most) = request.steps.clone().unwrap_or(0..=u32::MAX).into_inner();
    let wanted = least..=most.min(judge.cap());
    let possible = sizes.iter().filter_map(|&size| request.steps_at::<P>(judge, size, &wanted));
    let all =
        possible.reduce(|all, steps| *all.start().min(steps.start())..=*all.end().max(steps.end()));
    all.ok_or_else(|| {
        let beyond = |cap| format!(", and it counts more than {cap} as unsolvable");
        let cap = judge.dialect.cap.map_or(String::new(), beyond);
        let size = if request.size.is_some() { " of that size" } else { "" };
        format!("no board{size} of judge {judge} takes that number of steps{cap}")
    })
}

/// Drops the parts of an even spread for which no board was found, and shares their boards out
/// among the others. Returns a note of their lengths, unless there are no such parts or no others.
pub(super) fn leave_out_unfound(quotas: &mut Vec<Quota>) -> Option<String> {
    let has_steps = |quota: &Quota| matches!(quota.class, Class::Steps(_));
    let is_unfound = |quota: &Quota| has_steps(quota) && quota.made == 0;
    let takers = quotas.iter().filter(|quota| has_steps(quota) && quota.made > 0).count() as u64;
    if takers == 0 || !quotas.iter().any(is_unfound) {
        return None;
    }
    let (mut freed, mut left_out) = (0, Vec::new());
    for Quota { class, missing, .. } in quotas.extract_if(.., |quota| is_unfound(quota)) {
        freed += missing;
        if let Class::Steps(steps) = class {
            let (least, most) = steps.into_inner();
            left_out.push(if least < most { format!("{least}..{most}") } else { most.to_string() });
        }
    }
    let mut fewest_first: Vec<_> = quotas.iter_mut().filter(|quota| has_steps(quota)).collect();
    fewest_first.sort_by_key(|quota| quota.made + quota.missing);
    for (place, quota) in (0..).zip(fewest_first) {
        quota.missing += freed / takers + u64::from(place < freed % takers);
    }
    let lengths = left_out.join(", ");
    Some(format!("the even spread leaves out lengths for which no board was found: {lengths}"))
}
