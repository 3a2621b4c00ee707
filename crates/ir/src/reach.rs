//! Works out how sure each instruction of a body is to survive optimisation.

use wavestart_abi::program::Reach;

use crate::code::{Code, Instruction, Origin};
use crate::opcode::Opcode;

/// What an instruction does besides giving a result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SideEffect {
    None,
    /// One that an optimiser may still drop, such as a plain store.
    Removable,
    /// A volatile or atomic access, a call, or assembly with `sideeffect`.
    Fixed,
}

/// [`Reach::Sure`] for the blocks that always run, and [`Reach::Dead`] for those that cannot.
fn block_reach(source: &str, code: &Code<'_>) -> Vec<Reach> {
    let mut targets: Vec<Vec<u32>> = vec![Vec::new(); code.blocks as usize];
    // A branch to a block that has only an implied number could lead anywhere.
    let mut unresolved = false;
    for instruction in code.instructions.iter().filter(|instruction| instruction.ends_block) {
        unresolved |= instruction.opcode == Opcode::Branch
            && code.origins_in(instruction).any(|origin| origin == Origin::Missing);
        let blocks = code.origins_in(instruction).filter_map(|origin| {
            if let Origin::Block(block) = origin { Some(block) } else { None }
        });
        // A branch on a constant goes one way.
        let text = &source[instruction.span.start as usize..];
        let taken =
            ["br i1 true,", "br i1 false,"].iter().position(|branch| text.starts_with(branch));
        targets[instruction.block as usize]
            .extend(blocks.skip(taken.unwrap_or(0)).take(taken.map_or(usize::MAX, |_| 1)));
    }

    let mut reach = vec![if unresolved { Reach::Likely } else { Reach::Dead }; targets.len()];
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut reach[block as usize], Reach::Likely) == Reach::Dead {
            pending.extend(&targets[block as usize]);
        }
    }
    // A block always runs if no branch before it jumps past it, loops back or leaves.
    let mut furthest = 0;
    for (block, targets) in (0..).zip(&targets) {
        if reach[block as usize] == Reach::Dead {
            continue;
        }
        if block == furthest {
            reach[block as usize] = Reach::Sure;
        }
        if unresolved || targets.is_empty() || targets.iter().any(|target| *target <= block) {
            break;
        }
        furthest = targets.iter().copied().fold(furthest, u32::max);
    }
    reach
}

/// The reach of each instruction, and of each parameter.
pub fn of_instructions(
    source: &str,
    code: &Code<'_>,
    effects: &[SideEffect],
    parameters: usize,
) -> (Vec<Reach>, Vec<Reach>) {
    let blocks = if code.blocks <= 1 { vec![Reach::Sure] } else { block_reach(source, code) };
    let rooted = |(instruction, effect): (&Instruction, &SideEffect)| match effect {
        SideEffect::None => Reach::Dead,
        SideEffect::Removable => blocks[instruction.block as usize].min(Reach::Likely),
        SideEffect::Fixed => blocks[instruction.block as usize],
    };
    let mut reach: Vec<Reach> = code.instructions.iter().zip(effects).map(rooted).collect();
    let mut used = vec![Reach::Absent; parameters];
    // Most operands come before their user, so a backward pass reaches them in turn.
    let mut passed = Vec::new();
    for index in (0..reach.len()).rev() {
        let mut next = Some(index).filter(|index| reach[*index] > Reach::Dead);
        while let Some(user) = next {
            for origin in code.origins_in(&code.instructions[user]) {
                if let Origin::Instruction(operand) = origin
                    && let Some(unused @ Reach::Dead) = reach.get_mut(operand as usize)
                {
                    *unused = Reach::Likely;
                    passed.extend(Some(operand as usize).filter(|operand| *operand > index));
                }
            }
            next = passed.pop();
        }
    }
    if parameters > 0 {
        for (instruction, reach) in code.instructions.iter().zip(&reach) {
            for origin in code.origins_in(instruction) {
                if let Origin::Parameter(index) = origin {
                    used[index as usize] = used[index as usize].max(*reach);
                }
            }
        }
    }
    (reach, used)
}
