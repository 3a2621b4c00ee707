//! Types, as they are written and as names stand for them.

mod fat;
mod layout;

pub use layout::{Measure, Step};

use rustc_hash::FxHashMap;
use wavestart_abi::diagnostic::{LIMIT, nearest};
use wavestart_abi::program::{Shape, space};
use wavestart_abi::{Diagnostic, Span, reason, text};

use crate::lexer::Kind;
use crate::parser::{Parsed, Parser, error, unknown};

/// How deeply types may nest.
pub const MAX_TYPE_DEPTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Integer(u32),
    Float(u32),
    Pointer(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Vector(u32, Scalar),
    /// An index into [`Types`].
    Composite(u32),
    NamedBarrier,
    Void,
    /// A label, a function, a token or the like.
    Sizeless,
}

#[derive(Debug)]
enum Composite<'a> {
    Array(u64, Type),
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    /// The definition is missing until it is read.
    Named {
        name: &'a str,
        first_use: Span,
        definition: Option<Type>,
    },
}

#[derive(Default)]
pub struct Types<'a> {
    composites: Vec<(Composite<'a>, Option<Measure>)>,
    names: FxHashMap<&'a str, u32>,
    /// Each array and struct is built once, however often it is spelt out.
    spellings: FxHashMap<&'a str, u32>,
    /// What [`Self::passed_as`] has changed so far.
    passed: FxHashMap<Type, Type>,
}

#[rustfmt::skip]
const KEYWORDS: [&str; 18] = [
    "ptr", "void", "float", "double", "half", "bfloat", "fp128", "i1", "i8", "i16", "i32", "i64", "i128",
    "label", "metadata", "token", "x86_fp80", "ppc_fp128",
];

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(bits) | Self::Float(bits) => bits,
            Self::Pointer(space) => space::pointer_bits(space).0,
        }
    }
}

impl Type {
    /// The address space of a pointer, or of a vector of them.
    pub fn space(self) -> Option<u32> {
        match self {
            Self::Scalar(Scalar::Pointer(space)) | Self::Vector(_, Scalar::Pointer(space)) => {
                Some(space)
            }
            _ => None,
        }
    }

    fn of_word(word: &str) -> Option<Type> {
        Some(Type::Scalar(match word {
            "ptr" => Scalar::Pointer(space::FLAT),
            "float" => Scalar::Float(32),
            "double" => Scalar::Float(64),
            "half" | "bfloat" => Scalar::Float(16),
            "fp128" | "ppc_fp128" => Scalar::Float(128),
            "x86_fp80" => Scalar::Float(80),
            "void" => return Some(Type::Void),
            "label" | "metadata" | "token" | "opaque" | "target" | "..." => {
                return Some(Type::Sizeless);
            }
            // Newer IR has byte types, `b8` and so on, which are laid out as integers are.
            _ => Scalar::Integer(
                word.strip_prefix(['i', 'b'])?
                    .parse()
                    .ok()
                    .filter(|bits| (1..=1 << 23).contains(bits))?,
            ),
        }))
    }
}

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        matches!(self.token.kind, Kind::Local | Kind::Mark(b'<' | b'[' | b'{'))
            || Type::of_word(self.word()).is_some()
    }
}

impl<'a> Types<'a> {
    pub fn parse(&mut self, parser: &mut Parser<'a>) -> Parsed<Type> {
        self.nested(parser, 0)
    }

    pub fn define(&mut self, name: &'a str, span: Span, parser: &mut Parser<'a>) -> Parsed {
        let (index, ty) = (self.named(name, span), self.parse(parser)?);
        self.composites[index as usize].0 =
            Composite::Named { name, first_use: span, definition: Some(ty) };
        Ok(())
    }

    pub fn is_defined(&self, name: &str) -> bool {
        let composite = self.names.get(name).map(|index| &self.composites[*index as usize].0);
        matches!(composite, Some(Composite::Named { definition: Some(_), .. }))
    }

    fn add(&mut self, composite: Composite<'a>) -> u32 {
        self.composites.push((composite, None));
        self.composites.len() as u32 - 1
    }

    fn named(&mut self, name: &'a str, first_use: Span) -> u32 {
        if let Some(index) = self.names.get(name) {
            return *index;
        }
        let index = self.add(Composite::Named { name, first_use, definition: None });
        self.names.insert(name, index);
        index
    }

    fn spelt(&mut self, spelling: &'a str, composite: Composite<'a>) -> Type {
        let index = self.spellings.get(spelling).copied().unwrap_or_else(|| self.add(composite));
        self.spellings.insert(spelling, index);
        Type::Composite(index)
    }

    fn nested(&mut self, parser: &mut Parser<'a>, depth: usize) -> Parsed<Type> {
        if depth > MAX_TYPE_DEPTH {
            return Err(too_deep(parser.token.span));
        }
        let mut ty = self.base(parser, depth)?;
        // Typed pointers and function types are written after the type that they start from.
        loop {
            let space = parser.address_space()?;
            ty = match space {
                _ if parser.eat(b'*') => {
                    Type::Scalar(Scalar::Pointer(space.unwrap_or(space::FLAT)))
                }
                Some(space) if ty == Type::Scalar(Scalar::Pointer(space::FLAT)) => {
                    Type::Scalar(Scalar::Pointer(space))
                }
                Some(_) => return Err(parser.expected(text!("`*`"))),
                None if parser.at(b'(') => {
                    parser.skip_item()?;
                    if ty == Type::Void { ty } else { Type::Sizeless }
                }
                None => return Ok(ty),
            };
        }
    }

    fn base(&mut self, parser: &mut Parser<'a>, depth: usize) -> Parsed<Type> {
        let start = parser.token;
        if let Some(ty) = Type::of_word(parser.word()) {
            parser.advance();
            if start.text == "target" {
                parser.skip_item()?;
                if parser.text_since(start.span).contains("\"amdgcn.named.barrier\"") {
                    return Ok(Type::NamedBarrier);
                }
            }
            return Ok(ty);
        }
        let packed = parser.at(b'<') && parser.peek().kind == Kind::Mark(b'{') && parser.eat(b'<');
        match parser.token.kind {
            Kind::Local => Ok(Type::Composite(self.named(parser.advance().text, start.span))),
            Kind::Mark(b'{') => {
                parser.advance();
                let mut fields = Vec::new();
                while !parser.eat(b'}') {
                    if !fields.is_empty() {
                        parser.expect(b',')?;
                    }
                    fields.push(self.nested(parser, depth + 1)?);
                }
                if packed {
                    parser.expect(b'>')?;
                }
                Ok(self.spelt(parser.text_since(start.span), Composite::Struct { fields, packed }))
            }
            Kind::Mark(b'[') => {
                let (count, element) = self.sequence(parser, depth, b']')?;
                Ok(self.spelt(parser.text_since(start.span), Composite::Array(count, element)))
            }
            Kind::Mark(b'<') => {
                let (count, element) = self.sequence(parser, depth, b'>')?;
                match (count, self.resolve(element)) {
                    (1.., Type::Scalar(element)) => Ok(Type::Vector(count, element)),
                    _ => Err(error(
                        start.span.to(parser.last),
                        text!("A vector needs at least one element, of a number or pointer type."),
                    )),
                }
            }
            Kind::Word if !start.starts_line || depth == 0 && !parser.at_next_statement() => {
                Err(unknown(
                    start.span,
                    "type",
                    start.text,
                    nearest(start.text, KEYWORDS).map(String::from),
                ))
            }
            _ => Err(parser.expected("a type")),
        }
    }

    fn sequence<N: std::str::FromStr>(
        &mut self,
        parser: &mut Parser<'a>,
        depth: usize,
        close: u8,
    ) -> Parsed<(N, Type)> {
        parser.advance();
        let count = parser.number()?;
        if !parser.eat_word("x") {
            return Err(parser.expected(text!("`x`")));
        }
        let element = self.nested(parser, depth + 1)?;
        parser.expect(close)?;
        Ok((count, element))
    }

    /// The type that a name stands for.
    pub fn resolve(&self, mut ty: Type) -> Type {
        for _ in 0..MAX_TYPE_DEPTH {
            match self.composite(ty) {
                Some(Composite::Named { definition: Some(definition), .. }) => ty = *definition,
                _ => break,
            }
        }
        ty
    }

    fn composite(&self, ty: Type) -> Option<&Composite<'a>> {
        let Type::Composite(index) = ty else { return None };
        Some(&self.composites[index as usize].0)
    }

    pub fn shape(&self, ty: Type) -> Shape {
        match self.resolve(ty) {
            Type::Scalar(Scalar::Pointer(space)) => Shape::Pointer { space },
            Type::Scalar(_) => Shape::Scalar,
            Type::Vector(count, element) => Shape::Vector { count, element_bits: element.bits() },
            _ => Shape::Aggregate,
        }
    }

    /// The one scalar that a vector, or nested arrays of vectors or scalars, is made of.
    pub fn uniform_element(&self, mut ty: Type) -> Option<Scalar> {
        for depth in 0..MAX_TYPE_DEPTH {
            ty = self.resolve(ty);
            match (ty, self.composite(ty)) {
                (_, Some(Composite::Array(_, element))) => ty = *element,
                (Type::Vector(_, element), _) => return Some(element),
                (Type::Scalar(element), _) if depth > 0 => return Some(element),
                _ => break,
            }
        }
        None
    }
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    let reason = reason!(
        LIMIT,
        "This type contains itself, or nests more than {} deep, which is the limit.",
        MAX_TYPE_DEPTH
    );
    Box::new(Diagnostic::error(reason).at(span))
}
