//! What the reader refuses. Each is well above what real kernels need.

/// Parentheses, signs and calls inside one another.
pub const EXPRESSION_DEPTH: u32 = 200;
/// Macros, repetitions and includes inside one another.
pub const NESTING: usize = 256;
pub const MACRO_PARAMETERS: usize = 256;
/// What macros, repetitions and includes may add up to.
pub const EXPANDED_LINES: u64 = 4_000_000;
pub const EXPANDED_BYTES: usize = 256 << 20;
/// Reading stops after this many errors.
pub const ERRORS: usize = 100;
