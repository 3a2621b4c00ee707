//! The command line and its help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Explains what an AMD GPU wave starts with, and why.
#[derive(Parser)]
#[command(name = "wavestart", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show each kernel's entry registers, prologue, descriptor, arguments and occupancy
    Explain {
        /// LLVM IR, assembly, a code object or a library; `-` is standard input
        file: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        #[command(flatten)]
        target: Target,
    },
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct Target {
    /// The triple, such as amdgcn-amd-amdhsa or amdgcn--amdpal
    #[arg(long, value_name = "TRIPLE")]
    pub mtriple: Option<String>,
    /// The processor, such as gfx942; it overrides the file's
    #[arg(long, value_name = "PROCESSOR")]
    pub mcpu: Option<String>,
    /// Features as llc takes them, such as +wavefrontsize64,-xnack
    #[arg(long, value_name = "FEATURES", allow_hyphen_values = true)]
    pub mattr: Vec<String>,
    /// The AMDHSA code object version
    #[arg(long, value_name = "N")]
    pub code_object_version: Option<u32>,
    /// First infer the amdgpu-no-* attributes, as clang's optimiser does
    #[arg(long)]
    pub infer_attributes: bool,
    /// What the body uses, such as vgprs=96,sgprs=40
    #[arg(long, value_name = "KEY=N,...")]
    pub usage: Vec<String>,
    /// Take usage from the assembly that a compiler made of this IR
    #[arg(long, value_name = "FILE")]
    pub usage_from: Option<PathBuf>,
    /// Work-items per workgroup at launch
    #[arg(long, value_name = "N")]
    pub workgroup_size: Option<u32>,
    /// Bytes of LDS that the launch adds
    #[arg(long, value_name = "BYTES")]
    pub dynamic_lds: Option<u32>,
    /// Define a symbol before assembly is read
    #[arg(long, value_name = "NAME=VALUE")]
    pub defsym: Vec<String>,
}
