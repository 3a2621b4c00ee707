//! The instructions of the language, by what they can do with a pointer or with control.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Alloca,
    Load,
    Store,
    Atomic,
    Offset,
    Bitcast,
    SpaceCast,
    PointerToInteger,
    /// `select` and `phi`
    Merge,
    Compare,
    Call {
        tail: bool,
    },
    Branch,
    /// `ret` and the like
    Exit,
    /// It only computes its result.
    Pure,
    /// It may do anything with its operands.
    Other,
}

impl Opcode {
    /// Whether its result points into the same object as an operand.
    pub fn derives(self) -> bool {
        matches!(self, Self::Offset | Self::Bitcast | Self::SpaceCast | Self::Merge)
    }
}

macro_rules! opcodes {
    ($($opcode:expr => $($word:literal)+;)+) => {
        pub const OPCODES: &[&str] = &[$($($word),+),+];

        pub fn opcode(word: &str) -> Option<Opcode> {
            match word {
                $($($word)|+ => Some($opcode),)+
                _ => None,
            }
        }
    };
}

opcodes! {
    Opcode::Alloca => "alloca";
    Opcode::Load => "load";
    Opcode::Store => "store";
    Opcode::Atomic => "atomicrmw" "cmpxchg";
    Opcode::Offset => "getelementptr";
    Opcode::Bitcast => "bitcast";
    Opcode::SpaceCast => "addrspacecast";
    Opcode::PointerToInteger => "ptrtoint" "ptrtoaddr";
    Opcode::Merge => "select" "phi";
    Opcode::Compare => "icmp";
    Opcode::Call { tail: false } => "call" "notail" "invoke" "callbr";
    Opcode::Call { tail: true } => "tail" "musttail";
    Opcode::Branch => "br" "switch" "indirectbr";
    Opcode::Exit => "ret" "unreachable" "resume";
    Opcode::Pure => "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor" "fadd" "fsub" "fmul"
        "fdiv" "frem" "fneg" "fcmp" "trunc" "zext" "sext" "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp" "inttoptr"
        "extractelement" "insertelement" "shufflevector" "extractvalue" "insertvalue" "freeze";
    Opcode::Other => "fence" "va_arg" "landingpad" "uselistorder";
}
