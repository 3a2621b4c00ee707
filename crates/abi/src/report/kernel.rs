//! One entry point in full.

use serde::{Deserialize, Serialize};

use super::{Figure, Occupancy, Slot, Stack, TargetReport};
use crate::item::ItemKind;
use crate::{Certainty, Fix, Item, Rule, Span, Str, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Kernel {
    /// The symbol.
    pub name: Str,
    pub demangled: Option<Str>,
    pub stage: Stage,
    /// The whole definition.
    pub span: Option<Span>,
    pub target: TargetReport,
    pub words: Vec<Word>,
    /// On AMDHSA, the 64 bytes of the descriptor as hex digits, in memory order.
    pub descriptor: Option<Str>,
    pub inputs: Vec<Input>,
    pub args: Vec<Argument>,
    pub prologue: Vec<PrologueLine>,
    pub prologue_origin: PrologueOrigin,
    /// The prologue steps that this kernel does without, and what would call for each.
    pub absent_steps: Vec<Note>,
    pub resources: Vec<Resource>,
    pub stack: Stack,
    pub lds: Vec<Slot>,
    /// R600 has none.
    pub occupancy: Option<Occupancy>,
    pub metadata: Vec<MetadataEntry>,
    /// What is notable about this kernel, most important first.
    pub notes: Vec<Note>,
}

/// What launches an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Kernel,
    Compute,
    Pixel,
    Vertex,
    Geometry,
    Export,
    Hull,
    Local,
}

impl Stage {
    pub fn is_compute(self) -> bool {
        matches!(self, Self::Kernel | Self::Compute)
    }

    /// PAL's name for the stage that runs it.
    pub fn hardware_stage(self) -> &'static str {
        if self == Self::Kernel { Self::Compute } else { self }.suffix()
    }

    /// The end of its calling convention's name.
    pub fn suffix(self) -> &'static str {
        ["kernel", "cs", "ps", "vs", "gs", "es", "hs", "ls"][self as usize]
    }

    pub fn label(self) -> &'static str {
        const LABELS: [&str; 8] = [
            "kernel",
            "compute shader",
            "pixel shader",
            "vertex shader",
            "geometry shader",
            "export shader",
            "hull shader",
            "local shader",
        ];
        LABELS[self as usize]
    }
}

/// A register or a word of the descriptor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Word {
    pub name: Str,
    /// The register's byte address, where a driver programs it by address.
    pub address: Option<u32>,
    /// The byte offset in the AMDHSA descriptor.
    pub offset: Option<u32>,
    /// In bits.
    pub width: u32,
    pub value: u32,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Field {
    pub name: Str,
    pub bit: u32,
    pub width: u32,
    pub value: u32,
    pub certainty: Certainty,
    /// Whether the value is the one that nearly every kernel has, so that a view may fold it away.
    pub usual: bool,
    pub rule: Rule,
    pub why: Text,
}

/// A value that is in a register when the wave starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Input {
    /// As the assembler spells it: `s[8:9]`, `v0`, `ttmp9`.
    pub register: Str,
    pub name: Str,
    pub kind: InputClass,
    pub file: RegisterFile,
    pub first: u32,
    pub count: u32,
    /// The lowest bit and the width, where the value shares its register.
    pub bits: Option<(u32, u32)>,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum InputClass {
    /// A user SGPR, which the launcher supplies.
    User,
    /// A preloaded kernel argument, or a shader's argument.
    Argument,
    /// Registers that are counted and hold nothing.
    Padding,
    /// A scalar that the hardware works out for each wave.
    System,
    WorkItem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum RegisterFile {
    Sgpr,
    Vgpr,
    Agpr,
    Ttmp,
    /// A register with a name and no number, such as `flat_scratch`.
    Special,
}

/// An explicit or hidden kernel argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Argument {
    pub offset: u64,
    pub size: u64,
    /// As in AMDHSA metadata. Hidden arguments' kinds start with `hidden_`.
    pub value_kind: Str,
    pub name: Option<Str>,
    /// The type as the source spells it.
    pub type_name: Option<Str>,
    pub address_space: Option<Str>,
    pub span: Option<Span>,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

impl Argument {
    pub fn is_hidden(&self) -> bool {
        self.value_kind.starts_with("hidden_")
    }

    pub fn is_hostcall(&self) -> bool {
        self.value_kind == "hidden_hostcall_buffer"
    }

    /// The name, or the kind where there is none.
    pub fn label(&self) -> &Str {
        self.name.as_ref().filter(|_| !self.is_hidden()).unwrap_or(&self.value_kind)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PrologueLine {
    /// An instruction, label or directive, as `llc` spells it.
    pub text: Str,
    /// A few words for the margin.
    pub comment: Str,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PrologueOrigin {
    /// What LLVM puts before this body.
    Lowered,
    /// The kernel's own first instructions.
    Stated,
    /// The set-up that the descriptor calls for. It is not disassembled.
    Derived,
    /// The target has no such prologue.
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Resource {
    pub kind: ResourceKind,
    pub value: u64,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ResourceKind {
    /// Not counting AGPRs.
    Vgprs,
    Agprs,
    /// With the reserved ones: VCC, flat scratch and the XNACK mask.
    Sgprs,
    /// Bytes per work-item.
    Scratch,
    /// Bytes per workgroup.
    Lds,
}

impl ResourceKind {
    /// The key in `--usage` and in an [`Item`].
    pub fn name(self) -> &'static str {
        ["vgprs", "agprs", "sgprs", "scratch", "lds"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["VGPRs", "AGPRs", "SGPRs", "scratch", "LDS"][self as usize]
    }

    pub fn item(self) -> Item {
        ItemKind::Resource.item(self.name())
    }
}

/// One scalar of the metadata that goes with the kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MetadataEntry {
    /// The path of keys, such as `.max_flat_workgroup_size` or `.hardware_stages.cs.lds_size`.
    pub key: Str,
    /// As YAML writes it.
    pub value: Str,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Note {
    pub title: Str,
    pub rule: Rule,
    pub why: Text,
    pub fix: Option<Fix>,
}

impl Kernel {
    pub fn resource(&self, kind: ResourceKind) -> Option<Figure> {
        let found = self.resources.iter().find(|resource| resource.kind == kind)?;
        Some(Figure { value: found.value, certainty: found.certainty })
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.words.iter().flat_map(|word| &word.fields).find(|field| field.name == name)
    }
}
