//! Checks the arguments that metadata lists.

use super::{ARGUMENT_LAYOUT, HIDDEN_LAYOUT, KERNARG_BOUNDS};
use crate::declared::{Declared, Listed, Metadata};
use crate::estimate::round_up;
use crate::hidden::Hidden;
use crate::{Diagnostic, Fix, Operand, Text, fields, reason, text};

pub fn check(kernel: &Declared, found: &mut Vec<Diagnostic>) {
    found.extend(preload_past_end(kernel));
    if let Some(metadata) = &kernel.metadata {
        found.extend(
            [overlap(metadata), overrun(metadata), hidden_layout(kernel, metadata)]
                .into_iter()
                .flatten(),
        );
    }
}

fn preload_past_end(kernel: &Declared) -> Option<Diagnostic> {
    let (length, size) = (&fields::KERNARG_PRELOAD_SPEC_LENGTH, kernel.kernarg_size()?);
    let end = 4 * (kernel.field(&fields::KERNARG_PRELOAD_SPEC_OFFSET) + kernel.field(length));
    (kernel.field(length) > 0 && end > round_up(size, 4)).then(|| {
        let why = reason!(KERNARG_BOUNDS, "Arguments are preloaded up to byte {}, past the {} of the kernarg segment, so the last registers hold stale data.", end, Operand::count(size, "byte"));
        Diagnostic::warning(why).at(kernel.span_of(length))
    })
}

fn extent(argument: &Listed) -> Text {
    text!("{} (bytes {} to {})", argument.link(), argument.offset, argument.end().saturating_sub(1))
}

fn overlap(metadata: &Metadata) -> Option<Diagnostic> {
    let mut sorted: Vec<&Listed> =
        metadata.args.iter().filter(|argument| argument.size > 0).collect();
    sorted.sort_by_key(|argument| argument.offset);
    let [first, second] =
        sorted.array_windows().find(|[first, second]| second.offset < first.end())?;
    let why = reason!(
        ARGUMENT_LAYOUT,
        "The argument {} overlaps {}, so the runtime writes one over the other. It should start at {} or later.",
        extent(second),
        extent(first),
        first.end()
    );
    Some(Diagnostic::warning(why).at(second.span))
}

fn overrun(metadata: &Metadata) -> Option<Diagnostic> {
    let node = metadata.get(".kernarg_segment_size")?;
    let (size, last) =
        (node.number()?, metadata.args.iter().max_by_key(|argument| argument.end())?);
    (last.end() > size).then(|| {
        let why = reason!(ARGUMENT_LAYOUT, "The argument {} ends past the kernarg segment's {}, so it is cut off or written over other memory.", extent(last), Operand::count(size, "byte"));
        let title = text!("Set `.kernarg_segment_size` to {}", last.end());
        let fix = node.editable().map(|span| Fix::replace(title, span, last.end().to_string()));
        Diagnostic::warning(why).at(last.span).with_fix(fix)
    })
}

fn hidden_layout(kernel: &Declared, metadata: &Metadata) -> Option<Diagnostic> {
    let version = metadata.version.unwrap_or(kernel.target().code_object_version);
    let (other, other_name, own_name) =
        if version >= 5 { (4, "v4", "v5 and later") } else { (5, "v5", "v4 and earlier") };
    let explicit = metadata.args.iter().filter(|argument| !argument.is_hidden());
    let block = round_up(explicit.map(Listed::end).max().unwrap_or(0), 8);
    metadata.args.iter().find_map(|argument| {
        let (hidden, offset) = (Hidden::of_kind(&argument.kind)?, argument.offset.checked_sub(block)?);
        (hidden.offset(other) == Some(offset) && hidden.offset(version) != Some(offset)).then(|| {
            let own = match hidden.offset(version) {
                Some(own) => text!("put it at {}", own),
                None => text!("do not have it"),
            };
            let why = reason!(HIDDEN_LAYOUT, "{} is {} bytes into the hidden block, as in code object {}, but the metadata is that of {}, which {}. A launcher that goes by the version will not fill it.", argument.link(), offset, other_name, own_name, own);
            Diagnostic::warning(why).at(argument.span)
        })
    })
}
