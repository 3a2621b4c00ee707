//! What the reader refuses. Each is well above what real kernels need.

/// Parentheses, signs and calls inside one another.
pub const EXPRESSION_DEPTH: u32 = 200;
/// Macros, repetitions and includes inside one another.
pub const NESTING: usize = 256;
pub const OPEN_CONDITIONALS: usize = 10_000;
pub const MACRO_PARAMETERS: usize = 256;
/// The characters in the list of one `.irp`, or the arguments of one function.
pub const LIST: usize = 1_000_000;
/// What macros, repetitions and includes may add up to.
pub const EXPANDED_LINES: u64 = 4_000_000;
pub const EXPANDED_BYTES: usize = 256 << 20;
/// The instructions of one file, with each label, word of data and line of metadata counted as one.
pub const INSTRUCTIONS: usize = 4_000_000;
pub const SECTIONS: usize = 200_000;
pub const KERNELS: usize = 20_000;
/// Symbols and operations that wait for a later definition.
pub const PENDING_TERMS: usize = 8_000_000;
/// The steps that working all of them out may take, counting those that are tried too early.
pub const EVALUATION_STEPS: usize = 4 * PENDING_TERMS;
/// Reading stops after this many errors.
pub const ERRORS: usize = 100;
