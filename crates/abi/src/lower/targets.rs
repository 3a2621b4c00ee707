//! The target of each function, and which functions can be reported for theirs.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::UNSUPPORTED;
use crate::program::{Attribute, Convention, Program};
use crate::report::Stage;
use crate::target::{Chooser, Chosen, Features, Precedence, Request, Said, TARGET, Target};
use crate::{Diagnostic, Operand, Severity, reason};

pub struct Targets {
    distinct: Vec<Chosen>,
    /// For each function, an index into `distinct`, unless its target is in error.
    of_function: Vec<Option<u32>>,
    /// XNACK is a setting of the whole code object: the first function that sets it decides.
    xnack: Option<bool>,
    /// What a `RUN:` line tells `llc`, where a function's attributes can overrule that.
    of_run_line: Option<Target>,
}

fn said(attribute: Option<&Attribute>) -> Option<Said> {
    attribute
        .filter(|attribute| !attribute.value.is_empty())
        .and_then(|attribute| Said::at(attribute.value.clone(), attribute.span))
}

/// Why LLVM 22 could not compile for a target.
fn refusal(target: &Target, program: &Program) -> Option<Diagnostic> {
    let (version, name) = (target.code_object_version, target.processor.name);
    let reason = match () {
        () if target.is_hsa() && !(4..=6).contains(&version) => {
            reason!(UNSUPPORTED, "LLVM 22 writes code object versions 4, 5 and 6, not {}.", version)
        }
        () if target.has(Features::GENERIC) && version < 6 => reason!(
            TARGET,
            "{} stands for a family of processors, which needs code object v6, not v{}.",
            name,
            version
        ),
        () => return None,
    };
    Some(
        Diagnostic::error(reason).at(program
            .target
            .code_object_version
            .as_ref()
            .and_then(|said| said.span)),
    )
}

impl Targets {
    pub fn new(
        program: &Program,
        chooser: &Chooser,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (mut distinct, mut known, mut problems) = (Vec::new(), HashMap::new(), Vec::new());
        let mut choose = |request: &Request, is_entry: bool| {
            let mut found = Vec::new();
            let chosen = chooser.choose(request, Precedence::File, &mut found);
            // Notes are about values, and a device library has functions for other processors.
            problems
                .extend(found.into_iter().filter(|it| is_entry || it.severity != Severity::Note));
            let chosen = chosen?;
            match refusal(&chosen.target, program) {
                Some(refusal) => problems.push(refusal),
                None => return Some(distinct.len() as u32).inspect(|_| distinct.push(chosen)),
            }
            None
        };
        // A function that names no processor, as one added by hand to clang's output, takes the first that is named.
        let defined = || program.functions.iter().filter(|function| function.body.is_some());
        let first_named =
            defined().find_map(|function| said(function.attributes.get("target-cpu")));
        let first_named = first_named.filter(|_| chooser.run_line.is_none());
        let mut of_function = Vec::with_capacity(program.functions.len());
        for function in &program.functions {
            let [processor, features] =
                ["target-cpu", "target-features"].map(|key| function.attributes.get(key));
            let key = [processor, features]
                .map(|attribute| attribute.map(|attribute| attribute.span.start));
            let request = || Request {
                processor: said(processor).or(first_named.clone()),
                features: said(features),
                ..program.target.clone()
            };
            of_function.push(if function.body.is_some() {
                let is_entry = function.stage().is_some();
                *known.entry((key, is_entry)).or_insert_with(|| choose(&request(), is_entry))
            } else {
                None
            });
        }
        if defined().next().is_none() {
            choose(&program.target, true);
        }
        // Functions with different attributes still share the triple's problems.
        let mut seen = HashSet::new();
        diagnostics.extend(
            problems
                .into_iter()
                .filter(|problem| seen.insert((problem.span, problem.message.to_string()))),
        );
        let overruled = chooser.run_line.is_some() && chooser.options.processor.is_none();
        let of_run_line = overruled
            .then(|| chooser.choose(&program.target, Precedence::File, &mut Vec::new()))
            .flatten()
            .map(|chosen| chosen.target);
        // Where `llc` mixes processors, a function for one that has no XNACK turns it off.
        let xnack = distinct.iter().find_map(|Chosen { target, .. }| {
            let lacks = of_run_line.is_some() && !target.has(Features::XNACK_SUPPORT);
            if lacks { Some(false) } else { target.xnack() }
        });
        (!distinct.is_empty()).then_some(Self { distinct, of_function, xnack, of_run_line })
    }

    pub fn chosen(&self, function: usize) -> &Chosen {
        &self.distinct[self.of_function[function].unwrap_or(0) as usize]
    }

    pub fn target(&self, program: &Program, function: usize) -> Target {
        let mut target = self.chosen(function).target;
        if target.has_dynamic_vgprs() {
            let block = program.functions[function]
                .attributes
                .get("amdgpu-dynamic-vgpr-block-size")
                .and_then(Attribute::number);
            target.dynamic_vgpr_block = block.filter(|block| matches!(block, 16 | 32)).unwrap_or(0);
        }
        target
    }

    pub fn is_r600(&self) -> bool {
        self.distinct[0].target.is_r600()
    }

    /// The target by which `llc` adds up registers: the module's, even where the function has another.
    pub fn of_module(&self, target: &Target) -> Target {
        self.of_run_line.filter(|module| module.processor != target.processor).unwrap_or(*target)
    }

    pub fn allows_xnack(&self, target: &Target) -> bool {
        let setting = target.xnack().or(self.xnack);
        [*target, self.of_module(target)].iter().all(|either| either.has(Features::XNACK_SUPPORT))
            && setting != Some(false)
    }

    /// The entry points that get a report. For each of the others there is a diagnostic.
    pub fn entries(&self, program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Vec<usize> {
        let mut entries = Vec::new();
        let defined = program
            .functions
            .iter()
            .enumerate()
            .filter(|(index, function)| self.of_function[*index].is_some() && !function.broken);
        for (index, function) in defined {
            let about =
                |diagnostic: Diagnostic| diagnostic.at(function.name_span).about(&function.name);
            match function.convention {
                Convention::Entry(stage)
                    if stage != Stage::Kernel && self.chosen(index).target.is_hsa() =>
                {
                    let reason = reason!(
                        UNSUPPORTED,
                        "{} is a {}, and AMDHSA launches only kernels. Choose AMDPAL or Mesa.",
                        function.link(),
                        stage.label()
                    );
                    diagnostics.push(about(Diagnostic::error(reason)));
                }
                Convention::Entry(_) if function.attributes.has("naked") => {
                    let reason = reason!(
                        UNSUPPORTED,
                        "{} is `naked`, so it gets no report. LLVM 22 does not set up such an entry point: it crashes, or enables inputs and gives them no SGPRs.",
                        function.link()
                    );
                    diagnostics.push(about(Diagnostic::warning(reason)));
                }
                Convention::Entry(_) => {
                    let (own, module) = (
                        self.chosen(index).target.processor,
                        self.of_module(&self.chosen(index).target).processor,
                    );
                    if own != module {
                        let reason = reason!(
                            TARGET,
                            "{} is for {}, but the `RUN:` line compiles the module for {}. `llc` then mixes the two: reserved SGPRs, AGPRs and the ordering bits follow the module. Add `-mcpu={}`.",
                            function.link(),
                            own.name,
                            module.name,
                            own.name
                        );
                        diagnostics.push(about(Diagnostic::warning(reason)));
                    }
                    entries.push(index);
                }
                Convention::Unmodelled(name) => {
                    let reason = reason!(
                        UNSUPPORTED,
                        "{} has the {} convention, which Wavestart does not model, so it gets no report.",
                        function.link(),
                        Operand::code(name)
                    );
                    diagnostics.push(about(Diagnostic::note(reason)));
                }
                Convention::Callable | Convention::Graphics => {}
            }
        }
        entries
    }
}
