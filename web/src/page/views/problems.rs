use wavestart::abi::item::ItemKind;
use wavestart::abi::report::Row;
use wavestart::abi::{Diagnostic, Severity};
use wavestart_web::document::Which;
use yew::prelude::*;

use super::text;
use super::ui::{Ui, count};
use crate::page::action::{Action, Change};

const MOST_SHOWN: usize = 100;

pub fn list(ui: &Ui, which: Which) -> Html {
    let Some(results) = &ui.model.results else { return Html::default() };
    let reading = results.latest.reading(which);
    let chosen = reading.summary.rows.get(reading.row);
    // A library has notes by the hundred, so they wait until their kernel is chosen.
    let matters = |problem: &&Diagnostic| {
        problem.severity != Severity::Note
            || problem.kernel.is_none()
            || chosen.is_some_and(|row| problem.is_about(&row.name, &row.target))
    };
    let problems: Vec<_> = reading.summary.diagnostics.iter().filter(matters).collect();
    let counts: Vec<_> = problems
        .chunk_by(|one, next| one.severity == next.severity)
        .map(|alike| count(alike.len(), alike[0].severity.name()))
        .collect();
    let copied = results.latest.clone();
    let copy = ui
        .click(move || Action::Copy(super::copy::problems(&copied.reading(which).summary).into()));
    html! {
        <div class={classes!("problems", problems.is_empty().then_some("none"))}>
            <div class="bar">
                <h2>{ "Problems" }</h2>
                <span class="quiet" role="status">
                    { if counts.is_empty() { "none".into() } else { counts.join(", ") } }
                </span>
                if !problems.is_empty() {
                    <button class="quiet-button end" aria-label="Copy the problems" onclick={copy}>
                        { "Copy" }
                    </button>
                }
            </div>
            if !problems.is_empty() {
                <ul class="scroll">
                    { for problems.iter().take(MOST_SHOWN).map(|problem| entry(ui, which, problem)) }
                    if problems.len() > MOST_SHOWN {
                        <li>
                            { format!("And {} more. Copy gives them all.", problems.len() - MOST_SHOWN) }
                        </li>
                    }
                </ul>
            }
        </div>
    }
}

fn entry(ui: &Ui, which: Which, problem: &Diagnostic) -> Html {
    let place = problem.span.map(|span| {
        let file = problem.file.as_ref().filter(|_| span.file > 0);
        let line = problem.line.unwrap_or(span.line);
        let place = file.map_or(format!("line {line}"), |file| format!("{file}:{line}"));
        html!(
            <button class="link to-source" onclick={ui.click(move || Action::Reveal(which, span))}>
                { place }
            </button>
        )
    });
    let elsewhere = ui.model.results.as_ref().filter(|_| place.is_none()).and_then(|results| {
        let reading = results.latest.reading(which);
        let is_about = |row: &Row| problem.is_about(&row.name, &row.target);
        let rows = &reading.summary.rows;
        let row = rows
            .iter()
            .position(is_about)
            .filter(|_| !rows.get(reading.row).is_some_and(is_about))?;
        let target = problem.target.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        Some((row, format!("{}{target}", super::kernels::name(&rows[row]))))
    });
    let rule = ItemKind::Rule.item(problem.rule.id());
    let severity =
        if problem.severity == Severity::Note { "remark" } else { problem.severity.name() };
    html! {
        <li class={severity}>
            <b>{ problem.severity.name() }</b>
            { " " }
            if let Some(place) = place {
                { place }
                { " " }
            } else if let Some((row, name)) = elsewhere {
                <button class="link name" onclick={ui.click(move || Change::Pick(which, row))}>
                    { name }
                </button>
                { " " }
            }
            { text::linked(ui, which, true, &problem.message) }
            { " " }
            <button class="link quiet" onclick={ui.click(move || Action::Follow(rule.clone()))}>
                { problem.rule.id() }
            </button>
            { text::fix(ui, which, problem.fix.as_ref()) }
        </li>
    }
}
