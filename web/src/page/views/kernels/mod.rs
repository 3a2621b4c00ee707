//! Choosing among a file's kernels.

mod table;

pub use table::table;

use std::rc::Rc;

use wavestart::abi::report::{InputKind, Row};
use wavestart_web::document::Which;
use wavestart_web::protocol::Answer;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::page::action::{Action, Change};
use crate::page::view::View;
use crate::page::views::ui::{Ui, maybe};

/// With more kernels than this, the table does the choosing.
const MOST_IN_MENU: usize = 200;

fn full_name(row: &Row) -> &str {
    row.demangled.as_ref().unwrap_or(&row.name)
}

/// A library's kernels share their return type and namespace, which would fill the column.
pub fn name(row: &Row) -> &str {
    let Some(name) = &row.demangled else { return &row.name };
    let name = name.trim_start_matches("void ").trim_start_matches("(anonymous namespace)");
    let path = name.split(['<', '(']).next().unwrap_or(name);
    &name[path.rfind("::").map_or(0, |at| at + 2)..]
}

fn tags(row: &Row) -> impl Iterator<Item = &str> {
    let flags = [(row.dynamic_stack, "dynamic stack"), (row.hostcall, "hostcall")];
    flags.into_iter().filter(|(set, _)| *set).map(|(_, tag)| tag).chain([row.target.as_str()])
}

pub fn picker(ui: &Ui, which: Which) -> Html {
    let Some(results) = &ui.model.results else { return Html::default() };
    let reading = results.shown.reading(which);
    let rows = &reading.summary.rows;
    let Some(chosen) = rows.get(reading.row) else { return Html::default() };
    let comparing = ui.model.document.other.is_some();
    if rows.len() == 1 || (reading.summary.input == InputKind::Binary && !comparing) {
        return html!(
            <code class="name" title={full_name(chosen).to_owned()}>{ name(chosen) }</code>
        );
    }
    if rows.len() > MOST_IN_MENU && !comparing {
        let onclick = ui.click(|| Change::ShowView(View::Kernels));
        return html!(
            <button class="button name" title="Choose a kernel" {onclick}>{ name(chosen) }</button>
        );
    }
    html!(<Menu answer={results.shown.clone()} {which} send={ui.send.clone()} />)
}

#[derive(Properties)]
struct Props {
    answer: Rc<Answer>,
    which: Which,
    send: Callback<Action>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.answer, &other.answer) && self.which == other.which
    }
}

/// Past [`MOST_IN_MENU`] kernels, a filter narrows the menu.
#[component]
fn Menu(Props { answer, which, send }: &Props) -> Html {
    let filter = use_state(String::new);
    let (reading, which) = (answer.reading(*which), *which);
    let rows = &reading.summary.rows;
    let several_targets = rows.iter().any(|row| row.target != rows[0].target);
    let mut offered = matching(rows, &filter);
    offered.truncate(MOST_IN_MENU);
    if !offered.contains(&reading.row) {
        offered.insert(0, reading.row);
    }
    let option = |index: usize| {
        let row = &rows[index];
        let label = if several_targets {
            format!("{}: {}", row.target, name(row))
        } else {
            name(row).into()
        };
        (index.to_string(), label)
    };
    let onchange = maybe(send, move |event: Event| {
        let row = event.target_unchecked_into::<HtmlSelectElement>().value().parse().ok()?;
        Some(Change::Pick(which, row))
    });
    html! {
        <>
            if rows.len() > MOST_IN_MENU { { search("Filter kernels", &filter) } }
            { super::menu::menu("Kernel", offered.into_iter().map(option), &reading.row.to_string(), classes!("name"), onchange) }
        </>
    }
}

pub fn search(label: &'static str, text: &UseStateHandle<String>) -> Html {
    let (value, text) = ((**text).clone(), text.clone());
    let oninput = move |event: InputEvent| {
        text.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html!(<input type="search" aria-label={label} placeholder={label} {value} {oninput} />)
}

/// The rows that have every word of the filter in their name, target or tags.
fn matching(rows: &[Row], filter: &str) -> Vec<usize> {
    let filter = filter.to_ascii_lowercase();
    let matches = |row: &Row| {
        let has = |word| {
            let mut texts = tags(row).chain([full_name(row), &row.name]);
            texts.any(|text| text.to_ascii_lowercase().contains(word))
        };
        filter.split_whitespace().all(has)
    };
    (0..rows.len()).filter(|index| matches(&rows[*index])).collect()
}
