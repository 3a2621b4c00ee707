//! Which implicit inputs each function reads, and which LLVM's attributor must leave it.

use super::graph;
use super::needs::{BLIND_CALL, Inputs, Need, needs_of, sanitized};
use crate::attribute::Implicit;
use crate::program::Program;
use crate::target::Target;
use crate::{Text, text};

/// Needs carried from callees to their callers.
pub struct Spread {
    inputs: Vec<Inputs>,
    /// Each caller, with some of its inputs and the callee that they first came from. It is sorted.
    from: Vec<(u32, Inputs, u32)>,
    real: bool,
}

impl Spread {
    /// Each function changes at most once for each input, so this takes linear time.
    fn new(callers: &[Vec<u32>], own: Vec<Inputs>, immune: &[Inputs], real: bool) -> Self {
        let mut inputs: Vec<Inputs> =
            own.into_iter().zip(immune).map(|(own, immune)| own.without(*immune)).collect();
        let mut from = Vec::new();
        let mut pending: std::collections::VecDeque<usize> = (0..callers.len()).collect();
        while let Some(callee) = pending.pop_front() {
            for caller in callers[callee].iter().map(|caller| *caller as usize) {
                let new = inputs[callee].without(inputs[caller]).without(immune[caller]);
                if new != Inputs::default() {
                    inputs[caller] = inputs[caller].with(new);
                    from.push((caller as u32, new, callee as u32));
                    pending.push_back(caller);
                }
            }
        }
        tiny_sort::stable::sort_by_key(&mut from, |(caller, ..)| *caller);
        Self { inputs, from, real }
    }

    pub fn of(&self, function: usize) -> Inputs {
        self.inputs[function]
    }

    /// The calls that lead from a function to the one that needs an input, and its need.
    pub fn trace(
        &self,
        program: &Program,
        target: &Target,
        function: usize,
        implicit: Implicit,
    ) -> (Vec<usize>, Option<Need>) {
        let next = |caller: usize| {
            let first = self.from.partition_point(|(other, ..)| (*other as usize) < caller);
            let mut own =
                self.from[first..].iter().take_while(|(other, ..)| *other as usize == caller);
            own.find(|(_, inputs, _)| inputs.has(implicit)).map(|(.., callee)| *callee as usize)
        };
        let chain = graph::follow(function, next);
        let last = &program.functions[chain[chain.len() - 1]];
        let need = needs_of(last, target)
            .into_iter()
            .find(|need| need.inputs.has(implicit) && (need.real || !self.real));
        (chain, need)
    }

    /// "`@k` → `@log` reads it on line 12", if the function needs the input.
    pub fn cause(
        &self,
        program: &Program,
        target: &Target,
        function: usize,
        implicit: Implicit,
    ) -> Option<Text> {
        let (chain, need) = self
            .of(function)
            .has(implicit)
            .then(|| self.trace(program, target, function, implicit))?;
        Some(match need {
            Some(need) => text!("{} {} ({})", graph::spell(program, &chain), need.does, need.span),
            None => text!("{} → … needs it", graph::spell(program, &chain)),
        })
    }
}

pub struct Inference {
    /// What each function or its callees really read.
    pub read: Spread,
    /// What the attributor cannot deny to each function.
    pub kept: Spread,
    /// The part of that which is beyond doubt, if it is not all of it.
    surely_kept: Option<Spread>,
}

impl Inference {
    pub fn new(program: &Program, target_of: impl Fn(usize) -> Target) -> Self {
        let count = program.functions.len();
        let mut callers = vec![Vec::new(); count];
        let (mut read, mut kept, mut denied) =
            (vec![Inputs::default(); count], vec![Inputs::default(); count], Vec::new());
        let mut surely = kept.clone();
        // The attributor can resolve a pointer only to a function whose address is taken here.
        let resolvable = program.functions.iter().any(|function| function.address_taken);
        for (index, function) in program.functions.iter().enumerate() {
            graph::calls(program, index)
                .iter()
                .filter_map(|call| call.callee)
                .for_each(|callee| callers[callee].push(index as u32));
            for need in needs_of(function, &target_of(index)) {
                kept[index] = kept[index].with(need.inputs);
                if !need.refutable || need.does == BLIND_CALL && !resolvable {
                    surely[index] = surely[index].with(need.inputs);
                }
                read[index] =
                    read[index].with(if need.real { need.inputs } else { Inputs::default() });
            }
            // The attributor learns nothing from an `optnone` function, not even its attributes.
            let believed = if function.attributes.has("optnone") {
                Inputs::default()
            } else {
                Inputs::denied_to(function)
            };
            denied.push(
                believed.without(sanitized(function).map(|need| need.inputs).unwrap_or_default()),
            );
        }
        let none = vec![Inputs::default(); count];
        let surely_kept = (surely != kept).then(|| Spread::new(&callers, surely, &denied, false));
        Self {
            surely_kept,
            read: Spread::new(&callers, read, &none, true),
            kept: Spread::new(&callers, kept, &denied, false),
        }
    }

    /// Whether the attributor might deny an input that it is likely to keep.
    pub fn might_deny(&self, function: usize, implicit: Implicit) -> bool {
        self.surely_kept.as_ref().is_some_and(|surely| !surely.of(function).has(implicit))
    }

    /// What a function's attributes deny once the attributor has run.
    pub fn denied(&self, program: &Program, function: usize) -> Inputs {
        Inputs::ALL
            .without(self.kept.of(function))
            .with(Inputs::denied_to(&program.functions[function]))
    }
}
