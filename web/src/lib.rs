//! What the page and its worker have in common. Only the worker links the engine.

pub mod document;
pub mod embed;
