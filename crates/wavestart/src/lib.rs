//! Explains what an AMD GPU wave starts with, and why.

pub mod compare;
mod demangle;
pub mod escape;
pub mod export;
mod file;
pub mod link;
mod lowered;
mod option_pairs;
mod options;
mod readers;
mod run_line;
mod select;
pub mod terminal;
mod utf16;
mod vocabulary;
mod workspace;

pub use file::{File, MAX_FILE_BYTES, MAX_TEXT_BYTES};
pub use options::Options;
pub use select::select;
pub use utf16::{Spans, Utf16};
pub use vocabulary::{Term, vocabulary};
pub use wavestart_abi as abi;
pub use workspace::{Analysis, Workspace};
