//! The top level of a module: its statements, and the table of its global names.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavestart_abi::diagnostic::{LIMIT, nearest};
use wavestart_abi::intrinsic::Intrinsic;
use wavestart_abi::program::{Attribute, space};
use wavestart_abi::target::Said;
use wavestart_abi::{Diagnostic, Operand, Span, reason, text};

use crate::attributes;
use crate::body::Code;

use crate::lexer::{Kind, Lexer, Point, Token};
use crate::link::Functions;
use crate::metadata::Metadata;
use crate::parser::{Parsed, Parser, TOP_LEVEL_WORDS, error, unknown};
use crate::skim::skim;
use crate::types::{Type, Types};

/// Past this many, more diagnostics would only bury the first.
const MAX_DIAGNOSTICS: usize = 200;

/// Every linkage but `external`.
const OTHER_LINKAGES: [&str; 9] = [
    "private",
    "internal",
    "weak",
    "weak_odr",
    "linkonce",
    "linkonce_odr",
    "common",
    "extern_weak",
    "available_externally",
];

pub struct Symbol<'a> {
    pub name: &'a str,
    pub first_mention: Span,
    pub intrinsic: Option<Intrinsic>,
    pub definition: Definition,
    pub address_taken: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Missing,
    /// An index into [`Module::functions`].
    Function(usize),
    /// An index into [`Module::variables`].
    Shared(usize),
    Alias {
        target: Option<usize>,
        internal: bool,
    },
    /// Its definition has an error.
    Faulty,
    Other,
}

/// A variable in LDS or GDS.
pub struct Shared<'a> {
    pub name: Token<'a>,
    pub ty: Type,
    pub space: u32,
    pub external: bool,
    pub constant: bool,
    pub align: Option<u64>,
    pub absolute_symbol: Option<Token<'a>>,
}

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

#[derive(Default)]
pub struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Symbols<'a> {
    pub fn mention(&mut self, name: &'a str, span: Span) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            let (intrinsic, definition) = (Intrinsic::named(name), Definition::Missing);
            self.all.push(Symbol {
                name,
                first_mention: span,
                intrinsic,
                definition,
                address_taken: false,
            });
            self.all.len() - 1
        })
    }

    pub fn define(&mut self, name: Token<'a>, definition: Definition) -> Parsed {
        let index = self.mention(name.text, name.span);
        if self.all[index].definition != Definition::Missing {
            return Err(error(
                name.span,
                text!("{} is defined twice.", Operand::code(format!("@{}", name.text))),
            ));
        }
        self.all[index].definition = definition;
        Ok(())
    }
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

    fn global(&mut self) -> Parsed {
        let name = self.parser.advance();
        self.parser.expect(b'=')?;
        let (mut space, mut internal, mut external) = (space::FLAT, false, true);
        while !matches!(self.parser.word(), "global" | "constant" | "alias" | "ifunc") {
            internal |= self.parser.word() == "internal";
            external &= !OTHER_LINKAGES.contains(&self.parser.word());
            match self.parser.address_space()? {
                Some(stated) => space = stated,
                None if self.parser.at(b'(')
                    || self.parser.token.kind == Kind::Word
                        && !self.parser.at_type()
                        && !self.parser.at_next_statement() =>
                {
                    self.parser.skip_item()?
                }
                None => return Err(self.parser.expected(text!("`global`, `constant` or `alias`"))),
            }
        }
        let keyword = self.parser.advance().text;
        let (is_alias, constant) = (keyword == "alias", keyword == "constant");
        let ty = self.types.parse(&mut self.parser)?;
        if matches!(space, space::LDS | space::GDS) && !is_alias {
            return self.shared_variable(Shared {
                name,
                ty,
                space,
                external,
                constant,
                align: None,
                absolute_symbol: None,
            });
        }
        let mut mentioned = None;
        if !self.parser.token.starts_line
            || !self.parser.at_next_statement() && !self.parser.word().starts_with('$')
        {
            let takes_address = !matches!(name.text, "llvm.used" | "llvm.compiler.used");
            let mut lexer = self.parser.before_token();
            skim(&mut lexer, |sigil, name, span| {
                if sigil == b'@' {
                    let symbol = *mentioned.insert(self.symbols.mention(name, span));
                    self.symbols.all[symbol].address_taken |= takes_address;
                }
            })?;
            self.parser = Parser::resume(lexer);
        }
        if matches!(name.text, "llvm.global_ctors" | "llvm.global_dtors") && mentioned.is_some() {
            self.structors.push(name);
        }
        self.symbols.define(
            name,
            if is_alias {
                Definition::Alias { target: mentioned, internal }
            } else {
                Definition::Other
            },
        )
    }

    fn shared_variable(&mut self, mut variable: Shared<'a>) -> Parsed {
        let parser = &mut self.parser;
        while !parser.at_next_statement() && !parser.word().starts_with('$') {
            if let Some(align) = parser.alignment()? {
                variable.align = Some(align);
            } else if parser.token.kind == Kind::Metadata && parser.token.text == "absolute_symbol"
            {
                parser.advance();
                variable.absolute_symbol = Some(parser.token);
            } else if parser.token.starts_line
                && !self.source[..parser.last.end as usize].ends_with(',')
            {
                break;
            } else {
                parser.skip_item()?;
            }
        }
        self.symbols.define(variable.name, Definition::Shared(self.variables.len()))?;
        self.variables.push(variable);
        Ok(())
    }
}
