//! Reads what a compiler found out about each function from the assembly that it wrote.

use std::collections::HashMap;

use wavestart_abi::usage::{Measured, Usage};
use wavestart_abi::{Diagnostic, Span, Str};

use crate::limits;
use crate::syntax::{Cursor, Expression, Lines, Parsed, Symbols};

type Setter = fn(&mut Measured, u64);

/// The last part of each symbol that a compiler sets for a function.
const SUFFIXES: [(&str, Setter); 9] = [
    ("num_vgpr", |usage, value| usage.vgprs = Some(value)),
    ("num_agpr", |usage, value| usage.agprs = Some(value)),
    ("numbered_sgpr", |usage, value| usage.sgprs = Some(value)),
    ("num_named_barrier", |usage, value| usage.named_barriers = Some(value)),
    ("private_seg_size", |usage, value| usage.scratch = Some(value)),
    ("uses_vcc", |usage, value| usage.uses_vcc = Some(value != 0)),
    ("uses_flat_scratch", |usage, value| usage.uses_flat_scratch = Some(value != 0)),
    ("has_dyn_sized_stack", |usage, value| usage.has_dynamic_stack = Some(value != 0)),
    ("has_recursion", |usage, value| usage.has_recursion = Some(value != 0)),
];

const COMMENTS: [(&str, Setter); 2] = [
    ("codeLenInByte =", |usage, value| usage.code_length = Some(value)),
    ("LDSByteSize:", |usage, value| usage.lds = Some(value)),
];

struct Setting {
    function: Str,
    set: Setter,
    value: Expression,
    span: Span,
}

/// Each function's usage, from the `.set NAME.num_vgpr` family and the `codeLenInByte` and
/// `LDSByteSize` comments of `text`, which is file number `file`. A value that cannot be worked out
/// stays unknown, with a warning.
pub fn usage(text: &str, file: u32) -> (Usage, Vec<Diagnostic>) {
    let mut symbols = Symbols::new(None);
    let (mut settings, mut function) = (Vec::new(), Str::default());
    let (mut target, mut faults) = (None, Vec::new());
    for line in Lines::new(text, file) {
        let comment = line.comment.trim_ascii();
        if let Some(name) = comment.strip_prefix("-- Begin function ") {
            function = name.into();
        }
        for (label, set) in COMMENTS {
            let number = comment
                .strip_prefix(label)
                .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
            if let Some(number) = number.filter(|_| !function.is_empty()) {
                settings.push(Setting {
                    function: function.clone(),
                    set,
                    value: Expression::Number(number),
                    span: line.span,
                });
            }
        }
        let mut cursor = Cursor::new(&line);
        if target.is_none() && matches!(cursor.word(), Some(".amdgcn_target" | ".amd_amdgpu_isa")) {
            target = cursor.string().ok().map(Str::from);
        }
        match assignment(Cursor::new(&line), &mut symbols) {
            Ok(Some(setting)) => {
                function = setting.function.clone();
                settings.push(setting);
            }
            Ok(None) => {}
            Err(fault) => faults.push(*fault),
        }
    }
    let mut found: HashMap<Str, Measured> = HashMap::new();
    for Setting { function, set, value, span } in settings {
        let usage = found.entry(function).or_default();
        usage.span.get_or_insert(span);
        match symbols.try_value(value) {
            Some(value) => value
                .known()
                .and_then(|value| value.try_into().ok())
                .into_iter()
                .for_each(|value| set(usage, value)),
            None if faults.len() < limits::ERRORS => {
                faults.extend(symbols.value(value, span).err().map(|fault| *fault))
            }
            None => {}
        }
    }
    let warning = |fault| Diagnostic { severity: wavestart_abi::Severity::Warning, ..fault };
    (
        Usage { found, found_for: target, ..Usage::default() },
        faults.into_iter().take(limits::ERRORS).map(warning).collect(),
    )
}

/// Follows a `.set`, and gives what it says about a function, if anything.
fn assignment(mut cursor: Cursor<'_>, symbols: &mut Symbols) -> Parsed<Option<Setting>> {
    let span = cursor.rest_span();
    if cursor.word() != Some(".set") {
        return Ok(None);
    }
    let name = cursor.name()?;
    cursor.expect(",")?;
    let value = symbols.expression(&mut cursor)?;
    symbols.set(name, value);
    let (function, suffix) = name.rsplit_once('.').unwrap_or_default();
    let setting = |(_, set): &(&str, Setter)| Setting {
        function: function.trim_start_matches(".L").into(),
        set: *set,
        value,
        span,
    };
    Ok(SUFFIXES.iter().find(|(known, _)| *known == suffix).map(setting))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_symbols_that_are_set_later() {
        let text = "; -- Begin function k x
            .set \"k x.num_vgpr\", max(42, .Lf.num_vgpr, amdgpu.max_num_vgpr)
            .set \"k x.private_seg_size\", 16+max(.Lf.private_seg_size)
            .set \"k x.uses_vcc\", or(0, .Lf.uses_vcc)
            ; codeLenInByte = 440
            ; LDSByteSize: 400 bytes/workgroup (compile time only)
            .set .Lf.num_vgpr, 41
            .set .Lf.private_seg_size, 48
            .set .Lf.uses_vcc, 1
            .set amdgpu.max_num_vgpr, 50";
        let (Usage { found, .. }, faults) = usage(text, 1);
        let kernel = found["k x"];
        assert_eq!(
            (kernel.vgprs, kernel.scratch, kernel.uses_vcc),
            (Some(50), Some(64), Some(true))
        );
        assert_eq!((kernel.code_length, kernel.lds, kernel.agprs), (Some(440), Some(400), None));
        assert_eq!((found["f"].vgprs, found.len(), faults), (Some(41), 2, vec![]));
    }

    #[test]
    fn a_long_call_chain_needs_no_native_stack() {
        let link = |n| format!(".set f{n}.private_seg_size, 4+max(f{}.private_seg_size)\n", n + 1);
        let text: String =
            (0..50_000).map(link).chain([".set f50000.private_seg_size, 0".into()]).collect();
        assert_eq!(usage(&text, 1).0.found["f0"].scratch, Some(200_000));
    }

    #[test]
    fn a_value_that_is_missing_or_circular_stays_unknown() {
        let (Usage { found, .. }, faults) =
            usage(".set k.num_vgpr, max(1, g.num_vgpr)\n.set k.num_agpr, 1+k.num_agpr", 1);
        assert_eq!((found["k"].vgprs, found["k"].agprs, faults.len()), (None, None, 2));
    }
}
