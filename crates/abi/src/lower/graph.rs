//! The call graph: its order, the calls that `llc` inlines, and chains through it.

use petgraph::graph::DiGraph;

use crate::program::{Body, Call, Program, Reach, Site, space};
use crate::{Operand, rules, text};

rules! {
    /// `llc` inlines a call marked `alwaysinline`, any call to a function that uses GDS, and every
    /// call on R600. Such a callee's body counts as part of its caller, and needs no stack of its
    /// own. Other calls stay calls: the optimiser that inlines them runs before `llc`.
    INLINING = "inlining", "Calls that llc inlines", source "The output of llc 22";
}

/// Groups of functions that call one another, each after all that it calls.
pub fn callees_first(program: &Program) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::with_capacity(program.functions.len(), 0);
    let nodes: Vec<_> = program.functions.iter().map(|_| graph.add_node(())).collect();
    for (caller, node) in nodes.iter().enumerate() {
        for callee in calls(program, caller).iter().filter_map(|call| call.callee) {
            graph.add_edge(*node, nodes[callee], ());
        }
    }
    // Kosaraju's algorithm is the one that petgraph runs without recursion.
    let groups = petgraph::algo::kosaraju_scc(&graph).into_iter();
    groups.map(|group| group.into_iter().map(|node| node.index()).collect()).collect()
}

pub fn calls(program: &Program, caller: usize) -> &[Call] {
    program.functions[caller].body.as_ref().map_or(&[], |body| &body.calls)
}

/// Moves the facts of each inlined callee into its callers.
pub fn inline(program: &mut Program, order: &[Vec<usize>], everything: bool) {
    let mut inlinable = vec![false; program.functions.len()];
    let mut uses_gds = vec![false; program.functions.len()];
    for group in order {
        for &caller in group {
            let Some(mut body) = program.functions[caller].body.take() else { continue };
            let callee_body = |call: &Call| {
                let callee = call.callee.filter(|callee| inlinable[*callee])?;
                program.functions[callee]
                    .body
                    .as_ref()
                    .filter(|_| everything || call.inlined || uses_gds[callee])
            };
            let inlined: Vec<Call> =
                body.calls.extract_if(.., |call| callee_body(call).is_some()).collect();
            if !inlined.is_empty() {
                // An address that was passed to a callee may no longer escape.
                for object in body.objects.iter_mut().filter(|object| object.pinned > Reach::Dead) {
                    (object.pinned, object.fits_registers, object.fits_lds) =
                        (object.pinned.min(Reach::Likely), None, None);
                }
                inlined.iter().for_each(|call| {
                    callee_body(call).into_iter().for_each(|callee| absorb(&mut body, callee, call))
                });
                keep_surest(&mut body.calls, |call| (call.callee, call.site));
                keep_surest(&mut body.variables, |used| *used);
                keep_surest(&mut body.assembly, |named| *named);
                keep_surest(&mut body.hidden_accesses, |access| {
                    (access.site.span.start, access.site)
                });
            }
            uses_gds[caller] = body
                .variables
                .iter()
                .any(|(variable, _)| program.variables[*variable].space == space::GDS);
            program.functions[caller].body = Some(body);
        }
        // A function that calls itself cannot be inlined.
        for &function in group {
            inlinable[function] =
                calls(program, function).iter().all(|call| call.callee != Some(function));
        }
    }
}

fn absorb(caller: &mut Body, callee: &Body, call: &Call) {
    // Nested inlining can double the objects at each level. Dropping some keeps the bounds true.
    const MOST_OBJECTS: usize = 256;
    let within = |site: Site| Site { reach: site.reach.min(call.site.reach), ..site };
    // The inliner leaves out dead code, and whatever constant arguments make dead.
    let sites = callee
        .calls
        .iter()
        .map(|inner| inner.site)
        .chain(callee.variables.iter().map(|(_, site)| *site));
    caller.pruned |= callee.pruned || sites.into_iter().any(|site| site.reach != Reach::Sure);
    caller.calls.extend(
        callee.calls.iter().filter(|inner| inner.site.reach > Reach::Dead).map(|inner| Call {
            site: within(inner.site),
            tail: false,
            ..*inner
        }),
    );
    caller.variables.extend(
        callee
            .variables
            .iter()
            .filter(|(_, site)| site.reach > Reach::Dead)
            .map(|(variable, site)| (*variable, within(*site))),
    );
    caller.assembly.extend(callee.assembly.iter().map(|(named, site)| (*named, within(*site))));
    caller.assembly_statements =
        caller.assembly_statements.saturating_add(callee.assembly_statements);
    caller.inlined.push(*call);
    callee.effects.iter().for_each(|(effect, site)| caller.note(*effect, within(*site)));
    for access in &callee.hidden_accesses {
        caller
            .hidden_accesses
            .push(crate::program::HiddenAccess { site: within(access.site), ..access.clone() });
    }
    for object in callee.objects.iter().take(MOST_OBJECTS.saturating_sub(caller.objects.len())) {
        // A constant argument can fix the size of one that is dynamic.
        let pinned = object
            .pinned
            .min(if object.dynamic { Reach::Likely } else { call.site.reach })
            .min(call.site.reach);
        caller.objects.push(crate::program::StackObject {
            scoped: true,
            inlined: true,
            pinned,
            site: within(object.site),
            ..object.clone()
        });
    }
}

fn keep_surest<T, K: Ord>(items: &mut Vec<T>, parts: impl Fn(&T) -> (K, Site)) {
    tiny_sort::stable::sort_by_key(items, |item| {
        let (key, site) = parts(item);
        (key, std::cmp::Reverse(site.reach))
    });
    items.dedup_by(|later, earlier| parts(later).0 == parts(earlier).0);
}

/// The functions met by following `next` from `start`. A long chain is cut short.
pub fn follow(start: usize, next: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    const LONGEST: usize = 64;
    std::iter::successors(Some(start), |function| next(*function)).take(LONGEST).collect()
}

/// "`@k` → `@f` → `@g`", with the middle of a long chain left out.
pub fn spell(program: &Program, chain: &[usize]) -> Operand {
    let links = |functions: &[usize]| {
        Operand::joined(
            functions.iter().map(|function| program.functions[*function].link()),
            &[" → "; 2],
        )
    };
    match chain.len() {
        0..=6 => links(chain),
        length => text!("{} → … → {}", links(&chain[..3]), links(&chain[length - 2..])).into(),
    }
}
