//! Places in the user's text.

use serde::{Deserialize, Serialize};

/// A range of bytes in one file's decoded UTF-8 text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Span {
    /// Index into the workspace's files. The main file is 0.
    pub file: u32,
    pub start: u32,
    pub end: u32,
    /// The line that `start` is on, from 1. Reasons quote it without needing the text.
    pub line: u32,
}

impl Span {
    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// The empty span where this one ends. It keeps the line, so it suits spans of one line.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }
}
