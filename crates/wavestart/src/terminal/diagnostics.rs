//! Diagnostics in the form that compilers use, so that editors and CI pick them up.

use anstyle::AnsiColor;
use wavestart_abi::{Diagnostic, Severity, Span};

use super::Look;
use super::page::{BOLD, DIM, NEW, PLAIN, Page};
use crate::escape::printable;

/// How many bytes of a long line are shown on each side of a place, and of the place itself.
const CONTEXT: usize = 60;

/// Each diagnostic with its line of source. `texts` are the workspace's files, decoded.
pub fn diagnostics(found: &[Diagnostic], texts: &[impl AsRef<str>], look: Look) -> String {
    let mut page = Page::new(look);
    for diagnostic in found {
        let Diagnostic { severity, rule, message, file, line, column, span, fix, .. } = diagnostic;
        let color = match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
        };
        let color = color.on_default().bold();
        if let Some(file) = file {
            let numbers: String = line.iter().chain(column).map(|at| format!(":{at}")).collect();
            page.put(BOLD, &format!("{file}{numbers}:")).gap(1);
        }
        if let Some(subject) = diagnostic.subject() {
            page.put(BOLD, &subject).put(BOLD, ":").gap(1);
        }
        page.put(color, severity.name()).put(color, ":").gap(1).put(PLAIN, &message.to_string());
        page.gap(1).put(DIM, &format!("[{}]", rule.id())).end();

        let quoted = span.and_then(|span| excerpt(texts.get(span.file as usize)?.as_ref(), span));
        if let Some((span, [before, place, after])) = span.zip(quoted).filter(|_| !look.brief) {
            let margin = format!("{:5} |", span.line);
            page.put(DIM, &margin).gap(1).put(PLAIN, &format!("{before}{place}{after}")).end();
            page.gap(margin.len() - 1).put(DIM, "|").gap(1 + before.chars().count());
            page.put(color, &"^".repeat(place.chars().count().max(1))).end();
        }
        if let Some(fix) = fix {
            page.gap(2).put(NEW, "fix:").gap(1).put(PLAIN, &fix.title.to_string()).end();
        }
    }
    page.finish()
}

/// The span's first line in three parts: before the span, in it, and after it.
fn excerpt(text: &str, span: Span) -> Option<[String; 3]> {
    let (head, tail) = text.split_at_checked(span.start as usize)?;
    let head = &head[head.ceil_char_boundary(head.len().saturating_sub(CONTEXT))..];
    let before = head.rsplit('\n').next()?;
    let tail = tail[..tail.floor_char_boundary(2 * CONTEXT)].split(['\r', '\n']).next()?;
    let length = span.end.saturating_sub(span.start) as usize;
    let (place, after) = tail.split_at(tail.floor_char_boundary(length));
    Some([before, place, after].map(|part| printable(&part.replace('\t', "    ")).into_owned()))
}
