//! The table of kernels and the reference of rules.

use wavestart_abi::Rule;
use wavestart_abi::report::Row;

use super::Look;
use super::page::{BOLD, DIM, NAME, PLAIN, Page, column};

/// A line for each kernel. The name comes last, because it may be very long.
pub fn list(rows: &[Row], look: Look) -> String {
    const HEADINGS: [&str; 7] = ["VGPRs", "AGPRs", "SGPRs", "spills", "scratch", "LDS", "waves"];
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let numbers = |row: &Row| {
        [
            row.vgprs.to_string(),
            row.agprs.to_string(),
            row.sgprs.to_string(),
            or_dash(row.spills.map(|spills| spills.to_string())),
            row.scratch.to_string(),
            row.lds.to_string(),
            or_dash(row.occupancy.map(|waves| waves.to_string())),
        ]
    };
    let needs = |row: &Row| match (row.dynamic_stack, row.hostcall) {
        (true, true) => "dynamic-stack,hostcall",
        (true, false) => "dynamic-stack",
        (false, true) => "hostcall",
        (false, false) => "-",
    };
    let cells: Vec<_> = rows.iter().map(numbers).collect();
    let widths: [usize; 7] =
        std::array::from_fn(|at| column(cells.iter().map(|row| &*row[at]).chain([HEADINGS[at]])));
    let target_width = column(rows.iter().map(|row| &*row.target).chain(["target"]));
    let needs_width = column(rows.iter().map(needs).chain(["needs"]));

    let mut page = Page::new(look);
    let mut line = |[style, name_style]: [_; 2], target, numbers: [&str; 7], needs, name| {
        page.left(style, target, target_width);
        for (number, width) in numbers.into_iter().zip(widths) {
            page.right(style, number, width);
        }
        page.left(style, needs, needs_width).put(name_style, name).end();
    };
    line([BOLD, BOLD], "target", HEADINGS, "needs", "kernel");
    for (row, cells) in rows.iter().zip(&cells) {
        let name = row.demangled.as_ref().unwrap_or(&row.name);
        line([PLAIN, NAME], &row.target, cells.each_ref().map(String::as_str), needs(row), name);
    }
    page.finish()
}

/// Every rule's id and title, under its chapter.
pub fn rules(look: Look) -> String {
    let mut page = Page::new(look);
    page.put(PLAIN, "`wavestart rule ID` explains each of these.").end();
    let width = column(Rule::all().map(Rule::id));
    for (heading, rules) in Rule::chapters() {
        page.heading(heading);
        for rule in rules {
            page.gap(2).left(NAME, rule.id(), width).put(PLAIN, rule.title()).end();
        }
    }
    page.finish()
}

/// One rule's explanation.
pub fn rule(rule: Rule, look: Look) -> String {
    let mut page = Page::new(look);
    page.put(BOLD, rule.title()).gap(2).put(NAME, &format!("[{}]", rule.id())).end();
    for paragraph in rule.paragraphs() {
        page.end().wrap(PLAIN, 0, &paragraph);
    }
    page.end().wrap(DIM, 0, &format!("Source: {}", rule.source()));
    page.wrap(DIM, 0, rule.link().unwrap_or_default());
    page.finish()
}
