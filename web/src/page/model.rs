//! The page's state, and the changes to it that need nothing from outside.

use wavestart::Options;
use wavestart::abi::Item;
use wavestart::abi::report::{InputKind, Kernel, Row};
use wavestart_web::document::{Document, Side, Source, UNTITLED, Which};
use wavestart_web::samples::SAMPLES;

use crate::page::action::{Change, Dialog};
use crate::page::results::Results;
use crate::page::settings::Settings;
use crate::page::view::View;

#[derive(Default)]
pub struct Model {
    pub settings: Settings,
    pub document: Document,
    pub results: Option<Results>,
    /// The id of the file that was last chosen for the source pane.
    pub file: u32,
    pub hover: Option<Item>,
    /// The editor's line, until something else is pointed at.
    pub cursor: Option<u32>,
    /// Whether fields at their defaults are shown.
    pub unfolded: bool,
    pub dialog: Option<Dialog>,
    pub alert: Option<String>,
    pub toast: Option<&'static str>,
    /// The document's fragment, or why it has none.
    pub fragment: Option<Result<String, String>>,
    /// Set while the engine is slow: how much of a file it has read, if it is reading one.
    pub progress: Option<Option<f64>>,
}

impl Model {
    pub fn apply(&mut self, change: Change) {
        match change {
            Change::Edit { file, text, is_new } => self.change_file(file, |side, index| {
                let file = &mut side.files[index];
                file.content = text.into();
                if is_new && SAMPLES.iter().any(|sample| sample.file == file.name) {
                    file.name = UNTITLED.into();
                }
                side.options.usage_from = side.options.usage_from.take().filter(|_| index > 0);
            }),
            Change::RemoveFile(id) => self.change_file(id, |side, index| {
                let removed = side.files.remove(index);
                side.options.usage_from.take_if(|name| *name == removed.name);
            }),
            Change::Cursor { line, offset } => {
                self.cursor = Some(line);
                self.hover = None;
                if let Some(row) = self.row_at(offset) {
                    self.apply(Change::Pick(Which::Main, row));
                }
            }
            Change::Hover(item) => self.hover = item,
            Change::Select(item) => (self.document.selection, self.cursor) = (item, None),
            Change::ShowView(view) => self.document.view = Some(view.name().into()),
            Change::ShowFile(id) => (self.file, self.cursor) = (id, None),
            Change::Pick(which, row) => {
                let rows = self.results.as_ref().map(|all| &all.shown.reading(which).summary.rows);
                let side = self.document.side_mut(which);
                side.kernel = rows.and_then(|rows| rows.get(row)).map(|row| row.name.to_string());
                side.row = row;
            }
            Change::SetOptions(which, options) => {
                let old = &mut self.document.side_mut(which).options;
                let same_target = target_of(old) == target_of(&options);
                *old = *options;
                old.usage_from.take_if(|_| !same_target);
            }
            Change::Compare(on) => {
                let main = &self.document.main;
                let twin = Side { sample: None, files: vec![], ..main.clone() };
                self.document.other = on.then_some(twin);
                self.document.selection = None;
            }
            Change::OwnSource(own) => {
                let copy = |file: &Source| Source::new(&file.name, file.content.clone());
                let files: Vec<_> =
                    self.document.main.files.iter().filter(|_| own).map(copy).collect();
                self.file = files.first().map_or(0, |file| file.id);
                let other = self.document.side_mut(Which::Other);
                (other.files, other.sample) = (files, None);
            }
            Change::Unfold(unfolded) => self.unfolded = unfolded,
            Change::Dialog(dialog) => self.dialog = dialog,
            Change::Alert(alert) => self.alert = alert,
            Change::Toast(toast) => self.toast = toast,
        }
    }

    pub fn load(&mut self, document: Document) {
        *self = Self { settings: std::mem::take(&mut self.settings), document, ..Self::default() };
    }

    fn change_file(&mut self, id: u32, change: impl FnOnce(&mut Side, usize)) {
        let owner = self.document.sources().find(|(_, file)| file.id == id).map(|(which, _)| which);
        let side = self.document.side_mut(owner.unwrap_or(Which::Main));
        if let Some(index) = side.files.iter().position(|file| file.id == id) {
            change(side, index);
            side.sample = None;
        }
    }

    /// The kernel that the cursor has moved into, if it is not the one on show.
    fn row_at(&self, offset: u32) -> Option<usize> {
        let reading = &self.located()?.shown.main;
        let (_, index, _) = self.source().filter(|_| self.document.other.is_none())?;
        let holds_cursor = |row: &Row| {
            row.span
                .is_some_and(|at| at.file as usize == index && (at.start..at.end).contains(&offset))
        };
        let rows = &reading.summary.rows;
        // A macro defines many kernels in one place.
        rows.iter()
            .position(holds_cursor)
            .filter(|_| !rows.get(reading.row).is_some_and(holds_cursor))
    }

    /// The file in the source pane: its side, its index there, and itself.
    pub fn source(&self) -> Option<(Which, usize, &Source)> {
        let mut sources = self.document.sources();
        let chosen = sources.find(|(_, file)| file.id == self.file);
        let (which, file) = chosen.or_else(|| self.document.sources().next())?;
        let index = self.document.files(which).iter().position(|other| other.id == file.id)?;
        Some((which, index, file))
    }

    /// The results, if the latest of them are about the text as it is now.
    pub fn current(&self) -> Option<&Results> {
        self.results.as_ref().filter(|results| results.asked.has_same_files(&self.document))
    }

    /// The results, if the spans of those on show still point at the right text.
    pub fn located(&self) -> Option<&Results> {
        self.current().filter(|results| !results.is_stale())
    }

    pub fn kernel(&self, which: Which) -> Option<&Kernel> {
        self.results.as_ref()?.shown.reading(which).kernel.as_ref()
    }

    /// What the document is listed as among the drafts.
    pub fn title(&self) -> String {
        let file = self.document.main.files.first().map_or("", |file| &file.name);
        self.kernel(Which::Main).map_or(file.into(), |kernel| format!("{} in {file}", kernel.name))
    }

    pub fn input(&self, which: Which) -> Option<InputKind> {
        Some(self.results.as_ref()?.shown.reading(which).summary.input)
    }

    /// The tabs that this kernel and this frame have.
    pub fn views(&self) -> Vec<View> {
        let Some(results) = &self.results else { return vec![] };
        let summary = &results.shown.main.summary;
        let offered = |view: &View| match view {
            View::Kernels => summary.rows.len() > 1 && summary.input != InputKind::Binary,
            _ => self.kernel(Which::Main).is_some_and(|kernel| view.suits(kernel)),
        };
        View::all().filter(|view| self.settings.shows(view.name())).filter(offered).collect()
    }

    /// Until a tab is chosen, it is the one that has the selection.
    pub fn view(&self) -> Option<View> {
        let views = self.views();
        let implied = self.document.selection.as_ref().and_then(|item| View::showing(item.kind));
        let name = self.document.view.as_deref().or(implied.map(View::name));
        views.iter().find(|view| name == Some(view.name())).or(views.first()).copied()
    }

    /// What the source's highlights are for.
    pub fn pointed_at(&self) -> Option<&Item> {
        self.hover.as_ref().or(self.document.selection.as_ref().filter(|_| self.cursor.is_none()))
    }
}

/// The options that a compiler's figures hold for.
fn target_of(options: &Options) -> impl PartialEq + '_ {
    let Options { mtriple, mcpu, mattr, code_object_version, infer_attributes, .. } = options;
    (mtriple, mcpu, mattr, code_object_version, infer_attributes)
}
