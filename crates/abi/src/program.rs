//! A module as the ABI sees it: signatures, attributes, and the few facts about bodies that count.

use std::ops::Range;
use std::sync::Arc;

use crate::attribute::Implicit;
use crate::declared::Node;
use crate::report::Stage;
use crate::target::{Request, Said};
use crate::{Doubts, Estimate, Operand, Span, Str, text};

/// LLVM's numbers for the address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const GDS: u32 = 2;
    pub const LDS: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
    pub const FAT_BUFFER: u32 = 7;

    /// Its name in AMDHSA metadata.
    pub fn name(space: u32) -> Option<&'static str> {
        ["generic", "global", "region", "local", "constant", "private"].get(space as usize).copied()
    }

    /// The size and alignment of a pointer into it, in bits.
    pub fn pointer_bits(space: u32) -> (u32, u32) {
        match space {
            2 | 3 | 5 | 6 => (32, 32),
            7 => (160, 256),
            8 => (128, 128),
            9 => (192, 256),
            _ => (64, 64),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    /// The variables in LDS and GDS.
    pub variables: Vec<Variable>,
    /// The triple and code object version that the module states.
    pub target: Request,
    /// Where the module lists `printf` formats, or calls `printf` so that it will.
    pub printf: Option<Span>,
    pub opencl_version: Option<Said<[u64; 2]>>,
    pub pal: Option<Said<PalMetadata>>,
}

/// What a front end supplies for PAL, which the compiler adds to.
#[derive(Clone, Debug, PartialEq)]
pub enum PalMetadata {
    /// The legacy form: dword register numbers and their values.
    Pairs(Vec<(u32, u32)>),
    Document(Node),
}

/// A size in memory and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Str,
    pub span: Span,
    /// Its type's layout.
    pub layout: Layout,
    pub stated_align: Option<u64>,
    pub space: u32,
    /// Whether other modules can name it.
    pub external: bool,
    pub constant: bool,
    /// The fixed address that `!absolute_symbol` gives it.
    pub address: Option<u64>,
    /// How many named barriers it is, if it is any.
    pub barriers: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    Entry(Stage),
    /// An ordinary function.
    Callable,
    /// A function that shaders call or jump to.
    Graphics,
    /// One that is launched or chained to, and that Wavestart does not model.
    Unmodelled(&'static str),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Str,
    /// The name in its definition or declaration.
    pub name_span: Span,
    /// The whole definition.
    pub span: Span,
    pub convention: Convention,
    pub attributes: Attributes,
    /// Where more attributes can be written.
    pub attributes_end: Span,
    /// An entry point's. They are not kept for other functions.
    pub parameters: Vec<Parameter>,
    /// A declaration has none.
    pub body: Option<Body>,
    /// Whether the linker may choose another definition, so that this body proves nothing.
    pub replaceable: bool,
    pub address_taken: bool,
    pub required_workgroup_size: Option<Said<[u32; 3]>>,
    pub workgroup_size_hint: Option<Said<[u32; 3]>>,
    /// Whether its text has an error, so that it gets no report.
    pub broken: bool,
}

impl Function {
    /// A declaration with nothing but its name.
    pub fn new(name: Str, name_span: Span, convention: Convention) -> Self {
        Self {
            name,
            name_span,
            span: name_span,
            convention,
            attributes: Attributes::default(),
            attributes_end: name_span.after(),
            parameters: Vec::new(),
            body: None,
            replaceable: false,
            address_taken: false,
            required_workgroup_size: None,
            workgroup_size_hint: None,
            broken: false,
        }
    }

    pub fn stage(&self) -> Option<Stage> {
        match self.convention {
            Convention::Entry(stage) => Some(stage),
            _ => None,
        }
    }

    /// `@name`, leading to its definition.
    pub fn link(&self) -> Operand {
        symbol('@', &self.name).at(self.name_span)
    }
}

/// A name with its sigil, as code.
pub fn symbol(sigil: char, name: &Str) -> Operand {
    text!(if sigil == '@' { "`@{}`" } else { "`%{}`" }, name.clone()).into()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub key: Str,
    /// Empty if it has none.
    pub value: Str,
    pub span: Span,
}

/// A function's own attributes and the groups that it shares with others. Later ones win.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Vec<Arc<[Attribute]>>);

impl Attributes {
    pub fn of(group: Arc<[Attribute]>) -> Self {
        Self(vec![group])
    }

    pub fn add(&mut self, group: Arc<[Attribute]>) {
        // Most functions have one group.
        self.0.reserve_exact(usize::from(self.0.is_empty()));
        self.0.push(group);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Attribute> {
        self.0.iter().flat_map(|group| group.iter())
    }

    pub fn get(&self, key: &str) -> Option<&Attribute> {
        self.iter().rfind(|attribute| attribute.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

impl Attribute {
    /// The attribute as it is written, and its line.
    pub fn quoted(&self) -> Operand {
        let written = match self.value.as_str() {
            "" => text!("`\"{}\"`", self.key.clone()),
            _ => text!("`\"{}\"=\"{}\"`", self.key.clone(), self.value.clone()),
        };
        text!("{} on {}", Operand::from(written).at(self.span), self.span).into()
    }

    /// Its comma-separated numbers, or `None` if any part is not one.
    pub fn numbers(&self) -> Option<Vec<u32>> {
        let number = |text: &str| match text.trim().as_bytes() {
            [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text.trim()[2..], 16).ok(),
            [b'0', _, ..] => u32::from_str_radix(text.trim(), 8).ok(),
            _ => text.trim().parse().ok(),
        };
        self.value.split(',').map(number).collect()
    }

    pub fn number(&self) -> Option<u32> {
        self.numbers()?.first().copied()
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Option<Str>,
    pub span: Span,
    /// The type as it is written; with `byref`, the type that is passed.
    pub type_name: Str,
    pub layout: Layout,
    pub shape: Shape,
    /// The registers that it takes as a shader's argument, where 16-bit values do not pair up
    /// and where they do.
    pub registers: [u32; 2],
    pub in_register: bool,
    /// With `inreg`, the first scalars and vectors in it: each one's offset, size and shape.
    pub members: Vec<(u64, u64, Shape)>,
    pub by_reference: bool,
    /// Whether it stands for a hidden argument that is preloaded.
    pub hidden: bool,
    pub used: Reach,
    pub opencl: OpenClArgument,
}

impl Parameter {
    pub fn points_into_lds(&self) -> bool {
        !self.by_reference && self.shape == Shape::Pointer { space: space::LDS }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Pointer { space: u32 },
    Vector { count: u32, element_bits: u32 },
    Aggregate,
}

/// What OpenCL's `!kernel_arg_*` metadata says of an argument.
#[derive(Clone, Debug, Default)]
pub struct OpenClArgument {
    pub type_name: Option<Str>,
    pub base_type: Option<Str>,
    pub qualifiers: Option<Str>,
}

/// How sure it is that a piece of a body survives optimisation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It is not in the text.
    #[default]
    Absent,
    /// Nothing uses its result, or no path leads to it.
    Dead,
    /// It is used, but could be folded away.
    Likely,
    /// It has a side effect, on the path that always runs.
    Sure,
}

impl From<Reach> for Estimate {
    fn from(reach: Reach) -> Self {
        match reach {
            Reach::Absent => Estimate::ZERO,
            Reach::Dead | Reach::Likely => {
                Estimate::maybe(reach == Reach::Likely, Doubts::OPTIMISATION)
            }
            Reach::Sure => Estimate::exact(1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub reach: Reach,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// One for each callee and way of calling it, at its surest site.
    pub calls: Vec<Call>,
    /// The calls that were inlined, whose facts are now among these.
    pub inlined: Vec<Call>,
    /// Whether inlining may have dropped some of the calls and variables here, or kept others.
    pub pruned: bool,
    /// Each at its surest site.
    pub effects: Vec<(Effect, Site)>,
    pub hidden_accesses: Vec<HiddenAccess>,
    /// The registers that inline assembly names.
    pub assembly: Vec<(NamedRegisters, Site)>,
    /// The instructions and directives in all of its inline assembly.
    pub assembly_statements: u64,
    pub objects: Vec<StackObject>,
    /// Indices into [`Program::variables`], in the order of their first use.
    pub variables: Vec<(usize, Site)>,
}

impl Body {
    pub fn site(&self, effect: Effect) -> Option<Site> {
        self.effects.iter().find(|(held, _)| *held == effect).map(|(_, site)| *site)
    }

    pub fn note(&mut self, effect: Effect, site: Site) {
        match self.effects.iter_mut().find(|(held, _)| *held == effect) {
            Some((_, held)) if site.reach > held.reach => *held = site,
            Some(_) => {}
            None => self.effects.push((effect, site)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// An index into [`Program::functions`], if the call is direct.
    pub callee: Option<usize>,
    pub site: Site,
    /// Whether it may become a jump.
    pub tail: bool,
    /// Whether it names an alias that stays one.
    pub through_alias: bool,
    /// Whether `alwaysinline` asks that it be inlined.
    pub inlined: bool,
}

/// Something that a body does which the ABI must provide for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads(Implicit),

    /// Asks whether a flat pointer leads into LDS or scratch.
    TestsAperture,
    CastsLdsToFlat,
    CastsPrivateToFlat,
    Traps,
    /// Calls an intrinsic that LLVM thinks might call back into the module.
    MayCallBack,
    FlatAccess,
    GlobalAccess,
    PrivateAccess,
    /// Jumps to a chain function and does not return.
    Chains,
    Kills,
    /// Has inline assembly.
    Assembly,
    /// Has a loop, or something that becomes one.
    Loops,
    TakesFrameAddress,
}

/// A use of the pointer to the hidden arguments.
#[derive(Clone, Debug)]
pub struct HiddenAccess {
    /// `None` where it could be any of them.
    pub bytes: Option<Range<u64>>,
    pub site: Site,
    /// Whether it is a plain load of an integer, at most one step from the pointer.
    pub plain: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedRegisters {
    /// A bit for each.
    pub sgprs: u128,
    /// The highest, plus one.
    pub vgprs: u64,
    pub agprs: u64,
    pub vcc: bool,
    pub flat_scratch: bool,
}

#[derive(Clone, Debug)]
pub struct StackObject {
    pub name: Str,
    pub site: Site,
    pub layout: Layout,
    /// Whether it is allocated as the function runs, not as part of its frame.
    pub dynamic: bool,
    /// Whether lifetime markers let it share space with others.
    pub scoped: bool,
    /// How sure it is that something needs it in memory: a volatile access, or an escaping address.
    pub pinned: Reach,
    /// Its elements as a vector, if it could be one.
    pub elements: Option<u64>,
    /// Whether its uses allow it to live in registers, and in LDS. `None` where that is unclear.
    pub fits_registers: Option<bool>,
    pub fits_lds: Option<bool>,
    /// Whether it is cast to a flat pointer, which prevents both unless inference undoes the cast.
    pub cast: bool,
    pub uses: u32,
}
