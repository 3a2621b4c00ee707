//! A named file, its text, and places in that text.

use std::borrow::Cow;
use std::sync::Arc;

use wavestart_abi::Diagnostic;

/// The largest text that is read, in bytes. Spans are 32 bits wide, and so is wasm's memory.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
/// The largest file of any kind that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct File {
    pub name: String,
    /// Shared, so that an analysis can keep them without a copy.
    pub bytes: Arc<Vec<u8>>,
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: Arc::new(bytes.into()) }
    }

    /// The text that spans index. A no-break space, as web pages give, reads as a space, and
    /// lines may end in a carriage return alone. A binary has no text.
    pub fn text(&self) -> Cow<'_, str> {
        if self.is_binary() {
            return "".into();
        }
        #[cfg(feature = "utf-16")]
        let (text, ..) = encoding_rs::UTF_8.decode(&self.bytes);
        #[cfg(not(feature = "utf-16"))]
        let text = str::from_utf8(&self.bytes)
            .map_or_else(|_| String::from_utf8_lossy(&self.bytes), Cow::from);
        if memchr::memchr(b'\n', text.as_bytes()).is_none() && text.contains('\r') {
            return text.replace('\r', "\n").replace('\u{a0}', " ").into();
        }
        match memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes()) {
            Some(_) => text.replace('\u{a0}', " ").into(),
            None => text,
        }
    }

    /// Whether it starts as an object, a bundle or bitcode does.
    pub fn is_binary(&self) -> bool {
        wavestart_object::is_binary(&self.bytes)
    }
}

/// Fills in each diagnostic's file, line and column from its span.
pub(crate) fn locate(files: &[File], diagnostics: &mut [Diagnostic]) {
    let mut texts = vec![None; files.len()];
    for diagnostic in diagnostics {
        let Some(span) = diagnostic.span else { continue };
        let Some(file) = files.get(span.file as usize) else { continue };
        let text = texts[span.file as usize].get_or_insert_with(|| file.text());
        let before = &text[..text.floor_char_boundary(span.start as usize)];
        let line_start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |at| at + 1);
        diagnostic.file = Some(file.name.as_str().into());
        diagnostic.line = Some(span.line);
        diagnostic.column = Some(before[line_start..].chars().count() as u32 + 1);
    }
}

/// The last part of a path, with either kind of slash.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
