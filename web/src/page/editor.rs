//! Keeps the editor in step with the model.

use std::rc::Rc;

use js_sys::{JsString, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::Closure;
use wavestart::abi::{Fix, Severity, Span};
use wavestart_web::document::Which;
use wavestart_web::protocol::{Answer, Reading, Request};
use yew::{Callback, NodeRef};

use crate::page::action::{Action, Change};
use crate::page::glue::{self, to_js};
use crate::page::model::Model;

/// More would only slow the editor: the list under it says how many there are.
const MOST_MARKS: usize = 500;

pub struct Editor {
    pub node: NodeRef,
    pub inner: glue::Editor,
    /// The answer and the file whose problems are marked.
    marked: Option<(Rc<Answer>, u32)>,
    highlighted: Vec<Range>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
struct Range {
    from: u32,
    to: u32,
}

#[derive(Serialize)]
struct Edit<'a> {
    from: u32,
    to: u32,
    insert: &'a str,
}

#[derive(Serialize)]
struct Problem<'a> {
    from: u32,
    to: u32,
    severity: &'static str,
    message: String,
    fix: Option<Remedy<'a>>,
}

#[derive(Serialize)]
struct Remedy<'a> {
    title: String,
    edits: Vec<Edit<'a>>,
}

impl Editor {
    pub fn new(read_only: bool, send: Callback<Action>) -> Self {
        let send_too = send.clone();
        let edited = Closure::<dyn Fn(u32, JsString, bool)>::new(move |file, text, is_new| {
            send.emit(Change::Edit { file, text, is_new }.into());
        });
        let moved = Closure::<dyn Fn(u32, u32)>::new(move |line, offset| {
            send_too.emit(Change::Cursor { line, offset }.into());
        });
        let vocabulary = Closure::<dyn Fn() -> Promise>::new(|| glue::send(&Request::Vocabulary));
        let inner = glue::Editor::new(
            read_only,
            edited.into_js_value(),
            moved.into_js_value(),
            vocabulary.into_js_value(),
        );
        Self { node: NodeRef::default(), inner, marked: None, highlighted: vec![] }
    }

    pub fn follow(&mut self, model: &Model) {
        let (Some(parent), Some((which, index, file))) = (self.node.cast(), model.source()) else {
            return;
        };
        let Some(text) = file.as_text() else { return };
        self.inner.show(&parent, file.id, text);
        let Some(results) = model.current() else { return };
        let is_marked =
            |(answer, id): &(_, _)| Rc::ptr_eq(answer, &results.latest) && *id == file.id;
        if !self.marked.as_ref().is_some_and(is_marked) {
            self.inner.set_problems(to_js(&problems(results.latest.reading(which), index)));
            self.marked = Some((results.latest.clone(), file.id));
        }
        let pointed_at = model.pointed_at().filter(|_| !results.is_stale());
        let spans = pointed_at.map(|item| results.trace(which).sources(item)).unwrap_or_default();
        let in_file = spans.into_iter().filter(|span| span.file as usize == index);
        let ranges: Vec<_> = in_file.map(range).collect();
        if ranges != self.highlighted {
            self.inner.highlight(to_js(&ranges));
            self.highlighted = ranges;
        }
    }

    /// Scrolls to the first highlight, and leaves the focus where it is.
    pub fn show_highlight(&self) {
        if let Some(first) = self.highlighted.first() {
            self.inner.reveal(to_js(first), false);
        }
    }

    pub fn reveal(&self, span: Span) {
        self.inner.reveal(to_js(&range(span)), true);
    }

    pub fn apply(&self, fix: &Fix) {
        self.inner.apply(to_js(&edits(fix)));
    }
}

/// The id of the file that a span is in.
pub fn file_of(model: &Model, which: Which, span: Span) -> Option<u32> {
    model.document.files(which).get(span.file as usize).map(|file| file.id)
}

fn range(span: Span) -> Range {
    Range { from: span.start, to: span.end }
}

fn edits<'a>(fix: &'a Fix) -> Vec<Edit<'a>> {
    let convert = |edit: &'a wavestart::abi::Edit| {
        let Range { from, to } = range(edit.span);
        Edit { from, to, insert: &edit.replacement }
    };
    fix.edits.iter().map(convert).collect()
}

fn problems(reading: &Reading, file: usize) -> Vec<Problem<'_>> {
    let in_file = |span: &Span| span.file as usize == file;
    let located = reading.summary.diagnostics.iter().filter_map(|problem| {
        let Range { from, to } = range(problem.span.filter(in_file)?);
        let severity =
            if problem.severity == Severity::Note { "info" } else { problem.severity.name() };
        let fix =
            problem.fix.as_ref().filter(|fix| fix.edits.iter().all(|edit| in_file(&edit.span)));
        let fix = fix
            .map(|fix| Remedy { title: fix.title.to_string().replace('`', ""), edits: edits(fix) });
        Some(Problem { from, to, severity, message: problem.message.to_string(), fix })
    });
    located.take(MOST_MARKS).collect()
}
