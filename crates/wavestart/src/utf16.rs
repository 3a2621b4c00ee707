//! Spans as JavaScript counts them. The engine's are in bytes of UTF-8.

use wavestart_abi::report::*;
use wavestart_abi::{Diagnostic, Edit, Fix, Span, Text};

/// Converts spans in a workspace's texts to UTF-16 code units.
///
/// ```
/// use wavestart::{Utf16, abi::Span};
///
/// let mut span = Span { file: 0, start: 7, end: 8, line: 1 };
/// Utf16::new(["; 🌊 x"]).convert(&mut span);
/// assert_eq!((span.start, span.end), (5, 6));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Utf16 {
    /// For each file, the offsets in bytes and in code units after each character that is not ASCII.
    files: Vec<Vec<(u32, u32)>>,
}

impl Utf16 {
    /// Takes the text of each file, in the workspace's order. A byte order mark counts as a code
    /// unit, though the engine's spans start after it.
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { files: texts.into_iter().map(|text| marks(text.as_ref())).collect() }
    }

    /// Rewrites every span in `value`.
    pub fn convert(&self, value: &mut impl Spans) {
        if self.files.iter().all(Vec::is_empty) {
            return;
        }
        value.each_span(&mut |span| {
            let Some(marks) = self.files.get(span.file as usize) else { return };
            for offset in [&mut span.start, &mut span.end] {
                let before = marks.partition_point(|(bytes, _)| bytes <= offset);
                if let Some((bytes, units)) = marks[..before].last() {
                    *offset = units + (*offset - bytes);
                }
            }
        });
    }
}

fn marks(text: &str) -> Vec<(u32, u32)> {
    if text.is_ascii() {
        return Vec::new();
    }
    let (mut bytes, mut units) = (0, 0);
    let mut marks = Vec::new();
    for (index, character) in text.chars().enumerate() {
        if (index, character) != (0, '\u{feff}') {
            bytes += character.len_utf8() as u32;
        }
        units += character.len_utf16() as u32;
        if !character.is_ascii() {
            marks.push((bytes, units));
        }
    }
    marks
}

/// A result that holds spans.
pub trait Spans {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span));
}

impl Spans for Span {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        visit(self);
    }
}

impl Spans for Text {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        Text::each_span(self, visit);
    }
}

impl<T: Spans> Spans for Option<T> {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.iter_mut().for_each(|value| value.each_span(visit));
    }
}

impl<T: Spans> Spans for Vec<T> {
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.iter_mut().for_each(|value| value.each_span(visit));
    }
}

macro_rules! spans_in {
    ($($type:ty { $($field:ident),+ })+) => {
        $(impl Spans for $type {
            fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
                $(self.$field.each_span(visit);)+
            }
        })+
    };
}

spans_in! {
    Report { kernels, diagnostics }
    Summary { rows, diagnostics }
    Row { span }
    Diagnostic { message, span, fix }
    Fix { title, edits }
    Edit { span }
    Kernel {
        span, target, words, inputs, args, prologue, absent_steps, resources, stack, lds,
        occupancy, metadata, notes
    }
    TargetReport { why }
    Word { fields }
    Field { why }
    Input { why }
    Argument { span, why }
    PrologueLine { why }
    Resource { why }
    MetadataEntry { why }
    Note { why, fix }
    Stack { frames, unbounded }
    Frame { objects, why }
    Slot { span, why }
    Occupancy { next_step, why }
}
