//! Names for the things in a kernel's report, so that reasons and links can point at them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Str;

/// One selectable thing in a kernel's report. Its text form is `kind:key`, as in
/// `field:USER_SGPR_COUNT`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Item {
    pub kind: ItemKind,
    pub key: Str,
}

/// What an [`Item`] names. Each variant says what its key is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ItemKind {
    /// The field's name, which no two fields of one kernel share.
    Field,
    /// The input's name.
    Input,
    /// The argument's byte offset.
    Argument,
    /// The line's index in the prologue.
    Prologue,
    /// The title of a prologue step that this kernel does without.
    Absent,
    /// The resource's name.
    Resource,
    /// The function's name.
    Frame,
    /// The variable's name.
    Lds,
    /// No key.
    Occupancy,
    /// The entry's key.
    Metadata,
    /// The note's title.
    Note,
    /// The rule's id.
    Rule,
}

const KINDS: [(ItemKind, &str); 12] = [
    (ItemKind::Field, "field"),
    (ItemKind::Input, "input"),
    (ItemKind::Argument, "argument"),
    (ItemKind::Prologue, "prologue"),
    (ItemKind::Absent, "absent"),
    (ItemKind::Resource, "resource"),
    (ItemKind::Frame, "frame"),
    (ItemKind::Lds, "lds"),
    (ItemKind::Occupancy, "occupancy"),
    (ItemKind::Metadata, "metadata"),
    (ItemKind::Note, "note"),
    (ItemKind::Rule, "rule"),
];

impl ItemKind {
    pub fn item(self, key: impl Into<Str>) -> Item {
        Item { kind: self, key: key.into() }
    }

    pub fn numbered(self, key: u64) -> Item {
        self.item(itoa::Buffer::new().format(key))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", KINDS[self.kind as usize].1, self.key)
    }
}

impl FromStr for Item {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, key) = text.split_once(':').unwrap_or((text, ""));
        let known = KINDS.iter().find(|(_, known)| *known == name);
        known
            .map(|(kind, _)| kind.item(key))
            .ok_or_else(|| format!("no kind of item is called `{name}`"))
    }
}
