//! The registers that an inline assembly call's constraints name.

use wavestart_abi::program::NamedRegisters;

/// Reads constraints such as `={v[4:7]},s,~{vcc}`.
pub fn named_registers(constraints: &str) -> NamedRegisters {
    let mut named = NamedRegisters::default();
    for name in constraints.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
        let starts = |prefix: &str| {
            name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        named.vcc |= starts("vcc");
        named.flat_scratch |= starts("flat_scr");
        match numbered(name) {
            Some((b's', first, last)) if last < 106 => {
                (first..=last).for_each(|number| named.sgprs |= 1 << number)
            }
            Some((b'v', _, last)) if last < 1024 => named.vgprs = named.vgprs.max(last + 1),
            Some((b'a', _, last)) if last < 256 => named.agprs = named.agprs.max(last + 1),
            _ => {}
        }
    }
    named
}

/// The file and the ends of `v7` or `s[4:7]`.
fn numbered(name: &str) -> Option<(u8, u64, u64)> {
    let (file, numbers) = name.split_at_checked(1)?;
    let numbers = numbers.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    let (file, first, last) =
        (file.as_bytes()[0], first.parse::<u64>().ok()?, last.parse::<u64>().ok()?);
    // LLVM ignores a range that is no register: one of an odd size, or of SGPRs off their alignment.
    let count = last.checked_sub(first)?.saturating_add(1);
    let aligned = file != b's' || first.is_multiple_of(count.min(4).next_power_of_two());
    (aligned && matches!(count, 1..=12 | 16 | 32)).then_some((file, first, last))
}

/// The lines of an assembly string that are more than blanks or a comment.
pub fn count_statements(escaped: &str) -> u32 {
    let bytes = crate::lexer::unescape(escaped);
    let lines = bytes.split(|byte| *byte == b'\n');
    lines.filter(|line| line.trim_ascii().first().is_some_and(|first| *first != b';')).count()
        as u32
}
