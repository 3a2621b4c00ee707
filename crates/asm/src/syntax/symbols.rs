//! The symbol table, and the evaluation of expressions that had to wait for it.
//!
//! A symbol is a node of the expression graph. Setting it again makes a new node, so earlier uses
//! keep the old value, and a use before any definition takes the first, as in the assembler.

use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use wavestart_abi::diagnostic::{LIMIT, SYNTAX, UNKNOWN_NAME, nearest};
use wavestart_abi::fields::INST_PREF_SIZE;
use wavestart_abi::target::Target;
use wavestart_abi::{Operand, Span, Str, reason};

use super::expression::Function;
use super::value::Operator;
use super::{Expression, Parsed, Value, fail};
use crate::limits;

#[derive(Clone, Debug)]
enum Node {
    Undefined(Str),
    Known(Value),
    /// An address, and which of the reader's labels it is.
    Label(Value, u32),
    Alias(u32),
    Operation(Operator, [Expression; 2]),
    Call(Function, [Expression; 3]),
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Undefined(u32),
    Cycle,
    DivisionByZero,
    TooLong,
}

pub struct Symbols {
    target: Option<Target>,
    names: FxHashMap<Str, Expression>,
    nodes: Vec<Node>,
    /// How often each numbered label, such as `1:`, has been defined.
    numbered: FxHashMap<Str, u32>,
    /// Nodes found to have no value. A later definition may mend them, so each one clears this.
    faults: FxHashMap<u32, Fault>,
    /// What the register counters are known to have reached, which saves looking them up.
    counted: [i64; 3],
    /// Whether any expression asks the linker for a value.
    pub has_relocations: bool,
    steps: usize,
    /// Each suggestion searches every name, so only the first few faults get one.
    suggestions_left: usize,
    /// The value of `.`.
    pub here: Value,
}

impl Symbols {
    /// Without a target, the functions that depend on one give no known value.
    pub fn new(target: Option<Target>) -> Self {
        Self {
            target,
            names: FxHashMap::default(),
            nodes: Vec::new(),
            numbered: FxHashMap::default(),
            faults: FxHashMap::default(),
            counted: [-1; 3],
            steps: 0,
            suggestions_left: 10,
            has_relocations: false,
            here: Value::ANY,
        }
    }

    pub(super) fn terms(&self) -> usize {
        self.nodes.len()
    }

    /// Keeps the symbols that count the SGPRs, VGPRs and AGPRs used so far at or above these.
    pub fn count_registers(&mut self, used: [i64; 3]) {
        let names = match self.target {
            Some(target) if target.is_hsa() => {
                [".amdgcn.next_free_sgpr", ".amdgcn.next_free_vgpr", ""]
            }
            _ => [".kernel.sgpr_count", ".kernel.vgpr_count", ".kernel.agpr_count"],
        };
        for file in 0..names.len() {
            if used[file] > self.counted[file] {
                let held = self.get(names[file]).and_then(|held| self.try_value(held)?.known());
                self.counted[file] = held.unwrap_or(0).max(used[file]);
                self.names.insert(names[file].into(), Expression::Number(self.counted[file]));
            }
        }
    }

    fn add(&mut self, node: Node) -> Expression {
        self.nodes.push(node);
        Expression::Node(self.nodes.len() as u32 - 1)
    }

    pub(super) fn constant(&mut self, value: Value) -> Expression {
        self.add(Node::Known(value))
    }

    pub(super) fn function(
        &mut self,
        function: Function,
        arguments: [Expression; 3],
    ) -> Expression {
        self.add(Node::Call(function, arguments))
    }

    pub(super) fn combine(
        &mut self,
        left: Expression,
        operator: Operator,
        right: Expression,
    ) -> Expression {
        if let (Expression::Number(left), Expression::Number(right)) = (left, right)
            && let Some(value) = Value::exact(left).apply(operator, Value::exact(right))
        {
            return Expression::Number(value.low);
        }
        self.add(Node::Operation(operator, [left, right]))
    }

    pub(super) fn reference(&mut self, name: &str) -> Expression {
        self.get(name).unwrap_or_else(|| {
            let name = Str::from(name);
            let undefined = self.add(Node::Undefined(name.clone()));
            self.names.insert(name, undefined);
            undefined
        })
    }

    pub fn get(&self, name: &str) -> Option<Expression> {
        self.names.get(name).copied()
    }

    fn node(&self, expression: Expression) -> Option<&Node> {
        match expression {
            Expression::Number(_) => None,
            Expression::Node(index) => Some(&self.nodes[index as usize]),
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.get(name).is_some_and(|found| !matches!(self.node(found), Some(Node::Undefined(_))))
    }

    /// Which label the expression is, if it is just that.
    pub fn label(&self, expression: Expression) -> Option<u32> {
        let node = match self.node(expression)? {
            Node::Alias(other) => &self.nodes[*other as usize],
            node => node,
        };
        if let Node::Label(_, label) = node { Some(*label) } else { None }
    }

    pub fn set(&mut self, name: &str, value: Expression) {
        self.counted = [-1; 3];
        let Some(slot) = self.names.get_mut(name) else {
            self.names.insert(name.into(), value);
            return;
        };
        if let Expression::Node(old) = std::mem::replace(slot, value)
            && let node @ Node::Undefined(_) = &mut self.nodes[old as usize]
        {
            *node = match value {
                Expression::Number(number) => Node::Known(Value::exact(number)),
                Expression::Node(index) => Node::Alias(index),
            };
            self.faults = FxHashMap::default();
        }
    }

    /// Defines `name` as the current address. It is false if the name is taken.
    pub fn set_label(&mut self, name: &str, label: u32) -> bool {
        let unique;
        let name = if name.starts_with(|first: char| first.is_ascii_digit()) {
            let count = self.numbered.entry(name.into()).or_default();
            *count += 1;
            unique = format_smolstr!("{name}:{count}");
            &unique
        } else {
            name
        };
        let free = !self.is_defined(name);
        if free {
            let node = self.add(Node::Label(self.here, label));
            self.set(name, node);
        }
        free
    }

    pub(super) fn numbered_label(&mut self, digits: &str, forward: bool) -> Expression {
        let count = self.numbered.get(digits).copied().unwrap_or(0) + u32::from(forward);
        self.reference(&format_smolstr!("{digits}:{count}"))
    }

    /// The value, or an error at `span` that says what is missing.
    pub fn value(&mut self, expression: Expression, span: Span) -> Parsed<Value> {
        let why = match self.evaluate(expression) {
            Ok(value) => return Ok(value),
            Err(Fault::Cycle) => reason!(SYNTAX, "This value is defined in terms of itself."),
            Err(Fault::DivisionByZero) => reason!(SYNTAX, "This divides by zero."),
            Err(Fault::TooLong) => reason!(
                LIMIT,
                "Working out symbols takes more than {} steps.",
                limits::EVALUATION_STEPS
            ),
            Err(Fault::Undefined(node)) => {
                self.suggestions_left = self.suggestions_left.saturating_sub(1);
                let name = match &self.nodes[node as usize] {
                    Node::Undefined(name) => name.as_str(),
                    _ => "",
                };
                let defined = self
                    .names
                    .keys()
                    .take_while(|_| self.suggestions_left > 0)
                    .filter(|other| self.is_defined(other));
                let advice = match nearest(name, defined.map(Str::as_str)) {
                    Some(other) => wavestart_abi::text!("Is {} meant?", Operand::code(other)),
                    None => wavestart_abi::text!("Set it first, or give it with `--defsym`."),
                };
                reason!(UNKNOWN_NAME, "{} has no value here. {}", Operand::code(name), advice)
            }
        };
        fail(why, span)
    }

    pub fn try_value(&mut self, expression: Expression) -> Option<Value> {
        self.evaluate(expression).ok()
    }

    fn settled(&self, expression: Expression) -> Result<Value, u32> {
        match expression {
            Expression::Number(number) => Ok(Value::exact(number)),
            Expression::Node(index) => match self.nodes[index as usize] {
                Node::Known(value) | Node::Label(value, _) => Ok(value),
                Node::Alias(other) if let Node::Label(value, _) = self.nodes[other as usize] => {
                    Ok(value)
                }
                _ => Err(index),
            },
        }
    }

    /// Keeps its own stack, since a call chain makes a chain of symbols as long as itself.
    fn evaluate(&mut self, expression: Expression) -> Result<Value, Fault> {
        let mut path = match self.settled(expression) {
            Ok(value) => return Ok(value),
            Err(root) => vec![root],
        };
        while let Some(&index) = path.last() {
            self.steps += 1;
            let fault = match self.faults.get(&index) {
                _ if self.steps > limits::EVALUATION_STEPS => return Err(Fault::TooLong),
                Some(fault) => *fault,
                // A path longer than the graph has gone round a cycle.
                None if path.len() > self.nodes.len() => Fault::Cycle,
                None => match self.step(index) {
                    Ok(Ok(value)) => {
                        self.nodes[index as usize] = Node::Known(value);
                        path.pop();
                        continue;
                    }
                    Err(needed) => {
                        path.push(needed);
                        continue;
                    }
                    Ok(Err(fault)) => fault,
                },
            };
            self.faults.extend(path.into_iter().map(|index| (index, fault)));
            return Err(fault);
        }
        self.settled(expression).map_err(Fault::Undefined)
    }

    /// The node's value, or as the outer error a node that must be worked out first.
    fn step(&self, index: u32) -> Result<Result<Value, Fault>, u32> {
        Ok(match self.nodes[index as usize] {
            Node::Undefined(_) => Err(Fault::Undefined(index)),
            Node::Known(value) | Node::Label(value, _) => Ok(value),
            Node::Alias(other) => Ok(self.settled(Expression::Node(other))?),
            Node::Operation(operator, [left, right]) => self
                .settled(left)?
                .apply(operator, self.settled(right)?)
                .ok_or(Fault::DivisionByZero),
            Node::Call(function, [a, b, c]) => {
                Ok(self.apply(function, [self.settled(a)?, self.settled(b)?, self.settled(c)?]))
            }
        })
    }

    fn apply(&self, function: Function, [a, b, c]: [Value; 3]) -> Value {
        let Some(target) = self.target else { return Value::ANY };
        let work_out = |[a, b, c]: [i64; 3]| match function {
            Function::ExtraSgprs => target.reserved_sgprs(a != 0, b != 0, c != 0),
            Function::TotalVgprs => target.total_vgprs(a as u64, b as u64),
            Function::PrefetchSize => {
                (a.max(0) as u64).div_ceil(Target::PREFETCH_LINE).min(INST_PREF_SIZE.max(&target))
            }
        } as i64;
        // Each of them rises with its arguments.
        Value::between(work_out([a.low, b.low, c.low]), work_out([a.high, b.high, c.high]))
    }
}
