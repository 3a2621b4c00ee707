//! What AMDHSA metadata says of each kernel, in the keys of code object v3 and later.

use super::node::{Content, Node};
use crate::estimate::round_up;
use crate::hidden::{HIDDEN_ARGUMENTS, Hidden, KERNARG_SEGMENT};
use crate::report::{Argument, MetadataEntry};
use crate::{Certainty, Operand, Span, Str, Text, reason, rules, text};

rules! {
    /// A code object describes each kernel twice. The hardware reads the descriptor. The runtime reads
    /// the metadata, a note that lists the arguments and repeats several sizes, to lay out the kernarg
    /// segment and to decide what a launch may ask for. Nothing in the toolchain makes the two agree.
    STATED_METADATA = "stated-metadata", "Metadata in a file", source "AMDGPUUsage, Code Object Metadata";
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// Everything but the arguments.
    pub entries: Vec<(Str, Node)>,
    pub args: Vec<Listed>,
    /// The code object version whose layout the metadata claims. Version 6 claims that of 5.
    pub version: Option<u32>,
    pub span: Option<Span>,
}

/// An argument as metadata lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub offset: u64,
    pub size: u64,
    pub kind: Str,
    pub name: Option<Str>,
    pub type_name: Option<Str>,
    pub address_space: Option<Str>,
    pub span: Option<Span>,
}

/// The keys of code object v2 whose later names are not just the same words in lower case.
const RENAMED: [(&str, &str); 8] = [
    (".symbol_name", ".symbol"),
    (".addr_space_qual", ".address_space"),
    (".num_sgprs", ".sgpr_count"),
    (".num_vgprs", ".vgpr_count"),
    (".num_spilled_sgprs", ".sgpr_spill_count"),
    (".num_spilled_vgprs", ".vgpr_spill_count"),
    (".max_flat_work_group_size", ".max_flat_workgroup_size"),
    (".reqd_work_group_size", ".reqd_workgroup_size"),
];

/// `NumSGPRs` becomes `num_sgprs`.
fn snake_case(name: &str) -> String {
    let mut words = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && after_lower {
            words.push('_');
        }
        after_lower = letter.is_ascii_lowercase();
        words.push(letter.to_ascii_lowercase());
    }
    words
}

/// A kernel or argument of code object v2, with the later keys and without their grouping.
fn modernize(node: &Node) -> Node {
    let mut pairs = Vec::new();
    for (key, value) in node.pairs() {
        let key = format!(".{}", snake_case(key));
        let key = RENAMED.iter().find(|(old, _)| *old == key).map_or(key.as_str(), |(_, new)| new);
        let content = match (key, &value.content) {
            (_, Content::Map(_)) => {
                pairs.extend_from_slice(modernize(value).pairs());
                continue;
            }
            (".args", _) => Content::List(value.items().iter().map(modernize).collect()),
            (".value_kind" | ".address_space", _) => {
                Content::Text(snake_case(&value.text()).into())
            }
            (_, other) => other.clone(),
        };
        pairs.push((key.into(), Node { content, place: value.place }));
    }
    Node { content: Content::Map(pairs), place: node.place }
}

impl Metadata {
    /// The kernels that a document lists.
    pub fn list(document: &Node) -> Vec<Metadata> {
        if let Some(kernels) = document.get("Kernels") {
            return kernels
                .items()
                .iter()
                .map(|kernel| Self::new(&modernize(kernel), Some(2)))
                .collect();
        }
        let minor =
            document.get("amdhsa.version").and_then(|version| version.items().get(1)?.number());
        let version = minor.map(|minor| minor.min(2) as u32 + 3);
        let kernels = document.get("amdhsa.kernels").map_or(&[][..], Node::items);
        kernels.iter().map(|kernel| Self::new(kernel, version)).collect()
    }

    fn new(kernel: &Node, version: Option<u32>) -> Self {
        let mut end = 0u64;
        let listed = |argument: &Node| {
            let number = |key| argument.get(key).and_then(Node::number);
            let text = |key| argument.get(key).map(Node::text);
            // Version 2 gives alignments in place of offsets.
            let offset =
                number(".offset").unwrap_or_else(|| round_up(end, number(".align").unwrap_or(1)));
            let size = number(".size").unwrap_or(0);
            end = offset.saturating_add(size);
            Listed {
                offset,
                size,
                kind: text(".value_kind").unwrap_or_default(),
                name: text(".name"),
                type_name: text(".type_name"),
                address_space: text(".address_space"),
                span: argument.get(".offset").unwrap_or(argument).span(),
            }
        };
        Self {
            args: kernel.get(".args").map_or(&[][..], Node::items).iter().map(listed).collect(),
            entries: kernel.pairs().iter().filter(|(key, _)| key != ".args").cloned().collect(),
            version,
            span: kernel.get(".name").unwrap_or(kernel).span(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.get(key)?.number()
    }

    pub fn text(&self, key: &str) -> Option<Str> {
        self.get(key).map(Node::text)
    }

    /// The one workgroup size that the kernel may be launched with, if it names one.
    pub fn required_workgroup_size(&self) -> Option<u64> {
        let sides = self.get(".reqd_workgroup_size")?.items().iter();
        sides
            .map(Node::number)
            .try_fold(1u64, |size, side| size.checked_mul(side?))
            .filter(|size| *size > 0)
    }

    pub(super) fn report(&self) -> impl Iterator<Item = MetadataEntry> {
        self.entries.iter().map(|(key, node)| {
            let why =
                reason!(STATED_METADATA, "The file's metadata says so{}.", on_line(node.span()));
            MetadataEntry::new(key.clone(), node.text(), Certainty::Exact, why)
        })
    }
}

/// " on line 12", or nothing for a binary.
pub fn on_line(span: Option<Span>) -> Text {
    span.map(|span| text!(" on {}", span)).unwrap_or_default()
}

impl Listed {
    pub fn end(&self) -> u64 {
        self.offset.saturating_add(self.size)
    }

    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }

    /// Its name, or its kind where it has none, leading to it in the report.
    pub fn link(&self) -> Operand {
        Operand::code(self.label().clone())
            .link(crate::item::ItemKind::Argument.numbered(self.offset))
    }

    pub fn label(&self) -> &Str {
        self.name.as_ref().filter(|_| !self.is_hidden()).unwrap_or(&self.kind)
    }

    pub(super) fn report(&self) -> Argument {
        let rule = if self.is_hidden() { HIDDEN_ARGUMENTS } else { KERNARG_SEGMENT };
        let (size, offset, line) =
            (Operand::count(self.size, "byte"), Operand::Hex(self.offset), on_line(self.span));
        let why = match Hidden::of_kind(&self.kind) {
            Some(hidden) => text!(
                "The metadata lists {} at {}{}. The launcher puts {} there.",
                size,
                offset,
                line,
                hidden.holds
            ),
            None => text!("The metadata lists {} at {}{}.", size, offset, line),
        };
        Argument {
            offset: self.offset,
            size: self.size,
            value_kind: self.kind.clone(),
            name: self.name.clone(),
            type_name: self.type_name.clone(),
            address_space: self.address_space.clone(),
            span: self.span,
            certainty: Certainty::Exact,
            rule,
            why,
        }
    }
}
