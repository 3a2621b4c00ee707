//! The engine's answers over time: which to show, and what has changed in it.

use std::cell::OnceCell;
use std::rc::Rc;

use wavestart::abi::Severity;
use wavestart::abi::diagnostic::{SYNTAX, UNKNOWN_NAME};
use wavestart::compare::{self, Comparison, Difference};
use wavestart_web::document::{Document, Which};
use wavestart_web::protocol::{Answer, Reading};

use crate::page::trace::Trace;

/// Edits closer together than this are one change, so old values are never those of half a word.
const BURST_MS: f64 = 1500.0;

pub struct Results {
    /// What `latest` is the answer to.
    pub asked: Document,
    pub latest: Rc<Answer>,
    /// `latest`, or the last good answer while the text has an error.
    pub shown: Rc<Answer>,
    /// What the last change did to the main kernel.
    pub changes: Vec<Difference>,
    pub comparison: Option<Comparison>,
    /// What `changes` are counted from.
    baseline: Rc<Answer>,
    edited_at: f64,
    traces: [OnceCell<Trace>; 2],
}

impl Results {
    pub fn new(before: Option<Results>, asked: Document, answer: Answer, now: f64) -> Self {
        let latest = Rc::new(answer);
        let (mut shown, mut baseline, mut edited_at) = (latest.clone(), latest.clone(), 0.0);
        if let Some(before) = before {
            let edited = !before.asked.has_same_files(&asked);
            let retargeted = before.asked.main.options != asked.main.options;
            if [Which::Main, Which::Other]
                .into_iter()
                .any(|which| is_better(before.shown.reading(which), latest.reading(which), edited))
            {
                shown = before.shown.clone();
            }
            let new_burst = edited && now - before.edited_at > BURST_MS;
            let (old, new) = (&before.asked.main, &asked.main);
            if (old.row, &old.kernel) == (new.row, &new.kernel) {
                baseline = if new_burst || retargeted { before.shown } else { before.baseline };
            }
            edited_at = if edited { now } else { before.edited_at };
        }
        let between = |old: &Reading, new: &Reading| {
            Some(compare::kernels(old.kernel.as_ref()?, new.kernel.as_ref()?))
        };
        let related = !Rc::ptr_eq(&baseline, &shown) && share_a_kernel(&baseline.main, &shown.main);
        let changes = related.then(|| between(&baseline.main, &shown.main)).flatten();
        Self {
            changes: changes.map(|changes| changes.differences).unwrap_or_default(),
            comparison: shown.other.as_ref().and_then(|other| between(&shown.main, other)),
            traces: Default::default(),
            asked,
            latest,
            shown,
            baseline,
            edited_at,
        }
    }

    pub fn is_stale(&self) -> bool {
        !Rc::ptr_eq(&self.latest, &self.shown)
    }

    pub fn trace(&self, which: Which) -> &Trace {
        let kernel = self.shown.reading(which).kernel.as_ref();
        self.traces[which as usize].get_or_init(|| kernel.map(Trace::new).unwrap_or_default())
    }
}

/// Whether part of the text could not be read. A failed check leaves the reading whole.
pub fn is_misread(reading: &Reading) -> bool {
    reading.summary.diagnostics.iter().any(|problem| {
        problem.severity == Severity::Error && [SYNTAX, UNKNOWN_NAME].contains(&problem.rule)
    })
}

/// Whether `old` says more about the user's kernel than `new`, which has an error.
fn is_better(old: &Reading, new: &Reading, edited: bool) -> bool {
    let failed = new.summary.diagnostics.iter().any(|problem| problem.severity == Severity::Error);
    match (&old.kernel, &new.kernel) {
        (None, _) => false,
        (_, None) => failed,
        _ => edited && is_misread(new) && !is_misread(old) && share_a_kernel(old, new),
    }
}

/// Tells an edit from a paste of something else altogether.
fn share_a_kernel(old: &Reading, new: &Reading) -> bool {
    let name = new.kernel.as_ref().map(|kernel| &kernel.name);
    old.summary.rows.iter().any(|row| Some(&row.name) == name)
}
