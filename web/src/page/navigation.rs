//! The address bar, the history and the drafts: where a document comes from and is kept.
//!
//! A history entry's state is the id of its draft, if it has been edited. The draft is read in
//! preference to the fragment, which trails the typing and cannot hold a large file.

use gloo::utils::{history, window};
use serde::Deserialize;
use wasm_bindgen::JsValue;
use wavestart_web::document::{Document, Source, UNTITLED};
use wavestart_web::protocol::Request;
use wavestart_web::samples::SAMPLES;

use crate::page::action::{Destination, Loaded};
use crate::page::glue;

#[derive(Clone, PartialEq, Deserialize)]
pub struct Draft {
    pub id: String,
    pub title: String,
    /// In milliseconds since 1970.
    pub saved: f64,
}

/// The newest first. Where storage is blocked there are none.
pub async fn drafts() -> Vec<Draft> {
    glue::list_drafts().await.ok().and_then(glue::from_js).unwrap_or_default()
}

pub fn new_draft_id() -> String {
    format!("{:x}", (js_sys::Math::random() * 2f64.powi(53)) as u64)
}

/// Adds a history entry for a destination. [`load`] then finds it there.
pub fn push(destination: &Destination) {
    let (draft, fragment) = match destination {
        Destination::Fragment(fragment) => (None, fragment.as_str()),
        Destination::Draft(id) => (Some(id.as_str()), ""),
        Destination::Blank => (None, ""),
    };
    // Browsers refuse a page that does this too often. The next change tries again.
    let _ = history().push_state_with_url(&draft.into(), "", Some(&address(fragment)));
}

pub fn set_fragment(fragment: &str) {
    let state = history().state().unwrap_or(JsValue::NULL);
    let _ = history().replace_state_with_url(&state, "", Some(&address(fragment)));
}

pub fn set_draft(id: &str) {
    let _ = history().replace_state(&id.into(), "");
}

fn address(fragment: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    if fragment.is_empty() { page.into() } else { format!("{page}#{fragment}") }
}

pub fn blank() -> Document {
    Document::of(vec![Source::text(UNTITLED, "")])
}

/// The document for the current history entry. An embed keeps away from the drafts.
pub async fn load(embedded: bool) -> Loaded {
    let entry = history().state().ok().and_then(|state| state.as_string()).filter(|_| !embedded);
    if let Some(loaded) = draft(entry).await {
        return loaded;
    }
    let fragment = window().location().hash().unwrap_or_default();
    let fragment = fragment.trim_start_matches('#');
    let mut alert = None;
    if !fragment.is_empty() {
        match restore(fragment).await {
            Ok(document) => return Loaded { document, draft: None, alert },
            Err(reason) => alert = Some(format!("This link cannot be opened: {reason}")),
        }
    }
    let newest = if embedded { None } else { drafts().await.into_iter().next() };
    if let Some(loaded) = draft(newest.map(|draft| draft.id)).await {
        return Loaded { alert, ..loaded };
    }
    // In an article, some other kernel would pass for the one that the text describes.
    let first =
        if embedded && alert.is_some() { None } else { restore(&SAMPLES[0].fragment()).await.ok() };
    Loaded { document: first.unwrap_or_else(blank), draft: None, alert }
}

async fn draft(id: Option<String>) -> Option<Loaded> {
    let document = glue::from_js(glue::load_draft(id.as_ref()?).await.ok()?)?;
    Some(Loaded { document, draft: id, alert: None })
}

async fn restore(fragment: &str) -> Result<Document, String> {
    let answer = glue::ask(Request::Restore(fragment.into())).await;
    answer.unwrap_or_else(|| Err("the engine stopped while reading it.".into()))
}
