//! Checks that the runtime can find a kernel, and that the hardware enters it in the right place.

use super::code::{Action, Flow, Instruction};
use super::{ALIGNMENT, KERNEL_SYMBOL, MISSING_PRELOAD_HEADER, Subject};
use crate::declared::{Alignment, Declared, Metadata, Node};
use crate::{Diagnostic, Fix, Operand, Severity, Span, Str, fields, reason, text};

/// How far after the entry point firmware that preloads arguments starts a wave.
const HEADER_BYTES: u32 = 256;

pub fn check(kernel: &Declared, found: &mut Vec<Diagnostic>) {
    let linkage = kernel.linkage;
    let declaration = kernel.block.as_ref().map(|block| block.opening).or(kernel.span);
    let label = linkage.label.map(|label| label.span).or(declaration);
    let before_label = |directive: String, title| {
        let span = linkage.label.filter(|label| label.editable)?.span;
        Some(Fix::replace(title, Span { end: span.start, ..span }, directive))
    };
    let name = || Operand::code(kernel.name.clone());
    let aligned =
        || before_label(".p2align 8\n".into(), text!("Put `.p2align 8` before the label"));
    found.extend(match linkage.entry {
        Alignment::Fine => None,
        Alignment::Off(past) => Some(Diagnostic::error(reason!(ALIGNMENT, "The entry point is {} past a 256-byte boundary, so the wave starts that much too early.", Operand::count(past, "byte"))).at(label).with_fix(aligned())),
        Alignment::Unassured => Some(Diagnostic::warning(reason!(ALIGNMENT, "Nothing aligns the entry point to a 256-byte boundary. Unless it lands on one by chance, the wave starts in whatever lies before it.")).at(label).with_fix(aligned())),
        Alignment::Undefined => Some(Diagnostic::warning(reason!(KERNEL_SYMBOL, "The descriptor points at {}, and this file has no code by that name. Unless another file defines it, the kernel cannot run.", name())).at(declaration)),
    });
    let misplaced = match linkage.descriptor {
        Alignment::Off(past) => Some(text!(
            "The descriptor is {} past a 64-byte boundary",
            Operand::count(past, "byte")
        )),
        Alignment::Unassured => Some(text!("Nothing aligns the descriptor to a 64-byte boundary")),
        Alignment::Fine | Alignment::Undefined => None,
    };
    found.extend(misplaced.map(|what| {
        Diagnostic::warning(reason!(
            ALIGNMENT,
            "{}, which the command processor needs to read it. Put `.p2align 6` before it.",
            what
        ))
        .at(declaration)
    }));
    if linkage.local {
        let why = reason!(
            KERNEL_SYMBOL,
            "The descriptor of {} is not exported, so the runtime cannot find the kernel by name. It takes its binding from the function.",
            name()
        );
        let plain =
            kernel.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
        let fix =
            before_label(format!(".globl {}\n", kernel.name), text!("Export it with `.globl`"))
                .filter(|_| plain);
        found.push(Diagnostic::warning(why).at(label).with_fix(fix));
    }
}

/// For metadata whose `.symbol` is no descriptor. `meant` is the kernel that has its `.name`.
pub(crate) fn missing_descriptor(metadata: &Metadata, meant: Option<&Str>) -> Diagnostic {
    let node = metadata.get(".symbol");
    let why = match node {
        Some(node) => reason!(
            KERNEL_SYMBOL,
            "The metadata's `.symbol` is {}, and no kernel descriptor has that name, so the runtime cannot load the kernel.",
            Operand::code(node.text())
        ),
        None => reason!(
            KERNEL_SYMBOL,
            "This kernel's metadata has no `.symbol`, so the runtime cannot find its descriptor."
        ),
    };
    let found = Diagnostic::error(why).at(node.and_then(Node::span).or(metadata.span));
    let Some(name) = meant else { return found };
    let symbol = || Operand::code(format!("{name}.kd"));
    let fix = node
        .and_then(Node::editable)
        .map(|span| Fix::replace(text!("Name {}", symbol()), span, format!("{name}.kd")));
    Diagnostic {
        message: found.message.clone().then(text!("The descriptor is {}.", symbol())),
        ..found
    }
    .about(name)
    .with_fix(fix)
}

/// For a descriptor that no metadata names. A file with none at all may be meant for a bare loader.
pub(crate) fn missing_metadata(kernel: &Declared, others_have_it: bool) -> Diagnostic {
    let why = reason!(
        KERNEL_SYMBOL,
        "No metadata lists {}, so its arguments are unknown, and HIP and OpenCL will not find it.",
        Operand::code(kernel.name.clone())
    );
    let severity = if others_have_it { Severity::Warning } else { Severity::Note };
    Diagnostic::new(severity, why)
        .at(kernel.block.as_ref().map(|block| block.opening).or(kernel.span))
        .about(&kernel.name)
}

/// The instruction at which a wave with preloaded arguments starts, if it is not the first.
pub fn preloaded_entry(subject: &Subject<'_>, found: &mut Vec<Diagnostic>) -> Option<usize> {
    let (kernel, length) = (subject.declared, &fields::KERNARG_PRELOAD_SPEC_LENGTH);
    if kernel.field(length) == 0 || !kernel.target().needs_preload_header() {
        return None;
    }
    let range = subject.body.range.clone();
    let instructions = &subject.body.code.instructions[range.clone()];
    let start = instructions.first()?.offset;
    let end = |instruction: &Instruction| instruction.end().since(start);
    let advice = "The first 256 bytes must be a header that loads the same registers, branches to the body and is padded with `.p2align 8`.";
    let mut report = |severity, effect: &'static str| {
        let why = reason!(
            MISSING_PRELOAD_HEADER,
            "With arguments preloaded, the wave starts 256 bytes after the entry point, {}. {}",
            effect,
            text!(advice)
        );
        found.push(Diagnostic::new(severity, why).at(kernel.span_of(length)));
    };
    if end(instructions.last()?).most <= HEADER_BYTES {
        report(Severity::Error, "which is past the end of this code");
        return None;
    }
    let closes_header = |instruction: &Instruction| {
        let earliest = instruction.offset.since(start).least;
        match (instruction.action, instruction.flow) {
            (Action::Padding | Action::Unknown, _) => {
                earliest < HEADER_BYTES && HEADER_BYTES <= end(instruction).most
            }
            (_, Flow::Jump(_) | Flow::Stop) => end(instruction).allows(HEADER_BYTES),
            _ => false,
        }
    };
    let last = instructions.iter().position(closes_header);
    if last.is_none() {
        report(Severity::Warning, "and no header ends there, so it skips the start of the body");
    }
    Some(range.start + last? + 1)
}
