//! A map of things that lie along a line, folded into rows: bytes, or registers.

use std::ops::Range;

use wavestart::abi::Item;
use yew::prelude::*;

use super::ui::Ui;

/// The most rows in a run that are drawn though no piece starts or ends in them.
const MOST_PLAIN_ROWS: u64 = 4;

pub struct Piece<'a> {
    pub at: Range<u64>,
    /// A gap has none.
    pub item: Option<Item>,
    pub label: &'a str,
    pub colour: &'static str,
}

/// Pictures repeat the rows under them, so they are for the eye and the pointer alone.
pub fn block(ui: &Ui, piece: &Piece, style: String, content: Html) -> Html {
    let marks = piece.item.as_ref().map(|item| ui.marks(item));
    html! {
        <span class={classes!("block", piece.colour, marks)} ~style={style} title={piece.label.to_owned()}
            data-item={piece.item.as_ref().map(Item::to_string)}>{content}</span>
    }
}

/// The pieces in order, with padding wherever they leave a gap before `end`.
pub fn with_gaps(mut pieces: Vec<Piece>, end: u64) -> Vec<Piece> {
    let gap = |at: Range<u64>| {
        Some(Piece { at, item: None, label: "padding", colour: "padding" })
            .filter(|gap| !gap.at.is_empty())
    };
    tiny_sort::stable::sort_by_key(&mut pieces, |piece| piece.at.start);
    let mut reached = 0;
    let mut all = Vec::new();
    for piece in pieces {
        all.extend(gap(reached..piece.at.start));
        reached = reached.max(piece.at.end);
        all.push(piece);
    }
    all.extend(gap(reached..end));
    all
}

/// The middle of a huge piece is left out.
pub fn folded(ui: &Ui, pieces: &[Piece], per_row: u64, address: impl Fn(u64) -> String) -> Html {
    let pieces = || pieces.iter().filter(|piece| !piece.at.is_empty());
    let ends = pieces().flat_map(|piece| [piece.at.start / per_row, (piece.at.end - 1) / per_row]);
    let mut rows: Vec<u64> = ends.collect();
    tiny_sort::stable::sort(&mut rows);
    rows.dedup();
    let between = rows.windows(2).map(|two| two[0] + 1..two[1]);
    let short: Vec<u64> =
        between.filter(|gap| gap.end - gap.start <= MOST_PLAIN_ROWS).flatten().collect();
    rows.extend(short);
    tiny_sort::stable::sort(&mut rows);
    let row = |row: u64| {
        let (first, last) = (row * per_row, (row * per_row).saturating_add(per_row));
        let follows_gap = row > rows[0] && rows.binary_search(&(row - 1)).is_err();
        let part = |piece: &Piece| {
            let (start, end) = (piece.at.start.max(first) - first, piece.at.end.min(last) - first);
            let label = if piece.item.is_some() { piece.label } else { "" };
            block(
                ui,
                piece,
                format!("grid-area: 1 / {} / 2 / {}", start + 2, end + 2),
                label.into(),
            )
        };
        html! {
            <div class={classes!("strip", follows_gap.then_some("after-gap"))}>
                <span class="address">{ address(first) }</span>
                { for pieces().filter(|piece| piece.at.start < last && piece.at.end > first).map(part) }
            </div>
        }
    };
    let step = (per_row / 8).max(1);
    let tick = |column: u64| html!(<span ~style={format!("grid-column: {} / span {step}", column * step + 2)}>{format!("+{}", column * step)}</span>);
    html! {
        <div class="picture" aria-hidden="true" ~style={format!("--columns: {per_row}")}>
            <div class="strip ticks">{for (0..per_row / step).map(tick)}</div>
            {for rows.iter().copied().map(row)}
        </div>
    }
}

/// One row, in which each piece is as wide as its share of the whole.
pub fn proportional(ui: &Ui, pieces: &[Piece]) -> Html {
    let part = |piece: &Piece| {
        let label = if piece.colour == "padding" { "" } else { piece.label };
        block(ui, piece, format!("flex-grow: {}", piece.at.end - piece.at.start), label.into())
    };
    html!(<div class="picture shares" aria-hidden="true">{ for pieces.iter().map(part) }</div>)
}

/// The bits of a word from the highest down. Each piece is drawn around its `content`.
pub fn bits(ui: &Ui, width: u32, pieces: &[Piece], content: impl Fn(&Piece) -> Html) -> Html {
    let columns = |at: &Range<u64>| {
        let column = |bit: u64| u64::from(width).saturating_sub(bit) + 1;
        format!("{} / {}", column(at.end), column(at.start))
    };
    let part = |piece: &Piece| {
        block(
            ui,
            piece,
            format!("grid-row: 1; grid-column: {}", columns(&piece.at)),
            content(piece),
        )
    };
    let tick = |piece: &Piece| html!(<span class="tick" ~style={format!("grid-row: 2; grid-column: {}", columns(&piece.at))}>{piece.at.start}</span>);
    html! {
        <div class="picture bits" aria-hidden="true" ~style={format!("--columns: {width}")}>
            {for pieces.iter().map(part)}
            {for pieces.iter().filter(|piece| !matches!(piece.colour, "padding" | "usual")).map(tick)}
        </div>
    }
}

pub fn legend(kinds: &[(&'static str, &'static str)]) -> Html {
    let key = |(colour, label): &(&'static str, &'static str)| {
        html!(
            <span class={*colour}>{ *label }</span>
        )
    };
    html!(<p class="legend">{ for kinds.iter().map(key) }</p>)
}
