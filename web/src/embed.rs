//! The code that puts a document in someone else's page.

/// What `panes` can name. Those between `prologue` and `why` are tabs of one pane.
pub const PANES: [&str; 12] = [
    "source",
    "prologue",
    "descriptor",
    "registers",
    "arguments",
    "memory",
    "occupancy",
    "metadata",
    "export",
    "kernels",
    "why",
    "resources",
];

#[derive(Clone, Default, PartialEq)]
pub struct Embed {
    /// For each of [`PANES`].
    pub hidden: [bool; PANES.len()],
    /// Empty to follow the reader's system.
    pub theme: String,
    pub read_only: bool,
}

impl Embed {
    /// The iframe's query and the element's attributes have the same names.
    fn settings(&self) -> impl Iterator<Item = (&str, String)> {
        let shown = PANES.into_iter().zip(self.hidden).filter(|(_, hidden)| !hidden);
        let shown: Vec<_> = shown.map(|(pane, _)| pane).collect();
        let settings = [
            self.hidden.contains(&true).then(|| ("panes", shown.join(","))),
            (!self.theme.is_empty()).then(|| ("theme", self.theme.clone())),
            self.read_only.then(|| ("readonly", "1".into())),
        ];
        settings.into_iter().flatten()
    }

    pub fn iframe(&self, site: &str, fragment: &str) -> String {
        let query: String = self.settings().map(|(key, value)| format!("&{key}={value}")).collect();
        let address = escape(&format!("{site}?embed{query}#{fragment}"));
        format!(
            r#"<iframe src="{address}" title="Wavestart" loading="lazy" allow="clipboard-write" width="100%" height="900" frameborder="0"></iframe>"#
        )
    }

    pub fn element(&self, site: &str, attributes: &[(String, String)], code: &str) -> String {
        let folder = escape(site.rsplit_once('/').map_or(site, |(folder, _)| folder));
        let own = attributes.iter().map(|(key, value)| (key.as_str(), value.clone()));
        let all = own.chain(self.settings());
        let attributes: String =
            all.map(|(key, value)| format!(r#" {key}="{}""#, escape(&value))).collect();
        // Markdown ends a block of HTML at an empty line, and HTML drops the newline after <pre>.
        let mut lines = code.split('\n').map(escape).peekable();
        let mut code = String::new();
        while let Some(line) = lines.next() {
            let end = if line.trim().is_empty() { "&#10;" } else { "\n" };
            code.extend([line.as_str(), lines.peek().map_or("", |_| end)]);
        }
        format!(
            "<script src=\"{folder}/wave-start.js\" defer></script>\n\n<wave-start{attributes}>\n<pre>\n{code}</pre>\n</wave-start>"
        )
    }
}

fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    let escaped =
        entities.iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(*mark, entity));
    // mdBook and most static-site generators act on double braces.
    escaped.replace("{{", "{&#123;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_attributes_stay_text() {
        let attributes = [("kernel".into(), "a\"><b>".into())];
        let html = Embed::default().element("https://x.test/w/", &attributes, "</pre>\n\n\n<i>");
        assert!(html.starts_with(r#"<script src="https://x.test/w/wave-start.js""#));
        assert!(html.contains(r#"<wave-start kernel="a&quot;&gt;&lt;b&gt;">"#));
        assert!(html.contains("<pre>\n&lt;/pre&gt;\n&#10;&#10;&lt;i&gt;</pre>"));
    }
}
