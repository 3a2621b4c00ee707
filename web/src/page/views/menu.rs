//! A `<select>` that follows the model.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// A `<select>` of values and their labels. A value that is not among them is shown all the same.
pub fn menu(
    label: &'static str,
    choices: impl IntoIterator<Item = (String, String)>,
    value: &str,
    class: Classes,
    onchange: Callback<Event>,
) -> Html {
    let mut choices: Vec<_> = choices.into_iter().collect();
    if !choices.iter().any(|(offered, _)| offered == value) {
        choices.insert(0, (value.into(), value.into()));
    }
    html!(<Select {label} {choices} value={value.to_owned()} {class} {onchange} />)
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    label: &'static str,
    choices: Vec<(String, String)>,
    value: String,
    class: Classes,
    onchange: Callback<Event>,
}

#[component]
fn Select(SelectProps { label, choices, value, class, onchange }: &SelectProps) -> Html {
    let node = use_node_ref();
    let (select, chosen) = (node.clone(), value.clone());
    // Once it has been used, a select no longer follows its options' attributes.
    use_effect(move || {
        select.cast().into_iter().for_each(|it: HtmlSelectElement| it.set_value(&chosen))
    });
    let options = use_memo(choices.clone(), |choices| -> Html {
        choices
            .iter()
            .map(|(value, label)| html!(<option value={value.clone()}>{ label }</option>))
            .collect()
    });
    html!(
        <select ref={node} aria-label={*label} title={*label} class={class.clone()} {onchange}>
            { (*options).clone() }
        </select>
    )
}
