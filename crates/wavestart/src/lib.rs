//! Explains what an AMD GPU wave starts with, and why.
//!
//! A [`Workspace`] holds LLVM IR, assembly or a binary, with [`Options`]. Its [`Analysis`] gives a
//! [report](abi::report::Report) in which every value has a certainty and a reason. Faults in the
//! input are diagnostics in that report.
//!
//! ```
//! use wavestart::abi::Certainty;
//! use wavestart::{Options, Workspace};
//!
//! let ir = "define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
//!             store i32 1, ptr addrspace(1) %out
//!             ret void
//!           }";
//! let options = Options { mcpu: Some("gfx942".into()), infer_attributes: true, ..Options::default() };
//! let report = Workspace::new("fill.ll", ir, options).analyze().report();
//!
//! let count = report.kernels[0].field("USER_SGPR_COUNT").unwrap();
//! assert_eq!((count.value, count.certainty), (2, Certainty::Exact));
//! println!("{}", count.why);
//! ```
//!
//! [`terminal`] and [`export`] write a report as text, [`compare`] sets two side by side, and
//! [`link`] makes addresses that open in the playground.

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

pub use file::{File, MAX_FILE_BYTES, MAX_TEXT_BYTES, file_name};
pub use options::Options;
pub use select::select;
pub use utf16::{Spans, Utf16};
pub use vocabulary::{Term, vocabulary};
pub use wavestart_abi as abi;
pub use workspace::{Analysis, Workspace};
