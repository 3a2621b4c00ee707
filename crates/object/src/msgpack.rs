//! Turns the MessagePack of a metadata note into a tree.

use std::cell::Cell;

use rmp::Marker;
use rmp::decode::{self, Bytes};
use smol_str::{ToSmolStr, format_smolstr};
use wavestart_abi::declared::{Content, MAX_DEPTH, MAX_NODES, Node, too_much_metadata};
use wavestart_abi::diagnostic::LIMIT;
use wavestart_abi::{Str, reason};

use crate::{Outcome, damaged, limits};

/// The document's values are taken from `allowance`, which is the whole file's.
pub fn parse(bytes: &[u8], allowance: &Cell<usize>) -> Outcome<Node> {
    let mut parser = Parser { bytes: Bytes::new(bytes), nodes: 0, keys: 0, too_much: false };
    let parsed = parser.node(0);
    charge(parser.nodes - parser.keys, allowance)?;
    match parsed {
        Some(node) => Ok(node),
        None if parser.too_much => Err(too_much_metadata()),
        None => damaged("its metadata is not valid MessagePack"),
    }
}

pub fn charge(values: usize, allowance: &Cell<usize>) -> Outcome {
    let left = allowance.get().checked_sub(values);
    allowance.set(left.unwrap_or(0));
    left.map(drop).ok_or_else(|| {
        reason!(LIMIT, "The file's metadata holds more than {} values.", limits::METADATA_VALUES)
    })
}

struct Parser<'a> {
    bytes: Bytes<'a>,
    nodes: usize,
    keys: usize,
    too_much: bool,
}

impl Parser<'_> {
    fn node(&mut self, depth: usize) -> Option<Node> {
        use Marker::*;
        self.nodes += 1;
        self.too_much = depth > MAX_DEPTH || self.nodes > MAX_NODES;
        let marker =
            Marker::from_u8(*self.bytes.remaining_slice().first().filter(|_| !self.too_much)?);
        let bytes = &mut self.bytes;
        let content = match marker {
            FixPos(_) | U8 | U16 | U32 | U64 => Content::Number(decode::read_int(bytes).ok()?),
            FixNeg(_) | I8 | I16 | I32 | I64 => {
                Content::Text(decode::read_int::<i64, _>(bytes).ok()?.to_smolstr())
            }
            True | False => Content::Text(decode::read_bool(bytes).ok()?.to_smolstr()),
            Null => decode::read_nil(bytes).ok().map(|()| Content::Text("null".into()))?,
            // No key that matters holds one, and printing floats would add much to the download.
            F32 => decode::read_f32(bytes).ok().map(|_| Content::Text("(float)".into()))?,
            F64 => decode::read_f64(bytes).ok().map(|_| Content::Text("(float)".into()))?,
            FixStr(_) | Str8 | Str16 | Str32 => {
                decode::read_str_len(bytes).ok().and_then(|length| self.text(length))?
            }
            Bin8 | Bin16 | Bin32 => {
                decode::read_bin_len(bytes).ok().and_then(|length| self.text(length))?
            }
            FixArray(_) | Array16 | Array32 => {
                let length = decode::read_array_len(bytes).ok()?;
                Content::List(self.each(length, |parser| parser.node(depth + 1))?)
            }
            FixMap(_) | Map16 | Map32 => {
                let length = decode::read_map_len(bytes).ok()?;
                Content::Map(self.each(length, |parser| {
                    let name = key(parser.node(depth + 1)?);
                    parser.keys += 1;
                    Some((name, parser.node(depth + 1)?))
                })?)
            }
            _ => return None,
        };
        Some(Node { content, place: None })
    }

    fn each<T>(
        &mut self,
        count: u32,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        // The count is not to be trusted with memory.
        let mut items = Vec::with_capacity(count.min(64) as usize);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn text(&mut self, length: u32) -> Option<Content> {
        let (text, rest) = self.bytes.remaining_slice().split_at_checked(length as usize)?;
        self.bytes = Bytes::new(rest);
        Some(Content::Text(String::from_utf8_lossy(text).as_ref().into()))
    }
}

fn key(node: Node) -> Str {
    match node.content {
        Content::Text(text) => text,
        Content::Number(number) => format_smolstr!("{number:#x}"),
        Content::List(_) | Content::Map(_) => Str::default(),
    }
}
