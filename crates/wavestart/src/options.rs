//! What the user asks for besides the files.

use serde::{Deserialize, Serialize};

/// The command's target options and the page's controls. Whatever is unset comes from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Options {
    pub mtriple: Option<String>,
    pub mcpu: Option<String>,
    /// Features as `llc` takes them: `+wavefrontsize64,-xnack`.
    pub mattr: Option<String>,
    pub code_object_version: Option<u32>,
    pub infer_attributes: bool,
    /// What the user states about each entry point's body: `vgprs=96,sgprs=40`.
    pub usage: Option<String>,
    /// The name of the workspace's file that holds a compiler's assembly for this source.
    pub usage_from: Option<String>,
    /// Work-items per workgroup at launch.
    pub workgroup_size: Option<u32>,
    /// Bytes of LDS that the launch adds.
    pub dynamic_lds: Option<u32>,
    /// Symbols defined before assembly is read, each as `NAME=VALUE`.
    pub defsyms: Vec<String>,
}
