//! The kernarg segment: the kernel's own arguments, then the hidden ones.

use super::entry::Entry;
use crate::attribute::Implicit;
use crate::estimate::round_up;
use crate::hidden::{self, HIDDEN_ARGUMENTS, Hidden, KERNARG_SEGMENT, Listed};
use crate::item::ItemKind;
use crate::program::{Layout, OpenClArgument, Parameter, Shape, space};
use crate::report::{Argument, Stage};
use crate::target::Os;
use crate::{Certainty, Estimate, Explained, Operand, Reason, Str, Text, reason, rules, text};

rules! {
    /// Each argument starts at the next multiple of its type's alignment and takes the type's whole
    /// size, so a vector of three takes the room of four. A `byref` argument is copied in, at the
    /// alignment that it states.
    ///
    /// The metadata calls a pointer a `global_buffer`, or a `dynamic_shared_pointer` if it is into
    /// LDS, and anything else `by_value`. OpenCL's type names make images, samplers, pipes and queues.
    EXPLICIT_ARGUMENTS = "arguments", "A kernel's own arguments", source "AMDGPUUsage, Kernel Argument ABI";
}

/// The grid and workgroup sizes that come first where there is no operating system.
pub const HEADER_BYTES: u64 = 36;
const MESA_HIDDEN_BYTES: u64 = 16;

pub struct Segment {
    pub args: Vec<Argument>,
    /// Where the kernel's own arguments start and end.
    pub explicit: std::ops::Range<u64>,
    pub hidden_start: u64,
    pub hidden_bytes: u64,
    pub size: Explained,
    pub alignment: u64,
}

fn value_kind(parameter: &Parameter) -> &'static str {
    let OpenClArgument { base_type, qualifiers, .. } = parameter.opencl();
    let base_type = base_type.as_deref().unwrap_or_default();
    match parameter.shape {
        _ if qualifiers.as_ref().is_some_and(|qualifiers| qualifiers.contains("pipe")) => "pipe",
        _ if ["image1d", "image2d", "image3d"].iter().any(|image| base_type.starts_with(image))
            && base_type.ends_with("_t") =>
        {
            "image"
        }
        _ if base_type == "sampler_t" => "sampler",
        _ if base_type == "queue_t" => "queue",
        Shape::Pointer { space: space::LDS } => "dynamic_shared_pointer",
        Shape::Pointer { space: space::FAT_BUFFER } if !parameter.by_reference => "by_value",
        Shape::Pointer { .. } => "global_buffer",
        _ => "by_value",
    }
}

fn explicit_argument(parameter: &Parameter, start: u64, previous_end: u64) -> Argument {
    let Layout { size, align } = parameter.layout;
    let offset = round_up(previous_end, align);
    let ty = Operand::code(parameter.type_name.clone()).at(parameter.span);
    let place = match offset - previous_end {
        _ if previous_end == 0 && start == 0 => text!("It comes first."),
        _ if previous_end == 0 => text!("It comes first after the header."),
        0 => text!("It starts where the one before ends."),
        padding => text!(
            "The one before ends at {}, so {} of padding align it.",
            start.saturating_add(previous_end),
            Operand::count(padding, "byte")
        ),
    };
    let passed = if parameter.by_reference { " is copied in, and" } else { "" };
    let space =
        if let Shape::Pointer { space } = parameter.shape { space::name(space) } else { None };
    Argument {
        offset: start.saturating_add(offset),
        size,
        value_kind: Str::new_static(value_kind(parameter)),
        name: parameter.name.clone(),
        type_name: Some(
            parameter.opencl().type_name.clone().unwrap_or_else(|| parameter.type_name.clone()),
        ),
        address_space: space.map(Str::new_static),
        span: Some(parameter.span),
        certainty: Certainty::Exact,
        rule: EXPLICIT_ARGUMENTS,
        why: text!(
            "{}{} takes {} at an alignment of {}. {}",
            ty,
            passed,
            Operand::count(size, "byte"),
            align,
            place
        ),
    }
}

fn unnamed_argument(
    offset: u64,
    size: u64,
    kind: &'static str,
    certainty: Certainty,
    Reason { rule, why }: Reason,
) -> Argument {
    let value_kind = Str::new_static(kind);
    Argument {
        offset,
        size,
        value_kind,
        name: None,
        type_name: None,
        address_space: None,
        span: None,
        certainty,
        rule,
        why,
    }
}

/// The size of a segment whose own arguments end at `explicit.end`.
pub fn segment_size(explicit: &std::ops::Range<u64>, hidden: u64, is_hsa: bool) -> u64 {
    let own = explicit.end - explicit.start;
    round_up(
        if hidden == 0 {
            explicit.end
        } else {
            round_up(own, if is_hsa { 8 } else { 4 }).saturating_add(hidden)
        },
        4,
    )
}

impl Entry<'_> {
    /// The size of the hidden block, and why.
    fn hidden_block(&self, wanted: Explained) -> (u64, Text) {
        let stated = self.function.attributes.get("amdgpu-implicitarg-num-bytes");
        let (bytes, source) =
            match stated.and_then(|attribute| Some((attribute.number()?, attribute))) {
                _ if !wanted.value.likely() => {
                    return (0, text!("There are no hidden arguments. {}", wanted.reason.why));
                }
                _ if self.target.os == Os::Mesa => (MESA_HIDDEN_BYTES, text!("Mesa")),
                Some((bytes, attribute)) => (bytes.into(), text!("{}", attribute.quoted())),
                None => (
                    hidden::block_size(self.target.code_object_version),
                    text!("code object v{}", self.target.code_object_version),
                ),
            };
        (
            bytes,
            text!(
                "The hidden arguments take {} bytes under {}. {}",
                bytes,
                source,
                wanted.reason.why
            ),
        )
    }

    pub fn arguments(&self) -> Segment {
        let start = if self.target.os == Os::None { HEADER_BYTES } else { 0 };
        let own = || {
            self.function
                .parameters
                .iter()
                .filter(|parameter| !parameter.hidden && self.stage == Stage::Kernel)
        };
        let (mut args, mut end) =
            (Vec::with_capacity(self.function.parameters.len() + hidden::HIDDEN.len()), 0);
        if start > 0 && self.stage == Stage::Kernel {
            let why = reason!(
                KERNARG_SEGMENT,
                "With no operating system the segment starts with nine dwords: the workgroup counts, the grid size and the workgroup size, each in X, Y and Z."
            );
            args.push(unnamed_argument(0, start, "hidden_header", Certainty::Exact, why));
        }
        for parameter in own() {
            let argument = explicit_argument(parameter, start, end);
            end = (argument.offset - start).saturating_add(argument.size);
            args.push(argument);
        }
        let explicit = start..start.saturating_add(end);
        let wanted = self.wants(Implicit::HiddenArguments, KERNARG_SEGMENT);
        let (has_hidden, (hidden_bytes, hidden_why)) = (wanted.value, self.hidden_block(wanted));
        let hidden_start = round_up(end, 8);
        if self.target.is_hsa() && hidden_bytes > 0 {
            self.add_hidden(hidden_start, hidden_bytes, &mut args);
        }
        let own_bytes = match args.iter().rfind(|argument| !argument.is_hidden()) {
            Some(last) => text!(
                "The kernel's own arguments end at byte {}.",
                Operand::from(explicit.end).link(ItemKind::Argument.numbered(last.offset))
            ),
            None => text!("The kernel has no arguments of its own."),
        };
        let with = |hidden| segment_size(&explicit, hidden, self.target.is_hsa());
        let size = reason!(KERNARG_SEGMENT, "{} {}", own_bytes, hidden_why)
            .gives(has_hidden.select(with(hidden_bytes), with(0)));
        let strictest = own().map(|parameter| parameter.layout.align).max().unwrap_or(1);
        Segment {
            args,
            explicit,
            hidden_start,
            hidden_bytes,
            size,
            alignment: strictest.max(if hidden_bytes > 0 { 8 } else { 4 }),
        }
    }

    fn add_hidden(&self, start: u64, bytes: u64, args: &mut Vec<Argument>) {
        let version = self.target.code_object_version;
        for (offset, hidden) in Hidden::of_version(version)
            .take_while(|(offset, hidden)| version >= 5 || offset + hidden.size <= bytes)
        {
            let at = start.saturating_add(offset);
            let Explained { value, reason } = self.lists(hidden);
            // Up to v4 `printf` and hostcall share a slot, and an empty slot is listed too.
            let taken = args.last().is_some_and(|last| last.offset == at && last.is_hidden());
            if taken || !value.likely() && (version >= 5 || hidden.listed == Listed::WithPrintf) {
                continue;
            }
            let place =
                text!("It is at byte {} of the hidden block, which starts at {}.", offset, start);
            let (kind, holds) = match value.likely() {
                true => (hidden.kind, text!("The launcher puts {} here.", hidden.holds)),
                false => ("hidden_none", text!("This slot would hold {}.", hidden.holds)),
            };
            let why = reason!(HIDDEN_ARGUMENTS, "{} {}", holds, place)
                .then(reason.why)
                .then(value.doubt());
            args.push(unnamed_argument(at, hidden.size, kind, value.flag_certainty(), why));
        }
    }

    /// Whether the metadata lists a hidden argument.
    fn lists(&self, hidden: &Hidden) -> Explained {
        let says = |value: Estimate, why: Text| Reason { rule: HIDDEN_ARGUMENTS, why }.gives(value);
        match hidden.listed {
            Listed::Always => says(1.into(), Text::default()),
            Listed::Unless(implicit) => self.wants(implicit, HIDDEN_ARGUMENTS),
            Listed::WithPrintf => match self.program().printf {
                Some(span) => says(1.into(), text!("The module uses `printf` ({}).", span)),
                None => says(0.into(), Text::default()),
            },
            Listed::WithDynamicLds => self
                .dynamic_lds()
                .map_or(says(0.into(), Text::default()), |(used, why)| says(used, why)),
            Listed::WithoutApertureRegisters => says(
                (!self.target.has_aperture_registers()).into(),
                text!("{} has no register that holds it.", self.target.processor.name),
            ),
        }
    }
}
