//! A tree of metadata, as YAML and MessagePack both give it.

use smol_str::{ToSmolStr, format_smolstr};

use crate::diagnostic::LIMIT;
use crate::{Reason, Span, Str, reason};

/// How deep metadata may nest. LLVM's goes six levels down.
pub const MAX_DEPTH: usize = 64;
/// How many values one document may hold. A kernel takes about 200.
pub const MAX_NODES: usize = 8_000_000;

/// Where a file says something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub span: Span,
    /// Whether the span holds just that text. In what a macro rewrote, it is the macro's line.
    pub editable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub content: Content,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Number(u64),
    /// Any other scalar, as YAML writes it.
    Text(Str),
    List(Vec<Node>),
    /// A key that is a number is written in hex.
    Map(Vec<(Str, Node)>),
}

/// Why a document past [`MAX_DEPTH`] or [`MAX_NODES`] is not read.
pub fn too_much_metadata() -> Reason {
    reason!(
        LIMIT,
        "This metadata nests more than {} deep or holds more than {} values.",
        MAX_DEPTH,
        MAX_NODES
    )
}

/// A whole number as metadata and debuggers write it, in decimal or after `0x`.
pub fn parse_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pairs().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// Empty unless it is a map.
    pub fn pairs(&self) -> &[(Str, Node)] {
        if let Content::Map(pairs) = &self.content { pairs } else { &[] }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Node] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub fn number(&self) -> Option<u64> {
        match &self.content {
            Content::Number(number) => Some(*number),
            Content::Text(text) => parse_number(text),
            Content::List(_) | Content::Map(_) => None,
        }
    }

    /// As YAML writes it on one line.
    pub fn text(&self) -> Str {
        match &self.content {
            Content::Number(number) => number.to_smolstr(),
            Content::Text(text) => text.clone(),
            Content::List(items) => {
                format_smolstr!("[{}]", items.iter().map(Node::text).collect::<Vec<_>>().join(", "))
            }
            Content::Map(pairs) => {
                let pairs = pairs.iter().map(|(key, node)| format!("{key}: {}", node.text()));
                format_smolstr!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn span(&self) -> Option<Span> {
        self.place.map(|place| place.span)
    }

    /// The span that an edit of this scalar would replace.
    pub fn editable(&self) -> Option<Span> {
        self.place.filter(|place| place.editable).map(|place| place.span)
    }

    /// Adds whatever in it is not a map to `leaves`, each under the keys that lead there.
    pub fn flatten_into(&self, path: &str, leaves: &mut Vec<(Str, Node)>) {
        match &self.content {
            Content::Map(pairs) => {
                for (key, node) in pairs {
                    let dot = if key.starts_with('.') { "" } else { "." };
                    node.flatten_into(&format_smolstr!("{path}{dot}{key}"), leaves);
                }
            }
            _ => leaves.push((path.into(), self.clone())),
        }
    }
}
