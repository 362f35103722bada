//! Installs the crate and the npm package in each of the ways that users do, outside the checkout.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use which::which;
use xshell::{Shell, cmd};

/// Small runs of every command that needs no file and no network.
const COMMANDS: [&str; 11] = [
    "reservoir",
    "phi pair",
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
    // One folder for all four, so that the dependencies are built once.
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
    let npm = which("npm")?;
    cmd!(shell, "{npm} pack --silent --pack-destination {away}").run()?;

    let unpacked = away.join(&name).display().to_string();
    command_line(shell, &away.join("from-crate"), &["--path", &unpacked])?;
    command_line(shell, &away.join("from-git"), &["--git", &git, "phiscope"])?;
    package(shell, &away.join("from-tarball"), &format!("{unpacked}.tgz"), &clone)?;
    package(shell, &away.join("from-npm-git"), &format!("git+{git}"), &clone)?;
    println!("All four installations work.");
    Ok(())
}

fn command_line(shell: &Shell, folder: &Path, source: &[&str]) -> Result<()> {
    shell.change_dir(shell.create_dir(folder)?);
    cmd!(shell, "cargo install --locked --root {folder} {source...}").run()?;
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
    cmd!(shell, "{npm} install --no-audit --no-fund {source}").run()?;
    for file in ["package.test.js", "types.ts"] {
        shell.copy_file(clone.join("tests/package").join(file), folder)?;
    }
    cmd!(shell, "node --test package.test.js").run()?;
    let tsc = clone.join("node_modules/.bin/tsc");
    Ok(cmd!(shell, "{tsc} --strict --noEmit --module nodenext --target esnext types.ts").run()?)
}
