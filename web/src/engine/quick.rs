//! Which requests take so little time that the page's own thread can answer them.

use js_sys::RegExp;
use wavestart::link::State;

use crate::document::{Document, Source};
use crate::protocol::Request;

/// In characters. Real code of this length takes a millisecond or two.
const LONGEST: u32 = 32 << 10;

impl Request {
    pub(super) fn is_quick(&self) -> bool {
        match self {
            Self::Analyze(document) | Self::Address(document) | Self::Share(document, _) => {
                is_short(document)
            }
            // Only a worker can decode other bytes than UTF-8.
            Self::Restore(fragment) => fragment.len() <= LONGEST as usize && is_utf8(fragment),
            Self::Vocabulary => true,
            Self::Open(..) | Self::Examples => false,
        }
    }
}

fn is_short(document: &Document) -> bool {
    // These can make a short text stand for millions of lines.
    let expands = RegExp::new(r"\.(rep|irp|macro|include)", "i");
    let length = |file: &Source| {
        let text = file.as_text().filter(|text| text.length() <= LONGEST)?;
        (text.search(&expands) < 0).then(|| text.length())
    };
    let total: Option<u32> = document.sources().map(|(_, file)| length(file)).sum();
    total.is_some_and(|total| total <= LONGEST)
}

fn is_utf8(fragment: &str) -> bool {
    let State { main, comparison, .. } = State::from_fragment(fragment).unwrap_or_default();
    let mut files = [main].into_iter().chain(comparison).flat_map(|side| side.workspace.files);
    files.all(|file| str::from_utf8(&file.bytes).is_ok())
}
