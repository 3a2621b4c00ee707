//! Installs what would be published, outside the checkout and as a user would, and tries it.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{npm, root, say, setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run(sh: &Shell, _: &[String]) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    // The two installs share their dependencies.
    let build = outside.path().join("build");
    say("Installing the command from git. Only committed work counts");
    let address = format!("file://{}", root().display());
    let commit = cmd!(sh, "git rev-parse HEAD").read()?;
    install(
        outside.path(),
        &build,
        &["--git", &address, "--rev", &commit, "--locked", "wavestart-cli"],
    )?;

    say("Installing the command from its packages");
    let packaged = outside.path().join("packaged");
    let unpublished = ["xtask", "wavestart-fuzz", "wavestart-js", "wavestart-web"]
        .map(|name| format!("--exclude={name}"));
    cmd!(sh, "cargo package --workspace {unpublished...} --no-verify --target-dir {packaged}")
        .run()?;
    let mut patches = String::from("[patch.crates-io]\n");
    for archive in sh.read_dir(packaged.join("package"))? {
        let name = archive
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(&format!("-{VERSION}.crate")));
        let Some(name) = name else { continue };
        cmd!(sh, "tar -xzf {archive} -C {packaged}").run()?;
        patches += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
    }
    // The packages ask the registry for one another, and these are not there yet.
    sh.write_file(packaged.join(".cargo/config.toml"), patches)?;
    install(&packaged, &build, &["--path", &format!("wavestart-cli-{VERSION}")])?;

    say("Installing the npm package in a Vite app");
    vite_app(&outside.path().join("app"))
}

fn install(folder: &Path, build: &Path, from: &[&str]) -> Result<()> {
    let sh = &Shell::new()?;
    sh.change_dir(folder);
    cmd!(sh, "cargo install {from...} --debug --root {folder} --target-dir {build}").run()?;
    let kernel = "define amdgpu_kernel void @k(i32 %n) { ret void }";
    let report = cmd!(sh, "{folder}/bin/wavestart explain - --mcpu gfx942").stdin(kernel).read()?;
    ensure!(report.contains("COMPUTE_PGM_RSRC2"), "the installed command printed:\n{report}");
    Ok(())
}

fn vite_app(folder: &Path) -> Result<()> {
    let (tarball, npm, sh) = (npm::pack("quick")?, setup::npm()?, &crate::shell()?);
    setup::chromium(sh)?;
    sh.create_dir(folder)?;
    for file in sh.read_dir("crates/js/vite-app")? {
        sh.copy_file(file, folder)?;
    }
    sh.change_dir(folder);
    cmd!(sh, "{npm} install --no-audit --no-fund {tarball}").run()?;
    Ok(cmd!(sh, "{npm} test").run()?)
}
