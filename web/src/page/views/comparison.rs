//! Two kernels side by side, with only what differs.

use wavestart::compare::{Comparison, Difference, section};
use wavestart_web::document::Which;
use wavestart_web::protocol::Place;
use yew::prelude::*;

use super::ui::{Ui, count, heading, shown};
use super::{copy, gauges, kernels, source, target, text};
use crate::page::action::{Action, Change};
use crate::page::results::Results;

fn letter(which: Which) -> &'static str {
    if which == Which::Main { "A" } else { "B" }
}

pub fn badge(which: Which) -> Html {
    html!(<span class="badge">{ letter(which) }</span>)
}

/// The name of something that each side has.
pub fn named(ui: &Ui, which: Which, name: &str) -> String {
    if ui.model.document.other.is_some() {
        format!("{name} of {}", letter(which))
    } else {
        name.into()
    }
}

pub fn pane(ui: &Ui, results: &Results) -> Html {
    let comparison = results.comparison.as_ref();
    let copied = comparison.cloned();
    let copy = ui.maybe(move |_| Some(Action::Copy(copy::comparison(copied.as_ref()?).into())));
    html! {
        <section class="pane comparison" aria-label="Comparison">
            <div class="bar">
                <h2>{ "Comparison" }</h2>
                <span class="quiet">
                    { comparison.map(|it| count(it.differences.len(), "difference")).unwrap_or_default() }
                </span>
                <button class="quiet-button end" aria-label="Copy the comparison" onclick={copy}>
                    { "Copy" }
                </button>
            </div>
            <div class="scroll">
                <div class="sides">
                    { side(ui, results, Which::Main) }
                    { side(ui, results, Which::Other) }
                </div>
                { match comparison {
                    Some(comparison) => differences(ui, comparison),
                    None => html!(<p class="empty">{"One side has no kernel to compare yet."}</p>),
                } }
            </div>
        </section>
    }
}

fn side(ui: &Ui, results: &Results, which: Which) -> Html {
    let (document, settings) = (&ui.model.document, &ui.model.settings);
    let shares_source = which == Which::Other && document.side(which).files.is_empty();
    let is_text = document.files(which).first().is_some_and(|file| file.as_text().is_some());
    // The problems list is about the source on show, so it would miss these.
    let problems = results.latest.reading(which).summary.diagnostics.iter();
    let only_here = problems
        .filter(|it| shares_source && !results.latest.main.summary.diagnostics.contains(it));
    let errors = only_here.filter(|it| it.severity != wavestart::abi::Severity::Note).take(3);
    html! {
        <div class="side" role="group" aria-label={format!("Side {}", letter(which))}>
            <div class="group">
                { badge(which) }
                { kernels::picker(ui, which) }
                if which == Which::Other && !settings.embedded() {
                    <span class="end group">
                        if is_text || !shares_source {
                            <button
                                class="quiet-button"
                                onclick={ui.click(move || Change::OwnSource(shares_source))}
                            >
                                { if shares_source { "Edit a copy" } else { "Use A's source" } }
                            </button>
                        }
                        { source::chooser(ui, "quiet-button", "Open…", "Open a file to compare with", Place::Opposite) }
                    </span>
                }
            </div>
            { target::controls(ui, which) }
            if settings.shows("resources") { { gauges::bar(ui, which) } }
            { for errors.map(|it| html!(<p class="banner">{text::unlinked(&it.message)}</p>)) }
        </div>
    }
}

fn differences(ui: &Ui, comparison: &Comparison) -> Html {
    if comparison.differences.is_empty() && comparison.headline.is_none() {
        let hint = if comparison.target.is_empty() {
            " Change the target, the kernel or the source of either side."
        } else {
            ""
        };
        return html!(<p class="empty">{ "Nothing differs." }{ hint }</p>);
    }
    let sections =
        comparison.differences.chunk_by(|one, next| section(one.kind) == section(next.kind));
    html! {
        <>
            if let Some(headline) = &comparison.headline {
                <p class="headline">{ text::unlinked(headline) }</p>
            }
            { for sections.map(|alike| part(ui, alike)) }
        </>
    }
}

/// What both sides have comes first. Then what only one has is listed down that side.
fn part(ui: &Ui, alike: &[Difference]) -> Html {
    let entry = |which, Difference { label, old, new, .. }: &Difference| {
        let value = if which == Which::Main { old } else { new };
        let value = value.as_ref()?;
        let only = (old.is_none() || new.is_none()).then(|| format!("only in {} ", letter(which)));
        let shown = html!(<><small>{ only.unwrap_or_default() }</small>{ shown(value) }</>);
        Some(html! {
            <>
                { ui.row(&value.item, "", [label.as_str().into(), shown]) }
                <p>{ text::reason(ui, which, &value.why) }</p>
            </>
        })
    };
    let row = |differences: &[&Difference]| {
        let half =
            |which| html!(<div>{ for differences.iter().filter_map(|it| entry(which, it)) }</div>);
        html!(<div class="difference">{ half(Which::Main) }{ half(Which::Other) }</div>)
    };
    let (shared, lone): (Vec<_>, Vec<_>) =
        alike.iter().partition(|it| it.old.is_some() && it.new.is_some());
    html! {
        <>
            { heading(section(alike[0].kind).1, "") }
            { for shared.chunks(1).map(row) }
            if !lone.is_empty() { { row(&lone) } }
        </>
    }
}
