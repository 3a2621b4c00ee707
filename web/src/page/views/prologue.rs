use wavestart::abi::Certainty;
use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Kernel, PrologueLine, PrologueOrigin};
use wavestart_web::document::Which;
use yew::prelude::*;

use super::ui::{Ui, plain};
use super::{copy, kernels, registers};

pub fn pane(ui: &Ui, kernel: &Kernel) -> Html {
    let caption = match (kernel.prologue_origin, kernel.prologue.is_empty()) {
        (PrologueOrigin::None, _) => "; This target has no prologue.",
        (PrologueOrigin::Stated, _) => "; The kernel's own first instructions",
        (PrologueOrigin::Derived, true) => {
            "; The descriptor calls for no set-up (derived, not disassembled)"
        }
        (_, true) => "; No instruction is needed before the body.",
        (PrologueOrigin::Lowered, _) => "; Then, before the body",
        (PrologueOrigin::Derived, _) => {
            "; The set-up that the descriptor calls for (derived, not disassembled)"
        }
    };
    let input = |input: &wavestart::abi::report::Input| {
        let item = ItemKind::Input.item(input.name.clone());
        let place = format!("{}{}", input.certainty.sign(), registers::place(input));
        ui.row(
            &item,
            registers::colour(input),
            [plain(";"), ui.with_old(&item, place), plain(&input.name)],
        )
    };
    let absent = |title: &wavestart::abi::Str| {
        ui.item(
            &ItemKind::Absent.item(title.clone()),
            "chip",
            plain(title.trim_start_matches("No ")),
        )
    };
    html! {
        <section class="pane prologue" aria-label="Prologue">
            <div class="bar">
                <h2>{ "Prologue" }</h2>
                { kernels::picker(ui, Which::Main) }
                { copy::button(ui, "prologue", copy::prologue) }
            </div>
            <div class="scroll code">
                if !kernel.inputs.is_empty() {
                    <p class="comment">{ "; In registers when the wave starts" }</p>
                    <div class="inputs">{ for kernel.inputs.iter().map(input) }</div>
                }
                <p
                    class="comment"
                >
                    { caption }
                </p>
                <div class="lines">
                    { for (0..).zip(&kernel.prologue).map(|(index, it)| line(ui, index, it)) }
                </div>
                if !kernel.absent_steps.is_empty() {
                    <p class="comment absent">
                        { "; Not needed: " }
                        { for kernel.absent_steps.iter().map(|step| absent(&step.title)) }
                    </p>
                }
            </div>
        </section>
    }
}

fn line(ui: &Ui, index: u64, line: &PrologueLine) -> Html {
    let (mnemonic, operands) = line.text.split_once(' ').unwrap_or((&line.text, ""));
    let doubt = if line.certainty == Certainty::Exact { "" } else { Certainty::Assumed.sign() };
    let cells =
        [plain(doubt), html!(<><b>{ mnemonic }</b>{ " " }{ operands }</>), plain(&line.comment)];
    ui.row(&ItemKind::Prologue.numbered(index), "", cells)
}
