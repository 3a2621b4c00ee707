//! The set-up that comes before an entry point's body, and why each step is there or not.

mod derived;
mod descriptor;
mod flat;
mod header;
mod stack;

pub use derived::derived;
pub use descriptor::{GLOBAL_TABLE, SCRATCH_SETUP, reserved_quad, table_offset, table_pointer};
pub use stack::{FRAME_POINTER, STACK_POINTER_RULE};

use smol_str::format_smolstr;

use crate::entry::{EntryRegisters, Location, Source};
use crate::item::ItemKind;
use crate::program::Attribute;
use crate::report::{Note, PrologueLine, Stage};
use crate::target::Target;
use crate::{Doubts, Estimate, Explained, Operand, Reason, Rule, Str, Text, text};

pub(crate) static RULES: &[&[&Rule]] =
    &[header::RULES, stack::RULES, flat::RULES, descriptor::RULES];

/// The SGPR that is the stack pointer. The next one is the frame pointer.
pub const STACK_POINTER: u32 = 32;

/// What an entry point needs set up. Each flag's reason says why it is needed, or why not.
pub struct Needs<'a> {
    pub target: &'a Target,
    pub stage: Stage,
    pub entry: &'a EntryRegisters,
    /// The SGPR with the wave's scratch offset. It is read even when scratch is off.
    pub wave_offset: Estimate,
    pub flat_scratch: Explained,
    pub descriptor: Explained,
    /// The first SGPR of the scratch descriptor, and why it is that one.
    pub quad: Explained,
    pub frame_pointer: Explained,
    pub stack_pointer: Explained,
    pub frame_size: Estimate,
    pub frame_alignment: u64,
    /// The SGPRs that LLVM counts as filled at entry, and a bit for each that the body is known to use.
    pub counted_sgprs: u32,
    pub used_sgprs: u128,
    /// A bit for each SGPR of a shader's arguments that the body reads.
    pub used_arguments: u128,
    /// `"amdgpu-git-ptr-high"`.
    pub table_high: Option<&'a Attribute>,
    /// Whether instructions are given their shortest encoding, which `optnone` prevents.
    pub shrinks: bool,
}

#[derive(Default)]
pub struct Prologue {
    pub lines: Vec<PrologueLine>,
    pub absent: Vec<Note>,
    /// The highest SGPR that it touches, plus one.
    pub sgprs: Estimate,
}

struct Writer<'a> {
    needs: &'a Needs<'a>,
    prologue: Prologue,
    /// Whether the step being written is there, and in doubt if its registers are.
    step: Estimate,
    /// Where the wave's offset is now.
    wave_offset: Estimate,
}

impl Needs<'_> {
    pub fn write(&self) -> Prologue {
        let mut writer = Writer {
            needs: self,
            prologue: Prologue::default(),
            step: 1.into(),
            wave_offset: self.wave_offset,
        };
        writer.preload_header();
        writer.save_wave_offset();
        writer.stack_registers();
        writer.flat_scratch();
        writer.scratch_descriptor();
        writer.prologue
    }
}

impl Writer<'_> {
    /// Starts a step. If it is not likely to be needed, says so and returns false.
    fn begin(&mut self, title: &'static str, need: &Explained) -> bool {
        self.step = need.value.flag();
        if !need.value.likely() {
            self.prologue.absent.push(Note::new(Str::new_static(title), need.reason.clone()));
        }
        need.value.likely()
    }

    /// Makes the rest of the step uncertain, if `value` is.
    fn depends_on(&mut self, value: Estimate) {
        if !value.is_exact() {
            self.step = self.step.or_else(0, value.doubts());
        }
    }

    /// Spells `count` SGPRs from `first`, and counts them as used.
    fn sgprs(&mut self, first: impl Into<Estimate>, count: u32) -> Str {
        let first = first.into();
        self.depends_on(first);
        let needed = if self.step.doubts() == first.doubts() && self.needs.descriptor.value.surely()
        {
            1.into()
        } else {
            self.step
        };
        self.prologue.sgprs = self.prologue.sgprs.max(needed.select(first + u64::from(count), 0));
        Location::sgprs(first.best() as u32, count).spelt()
    }

    /// The first SGPR of an input, in doubt if its place is.
    fn input(&self, source: Source) -> Estimate {
        let placed = self.needs.entry.find(source);
        placed.map_or(Estimate::ZERO, |placed| {
            placed.present.select(u64::from(placed.at.first), u64::from(placed.at.first) + 2)
        })
    }

    /// The wave's offset, for a sentence.
    fn wave_offset_phrase(&self) -> Text {
        let register = Operand::code(format_smolstr!("s{}", self.wave_offset.best()));
        match self.needs.entry.find(Source::ScratchWaveOffset) {
            Some(placed) => text!(
                "this wave's offset in {}",
                register.link(ItemKind::Input.item(placed.name.clone()))
            ),
            None => text!(
                "{}, where this wave's offset would be (scratch is off, so the launch leaves it unset, and nothing uses the result)",
                register
            ),
        }
    }

    fn line(&mut self, text: Str, comment: &'static str, Reason { rule, why }: Reason) {
        let (certainty, comment) = (self.step.flag_certainty(), Str::new_static(comment));
        self.prologue.lines.push(PrologueLine {
            text,
            comment,
            certainty,
            rule,
            why: why.then(self.step.doubt()),
        });
    }

    /// The instruction that `llc` ends up with for setting a register to a constant.
    fn set(&self, register: &str, value: u32) -> Str {
        let signed = value as i32;
        match () {
            () if is_inline(signed) || !self.needs.shrinks => {
                format_smolstr!("s_mov_b32 {register}, {}", immediate(value))
            }
            () if i16::try_from(signed).is_ok() => {
                format_smolstr!("s_movk_i32 {register}, {:#x}", value as u16)
            }
            () if is_inline(value.reverse_bits() as i32) => {
                format_smolstr!("s_brev_b32 {register}, {}", value.reverse_bits() as i32)
            }
            () => format_smolstr!("s_mov_b32 {register}, {value:#x}"),
        }
    }

    /// The first run of `count` SGPRs, aligned to `count`, past those counted and clear of `taken`.
    fn free_sgprs(&self, count: u32, taken: u128) -> Estimate {
        let first = first_free(self.needs.counted_sgprs, count, taken);
        Estimate::new(0, first.into(), Estimate::UNBOUNDED, Doubts::REGISTERS)
    }
}

pub fn first_free(from: u32, count: u32, taken: u128) -> u32 {
    let mut candidates = (from.next_multiple_of(count)..104).step_by(count as usize);
    candidates.find(|first| taken & bits(*first, count) == 0).unwrap_or(104 - count)
}

/// A bit for each of `count` SGPRs from `first`.
pub fn bits(first: u32, count: u32) -> u128 {
    ((1_u128 << count.min(64)) - 1).checked_shl(first).unwrap_or(0)
}

fn is_inline(value: i32) -> bool {
    (-16..=64).contains(&value)
}

fn immediate(value: u32) -> Str {
    if is_inline(value as i32) {
        format_smolstr!("{}", value as i32)
    } else {
        format_smolstr!("{value:#x}")
    }
}
