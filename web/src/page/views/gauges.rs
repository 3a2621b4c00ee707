//! The kernel's resources, each beside the control that settles it.

use wasm_bindgen::JsCast;
use wavestart::Options;
use wavestart::abi::Item;
use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Figure, InputKind, Kernel, ResourceKind};
use wavestart_web::document::Which;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::target;
use super::ui::Ui;

/// A number that the user can state.
#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    Usage(ResourceKind),
    DynamicLds,
    WorkgroupSize,
}

impl Control {
    /// The control beside an item, where this kind of input leaves it open.
    pub fn beside(item: &Item, input: InputKind) -> Option<Self> {
        use ResourceKind::*;
        let usage = [Vgprs, Agprs, Sgprs, Scratch].into_iter().find(|kind| kind.item() == *item);
        match item.kind {
            ItemKind::Occupancy => Some(Self::WorkgroupSize),
            _ if *item == Lds.item() => Some(Self::DynamicLds),
            _ => usage.filter(|_| input == InputKind::Ir).map(Self::Usage),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Usage(kind) => format!("{} used", kind.label()),
            Self::DynamicLds => "dynamic LDS".into(),
            Self::WorkgroupSize => "workgroup size".into(),
        }
    }

    pub fn focus(self) -> Option<()> {
        let selector = format!(".gauges input[name='{}']", self.label());
        gloo::utils::document()
            .query_selector(&selector)
            .ok()??
            .unchecked_into::<HtmlElement>()
            .focus()
            .ok()
    }

    pub fn get(self, options: &Options) -> Option<u32> {
        match self {
            Self::Usage(kind) => {
                usage(options).find_map(|pair| value_of(kind, pair))?.trim().parse().ok()
            }
            Self::DynamicLds => options.dynamic_lds,
            Self::WorkgroupSize => options.workgroup_size,
        }
    }

    fn set(self, options: &mut Options, value: Option<u32>) {
        match self {
            Self::Usage(kind) => {
                let others = usage(options).filter(|pair| value_of(kind, pair).is_none());
                let own = value.map(|value| format!("{}={value}", kind.name()));
                let pairs: Vec<_> = others.map(str::to_owned).chain(own).collect();
                options.usage = (!pairs.is_empty()).then(|| pairs.join(","));
            }
            Self::DynamicLds => options.dynamic_lds = value,
            Self::WorkgroupSize => options.workgroup_size = value,
        }
    }
}

fn usage(options: &Options) -> impl Iterator<Item = &str> {
    options.usage.iter().flat_map(|usage| usage.split(','))
}

fn value_of(kind: ResourceKind, pair: &str) -> Option<&str> {
    pair.split_once('=').filter(|(key, _)| key.trim() == kind.name()).map(|(_, value)| value)
}

pub fn bar(ui: &Ui, which: Which) -> Html {
    let Some(kernel) = ui.model.kernel(which) else { return Html::default() };
    html!(
        <section class="gauges" aria-label={super::comparison::named(ui, which, "Resources")}>
            { for gauges(ui, which, kernel) }
        </section>
    )
}

fn gauges<'a>(ui: &'a Ui, which: Which, kernel: &'a Kernel) -> impl Iterator<Item = Html> {
    let resources = kernel.resources.iter().map(move |resource| {
        let (colour, unit) = match resource.kind {
            ResourceKind::Vgprs | ResourceKind::Agprs => ("work-item", ""),
            ResourceKind::Sgprs => ("user", ""),
            ResourceKind::Scratch => ("scratch", " B"),
            ResourceKind::Lds => ("lds", " B"),
        };
        let figure = Figure { value: resource.value, certainty: resource.certainty };
        gauge(
            ui,
            which,
            resource.kind.item(),
            resource.kind.label(),
            colour,
            format!("{figure}{unit}"),
        )
    });
    resources.chain(kernel.occupancy.iter().map(move |occupancy| {
        let figure = Figure { value: occupancy.waves.into(), certainty: occupancy.certainty };
        gauge(ui, which, ItemKind::Occupancy.item(""), "waves", "field", figure.to_string())
    }))
}

fn gauge(
    ui: &Ui,
    which: Which,
    item: Item,
    label: &str,
    colour: &'static str,
    value: String,
) -> Html {
    let control = ui.model.input(which).and_then(|input| Control::beside(&item, input));
    let reading =
        html!(<><small>{ label }</small>{ " " }<strong>{ ui.with_old(&item, value) }</strong></>);
    html! {
        <div class={classes!("gauge", colour)}>
            { ui.item(&item, "reading", reading) }
            { for control.filter(|_| !ui.model.settings.read_only()).map(|control| input(ui, which, control)) }
        </div>
    }
}

fn input(ui: &Ui, which: Which, control: Control) -> Html {
    let value = control.get(&ui.model.document.side(which).options).map(|value| value.to_string());
    let oninput = target::setter(ui, which, move |options, event: InputEvent| {
        let typed = event.target_unchecked_into::<HtmlInputElement>().value();
        let digits: String = typed.chars().filter(char::is_ascii_digit).collect();
        control.set(options, digits.parse().ok());
    });
    let placeholder = match control {
        Control::Usage(_) => "used",
        Control::DynamicLds => "dynamic",
        Control::WorkgroupSize => "group size",
    };
    html! {
        <input
            inputmode="numeric"
            maxlength="9"
            autocomplete="off"
            name={control.label()}
            title={control.label()}
            aria-label={control.label()}
            {placeholder}
            value={value.unwrap_or_default()}
            {oninput}
        />
    }
}
