//! The statements at the top level of a module.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavestart_abi::diagnostic::{LIMIT, nearest};
use wavestart_abi::program::Attribute;
use wavestart_abi::target::Said;
use wavestart_abi::{Diagnostic, reason, text};

use crate::attributes;
use crate::code::Code;

use crate::global::Shared;
use crate::lexer::{Kind, Lexer, Point, Token};
use crate::link::Functions;
use crate::metadata::Metadata;
use crate::parser::{Parsed, Parser, TOP_LEVEL_WORDS, error, unknown};
use crate::skim::skim;
use crate::symbols::Symbols;
use crate::types::Types;

/// Past this many, more diagnostics would only bury the first.
const MAX_DIAGNOSTICS: usize = 200;

pub struct Module<'a> {
    pub source: &'a str,
    pub parser: Parser<'a>,
    pub types: Types<'a>,
    pub symbols: Symbols<'a>,
    pub metadata: Metadata<'a>,
    pub functions: Functions<'a>,
    pub variables: Vec<Shared<'a>>,
    pub groups: FxHashMap<&'a str, Arc<[Attribute]>>,
    pub triple: Option<Said>,
    /// The lists of constructors and destructors that are not empty.
    pub structors: Vec<Token<'a>>,
    /// The body being read. It is kept so that the next one reuses its memory.
    pub code: Code<'a>,
    /// The address space of each spelling of a pointer type, since most loads repeat one.
    pub address_spaces: FxHashMap<&'a str, u32>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Module<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            parser: Parser::new(source, Point { at: 0, line: 1 }),
            types: Types::default(),
            symbols: Symbols::default(),
            metadata: Metadata::new(source),
            functions: Functions::default(),
            variables: Vec::new(),
            groups: FxHashMap::default(),
            triple: None,
            structors: Vec::new(),
            code: Code::default(),
            address_spaces: FxHashMap::default(),
            diagnostics: Vec::new(),
        }
    }

    pub fn has_room_to_report(&self) -> bool {
        self.diagnostics.len() < MAX_DIAGNOSTICS
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if self.has_room_to_report() {
            self.diagnostics.push(diagnostic);
            if !self.has_room_to_report() {
                self.diagnostics.push(Diagnostic::error(reason!(
                    LIMIT,
                    "Only the first {} problems are listed.",
                    MAX_DIAGNOSTICS
                )));
            }
        }
    }

    pub fn read_all(&mut self) {
        while self.parser.token.kind != Kind::End {
            let start = self.parser;
            if let Err(diagnostic) = self.statement() {
                self.report(*diagnostic);
                self.recover(start);
            }
        }
    }

    /// Moves to the next statement at the margin, past the rest of any function.
    fn recover(&mut self, start: Parser<'a>) {
        let mut lexer = if self.parser.last.line > start.token.span.line {
            Lexer::new(self.source, self.parser.last.into())
        } else {
            start.before_token()
        };
        loop {
            lexer.skip_line();
            self.parser = Parser::resume(lexer);
            let is_value = self.parser.token.kind == Kind::Local
                && !self.parser.after_token().rest().starts_with(b" = type");
            if self.parser.at_next_statement() && !is_value {
                return;
            }
            lexer = self.parser.after_token();
        }
    }

    fn statement(&mut self) -> Parsed {
        let first = self.parser.token;
        match (first.kind, first.text) {
            (Kind::Word, "define" | "declare") => self.function(),
            (Kind::Word, "attributes") => self.attribute_group(),
            (Kind::Word, "target") if self.parser.peek().text == "triple" => {
                self.parser.advance();
                self.parser.advance();
                self.parser.expect(b'=')?;
                let triple = self.parser.expect_kind(Kind::String, "a triple in quotes")?;
                self.triple =
                    Said::at(triple.text, triple.span).filter(|_| !triple.text.is_empty());
                Ok(())
            }
            (Kind::Word, word) if TOP_LEVEL_WORDS.contains(&word) || word.starts_with('$') => {
                self.skip_line()
            }
            (Kind::Mark(b'^'), _) => self.skip_line(),
            (Kind::Metadata, _) => self.metadata_node(),
            (Kind::Global, _) => self.global(),
            (Kind::Local, name) => {
                self.parser.advance();
                self.parser.expect(b'=')?;
                if !self.parser.eat_word("type") {
                    return Err(error(
                        first.span,
                        text!(
                            "An instruction must be inside a function: `define amdgpu_kernel void @k() { … }`."
                        ),
                    ));
                }
                self.types.define(name, first.span, &mut self.parser)
            }
            (Kind::Word, word) if let Some(meant) = nearest(word, TOP_LEVEL_WORDS) => {
                Err(unknown(first.span, "statement", word, Some(meant.into())))
            }
            _ => Err(error(
                first.span,
                text!("Expected `define`, `declare`, a global, attributes or metadata here."),
            )),
        }
    }

    fn skip_line(&mut self) -> Parsed {
        let mut lexer = self.parser.before_token();
        lexer.skip_line();
        self.parser = Parser::resume(lexer);
        Ok(())
    }

    fn attribute_group(&mut self) -> Parsed {
        self.parser.advance();
        let id = self.parser.expect_kind(Kind::Group, "a group's number, such as #0")?;
        self.parser.expect(b'=')?;
        self.parser.expect(b'{')?;
        let mut group =
            self.groups.get(id.text).map(|earlier| earlier.to_vec()).unwrap_or_default();
        while !self.parser.eat(b'}') {
            if !matches!(self.parser.token.kind, Kind::Word | Kind::String)
                || self.parser.at_next_statement()
            {
                return Err(self.parser.expected(text!("an attribute or `}`")));
            }
            self.attribute(&mut group)?;
        }
        self.groups.insert(id.text, group.into());
        Ok(())
    }

    pub fn attribute(&mut self, into: &mut Vec<Attribute>) -> Parsed {
        attributes::read(&mut self.parser, into)?;
        if let Some(slip) =
            into.last().filter(|_| self.has_room_to_report()).and_then(attributes::check_spelling)
        {
            self.report(slip);
        }
        Ok(())
    }

    fn metadata_node(&mut self) -> Parsed {
        // Debug information is most of many files, so its lines are passed over without tokens.
        let (name, mut lexer) = (self.parser.token, self.parser.after_token());
        let rest = lexer.rest();
        if rest.starts_with(b" = !DI") || rest.starts_with(b" = distinct !DI") {
            lexer.skip_line();
            if self.source[..lexer.at].trim_end().ends_with(')') {
                self.parser = Parser::resume(lexer);
                return Ok(());
            }
        }
        self.parser.advance();
        self.parser.expect(b'=')?;
        self.parser.eat_word("distinct");
        match self.parser.token.kind {
            Kind::Mark(b'!') => self.metadata.define(name.text, self.parser.token.span.into()),
            Kind::Metadata => {}
            _ => return Err(self.parser.expected("a metadata node")),
        }
        let mut lexer = self.parser.before_token();
        skim(&mut lexer, |_, _, _| {})?;
        self.parser = Parser::resume(lexer);
        Ok(())
    }
}
