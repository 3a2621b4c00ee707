//! Mistakes that LLVM's assembler and linker let through.
//!
//! An error means that the kernel is certainly broken. What a launcher or an unused value could
//! make harmless is a warning.

mod allocation;
mod arguments;
pub mod code;
mod descriptor;
mod launch;
mod linkage;
mod opening;
mod reads;
mod registers;
mod rules;
mod state;
mod trace;

pub(crate) use launch::CITED_FIELDS;
pub use launch::launch;
pub(crate) use linkage::{missing_descriptor, missing_metadata};
pub(crate) use opening::opening;
pub(crate) use rules::RULES;
pub use rules::*;

use self::code::{Action, Body};
use self::trace::Trace;
use crate::declared::Declared;
use crate::entry::EntryRegisters;
use crate::stated::StatedKernel;
use crate::{Diagnostic, Reason, Severity, Span, reason, text};

/// Runs the checks that need a file's own statements, and adds what its code shows to `kernel`.
pub(crate) fn declared(
    declared: &Declared,
    kernel: &mut StatedKernel,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut found = Vec::new();
    let entry = EntryRegisters::from_words(declared.target(), &kernel.words, &kernel.args);
    descriptor::check(declared, &entry, &mut found);
    arguments::check(declared, &mut found);
    linkage::check(declared, &mut found);
    if let Some(body) = &declared.body {
        Subject { declared, entry: &entry, body }.check(kernel, &mut found);
    }
    kernel.entry = Some(entry);
    diagnostics
        .extend(found.into_iter().map(|found| qualify(declared, found).about(&declared.name)));
}

/// Says which target a finding is for. What holds only on an assumed one is no more than a note.
fn qualify(kernel: &Declared, mut found: Diagnostic) -> Diagnostic {
    if kernel.one_of_several_builds {
        found.message =
            found.message.then(text!("That is in the build for {}.", kernel.target().id()));
    }
    let by_processor = [
        UNSET_REGISTER,
        WRONG_POINTER,
        REGISTER_ALLOCATION,
        WAVE_SIZE_MISMATCH,
        USER_SGPR_LIMITS,
        RESERVED_SET,
    ];
    if !(kernel.chosen.is_assumed() && by_processor.contains(&found.rule)) {
        return found;
    }
    let doubt = text!("That is on {}, which is only assumed.", kernel.target().processor.name);
    Diagnostic { severity: Severity::Note, message: found.message.clone().then(doubt), ..found }
}

/// A kernel whose instructions are known.
struct Subject<'a> {
    declared: &'a Declared,
    entry: &'a EntryRegisters,
    body: &'a Body,
}

impl Subject<'_> {
    fn check(&self, kernel: &mut StatedKernel, found: &mut Vec<Diagnostic>) {
        let preloaded_entry = linkage::preloaded_entry(self, found);
        let Some(trace) = Trace::new(self, preloaded_entry) else {
            let why = reason!(
                CHECKS_SKIPPED,
                "The code has more than {} basic blocks, so its instructions were not checked.",
                trace::MAX_BLOCKS
            );
            return found.push(Diagnostic::note(why).at(self.declared.span));
        };
        if let Some(index) = trace.first_doing(Action::Lds) {
            let instruction = &self.body.code.instructions[index];
            self.declared.note_lds_use(kernel, text!("The instruction on {}", instruction.span));
        }
        allocation::check(self, &trace, found);
        if self.declared.has_known_inputs() {
            descriptor::check_code(self, &trace, found);
            reads::check(self, &trace, found);
        }
        found.extend(
            trace.blind_spot().map(|(index, why)| self.at(index, Severity::Note, why, None)),
        );
    }

    /// A diagnostic on an instruction, or on one of its operands.
    fn at(
        &self,
        index: usize,
        severity: Severity,
        why: Reason,
        operand: Option<Span>,
    ) -> Diagnostic {
        let code = &self.body.code;
        let call = code
            .call_site(index)
            .map(|call| text!("This comes from the macro called on {}.", call));
        Diagnostic::new(severity, why.then(call.unwrap_or_default()))
            .at(operand.unwrap_or(code.instructions[index].span))
    }
}
