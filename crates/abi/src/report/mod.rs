//! What the engine says about a file. Views show these types and add no ABI logic.
//!
//! The types are serialized both as the JSON report and, in a binary format, between the page and
//! its worker, so they use no serde attribute that needs a self-describing format.

mod entries;
mod kernel;
mod memory;
mod occupancy;

use serde::{Deserialize, Serialize};

pub use entries::*;
pub use kernel::*;
pub use memory::*;
pub use occupancy::*;

use crate::{Certainty, Diagnostic, Estimate, Span, Str, Text};

/// The version of the JSON report.
pub const SCHEMA: u32 = 1;

/// Every entry point of a file, in full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Report {
    pub schema: u32,
    pub input: InputKind,
    pub kernels: Vec<Kernel>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A row for each entry point of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summary {
    pub input: InputKind,
    pub rows: Vec<Row>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    Ir,
    Assembly,
    Binary,
    /// Register values or descriptor bytes, as a debugger shows them.
    Words,
    /// Nothing that Wavestart reads. A diagnostic says what it seems to be.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Row {
    pub name: Str,
    pub demangled: Option<Str>,
    /// The target id, such as `gfx90a:xnack-`.
    pub target: Str,
    /// The whole definition.
    pub span: Option<Span>,
    pub vgprs: Figure,
    pub agprs: Figure,
    pub sgprs: Figure,
    /// Spilled SGPRs and VGPRs, where the file states them.
    pub spills: Option<u64>,
    /// Bytes per work-item.
    pub scratch: Figure,
    /// Bytes per workgroup.
    pub lds: Figure,
    pub occupancy: Option<Figure>,
    pub dynamic_stack: bool,
    pub hostcall: bool,
}

/// A number and what it promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Figure {
    pub value: u64,
    pub certainty: Certainty,
}

impl From<Estimate> for Figure {
    fn from(estimate: Estimate) -> Self {
        Self { value: estimate.best(), certainty: estimate.certainty() }
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", self.certainty.sign(), self.value)
    }
}

/// The target that a kernel is shown for, and who chose it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TargetReport {
    pub triple: Str,
    pub processor: Str,
    /// The processor with its XNACK and SRAMECC settings, such as `gfx90a:xnack-`.
    pub id: Str,
    /// The switchable features that are set either way, as `--mattr` takes them.
    pub features: Vec<Str>,
    pub wave_size: u32,
    /// On AMDHSA only.
    pub code_object_version: Option<u32>,
    /// Whether attributes were inferred first.
    pub inferred: bool,
    pub processor_from: Origin,
    pub why: Text,
}

/// Who chose a part of the target. The first that speaks wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Options,
    RunLine,
    File,
    Default,
}
