//! What the page and its worker have in common. Only the worker links the engine.

pub mod document;
pub mod embed;
pub mod protocol;
pub mod samples;
