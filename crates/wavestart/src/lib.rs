//! Explains what an AMD GPU wave starts with, and why.

mod options;
mod workspace;

pub use options::Options;
pub use wavestart_abi as abi;
pub use workspace::{Analysis, File, Workspace};
