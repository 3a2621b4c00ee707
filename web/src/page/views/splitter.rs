//! A handle between two panes. It sets `--NAME-size` on their parent, which the style sheet reads.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

const SMALLEST: i32 = 10;
const LARGEST: i32 = 70;
const STEP: i32 = 2;

#[derive(Clone, Copy, PartialEq, Properties)]
pub struct Props {
    pub name: &'static str,
    pub label: &'static str,
    /// Whether the panes are one above the other.
    #[prop_or_default]
    pub stacked: bool,
    /// Whether the pane that is sized comes after the handle.
    #[prop_or_default]
    pub from_end: bool,
}

#[component]
pub fn Splitter(&props: &Props) -> Html {
    let node = use_node_ref();
    let percent = use_state_eq(|| 0);
    let resize = {
        let (node, percent) = (node.clone(), percent.clone());
        // `at` is where the handle should be, in pixels of the viewport, and `step` is added.
        move |at: Option<i32>, step: i32| -> Option<()> {
            let handle: Element = node.cast()?;
            let parent: HtmlElement =
                wasm_bindgen::JsCast::unchecked_into(handle.parent_element()?);
            let size =
                share(props, &parent, at.map_or(edges(props, &handle).0 + 1.0, f64::from), step);
            percent.set(size);
            let sized = at.is_some() || step != 0;
            sized
                .then(|| {
                    parent
                        .style()
                        .set_property(&format!("--{}-size", props.name), &format!("{size}%"))
                })?
                .ok()
        }
    };
    let (dragged, pressed) = (resize.clone(), resize.clone());
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = move |event: PointerEvent| {
        if event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id()) {
            dragged(Some(if props.stacked { event.client_y() } else { event.client_x() }), 0);
        }
    };
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => _ = pressed(None, -STEP),
        "ArrowRight" | "ArrowDown" => _ = pressed(None, STEP),
        _ => {}
    };
    html! {
        <div
            ref={node}
            class={format!("splitter {}-splitter", props.name)}
            role="separator"
            tabindex="0"
            aria-label={props.label}
            aria-orientation={if props.stacked { "horizontal" } else { "vertical" }}
            aria-valuenow={percent.to_string()}
            onfocus={move |_| _ = resize(None, 0)}
            {onpointerdown}
            {onpointermove}
            {onkeydown}
        />
    }
}

/// Where an element starts along the splitter's axis, and how long it is.
fn edges(props: Props, element: &Element) -> (f64, f64) {
    let bounds = element.get_bounding_client_rect();
    if props.stacked { (bounds.top(), bounds.height()) } else { (bounds.left(), bounds.width()) }
}

fn share(props: Props, parent: &Element, at: f64, step: i32) -> i32 {
    let (start, length) = edges(props, parent);
    let before = ((at - start) / length * 100.0).round() as i32 + step;
    (if props.from_end { 100 - before } else { before }).clamp(SMALLEST, LARGEST)
}
