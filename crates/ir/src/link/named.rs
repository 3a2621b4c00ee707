//! What named metadata says of the whole module.

use wavestart_abi::program::{PalMetadata, Program};
use wavestart_abi::target::Said;
use wavestart_abi::{Diagnostic, text};

use crate::Unpacker;
use crate::lexer::unescape;
use crate::module::Module;
use crate::parser::{Parsed, error};

impl Module<'_> {
    pub(super) fn named_metadata(&mut self, program: &mut Program, unpack: Unpacker) -> Parsed {
        for flag in self.metadata.listed("llvm.module.flags")? {
            // LLVM 18 and before spell the flag with `amdgpu`.
            if let [_, key, value] = flag.values[..]
                && matches!(
                    key.string(),
                    Some("amdhsa_code_object_version" | "amdgpu_code_object_version")
                )
            {
                let version = value.number().and_then(|number| u32::try_from(number / 100).ok());
                let version = version.ok_or_else(|| {
                    error(flag.span, text!("The code object version must be a number such as 500."))
                })?;
                program.target.code_object_version = Said::at(version, flag.span);
            }
        }
        let first = |name| self.metadata.listed(name).map(|tuples| tuples.into_iter().next());
        program.printf =
            self.metadata.named("llvm.printf.fmts")?.map(|tuple| tuple.span).or(program.printf);
        program.opencl_version =
            first("opencl.ocl.version")?.and_then(|tuple| match tuple.numbers()[..] {
                [major, minor, ..] => Said::at([major.into(), minor.into()], tuple.span),
                _ => None,
            });
        if let Some(tuple) = first("amdgpu.pal.metadata.msgpack")? {
            let packed = tuple.values.first().and_then(|value| value.string()).unwrap_or_default();
            let document = unpack(&unescape(packed))
                .map_err(|reason| Diagnostic::error(reason).at(tuple.span))?;
            program.pal = Said::at(PalMetadata::Document(document), tuple.span);
        } else if let Some(tuple) = first("amdgpu.pal.metadata")? {
            let pairs = tuple.numbers().chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
            program.pal = Said::at(PalMetadata::Pairs(pairs), tuple.span);
        }
        Ok(())
    }
}
