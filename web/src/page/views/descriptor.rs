use wavestart::abi::Item;
use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Field, Kernel, Word};
use wavestart::terminal::word_value;
use yew::prelude::*;

use super::strip::{self, Piece};
use super::ui::{Ui, count, heading, plain};
use crate::page::action::Change;

pub fn view(ui: &Ui, kernel: &Kernel) -> Html {
    let unfolded = ui.model.unfolded;
    let shown = kernel.words.iter().filter(|word| word.fields.iter().any(|it| is_shown(ui, it)));
    let (numbers, words): (Vec<_>, Vec<_>) = shown.partition(|word| is_number(word));
    let fields = kernel.words.iter().flat_map(|word| &word.fields);
    let folded = fields.filter(|field| !is_shown(ui, field)).count();
    let number = |word: &&Word| row(ui, word, &word.fields[0]);
    html! {
        <>
            if !numbers.is_empty() { <div class="word">{ for numbers.iter().map(number) }</div> }
            { for words.iter().map(|it| word(ui, it)) }
            if unfolded || folded > 0 {
                <p class="more">
                    <button
                        class="link"
                        aria-expanded={unfolded.to_string()}
                        onclick={ui.click(move || Change::Unfold(!unfolded))}
                    >
                        if unfolded {
                            { "Fold the fields at their defaults" }
                        } else {
                            { format!("Show {} at their defaults", count(folded, "field")) }
                        }
                    </button>
                </p>
            }
            if let Some(digits) = &kernel.descriptor {
                { heading("All 64 bytes", "in memory order") }
                <pre>{ dump(digits) }</pre>
            }
        </>
    }
}

/// A word that is one field has no parts to draw.
fn is_number(word: &Word) -> bool {
    matches!(&word.fields[..], [only] if only.width == word.width)
}

fn item(field: &Field) -> Item {
    ItemKind::Field.item(field.name.clone())
}

fn is_shown(ui: &Ui, field: &Field) -> bool {
    let item = item(field);
    !field.usual || ui.model.unfolded || ui.is_selected(&item) || ui.changed.contains_key(&item)
}

fn word(ui: &Ui, word: &Word) -> Html {
    let pieces = word.fields.iter().map(|field| Piece {
        at: field.bit.into()..(field.bit + field.width).into(),
        item: Some(item(field)),
        label: &field.name,
        colour: if field.usual { "usual" } else { "field" },
    });
    let pieces = strip::with_gaps(pieces.collect(), word.width.into());
    let digits = |piece: &Piece| -> Html {
        piece
            .at
            .clone()
            .rev()
            .map(|bit| if word.value >> bit & 1 == 1 { '1' } else { '0' })
            .collect::<String>()
            .into()
    };
    let place = match (word.address, word.offset) {
        (Some(address), _) => format!("register {address:#x}"),
        (_, Some(offset)) => format!("byte {offset}"),
        _ => String::new(),
    };
    html! {
        <div class="word">
            <div class="titled">{ heading(&word.name, place) }<code>{ word_value(word) }</code></div>
            { strip::bits(ui, word.width, &pieces, digits) }
            { for word.fields.iter().filter(|field| is_shown(ui, field)).map(|field| row(ui, word, field)) }
        </div>
    }
}

fn row(ui: &Ui, word: &Word, field: &Field) -> Html {
    let (item, last) = (item(field), field.bit + field.width - 1);
    let (name, place) = match field.width {
        _ if is_number(word) => (&word.name, word_value(word)),
        1 => (&field.name, format!("bit {last}")),
        _ => (&field.name, format!("{last}:{}", field.bit)),
    };
    ui.row(
        &item,
        "field",
        [plain(name), place.into(), ui.value(&item, field.certainty, field.value)],
    )
}

fn dump(digits: &str) -> String {
    let mut text = String::new();
    for (offset, pair) in digits.as_bytes().chunks(2).enumerate() {
        if offset % 16 == 0 {
            text += &format!("\n{offset:2}:");
        }
        text += if offset % 4 == 0 { " " } else { "" };
        text.extend(pair.iter().copied().map(char::from));
    }
    text.trim_start_matches('\n').into()
}
