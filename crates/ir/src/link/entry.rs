//! An entry point's parameters and workgroup sizes, from its types and its metadata.

use wavestart_abi::Str;
use wavestart_abi::program::{Function, Layout, OpenClArgument, Parameter};
use wavestart_abi::target::Said;

use super::pending::Signature;
use crate::code::is_number;
use crate::function::DraftParameter;
use crate::lexer::unescaped;
use crate::metadata::Tuple;
use crate::module::Module;
use crate::parser::Parsed;

fn three_numbers(tuple: Tuple<'_>) -> Option<Said<[u32; 3]>> {
    Said::at(<[u32; 3]>::try_from(tuple.numbers()).ok()?, tuple.span)
}

impl<'a> Module<'a> {
    pub(super) fn describe_entry(
        &mut self,
        signature: &Signature<'a>,
        function: &mut Function,
    ) -> Parsed {
        let attached = |kind: &str| {
            let node = signature.attachments.iter().find(|(attached, _)| *attached == kind);
            node.map(|(_, node)| self.metadata.tuple(*node)).transpose()
        };
        function.required_workgroup_size =
            attached("reqd_work_group_size")?.and_then(three_numbers);
        function.workgroup_size_hint = attached("work_group_size_hint")?.and_then(three_numbers);
        let (names, types) = (attached("kernel_arg_name")?, attached("kernel_arg_type")?);
        let (base_types, qualifiers) =
            (attached("kernel_arg_base_type")?, attached("kernel_arg_type_qual")?);
        function.parameters.reserve_exact(signature.parameters.len());
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let listed = |tuple: &Option<Tuple<'a>>| {
                tuple.as_ref()?.values.get(index)?.string().map(unescaped)
            };
            let opencl = OpenClArgument {
                type_name: listed(&types),
                base_type: listed(&base_types),
                qualifiers: listed(&qualifiers),
            };
            function.parameters.push(self.parameter_of(parameter, listed(&names), opencl)?);
        }
        Ok(())
    }

    fn parameter_of(
        &mut self,
        draft: &DraftParameter<'a>,
        name: Option<Str>,
        opencl: OpenClArgument,
    ) -> Parsed<Parameter> {
        let passed = if draft.by_reference {
            draft.ty
        } else {
            self.types.passed_as(draft.ty, draft.span)?
        };
        let measure = self.types.measure(passed, draft.span)?;
        let align = draft.align.filter(|_| draft.by_reference).unwrap_or(measure.layout.align);
        Ok(Parameter {
            name: name.or_else(|| draft.name.filter(|name| !is_number(name)).map(unescaped)),
            span: draft.span,
            type_name: draft.type_name.into(),
            layout: Layout { align, ..measure.layout },
            shape: self.types.shape(draft.ty),
            registers: self.types.measure(draft.declared, draft.span)?.registers,
            in_register: draft.in_register,
            members: if draft.in_register {
                self.types.members(passed, draft.span).into()
            } else {
                Box::default()
            },
            by_reference: draft.by_reference,
            hidden: draft.hidden,
            used: draft.used,
            opencl: (opencl != OpenClArgument::default()).then(|| opencl.into()),
        })
    }
}
