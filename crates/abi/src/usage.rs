//! Usage: the few numbers that only instruction selection and register allocation can give.

use std::collections::HashMap;

use crate::diagnostic::{nearest, suggestion};
use crate::{Operand, Reason, Span, Str, reason, rules};

rules! {
    /// Wavestart is not a code generator. Register counts, the use of VCC and flat scratch, spills,
    /// which arrays stay in memory and the length of the code are a function's usage, and the rules
    /// take it as given.
    ///
    /// The IR gives only bounds. `--usage vgprs=96,sgprs=40` states it for every entry point, with the
    /// keys `vgprs`, `agprs`, `sgprs` (not counting the reserved ones), `vcc`, `flat-scratch`,
    /// `scratch`, `lds` and `code`. `--usage-from k.s` reads what a compiler found from the `.set`
    /// lines and comments of its assembly.
    USAGE = "usage", "Usage", source "AMDGPUUsage, Function Resource Usage";
}

/// One function's usage, with that of its callees counted in. Whatever is unset is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measured {
    pub vgprs: Option<u64>,
    pub agprs: Option<u64>,
    /// Not counting the reserved ones.
    pub sgprs: Option<u64>,
    pub named_barriers: Option<u64>,
    /// Bytes per work-item.
    pub scratch: Option<u64>,
    pub uses_vcc: Option<bool>,
    pub uses_flat_scratch: Option<bool>,
    pub has_dynamic_stack: Option<bool>,
    pub has_recursion: Option<bool>,
    /// In bytes.
    pub code_length: Option<u64>,
    /// Bytes per workgroup.
    pub lds: Option<u64>,
    /// Where a usage file gives it.
    pub span: Option<Span>,
}

/// What is known of usage beyond the IR.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// What the user states of every entry point. It outranks `found`.
    pub stated: Measured,
    /// What a compiler found, by symbol.
    pub found: HashMap<Str, Measured>,
    /// The target id that the compiler named.
    pub found_for: Option<Str>,
}

type Setter = fn(&mut Measured, u64);

/// The keys of `--usage`.
pub const KEYS: [(&str, Setter); 8] = [
    ("vgprs", |usage, value| usage.vgprs = Some(value)),
    ("agprs", |usage, value| usage.agprs = Some(value)),
    ("sgprs", |usage, value| usage.sgprs = Some(value)),
    ("vcc", |usage, value| usage.uses_vcc = Some(value != 0)),
    ("flat-scratch", |usage, value| usage.uses_flat_scratch = Some(value != 0)),
    ("scratch", |usage, value| usage.scratch = Some(value)),
    ("lds", |usage, value| usage.lds = Some(value)),
    ("code", |usage, value| usage.code_length = Some(value)),
];

impl Measured {
    /// Reads a list such as `vgprs=96,sgprs=40`.
    pub fn parse(list: &str) -> Result<Self, Reason> {
        let mut usage = Self::default();
        for setting in list.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let Some((_, set)) =
                KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.trim()))
            else {
                let names = KEYS.map(|(name, _)| name);
                let keys = Operand::list(names.map(Operand::code));
                let unknown = reason!(
                    USAGE,
                    "Usage has no key {}; its keys are {}.",
                    Operand::code(key),
                    keys
                );
                return Err(unknown.then(suggestion(nearest(key, names))));
            };
            let number = value.trim().parse::<u32>().map_err(|_| {
                reason!(
                    USAGE,
                    "{} needs a whole number below 2³², as in `{}=1`.",
                    Operand::code(setting),
                    Str::new(key)
                )
            })?;
            set(&mut usage, number.into());
        }
        Ok(usage)
    }
}
