//! A module as the ABI sees it: signatures, attributes, and the few facts about bodies that count.

mod attributes;
mod body;

pub use attributes::*;
pub use body::*;

use crate::declared::Node;
use crate::report::Stage;
use crate::target::{Request, Said};
use crate::{Operand, Span, Str, text};

/// LLVM's numbers for the address spaces.
pub mod space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const GDS: u32 = 2;
    pub const LDS: u32 = 3;
    pub const PRIVATE: u32 = 5;
    pub const FAT_BUFFER: u32 = 7;
    pub const BUFFER_RESOURCE: u32 = 8;
    pub const STRIDED_BUFFER: u32 = 9;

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
    pub members: Box<[(u64, u64, Shape)]>,
    pub by_reference: bool,
    /// Whether it stands for a hidden argument that is preloaded.
    pub hidden: bool,
    pub used: Reach,
    pub opencl: Option<Box<OpenClArgument>>,
}

impl Parameter {
    pub fn opencl(&self) -> &OpenClArgument {
        const UNSAID: &OpenClArgument =
            &OpenClArgument { type_name: None, base_type: None, qualifiers: None };
        self.opencl.as_deref().unwrap_or(UNSAID)
    }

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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpenClArgument {
    pub type_name: Option<Str>,
    pub base_type: Option<Str>,
    pub qualifiers: Option<Str>,
}
