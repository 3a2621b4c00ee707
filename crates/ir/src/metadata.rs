//! Metadata nodes. Most are debug information, so a node is parsed only when something asks for it.

use rustc_hash::FxHashMap;
use wavestart_abi::Span;

use crate::lexer::{Kind, Point, Token};
use crate::parser::{Parsed, Parser, unknown};

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Number(i64),
    /// Still escaped.
    String(&'a str),
    Node(Token<'a>),
    Other,
}

impl<'a> Value<'a> {
    pub fn number(self) -> Option<i64> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    pub fn string(self) -> Option<&'a str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }
}

pub struct Tuple<'a> {
    pub values: Vec<Value<'a>>,
    pub span: Span,
}

impl Tuple<'_> {
    /// Its `i32` values, which are written signed or not.
    pub fn numbers(&self) -> Vec<u32> {
        self.values.iter().filter_map(|value| Some(value.number()? as u32)).collect()
    }
}

pub struct Metadata<'a> {
    source: &'a str,
    /// Where each tuple starts, by its name or number.
    tuples: FxHashMap<&'a str, Point>,
}

impl<'a> Metadata<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, tuples: FxHashMap::default() }
    }

    pub fn define(&mut self, name: &'a str, start: Point) {
        self.tuples.insert(name, start);
    }

    /// The tuple that a reference names, or that starts at it.
    pub fn tuple(&self, reference: Token<'a>) -> Parsed<Tuple<'a>> {
        let start = match reference.kind {
            Kind::Metadata => self.tuples.get(reference.text).copied(),
            _ => Some(reference.span.into()),
        };
        self.parse(start.ok_or_else(|| {
            unknown(reference.span, "metadata tuple", &format!("!{}", reference.text), None)
        })?)
    }

    pub fn named(&self, name: &str) -> Parsed<Option<Tuple<'a>>> {
        self.tuples.get(name).map(|start| self.parse(*start)).transpose()
    }

    /// The tuples that named metadata lists.
    pub fn listed(&self, name: &str) -> Parsed<Vec<Tuple<'a>>> {
        let nodes = self.named(name)?.into_iter().flat_map(|tuple| tuple.values);
        nodes
            .filter_map(
                |value| if let Value::Node(node) = value { Some(self.tuple(node)) } else { None },
            )
            .collect()
    }

    fn parse(&self, start: Point) -> Parsed<Tuple<'a>> {
        let mut parser = Parser::new(self.source, start);
        let first = parser.token.span;
        parser.expect(b'!')?;
        parser.expect(b'{')?;
        let mut values = Vec::new();
        while !parser.eat(b'}') {
            let (token, next) = (parser.token, parser.peek());
            values.push(match (token.kind, next.kind) {
                (Kind::Metadata, _) | (Kind::Mark(b'!'), Kind::Mark(b'{')) => Value::Node(token),
                (Kind::Mark(b'!'), Kind::String) => Value::String(next.text),
                (Kind::Word, Kind::Word) => next.text.parse().map_or(Value::Other, Value::Number),
                _ => Value::Other,
            });
            while !parser.eat(b',') && !parser.at(b'}') {
                if parser.at_next_statement() {
                    return Err(parser.expected(wavestart_abi::text!("`}`")));
                }
                parser.skip_item()?;
            }
        }
        Ok(Tuple { values, span: first.to(parser.last) })
    }
}
