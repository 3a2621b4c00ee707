//! Markdown: a kernel's summary for a bug report, and the manual's reference of rules.

use std::fmt::Write;

use wavestart_abi::report::Kernel;
use wavestart_abi::{Diagnostic, Rule, Text};

use crate::escape::printable;
use crate::terminal::{
    entry_comments, headline_figures, is_idle, prologue_code, target_line, word_value,
};

/// A summary to paste into a bug report. It has the diagnostics that are about this kernel or
/// about no kernel, and ends with `link`.
pub fn markdown(kernel: &Kernel, diagnostics: &[Diagnostic], link: Option<&str>) -> String {
    let mut out = format!("### {}\n\n", code(kernel.demangled.as_ref().unwrap_or(&kernel.name)));
    _ = writeln!(out, "{}\n", prose(&target_line(&kernel.target)));

    let (labels, values): (Vec<_>, Vec<_>) = headline_figures(kernel).into_iter().unzip();
    if !labels.is_empty() {
        let rule = "---|".repeat(labels.len());
        _ = writeln!(out, "| {} |\n|{rule}\n| {} |\n", labels.join(" | "), values.join(" | "));
    }
    let relevant = |found: &&Diagnostic| {
        found.kernel.is_none() || found.is_about(&kernel.name, &kernel.target.id)
    };
    for found in diagnostics.iter().filter(relevant) {
        let place = found.line.map(|line| format!(", line {line}")).unwrap_or_default();
        _ = writeln!(out, "- **{}**{place}: {}", found.severity.name(), sentence(&found.message));
    }
    for note in &kernel.notes {
        _ = writeln!(out, "- **{}**: {}", prose(note.title.trim()), sentence(&note.why));
    }
    if !out.ends_with("\n\n") {
        out.push('\n');
    }
    fenced(&mut out, "asm", &(entry_comments(kernel) + &prologue_code(kernel)));
    let words = kernel
        .words
        .iter()
        .filter(|word| !is_idle(word))
        .map(|word| format!("{} = {}\n", printable(&word.name), word_value(word)));
    fenced(&mut out, "text", &words.collect::<String>());
    if let Some(link) = link {
        let address = printable(link).replace('<', "%3C").replace('>', "%3E").replace(' ', "%20");
        _ = writeln!(out, "[Open in Wavestart](<{address}>)");
    }
    out
}

/// Every rule and check, as the manual's `rules.md`.
pub fn rule_reference() -> String {
    let mut out = String::from(
        "# Rules and checks\n\n\
         <!-- Generated from crates/abi. To refresh: UPDATE_EXPECT=1 cargo test -p wavestart --test docs -->\n\n\
         Every value in a report names the rule that gave it, and every diagnostic names its check.\n\
         `wavestart rule ID` and the playground show this same text.\n",
    );
    for (heading, rules) in Rule::chapters() {
        _ = writeln!(out, "\n## {heading}");
        for rule in rules {
            _ = writeln!(out, "\n### `{}`\n\n**{}.**", rule.id(), rule.title());
            for paragraph in rule.paragraphs() {
                _ = writeln!(out, "{paragraph}\n");
            }
            _ = match rule.link() {
                Some(link) => writeln!(out, "Source: [{}]({link})", rule.source()),
                None => writeln!(out, "Source: {}", rule.source()),
            };
        }
    }
    out
}

fn sentence(text: &Text) -> String {
    let mut runs: Vec<(bool, String)> = Vec::new();
    for segment in text.segments() {
        match runs.last_mut() {
            // Two code spans that touch would read as one longer run of backticks.
            Some((is_code, run)) if *is_code == segment.code => run.push_str(&segment.text),
            _ => runs.push((segment.code, segment.text.into())),
        }
    }
    runs.iter().map(|(is_code, run)| if *is_code { code(run) } else { prose(run) }).collect()
}

fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>&|~#@$!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn code(text: &str) -> String {
    let (text, fence) = (printable(text), fence(text, 1));
    let space = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

fn fenced(out: &mut String, language: &str, lines: &str) {
    if !lines.is_empty() {
        let fence = fence(lines, 3);
        _ = writeln!(out, "{fence}{language}\n{lines}{fence}\n");
    }
}

/// More backticks than any run of them in `text`.
fn fence(text: &str, at_least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
