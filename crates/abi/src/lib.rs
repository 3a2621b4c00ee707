//! The AMDGPU kernel ABI as data and rules. This crate knows no I/O, file format or UI.

pub mod attribute;
pub mod budget;
pub mod check;
pub mod declared;
pub mod diagnostic;
pub mod entry;
pub mod estimate;
pub mod fields;
pub mod hidden;
pub mod intrinsic;
pub mod item;
pub mod kernel_code;
pub mod lower;
pub mod machine;
pub mod occupancy;
pub mod program;
pub mod prologue;
pub mod registers;
pub mod report;
pub mod rule;
pub mod span;
pub mod stated;
pub mod target;
pub mod text;
pub mod usage;

pub use diagnostic::{Diagnostic, Edit, Fix, Severity};
pub use estimate::{Certainty, Doubts, Estimate};
pub use item::Item;
pub use rule::{Explained, Reason, Rule};
pub use span::Span;
pub use text::{Operand, Segment, Text};

/// A string that is cheap to clone: a literal, a short name held inline, or a shared one.
pub type Str = smol_str::SmolStr;
