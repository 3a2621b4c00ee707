//! Finds the kernel that a user names.

use wavestart_abi::Diagnostic;
use wavestart_abi::Severity;
use wavestart_abi::diagnostic::nearest;
use wavestart_abi::report::{Kernel, Row, Summary};

use crate::Analysis;

impl Analysis {
    /// Visits the kernels that [`select`] finds, and gives the diagnostics that it keeps. Where
    /// errors may be why the name is missing, they are the answer.
    pub fn each_named(
        &self,
        name: Option<&str>,
        visit: impl FnMut(Kernel),
    ) -> Result<Vec<Diagnostic>, String> {
        if name.is_none() {
            return Ok(self.each_kernel(visit));
        }
        let mut summary = self.summary();
        match select(&mut summary, name) {
            Ok(rows) => rows.into_iter().filter_map(|row| self.kernel(row)).for_each(visit),
            Err(_) if summary.diagnostics.iter().any(|found| found.severity == Severity::Error) => {
            }
            Err(missing) => return Err(missing),
        }
        Ok(summary.diagnostics)
    }
}

/// Narrows a summary's warnings and notes to the kernel called `name`, and gives the indices of
/// its rows: one for each target. The name is a symbol, or a demangled name with or without its
/// parameters. Errors all stay, because they decide whether the file is sound. With no name, every
/// row is selected.
pub fn select(summary: &mut Summary, name: Option<&str>) -> Result<Vec<usize>, String> {
    let Some(name) = name else { return Ok((0..summary.rows.len()).collect()) };
    let Summary { rows, diagnostics, .. } = summary;
    let matching = |test: &dyn Fn(&Row) -> bool| -> Vec<usize> {
        (0..rows.len()).filter(|index| test(&rows[*index])).collect()
    };
    let mut found = matching(&|row| row.name == name.trim_start_matches('@') || row.name == name);
    if found.is_empty() {
        found = matching(&|row| names(row).any(|known| known == name));
    }
    if found.is_empty() {
        let hint = match nearest(name, rows.iter().flat_map(names)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`list` shows the names".into(),
        };
        return Err(format!("no kernel is called `{name}`; {hint}"));
    }
    diagnostics.retain(|diagnostic| {
        let about = |symbol| found.iter().any(|index| rows[*index].name == symbol);
        diagnostic.severity == Severity::Error || diagnostic.kernel.clone().is_none_or(about)
    });
    Ok(found)
}

/// For `void ns::f<int>(int*)`: the symbol, that, `ns::f<int>`, `ns::f` and `f`.
fn names(row: &Row) -> impl Iterator<Item = &str> {
    let demangled = row.demangled.as_deref().into_iter().flat_map(|whole| {
        let call = whole.strip_prefix("void ").unwrap_or(whole);
        let function = call.rsplit_once('(').map_or(call, |(function, _)| function);
        let template = function.split_once('<').map_or(function, |(template, _)| template);
        [whole, function, template, template.rsplit_once("::").map_or(template, |(_, own)| own)]
    });
    [&*row.name].into_iter().chain(demangled)
}
