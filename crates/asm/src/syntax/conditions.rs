//! `.if` and its kin.

use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::{Operand, Span, reason};

use super::{Cursor, Parsed, Symbols, fail};
use crate::limits;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Taking,
    /// No branch has held yet.
    Waiting,
    Finished,
}

/// The conditionals that are open, outermost first.
#[derive(Default)]
pub struct Conditions(Vec<(State, Span)>);

impl Conditions {
    pub fn skipping(&self) -> bool {
        self.0.last().is_some_and(|(state, _)| *state != State::Taking)
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn leave_to(&mut self, depth: usize) {
        self.0.truncate(depth);
    }

    pub fn finish(&mut self) -> Parsed {
        match self.0.drain(..).next_back() {
            Some((_, span)) => fail(reason!(SYNTAX, "This conditional has no `.endif`."), span),
            None => Ok(()),
        }
    }

    /// Follows `directive` if it is a conditional, and says whether it was.
    pub fn follow(
        &mut self,
        directive: &str,
        span: Span,
        cursor: &mut Cursor<'_>,
        symbols: &mut Symbols,
    ) -> Parsed<bool> {
        let test = match directive {
            ".else" | ".elseif" | ".endif" => {
                let Some((state, opening)) = self.0.pop() else {
                    return fail(
                        reason!(SYNTAX, "{} has no `.if`.", Operand::code(directive)),
                        span,
                    );
                };
                if directive == ".endif" {
                    return Ok(true);
                }
                self.0.push((State::Finished, opening));
                (state == State::Waiting).then_some(directive)
            }
            ".if" | ".ifeq" | ".ifne" | ".ifge" | ".ifgt" | ".ifle" | ".iflt" | ".ifb"
            | ".ifnb" | ".ifc" | ".ifnc" | ".ifeqs" | ".ifnes" | ".ifdef" | ".ifndef"
            | ".ifnotdef" => {
                if self.0.len() == limits::OPEN_CONDITIONALS {
                    return fail(
                        reason!(
                            LIMIT,
                            "Conditionals nest more than {} deep.",
                            limits::OPEN_CONDITIONALS
                        ),
                        span,
                    );
                }
                let live = !self.skipping();
                self.0.push((State::Finished, span));
                live.then_some(directive)
            }
            _ => return Ok(false),
        };
        // A test that fails to parse leaves every branch out.
        if let (Some(test), Some((state, _))) = (test, self.0.last_mut()) {
            *state = if holds(test, cursor, symbols)? { State::Taking } else { State::Waiting };
        }
        Ok(true)
    }
}

fn holds(test: &str, cursor: &mut Cursor<'_>, symbols: &mut Symbols) -> Parsed<bool> {
    let holds = match test {
        ".else" => true,
        ".ifb" | ".ifnb" => cursor.take_rest().is_empty() == (test == ".ifb"),
        ".ifdef" | ".ifndef" | ".ifnotdef" => {
            symbols.is_defined(cursor.name()?) == (test == ".ifdef")
        }
        ".ifc" | ".ifnc" => {
            let left = cursor.take_while(|byte| byte != b',').trim_ascii();
            cursor.expect(",")?;
            (left == cursor.take_rest()) == (test == ".ifc")
        }
        ".ifeqs" | ".ifnes" => {
            let left = cursor.string()?;
            cursor.expect(",")?;
            (left == cursor.string()?) == (test == ".ifeqs")
        }
        ".ifeq" => symbols.number(cursor)? == 0,
        ".ifge" => symbols.number(cursor)? >= 0,
        ".ifgt" => symbols.number(cursor)? > 0,
        ".ifle" => symbols.number(cursor)? <= 0,
        ".iflt" => symbols.number(cursor)? < 0,
        _ => symbols.number(cursor)? != 0,
    };
    cursor.expect_end().map(|()| holds)
}
