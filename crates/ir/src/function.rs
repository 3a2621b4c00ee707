//! A function's header: its linkage, convention, parameters and attributes.

use wavestart_abi::diagnostic::nearest;
use wavestart_abi::program::{Attribute, Convention, Reach};
use wavestart_abi::report::Stage;
use wavestart_abi::{Span, text};

use crate::facts::Facts;
use crate::lexer::{Kind, Token};
use crate::module::Module;
use crate::parser::{Parsed, unknown};
use crate::symbols::Definition;
use crate::types::Type;

/// The function that is being read.
pub struct Draft<'a> {
    pub name: Token<'a>,
    pub span: Span,
    pub convention: Convention,
    pub replaceable: bool,
    pub parameters: Vec<DraftParameter<'a>>,
    pub attributes: Vec<Attribute>,
    pub groups: Vec<Token<'a>>,
    pub attributes_end: Span,
    /// Each kind of metadata with its node.
    pub attachments: Vec<(&'a str, Token<'a>)>,
    pub facts: Option<Facts<'a>>,
    pub broken: bool,
}

pub struct DraftParameter<'a> {
    pub name: Option<&'a str>,
    pub span: Span,
    pub declared: Type,
    /// With `byref`, the type that is passed.
    pub ty: Type,
    pub type_name: &'a str,
    pub align: Option<u64>,
    pub in_register: bool,
    pub by_reference: bool,
    pub hidden: bool,
    pub used: Reach,
}

/// Each convention's keyword and its number in `cc N`.
#[rustfmt::skip]
const CONVENTIONS: [(&str, u32, Convention); 15] = [
    ("amdgpu_kernel", 91, Convention::Entry(Stage::Kernel)),
    ("spir_kernel", 76, Convention::Entry(Stage::Kernel)),
    ("amdgpu_cs", 90, Convention::Entry(Stage::Compute)),
    ("amdgpu_ps", 89, Convention::Entry(Stage::Pixel)),
    ("amdgpu_vs", 87, Convention::Entry(Stage::Vertex)),
    ("amdgpu_gs", 88, Convention::Entry(Stage::Geometry)),
    ("amdgpu_es", 96, Convention::Entry(Stage::Export)),
    ("amdgpu_hs", 93, Convention::Entry(Stage::Hull)),
    ("amdgpu_ls", 95, Convention::Entry(Stage::Local)),
    ("amdgpu_gfx", 100, Convention::Graphics),
    ("amdgpu_gfx_whole_wave", 124, Convention::Graphics),
    ("amdgpu_cs_chain", 104, Convention::Unmodelled("amdgpu_cs_chain")),
    ("amdgpu_cs_chain_preserve", 105, Convention::Unmodelled("amdgpu_cs_chain_preserve")),
    ("ptx_kernel", 71, Convention::Unmodelled("ptx_kernel")),
    ("spir_func", 75, Convention::Callable),
];

const REPLACEABLE: [&str; 5] =
    ["linkonce", "linkonce_odr", "weak", "weak_odr", "available_externally"];

impl<'a> Module<'a> {
    pub fn function(&mut self) -> Parsed {
        let keyword = self.parser.advance();
        let (convention, replaceable) = self.before_return_type()?;
        self.types.parse(&mut self.parser)?;
        let name = self.parser.expect_kind(Kind::Global, "the function's name")?;
        self.symbols.define(name, Definition::Function(self.functions.count()))?;
        let mut draft = Draft {
            name,
            span: keyword.span,
            convention,
            replaceable,
            parameters: Vec::new(),
            attributes: Vec::new(),
            groups: Vec::new(),
            attributes_end: name.span,
            attachments: Vec::new(),
            facts: None,
            broken: false,
        };
        let defines = keyword.text == "define";
        let read =
            self.parameters(&mut draft).and_then(|()| self.after_parameters(&mut draft, defines));
        let read = read.and_then(|()| if defines { self.body(&mut draft) } else { Ok(()) });
        draft.broken |= read.is_err();
        draft.span = keyword.span.to(self.parser.last);
        self.functions.add(draft);
        read
    }

    /// Reads linkage, convention and return attributes, of which newer IR may have unknown ones.
    fn before_return_type(&mut self) -> Parsed<(Convention, bool)> {
        let (mut convention, mut replaceable) = (Convention::Callable, false);
        let parser = &mut self.parser;
        let mut last_word = None;
        while !parser.at_type() {
            let token = parser.token;
            if token.kind == Kind::Global || parser.at_next_statement() {
                // What stood before the name was meant as its type.
                return Err(match last_word.filter(|_| token.kind == Kind::Global) {
                    Some(mut at_word) => self
                        .types
                        .parse(&mut at_word)
                        .err()
                        .unwrap_or_else(|| parser.expected("a return type")),
                    None => parser.expected("a return type"),
                });
            }
            let word = parser.word();
            last_word = if word.is_empty() { last_word } else { Some(*parser) };
            replaceable |= REPLACEABLE.contains(&word);
            let number = if word == "cc" {
                parser.peek().text.parse().ok()
            } else {
                word.strip_prefix("cc").and_then(|number| number.parse().ok())
            };
            match CONVENTIONS
                .iter()
                .find(|(name, known, _)| *name == word || Some(*known) == number)
            {
                Some((.., named)) => convention = *named,
                None if word.starts_with("amd") || word.ends_with("kernel") => {
                    let meant = nearest(word, CONVENTIONS.map(|(name, ..)| name))
                        .unwrap_or("amdgpu_kernel");
                    return Err(unknown(
                        token.span,
                        "calling convention",
                        word,
                        Some(meant.into()),
                    ));
                }
                None => {}
            }
            parser.skip_item()?;
        }
        Ok((convention, replaceable))
    }

    fn parameters(&mut self, draft: &mut Draft<'a>) -> Parsed {
        self.parser.expect(b'(')?;
        let mut first = true;
        while !self.parser.eat(b')') {
            if !std::mem::take(&mut first) && !self.parser.eat(b',') {
                return Err(self.parser.expected(text!("`,` or `)`")));
            }
            if !self.parser.eat_word("...") {
                draft.parameters.push(self.parameter()?);
            }
        }
        Ok(())
    }

    fn parameter(&mut self) -> Parsed<DraftParameter<'a>> {
        let parser = &mut self.parser;
        let start = parser.token.span;
        let declared = self.types.parse(parser)?;
        let mut ty = declared;
        let mut type_name = parser.text_since(start);
        let (mut align, mut in_register, mut by_reference, mut hidden) =
            (None, false, false, false);
        while matches!(parser.token.kind, Kind::Word | Kind::String | Kind::Mark(b'(' | b'='))
            && !parser.at_next_statement()
            && !parser.at_type()
        {
            if let Some(stated) = parser.alignment()? {
                align = Some(stated);
            } else if parser.eat_word("byref") {
                parser.expect(b'(')?;
                let inner = parser.token.span;
                (ty, by_reference) = (self.types.parse(parser)?, true);
                type_name = parser.text_since(inner);
                parser.expect(b')')?;
            } else {
                let word = parser.word();
                let may_be_slip =
                    !matches!(word, "" | "inreg" | "noundef" | "readonly" | "captures");
                let known = ["inreg", "byref", "align", "addrspace"];
                if may_be_slip
                    && let Some(meant) = nearest(word, known).filter(|meant| *meant != word)
                {
                    return Err(unknown(
                        parser.token.span,
                        "parameter attribute",
                        word,
                        Some(meant.into()),
                    ));
                }
                in_register |= word == "inreg";
                hidden |= parser.token.text == "amdgpu-hidden-argument";
                parser.skip_item()?;
            }
        }
        let name = parser.take(Kind::Local).map(|name| name.text);
        let (span, used) = (start.to(parser.last), Reach::Absent);
        Ok(DraftParameter {
            name,
            span,
            declared,
            ty,
            type_name,
            align,
            in_register,
            by_reference,
            hidden,
            used,
        })
    }

    fn after_parameters(&mut self, draft: &mut Draft<'a>, defines: bool) -> Parsed {
        draft.attributes_end = self.parser.last.after();
        while !self.parser.at(b'{') && !self.parser.at_next_statement() {
            let token = self.parser.token;
            if !defines && token.starts_line && token.kind != Kind::Group {
                break;
            }
            match (token.kind, token.text) {
                (Kind::Metadata, kind) => {
                    self.parser.advance();
                    draft.attachments.push((kind, self.parser.token));
                    self.parser.eat(b'!');
                    self.parser.skip_item()?;
                    continue;
                }
                (Kind::Word, "section" | "partition" | "gc" | "align") => {
                    self.parser.advance();
                    self.parser.advance();
                    continue;
                }
                (Kind::Word, "prefix" | "prologue" | "personality") => {
                    self.parser.advance();
                    self.types.parse(&mut self.parser)?;
                    self.parser.skip_item()?;
                    continue;
                }
                (Kind::Mark(b'('), _) => self.parser.skip_item()?,
                (Kind::Group, _) => draft.groups.push(self.parser.advance()),
                (Kind::Word | Kind::String, _)
                    if !matches!(token.text, "ret" | "call" | "store") =>
                {
                    self.attribute(&mut draft.attributes)?
                }
                _ => {
                    return Err(self.parser.expected(text!(if defines {
                        "an attribute or `{`"
                    } else {
                        "an attribute"
                    })));
                }
            }
            if token.text != "comdat" && token.kind != Kind::Mark(b'(') {
                draft.attributes_end = self.parser.last.after();
            }
        }
        Ok(())
    }
}
