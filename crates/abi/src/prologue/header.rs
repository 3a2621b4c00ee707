//! The header that loads preloaded arguments for firmware that cannot.

use smol_str::format_smolstr;

use super::Writer;
use crate::entry::{Location, Source};
use crate::{Estimate, Str, reason, rules};

rules! {
    /// Firmware that preloads arguments starts the wave 256 bytes past the kernel's entry. Older
    /// firmware starts it at the entry with nothing preloaded. So the first 256 bytes load the same
    /// dwords into the same SGPRs and branch to the real start. gfx1250 has no such firmware and
    /// needs no header.
    PRELOAD_HEADER = "preload-header", "The preload header", source "AMDGPUUsage, Preloaded Kernel Arguments";
}

impl Writer<'_> {
    pub(super) fn preload_header(&mut self) {
        let (target, entry) = (self.needs.target, self.needs.entry);
        let preloaded: Vec<_> =
            entry.placed.iter().filter(|placed| placed.source == Source::Preloaded).collect();
        if !target.has_kernarg_preload() || self.needs.stage != crate::report::Stage::Kernel {
            return;
        }
        let need = match preloaded.last() {
            None => reason!(
                PRELOAD_HEADER,
                "Nothing is preloaded. Marking the first arguments `inreg` would call for it."
            )
            .gives(0),
            Some(_) if !target.needs_preload_header() => {
                reason!(PRELOAD_HEADER, "All firmware for {} can preload.", target.processor.name)
                    .gives(0)
            }
            Some(last) => reason!(PRELOAD_HEADER, "").gives(last.present),
        };
        if !self.begin("No preload header", &need) {
            return;
        }

        let pointer = self.input(Source::KernargPointer);
        let pointer = self.sgprs(pointer, 2);
        let (first, end) = (preloaded[0].at.first, preloaded[preloaded.len() - 1].at.end());
        let mut next = first;
        while next < end {
            let fits = |count: &u32| next + count <= end && next.is_multiple_of((*count).min(4));
            let count = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
            let (offset, to) =
                (4 * (next - first), self.sgprs(Estimate::exact(next.into()), count));
            let width = if count == 1 { Str::default() } else { format_smolstr!("x{count}") };
            let held = preloaded
                .iter()
                .filter(|placed| placed.at.first < next + count && next < placed.at.end())
                .map(|placed| placed.name_link());
            let why = reason!(
                PRELOAD_HEADER,
                "For firmware that cannot preload, this fills {} with {}.",
                crate::Operand::code(Location::sgprs(next, count).spelt()),
                crate::Operand::list(held)
            );
            self.line(
                format_smolstr!("s_load_dword{width} {to}, {pointer}, {offset:#x}"),
                "for old firmware",
                why,
            );
            next += count;
        }
        let tail = [
            ("s_waitcnt lgkmcnt(0)", "", "The body expects its arguments to have arrived."),
            ("s_branch .Lpreloaded", "", "This skips the padding to the real start."),
            (".p2align 8", "", "The header is padded to 256 bytes."),
            (
                ".Lpreloaded:",
                "new firmware starts here",
                "Firmware that preloads starts the wave here, 256 bytes past the entry.",
            ),
        ];
        tail.into_iter().for_each(|(text, comment, why)| {
            self.line(Str::new_static(text), comment, reason!(PRELOAD_HEADER, why))
        });
    }
}
