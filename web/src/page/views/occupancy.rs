use std::fmt::Write;

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Curve, Kernel, Limiter, Occupancy};
use wavestart_web::document::Which;
use yew::prelude::*;

use super::text;
use super::ui::Ui;

/// The chart's plot, inside a box of 280 by 170.
const LEFT: u64 = 26;
const WIDTH: u64 = 240;
const BOTTOM: u64 = 146;
const HEIGHT: u64 = 128;

pub fn view(ui: &Ui, kernel: &Kernel) -> Html {
    let Some(occupancy) = &kernel.occupancy else { return Html::default() };
    let item = ItemKind::Occupancy.item("");
    let verdict = html! {
        <>
            <strong>{ ui.value(&item, occupancy.certainty, occupancy.waves) }</strong>
            { format!(" of {} waves per SIMD, limited by {}", occupancy.max_waves, occupancy.limiter.label()) }
        </>
    };
    html! {
        <>
            { ui.item(&item, "row verdict", verdict) }
            if let Some(step) = &occupancy.next_step {
                <p class="remark next-step">{ text::reason(ui, Which::Main, step) }</p>
            }
            <div
                class="charts"
            >
                { chart(occupancy, &occupancy.by_vgprs, Limiter::Vgprs) }
                { chart(occupancy, &occupancy.by_lds, Limiter::Lds) }
            </div>
            <p class="remark">{ text::reason(ui, Which::Main, &occupancy.why) }</p>
        </>
    }
}

fn chart(occupancy: &Occupancy, curve: &Curve, resource: Limiter) -> Html {
    let Some(most) = curve.steps.last().map(|step| step.up_to.max(1)) else {
        return Html::default();
    };
    let peak = u64::from(occupancy.max_waves.max(1));
    let x = |amount: u64| LEFT + amount.min(most) * WIDTH / most;
    let y = |waves: u64| BOTTOM - waves.min(peak) * HEIGHT / peak;
    let mut line = format!("M{LEFT} {}", y(curve.steps[0].waves.into()));
    for step in &curve.steps {
        let _ = write!(line, "V{}H{}", y(step.waves.into()), x(step.up_to));
    }
    let allowed =
        curve.steps.iter().find(|step| curve.used <= step.up_to).map_or(0, |step| step.waves);
    let (dot_x, dot_y) = (x(curve.used), y(allowed.into()));
    let (colour, unit) =
        if resource == Limiter::Lds { ("lds", "bytes of LDS") } else { ("work-item", "VGPRs") };
    let caption = format!("{} {unit} allow {allowed}", curve.used);
    let label = |x: u64, y: u64, anchor: &'static str, words: String| {
        html!(
            <text x={x.to_string()} y={y.to_string()} text-anchor={anchor}>{ words }</text>
        )
    };
    let level = |waves: u64| {
        html!(
            <>
                <path class="grid" d={format!("M{LEFT} {}h{WIDTH}", y(waves))} />
                { label(LEFT - 6, y(waves) + 3, "end", waves.to_string()) }
            </>
        )
    };
    let tick = |quarter: u64| {
        let amount = most * quarter / 4;
        let words = if amount >= 4096 { format!("{}K", amount / 1024) } else { amount.to_string() };
        label(x(amount), BOTTOM + 15, "middle", words)
    };
    html! {
        <figure class={colour}>
            <figcaption>
                { &caption }
                if occupancy.limiter == resource { <small>{ "the limiter" }</small> }
            </figcaption>
            <svg
                viewBox="0 0 280 170"
                role="img"
                aria-label={format!("Waves against {unit}: {caption}")}
            >
                { for (0..=peak).step_by(if peak > 10 { 4 } else { 2 }).map(level) }
                { for (0..=4).map(tick) }
                <path class="area" d={format!("{line}V{BOTTOM}H{LEFT}z")} />
                <path class="steps" d={line} />
                <path class="drop" d={format!("M{dot_x} {dot_y}V{BOTTOM}")} />
                <circle cx={dot_x.to_string()} cy={dot_y.to_string()} r="4" />
                if dot_x < LEFT + WIDTH * 3 / 4 {
                    { label(dot_x + 6, dot_y - 7, "start", "this kernel".into()) }
                } else {
                    { label(dot_x - 6, dot_y - 7, "end", "this kernel".into()) }
                }
            </svg>
        </figure>
    }
}
