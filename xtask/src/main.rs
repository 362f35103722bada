//! `cargo xtask`: every step from a fresh clone to a served page or a full set of checks.

mod checks;
mod install;
mod python;
mod setup;
mod site;

use std::{env, path::Path, process::ExitCode};

use anyhow::{Result, bail};
use setup::FOR_TESTS;
use site::Text8;
use xshell::{Shell, cmd};

const USAGE: &str = "\
cargo xtask serve [--text8 [FOLDER]]   build the page and serve it on localhost
cargo xtask build [--text8 [FOLDER]]   build the static site in dist/, and the npm library in pkg/
cargo xtask test                       run every check
cargo xtask check-install              install the crate and the npm and Python packages as users do
cargo xtask bench [NAME…]              time phiscope beside its peers
cargo xtask docs                       rewrite docs/settings.md and the Python stub from the settings tables

--text8 puts text8 in the site: downloaded, or from a folder with train.txt, valid.txt and test.txt.";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let shell = &Shell::new()?;
    shell.change_dir(
        Path::new(&shell.var("CARGO_MANIFEST_DIR")?).parent().expect("it is in the root"),
    );
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", ref flags @ ..] => {
            site::build(shell, text8(flags)?)?;
            Ok(setup::npx(shell, "vite preview")?.run()?)
        }
        ["build", ref flags @ ..] => site::build(shell, text8(flags)?),
        ["test"] => checks::all(shell),
        ["check-install"] => install::check(shell),
        ["bench", ref names @ ..] => bench(shell, names),
        ["docs"] => {
            let test = cmd!(shell, "cargo test --release {FOR_TESTS} --test it docs::");
            test.env("UPDATE_DOCS", "1").run()?;
            python::write_stub(shell)
        }
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown task\n\n{USAGE}"),
    }
}

fn text8(flags: &[&str]) -> Result<Text8> {
    Ok(match flags {
        [] => Text8::Absent,
        ["--text8"] => Text8::Downloaded,
        ["--text8", folder] => Text8::Folder(std::path::absolute(folder)?),
        _ => bail!("unknown flags\n\n{USAGE}"),
    })
}

fn bench(shell: &Shell, names: &[&str]) -> Result<()> {
    setup::browsers_and_gpu_driver(shell)?;
    site::build(shell, Text8::Absent)?;
    cmd!(shell, "cargo build --release").run()?;
    let python = setup::python_with_peers(shell)?;
    if names.is_empty() || names.contains(&"python") {
        // Beside the peers' environment, which may be the user's own.
        let ((wheel, _), folder) = (python::wheel(shell, &[])?, "target/benched");
        shell.remove_path(folder)?;
        cmd!(shell, "{python} -m pip install --quiet --no-deps --target {folder} {wheel}").run()?;
        shell.set_var("PYTHONPATH", shell.current_dir().join(folder));
    }
    Ok(cmd!(shell, "{python} benches/run.py {names...}").run()?)
}
