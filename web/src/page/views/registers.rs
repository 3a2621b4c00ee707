use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Input, InputClass, Kernel, RegisterFile};
use yew::prelude::*;

use super::strip::{self, Piece};
use super::ui::{Ui, heading};

const FILES: [(RegisterFile, &str, &str, &str); 4] = [
    (RegisterFile::Sgpr, "s", "SGPRs", "one value for the whole wave"),
    (RegisterFile::Ttmp, "ttmp", "Trap temporaries", "one value for the whole wave"),
    (RegisterFile::Vgpr, "v", "VGPRs", "one value for each work-item"),
    (RegisterFile::Agpr, "a", "AGPRs", "one value for each work-item"),
];

const CLASSES: [(InputClass, &str, &str); 5] = [
    (InputClass::User, "user", "user SGPR, from the launcher"),
    (InputClass::Argument, "argument", "argument"),
    (InputClass::Padding, "padding", "padding"),
    (InputClass::System, "system", "from the hardware"),
    (InputClass::WorkItem, "work-item", "work-item id"),
];

pub fn colour(input: &Input) -> &'static str {
    CLASSES.iter().find(|(class, ..)| *class == input.kind).map_or("", |(_, colour, _)| colour)
}

/// The register, and which of its bits where it is shared.
pub fn place(input: &Input) -> String {
    match input.bits {
        Some((low, width)) => format!("{} [{}:{low}]", input.register, low + width - 1),
        None => input.register.to_string(),
    }
}

pub fn view(ui: &Ui, kernel: &Kernel) -> Html {
    if kernel.inputs.is_empty() {
        return html!(<p class="empty">{ "No register is filled at entry." }</p>);
    }
    let used =
        CLASSES.iter().filter(|(class, ..)| kernel.inputs.iter().any(|it| it.kind == *class));
    let legend: Vec<_> = used.map(|(_, colour, label)| (*colour, *label)).collect();
    let file = |(file, prefix, title, remark): &(RegisterFile, &str, &str, &str)| {
        let inputs: Vec<_> = kernel.inputs.iter().filter(|input| input.file == *file).collect();
        (!inputs.is_empty())
            .then(|| html!(<>{ heading(title, *remark) }{ registers(ui, prefix, &inputs) }</>))
    };
    html!(<>{ for FILES.iter().filter_map(file) }{ strip::legend(&legend) }</>)
}

fn piece(input: &Input, start: u32, length: u32) -> Piece<'_> {
    let item = Some(ItemKind::Input.item(input.name.clone()));
    Piece {
        at: start.into()..(start + length).into(),
        item,
        label: &input.name,
        colour: colour(input),
    }
}

fn registers(ui: &Ui, prefix: &str, inputs: &[&Input]) -> Html {
    let (mut packed, whole): (Vec<&Input>, Vec<&Input>) =
        inputs.iter().partition(|it| it.bits.is_some());
    tiny_sort::stable::sort_by_key(&mut packed, |input| input.first);
    let whole: Vec<_> = whole.iter().map(|input| piece(input, input.first, input.count)).collect();
    let shared = |inputs: &[&Input]| {
        let parts = inputs
            .iter()
            .filter_map(|input| input.bits.map(|(low, width)| piece(input, low, width)));
        let label = |piece: &Piece| match piece.item {
            Some(_) => format!("{} [{}:{}]", piece.label, piece.at.end - 1, piece.at.start).into(),
            None => Html::default(),
        };
        html! {
            <div class="packed">
                <span class="address">{ inputs[0].register.as_str() }</span>
                { strip::bits(ui, 32, &strip::with_gaps(parts.collect(), 32), label) }
            </div>
        }
    };
    html! {
        <>
            if !whole.is_empty() {
                { strip::folded(ui, &whole, 4, |first| format!("{prefix}{first}")) }
            }
            { for packed.chunk_by(|one, next| one.first == next.first).map(shared) }
        </>
    }
}
