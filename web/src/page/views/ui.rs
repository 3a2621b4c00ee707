//! What every view is handed: the model, a way to act, and how each item is marked.

use std::collections::{HashMap, HashSet};

use wavestart::abi::{Certainty, Item};
use wavestart::compare::Value;
pub use wavestart::terminal::count;
use wavestart_web::document::Which;
use yew::prelude::*;

use crate::page::action::Action;
use crate::page::model::Model;

pub struct Ui<'a> {
    pub model: &'a Model,
    pub send: Callback<Action>,
    /// The items that go with what is pointed at.
    pub related: HashSet<Item>,
    /// The items that the last change touched, each with its old value unless it is new.
    pub changed: HashMap<&'a Item, Option<&'a Value>>,
}

impl<'a> Ui<'a> {
    pub fn new(model: &'a Model, send: Callback<Action>) -> Self {
        let related = match (model.pointed_at(), model.cursor.zip(model.source())) {
            (Some(item), _) => {
                model.results.as_ref().map(|all| all.trace(Which::Main).related(item))
            }
            (_, Some((line, (which, file, _)))) => {
                model.located().map(|results| results.trace(which).caused_by(file, line))
            }
            _ => None,
        };
        let results = model.results.iter().filter(|results| results.comparison.is_none());
        let changes = results.flat_map(|results| &results.changes);
        let changed = changes.filter_map(|it| Some((&it.new.as_ref()?.item, it.old.as_ref())));
        Self { model, send, related: related.unwrap_or_default(), changed: changed.collect() }
    }

    pub fn maybe<E, A: Into<Action>>(&self, act: impl Fn(E) -> Option<A> + 'static) -> Callback<E> {
        maybe(&self.send, act)
    }

    pub fn on<E, A: Into<Action>>(&self, act: impl Fn(E) -> A + 'static) -> Callback<E> {
        self.maybe(move |event| Some(act(event)))
    }

    pub fn click<A: Into<Action>>(&self, act: impl Fn() -> A + 'static) -> Callback<MouseEvent> {
        self.on(move |_| act())
    }

    pub fn is_selected(&self, item: &Item) -> bool {
        self.model.document.selection.as_ref() == Some(item)
    }

    pub fn marks(&self, item: &Item) -> Classes {
        let pointed = self.model.hover.as_ref() == Some(item);
        classes!(
            self.is_selected(item).then_some("selected"),
            (pointed || self.related.contains(item)).then_some("related"),
            self.changed.contains_key(item).then_some("changed"),
        )
    }

    /// Something that can be selected.
    pub fn item(&self, item: &Item, class: impl Into<Classes>, content: Html) -> Html {
        html! {
            <button
                class={classes!(class.into(), self.marks(item))}
                data-item={item.to_string()}
                aria-current={self.is_selected(item).then_some("true")}
            >
                { content }
            </button>
        }
    }

    /// A line of a list. Its pane's style sheet says how wide each cell is.
    pub fn row<const N: usize>(&self, item: &Item, colour: &'static str, cells: [Html; N]) -> Html {
        self.item(item, classes!("row", colour), cells.into_iter().map(cell).collect())
    }

    /// An item's value, after the one that it had before the last change.
    pub fn value(&self, item: &Item, certainty: Certainty, value: impl ToString) -> Html {
        self.with_old(item, format!("{}{}", certainty.sign(), value.to_string()))
    }

    pub fn with_old(&self, item: &Item, value: String) -> Html {
        match self.changed.get(item) {
            Some(Some(old)) if !old.text.is_empty() => {
                html!(<><del>{ shown(old) }</del>{ " " }{ value }</>)
            }
            _ => value.into(),
        }
    }
}

/// A listener that acts on some events and lets the others pass.
pub fn maybe<E, A: Into<Action>>(
    send: &Callback<Action>,
    act: impl Fn(E) -> Option<A> + 'static,
) -> Callback<E> {
    let send = send.clone();
    Callback::from(move |event| act(event).into_iter().for_each(|action| send.emit(action.into())))
}

fn cell(content: Html) -> Html {
    html!(<span>{ content }</span>)
}

pub fn shown(value: &Value) -> String {
    format!("{}{}", value.certainty.sign(), value.text).trim_end().into()
}

/// A heading within a pane, with a quieter remark beside it.
pub fn heading(title: &str, remark: impl Into<Html>) -> Html {
    html!(<h3>{ title }{ " " }<small>{ remark.into() }</small></h3>)
}

pub fn plain(text: &str) -> Html {
    text.into()
}
