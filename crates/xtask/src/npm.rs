//! Builds and tests the npm package, in `target/npm`.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};
use crate::{root, say};

/// Makes the tarball that is published.
pub fn run(_: &Shell, _: &[String]) -> Result<()> {
    let tarball = pack(RELEASE)?;
    say(&format!("The package is {}", tarball.display()));
    Ok(())
}

/// Installs the tarball in an empty project, and runs the package's tests there.
pub fn test(sh: &Shell) -> Result<()> {
    let (tarball, npm, project) = (pack("quick")?, setup::npm()?, root().join("target/npm-test"));
    cmd!(sh, "cargo build --locked --package wavestart-cli").run()?;
    sh.remove_path(&project)?;
    sh.write_file(project.join("package.json"), r#"{ "type": "module" }"#)?;
    for test in sh.read_dir("crates/js/tests")? {
        sh.copy_file(test, &project)?;
    }
    let _in_project = sh.push_dir(project);
    cmd!(sh, "{npm} install --offline --no-audit --no-fund {tarball}").run()?;
    Ok(cmd!(sh, "node --test").env("WAVESTART_ROOT", root()).run()?)
}

/// The Cargo profile of the package that users get.
pub const RELEASE: &str = "wasm-whole";

/// Builds the package with a Cargo profile, and gives its tarball. Its files are in `target/npm`.
pub fn pack(profile: &str) -> Result<PathBuf> {
    say("Building the npm package");
    let host = crate::shell()?;
    let types =
        cmd!(host, "cargo run --quiet --locked --package wavestart-js --example types").read()?;
    let (sh, npm) = (&setup::wasm()?, setup::npm()?);
    setup::npm_packages(sh)?;
    let package = root().join("target/npm");
    sh.remove_path(&package)?;
    sh.write_file(package.join("types.ts"), types)?;
    let licences = ["LICENSE-APACHE", "LICENSE-MIT"].map(PathBuf::from);
    for file in sh.read_dir("crates/js/package")?.into_iter().chain(licences) {
        sh.copy_file(file, &package)?;
    }
    sh.copy_file("docs/javascript.md", package.join("README.md"))?;

    // A folder of its own, because this compiler may not be the one that builds for the host.
    let build = "--locked --package wavestart-js --target-dir target/npm-build".split(' ');
    cmd!(sh, "cargo build {build...} --target {WASM_TARGET} --profile {profile}").run()?;
    let built = format!("target/npm-build/{WASM_TARGET}/{profile}/wavestart_js.wasm");
    let bind = "--target web --out-name engine --experimental-reset-state-function".split(' ');
    cmd!(sh, "wasm-bindgen {built} {bind...} --out-dir {package}").run()?;
    if profile == RELEASE {
        let wasm = package.join("engine_bg.wasm");
        cmd!(
            sh,
            "wasm-opt -O3 --enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int {wasm} -o {wasm}"
        )
        .run()?;
    }
    let node_types = root().join("web/node_modules/@types");
    cmd!(sh, "{npm} --prefix web exec -- tsc --project {package} --typeRoots {node_types}")
        .run()?;
    let _in_package = sh.push_dir(&package);
    Ok(package.join(cmd!(sh, "{npm} pack --silent").read()?))
}
