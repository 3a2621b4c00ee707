//! Sizes and offsets under AMDGPU's data layout, which `llc` uses whatever the module says.

use wavestart_abi::diagnostic::{LIMIT, nearest};
use wavestart_abi::estimate::round_up;
use wavestart_abi::program::{Layout, Shape, space};
use wavestart_abi::{Diagnostic, Span, reason, text};

use super::{Composite, MAX_TYPE_DEPTH, Scalar, Type, Types, too_deep};
use crate::parser::{Parsed, error, unknown};

/// What the ABI asks about a type.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub layout: Layout,
    /// As [`wavestart_abi::program::Parameter::registers`].
    pub registers: [u32; 2],
    pub barriers: u64,
    pub has_fat_pointer: bool,
}

/// How an index moves an address.
#[derive(Clone, Copy)]
pub enum Step {
    Fixed(u64),
    Stride(u64),
}

impl Scalar {
    pub fn layout(self) -> Layout {
        let bytes = u64::from(self.bits().div_ceil(8));
        let align = match self {
            Self::Integer(_) => bytes.next_power_of_two().min(8),
            Self::Float(_) => bytes.next_power_of_two(),
            Self::Pointer(space) => u64::from(space::pointer_bits(space).1 / 8),
        };
        Layout { size: round_up(bytes, align), align }
    }
}

impl Types<'_> {
    /// The type and byte offset of member `index`. Only a struct's offset needs the index, so for
    /// anything else the offset is that of member 1.
    pub fn member(&mut self, ty: Type, index: Option<i64>, span: Span) -> Option<(Type, Step)> {
        let ty = self.resolve(ty);
        let element = match (ty, self.composite(ty)) {
            (Type::Vector(_, element), _) => Type::Scalar(element),
            (_, Some(Composite::Array(_, element))) => *element,
            (_, Some(Composite::Struct { fields, packed })) => {
                let (fields, packed) =
                    (fields.get(..=usize::try_from(index?).ok()?)?.to_vec(), *packed);
                let (mut offset, mut end) = (0, 0_u64);
                for field in &fields {
                    let layout = self.measure(*field, span).ok()?.layout;
                    offset = round_up(end, if packed { 1 } else { layout.align });
                    end = offset.saturating_add(layout.size);
                }
                return Some((*fields.last()?, Step::Fixed(offset)));
            }
            _ => return None,
        };
        Some((element, Step::Stride(self.measure(element, span).ok()?.layout.size)))
    }

    /// As [`wavestart_abi::program::Parameter::members`].
    pub fn members(&mut self, ty: Type, span: Span) -> Vec<(u64, u64, Shape)> {
        // More than user SGPRs can hold.
        const MOST_STEPS: usize = 1024;
        let (mut members, mut pending) = (Vec::new(), vec![(ty, 0_u64, 0)]);
        for _ in 0..MOST_STEPS {
            let Some((ty, offset, index)) = pending.pop() else { break };
            let size = self.measure(ty, span).map_or(0, |measure| measure.layout.size);
            if self.shape(ty) != Shape::Aggregate {
                // Of an 80-bit float's 16 bytes, only those with a value in them are loaded.
                let size = if ty == Type::Scalar(Scalar::Float(80)) { 10 } else { size };
                members.push((offset, size, self.shape(ty)));
                continue;
            }
            let Some((member, step)) = self.member(ty, Some(index), span) else { continue };
            let within = match step {
                Step::Fixed(within) => within,
                Step::Stride(stride) => stride.saturating_mul(index as u64),
            };
            if within < size {
                pending.extend([(ty, offset, index + 1), (member, offset + within, 0)]);
            }
        }
        members
    }

    /// Lays out a type that is used at `span`.
    pub fn measure(&mut self, ty: Type, span: Span) -> Parsed<Measure> {
        let measure = self.measure_nested(ty, span, 0)?;
        if measure.layout.size >= 1 << 61 {
            return Err(Box::new(
                Diagnostic::error(reason!(LIMIT, "The size of this type does not fit in 61 bits."))
                    .at(span),
            ));
        }
        Ok(measure)
    }

    fn measure_nested(&mut self, ty: Type, span: Span, depth: usize) -> Parsed<Measure> {
        let has_fat_pointer = ty.space() == Some(space::FAT_BUFFER);
        let plain = |layout, registers| Measure { layout, registers, barriers: 0, has_fat_pointer };
        let index = match ty {
            _ if depth > MAX_TYPE_DEPTH => return Err(too_deep(span)),
            Type::Scalar(scalar) => {
                return Ok(plain(scalar.layout(), [scalar.bits().div_ceil(32); 2]));
            }
            Type::Vector(count, element) => {
                let size =
                    (u64::from(count) * u64::from(element.bits())).div_ceil(8).next_power_of_two();
                let apart = count.saturating_mul(element.bits().div_ceil(32));
                return Ok(plain(
                    Layout { size, align: size },
                    [apart, if element.bits() == 16 { count.div_ceil(2) } else { apart }],
                ));
            }
            Type::NamedBarrier => {
                return Ok(Measure {
                    barriers: 1,
                    ..plain(Layout { size: 16, align: 16 }, [4; 2])
                });
            }
            Type::Void | Type::Sizeless => {
                return Err(error(span, text!("This type has no size.")));
            }
            Type::Composite(index) => index as usize,
        };
        let (members, count, packed) = match &self.composites[index] {
            (_, Some(measure)) => return Ok(*measure),
            (Composite::Array(count, element), _) => (vec![*element], *count, false),
            (Composite::Struct { fields, packed }, _) => (fields.clone(), 1, *packed),
            (Composite::Named { definition: Some(definition), .. }, _) => {
                (vec![*definition], 1, false)
            }
            (Composite::Named { name, first_use, .. }, _) => {
                return Err(self.undefined(name, *first_use));
            }
        };
        let mut whole = plain(Layout { size: 0, align: 1 }, [0; 2]);
        for member in members {
            let Measure { layout, registers, barriers, has_fat_pointer } =
                self.measure_nested(member, span, depth + 1)?;
            let align = if packed { 1 } else { layout.align };
            let size = round_up(whole.layout.size, align)
                .saturating_add(layout.size.saturating_mul(count));
            whole.layout = Layout { size, align: whole.layout.align.max(align) };
            let times = u32::try_from(count).unwrap_or(u32::MAX);
            whole.registers = [0, 1].map(|way| {
                whole.registers[way].saturating_add(registers[way].saturating_mul(times))
            });
            whole.has_fat_pointer |= has_fat_pointer;
            whole.barriers = whole.barriers.saturating_add(barriers.saturating_mul(count));
        }
        whole.layout.size = round_up(whole.layout.size, whole.layout.align);
        self.composites[index].1 = Some(whole);
        Ok(whole)
    }

    fn undefined(&self, name: &str, span: Span) -> Box<Diagnostic> {
        let defined = self.names.keys().copied().take(1000).filter(|known| self.is_defined(known));
        unknown(
            span,
            "type",
            &format!("%{name}"),
            nearest(name, defined).map(|meant| format!("%{meant}")),
        )
    }
}
