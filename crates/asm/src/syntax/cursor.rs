//! Takes names, numbers, strings and punctuation from one line.

use wavestart_abi::declared::Place;
use wavestart_abi::diagnostic::SYNTAX;
use wavestart_abi::{Diagnostic, Operand, Reason, Span, reason};

use super::Line;

/// The error is boxed to keep the common, successful result small.
pub type Parsed<T = ()> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(reason: Reason, span: Span) -> Parsed<T> {
    Err(Box::new(Diagnostic::error(reason).at(span)))
}

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    text: &'t str,
    at: usize,
    span: Span,
    rewritten: bool,
}

pub fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.' | b'$')
}

pub fn continues_name(byte: u8) -> bool {
    static IN_NAMES: [bool; 256] =
        byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");
    IN_NAMES[usize::from(byte)]
}

pub const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [first, rest @ ..] = members {
        set[*first as usize] = true;
        members = rest;
    }
    set
}

impl<'t> Cursor<'t> {
    pub fn new(line: &'t Line<'_>) -> Self {
        Self { text: &line.text, at: 0, span: line.span, rewritten: line.rewritten }
    }

    /// Skips white space and gives the offset of what follows, for [`Self::span_from`].
    pub fn mark(&mut self) -> usize {
        while let Some(b' ' | b'\t' | b'\x0c') = self.text.as_bytes().get(self.at) {
            self.at += 1;
        }
        self.at
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// The next byte after white space, or 0 at the end.
    pub fn peek(&mut self) -> u8 {
        self.mark();
        self.adjacent()
    }

    /// The very next byte, or 0 at the end.
    pub fn adjacent(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    pub fn is_done(&mut self) -> bool {
        self.mark() >= self.text.len()
    }

    pub fn rest(&mut self) -> &'t str {
        &self.text[self.mark()..]
    }

    pub fn rest_bytes(&mut self) -> &'t [u8] {
        &self.text.as_bytes()[self.mark()..]
    }

    pub fn take_rest(&mut self) -> &'t str {
        let rest = self.rest();
        self.at = self.text.len();
        rest
    }

    pub fn text_from(&self, mark: usize) -> &'t str {
        self.text[mark..self.at].trim_ascii_end()
    }

    /// From `mark` to here, or the whole line where a macro has changed it.
    pub fn span_from(&self, mark: usize) -> Span {
        self.editable_from(mark).unwrap_or(self.span)
    }

    /// From `mark` to here, if the file holds that very text.
    pub fn editable_from(&self, mark: usize) -> Option<Span> {
        let start = self.span.start.checked_add(mark as u32).filter(|_| !self.rewritten)?;
        Some(Span { start, end: start + self.text_from(mark).len() as u32, ..self.span })
    }

    pub fn place_from(&self, mark: usize) -> Place {
        Place { span: self.span_from(mark), editable: !self.rewritten }
    }

    /// From here to the end of the statement.
    pub fn rest_span(mut self) -> Span {
        let mark = self.mark();
        self.take_rest();
        self.span_from(mark)
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, punctuation: &'static str) -> Parsed {
        if self.eat(punctuation.as_bytes()[0]) {
            Ok(())
        } else {
            self.expected(Operand::code(punctuation))
        }
    }

    pub fn expect_end(&mut self) -> Parsed {
        if self.is_done() { Ok(()) } else { self.expected("the end of the line") }
    }

    pub fn expected<T>(&self, what: impl Into<Operand>) -> Parsed<T> {
        let mut ahead = *self;
        let mark = ahead.mark();
        if ahead.take_while(continues_name).is_empty() {
            ahead.at += ahead.rest().chars().next().map_or(0, char::len_utf8);
        }
        let found = match ahead.text_from(mark) {
            "" => "the end of the line".into(),
            token => Operand::code(token),
        };
        fail(
            reason!(SYNTAX, "Expected {}, and found {}.", what.into(), found),
            ahead.span_from(mark),
        )
    }

    /// Takes adjacent bytes. `wanted` must treat all bytes outside ASCII alike.
    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'t str {
        let rest = &self.text[self.at..];
        let length = rest.bytes().position(|byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    #[inline]
    pub fn word(&mut self) -> Option<&'t str> {
        starts_name(self.peek()).then(|| self.take_while(continues_name))
    }

    /// A symbol, which may be quoted.
    pub fn name(&mut self) -> Parsed<&'t str> {
        match self.word() {
            Some(word) => Ok(word),
            None if self.peek() == b'"' => self.string(),
            None => self.expected("a name"),
        }
    }

    /// What stands between double quotes, with its escapes as written.
    pub fn string(&mut self) -> Parsed<&'t str> {
        let mark = self.mark();
        if !self.eat(b'"') {
            return self.expected("a string");
        }
        let mut bytes = self.text.bytes().enumerate().skip(self.at);
        while let Some((at, byte)) = bytes.next() {
            if byte == b'"' {
                self.at = at + 1;
                return Ok(&self.text[mark + 1..at]);
            } else if byte == b'\\' {
                bytes.next();
            }
        }
        self.take_rest();
        fail(reason!(SYNTAX, "This string has no closing quote."), self.span_from(mark))
    }

    /// A short decimal or hex integer, which nearly every number is, if one is next.
    pub fn plain_integer(&mut self) -> Option<i64> {
        const FITS: usize = 15;
        let bytes = &self.text.as_bytes()[self.at..];
        let (radix, prefix) = match bytes {
            [b'0', b'x', ..] => (16, 2),
            [b'0', b'0'..=b'9', ..] => return None,
            _ => (10, 0),
        };
        let digits =
            bytes[prefix..].iter().take(FITS).map_while(|byte| char::from(*byte).to_digit(radix));
        let (value, end) = digits.fold((0, prefix), |(value, end), digit| {
            (value * i64::from(radix) + i64::from(digit), end + 1)
        });
        let complete = end > prefix && !bytes.get(end).copied().is_some_and(continues_name);
        self.at += if complete { end } else { 0 };
        complete.then_some(value)
    }

    /// An integer in any base. Values past `i64::MAX` keep their 64 bits, as in the assembler.
    pub fn integer(&mut self) -> Parsed<i64> {
        let mark = self.mark();
        let token = self.take_while(|byte| byte.is_ascii_alphanumeric());
        let (radix, digits) = match token.trim_end_matches(['u', 'U', 'l', 'L']).as_bytes() {
            [b'0', b'x' | b'X', digits @ ..] => (16, digits),
            [b'0', b'b' | b'B', digits @ ..] => (2, digits),
            digits @ [b'0', ..] => (8, digits),
            digits => (10, digits),
        };
        let mut value = Some(0u64);
        for byte in digits {
            let Some(digit) = char::from(*byte).to_digit(radix) else {
                return self.no_number(mark);
            };
            value = value.and_then(|v| v.checked_mul(radix.into())?.checked_add(digit.into()));
        }
        match value {
            _ if digits.is_empty() => self.no_number(mark),
            Some(value) => Ok(value as i64),
            None => fail(
                reason!(SYNTAX, "{} does not fit in 64 bits.", Operand::code(token)),
                self.span_from(mark),
            ),
        }
    }

    fn no_number<T>(&self, mark: usize) -> Parsed<T> {
        Self { at: mark, ..*self }.expected("a number")
    }

    /// A number with a point or an exponent, if one is next.
    pub fn float(&mut self) -> Option<f64> {
        let mut ahead = *self;
        let mark = ahead.mark();
        let whole = ahead.take_while(|byte| byte.is_ascii_digit());
        if !(ahead.adjacent() == b'.' || !whole.is_empty() && ahead.adjacent() | 0x20 == b'e') {
            return None;
        }
        let mantissa = ahead.take_while(continues_name);
        if mantissa.ends_with(['e', 'E']) && matches!(ahead.adjacent(), b'+' | b'-') {
            ahead.at += 1;
            ahead.take_while(continues_name);
        }
        let value = ahead.text_from(mark).parse().ok()?;
        *self = ahead;
        Some(value)
    }
}
