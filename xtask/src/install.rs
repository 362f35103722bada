//! Installs the crate, the Python package and the npm package in each of the ways that users do,
//! outside the checkout.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use which::which;
use xshell::{Shell, cmd};

use crate::python;

/// Small runs of every command that needs no file and no network.
const COMMANDS: [&str; 13] = [
    "reservoir",
    "phi pair",
    "phi pair pair --paired a,b",
    "atoms pair",
    "proxies --systems 5",
    "agent --episodes 5",
    "adapt --model practised",
    "iit",
    "ngram --save model",
    "continue model the",
    "transformer --steps 5",
    "scoreboard --preset small --steps 5",
    "reproduce phi-gains --quick",
];

/// Works from the last commit, as a user's git would.
pub fn check(shell: &Shell) -> Result<()> {
    let (root, scratch) = (shell.current_dir(), shell.create_temp_dir()?);
    let away = scratch.path();
    let git = format!("file://{}", root.display());
    // One folder for all six, so that the dependencies are built once.
    let target = shell.var_os("CARGO_TARGET_DIR").map_or(root.join("target/install"), Into::into);
    shell.set_var("CARGO_TARGET_DIR", &target);
    let clone = away.join("clone");
    cmd!(shell, "git clone --quiet {git} {clone}").run()?;
    shell.change_dir(&clone);

    cmd!(shell, "cargo package --package phiscope --no-verify").run()?;
    let id = cmd!(shell, "cargo pkgid --package phiscope").read()?;
    let name = format!("phiscope-{}", id.rsplit(['#', '@']).next().context("it has no version")?);
    let packaged = target.join(format!("package/{name}.crate"));
    cmd!(shell, "tar -xzf {packaged} -C {away}").run()?;

    let (wheel, _) = python::wheel(shell, &[])?;
    let tested = away.join("for-tests");
    python::fresh_environment(shell, &tested)?;
    let tested = python::install(shell, &wheel, &tested)?;

    let unpacked = away.join(&name).display().to_string();
    command_line(shell, &away.join("from-crate"), &["--path", &unpacked])?;
    command_line(shell, &away.join("from-git"), &["--git", &git, "phiscope"])?;
    with_pip(shell, &away.join("from-wheel"), &wheel.display().to_string())?;
    with_pip(shell, &away.join("from-pip-git"), &format!("git+{git}"))?;
    // The other tests compare it with what a checkout has built.
    let tests = clone.join("bindings/python/tests");
    cmd!(shell, "{tested} -P -m pytest {tests} -m 'not in_checkout'").run()?;

    shell.change_dir(&clone);
    let npm = which("npm")?;
    cmd!(shell, "{npm} pack --silent --pack-destination {away}").run()?;
    package(shell, &away.join("from-tarball"), &format!("{unpacked}.tgz"), &clone)?;
    package(shell, &away.join("from-npm-git"), &format!("git+{git}"), &clone)?;
    println!("All six installations work.");
    Ok(())
}

fn command_line(shell: &Shell, folder: &Path, source: &[&str]) -> Result<()> {
    shell.change_dir(shell.create_dir(folder)?);
    cmd!(shell, "cargo install --locked --root {folder} {source...}").run()?;
    every_command(shell, folder)
}

/// Into an environment that has nothing else.
fn with_pip(shell: &Shell, folder: &Path, source: &str) -> Result<()> {
    shell.change_dir(shell.create_dir(folder)?);
    let python = python::python_in(folder);
    cmd!(shell, "python3 -m venv {folder}").run()?;
    cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check {source}").run()?;
    let script = "import numpy, phiscope; \
                  print(phiscope.iit(weights=numpy.eye(2)[::-1], state='10').system_phi > 1)";
    ensure!(cmd!(shell, "{python} -c {script}").read()? == "True", "its result is wrong");
    every_command(shell, folder)
}

fn every_command(shell: &Shell, folder: &Path) -> Result<()> {
    let program = folder.join("bin/phiscope");
    for words in COMMANDS.map(|command| command.split(' ')) {
        let run = cmd!(shell, "{program} {words...} --json").env("PHISCOPE_CACHE", folder);
        ensure!(run.read()?.starts_with('{'), "{run} printed no result");
    }
    Ok(())
}

fn package(shell: &Shell, folder: &Path, source: &str, clone: &Path) -> Result<()> {
    shell.change_dir(shell.create_dir(folder)?);
    shell.write_file("package.json", r#"{ "private": true, "type": "module" }"#)?;
    let npm = which("npm")?;
    cmd!(shell, "{npm} install --allow-git=root --no-audit --no-fund {source}").run()?;
    for file in ["package.test.js", "types.ts"] {
        shell.copy_file(clone.join("tests/package").join(file), folder)?;
    }
    cmd!(shell, "node --test package.test.js").run()?;
    let tsc = clone.join("node_modules/.bin/tsc");
    Ok(cmd!(shell, "{tsc} --strict --noEmit --module nodenext --target esnext types.ts").run()?)
}
