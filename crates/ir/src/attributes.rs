//! Function attributes, written after a signature or in a group.

use wavestart_abi::attribute::{ATTRIBUTES, Implicit};
use wavestart_abi::diagnostic::{UNKNOWN_NAME, nearest, suggestion};
use wavestart_abi::program::Attribute;
use wavestart_abi::{Diagnostic, Operand, Str, reason};

use crate::lexer::{Kind, unescaped};
use crate::parser::{Parsed, Parser, respell};

/// Reads the keyword or string attribute that is here.
pub fn read(parser: &mut Parser<'_>, into: &mut Vec<Attribute>) -> Parsed {
    let key = parser.advance();
    let value = if parser.eat(b'=') {
        let kind = if key.kind == Kind::String { Kind::String } else { Kind::Word };
        parser.expect_kind(kind, "the attribute's value")?.text
    } else if key.kind == Kind::Word && parser.at(b'(') {
        let open = parser.token.span;
        parser.skip_item()?;
        parser.text_since(open).trim_matches(['(', ')'])
    } else {
        ""
    };
    let span = key.span.to(parser.last);
    if key.text == "denormal_fpenv" {
        into.extend(denormal_modes(value).map(|(key, value)| Attribute {
            key: Str::new_static(key),
            value,
            span,
        }));
    } else {
        into.push(Attribute { key: unescaped(key.text), value: unescaped(value), span });
    }
    Ok(())
}

/// Newer IR writes `denormal_fpenv(ieee, float: preservesign|ieee)` for the two string attributes.
fn denormal_modes(modes: &str) -> impl Iterator<Item = (&'static str, Str)> {
    modes.split(',').map(|part| {
        let single = part.trim().strip_prefix("float:");
        let key = if single.is_some() { "denormal-fp-math-f32" } else { "denormal-fp-math" };
        (
            key,
            single
                .unwrap_or(part)
                .trim()
                .replace("preservesign", "preserve-sign")
                .replace("positivezero", "positive-zero")
                .replace('|', ",")
                .into(),
        )
    })
}

/// Warns of an attribute that is a slip away from one that bears on the ABI.
pub fn check_spelling(attribute: &Attribute) -> Option<Diagnostic> {
    // Attributes of other LLVM releases, which are no slips.
    const OTHERS: [&str; 5] = [
        "amdgpu-no-agpr",
        "amdgpu-no-wwm",
        "amdgpu-no-fwd-progress",
        "amdgpu-unsafe-fp-atomics",
        "denormal-fp-math-f16",
    ];
    let key = attribute.key.as_str();
    let known = || {
        ATTRIBUTES
            .iter()
            .map(|(name, _)| *name)
            .chain(Implicit::ALL.iter().map(|implicit| implicit.attribute()))
    };
    if !key.contains('-') && !key.starts_with("amdgpu")
        || Implicit::denied_by(key).is_some()
        || known().chain(OTHERS).any(|name| name == key)
    {
        return None;
    }
    let meant = nearest(&key.replace('_', "-"), known())?;
    let reason =
        reason!(UNKNOWN_NAME, "LLVM 22 has no attribute {}, and ignores it.", Operand::code(key));
    let name = wavestart_abi::Span {
        start: attribute.span.start + 1,
        end: attribute.span.start + 1 + key.len() as u32,
        ..attribute.span
    };
    let fix = (name.end < attribute.span.end).then(|| respell(name, meant.into()));
    Some(Diagnostic::warning(reason.then(suggestion(Some(meant)))).at(attribute.span).with_fix(fix))
}
