//! The target controls. They show the target in effect, and set an option when they are used.

use wavestart::Options;
use wavestart::abi::report::{InputKind, TargetReport};
use wavestart::abi::target::{Os, PROCESSORS, Processor, SWITCHES, Target, Triple};
use wavestart_web::document::Which;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::menu::menu;
use super::ui::Ui;
use crate::page::action::Change;

/// These two switches have one control between them.
const WAVE_SIZE: &str = "wavefrontsize";

pub fn setter<E>(ui: &Ui, which: Which, set: impl Fn(&mut Options, E) + 'static) -> Callback<E> {
    let options = ui.model.document.side(which).options.clone();
    ui.on(move |event| {
        let mut options = Box::new(options.clone());
        set(&mut options, event);
        Change::SetOptions(which, options)
    })
}

pub fn controls(ui: &Ui, which: Which) -> Html {
    let (model, options) = (ui.model, &ui.model.document.side(which).options);
    let (report, input) = (model.kernel(which).map(|kernel| &kernel.target), model.input(which));
    let label = super::comparison::named(ui, which, "Target");
    if input == Some(InputKind::Binary) || model.settings.read_only() {
        return html!(
            <div class="target group quiet" role="group" aria-label={label}>
                { report.map(describe).unwrap_or_default() }
            </div>
        );
    }
    let target = report.map(TargetReport::target);
    let choose = |set: fn(&mut Options, String)| {
        setter(ui, which, move |options, event: Event| {
            set(options, event.target_unchecked_into::<HtmlSelectElement>().value())
        })
    };
    let set_if = |is_set: bool| classes!(is_set.then_some("set"));

    let asked = options.mcpu.as_deref().and_then(Processor::named).map(|processor| processor.name);
    let processor = asked.or(report.map(|report| report.processor.as_str())).unwrap_or("processor");
    let processors = PROCESSORS.iter().rev().map(|processor| match processor.aliases.first() {
        Some(alias) => (processor.name.into(), format!("{} ({alias})", processor.name)),
        None => (processor.name.into(), processor.name.into()),
    });
    let os = options
        .mtriple
        .as_deref()
        .and_then(Triple::parse)
        .map(|triple| triple.os)
        .or(target.map(|it| it.os));
    let systems = Os::ALL.map(|os| (os.triple().into(), os.label().into()));
    let version =
        options.code_object_version.or(report.and_then(|report| report.code_object_version));
    let versions = ["4", "5", "6"].map(|version| (version.into(), format!("v{version}")));
    let sizes = ["32", "64"].map(|size| (size.into(), format!("wave{size}")));
    let inferred = report.is_some_and(|report| report.inferred);
    let from_run_line = inferred && !options.infer_attributes;
    let reset = setter(ui, which, |options, _: MouseEvent| {
        (options.mcpu, options.mtriple, options.mattr, options.code_object_version) =
            Default::default();
    });
    let overridden =
        [&options.mcpu, &options.mtriple, &options.mattr].iter().any(|it| it.is_some())
            || options.code_object_version.is_some();
    html! {
        <div class="target group" role="group" aria-label={label}>
            { menu("Processor", processors, processor, classes!("processor", set_if(options.mcpu.is_some())), choose(set_processor)) }
            if !target.is_some_and(|target| target.is_r600()) {
                { menu("Operating system", systems, os.unwrap_or(Os::Hsa).triple(), set_if(options.mtriple.is_some()), choose(|options, triple| options.mtriple = Some(triple))) }
            }
            if let Some(version) = version.filter(|_| os == Some(Os::Hsa)) {
                { menu("Code object version", versions, &version.to_string(), set_if(options.code_object_version.is_some()), choose(|options, version| options.code_object_version = version.parse().ok())) }
            }
            if let Some(target) = target.filter(Target::has_both_wave_sizes) {
                { menu("Wave size", sizes, &target.wave_size().to_string(), set_if(setting(options, WAVE_SIZE).is_some()), choose(|options, size| set_feature(options, WAVE_SIZE, Some(format!("+{WAVE_SIZE}{size}"))))) }
            }
            { more(ui, which, target) }
            if input == Some(InputKind::Ir) {
                <label
                    class="check"
                    title={if from_run_line { "The RUN line infers them" } else { "Infer the amdgpu-no-* attributes, as clang's optimiser does" }}
                >
                    <input
                        type="checkbox"
                        checked={inferred || options.infer_attributes}
                        disabled={from_run_line}
                        onchange={setter(ui, which, |options, _: Event| options.infer_attributes ^= true)}
                    />
                    { "infer attributes" }
                </label>
            }
            if overridden {
                <button
                    class="quiet-button"
                    title="Take the target from the source again"
                    onclick={reset}
                >
                    { "Reset" }
                </button>
            }
        </div>
    }
}

fn describe(report: &TargetReport) -> String {
    let os = report.target().os.label();
    let version = report.code_object_version.map(|it| format!(" v{it}")).unwrap_or_default();
    format!("{} · {os}{version} · wave{}", report.id, report.wave_size)
}

/// Modes that were chosen for the old processor and that the new one lacks are dropped.
fn set_processor(options: &mut Options, name: String) {
    if let Some(processor) = Processor::named(&name) {
        let old = options.mcpu.as_deref().and_then(Processor::named);
        let offered = |processor, switch: &wavestart::abi::target::Switch| {
            (switch.offered)(&Target::new(processor, Os::Hsa))
        };
        for switch in SWITCHES.iter().filter(|switch| !offered(processor, switch)) {
            if old.map_or(PROCESSORS.iter().any(|any| offered(any, switch)), |old| {
                offered(old, switch)
            }) {
                set_feature(options, switch.name, None);
            }
        }
        options.mtriple.take_if(|_| processor.is_r600());
    }
    options.mcpu = Some(name);
}

fn features(options: &Options) -> impl Iterator<Item = &str> {
    options.mattr.iter().flat_map(|list| list.split(',')).map(str::trim)
}

fn names(setting: &str, feature: &str) -> bool {
    setting.trim_start_matches(['+', '-']).starts_with(feature)
}

fn setting<'a>(options: &'a Options, feature: &str) -> Option<&'a str> {
    features(options).filter(|setting| names(setting, feature)).last()
}

fn set_feature(options: &mut Options, feature: &str, setting: Option<String>) {
    let others = features(options).filter(|other| !names(other, feature)).map(str::to_owned);
    let list: Vec<String> = others.chain(setting).collect();
    options.mattr = Some(list.join(",")).filter(|list| !list.is_empty());
}

/// The processor's modes, and the options that have no control of their own.
fn more(ui: &Ui, which: Which, target: Option<Target>) -> Html {
    let options = &ui.model.document.side(which).options;
    let offered = SWITCHES.iter().filter(|switch| {
        !switch.name.starts_with(WAVE_SIZE) && target.as_ref().is_some_and(switch.offered)
    });
    let switch = |name: &'static str| {
        let choices = [
            (String::new(), "from the source"),
            (format!("+{name}"), "on"),
            (format!("-{name}"), "off"),
        ];
        let onchange = setter(ui, which, move |options, event: Event| {
            let chosen = event.target_unchecked_into::<HtmlSelectElement>().value();
            set_feature(options, name, Some(chosen).filter(|chosen| !chosen.is_empty()));
        });
        let choices = choices.map(|(value, label)| (value, label.into()));
        html!(
            <label>
                { name }
                { menu(name, choices, setting(options, name).unwrap_or(""), Classes::new(), onchange) }
            </label>
        )
    };
    // These take effect on Enter, since half of one is an error.
    let typed = |label: &'static str,
                 placeholder: &'static str,
                 value: Option<String>,
                 set: fn(&mut Options, Option<String>)| {
        let onchange = setter(ui, which, move |options, event: Event| {
            let typed = event.target_unchecked_into::<HtmlInputElement>().value();
            set(options, Some(typed.trim().to_owned()).filter(|typed| !typed.is_empty()));
        });
        let value = value.unwrap_or_default();
        html!(<label>{label}<input key={value.clone()} ~defaultValue={value} {placeholder} spellcheck="false" {onchange} /></label>)
    };
    let is_set = options.mattr.is_some() || options.usage.is_some() || !options.defsyms.is_empty();
    html! {
        <details class="more-options">
            <summary class={classes!("button", is_set.then_some("set"))}>{ "Options" }</summary>
            <div>
                { for offered.map(|it| switch(it.name)) }
                { typed("Features", "+xnack,-sramecc", options.mattr.clone(), |options, list| options.mattr = list) }
                if ui.model.input(which) != Some(InputKind::Assembly) {
                    { typed("Usage", "vgprs=96,vcc=1,code=512", options.usage.clone(), |options, list| options.usage = list) }
                }
                if ui.model.input(which) != Some(InputKind::Ir) {
                    { typed("Symbols", "NAME=1 OTHER=2", Some(options.defsyms.join(" ")), |options, list| {
                        options.defsyms = list.iter().flat_map(|list| list.split_whitespace()).map(Into::into).collect();
                    }) }
                }
            </div>
        </details>
    }
}
