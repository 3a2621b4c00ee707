//! Macros: their parameters, the splitting of arguments, and substitution into a line.

use std::borrow::Cow;
use std::fmt::Write;

use smol_str::ToSmolStr;
use wavestart_abi::diagnostic::{LIMIT, SYNTAX, UNKNOWN_NAME};
use wavestart_abi::{Operand, Str, reason};

use super::cursor::continues_name;
use super::{Cursor, Line, Parsed, Symbols, fail};
use crate::limits;

#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: Str,
    default: Str,
    required: bool,
    /// It takes the rest of the line.
    variadic: bool,
}

/// The body of a `.macro`, `.rept` or `.irp`.
#[derive(Debug, Default)]
pub struct Macro<'a> {
    pub parameters: Vec<Parameter>,
    pub body: Vec<Line<'a>>,
}

/// What one expansion substitutes.
#[derive(Debug, Default)]
pub struct Bindings {
    pub arguments: Vec<Str>,
    /// The value of `\@`.
    pub serial: Option<u64>,
    /// The value of `\+`.
    pub round: u64,
    /// Under `.altmacro`, a parameter needs no backslash.
    pub alternate: bool,
}

impl Parameter {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn parse_all(cursor: &mut Cursor<'_>) -> Parsed<Vec<Self>> {
        let mut parameters = Vec::new();
        cursor.eat(b',');
        while !cursor.is_done() {
            if parameters.len() == limits::MACRO_PARAMETERS {
                let why = reason!(
                    LIMIT,
                    "This macro has more than {} parameters.",
                    limits::MACRO_PARAMETERS
                );
                return fail(why, cursor.rest_span());
            }
            let mut parameter = Self::named(cursor.name()?);
            if cursor.eat(b':') {
                let before = *cursor;
                match cursor.word() {
                    Some("req") => parameter.required = true,
                    Some("vararg") => parameter.variadic = true,
                    _ => return before.expected(wavestart_abi::text!("`req` or `vararg`")),
                }
            }
            if cursor.eat(b'=') {
                parameter.default = argument(cursor)?;
            }
            cursor.eat(b',');
            parameters.push(parameter);
        }
        Ok(parameters)
    }
}

/// One argument. A comma ends it, and so does a space unless an operator follows.
pub fn argument(cursor: &mut Cursor<'_>) -> Parsed<Str> {
    const OPERATORS: &[u8] = b"+-~/*=|^&!<>";
    let mut text = String::new();
    let mut depth = 0u32;
    cursor.mark();
    loop {
        text += cursor.take_while(|byte| !b" \t,()\"\0".contains(&byte));
        match cursor.adjacent() {
            0 => {
                return if depth == 0 {
                    Ok(text.into())
                } else {
                    cursor.expected(Operand::code(")"))
                };
            }
            b'"' => text += cursor.string()?,
            b',' if depth == 0 => return Ok(text.into()),
            b' ' | b'\t' if depth == 0 => {
                if !OPERATORS.contains(&cursor.peek()) {
                    return Ok(text.into());
                }
                text += cursor.take_while(|byte| OPERATORS.contains(&byte));
                cursor.mark();
            }
            byte => {
                depth = (depth + u32::from(byte == b'(')).saturating_sub((byte == b')').into());
                text.push(byte.into());
                cursor.advance(1);
            }
        }
    }
}

/// The text of `<like !> this>`, if such a string is next.
fn bracketed(cursor: &mut Cursor<'_>) -> Option<Str> {
    let mut characters = cursor.rest().strip_prefix('<')?.char_indices();
    let mut text = String::new();
    loop {
        match characters.next()? {
            (_, '!') => text.push(characters.next()?.1),
            (at, '>') => {
                cursor.advance(at + 2);
                return Some(text.into());
            }
            (_, character) => text.push(character),
        }
    }
}

impl<'a> Macro<'a> {
    fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// The value of each parameter in the call that `cursor` holds.
    pub fn arguments(
        &self,
        cursor: &mut Cursor<'_>,
        alternate: bool,
        symbols: &mut Symbols,
    ) -> Parsed<Vec<Str>> {
        let call = cursor.rest_span();
        let mut values = vec![Str::default(); self.parameters.len()];
        for place in 0.. {
            if cursor.is_done() {
                break;
            }
            let index = self.keyword(cursor)?.unwrap_or(place);
            let Some(parameter) = self.parameters.get(index) else {
                let takes = Operand::count(self.parameters.len() as u64, "argument");
                return fail(
                    reason!(SYNTAX, "The macro takes {}, and this is one more.", takes),
                    cursor.rest_span(),
                );
            };
            values[index] = if alternate && cursor.eat(b'%') {
                symbols.number(cursor)?.to_smolstr()
            } else if alternate && let Some(text) = bracketed(cursor) {
                text
            } else if parameter.variadic {
                cursor.take_rest().into()
            } else {
                argument(cursor)?
            };
            cursor.eat(b',');
        }
        for (value, parameter) in values.iter_mut().zip(&self.parameters) {
            if value.is_empty() && parameter.required {
                let name = Operand::code(parameter.name.clone());
                return fail(reason!(SYNTAX, "The macro needs a value for {}.", name), call);
            } else if value.is_empty() {
                *value = parameter.default.clone();
            }
        }
        Ok(values)
    }

    /// The parameter that `name=` selects, if that is next.
    fn keyword(&self, cursor: &mut Cursor<'_>) -> Parsed<Option<usize>> {
        let mut ahead = *cursor;
        let mark = ahead.mark();
        let Some(name) = ahead.word() else { return Ok(None) };
        let span = ahead.span_from(mark);
        if !ahead.eat(b'=') || ahead.adjacent() == b'=' {
            return Ok(None);
        }
        *cursor = ahead;
        let unknown =
            || reason!(UNKNOWN_NAME, "The macro has no parameter {}.", Operand::code(name));
        self.position(name).map_or_else(|| fail(unknown(), span), |index| Ok(Some(index)))
    }

    /// `line` with its parameters replaced, or `None` if that is longer than `most` bytes.
    pub fn substitute(
        &self,
        line: &Line<'a>,
        bindings: &Bindings,
        most: usize,
    ) -> Option<Line<'a>> {
        let bare_names = bindings.alternate && !self.parameters.is_empty();
        if !bare_names && !line.text.contains('\\') {
            return Some(line.clone());
        }
        let mut text = String::with_capacity(line.text.len() + 32);
        let mut cursor = Cursor::new(line);
        loop {
            text +=
                cursor.take_while(|byte| byte != b'\\' && !(bare_names && continues_name(byte)));
            if text.len() > most {
                return None;
            } else if cursor.offset() == line.text.len() {
                break;
            }
            let mark = cursor.offset();
            let escaped = cursor.adjacent() == b'\\';
            cursor.advance(escaped.into());
            let counter = match line.text.as_bytes()[cursor.offset()..] {
                [b'(', b')', ..] => {
                    cursor.advance(2);
                    continue;
                }
                [b'@', ..] => bindings.serial,
                [b'+', ..] => Some(bindings.round),
                _ => None,
            };
            if let Some(counter) = counter {
                cursor.advance(1);
                write!(text, "{counter}").ok()?;
            } else if let Some(index) = self.position(cursor.take_while(continues_name)) {
                text += &bindings.arguments[index];
                cursor.advance((bindings.alternate && cursor.adjacent() == b'&').into());
            } else {
                text += cursor.text_from(mark);
            }
        }
        let rewritten = line.rewritten || text != line.text;
        Some(Line { text: Cow::Owned(text), rewritten, ..*line })
    }
}
