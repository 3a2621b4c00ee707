//! Parses expressions. What is known is folded at once; the rest is kept for [`Symbols`] to finish.

use wavestart_abi::diagnostic::{LIMIT, SYNTAX, UNKNOWN_NAME};
use wavestart_abi::{Operand, Span, reason};

use super::cursor::continues_name;
use super::value::Operator::{self, *};
use super::{Cursor, Parsed, Symbols, Value, fail};
use crate::limits;

/// A number, or the root of a tree that waits for a symbol. The nodes are in [`Symbols`].
#[derive(Clone, Copy, Debug)]
pub enum Expression {
    Number(i64),
    Node(u32),
}

/// What a function that depends on the target gives.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    ExtraSgprs,
    TotalVgprs,
    PrefetchSize,
}

/// The operator at the start of `text`, how tightly it binds, and its length.
fn operator_at(text: &[u8]) -> Option<(Operator, u8, usize)> {
    Some(match text {
        [b'|', b'|', ..] => (OrElse, 1, 2),
        [b'&', b'&', ..] => (AndAlso, 2, 2),
        [b'<', b'<', ..] => (ShiftLeft, 6, 2),
        [b'>', b'>', ..] => (ShiftRight, 6, 2),
        [b'=', b'=', ..] => (Equal, 3, 2),
        [b'!', b'=', ..] | [b'<', b'>', ..] => (Unequal, 3, 2),
        [b'<', b'=', ..] => (LessOrEqual, 3, 2),
        [b'>', b'=', ..] => (GreaterOrEqual, 3, 2),
        [b'<', ..] => (Less, 3, 1),
        [b'>', ..] => (Greater, 3, 1),
        [b'+', ..] => (Add, 4, 1),
        [b'-', ..] => (Subtract, 4, 1),
        [b'|', ..] => (Or, 5, 1),
        [b'!', ..] => (OrNot, 5, 1),
        [b'^', ..] => (Xor, 5, 1),
        [b'&', ..] => (And, 5, 1),
        [b'*', ..] => (Multiply, 6, 1),
        [b'/', ..] => (Divide, 6, 1),
        [b'%', ..] => (Remainder, 6, 1),
        _ => return None,
    })
}

impl Symbols {
    pub fn expression(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        self.operation(cursor, 1, 0)
    }

    /// An expression with no operator outside parentheses, as between the bars of `|x|`.
    pub fn term(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        self.operand(cursor, 0)
    }

    /// An expression whose value is needed now.
    pub fn number(&mut self, cursor: &mut Cursor<'_>) -> Parsed<i64> {
        let mark = cursor.mark();
        let expression = self.expression(cursor)?;
        if let Expression::Number(number) = expression {
            return Ok(number);
        }
        self.known(expression, cursor.span_from(mark))
    }

    /// The expression's value, or an error at `span` if it is not a known number.
    pub fn known(&mut self, expression: Expression, span: Span) -> Parsed<i64> {
        self.value(expression, span)?.known().map_or_else(|| not_a_number(span), Ok)
    }

    fn operation(
        &mut self,
        cursor: &mut Cursor<'_>,
        loosest: u8,
        depth: u32,
    ) -> Parsed<Expression> {
        let mark = cursor.mark();
        let mut left = self.operand(cursor, depth)?;
        while let Some((operator, binding, length)) = operator_at(cursor.rest_bytes())
            && binding >= loosest
        {
            cursor.advance(length);
            let right = self.operation(cursor, binding + 1, depth)?;
            left = self.combine(left, operator, right);
            if matches!((operator, right), (Divide | Remainder, Expression::Number(0))) {
                return fail(reason!(SYNTAX, "This divides by zero."), cursor.span_from(mark));
            }
        }
        Ok(left)
    }

    fn operand(&mut self, cursor: &mut Cursor<'_>, depth: u32) -> Parsed<Expression> {
        if depth > limits::EXPRESSION_DEPTH {
            let most = limits::EXPRESSION_DEPTH;
            let why = reason!(LIMIT, "This expression nests more than {} deep.", most);
            return fail(why, cursor.rest_span());
        }
        if self.terms() > limits::PENDING_TERMS {
            let why = reason!(
                LIMIT,
                "More than {} terms of expressions wait for a symbol.",
                limits::PENDING_TERMS
            );
            return fail(why, cursor.rest_span());
        }
        match cursor.peek() {
            b'0'..=b'9' if let Some(number) = cursor.plain_integer() => {
                Ok(Expression::Number(number))
            }
            b'0'..=b'9' => self.numeral(cursor),
            open @ (b'(' | b'[') => {
                cursor.advance(1);
                let inner = self.operation(cursor, 1, depth + 1)?;
                cursor.expect(if open == b'(' { ")" } else { "]" })?;
                Ok(inner)
            }
            sign @ (b'-' | b'+' | b'~' | b'!') => {
                cursor.advance(1);
                let inner = self.operand(cursor, depth + 1)?;
                Ok(match sign {
                    b'-' => self.combine(Expression::Number(0), Subtract, inner),
                    b'~' => self.combine(inner, Xor, Expression::Number(-1)),
                    b'!' => {
                        let ones = self.combine(inner, Equal, Expression::Number(0));
                        self.combine(ones, And, Expression::Number(1))
                    }
                    _ => inner,
                })
            }
            b'\'' => character(cursor).map(Expression::Number),
            b'.' if let Some(float) = cursor.float() => {
                Ok(Expression::Number(float.to_bits() as i64))
            }
            byte if byte == b'"' || continues_name(byte) => self.named(cursor, depth),
            _ => cursor.expected("a value"),
        }
    }

    fn numeral(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        if let Some(float) = cursor.float() {
            return Ok(Expression::Number(float.to_bits() as i64));
        }
        let mut ahead = *cursor;
        let digits = ahead.take_while(|byte| byte.is_ascii_digit());
        if let direction @ ("f" | "b") = ahead.take_while(continues_name) {
            *cursor = ahead;
            return Ok(self.numbered_label(digits, direction == "f"));
        }
        cursor.integer().map(Expression::Number)
    }

    fn named(&mut self, cursor: &mut Cursor<'_>, depth: u32) -> Parsed<Expression> {
        let mark = cursor.mark();
        let name = cursor.name()?;
        if cursor.adjacent() == b'@' {
            // A relocation, which only the linker can work out.
            cursor.take_while(|byte| byte == b'@' || continues_name(byte));
            self.has_relocations = true;
            return Ok(self.constant(Value::ANY));
        }
        if cursor.peek() != b'(' {
            return Ok(if name == "." { self.constant(self.here) } else { self.reference(name) });
        }
        let span = cursor.span_from(mark);
        let mut arguments = Vec::new();
        cursor.advance(1);
        loop {
            arguments.push(self.operation(cursor, 1, depth + 1)?);
            if arguments.len() > limits::LIST {
                return fail(
                    reason!(LIMIT, "This has more than {} arguments.", limits::LIST),
                    span,
                );
            } else if !cursor.eat(b',') {
                cursor.expect(")")?;
                return self.call(name, &arguments, span);
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expression], span: Span) -> Parsed<Expression> {
        let zero = Expression::Number(0);
        let mut fold = |operator| {
            arguments[1..].iter().fold(arguments[0], |all, next| self.combine(all, operator, *next))
        };
        Ok(match (name, arguments) {
            ("max", _) => fold(Max),
            ("min", _) => fold(Min),
            ("or", _) => fold(Or),
            ("alignto", [_, _]) => fold(AlignTo),
            // It forces a literal, so the operand must not pass for a short constant.
            ("lit" | "lit64", &[Expression::Number(number)]) => self.constant(Value::exact(number)),
            ("lit" | "lit64", &[inner]) => inner,
            ("extrasgprs", &[a, b, c]) => self.function(Function::ExtraSgprs, [a, b, c]),
            ("totalnumvgprs", &[a, b]) => self.function(Function::TotalVgprs, [a, b, zero]),
            ("instprefsize", &[a]) => self.function(Function::PrefetchSize, [a, zero, zero]),
            // Compilers write it only in comments, and no field holds it.
            ("occupancy", _) => self.constant(Value::between(1, i64::MAX)),
            _ => {
                let (name, count) =
                    (Operand::code(name), Operand::count(arguments.len() as u64, "argument"));
                return fail(reason!(UNKNOWN_NAME, "No function {} takes {}.", name, count), span);
            }
        })
    }
}

fn not_a_number<T>(span: Span) -> Parsed<T> {
    let why = reason!(
        wavestart_abi::diagnostic::UNSUPPORTED,
        "A number is needed here, and this depends on an address or on how instructions are encoded."
    );
    fail(why, span)
}

fn character(cursor: &mut Cursor<'_>) -> Parsed<i64> {
    let (value, length) = match *cursor.rest().as_bytes() {
        [_, b'\\', b'n', b'\'', ..] => (b'\n', 4),
        [_, b'\\', b't', b'\'', ..] => (b'\t', 4),
        [_, b'\\', b'r', b'\'', ..] => (b'\r', 4),
        [_, b'\\', byte, b'\'', ..] => (byte, 4),
        [_, byte, b'\'', ..] => (byte, 3),
        _ => return cursor.expected("a value"),
    };
    cursor.advance(length);
    Ok(value.into())
}
