//! Reads AMDGPU assembly as LLVM 22's assembler does, without encoding its instructions.

pub mod limits;
pub mod syntax;
mod usage;

pub use usage::usage;
