//! A shader's arguments in SGPRs and VGPRs, and the inputs of a pixel shader.

use smol_str::format_smolstr;

use super::entry::Entry;
use super::inputs::Requests;
use crate::entry::{Location, SHADER_ARGUMENTS, Source};
use crate::fields::PIXEL_INPUTS;
use crate::fields::rules::PIXEL_SHADER_INPUTS;
use crate::program::{Parameter, Shape, space};
use crate::report::{RegisterFile, Stage};
use crate::target::{Generation, Os};
use crate::{Doubts, Estimate, Explained, Operand, Reason, Str, reason, text};

const PERSPECTIVE: std::ops::Range<usize> = 0..4;
const INTERPOLATED: std::ops::Range<usize> = 0..7;
const POSITION_W: usize = 11;

/// For each of the 16 inputs, whether it is worked out and whether it has VGPRs.
struct PixelInputs {
    enabled: [Estimate; 16],
    allocated: [Estimate; 16],
}

/// Whether the hardware would hang with these inputs.
fn lacks_interpolation(inputs: &[Estimate; 16]) -> Estimate {
    let none_of = |range: std::ops::Range<usize>| {
        inputs[range].iter().fold(Estimate::ZERO, |any, input| any | *input).negated()
    };
    none_of(INTERPOLATED) | none_of(PERSPECTIVE).and(inputs[POSITION_W])
}

/// A buffer fat pointer becomes a resource and an offset.
fn is_passed_as_aggregate(shape: Shape) -> bool {
    match shape {
        Shape::Pointer { space } => space == space::FAT_BUFFER,
        Shape::Vector { element_bits, .. } => {
            element_bits == space::pointer_bits(space::FAT_BUFFER).0
        }
        _ => shape == Shape::Aggregate,
    }
}

fn label(parameter: &Parameter, index: usize) -> Str {
    parameter
        .name
        .as_ref()
        .map_or_else(|| format_smolstr!("argument {index}"), |name| format_smolstr!("%{name}"))
}

impl Entry<'_> {
    fn registers_of(&self, parameter: &Parameter) -> u32 {
        // More than any register file holds, so that sums cannot overflow.
        parameter.registers[usize::from(self.target.since(Generation::Gfx8))].min(2048)
    }

    fn in_vgprs(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.function.parameters.iter().enumerate().filter(|(_, parameter)| !parameter.in_register)
    }

    pub fn add_shader_arguments(&self, requests: &mut Requests) {
        for (index, parameter) in self
            .function
            .parameters
            .iter()
            .enumerate()
            .filter(|(_, parameter)| parameter.in_register)
        {
            let why = reason!(
                SHADER_ARGUMENTS,
                "It is an `inreg` argument of type {}.",
                Operand::code(parameter.type_name.clone()).at(parameter.span)
            );
            requests.registers.add_sgprs(
                Source::ShaderArgument,
                label(parameter, index),
                self.registers_of(parameter),
                why.gives(1),
            );
        }
        requests.dispatched_sgprs = requests.registers.next_sgpr();

        let mut next = Estimate::ZERO;
        let mut place = |requests: &mut Requests, name: Str, count: u32, present: Explained| {
            let at = Location::new(RegisterFile::Vgpr, next.best() as u32, count);
            let value = if next.is_exact() {
                present.value
            } else {
                present.value.or_else(0, next.doubts())
            };
            next = next + present.value.select(u64::from(count), 0);
            if present.value.likely() && count > 0 {
                requests.registers.add_at(
                    Source::ShaderArgument,
                    name,
                    at,
                    Explained { value, ..present },
                );
            }
        };
        let pixel = (self.stage == Stage::Pixel).then(|| self.pixel_inputs(requests));
        if let Some((_, forced)) = &pixel {
            let why = reason!(
                PIXEL_SHADER_INPUTS,
                "The hardware needs one interpolation input, and the shader has none."
            );
            place(requests, Str::new_static("PERSP_SAMPLE (forced)"), 2, why.gives(*forced));
        }
        for (position, (index, parameter)) in self.in_vgprs().enumerate() {
            let ty = Operand::code(parameter.type_name.clone()).at(parameter.span);
            let (name, present) = match pixel.as_ref().and_then(|(own, _)| own.get(position)) {
                Some(allocated) => {
                    let input = PIXEL_INPUTS[position].name;
                    let why = reason!(
                        PIXEL_SHADER_INPUTS,
                        "VGPR argument {}, of type {}, stands for {}.",
                        position,
                        ty,
                        PIXEL_INPUTS[position].enable.link()
                    );
                    (
                        format_smolstr!("{} ({input})", label(parameter, index)),
                        why.gives(*allocated),
                    )
                }
                None => (
                    label(parameter, index),
                    reason!(SHADER_ARGUMENTS, "It is an argument of type {} without `inreg`.", ty)
                        .gives(1),
                ),
            };
            place(requests, name, self.registers_of(parameter), present);
        }
        requests.dispatched_vgprs = next;
    }

    /// Sets the two input registers. Returns which arguments have VGPRs, and whether an input is forced on.
    fn pixel_inputs(&self, requests: &mut Requests) -> ([Estimate; 16], Estimate) {
        let kept = self.function.attributes.get("InitialPSInputAddr");
        let is_kept =
            |bit: usize| kept.and_then(|attribute| attribute.number()).unwrap_or(0) >> bit & 1 != 0;
        let arguments: Vec<_> = self.in_vgprs().take(PIXEL_INPUTS.len()).collect();
        // Each member of an aggregate counts as an input, which shifts all that follow.
        let shifted_from = arguments
            .iter()
            .position(|(_, parameter)| is_passed_as_aggregate(parameter.shape))
            .unwrap_or(usize::MAX);
        let used = |bit: usize| {
            let used =
                arguments.get(bit).map_or(Estimate::ZERO, |(_, parameter)| parameter.used.into());
            if bit >= shifted_from {
                Estimate::maybe(used.likely(), Doubts::OPTIMISATION)
            } else {
                used
            }
        };
        let own: [Estimate; 16] = std::array::from_fn(|bit| used(bit) | is_kept(bit));
        let mut inputs = PixelInputs { enabled: std::array::from_fn(used), allocated: own };
        let forced = lacks_interpolation(&own);
        (inputs.enabled[0], inputs.allocated[0]) = (inputs.enabled[0] | forced, own[0] | forced);
        if self.target.os == Os::Pal {
            // PAL takes the registers as they are, so the first input that has VGPRs is enabled too.
            let mut still_lacking = lacks_interpolation(&inputs.enabled);
            for (enabled, allocated) in inputs.enabled.iter_mut().zip(inputs.allocated) {
                *enabled = *enabled | still_lacking.and(allocated);
                still_lacking = still_lacking.and(allocated.negated());
            }
        }
        for (bit, input) in PIXEL_INPUTS.iter().enumerate() {
            let why = match arguments.get(bit) {
                Some((index, parameter)) => {
                    let name = Operand::code(label(parameter, *index)).at(parameter.span);
                    text!(
                        if used(bit).likely() {
                            "It is {}, which the body uses."
                        } else {
                            "It is {}, which the body does not use."
                        },
                        name
                    )
                }
                None => text!("The shader has no VGPR argument {}.", bit),
            };
            let forced = inputs.enabled[bit].likely() && !used(bit).likely();
            let why = if forced {
                why.then(text!(
                    "It is turned on because the hardware hangs with no interpolation input."
                ))
            } else {
                why
            };
            let keeps = kept
                .filter(|_| is_kept(bit))
                .map(|attribute| text!("{} keeps it.", attribute.quoted()))
                .unwrap_or_default();
            let reason = Reason { rule: PIXEL_SHADER_INPUTS, why };
            requests.fields.push((&input.enable, reason.clone().gives(inputs.enabled[bit])));
            requests.fields.push((&input.address, reason.then(keeps).gives(inputs.allocated[bit])));
        }

        (own, forced)
    }
}
