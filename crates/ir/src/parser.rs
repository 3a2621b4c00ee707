//! A token of lookahead, and the steps that every part of the grammar is built from.

use wavestart_abi::diagnostic::{SYNTAX, UNKNOWN_NAME, suggestion};
use wavestart_abi::{Diagnostic, Fix, Operand, Span, Text, reason, text};

use crate::lexer::{Kind, Lexer, Point, Token};

pub type Parsed<T = ()> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    lexer: Lexer<'a>,
    pub token: Token<'a>,
    /// The token before `token`.
    pub last: Span,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, point: Point) -> Self {
        Self::resume(Lexer::new(source, point))
    }

    pub fn resume(mut lexer: Lexer<'a>) -> Self {
        let last = Span { file: 0, start: lexer.at as u32, end: lexer.at as u32, line: lexer.line };
        Self { token: lexer.next(), lexer, last }
    }

    /// A lexer that is about to read the current token.
    pub fn before_token(&self) -> Lexer<'a> {
        Lexer::new(self.lexer.source, self.token.span.into())
    }

    /// A lexer that has just read the current token.
    pub fn after_token(&self) -> Lexer<'a> {
        self.lexer
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.last = self.token.span;
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    pub fn peek(&self) -> Token<'a> {
        self.after_token().next()
    }

    /// The text from `start` to the end of the last token.
    pub fn text_since(&self, start: Span) -> &'a str {
        self.lexer.source.get(start.start as usize..self.last.end as usize).unwrap_or_default()
    }

    /// The current token if it is a word, else nothing.
    pub fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    pub fn at(&self, mark: u8) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    pub fn take(&mut self, kind: Kind) -> Option<Token<'a>> {
        (self.token.kind == kind).then(|| self.advance())
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.take(Kind::Mark(mark)).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.take(Kind::Word).is_some()
    }

    pub fn expect(&mut self, mark: u8) -> Parsed {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.expected(Operand::code(char::from(mark).to_string())))
        }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &'static str) -> Parsed<Token<'a>> {
        self.take(kind).ok_or_else(|| self.expected(what))
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        let too_large =
            self.word().len() > 9 && self.word().bytes().all(|byte| byte.is_ascii_digit());
        let number = self
            .word()
            .parse()
            .map_err(|_| self.expected(if too_large { "a smaller number" } else { "a number" }))?;
        self.advance();
        Ok(number)
    }

    /// Reads `align N`, if it is here.
    pub fn alignment(&mut self) -> Parsed<Option<u64>> {
        if !self.eat_word("align") {
            return Ok(None);
        }
        let bracketed = self.eat(b'(');
        let align: u64 = self.number()?;
        if !align.is_power_of_two() || align > 1 << 32 {
            return Err(error(
                self.last,
                text!("An alignment must be a power of two up to 2³², and {} is not.", align),
            ));
        }
        if bracketed {
            self.expect(b')')?;
        }
        Ok(Some(align))
    }

    /// Reads `addrspace(N)`, if it is here.
    pub fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(b'(')?;
        let space = match self.take(Kind::String).map(|token| token.text) {
            Some("A") => 5,
            Some("G") => 1,
            Some(_) => 0,
            None => self.number()?,
        };
        self.expect(b')')?;
        Ok(Some(space))
    }

    /// Skips the current token, and if it opens a bracket, all up to the matching one.
    pub fn skip_item(&mut self) -> Parsed {
        let (opening, mut depth) = (self.token, 0_usize);
        loop {
            match self.token.kind {
                Kind::Mark(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Mark(b')' | b']' | b'}' | b'>') if depth > 0 => depth -= 1,
                Kind::Unclosed => return Err(self.expected("")),
                _ if depth > 0 && self.at_next_statement() => {
                    return Err(unclosed(opening.span, opening.text));
                }
                _ => {}
            }
            self.advance();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Whether a top-level statement starts here, so that the one being read is over.
    pub fn at_next_statement(&self) -> bool {
        match self.token.kind {
            Kind::End => true,
            Kind::Word => self.token.starts_line && TOP_LEVEL_WORDS.contains(&self.token.text),
            Kind::Local | Kind::Global | Kind::Metadata => {
                self.token.starts_line && self.peek().kind == Kind::Mark(b'=')
            }
            _ => false,
        }
    }

    /// An error at the current token, or at the end of the last line if that stops short.
    pub fn expected(&self, what: impl Into<Operand>) -> Box<Diagnostic> {
        let Token { kind, span, starts_line, .. } = self.token;
        let found = self.lexer.source[span.start as usize..span.end as usize]
            .chars()
            .take(40)
            .collect::<String>();
        match kind {
            Kind::Unclosed => error(span, text!("This string has no closing `\"`.")),
            Kind::End => error(self.last, text!("Expected {}, but the text ends.", what.into())),
            _ if starts_line && self.last.start != self.last.end => {
                error(self.last, text!("Expected {} after this.", what.into()))
            }
            _ => {
                error(span, text!("Expected {}, but found {}.", what.into(), Operand::code(found)))
            }
        }
    }
}

pub const TOP_LEVEL_WORDS: [&str; 8] = [
    "define",
    "declare",
    "attributes",
    "target",
    "source_filename",
    "module",
    "uselistorder",
    "uselistorder_bb",
];

pub fn error(span: Span, message: Text) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(reason!(SYNTAX, "{}", message)).at(span))
}

pub fn unclosed(span: Span, bracket: &str) -> Box<Diagnostic> {
    error(span, text!("This {} is never closed.", Operand::code(bracket)))
}

/// An error for a name that nothing defines, with the edit that makes it `meant`.
pub fn unknown(
    span: Span,
    kind: &'static str,
    name: &str,
    meant: Option<String>,
) -> Box<Diagnostic> {
    let reason = reason!(UNKNOWN_NAME, "There is no {} {}.", kind, Operand::code(name))
        .then(suggestion(meant.as_deref()));
    Box::new(Diagnostic::error(reason).at(span).with_fix(meant.map(|meant| respell(span, meant))))
}

pub fn respell(span: Span, meant: String) -> Fix {
    Fix::replace(text!("Change to {}", Operand::code(meant.as_str())), span, meant)
}
