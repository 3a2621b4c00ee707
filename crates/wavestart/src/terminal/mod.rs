//! Results as text for a terminal or the clipboard. Users' names cannot act on either.

mod diagnostics;
mod diff;
mod explain;
mod page;
mod tables;

use wavestart_abi::report::{Kernel, ResourceKind, TargetReport, Word};

pub use diagnostics::diagnostics;
pub use diff::diff;
pub use explain::{kernel, words};
pub use tables::{list, rule, rules};

use crate::escape::printable;

/// How text is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Whether to use ANSI styles.
    pub color: bool,
    /// The column at which sentences wrap.
    pub width: usize,
    /// Whether to leave reasons out.
    pub brief: bool,
    /// Whether to explain fields at their usual values, and the metadata, too.
    pub all: bool,
}

impl Look {
    pub const PLAIN: Self = Self { color: false, width: 100, brief: false, all: false };
}

/// "gfx942, amdgcn-amd-amdhsa, code object v6, wave64".
pub(crate) fn target_line(target: &TargetReport) -> String {
    let version = target.code_object_version.map(|version| format!(", code object v{version}"));
    let inferred = if target.inferred { ", attributes inferred" } else { "" };
    let TargetReport { id, triple, wave_size, .. } = target;
    format!("{id}, {triple}{}, wave{wave_size}{inferred}", version.unwrap_or_default())
}

/// The resources and the occupancy, each as a label and a value with its sign and unit.
pub(crate) fn headline_figures(kernel: &Kernel) -> Vec<(&'static str, String)> {
    let resources = kernel.resources.iter().map(|resource| {
        let unit = match resource.kind {
            ResourceKind::Scratch => " bytes per work-item",
            ResourceKind::Lds => " bytes per workgroup",
            _ => "",
        };
        (resource.kind.label(), format!("{}{}{unit}", resource.certainty.sign(), resource.value))
    });
    let occupancy = kernel.occupancy.iter().map(|occupancy| {
        let (sign, limiter) = (occupancy.certainty.sign(), occupancy.limiter.label());
        let (waves, most) = (occupancy.waves, occupancy.max_waves);
        ("occupancy", format!("{sign}{waves} of {most} waves per SIMD, limited by {limiter}"))
    });
    resources.chain(occupancy).collect()
}

/// Whether a word is 0, as nearly every kernel's is.
pub(crate) fn is_idle(word: &Word) -> bool {
    word.value == 0 && word.fields.iter().all(|field| field.usual)
}

/// In hex, with as many digits as the word is wide.
pub fn word_value(word: &Word) -> String {
    format!("{:#0digits$x}", word.value, digits = 2 + word.width as usize / 4)
}

/// "5:0", or "7" for one bit.
fn bit_range(lowest: u32, width: u32) -> String {
    let [mut high, mut low] = [itoa::Buffer::new(); 2];
    let parts = [high.format(lowest + width - 1), ":", low.format(lowest)];
    parts[..if width == 1 { 1 } else { 3 }].concat()
}

/// The entry registers, as assembly comments.
pub fn entry_comments(kernel: &Kernel) -> String {
    let registers: Vec<_> = kernel.inputs.iter().map(explain::register).collect();
    let width = page::column(&registers);
    let lines = registers.iter().zip(&kernel.inputs);
    lines
        .map(|(register, input)| format!("; {register:width$}  {}\n", printable(&input.name)))
        .collect()
}

/// The prologue, as assembly.
pub fn prologue_code(kernel: &Kernel) -> String {
    let width = page::column(kernel.prologue.iter().map(|line| &line.text));
    let lines = kernel.prologue.iter().map(|line| {
        match (printable(&line.text), printable(&line.comment)) {
            (text, comment) if comment.is_empty() => format!("{text}\n"),
            (text, comment) => format!("{text:width$}  ; {comment}\n"),
        }
    });
    lines.collect()
}

/// "1 kernel", "2 kernels".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
