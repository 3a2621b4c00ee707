//! The target that a code object's header and notes name.

use wavestart_abi::declared::{self};
use wavestart_abi::diagnostic::UNSUPPORTED;
use wavestart_abi::target::{Chooser, Chosen, Os, Precedence, Request, Said};
use wavestart_abi::{Diagnostic, Operand, reason};

use crate::Outcome;
use crate::code_object::{CodeObject, NoteKind, words};
use crate::elf::Elf;

const ISA_VERSION: NoteKind = (b"AMD", 3);

impl CodeObject<'_> {
    /// The processor that code object v2 gives as three numbers.
    fn noted_processor(&self) -> Option<String> {
        let &[_, major, minor, stepping, ..] = words(self.notes(ISA_VERSION).next()?).as_slice()
        else {
            return None;
        };
        // Some steppings stood for another one with XNACK on, or were merged into it.
        let stepping = match (major, minor, stepping) {
            (8, 0, 0) => 2,
            (8, 0, 4) => 3,
            (9, 0, 1 | 3 | 5 | 7) => stepping - 1,
            _ => stepping,
        };
        Some(format!("gfx{major}{minor:x}{stepping:x}"))
    }

    pub fn target(
        &self,
        fallback: &Request,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Outcome<Option<Chosen>> {
        let Elf { os_abi, abi_version, flags, .. } = self.elf;
        let noted = self.noted_processor();
        let os = match os_abi {
            64 => Os::Hsa,
            65 => Os::Pal,
            66 => Os::Mesa,
            _ => Os::None,
        };
        let version = u32::from(abi_version) + 2;
        let mut id = match (noted, declared::processor_name(flags as u8), &fallback.processor) {
            (Some(noted), ..) if flags as u8 <= 0x1f => noted,
            (_, Some(name), _) => name.to_owned(),
            (_, None, Some(given)) => given.value.to_string(),
            _ if flags as u8 == 0 => "generic".to_owned(),
            _ => {
                return Err(reason!(
                    UNSUPPORTED,
                    "LLVM 22 has no processor with the ELF number {}. Name a like one with `--mcpu` to read it as that.",
                    Operand::Hex((flags & 0xff).into())
                ));
            }
        };
        // From version 4 each mode has two bits: absent, either way, off or on. Before, it had one.
        let modes = match os == Os::Hsa && version >= 4 {
            true => [flags >> 10 & 3, flags >> 8 & 3],
            false => {
                [flags >> 9 & 1, flags >> 8 & 1].map(|on| if os == Os::Hsa { 2 + on } else { 0 })
            }
        };
        for (name, mode) in
            ["sramecc", "xnack"].into_iter().zip(modes).filter(|(_, mode)| *mode >= 2)
        {
            id += &format!(":{name}{}", if mode == 3 { '+' } else { '-' });
        }
        if os == Os::Hsa && version > wavestart_abi::target::DEFAULT_CODE_OBJECT_VERSION {
            diagnostics.push(Diagnostic::warning(reason!(
                UNSUPPORTED,
                "This is code object v{}, which is newer than LLVM 22. It is read as v6 would be.",
                version
            )));
        }
        let request = Request {
            triple: Said::at(if id.starts_with("g") { os.triple() } else { "r600--" }, None),
            code_object_version: Said::at(version, None).filter(|_| os == Os::Hsa),
            ..declared::request(&id, None, diagnostics)
        };
        Ok(Chooser::default().choose(&request, Precedence::File, diagnostics))
    }
}
