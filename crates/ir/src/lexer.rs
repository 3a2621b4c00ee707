//! Splits IR text into tokens, from any point in it.

use std::borrow::Cow;

use wavestart_abi::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a type or a number.
    Word,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name` or `!12`
    Metadata,
    /// `#0`, or a debug record's `#dbg_value`
    Group,
    String,
    /// A string that its line does not close.
    Unclosed,
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without its sigil and quotes.
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

/// A place in the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub at: u32,
    pub line: u32,
}

impl From<Span> for Point {
    fn from(span: Span) -> Self {
        Self { at: span.start, line: span.line }
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub source: &'a str,
    pub at: usize,
    pub line: u32,
}

/// How a compiler starts the line of an instruction that has a result.
pub const RESULT_LINE: &[u8] = b"\n  %";

static IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] =
            u8::is_ascii_alphanumeric(&byte) || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, point: Point) -> Self {
        Self { source, at: point.at as usize, line: point.line }
    }

    pub fn byte(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Moves to the line's end, before its newline.
    pub fn skip_line(&mut self) {
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    fn skip_block_comment(&mut self) {
        let length =
            memchr::memmem::find(self.rest(), b"*/").map_or(self.rest().len(), |at| at + 2);
        self.line += memchr::memchr_iter(b'\n', &self.rest()[..length]).count() as u32;
        self.at += length;
    }

    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        while self.byte() == Some(b' ') {
            self.at += 1;
        }
        if self.byte().is_some_and(|byte| byte < b' ' || byte == b';' || byte == b'/') {
            self.skip_lines_and_comments();
        }
    }

    fn skip_lines_and_comments(&mut self) {
        loop {
            match self.byte() {
                Some(b' ' | b'\t' | b'\r' | 0x0c) => self.at += 1,
                Some(b'\n') => (self.at, self.line) = (self.at + 1, self.line + 1),
                Some(b';') => self.skip_line(),
                Some(b'/') if self.rest().starts_with(b"/*") => self.skip_block_comment(),
                _ => return,
            }
        }
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'a str {
        let start = self.at;
        let rest = self.rest();
        self.at += rest.iter().position(|byte| !IN_NAME[usize::from(*byte)]).unwrap_or(rest.len());
        &self.source[start..self.at]
    }

    /// Reads the string that starts here. One that is left open ends with its line.
    pub fn string(&mut self) -> Option<&'a str> {
        self.at += 1;
        let (start, rest) = (self.at, self.rest());
        let mut length = memchr::memchr2(b'"', b'\n', rest).unwrap_or(rest.len());
        if rest.get(length) != Some(&b'"') {
            match closing_quote_on_later_line(rest, length) {
                Some(later) => length = later,
                None => {
                    self.at += length;
                    return None;
                }
            }
            self.line += memchr::memchr_iter(b'\n', &rest[..length]).count() as u32;
        }
        self.at += length + 1;
        Some(&self.source[start..start + length])
    }

    /// Reads the name after the sigil that is here.
    #[inline(always)]
    pub fn name(&mut self) -> Option<&'a str> {
        self.at += 1;
        if self.byte() == Some(b'"') { self.string() } else { Some(self.word()) }
    }

    /// The span from `start` to here, which is on this line.
    pub fn since(&self, start: usize) -> Span {
        Span { file: 0, start: start as u32, end: self.at as u32, line: self.line }
    }

    /// Moves past a `%name` at the start of the next line, where compilers put most statements.
    #[inline(always)]
    pub fn result_on_next_line(&mut self) -> Option<Token<'a>> {
        let start = self.at + RESULT_LINE.len() - 1;
        self.rest().starts_with(RESULT_LINE).then_some(())?;
        let mut ahead = Self { at: start + 1, line: self.line + 1, ..*self };
        let (text, span) = (ahead.word(), ahead.since(start));
        (!text.is_empty()).then(|| {
            *self = ahead;
            Token { kind: Kind::Local, text, span, starts_line: true }
        })
    }

    pub fn next(&mut self) -> Token<'a> {
        let (before, line_before) = (self.at, self.line);
        self.skip_blanks();
        let (start, line) = (self.at, self.line);
        let named =
            |lexer: &mut Self, kind| lexer.name().map_or((Kind::Unclosed, ""), |text| (kind, text));
        let (kind, text) = match self.byte() {
            None => (Kind::End, ""),
            Some(b'%') => named(self, Kind::Local),
            Some(b'@') => named(self, Kind::Global),
            Some(b'#') => named(self, Kind::Group),
            Some(b'!') if self.rest().get(1).is_some_and(|next| IN_NAME[usize::from(*next)]) => {
                named(self, Kind::Metadata)
            }
            Some(b'"') => self.string().map_or((Kind::Unclosed, ""), |text| (Kind::String, text)),
            Some(byte) if IN_NAME[usize::from(byte)] => (Kind::Word, self.word()),
            Some(byte) => {
                self.at = self.source.ceil_char_boundary(start + 1);
                (Kind::Mark(byte), &self.source[start..self.at])
            }
        };
        let span = Span { file: 0, start: start as u32, end: self.at as u32, line };
        Token { kind, text, span, starts_line: before == 0 || line != line_before }
    }
}

/// Hand-written inline assembly may span lines. Its closing quote is then followed by the comma
/// before the constraints, which tells it from a quote that is still being typed.
fn closing_quote_on_later_line(rest: &[u8], from: usize) -> Option<usize> {
    const LONGEST: usize = 1 << 16;
    let quote = from + memchr::memchr(b'"', &rest[from..rest.len().min(from + LONGEST)])?;
    let next = rest[quote + 1..].iter().find(|byte| !byte.is_ascii_whitespace());
    (next == Some(&b',')).then_some(quote)
}

/// The bytes that a string or quoted name stands for.
pub fn unescape(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('\\') {
        return text.as_bytes().into();
    }
    let (mut bytes, mut at) = (Vec::with_capacity(text.len()), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let coded = || u8::from_str_radix(text.get(at + 1..at + 3)?, 16).ok();
        let (byte, length) = match byte {
            b'\\' if text[at + 1..].starts_with('\\') => (byte, 2),
            b'\\' => coded().map_or((byte, 1), |coded| (coded, 3)),
            _ => (byte, 1),
        };
        bytes.push(byte);
        at += length;
    }
    bytes.into()
}

/// A string or quoted name as text.
pub fn unescaped(text: &str) -> wavestart_abi::Str {
    String::from_utf8_lossy(&unescape(text)).as_ref().into()
}
