//! The address that opens a module in Compiler Explorer.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use wavestart_abi::report::{InputKind, Origin, TargetReport};

use crate::escape::quoted;

/// The address that runs `llc` on `source` for `target`, with directives and comments shown.
/// Only LLVM IR has one.
pub fn compiler_explorer(source: &str, input: InputKind, target: &TargetReport) -> Option<String> {
    if input != InputKind::Ir {
        return None;
    }
    let mut source = source.to_owned();
    let features = target.features.join(",");
    let mut flags = format!("-mtriple={} -mcpu={}", target.triple, target.processor);
    if !features.is_empty() {
        flags += &format!(" -mattr={features}");
    }
    // Wavestart's options override the module, and in llc the module overrides the flags.
    if target.processor_from == Origin::Options {
        source = with_value(&source, "\"target-cpu\"=\"", '"', &target.processor);
        source = with_value(&source, "\"target-features\"=\"", '"', &features);
    }
    if let Some(version) = target.code_object_version {
        flags += &format!(" -amdhsa-code-object-version={version}");
        source = with_value(
            &source,
            "\"amdhsa_code_object_version\", i32 ",
            '}',
            &format!("{version}00"),
        );
    }
    if target.inferred {
        source += "\n; Wavestart inferred attributes, and llc does not. To match it, first run\n\
                   ; this module through opt -passes=amdgpu-attributor.\n";
    }
    let filters = r#"{"directives":false,"commentOnly":false,"labels":false}"#;
    let compiler =
        format!(r#"{{"id":"llctrunk","options":{},"filters":{filters}}}"#, quoted(&flags));
    let state = format!(
        r#"{{"sessions":[{{"id":1,"language":"llvm","source":{},"compilers":[{compiler}]}}]}}"#,
        quoted(&source)
    );
    Some(format!(
        "https://godbolt.org/clientstate/{}",
        URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(state.as_bytes(), 9))
    ))
}

/// Puts `value` between each `opening` and the `closing` after it.
fn with_value(source: &str, opening: &str, closing: char, value: &str) -> String {
    let mut pieces = source.split(opening);
    let mut changed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.find(closing) {
            Some(end) => changed.extend([opening, value, &piece[end..]]),
            None => changed.extend([opening, piece]),
        }
    }
    changed
}
