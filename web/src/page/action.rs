//! Everything that can happen to the page.

use js_sys::JsString;
use wavestart::Options;
use wavestart::abi::{Fix, Item, Span};
use wavestart_web::document::{Document, Source, Which};
use wavestart_web::protocol::{Answer, Opened, Place};

use crate::page::view::View;

pub enum Action {
    /// A change to the model alone.
    Change(Change),
    /// Selects an item and brings it into view.
    Follow(Item),
    Reveal(Which, Span),
    Fix(Which, Fix),
    Copy(JsString),
    Open(Vec<Source>, Place),
    Go(Destination),
    /// The address has changed under us: by a link, or by back or forward.
    AddressChanged,
    Cancel,

    Loaded(Loaded),
    Opened(Option<Result<Opened, String>>),
    Answered(Document, Option<Box<Answer>>),
    /// The typing has paused, so the address can follow.
    Paused,
    /// The fragment of a document, or why it has none.
    Addressed(Document, Result<String, String>),
    /// The engine has been at work for long enough to say so.
    Slow,
    Progress(f64),
    Died(String),
}

pub enum Change {
    /// `is_new` says that nothing is left of the text before.
    Edit {
        file: u32,
        text: JsString,
        is_new: bool,
    },
    Cursor {
        line: u32,
        offset: u32,
    },
    Hover(Option<Item>),
    Select(Option<Item>),
    ShowView(View),
    ShowFile(u32),
    RemoveFile(u32),
    Pick(Which, usize),
    SetOptions(Which, Box<Options>),
    Compare(bool),
    /// Gives the other side a copy of the source, or the main side's again.
    OwnSource(bool),
    Unfold(bool),
    Dialog(Option<Dialog>),
    Alert(Option<String>),
    Toast(Option<&'static str>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Samples,
    Share,
    Reference,
    Help,
}

#[derive(Clone)]
pub enum Destination {
    Fragment(String),
    Draft(String),
    Blank,
}

pub struct Loaded {
    pub document: Document,
    pub draft: Option<String>,
    /// Why the address's own document could not be shown.
    pub alert: Option<String>,
}

impl From<Change> for Action {
    fn from(change: Change) -> Self {
        Self::Change(change)
    }
}
