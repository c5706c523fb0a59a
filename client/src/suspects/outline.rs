//! Finds the parts of a source that an edit can stand in for, and where each name is in scope.
//! It is no parser: what it gets wrong does not compile, and is dropped then.

use super::tokens::{Token, outermost, split};
use crate::program::Kind;
use itertools::Itertools;
use std::collections::HashSet;
use std::ops::Range;

const ASSIGNMENTS: &str = "= += -= *= /= %= |= &= ^=";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Without its semicolon.
    Statement,
    Condition,
    Value,
    /// The third part of a `for`.
    Step,
}

pub struct Part {
    pub role: Role,
    pub tokens: Range<usize>,
}

pub struct Outline<'a> {
    pub source: &'a str,
    pub kind: Kind,
    pub tokens: &'a [Token<'a>],
    /// In order, and with no overlap.
    pub parts: Vec<Part>,
    /// For each token, the tokens at which its name is surely in scope too.
    pub scopes: Vec<Option<Range<usize>>>,
    /// Variables declared with no value. Java wants each path to assign them.
    unassigned: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    /// For Python, Java, C and C++. In Python, a name may be used anywhere.
    pub fn new(source: &'a str, kind: Kind, tokens: &'a [Token<'a>]) -> Self {
        let scopes = vec![(kind == Kind::Python).then_some(0..tokens.len()); tokens.len()];
        let (parts, unassigned) = Default::default();
        let mut outline = Self { source, kind, tokens, parts, scopes, unassigned };
        if kind == Kind::Python {
            outline.logical_lines()
        } else {
            outline.block(0..tokens.len())
        }
        outline
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.tokens[at].line > self.tokens[at - 1].line && !self.tokens[at - 1].is("\\")
    }

    fn logical_lines(&mut self) {
        let (tokens, last) = (self.tokens, self.tokens.len() - 1);
        let starts = outermost(tokens, 0..last).filter(|&at| self.starts_line(at)).collect_vec();
        let lines = starts.into_iter().chain([last]).tuple_windows();
        for (start, end) in lines.filter(|&(start, _)| !tokens[start].is("import from")) {
            self.add(
                if tokens[end - 1].is(":") { Role::Condition } else { Role::Statement },
                start..end,
            );
        }
    }

    pub fn part_at(&self, token: usize) -> Option<&Part> {
        let part = self.parts.get(self.parts.partition_point(|part| part.tokens.end <= token));
        part.filter(|part| part.tokens.contains(&token))
    }

    fn add(&mut self, role: Role, tokens: Range<usize>) {
        self.parts.extend((!tokens.is_empty()).then_some(Part { role, tokens }));
    }

    fn block(&mut self, mut range: Range<usize>) {
        while !range.is_empty() {
            range.start = self.statement(range.clone());
        }
    }

    /// Reads the statement at the start of `rest`, and returns its end.
    fn statement(&mut self, rest: Range<usize>) -> usize {
        let (tokens, start) = (self.tokens, rest.start);
        let [first, second, ..] = &tokens[rest.clone()] else { return rest.end };
        let is_block = |at: usize| {
            tokens[at].is("{") && tokens[at..tokens[at].last].iter().any(|token| token.is(";"))
        };
        let end = if first.is("#") {
            (start + 1..rest.end).find(|&at| self.starts_line(at)).unwrap_or(rest.end)
        } else if first.is("else do") {
            start + 1
        } else if first.is("case default") || second.is(":") {
            rest.clone().find(|&at| tokens[at].is(": ->")).map_or(rest.end, |at| at + 1)
        } else if first.is("if while for")
            && second.is("(")
            && (start + 2..rest.end).contains(&second.last)
        {
            self.header(start + 2..second.last);
            self.statement(second.last + 1..rest.end)
        } else {
            let stop =
                outermost(tokens, rest.clone()).find(|&at| tokens[at].is(";") || is_block(at));
            let Some(stop) = stop else { return rest.end };
            if is_block(stop) {
                self.block(stop + 1..tokens[stop].last);
            } else if self.is_declaration(start..stop) {
                (start..stop).for_each(|at| self.scopes[at] = Some(stop..rest.end));
                self.declaration(start..stop);
            } else {
                let assignment = outermost(tokens, start + 1..stop).find(|&at| tokens[at].is("="));
                match assignment.filter(|&at| self.unassigned.contains(tokens[at - 1].text)) {
                    Some(at) => self.value(at + 1..stop),
                    None => self.add(Role::Statement, start..stop),
                }
            }
            tokens[stop].last + 1
        };
        self.scopes[start..end].iter_mut().for_each(|scope| _ = scope.get_or_insert(start..end));
        end
    }

    fn header(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let (start, condition, steps) = match &split(tokens, range.clone(), ";")[..] {
            [start, condition, steps] => (start.clone(), condition.clone(), steps.clone()),
            _ if tokens[range.start - 2].is("for") => return,
            _ => (0..0, range, 0..0),
        };
        self.declaration(start);
        // To Java, nothing follows `while (true)`.
        if !matches!(&tokens[condition.clone()], [only] if only.is("true")) {
            self.add(Role::Condition, condition);
        }
        split(tokens, steps, ",").into_iter().for_each(|step| self.add(Role::Step, step));
    }

    /// Whether a name comes after a type.
    fn is_declaration(&self, range: Range<usize>) -> bool {
        let all = &self.tokens[range];
        let head =
            all.split(|token| token.is(ASSIGNMENTS) || token.is("( { << >>")).next().unwrap_or(all);
        let is_typed = |pair: &[Token]| pair[1].is_word() && (pair[0].is_word() || pair[0].is("]"));
        let is_pointer = |row: &[Token]| row[0].is_word() && row[1].is("* ** & &&");
        head.first().is_some_and(|first| !first.is("return throw new delete break continue"))
            && (head[0].is("auto")
                || head.windows(2).any(is_typed)
                || head.get(..2).is_some_and(is_pointer))
    }

    fn declaration(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let has = |range: Range<usize>, words| tokens[range].iter().any(|token| token.is(words));
        // The compiler may need a constant's value, for an array's size or a `case`.
        let is_constant = has(range.clone(), "const constexpr")
            || has(range.clone(), "final") && has(0..tokens.len(), "case");
        for declarator in split(tokens, range, ",").into_iter().filter(|part| !part.is_empty()) {
            let start = outermost(tokens, declarator.clone()).find(|&at| tokens[at].is("= ( {"));
            match start {
                None => _ = self.unassigned.insert(tokens[declarator.end - 1].text),
                Some(_) if is_constant && !tokens[declarator.end - 1].is("}") => {}
                Some(at) if tokens[at].is("=") => self.value(at + 1..declarator.end),
                Some(at) => self.list(at),
            }
        }
    }

    fn value(&mut self, range: Range<usize>) {
        match outermost(self.tokens, range.clone()).last().filter(|&at| self.tokens[at].is("{")) {
            Some(list) => self.list(list),
            None => self.add(Role::Value, range),
        }
    }

    fn list(&mut self, opener: usize) {
        let elements = split(self.tokens, opener + 1..self.tokens[opener].last, ",");
        elements.into_iter().for_each(|element| self.value(element));
    }
}
