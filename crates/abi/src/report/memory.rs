//! Where things lie in scratch and in LDS.

use serde::{Deserialize, Serialize};

use crate::{Certainty, Rule, Span, Str, Text};

/// The stack along its deepest call chain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stack {
    /// The entry point's frame first.
    pub frames: Vec<Frame>,
    /// Why the stack can grow past its fixed size, where it can.
    pub unbounded: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    pub function: Str,
    /// Bytes per work-item.
    pub size: u64,
    /// Their offsets count from the start of this frame.
    pub objects: Vec<Slot>,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

/// A stack object or an LDS variable. Dynamic LDS has size 0 until a launch size is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Slot {
    pub name: Str,
    pub offset: u64,
    pub size: u64,
    pub span: Option<Span>,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}
