//! Which variables each kernel reaches through calls, and which of them form the shared block.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{is_dynamic, needs_place};
use crate::lower::graph;
use crate::program::{Effect, Function, Program};
use crate::report::Stage;

/// Indices of variables. Functions that add none to a callee's share its set.
type Set = Arc<BTreeSet<usize>>;

#[derive(Default)]
pub struct Plan {
    /// For each kernel that has any, the variables that it reaches through calls.
    pub indirect: BTreeMap<usize, Set>,
    /// The variables of the block that kernels share.
    pub block: BTreeSet<usize>,
}

/// Whether LLVM's call graph lets it lead to any function whose address is taken.
fn may_call_anything(function: &Function) -> bool {
    let Some(body) = &function.body else { return !function.attributes.has("nocallback") };
    let leaves_the_graph = [Effect::Assembly, Effect::Traps, Effect::MayCallBack]
        .into_iter()
        .any(|effect| body.site(effect).is_some());
    leaves_the_graph || body.calls.iter().any(|call| call.callee.is_none() || call.through_alias)
}

fn union(sets: impl Iterator<Item = Set>) -> Set {
    let largest_first =
        |one: Set, other: Set| if one.len() >= other.len() { (one, other) } else { (other, one) };
    let merge = |one, other| {
        let (mut large, small) = largest_first(one, other);
        if !Arc::ptr_eq(&large, &small) && !small.is_subset(&large) {
            Arc::make_mut(&mut large).extend(small.iter());
        }
        large
    };
    sets.reduce(merge).unwrap_or_default()
}

impl Plan {
    pub fn new(program: &Program, order: &[Vec<usize>]) -> Self {
        let is_kernel =
            |function: &usize| program.functions[*function].stage() == Some(Stage::Kernel);
        let own = |function: usize| {
            program.functions[function]
                .body
                .iter()
                .flat_map(|body| &body.variables)
                .map(|(variable, _)| *variable)
        };
        if (0..program.functions.len())
            .all(|function| is_kernel(&function) || own(function).next().is_none())
        {
            return Self::default();
        }

        // A set is dropped after its last caller, so that a long chain can grow one set in place.
        let mut readers = vec![0_usize; program.functions.len()];
        (0..readers.len())
            .flat_map(|caller| graph::calls(program, caller))
            .filter_map(|call| call.callee)
            .for_each(|callee| readers[callee] += 1);
        let mut reached: Vec<(Set, bool)> = vec![Default::default(); program.functions.len()];
        let (mut plan, mut through_pointers, mut blind) =
            (Self::default(), Set::default(), Vec::new());
        for group in order {
            let calls = || group.iter().flat_map(|function| graph::calls(program, *function));
            let calls_blind =
                group.iter().any(|function| may_call_anything(&program.functions[*function]))
                    || calls().any(|call| call.callee.is_some_and(|callee| reached[callee].1));
            let mut take = |callee: usize| {
                readers[callee] -= 1;
                if readers[callee] == 0 {
                    std::mem::take(&mut reached[callee].0)
                } else {
                    reached[callee].0.clone()
                }
            };
            let mine = group
                .iter()
                .filter(|function| !is_kernel(function))
                .flat_map(|function| own(*function));
            let set = union(
                calls()
                    .filter_map(|call| call.callee)
                    .map(&mut take)
                    .chain([Arc::new(mine.collect())]),
            );
            for &function in group {
                if is_kernel(&function) {
                    plan.indirect.insert(function, set.clone());
                    blind.extend(calls_blind.then_some(function));
                } else {
                    if program.functions[function].address_taken {
                        through_pointers =
                            union([std::mem::take(&mut through_pointers), set.clone()].into_iter());
                    }
                    reached[function] = (
                        if readers[function] > 0 { set.clone() } else { Set::default() },
                        calls_blind,
                    );
                }
            }
        }
        for kernel in blind {
            plan.indirect.entry(kernel).and_modify(|set| {
                *set = union([set.clone(), through_pointers.clone()].into_iter())
            });
        }
        plan.choose_block(program);
        plan
    }

    fn choose_block(&mut self, program: &Program) {
        let mut users = vec![0_usize; program.variables.len()];
        self.indirect
            .values()
            .flat_map(|set| set.iter())
            .for_each(|variable| users[*variable] += 1);
        let placed = |index: &usize| needs_place(&program.variables[*index]);
        let shared: Vec<usize> =
            (0..users.len()).filter(|variable| users[*variable] > 1).filter(placed).collect();
        let rank = |index: &&usize| {
            (
                users[**index],
                Reverse(program.variables[**index].layout.size),
                &program.variables[**index].name,
            )
        };
        let Some(root) = shared.iter().max_by_key(rank) else { return };
        // A dynamic variable can decide which kernels share the block, though it is never in it.
        let joins = |variable: &usize| {
            users[*variable] == users[*root] && !is_dynamic(&program.variables[*variable])
        };
        self.block = shared.iter().copied().filter(joins).collect();
        for set in self.indirect.values().filter(|set| !set.contains(root)) {
            set.iter().for_each(|variable| _ = self.block.remove(variable));
        }
    }
}
