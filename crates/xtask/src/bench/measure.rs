//! What a run of a program costs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, which other work on the machine disturbs less than the clock.
    pub ms: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

/// The median of several runs, with the output discarded.
pub fn measure(program: &Path, arguments: &str, input: &Path) -> Result<Cost> {
    const RUNS: std::ops::Range<usize> = 3..21;
    const ENOUGH_MS: f64 = 1000.0;
    let mut costs: Vec<Cost> = Vec::new();
    while costs.len() < RUNS.start
        || (costs.len() < RUNS.end && costs[0].ms * (costs.len() as f64) < ENOUGH_MS)
    {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).arg(input).stdout(Stdio::null()).stderr(Stdio::null());
        let used = command.spawn()?.wait4()?;
        // A difference is a result. Any other failure would time the wrong work.
        let differs = arguments.starts_with("diff") && used.status.code() == Some(1);
        ensure!(used.status.success() || differs, "{command:?} failed");
        let ms = (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3;
        costs.push(Cost { ms, megabytes: used.rusage.maxrss as f64 / 1e6 });
    }
    costs.sort_by(|one, other| one.ms.total_cmp(&other.ms));
    Ok(costs[costs.len() / 2])
}
