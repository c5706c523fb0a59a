//! Which of a source's names could have been meant in place of another.

use super::outline::Outline;
use super::tokens::Token;
use std::collections::BTreeMap;

/// A name, and whether it is a member's.
type Name<'a> = (&'a str, bool);

pub struct Names<'a> {
    outline: &'a Outline<'a>,
    /// How each is used, and at which tokens.
    uses: BTreeMap<Name<'a>, (Shape, Vec<usize>)>,
}

#[derive(Default, PartialEq, Eq)]
struct Shape {
    /// 0 for a plain value, 1 for one with members, and one more for each subscript of an array.
    depth: usize,
    is_function_or_type: bool,
}

fn name_at<'a>(tokens: &[Token<'a>], at: usize) -> Name<'a> {
    (tokens[at].text, at > 0 && tokens[at - 1].is(". ->"))
}

impl<'a> Names<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let (tokens, mut uses) = (outline.tokens, BTreeMap::<_, (Shape, Vec<_>)>::new());
        for at in (0..tokens.len()).filter(|&at| tokens[at].is_name()) {
            let (shape, places) = uses.entry(name_at(tokens, at)).or_default();
            let after = &tokens[at + 1];
            let next = std::iter::successors(Some(after), |token| tokens.get(token.last + 1));
            let subscripts = next.take_while(|next| next.is("[")).count();
            shape.depth = shape.depth.max(subscripts + usize::from(after.is("[ . ->")));
            shape.is_function_or_type |=
                after.is("(") || after.is_name() && after.line == tokens[at].line;
            places.push(at);
        }
        // The rest are modifiers, packages and the like.
        let is_used = |&at: &usize| outline.part_at(at).is_some() || tokens[at + 1].is("= , ) [ :");
        uses.retain(|_, (_, places)| places.iter().any(is_used));
        Self { outline, uses }
    }

    /// The names in scope that are used like the one at this token, each with the rank of that
    /// edit.
    pub fn others_for(&self, at: usize) -> impl Iterator<Item = (u8, &'a str)> {
        let Outline { tokens, scopes, .. } = self.outline;
        let (name, is_member) = name_at(tokens, at);
        let own = self.uses.get(&(name, is_member));
        let method = |at: usize| match &tokens[at + 1..] {
            [dot, name, call, ..] if dot.is(". ->") && call.is("(") => Some(name.text),
            _ => None,
        };
        let are_near = |one: usize, other: usize| tokens[one].line.abs_diff(tokens[other].line) < 2;
        let are_listed = |one: usize, other: usize| {
            one.abs_diff(other) == 2 && tokens[one.midpoint(other)].is(", >>")
        };
        self.uses.iter().filter_map(move |(&(other, is_other_member), (shape, places))| {
            let (own_shape, own) = own.filter(|_| is_member == is_other_member)?;
            let mut scopes = places.iter().filter_map(|&place| scopes[place].as_ref());
            let is_in_scope = is_member || scopes.any(|scope| scope.contains(&at));
            let is_used_alike =
                own_shape == shape && places.iter().any(|&place| method(place) == method(at));
            // The slip may have taken a variable's only use, and with it any sign of its shape.
            let is_unused = places.len() == 1 && !is_member && !shape.is_function_or_type;
            let rank = match is_in_scope && (is_used_alike || is_unused) {
                true if is_spelled_alike(name, other) => 2,
                false => return None,
                _ if own_shape.is_function_or_type => return None,
                _ if places.iter().any(|&one| own.iter().any(|&own| are_listed(one, own))) => 2,
                _ if are_near(own[0], places[0]) || places.iter().any(|&one| are_near(one, at)) => {
                    3
                }
                _ if is_used_alike => 5,
                _ => return None,
            };
            Some((rank, other))
        })
    }
}

/// As `dx` and `dy`, `x` and `nx`, `i` and `j`, or `k` and `K`.
fn is_spelled_alike(one: &str, other: &str) -> bool {
    match (one.to_lowercase().as_bytes(), other.to_lowercase().as_bytes()) {
        ([one], [other]) => one.abs_diff(*other) <= 1,
        (one, other) if one.len() == other.len() => {
            one.iter().zip(other).filter(|(a, b)| a != b).count() <= 1
        }
        (one, other) => one.ends_with(other) || other.ends_with(one),
    }
}
