//! Reads AMDGPU assembly as LLVM 22's assembler does, without encoding its instructions.

mod block;
mod code;
mod kernels;
pub mod limits;
mod reader;
mod syntax;
mod target;
mod usage;
mod yaml;

pub use syntax::Source;
pub use target::looks_like_assembly;
pub use usage::usage;
use wavestart_abi::declared::Declared;
use wavestart_abi::target::{Chooser, Precedence};
use wavestart_abi::{Diagnostic, Str};
pub use yaml::parse_yaml;

#[derive(Debug, Default)]
pub struct Assembly {
    pub kernels: Vec<Declared>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that `.include` names and `sources` lacks, as they are written.
    pub missing_includes: Vec<Str>,
}

/// Reads the first of `sources`, which may include the others. `defsyms` are each `NAME=VALUE`.
pub fn read(sources: &[Source<'_>], chooser: &Chooser, defsyms: &[String]) -> Assembly {
    let mut diagnostics = Vec::new();
    let request = target::request(sources, &mut diagnostics);
    match chooser.choose(&request, Precedence::RunLine, &mut diagnostics) {
        Some(chosen) => reader::Reader::new(sources, chosen, diagnostics).read(defsyms),
        None => Assembly { diagnostics, ..Assembly::default() },
    }
}
