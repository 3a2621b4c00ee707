//! What the reader refuses. Each is well above what real kernels need.

/// Parentheses, signs and calls inside one another.
pub const EXPRESSION_DEPTH: u32 = 200;
/// Macros, repetitions and includes inside one another.
pub const NESTING: usize = 256;
pub const MACRO_PARAMETERS: usize = 256;
/// What macros, repetitions and includes may add up to.
pub const EXPANDED_LINES: u64 = 4_000_000;
pub const EXPANDED_BYTES: usize = 256 << 20;
/// The instructions of one file, with each label and each word of `.AMDGPU.config` counted as one.
pub const INSTRUCTIONS: usize = 4_000_000;
pub const SECTIONS: usize = 200_000;
pub const KERNELS: usize = 50_000;
/// Symbols and operations that wait for a later definition.
pub const PENDING_TERMS: usize = 8_000_000;
/// Reading stops after this many errors.
pub const ERRORS: usize = 100;
