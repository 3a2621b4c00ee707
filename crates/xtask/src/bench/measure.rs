//! What a run of a program costs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

/// A program, its arguments and its input.
pub type Run<'a> = (&'a Path, &'a str, &'a Path);

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, which other work on the machine disturbs less than the clock.
    pub ms: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

/// The median of each run. They take turns, so that a change in the machine's pace affects all.
pub fn measure<const N: usize>(runs: [Run<'_>; N]) -> Result<[Cost; N]> {
    const ROUNDS: std::ops::Range<usize> = 5..41;
    const ENOUGH_MS: f64 = 3000.0;
    let mut costs = [const { Vec::new() }; N];
    for round in 0..ROUNDS.end {
        let spent: f64 = costs.iter().flatten().map(|cost: &Cost| cost.ms).sum();
        if round >= ROUNDS.start && spent > ENOUGH_MS {
            break;
        }
        for (costs, run) in costs.iter_mut().zip(runs) {
            costs.push(once(run)?);
        }
    }
    Ok(costs.map(|mut costs| {
        costs.sort_by(|one, other| one.ms.total_cmp(&other.ms));
        costs[costs.len() / 2]
    }))
}

fn once((program, arguments, input): Run<'_>) -> Result<Cost> {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).arg(input).stdout(Stdio::null()).stderr(Stdio::null());
    let used = command.spawn()?.wait4()?;
    // A difference is a result. Any other failure would time the wrong work.
    let differs = arguments.starts_with("diff") && used.status.code() == Some(1);
    ensure!(used.status.success() || differs, "{command:?} failed");
    let ms = (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3;
    Ok(Cost { ms, megabytes: used.rusage.maxrss as f64 / 1e6 })
}
