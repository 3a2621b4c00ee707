//! The command line and its help.

use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use wavestart::abi::Item;

/// Explains what an AMD GPU wave starts with, and why.
#[derive(Parser)]
#[command(name = "wavestart", version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  wavestart explain kernel.ll --mcpu gfx942
  wavestart list librocrand.so
  wavestart check kernel.s

Exit status: 0 fine, 1 the input has errors, 2 the call is wrong or a file cannot be read.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour; auto is on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    Explain(Explain),
    List(List),
    Check(Check),
    Diff(Diff),
    Decode(Decode),
    Rule(Rule),
    Link(Link),
}

/// Show each kernel's entry registers, prologue, descriptor, arguments and occupancy
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart explain kernel.ll --mcpu gfx1100 --infer-attributes
  wavestart explain kernel.ll --usage vgprs=96,sgprs=40 --brief
  wavestart explain kernels.hsaco --kernel saxpy --format c > saxpy.h")]
pub struct Explain {
    /// LLVM IR, assembly, a code object or a library; `-` is standard input
    pub file: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    pub format: ExplainFormat,
    /// Only this kernel: its symbol, or its demangled name with or without parameters
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    #[command(flatten)]
    pub detail: Detail,
    #[command(flatten)]
    pub target: Target,
}

/// List a file's kernels, one row each
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart list librocrand.so
  wavestart list librocrand.so | grep hostcall")]
pub struct List {
    /// LLVM IR, assembly, a code object or a library; `-` is standard input
    pub file: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub target: Target,
}

/// Name the mistakes that LLVM lets through, and hold kernels to budgets
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart check kernel.s -I include --defsym WAVES=4
  wavestart check build/*.hsaco --max-scratch 0 --min-occupancy 4 --deny-warnings

A budget that only a bound speaks to is reported as undecided, and does not pass.")]
pub struct Check {
    /// LLVM IR, assembly, code objects or libraries; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Fail past this many bytes of scratch per work-item
    #[arg(long, value_name = "N")]
    pub max_scratch: Option<u64>,
    /// Fail past this many VGPRs, not counting AGPRs
    #[arg(long, value_name = "N")]
    pub max_vgprs: Option<u64>,
    /// Fail below this many waves per SIMD
    #[arg(long, value_name = "N")]
    pub min_occupancy: Option<u64>,
    /// Fail on a warning too
    #[arg(long)]
    pub deny_warnings: bool,
    #[command(flatten)]
    pub target: Target,
}

/// Show what differs between two files or two targets, and fail on a regression
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart diff yesterday.hsaco today.hsaco
  wavestart diff kernel.ll --old mcpu=gfx900 --new mcpu=gfx1201

A regression is fewer waves, more scratch, or a new need for a dynamic stack or hostcall.")]
pub struct Diff {
    #[arg(value_name = "OLD")]
    pub old_file: PathBuf,
    /// Without it, OLD is compared with itself
    #[arg(value_name = "NEW", required_unless_present_any = ["old", "new"])]
    pub new_file: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Only this kernel: its symbol, or its demangled name with or without parameters
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// A target option for OLD alone, such as code-object-version=4
    #[arg(long, value_name = "OPTION=VALUE")]
    pub old: Vec<String>,
    /// A target option for NEW alone
    #[arg(long, value_name = "OPTION=VALUE")]
    pub new: Vec<String>,
    /// Leave out the reasons
    #[arg(long)]
    pub brief: bool,
    #[command(flatten)]
    pub target: Target,
}

/// Name the fields of raw register values or descriptor bytes
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart decode COMPUTE_PGM_RSRC2=0x139d --mcpu gfx900
  wavestart decode rsrc1=0x00af0040 rsrc2=0x84 --mcpu gfx942 --all
  wavestart decode rsrc2=0x891 rsrc2=0x091 --mcpu gfx900

A word that is given twice shows the fields that differ.")]
pub struct Decode {
    /// A word's name and its value, or the 64 bytes of a descriptor in hex
    #[arg(required = true, value_name = "WORD=HEX")]
    pub words: Vec<String>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub detail: Detail,
    #[command(flatten)]
    pub target: Target,
}

/// Explain a rule or check, or list them all
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart rule
  wavestart rule over-budget")]
pub struct Rule {
    /// As reports show it, in brackets
    pub id: Option<String>,
}

/// Print an address that opens the file in the playground
#[derive(Args)]
#[command(after_help = "\
Examples:
  wavestart link kernel.ll --base https://example.org/wavestart/ --mcpu gfx90a
  wavestart link lib.so --base https://example.org/wavestart/ --kernel saxpy --select occupancy

The address holds the source. For a binary it holds one kernel's descriptor and metadata.")]
pub struct Link {
    /// LLVM IR, assembly, a code object or a library; `-` is standard input
    pub file: PathBuf,
    /// Where the playground is hosted
    #[arg(long, value_name = "URL")]
    pub base: String,
    /// The kernel to show
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The item to select, such as field:USER_SGPR_COUNT, prologue:0 or rule:syntax
    #[arg(long, value_name = "ITEM")]
    pub select: Option<Item>,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ExplainFormat {
    /// Each value with its reason
    Text,
    /// The whole report
    Json,
    /// A skeleton to start an assembly kernel from
    Asm,
    /// The kernarg struct, with static assertions
    C,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Detail {
    /// Leave out the reasons
    #[arg(long)]
    pub brief: bool,
    /// Also explain the fields at their usual values, and the metadata
    #[arg(long)]
    pub all: bool,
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
    /// A folder to search for assembly's .include files
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_folders: Vec<PathBuf>,
    /// Define a symbol before assembly is read
    #[arg(long, value_name = "NAME=VALUE")]
    pub defsym: Vec<String>,
}
