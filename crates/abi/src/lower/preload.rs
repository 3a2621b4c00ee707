//! How many dwords of arguments are preloaded into user SGPRs.

use super::arguments::Segment;
use super::entry::Entry;
use crate::entry::PRELOAD;
use crate::estimate::round_up;
use crate::hidden::{HIDDEN, Hidden};
use crate::program::{Parameter, Reach, Shape, Site, space};
use crate::{Doubts, Estimate, Explained, Operand, Text, reason, text};

/// The hidden arguments that can be preloaded are the first nine.
const PRELOADABLE: usize = 9;

/// Hands out SGPRs to the pieces of arguments, in order.
#[derive(Clone, Copy)]
struct Cursor {
    free: u64,
    dwords: u64,
    /// The byte after the last piece.
    end: u64,
}

impl Cursor {
    fn take(&mut self, offset: u64, bytes: u64) -> bool {
        // A small piece that does not start a dword rides in the SGPR before it.
        if bytes < 4 && !offset.is_multiple_of(4) {
            return true;
        }
        let needed = offset.saturating_sub(self.end).div_ceil(4) + bytes.div_ceil(4);
        // LLVM's count of the padding wraps around where a piece lies a dword or more behind.
        let fits = self.dwords + needed <= self.free && offset.saturating_add(4) > self.end;
        if fits {
            (self.dwords, self.end) =
                (self.dwords + needed, offset.saturating_add(round_up(bytes, 4)));
        }
        fits
    }
}

/// The pieces in which instruction selection sees an argument: each one's offset and bytes.
fn pieces(parameter: &Parameter) -> impl Iterator<Item = (u64, u64)> {
    parameter.members.iter().flat_map(|&(offset, size, shape)| {
        let (total, each) = match shape {
            Shape::Pointer { space: space::STRIDED_BUFFER } => (24, 24),
            Shape::Vector { count, element_bits } => vector_pieces(count, element_bits, size),
            _ => (size, 8),
        };
        (0..total.div_ceil(each)).map(move |n| (offset + n * each, each.min(total - n * each)))
    })
}

/// The bytes that a vector's pieces cover, and the bytes of each.
fn vector_pieces(count: u32, element_bits: u32, size: u64) -> (u64, u64) {
    // Each bit of a vector of them takes a byte, though memory packs them.
    let element = u64::from(element_bits.div_ceil(8));
    let longest_in_registers = match element_bits {
        16 | 32 => 32,
        64 => 16,
        _ => 0,
    };
    if count <= longest_in_registers || longest_in_registers > 0 && count.is_power_of_two() {
        (size, element * u64::from(longest_in_registers))
    } else {
        (element * u64::from(count), element.min(8))
    }
}

/// Whether [`pieces`] can only guess.
fn has_odd_elements(parameter: &Parameter) -> bool {
    parameter.members.iter().any(|(.., shape)| {
        matches!(shape, Shape::Vector { element_bits, .. } if ![1, 8, 16, 32, 64, 128].contains(element_bits))
    })
}

impl Entry<'_> {
    /// The dwords to preload when `free` user SGPRs are left.
    pub fn preload(&self, segment: &Segment, free: Estimate) -> Explained {
        if !self.target.has_kernarg_preload() {
            return reason!(PRELOAD, "{} cannot preload arguments.", self.target.processor.name)
                .gives(0);
        }
        let (best, why) = self.preload_with(segment, free.best(), Reach::Likely);
        // The other ends of the range: with the fewest and most SGPRs, and the fewest and most loads.
        let ends = [(free.low(), Reach::Sure), (free.high(), Reach::Dead)]
            .map(|(free, least)| self.preload_with(segment, free, least).0);
        let doubts = free.doubts() | Doubts::OPTIMISATION;
        let mut dwords =
            ends.into_iter().fold(Estimate::exact(best), |so_far, end| so_far.or_else(end, doubts));
        if self.function.parameters.iter().any(has_odd_elements) {
            dwords = dwords.or_else(0, Doubts::ODD_TYPE).or_else(free.high(), Doubts::ODD_TYPE);
        }
        reason!(PRELOAD, "{}", why).gives(dwords)
    }

    fn preload_with(&self, segment: &Segment, free: u64, least: Reach) -> (u64, Text) {
        let mut cursor = Cursor { free, dwords: 0, end: segment.explicit.start };
        let own = segment.args.iter().filter(|argument| !argument.is_hidden());
        let mut count = 0_u64;
        let mut stop = None;
        for (parameter, argument) in self.function.parameters.iter().zip(own) {
            let name =
                Operand::code(argument.name.clone().unwrap_or_else(|| parameter.type_name.clone()))
                    .at(parameter.span);

            stop = if !parameter.in_register {
                Some(text!("{} is not `inreg`", name))
            } else if parameter.by_reference || parameter.members.is_empty() {
                Some(text!("{} is `byref` or empty", name))
            } else if !pieces(parameter)
                .all(|(offset, bytes)| cursor.take(argument.offset.saturating_add(offset), bytes))
            {
                Some(text!(
                    "{} does not wholly fit in the {} that are free",
                    name,
                    Operand::count(free, "user SGPR")
                ))
            } else {
                count += 1;
                continue;
            };
            break;
        }
        let own = text!(
            "{} {} `inreg`",
            Operand::count(count, "leading argument"),
            if count == 1 { "is" } else { "are" }
        );
        let why = match (stop, count) {
            (Some(stop), 0) => text!("Nothing is preloaded, as {}.", stop),
            (Some(stop), _) => text!("{}; {}.", own, stop),
            (None, _) => match self.preload_hidden(segment, &mut cursor, least) {
                Some((hidden, site)) => text!(
                    "No argument is left in memory, so the hidden ones follow, up to {}, which {} loads.",
                    Operand::code(hidden.kind),
                    site.span
                ),
                None if count == 0 => text!("The kernel has no arguments to preload."),
                None => text!("{}.", own),
            },
        };
        (cursor.dwords, why)
    }

    /// Goes on to the last hidden argument that fits and is loaded at least as surely as `least`.
    fn preload_hidden(
        &self,
        segment: &Segment,
        cursor: &mut Cursor,
        least: Reach,
    ) -> Option<(&'static Hidden, Site)> {
        let placed =
            HIDDEN[..PRELOADABLE].iter().filter_map(|hidden| Some((hidden, hidden.offset(5)?)));
        let written = self.function.parameters.iter().filter(|parameter| parameter.hidden);
        let written: Vec<Site> =
            written.map(|parameter| Site { span: parameter.span, reach: Reach::Sure }).collect();
        let follows_loads = !self.lowering.unoptimised
            && self.function.parameters.iter().all(|parameter| parameter.shape != Shape::Aggregate);
        let wanted = |(index, (hidden, offset)): (usize, (&'static Hidden, u64))| {
            let loads = self.body.hidden_accesses.iter().filter(|access| {
                (access.plain || least == Reach::Dead)
                    && access.bytes == Some(offset..offset + hidden.size)
            });
            let loaded =
                loads.map(|access| access.site).find(|site| site.reach >= least && follows_loads);
            let fits = segment.hidden_start.saturating_add(offset + hidden.size) <= 4 * cursor.free;
            Some((index, hidden, written.get(index).copied().or(loaded).filter(|_| fits)?))
        };
        let (last, hidden, site) = placed.clone().enumerate().filter_map(wanted).last()?;
        placed
            .take(last + 1)
            .all(|(hidden, offset)| cursor.take(segment.hidden_start + offset, hidden.size));
        Some((hidden, site))
    }
}
