//! Warns where a body uses an input that its attributes deny.

use super::graph;
use super::infer::Inference;
use super::needs::Inputs;
use crate::attribute::{DENIED_INPUT, Implicit};
use crate::program::{Function, Program};
use crate::report::Stage;
use crate::target::Target;
use crate::{Diagnostic, Edit, Fix, Operand, Str, reason, text};

/// The attribute that must be set as well before a kernel goes without an id.
pub fn twin(implicit: Implicit) -> Option<Implicit> {
    use Implicit::*;
    let pairs =
        [(WorkgroupIdX, ClusterIdX), (WorkgroupIdY, ClusterIdY), (WorkgroupIdZ, ClusterIdZ)];
    pairs
        .into_iter()
        .flat_map(|(group, cluster)| [(group, cluster), (cluster, group)])
        .find(|(id, _)| *id == implicit)
        .map(|(_, twin)| twin)
}

fn goes_without(function: &Function, denied: Inputs, implicit: Implicit) -> bool {
    use Implicit::*;
    let is_kernel = function.stage() == Some(Stage::Kernel);
    let dimension = [WorkItemIdY, WorkItemIdZ].iter().position(|id| *id == implicit);
    let always_zero = dimension
        .zip(function.required_workgroup_size.as_ref())
        .is_some_and(|(dimension, size)| size.value[dimension + 1] == 1);
    let always_given = is_kernel
        && matches!(implicit, WorkItemIdX | WorkgroupIdX | ClusterIdX | LdsKernelId)
        || !is_kernel && implicit == FlatScratch;
    denied.has(implicit)
        && twin(implicit).is_none_or(|twin| !is_kernel || denied.has(twin))
        && !always_zero
        && !always_given
}

pub fn check(
    program: &Program,
    inference: &Inference,
    index: usize,
    target: &Target,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let function = &program.functions[index];
    let denied = Inputs::denied_to(function);
    for implicit in
        inference.read.of(index).iter().filter(|implicit| goes_without(function, denied, *implicit))
    {
        let (chain, Some(need)) = inference.read.trace(program, target, index, implicit) else {
            continue;
        };
        let denial =
            |function: &usize| program.functions[*function].attributes.get(implicit.attribute());
        // One warning serves a chain: the entry point's, or else that of the function that reads.
        let Some(attribute) =
            denial(&index).filter(|_| function.stage().is_some() || chain.len() == 1)
        else {
            continue;
        };
        let mut edits: Vec<Edit> = chain
            .iter()
            .filter_map(denial)
            .map(|attribute| Edit { span: attribute.span, replacement: Str::default() })
            .collect();
        tiny_sort::stable::sort_by_key(&mut edits, |edit| edit.span.start);
        edits.dedup();
        let does = if need.does == "reads it" {
            text!("reads {}", implicit.noun())
        } else {
            text!("needs {}, as it {}", implicit.noun(), need.does)
        };
        let reason = reason!(
            DENIED_INPUT,
            "{} {}, but {} has {}. `llc` believes the attribute and gives no message, so the value is never set up. Remove the attribute.",
            graph::spell(program, &chain),
            does,
            function.link(),
            attribute.quoted()
        );
        let fix = Fix {
            title: text!("Remove {}", Operand::code(format!("\"{}\"", implicit.attribute()))),
            edits,
        };
        let warning = Diagnostic::warning(reason).at(need.span).with_fix(fix);
        diagnostics.push(if function.stage().is_some() {
            warning.about(&function.name)
        } else {
            warning
        });
    }
}
