//! Turns paths and options into a workspace.

use std::io::{self, Read};
use std::path::Path;

use wavestart::{File, Options, Workspace};

use crate::args::Target;

pub fn workspace(path: &Path, target: &Target) -> Result<Workspace, String> {
    let usage = target.usage_from.as_deref().map(read).transpose()?;
    let joined = |lists: &[String]| (!lists.is_empty()).then(|| lists.join(","));
    let options = Options {
        mtriple: target.mtriple.clone(),
        mcpu: target.mcpu.clone(),
        mattr: joined(&target.mattr),
        code_object_version: target.code_object_version,
        infer_attributes: target.infer_attributes,
        usage: joined(&target.usage),
        usage_from: usage.as_ref().map(|file| file.name.clone()),
        workgroup_size: target.workgroup_size,
        dynamic_lds: target.dynamic_lds,
        defsyms: target.defsym.clone(),
    };
    Ok(Workspace { files: [read(path)?].into_iter().chain(usage).collect(), options })
}

fn read(path: &Path) -> Result<File, String> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("<stdin>".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
    Ok(File { name, bytes })
}
