//! Lowering: from a [`Program`] to the words that LLVM 22 would state for each entry point.
//!
//! What spans functions is worked out once, here. Each entry point is then lowered on demand.

mod arguments;
mod assumed;
mod bounds;
mod denied;
mod entry;
mod frame;
mod graph;
mod infer;
mod inputs;
mod lds;
mod mesa;
mod metadata;
mod needs;
mod notes;
mod pal;
mod preload;
mod promote;
mod r600;
mod resources;
mod scratch;
mod setup;
mod shader;
mod stale;
mod targets;
mod totals;
mod words;

use std::sync::Arc;

use entry::Depth;
use frame::FrameLayout;
use infer::Inference;
use promote::Promotion;
use targets::Targets;
use totals::Totals;

use crate::program::{Attribute, Body, Program};
use crate::report::Stage;
use crate::stated::StatedKernel;
use crate::target::{Chooser, Chosen, Target};
use crate::usage::Usage;
use crate::{Diagnostic, Rule, Span, Str};

pub(crate) static ARGUMENT_RULES: &[&[&Rule]] =
    &[crate::hidden::RULES, arguments::RULES, metadata::RULES, pal::RULES, crate::declared::RULES];
pub(crate) static RESOURCE_RULES: &[&[&Rule]] = &[
    crate::occupancy::RULES,
    bounds::RULES,
    resources::RULES,
    frame::RULES,
    promote::RULES,
    lds::RULES,
    totals::RULES,
    graph::RULES,
];

/// What is done to the IR besides compiling it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pipeline {
    /// Whether the attributor runs first.
    pub infers: bool,
    /// Where `llc` is told `-O0`, which treats every function as `optnone`.
    pub unoptimised: Option<Span>,
}

pub struct Lowering {
    program: Program,
    targets: Targets,
    /// The functions that get a report.
    entries: Vec<usize>,
    infers: bool,
    /// Whether `llc` runs at `-O0`, which also leaves out passes that `optnone` does not.
    unoptimised: bool,
    usage: Usage,
    inference: Inference,
    lds: lds::Plan,
    pal: pal::Supplied,
    /// The first two entry points of each hardware stage.
    first_of_stage: Vec<(&'static str, usize)>,
    /// For each function that can be called.
    totals: Vec<Option<Box<Totals>>>,
    /// For each function, a number that it shares with those in the same cycle of calls.
    cycle: Vec<usize>,
}

impl Lowering {
    /// `None` when there is no target to lower for; the diagnostics then say why.
    pub fn new(
        mut program: Program,
        chooser: &Chooser,
        Pipeline { infers, unoptimised }: Pipeline,
        usage: Usage,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let targets = Targets::new(&program, chooser, diagnostics)?;
        let inference = Inference::new(&program, |function| targets.target(&program, function));
        for function in 0..program.functions.len() {
            denied::check(
                &program,
                &inference,
                function,
                &targets.target(&program, function),
                diagnostics,
            );
        }
        if let Some(span) = unoptimised {
            let optnone: Arc<[_]> =
                Arc::new([Attribute { key: "optnone".into(), value: Str::default(), span }]);
            program
                .functions
                .iter_mut()
                .for_each(|function| function.attributes.add(optnone.clone()));
        }
        let order = graph::callees_first(&program);
        let mut cycle = vec![0; program.functions.len()];
        for (number, group) in order.iter().enumerate() {
            // A result that rests on a function with an error in it could be wrong.
            let calls = group.iter().flat_map(|function| graph::calls(&program, *function));
            let broken = group
                .iter()
                .copied()
                .chain(calls.filter_map(|call| call.callee))
                .any(|function| program.functions[function].broken);
            for &function in group {
                (cycle[function], program.functions[function].broken) = (number, broken);
            }
        }
        let entries = targets.entries(&program, diagnostics);
        graph::inline(&mut program, &order, targets.is_r600());
        if !infers {
            promote::pin_cast_objects(&mut program);
        }
        let (lds, totals) = (lds::Plan::new(&program, &order), vec![None; program.functions.len()]);
        let mut first_of_stage = Vec::new();
        for (&index, stage) in entries
            .iter()
            .filter_map(|index| Some((index, program.functions[*index].stage()?.hardware_stage())))
        {
            if first_of_stage.iter().filter(|(held, _)| *held == stage).count() < 2 {
                first_of_stage.push((stage, index));
            }
        }
        let pal = pal::Supplied::by(&program);
        let mut lowering = Self {
            program,
            pal,
            first_of_stage,
            targets,
            entries,
            infers,
            unoptimised: unoptimised.is_some(),
            usage,
            inference,
            lds,
            totals,
            cycle,
        };
        order.iter().for_each(|group| lowering.add_totals(group));
        Some(lowering)
    }

    /// How many entry points there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Lowers entry point `number`, which must be below [`Self::count`].
    pub fn state(&self, number: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.lower(number, Depth::Full, diagnostics)
    }

    /// The same, but with only what its row and the checks need.
    pub fn outline(&self, number: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.lower(number, Depth::Outline, diagnostics)
    }

    fn lower(
        &self,
        number: usize,
        depth: Depth,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> StatedKernel {
        static NO_BODY: std::sync::LazyLock<Body> = std::sync::LazyLock::new(Body::default);
        let (index, function) =
            (self.entries[number], &self.program.functions[self.entries[number]]);
        let stage = function.stage().unwrap_or(Stage::Kernel);
        let body = function.body.as_ref().unwrap_or(&NO_BODY);
        let mut kernel = entry::Entry::new(self, index, stage, body).state(depth, diagnostics);
        if kernel.chosen.is_assumed() {
            assumed::doubt_processor(&mut kernel, !body.objects.is_empty());
        }
        kernel
    }

    fn chosen(&self, function: usize) -> &Chosen {
        self.targets.chosen(function)
    }

    fn target(&self, function: usize) -> Target {
        self.targets.target(&self.program, function)
    }

    fn first_two_of_stage(&self, stage: Stage) -> impl Iterator<Item = usize> {
        self.first_of_stage
            .iter()
            .filter(move |(held, _)| *held == stage.hardware_stage())
            .map(|(_, index)| *index)
    }

    fn allows_xnack(&self, target: &Target) -> bool {
        self.targets.allows_xnack(target)
    }

    /// The frame of a function that is called.
    fn frame(&self, index: usize, body: &Body) -> (Promotion, FrameLayout) {
        let (function, target) = (&self.program.functions[index], self.target(index));
        let promotion = promote::promote(
            function,
            &body.objects,
            &target,
            &bounds::Bounds::new(function, &target, 0),
            None,
        );
        let frame = FrameLayout::new(function, body, &promotion.outcomes, &target);
        (promotion, frame)
    }

    fn add_totals(&mut self, group: &[usize]) {
        let mut done: Vec<(usize, Totals)> = Vec::new();
        for &index in group {
            let function = &self.program.functions[index];
            if let Some(body) = function.body.as_ref().filter(|_| function.stage().is_none()) {
                let frame = self.frame(index, body).1;
                done.push((
                    index,
                    Totals::new(&self.program, index, &frame, &self.target(index), |callee| {
                        self.totals[callee].as_deref()
                    }),
                ));
            }
        }
        let mut most = Totals::default();
        done.iter().filter(|_| group.len() > 1).for_each(|(_, totals)| most.share_with(totals));
        for (index, mut totals) in done {
            totals.share_with(&most);
            self.totals[index] = Some(totals.into());
        }
    }
}
