//! Everything that the user has put in or chosen.
//!
//! A draft is a stored [`Document`], so a field's name and meaning are fixed once released.

use js_sys::{JsString, RegExp};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use wavestart::Options;
use wavestart::abi::Item;

pub const UNTITLED: &str = "untitled";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub main: Side,
    /// What `main` is compared with. Without files of its own, it has `main`'s.
    pub other: Option<Side>,
    pub view: Option<String>,
    pub selection: Option<Item>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    /// The sample that the files are, until they change.
    pub sample: Option<String>,
    /// The main file first.
    pub files: Vec<Source>,
    pub options: Options,
    pub kernel: Option<String>,
    /// Tells apart kernels of one name, and follows a kernel while it is renamed.
    pub row: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Which {
    Main,
    Other,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// Stays the same through edits.
    pub id: u32,
    pub name: String,
    /// A string, or a `Blob` for a binary. Large files never enter the page's own memory.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub content: JsValue,
}

impl Source {
    pub fn new(name: impl Into<String>, content: JsValue) -> Self {
        let id = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        Self { id, name: name.into(), content }
    }

    /// The editor counts a line's end as one character, so spans must too.
    pub fn text(name: impl Into<String>, text: &str) -> Self {
        let line_ends = RegExp::new("\r\n?", "g");
        Self::new(name, JsString::from(text).replace_by_pattern(&line_ends, "\n").into())
    }

    pub fn as_text(&self) -> Option<&JsString> {
        self.content.dyn_ref()
    }
}

impl PartialEq for Source {
    /// A `Blob` cannot change, but each trip to the worker makes a new object of it.
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && (self.as_text().is_none() || self.content == other.content)
    }
}

impl Document {
    pub fn of(files: Vec<Source>) -> Self {
        Self { main: Side { files, ..Side::default() }, ..Self::default() }
    }

    pub fn side(&self, which: Which) -> &Side {
        self.other.as_ref().filter(|_| which == Which::Other).unwrap_or(&self.main)
    }

    pub fn side_mut(&mut self, which: Which) -> &mut Side {
        self.other.as_mut().filter(|_| which == Which::Other).unwrap_or(&mut self.main)
    }

    /// The files that a side is read from.
    pub fn files(&self, which: Which) -> &[Source] {
        let own = &self.side(which).files;
        if own.is_empty() { &self.main.files } else { own }
    }

    /// Each file once, with the side that owns it.
    pub fn sources(&self) -> impl Iterator<Item = (Which, &Source)> {
        let others = self.other.iter().flat_map(|other| &other.files);
        let main = self.main.files.iter().map(|file| (Which::Main, file));
        main.chain(others.map(|file| (Which::Other, file)))
    }

    pub fn is_text(&self) -> bool {
        self.sources().all(|(_, file)| file.as_text().is_some())
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.sources().eq(other.sources())
    }

    /// The parts that the engine's answer depends on.
    pub fn question(&self) -> (&Side, &Option<Side>, bool) {
        (&self.main, &self.other, self.wants_exports())
    }

    pub fn wants_exports(&self) -> bool {
        self.view.as_deref() == Some("export")
    }
}
