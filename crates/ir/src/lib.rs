//! Reads LLVM IR text, from LLVM 14 on, into a [`Program`]. It keeps what bears on the AMDGPU
//! kernel ABI, skims the rest, and goes on after an error.

mod assembly;
mod attributes;
mod body;
mod code;
mod detail;
mod facts;
mod foreign;
mod function;
mod global;
mod lexer;
mod link;
mod metadata;
mod module;
mod opcode;
mod parser;
mod pointers;
mod reach;
mod signature;
mod skim;
mod symbols;
mod types;

pub use foreign::{foreign_source, looks_like_ir};
pub use types::MAX_TYPE_DEPTH;
use wavestart_abi::declared::Node;
use wavestart_abi::program::Program;
use wavestart_abi::{Diagnostic, Reason};

/// Turns the MessagePack that a front end embeds for PAL into a tree.
pub type Unpacker = fn(&[u8]) -> Result<Node, Reason>;

/// Reads a module. Spans index `text` as file 0.
pub fn read(text: &str, unpack: Unpacker) -> (Program, Vec<Diagnostic>) {
    let mut module = module::Module::new(text);
    module.read_all();
    module.link(unpack)
}
