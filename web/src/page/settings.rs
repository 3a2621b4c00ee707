//! How the page is framed. This comes from the query string; the document is in the fragment.

use web_sys::UrlSearchParams;

use crate::IS_VIEWER;

#[derive(Default)]
pub struct Settings {
    embedded: bool,
    read_only: bool,
    pub theme: Option<String>,
    /// With none named, all are shown.
    panes: Vec<String>,
}

impl Settings {
    pub fn from_address() -> Self {
        let query = gloo::utils::window().location().search().unwrap_or_default();
        let Ok(query) = UrlSearchParams::new_with_str(&query) else { return Self::default() };
        let panes = query.get("panes").unwrap_or_default();
        Self {
            embedded: query.has("embed"),
            read_only: query.has("readonly"),
            theme: query.get("theme"),
            panes: panes
                .split([',', ' '])
                .filter(|pane| !pane.is_empty())
                .map(Into::into)
                .collect(),
        }
    }

    // In the viewer these are constants, so the compiler drops whatever they rule out.
    #[inline(always)]
    pub fn embedded(&self) -> bool {
        IS_VIEWER || self.embedded
    }

    #[inline(always)]
    pub fn read_only(&self) -> bool {
        IS_VIEWER || self.read_only
    }

    pub fn shows(&self, pane: &str) -> bool {
        self.panes.is_empty() || self.panes.iter().any(|named| named == pane)
    }
}

/// The playground's address, with no query or fragment.
pub fn site() -> String {
    let address = gloo::utils::window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().to_owned()
}
