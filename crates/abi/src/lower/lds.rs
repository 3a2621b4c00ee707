//! Where LDS variables lie, as LLVM's module-wide lowering decides.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::graph;
use crate::estimate::round_up;
use crate::program::{Effect, Function, Program, Reach, Site, Variable, space, symbol};
use crate::report::{Slot, Stage};
use crate::target::{Os, Target};
use crate::{Certainty, Doubts, Estimate, Operand, Text, rules, text};

rules! {
    /// A kernel gets each LDS variable that it, or anything that it can call, mentions, once. A call
    /// that LLVM cannot follow, and even inline assembly or a trap, may lead to any function whose
    /// address is taken. LLVM
    /// first raises each variable's alignment to suit its size, up to 16, then packs them with the
    /// most aligned first. Dynamic LDS, a variable of size 0, starts where the rest end.
    ///
    /// A function must find a variable at the same place from every kernel. So the variable that most
    /// kernels reach through calls, and any that exactly the same kernels reach, form a block at
    /// address 0. The others follow it, and a function that several kernels call looks them up in a table.
    ///
    /// A shader's variables are not packed. They are placed as instruction selection meets them; with
    /// Mesa or no OS, those with external linkage are left to the linker and not counted.
    LDS_LAYOUT = "lds-layout", "LDS layout", source "AMDGPUUsage, LDS Kernel Id, and the output of llc 22";
}

/// Indices of variables. Functions that add none to a callee's share its set.
type Set = Arc<BTreeSet<usize>>;

#[derive(Default)]
pub struct Plan {
    /// For each kernel that has any, the variables that it reaches through calls.
    indirect: BTreeMap<usize, Set>,
    /// The variables of the block that kernels share.
    block: BTreeSet<usize>,
}

pub struct Lds {
    pub slots: Vec<Slot>,
    /// The bytes that are settled before the code is selected.
    pub planned: u64,
    /// The bytes with what instruction selection adds, but without promoted arrays.
    pub fixed: Estimate,
    /// A variable that the launch sizes, and how sure its use is.
    pub dynamic: Option<(usize, Reach)>,
    /// The alignment that such a variable gives to the end of the fixed part.
    pub dynamic_align: Estimate,
    pub barriers: u64,
}

fn is_dynamic(variable: &Variable) -> bool {
    variable.layout.size == 0
}

/// Whether it is one that LLVM finds a place for.
fn needs_place(variable: &Variable) -> bool {
    variable.space == space::LDS && variable.barriers == 0 && variable.address.is_none()
}

fn alignment(variable: &Variable) -> u64 {
    let for_size = variable.layout.size.clamp(1, 16).next_power_of_two();
    variable.stated_align.unwrap_or(variable.layout.align).max(for_size)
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

    pub fn lay_out(&self, program: &Program, entry: usize, target: &Target) -> Lds {
        let function = &program.functions[entry];
        let direct: &[(usize, Site)] = function.body.as_ref().map_or(&[], |body| &body.variables);
        let indirect = self.indirect.get(&entry).cloned().unwrap_or_default();
        let sites: BTreeMap<usize, Site> = direct.iter().copied().collect();
        let all: BTreeSet<usize> = sites.keys().chain(indirect.iter()).copied().collect();
        let variable = |index: &usize| &program.variables[*index];
        let stated = function
            .attributes
            .get("amdgpu-lds-size")
            .and_then(|attribute| attribute.number())
            .unwrap_or(0);
        let barriers =
            all.iter().fold(0_u64, |sum, index| sum.saturating_add(variable(index).barriers));
        let mut lds = Lds {
            slots: Vec::new(),
            planned: 0,
            fixed: Estimate::ZERO,
            dynamic: None,
            dynamic_align: 1.into(),
            barriers,
        };
        let user = |index: usize| match sites.get(&index) {
            Some(site) => text!("{} uses it ({}).", function.link(), site.span),
            None => text!("A function that {} can call uses it.", function.link()),
        };

        let is_kernel = function.stage() == Some(Stage::Kernel);
        if is_kernel {
            let has_block = indirect.iter().any(|index| self.block.contains(index));
            let packs = |variable: &Variable| {
                needs_place(variable) && !variable.constant && !is_dynamic(variable)
            };
            let in_block = |index: &usize| has_block && self.block.contains(index);
            let own = all.iter().filter(|index| packs(variable(index)) && !in_block(index));
            for group in
                [self.block.iter().filter(|_| has_block).copied().collect(), own.copied().collect()]
            {
                lds.add_packed(program, group, &user);
            }
        }
        lds.planned = if lds.planned == 0 { stated.into() } else { lds.planned };
        lds.fixed = lds.planned.into();
        // Without optimisation, even a branch that is never taken is compiled.
        let least = if function.attributes.has("optnone") { Reach::Likely } else { Reach::Dead };
        // With Mesa or no OS, the linker places an external variable that is still unplaced.
        let is_linked = |variable: &Variable| {
            variable.external && matches!(target.os, Os::Mesa | Os::None) && !target.is_r600()
        };
        let is_left = |variable: &Variable| {
            needs_place(variable)
                && !is_dynamic(variable)
                && (!is_kernel || variable.constant)
                && !is_linked(variable)
        };
        lds.add_in_order(
            program,
            direct.iter().filter(|(index, _)| is_left(variable(index))).copied().collect(),
            &user,
        );
        for index in all
            .iter()
            .filter(|index| variable(index).barriers == 0 && variable(index).space == space::LDS)
        {
            if let Some(address) = variable(index).address {
                lds.add_slot(
                    variable(index),
                    address,
                    Certainty::Exact,
                    text!("`!absolute_symbol` fixes its address.").then(user(*index)),
                );
            } else if is_dynamic(variable(index)) {
                lds.add_dynamic(
                    program,
                    *index,
                    if indirect.contains(index) {
                        Reach::Sure
                    } else {
                        sites[index].reach.max(least)
                    },
                    indirect.contains(index) || !is_linked(variable(index)),
                );
            }
        }
        let pruned =
            function.body.as_ref().is_some_and(|body| body.pruned) && !program.variables.is_empty();
        // The address sanitizer may move the variables to global memory.
        if pruned || function.attributes.has("sanitize_address") && !all.is_empty() {
            let doubts = if pruned { Doubts::INLINING } else { Doubts::OPTIMISATION };
            lds.fixed = lds.fixed.or_else(0, doubts).or_more(doubts);
            lds.slots.iter_mut().for_each(|slot| slot.certainty = Certainty::Assumed);
        }
        lds
    }
}

impl Lds {
    fn add_slot(&mut self, variable: &Variable, offset: u64, certainty: Certainty, why: Text) {
        let (name, size, span) = (variable.name.clone(), variable.layout.size, Some(variable.span));
        self.slots.push(Slot { name, offset, size, span, certainty, rule: LDS_LAYOUT, why });
    }

    /// Takes next whichever variable needs the least padding: the most aligned, then the largest.
    fn add_packed(
        &mut self,
        program: &Program,
        mut group: Vec<usize>,
        user: &dyn Fn(usize) -> Text,
    ) {
        let variable = |index: usize| &program.variables[index];
        group.sort_by_key(|index| (Reverse(variable(*index).layout.size), &variable(*index).name));
        let mut by_alignment: BTreeMap<Reverse<u64>, VecDeque<usize>> = BTreeMap::new();
        group.iter().for_each(|index| {
            by_alignment.entry(Reverse(alignment(variable(*index)))).or_default().push_back(*index)
        });
        let Some(Reverse(strictest)) = by_alignment.keys().next().copied() else { return };
        let (start, mut end) = (round_up(self.planned, strictest), 0);
        while let Some((Reverse(align), queue)) = by_alignment
            .iter_mut()
            .filter(|(_, queue)| !queue.is_empty())
            .min_by_key(|(align, _)| round_up(end, align.0))
        {
            let (index, offset) = (queue.pop_front().unwrap_or_default(), round_up(end, *align));
            let why = text!(
                "It takes {} at an alignment of {}.",
                Operand::count(variable(index).layout.size, "byte"),
                *align
            );
            self.add_slot(
                variable(index),
                start.saturating_add(offset),
                Certainty::Exact,
                why.then(user(index)),
            );
            end = offset.saturating_add(variable(index).layout.size);
        }
        // The group becomes a struct, whose size follows its members' types and not their alignment here.
        let natural = group.iter().map(|index| variable(*index).layout.align).max().unwrap_or(1);
        self.planned = start.saturating_add(round_up(end, natural));
    }

    fn add_in_order(
        &mut self,
        program: &Program,
        used: Vec<(usize, Site)>,
        user: &dyn Fn(usize) -> Text,
    ) {
        let (mut low, mut best, mut high) = (self.planned, self.planned, self.planned);
        // Selection meets the uses of a block from its end.
        for (index, site) in used.iter().rev() {
            let variable = &program.variables[*index];
            let (size, align) = (variable.layout.size, alignment(variable));
            low = low.saturating_add(if site.reach == Reach::Sure { size } else { 0 });
            high = high.saturating_add(size).saturating_add(if used.len() == 1 {
                round_up(high, align) - high
            } else {
                align - 1
            });
            if site.reach > Reach::Dead {
                let certainty = if used.len() == 1 && site.reach == Reach::Sure {
                    Certainty::Exact
                } else {
                    Certainty::Assumed
                };
                let why = text!(
                    "It is not packed with others, but placed when instruction selection meets it."
                );
                self.add_slot(variable, round_up(best, align), certainty, why.then(user(*index)));
                best = round_up(best, align).saturating_add(size);
            }
        }
        self.fixed = Estimate::new(low, best, high, Doubts::OPTIMISATION);
    }

    fn add_dynamic(&mut self, program: &Program, index: usize, reach: Reach, aligns: bool) {
        let variable = &program.variables[index];
        self.dynamic_align = self
            .dynamic_align
            .max(Estimate::from(reach).and(aligns).select(alignment(variable), 1));
        self.dynamic =
            self.dynamic.into_iter().chain([(index, reach)]).max_by_key(|(_, reach)| *reach);
    }

    /// Places the dynamic variable, once the end of the fixed part is known.
    pub fn close(&mut self, program: &Program, end: Estimate) {
        if let Some((index, _)) = self.dynamic.filter(|(_, reach)| *reach > Reach::Dead) {
            let why = text!(
                "The launch gives its size. It starts at the end of the fixed LDS, aligned to {}.",
                self.dynamic_align.best()
            );
            self.add_slot(&program.variables[index], end.best(), end.flag_certainty(), why);
        }
    }

    /// "`@a` (400) and `@b` (16)", naming only the first few.
    pub fn summary(&self) -> Operand {
        const NAMED: usize = 4;
        let named = self.slots.iter().filter(|slot| slot.size > 0).take(NAMED);
        let link = |slot: &Slot| {
            text!(
                "{} ({})",
                symbol('@', &slot.name).link(crate::item::ItemKind::Lds.item(slot.name.clone())),
                slot.size
            )
        };
        let more =
            (self.slots.len() > NAMED + 1).then(|| text!("{} more", self.slots.len() - NAMED));
        Operand::list(named.map(link).chain(more))
    }
}
