//! Where LDS variables lie, as LLVM's module-wide lowering decides.

mod plan;
mod size;

pub use plan::Plan;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::estimate::round_up;
use crate::program::{Program, Reach, Site, Variable, space, symbol};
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

impl Plan {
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
        tiny_sort::stable::sort_by_key(&mut group, |index| {
            (Reverse(variable(*index).layout.size), &variable(*index).name)
        });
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
