//! What the tests share: the command line, run as a user would.

use std::{path::Path, process::Command};

use serde_json::Value;

pub(crate) use crate::testing::{seeded, settings};

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// `phiscope` with space-separated arguments, in a folder that is also its cache.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
    command.args(arguments.split_whitespace()).current_dir(folder).env("PHISCOPE_CACHE", folder);
    // Not an address, so that no test can reach the network.
    command.env("PHISCOPE_TEXT8_URL", "offline");
    command
}

pub fn phiscope(folder: &Path, arguments: &str) -> Finished {
    finish(&mut command(folder, arguments))
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code(), stdout, stderr }
}

/// The `--json` result of a run that must succeed.
#[track_caller]
pub fn result(folder: &Path, arguments: &str) -> Value {
    let run = phiscope(folder, &format!("{arguments} --json"));
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

/// The run must end as bad input, with each of `words` in its message.
#[track_caller]
pub fn assert_refused(folder: &Path, arguments: &str, words: &[&str]) {
    let run = phiscope(folder, arguments);
    assert_eq!((run.code, &*run.stdout), (Some(2), ""), "{arguments}: {}", run.stderr);
    for word in words {
        assert!(run.stderr.contains(word), "{arguments}: {word:?} is not in {:?}", run.stderr);
    }
}

/// What Ctrl-C does.
#[cfg(unix)]
pub fn interrupt(run: &std::process::Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", run.id())])
            .status()
            .unwrap()
            .success()
    );
}
