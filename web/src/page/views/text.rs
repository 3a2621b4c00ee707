//! The engine's sentences, with their operands as links.

use wavestart::abi::{Fix, Rule, Segment, Text};
use wavestart_web::document::Which;
use yew::prelude::*;

use super::ui::Ui;
use crate::page::action::{Action, Change};

/// `located` says whether the sentence's spans still point at the right text. A link is no
/// `<button>`, because that cannot wrap with its sentence.
fn segment(ui: &Ui, which: Which, located: bool, segment: Segment) -> Html {
    let content = words(&segment);
    let located = located && ui.model.settings.shows("source");
    match (segment.link, segment.span.filter(|_| located)) {
        (Some(item), _) => {
            let pointed = item.clone();
            let onpointerover = ui.on(move |event: PointerEvent| {
                event.stop_propagation();
                Change::Hover(Some(pointed.clone()))
            });
            let onclick = ui.click(move || Action::Follow(item.clone()));
            html!(
                <span class="link" role="link" tabindex="0" {onclick} {onpointerover}>
                    { content }
                </span>
            )
        }
        (_, Some(span)) => {
            let onclick = ui.click(move || Action::Reveal(which, span));
            html!(
                <span class="link to-source" role="link" tabindex="0" {onclick}>{ content }</span>
            )
        }
        _ => content,
    }
}

fn words(segment: &Segment) -> Html {
    let text = segment.text.as_str();
    if segment.code { html!(<code>{ text }</code>) } else { text.into() }
}

/// A sentence of the result on show.
pub fn reason(ui: &Ui, which: Which, text: &Text) -> Html {
    linked(ui, which, ui.model.results.as_ref().is_some_and(|all| !all.is_stale()), text)
}

pub fn linked(ui: &Ui, which: Which, located: bool, text: &Text) -> Html {
    text.segments().into_iter().map(|part| segment(ui, which, located, part)).collect()
}

/// A sentence inside a button, which can hold no other.
pub fn unlinked(text: &Text) -> Html {
    text.segments().iter().map(words).collect()
}

/// Our own prose, in which backticks mark code.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { html!(<code>{ part }</code>) } else { part.into() }
    };
    text.split('`').enumerate().map(part).collect()
}

pub fn explanation(rule: Rule) -> Html {
    html! {
        <>
            { for rule.paragraphs().map(|paragraph| html!(<p>{prose(&paragraph)}</p>)) }
            <p class="quiet">
                { "Source: " }
                if let Some(href) = rule.link() {
                    <a {href} target="_blank" rel="noreferrer">{ prose(rule.source()) }</a>
                } else {
                    { prose(rule.source()) }
                }
            </p>
        </>
    }
}

pub fn fix(ui: &Ui, which: Which, fix: Option<&Fix>) -> Html {
    let settings = &ui.model.settings;
    let editable = !settings.read_only() && settings.shows("source");
    let Some(fix) = fix.filter(|_| editable).cloned() else { return Html::default() };
    let title = unlinked(&fix.title);
    html!(
        <button class="fix" onclick={ui.click(move || Action::Fix(which, fix.clone()))}>
            { title }
        </button>
    )
}
