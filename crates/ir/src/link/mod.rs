//! Once the whole module is read, joins names to their definitions and builds the program.

mod entry;
mod named;
mod pending;

pub use pending::Functions;

use wavestart_abi::diagnostic::{nearest, suggestion};
use wavestart_abi::intrinsic::{self, UNKNOWN_INTRINSIC};
use wavestart_abi::program::{
    Attribute, Attributes, Body, Call, Convention, Function, Layout, Program, Reach, Site, Variable,
};
use wavestart_abi::report::Stage;
use wavestart_abi::{Diagnostic, Operand, Span, reason, text};

use crate::Unpacker;
use crate::code::is_number;
use crate::facts::CallKind;
use crate::global::Shared;
use crate::lexer::{Token, unescaped};
use crate::module::Module;
use crate::parser::{Parsed, respell, unknown};
use crate::symbols::Definition;

impl<'a> Module<'a> {
    pub fn link(mut self, unpack: Unpacker) -> (Program, Vec<Diagnostic>) {
        let mut program = Program::default();
        program.target.triple = self.triple.take();
        for variable in std::mem::take(&mut self.variables) {
            program.variables.push(self.variable(variable));
        }
        let Functions { all, groups, signatures, calls, globals } =
            std::mem::take(&mut self.functions);
        program.functions = all;
        for (index, group) in groups {
            match self.groups.get(group.text) {
                Some(attributes) => program.functions[index].attributes.add(attributes.clone()),
                None => self.missing_group(group),
            }
        }
        for (index, signature) in signatures {
            let described = self.describe_entry(&signature, &mut program.functions[index]);
            program.functions[index].broken |= self.reported(described).is_none();
        }
        // The assembler gives a function that has only a number a name.
        let unnamed = program.functions.iter_mut().filter(|function| {
            is_number(
                &self.source
                    [function.name_span.start as usize + 1..function.name_span.end as usize],
            )
        });
        (1..).zip(unnamed).for_each(|(number, function)| {
            function.name = smol_str::format_smolstr!("__unnamed_{number}")
        });
        self.check_symbols(&mut program);
        for (user, symbol, site) in globals {
            self.link_global(&mut program.functions[user], symbol, site);
        }
        for (caller, kind, site) in calls {
            self.link_call(&mut program, caller, kind, site);
        }
        for kernel in self.structors.iter().map(structor_kernel) {
            if program.functions.iter().all(|function| function.name != kernel.name) {
                program.functions.push(kernel);
            }
        }
        if let Err(diagnostic) = self.named_metadata(&mut program, unpack) {
            self.report(*diagnostic);
        }
        (program, self.diagnostics)
    }

    /// The value, or after reporting the error, nothing.
    fn reported<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|diagnostic| self.report(*diagnostic)).ok()
    }

    fn variable(
        &mut self,
        Shared { name, ty, space, external, constant, align, absolute_symbol }: Shared<'a>,
    ) -> Variable {
        let measure = self.types.measure(ty, name.span);
        let measure = self.reported(measure);
        let range = absolute_symbol.and_then(|node| self.reported(self.metadata.tuple(node)));
        let address = range.and_then(|range| match range.values[..] {
            [low, high] if low.number()?.checked_add(1) == high.number() => {
                u64::try_from(low.number()?).ok()
            }
            _ => None,
        });
        if measure.is_none() {
            // Whatever uses it is then broken, as if it were not defined.
            let symbol = self.symbols.mention(name.text, name.span);
            self.symbols.all[symbol].definition = Definition::Faulty;
        }
        let (layout, barriers) = measure.map_or((Layout { size: 0, align: 1 }, 0), |measure| {
            (measure.layout, measure.barriers)
        });
        Variable {
            name: unescaped(name.text),
            span: name.span,
            layout,
            stated_align: align,
            external,
            constant,
            space,
            address,
            barriers,
        }
    }

    /// LLVM takes a group that is not defined as empty, so this is only a warning.
    fn missing_group(&mut self, group: Token<'a>) {
        let meant = nearest(group.text, self.groups.keys().copied().take(1000))
            .map(|meant| format!("#{meant}"));
        let mut diagnostic =
            *unknown(group.span, "attribute group", &format!("#{}", group.text), meant);
        diagnostic.message = diagnostic.message.then(text!("LLVM reads it as empty."));
        self.report(Diagnostic { severity: wavestart_abi::Severity::Warning, ..diagnostic });
    }

    fn check_symbols(&mut self, program: &mut Program) {
        for index in 0..self.symbols.all.len() {
            let symbol = &self.symbols.all[index];
            if let Definition::Function(function) = symbol.definition {
                program.functions[function].address_taken = symbol.address_taken;
            }
            let is_undefined = symbol.definition == Definition::Missing;
            let is_function = matches!(symbol.definition, Definition::Function(_));
            if symbol.intrinsic.is_some()
                || !self.has_room_to_report()
                || !(is_undefined || is_function && symbol.name.starts_with("llvm."))
            {
                continue;
            }
            let (name, span) = (format!("@{}", symbol.name), symbol.first_mention);
            let meant = match symbol.name.strip_prefix("llvm.") {
                Some(stem) => nearest(stem, intrinsic::stems().iter().copied())
                    .map(|meant| format!("@llvm.{meant}")),
                None => {
                    let defined = self
                        .symbols
                        .all
                        .iter()
                        .take(10_000)
                        .filter(|symbol| symbol.definition != Definition::Missing);
                    nearest(symbol.name, defined.map(|symbol| symbol.name))
                        .map(|meant| format!("@{meant}"))
                }
            };
            self.report(if is_undefined {
                *unknown(span, "function or global", &name, meant)
            } else {
                let reason = reason!(UNKNOWN_INTRINSIC, "LLVM 22 has no intrinsic {}, and compiles it as a call to an external function.", Operand::code(name));
                Diagnostic::warning(reason.then(suggestion(meant.as_deref()))).at(span).with_fix(meant.map(|meant| respell(span, meant)))
            });
        }
    }

    /// What a symbol stands for, and whether an alias that stays one is in the way.
    fn definition(&self, mut symbol: usize) -> (Definition, bool) {
        const LONGEST_CHAIN: usize = 64;
        let mut through_alias = false;
        for _ in 0..LONGEST_CHAIN {
            match self.symbols.all[symbol].definition {
                Definition::Alias { target: Some(target), internal } => {
                    (symbol, through_alias) = (target, through_alias || !internal)
                }
                definition => return (definition, through_alias),
            }
        }
        (Definition::Other, true)
    }

    fn link_global(&self, user: &mut Function, symbol: usize, site: Site) {
        match (self.definition(symbol).0, &mut user.body) {
            (Definition::Shared(variable), Some(body)) => body.variables.push((variable, site)),
            (Definition::Missing | Definition::Faulty, _) => user.broken = true,
            _ => {}
        }
    }

    fn link_call(
        &mut self,
        program: &mut Program,
        caller: usize,
        kind: CallKind<'a>,
        mut site: Site,
    ) {
        let (definition, through_alias) =
            kind.callee.map_or((Definition::Other, false), |symbol| self.definition(symbol));
        let callee = if let Definition::Function(index) = definition { Some(index) } else { None };
        let function = callee.map(|index| &program.functions[index]);
        let at_site = |key: &str| {
            kind.attributes.split_whitespace().any(|word| match word.strip_prefix('#') {
                Some(group) => self
                    .groups
                    .get(group)
                    .is_some_and(|group| group.iter().any(|attribute| attribute.key == key)),
                None => word == key,
            })
        };
        let either = |key: &str| {
            at_site(key) || function.is_some_and(|function| function.attributes.has(key))
        };
        if ["readnone", "readonly", "memory"].into_iter().any(either) && either("willreturn") {
            site.reach = site.reach.min(Reach::Likely);
        }
        // `llc` turns calls to an undefined `printf` into writes to a buffer.
        let is_printf = |function: &Function| function.name == "printf" && function.body.is_none();
        if function.is_some_and(is_printf) && !at_site("nobuiltin") {
            program.printf.get_or_insert(site.span);
        }
        let inlined = !through_alias
            && either("alwaysinline")
            && !at_site("noinline")
            && function.is_some_and(|callee| self.agrees_with_callee(site.span, callee.span));
        let caller = &mut program.functions[caller];
        caller.broken |= definition == Definition::Missing;
        if let Some(body) = &mut caller.body {
            body.calls.push(Call { callee, site, tail: kind.tail, through_alias, inlined });
        }
    }
}

/// The kernel that `llc` adds to run a list of constructors or destructors on one work-item.
fn structor_kernel(list: &Token<'_>) -> Function {
    let span: Span = list.span;
    let one_work_item =
        Attribute { key: "amdgpu-flat-work-group-size".into(), value: "1,1".into(), span };
    let call = Call {
        callee: None,
        site: Site { span, reach: Reach::Sure },
        tail: false,
        through_alias: false,
        inlined: false,
    };
    let name =
        if list.text.ends_with("ctors") { "amdgcn.device.init" } else { "amdgcn.device.fini" };
    Function {
        attributes: Attributes::of([one_work_item].into()),
        body: Some(Body { calls: vec![call], ..Body::default() }),
        replaceable: true,
        ..Function::new(name.into(), span, Convention::Entry(Stage::Kernel))
    }
}
