//! What the page asks the engine. Each request says what it is answered with.

use serde::{Deserialize, Serialize};
use wavestart::abi::report::{Kernel, Summary};

use crate::document::{Document, Source, Which};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// An [`Answer`] as postcard bytes: this one is on every keystroke's path.
    Analyze(Document),
    /// The [`Opened`] document, with each file in its place.
    Open(Document, Vec<Source>, Place),
    /// The [`Document`] that a link's fragment holds.
    Restore(String),
    /// The fragment for a document.
    Address(Document),
    /// The [`Share`] of a document, given the site's address.
    Share(Document, String),
    /// For each rule that has one, its id and the fragment of an example.
    Examples,
    /// The words that the editor completes and explains.
    Vocabulary,
}

/// Where opened files go.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// Beside the source where they belong to it, and otherwise in a new document.
    Anywhere,
    /// Beside a side's source, as its includes or its usage.
    Beside(Which),
    /// On the other side of a comparison.
    Opposite,
}

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub document: Document,
    pub is_new: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub main: Reading,
    pub other: Option<Reading>,
    /// Each export's title and text, when they are on show.
    pub exports: Vec<(String, String)>,
}

/// What the engine makes of one side. Spans are in UTF-16 units, as the editor counts.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub summary: Summary,
    /// The row that `kernel` is the detail of.
    pub row: usize,
    pub kernel: Option<Kernel>,
}

impl Answer {
    pub fn reading(&self, which: Which) -> &Reading {
        self.other.as_ref().filter(|_| which == Which::Other).unwrap_or(&self.main)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Or why there is none.
    pub link: Result<String, String>,
    /// A fragment that carries the source even for a sample, which a later release may reword.
    pub lasting_fragment: Option<String>,
    /// The element's attributes and its code, where the document is one text.
    pub element: Option<(Vec<(String, String)>, String)>,
    pub markdown: Option<String>,
    pub compiler_explorer: Option<String>,
}
