//! The table of a file's kernels. It draws only the rows in view.

use wavestart::abi::Certainty;
use wavestart::abi::report::{Figure, Row};
use wavestart_web::document::Which;
use web_sys::Element;
use yew::prelude::*;

use super::{Props, full_name, matching, name, search, tags};
use crate::page::action::{Action, Change};
use crate::page::views::ui::{Ui, count};

/// As in the style sheet.
const ROW_HEIGHT: usize = 42;

/// Drawn on each side of those in view, for the keyboard to move on to.
const SPARE_ROWS: usize = 4;

type Column = (&'static str, fn(&Row) -> Option<Figure>);

const COLUMNS: [Column; 7] = [
    ("VGPRs", |row| Some(row.vgprs)),
    ("AGPRs", |row| Some(row.agprs)),
    ("SGPRs", |row| Some(row.sgprs)),
    ("Spills", |row| row.spills.map(|value| Figure { value, certainty: Certainty::Exact })),
    ("Scratch", |row| Some(row.scratch)),
    ("LDS", |row| Some(row.lds)),
    ("Waves", |row| row.occupancy),
];

pub fn table(ui: &Ui, which: Which) -> Html {
    let Some(results) = &ui.model.results else { return html!(<div class="kernels" />) };
    html!(<Table answer={results.shown.clone()} {which} send={ui.send.clone()} />)
}

#[component]
fn Table(props: &Props) -> Html {
    let filter = use_state(String::new);
    // The column, where the name is the one past the figures, and whether it rises.
    let sort = use_state(|| None::<(usize, bool)>);
    let top = use_state_eq(|| 0);
    let (reading, which) = (props.answer.reading(props.which), props.which);
    let rows = &reading.summary.rows;
    let rows_of = Props { answer: props.answer.clone(), which, send: Callback::noop() };
    let list = use_node_ref();
    use_effect_with((list.clone(), (*filter).clone(), *sort), |(list, ..)| {
        list.cast().into_iter().for_each(|list: Element| list.set_scroll_top(0));
    });
    let order = use_memo((rows_of, (*filter).clone(), *sort), |(_, filter, sort)| {
        sorted(rows, filter, *sort)
    });

    let head = |(column, title): (usize, &'static str)| {
        let rising = sort.filter(|(sorted, _)| *sorted == column).map(|(_, rising)| rising);
        let sort = sort.clone();
        let onclick =
            move |_| sort.set(Some((column, rising.map_or(column == COLUMNS.len(), |was| !was))));
        html! {
            <button
                aria-pressed={rising.is_some().to_string()}
                title={format!("Sort by {title}")}
                {onclick}
            >
                { rising.map_or("", |rising| if rising { "↑" } else { "↓" }) }
                { title }
            </button>
        }
    };
    let first = (*top).min(order.len()).saturating_sub(SPARE_ROWS);
    let line = |(place, index): (usize, &usize)| {
        let (index, row) = (*index, &rows[*index]);
        let figure = |(_, get): &Column| get(row).map_or("–".into(), |figure| figure.to_string());
        html! {
            <button key={index} class="row" aria-current={(index == reading.row).then_some("true")}
                ~style={format!("top: {}px", place * ROW_HEIGHT)} title={full_name(row).to_owned()}
                onclick={props.send.reform(move |_| Change::Pick(which, index).into())}>
                <span class="title">
                    <span class="name">{name(row)}</span>
                    {for tags(row).map(|tag| html!(<small>{tag}</small>))}
                </span>
                <span />
                {for COLUMNS.iter().map(|column| html!(<span>{figure(column)}</span>))}
            </button>
        }
    };
    let onscroll = {
        let top = top.clone();
        move |event: Event| {
            top.set(event.target_unchecked_into::<Element>().scroll_top() as usize / ROW_HEIGHT)
        }
    };
    let (answer, copied) = (props.answer.clone(), order.clone());
    let copy = props.send.reform(move |_| {
        Action::Copy(as_text(&answer.reading(which).summary.rows, &copied).into())
    });
    let titles = COLUMNS.iter().map(|(title, _)| *title).enumerate();
    html! {
        <div class="kernels">
            <div class="tools">
                {search("Filter by name, target or hostcall", &filter)}
                <span class="quiet" role="status">{count(order.len(), "kernel")}</span>
                <button class="quiet-button" aria-label="Copy the table" onclick={copy}>{"Copy"}</button>
            </div>
            <div class="head">{head((COLUMNS.len(), "Name"))}{for titles.map(head)}</div>
            <div class="scroll" ref={list} {onscroll}>
                <div class="extent" ~style={format!("height: {}px", order.len() * ROW_HEIGHT)}>
                    {for order.iter().enumerate().skip(first).take(rows_drawn()).map(line)}
                </div>
            </div>
        </div>
    }
}

/// The window can grow to fill the screen before the next drawing.
fn rows_drawn() -> usize {
    let window = gloo::utils::window();
    let screen = window.screen().and_then(|screen| screen.height()).unwrap_or_default();
    let inner = window.inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
    (inner as usize).max(screen as usize) / ROW_HEIGHT + 2 * SPARE_ROWS
}

fn sorted(rows: &[Row], filter: &str, sort: Option<(usize, bool)>) -> Vec<usize> {
    let mut order = matching(rows, filter);
    let Some((column, rising)) = sort else { return order };
    let key = |index: &usize| {
        let row = &rows[*index];
        (COLUMNS.get(column).and_then(|(_, get)| get(row)).map(|figure| figure.value), name(row))
    };
    tiny_sort::stable::sort_by(&mut order, |one, other| {
        if rising { key(one).cmp(&key(other)) } else { key(other).cmp(&key(one)) }
    });
    order
}

/// Tab-separated, for a spreadsheet.
fn as_text(rows: &[Row], order: &[usize]) -> String {
    let mut text = format!("Kernel\t{}\tTarget\n", COLUMNS.map(|(title, _)| title).join("\t"));
    for row in order.iter().map(|index| &rows[*index]) {
        let figures = COLUMNS.map(|(_, get)| get(row).map(|it| it.to_string()).unwrap_or_default());
        text += &format!("{}\t{}\t{}\n", row.name.escape_debug(), figures.join("\t"), row.target);
    }
    text
}
