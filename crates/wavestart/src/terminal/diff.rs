//! What differs between two files.

use wavestart_abi::Certainty;

use super::Look;
use super::page::{BOLD, DIM, NAME, NEW, OLD, PLAIN, Page, column};
use crate::compare::{Diff, Difference, Pair, Value, section};

/// Each changed kernel with its differences and their reasons, then a count.
pub fn diff(diff: &Diff, look: Look) -> String {
    let mut page = Page::new(look);
    for changed in &diff.changed {
        pair(&mut page, changed);
        page.end();
    }
    for (style, word, kernels) in [(OLD, "removed", &diff.removed), (NEW, "added", &diff.added)] {
        for kernel in kernels {
            page.left(style, word, 7)
                .put(PLAIN, &kernel.name)
                .gap(2)
                .put(DIM, &kernel.target)
                .end();
        }
    }
    let (changed, added, removed) = (diff.changed.len(), diff.added.len(), diff.removed.len());
    let regressions = match diff.regressions() {
        0 => "No regressions".into(),
        1 => "1 regression".into(),
        many => format!("{many} regressions"),
    };
    let unchanged = diff.unchanged;
    let counts = format!(
        ". Kernels: {changed} changed, {added} added, {removed} removed, {unchanged} the same."
    );
    page.put(BOLD, &regressions).put(PLAIN, &counts).end();
    page.finish()
}

fn pair(page: &mut Page, Pair { old, new, comparison }: &Pair) {
    if old.name != new.name {
        page.put(BOLD, &old.name).put(PLAIN, " → ");
    }
    page.put(BOLD, &new.name);
    if old.target == new.target {
        page.gap(2).put(DIM, &new.target);
    }
    page.end();
    if let Some(headline) = &comparison.headline {
        page.say(BOLD, 2, headline, None);
    }
    for regression in &comparison.regressions {
        page.gap(2).put(OLD, "regression: ").put(PLAIN, &regression.to_string()).end();
    }
    let width = column(comparison.target.iter().map(|part| &part.label));
    for part in &comparison.target {
        page.gap(2).left(NAME, &part.label, width);
        page.put(OLD, &part.old).put(PLAIN, " → ").put(NEW, &part.new).end();
    }
    for group in
        comparison.differences.chunk_by(|one, next| section(one.kind) == section(next.kind))
    {
        page.heading(section(group[0].kind).1);
        let width = column(group.iter().map(|difference| &difference.label));
        for (index, one) in group.iter().enumerate() {
            difference(page, one, group.get(index + 1), width);
        }
    }
}

fn difference(page: &mut Page, difference: &Difference, next: Option<&Difference>, width: usize) {
    let Difference { label, old, new, .. } = difference;
    if let (Some(old), Some(new)) = (old, new) {
        page.gap(2)
            .left(NAME, label, width)
            .put(OLD, &shown(old))
            .put(PLAIN, " → ")
            .put(NEW, &shown(new))
            .end();
        if old.why.to_string() != new.why.to_string() {
            page.why(6, &wavestart_abi::text!("Old: {}", old.why.clone()), old.rule);
        }
        page.why(6, &wavestart_abi::text!("New: {}", new.why.clone()), new.rule);
    } else if let Some(only) = old.as_ref().or(new.as_ref()) {
        let (style, mark) = if old.is_some() { (OLD, "- ") } else { (NEW, "+ ") };
        page.put(style, mark).left(style, label, width).put(style, &shown(only)).end();
        // The lines of one prologue step share a reason.
        let following = next.and_then(|next| next.old.as_ref().xor(next.new.as_ref()));
        if following.is_none_or(|next| next.why != only.why) {
            page.why(6, &only.why, only.rule);
        }
    }
}

fn shown(value: &Value) -> String {
    match value.certainty {
        Certainty::Assumed if value.text.is_empty() => "(assumed)".into(),
        certainty => format!("{}{}", certainty.sign(), value.text),
    }
}
