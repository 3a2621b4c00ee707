//! Defines macros and repetitions, and starts and leaves their expansions.

use std::rc::Rc;

use smol_str::ToSmolStr;
use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::{Operand, Span, Str, reason};

use super::{Expander, Frame};
use crate::limits;
use crate::syntax::macros::{Bindings, Macro, Parameter, argument};
use crate::syntax::{Cursor, Line, Parsed, fail};

pub(super) struct Expansion<'a> {
    pub definition: Rc<Macro<'a>>,
    pub bindings: Bindings,
    next_line: usize,
    rounds: u64,
    /// For `.irp`, the argument of each round.
    values: Vec<Str>,
    open_conditions: usize,
    call: Span,
}

impl Expansion<'_> {
    /// Where it is called, unless it is a repetition.
    pub fn macro_call(&self) -> Option<Span> {
        (self.values.is_empty() && self.bindings.serial.is_some()).then_some(self.call)
    }

    /// The index in the body of the next line.
    pub fn advance(&mut self) -> Option<usize> {
        if self.next_line == self.definition.body.len() {
            if self.rounds <= 1 {
                return None;
            }
            self.rounds -= 1;
            self.next_line = 0;
            self.bindings.round += 1;
            if let Some(value) = self.values.get(self.bindings.round as usize) {
                self.bindings.arguments[0] = value.clone();
            }
        }
        self.next_line += 1;
        Some(self.next_line - 1)
    }
}

impl<'a> Expander<'a> {
    /// The lines up to the directive that closes the one at `opening`.
    fn body(
        &mut self,
        openers: &[&str],
        closers: &[&'static str],
        opening: Span,
    ) -> Parsed<Vec<Line<'a>>> {
        let (mut body, mut depth) = (Vec::new(), 0usize);
        while let Some(line) = self.line_of_frame()? {
            let first = Cursor::new(&line).word().unwrap_or_default();
            if closers.contains(&first) {
                let Some(outer) = depth.checked_sub(1) else { return Ok(body) };
                depth = outer;
            }
            depth += usize::from(openers.contains(&first));
            if body.len() as u64 > limits::EXPANDED_LINES {
                return self.too_long(opening);
            } else if !line.text.is_empty() {
                body.push(line);
            }
        }
        fail(reason!(SYNTAX, "This block has no {}.", Operand::code(closers[0])), opening)
    }

    pub(super) fn define(&mut self, span: Span, cursor: &mut Cursor<'_>) -> Parsed {
        let body = self.body(&[".macro"], &[".endm", ".endmacro"], span)?;
        let name = cursor.name()?;
        let parameters = Parameter::parse_all(cursor)?;
        // A macro that defines macros keeps their parameters, which cost about what a line does.
        self.lines_left = self.lines_left.saturating_sub(parameters.len() as u64);
        match self.macros.insert(name.into(), (Rc::new(Macro { parameters, body }), 0)) {
            Some(_) => {
                fail(reason!(SYNTAX, "The macro {} is defined twice.", Operand::code(name)), span)
            }
            None => Ok(()),
        }
    }

    pub(super) fn call(&mut self, name: &str, span: Span, cursor: &mut Cursor<'_>) -> Parsed<bool> {
        let Some((definition, calls)) = self.macros.get_mut(name) else { return Ok(false) };
        let bindings = Bindings {
            arguments: definition.arguments(cursor, self.alternate, &mut self.symbols)?,
            serial: Some(self.calls),
            round: *calls,
            alternate: self.alternate,
        };
        *calls += 1;
        self.calls += 1;
        let definition = Rc::clone(definition);
        self.expand(definition, bindings, 1, Vec::new(), span).map(|()| true)
    }

    pub(super) fn repeat(
        &mut self,
        directive: &str,
        span: Span,
        cursor: &mut Cursor<'_>,
    ) -> Parsed {
        let body = self.body(&[".rept", ".rep", ".irp", ".irpc"], &[".endr"], span)?;
        let mut definition = Macro { parameters: Vec::new(), body };
        let mut bindings = Bindings { alternate: self.alternate, ..Bindings::default() };
        let mut values = Vec::new();
        let rounds = if directive.starts_with(".rep") {
            let Ok(rounds) = u64::try_from(self.symbols.number(cursor)?) else {
                return fail(reason!(SYNTAX, "This count of repetitions is negative."), span);
            };
            rounds
        } else {
            definition.parameters.push(Parameter::named(cursor.name()?));
            cursor.expect(",")?;
            if cursor.rest().len() > limits::LIST {
                return fail(
                    reason!(LIMIT, "This list is longer than {} characters.", limits::LIST),
                    span,
                );
            }
            while !cursor.is_done() {
                let before = cursor.offset();
                values.push(argument(cursor)?);
                if !cursor.eat(b',') && cursor.offset() == before {
                    break;
                }
            }
            if directive == ".irpc" {
                values = values.concat().chars().map(|each| each.to_smolstr()).collect();
            }
            bindings.arguments.extend(values.first().cloned());
            bindings.serial = Some(self.calls);
            values.len() as u64
        };
        cursor.expect_end()?;
        match rounds.saturating_mul(definition.body.len() as u64) {
            0 => Ok(()),
            lines if lines > self.lines_left => self.too_long(span),
            _ => self.expand(Rc::new(definition), bindings, rounds, values, span),
        }
    }

    fn expand(
        &mut self,
        definition: Rc<Macro<'a>>,
        bindings: Bindings,
        rounds: u64,
        values: Vec<Str>,
        call: Span,
    ) -> Parsed {
        let open_conditions = self.conditions.depth();
        let expansion =
            Expansion { definition, bindings, next_line: 0, rounds, values, open_conditions, call };
        self.enter(Frame::Expansion(expansion), call)
    }

    pub(super) fn leave_macro(&mut self, directive: &str, span: Span) -> Parsed {
        let Some(Frame::Expansion(expansion)) = self.frames.last() else {
            return fail(
                reason!(SYNTAX, "{} is outside any macro.", Operand::code(directive)),
                span,
            );
        };
        self.conditions.leave_to(expansion.open_conditions);
        self.frames.pop();
        Ok(())
    }
}
