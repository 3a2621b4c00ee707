//! The stack and the LDS.

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Frame, Kernel, ResourceKind, Slot};
use wavestart_web::document::Which;
use yew::prelude::*;

use super::strip::{self, Piece};
use super::text;
use super::ui::{Ui, heading, plain};

pub fn view(ui: &Ui, kernel: &Kernel) -> Html {
    let total = |kind, per| {
        kernel.resource(kind).map(|size| format!("{size} bytes per {per}")).unwrap_or_default()
    };
    html! {
        <>
            { heading("Stack, along the deepest call chain", total(ResourceKind::Scratch, "work-item")) }
            { stack(ui, kernel) }
            { heading("LDS", total(ResourceKind::Lds, "workgroup")) }
            { lds(ui, kernel) }
        </>
    }
}

fn stack(ui: &Ui, kernel: &Kernel) -> Html {
    let stack = &kernel.stack;
    let mut top = 0u64;
    let frames = stack.frames.iter().map(|frame| {
        let start = top;
        top = top.saturating_add(frame.size);
        let item = Some(ItemKind::Frame.item(frame.function.clone()));
        Piece { at: start..top, item, label: &frame.function, colour: "scratch" }
    });
    let mut pieces: Vec<_> = frames.collect();
    if top == 0 && stack.unbounded.is_none() {
        return nothing(kernel, ResourceKind::Scratch, "No stack frame is known of.");
    }
    if stack.unbounded.is_some() {
        pieces.push(Piece {
            at: 0..(top / 2).max(1),
            item: None,
            label: "unbounded",
            colour: "scratch open",
        });
    }
    html! {
        <>
            { strip::proportional(ui, &pieces) }
            { for stack.frames.iter().map(|it| frame(ui, it)) }
            if let Some(why) = &stack.unbounded {
                <p class="remark"><b>{ "Unbounded. " }</b>{ text::reason(ui, Which::Main, why) }</p>
            }
        </>
    }
}

fn frame(ui: &Ui, frame: &Frame) -> Html {
    let item = ItemKind::Frame.item(frame.function.clone());
    let object = |slot: &Slot| {
        let size = format!("{}{} B", slot.certainty.sign(), slot.size);
        html! {
            <div class="row object" title={slot.why.to_string()}>
                <span>{ slot.name.as_str() }</span>
                <span>{ format!("at +{}", slot.offset) }</span>
                <span>{ size }</span>
            </div>
        }
    };
    let size = ui.value(&item, frame.certainty, format!("{} B", frame.size));
    html! {
        <>
            { ui.row(&item, "scratch", [plain(&frame.function), plain("frame"), size]) }
            { for frame.objects.iter().map(object) }
        </>
    }
}

fn lds(ui: &Ui, kernel: &Kernel) -> Html {
    if kernel.lds.is_empty() {
        return nothing(kernel, ResourceKind::Lds, "No LDS variable is known of.");
    }
    let item = |slot: &Slot| ItemKind::Lds.item(slot.name.clone());
    let fixed =
        kernel.lds.iter().map(|slot| slot.offset.saturating_add(slot.size)).max().unwrap_or(0);
    let pieces = kernel.lds.iter().map(|slot| {
        let (size, colour) =
            if slot.size == 0 { ((fixed / 2).max(1), "lds open") } else { (slot.size, "lds") };
        Piece {
            at: slot.offset..slot.offset.saturating_add(size),
            item: Some(item(slot)),
            label: &slot.name,
            colour,
        }
    });
    let row = |slot: &Slot| {
        let size = if slot.size == 0 { "set at launch".into() } else { format!("{} B", slot.size) };
        let place = format!("at {}{}", slot.certainty.sign(), slot.offset);
        ui.row(
            &item(slot),
            "lds",
            [plain(&slot.name), place.into(), ui.with_old(&item(slot), size)],
        )
    };
    html! {
        <>
            { strip::proportional(ui, &strip::with_gaps(pieces.collect(), 0)) }
            { for kernel.lds.iter().map(row) }
        </>
    }
}

/// A descriptor gives a total and no layout.
fn nothing(kernel: &Kernel, kind: ResourceKind, none: &'static str) -> Html {
    let has_total = kernel.resource(kind).is_some_and(|total| total.value > 0);
    html!(
        <p class="remark quiet">
            { if has_total { "The input gives the total, and not what lies in it." } else { none } }
        </p>
    )
}
