//! Explains what an AMD GPU wave starts with, and why.

pub mod compare;
pub mod escape;
pub mod export;
pub mod link;
mod option_pairs;
mod options;
mod select;
pub mod terminal;
mod utf16;
mod workspace;

pub use options::Options;
pub use select::select;
pub use utf16::{Spans, Utf16};
pub use wavestart_abi as abi;
pub use workspace::{Analysis, File, Workspace};
