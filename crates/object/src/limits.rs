//! What the reader refuses. Each is well above what real libraries need.

/// The bytes that one compressed bundle may inflate to, and all of a file's together.
pub const INFLATED_BUNDLE: u64 = 512 << 20;
pub const INFLATED_FILE: u64 = 4 << 30;
/// The kernels of one file, counted once for each target.
pub const KERNELS: usize = 200_000;
/// The values in all of a file's metadata. A kernel takes about 100.
pub const METADATA_VALUES: usize = 24_000_000;
/// The entries of one bundle.
pub const ENTRIES: u64 = 4096;
/// The bytes in one symbol's name.
pub const NAME: usize = 1 << 20;
/// Reading stops after this many.
pub const PROBLEMS: usize = 10_000;
