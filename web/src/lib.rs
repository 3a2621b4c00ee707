//! The engine's adapter, and what it has in common with the page.

pub mod document;
pub mod embed;
pub mod engine;
pub mod protocol;
pub mod samples;

/// Faster than the default allocator, and smaller.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
