use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Argument, Kernel};
use yew::prelude::*;

use super::strip::{self, Piece};
use super::ui::{Ui, heading, plain};

const BYTES_PER_ROW: u64 = 32;

fn colour(argument: &Argument) -> &'static str {
    if argument.is_hidden() { "hidden" } else { "argument" }
}

pub fn view(ui: &Ui, kernel: &Kernel) -> Html {
    if kernel.args.is_empty() {
        return html!(<p class="empty">{ "No kernel arguments are declared." }</p>);
    }
    let stated = kernel.words.iter().find(|word| word.name == "kernarg_size");
    let pieces = kernel.args.iter().map(|argument| Piece {
        at: argument.offset..argument.offset.saturating_add(argument.size),
        item: Some(ItemKind::Argument.numbered(argument.offset)),
        label: argument.label().trim_start_matches("hidden_"),
        colour: colour(argument),
    });
    let pieces = strip::with_gaps(pieces.collect(), stated.map_or(0, |word| word.value.into()));
    let size = pieces.iter().map(|piece| piece.at.end).max().unwrap_or(0);
    let legend = [
        ("argument", "explicit"),
        ("hidden", "hidden: the launcher must fill it"),
        ("padding", "padding or unused"),
    ];
    html! {
        <>
            { heading("Kernarg segment", format!("{size} bytes")) }
            { strip::folded(ui, &pieces, BYTES_PER_ROW, |first| first.to_string()) }
            { strip::legend(&legend) }
            <div class="row head">
                <span>{ "Argument" }</span>
                <span>{ "Type" }</span>
                <span>{ "Offset" }</span>
                <span>{ "Size" }</span>
            </div>
            { for kernel.args.iter().map(|argument| row(ui, argument)) }
        </>
    }
}

fn row(ui: &Ui, argument: &Argument) -> Html {
    let item = ItemKind::Argument.numbered(argument.offset);
    let kind = argument.type_name.as_ref().unwrap_or(&argument.value_kind);
    let was = ui.changed.get(&item).copied().flatten();
    let offset =
        format!("{}{} ({:#x})", argument.certainty.sign(), argument.offset, argument.offset);
    let cells = [
        plain(argument.label()),
        match was {
            Some(old) => html!(<del>{ old.text.as_str() }</del>),
            None => plain(if kind == argument.label() { "" } else { kind }),
        },
        offset.into(),
        argument.size.into(),
    ];
    ui.row(&item, colour(argument), cells)
}
