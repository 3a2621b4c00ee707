//! Sections, and the instructions in them.

mod mnemonic;
mod operands;
mod section;
mod text;

pub use section::{Mark, Section};
pub use text::TextReader;
use wavestart_abi::check::code::{Access, Action, Bytes, Flow, Registers, Role};
use wavestart_abi::report::RegisterFile;

use crate::syntax::Expression;

/// What an instruction does, apart from its registers.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub size: Bytes,
    pub flow: Flow,
    pub destination: Option<Destination>,
    pub action: Action,
}

/// Where a branch goes, as it is written.
#[derive(Clone, Copy, Debug)]
pub enum Destination {
    Label(Expression),
    /// Counted from the next instruction.
    Words(i16),
}

impl Effects {
    pub const UNKNOWN: Self = Self::of(Action::Unknown, Bytes { least: 0, most: 20 });

    pub const fn of(action: Action, size: Bytes) -> Self {
        Self { size, flow: Flow::Next, destination: None, action }
    }
}

pub fn is_mnemonic(word: &str) -> bool {
    word.contains('_') && mnemonic::classify(word).is_some()
}

/// The registers that a compiler's comment says hold no particular value, and may be read so.
pub fn defined_by_comment(comment: &str) -> Option<Access> {
    let comment = comment.trim_ascii_start();
    let names =
        comment.strip_prefix("implicit-def: $").or_else(|| comment.strip_prefix("kill: def $"))?;
    let names = names.split(' ').next()?;
    let (prefix, first) = names.split('_').next()?.split_once("gpr")?;
    let file = match prefix {
        "s" => RegisterFile::Sgpr,
        "v" => RegisterFile::Vgpr,
        _ => RegisterFile::Agpr,
    };
    let registers = Registers {
        file,
        first: first.parse().ok()?,
        count: names.matches("gpr").count().try_into().ok()?,
    };
    Some(Access { registers, role: Role::Write, columns: [0, 0] })
}
