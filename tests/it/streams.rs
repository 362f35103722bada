//! Standard input, a standard error that nobody reads, and text that a terminal would obey.

use std::{
    fs::{self, File},
    io,
    path::Path,
    process::Stdio,
};

use serde_json::Value;
use tempfile::tempdir;

use crate::{
    stored::FOLDER,
    support::{command, finish, phiscope, result},
    sweep::folder_with,
};

#[test]
fn a_dash_reads_standard_input_wherever_a_file_is_read() {
    let folder = folder_with("command = 'ngram'");
    let here = folder.path();
    for name in ["table.csv", "settings.toml", "ngram.safetensors"] {
        fs::copy(Path::new(FOLDER).join(name), here.join(name)).unwrap();
    }
    fs::copy("src/io/corpus/sample.txt", here.join("t.txt")).unwrap();
    for (arguments, file, part) in [
        ("phi FILE", "table.csv", "metrics"),
        ("ngram --corpus FILE", "t.txt", "metrics"),
        ("run FILE", "settings.toml", "metrics"),
        ("score ngram.safetensors FILE", "t.txt", "bpc"),
        ("score FILE t.txt", "ngram.safetensors", "bpc"),
        ("sweep FILE", "s.toml", "cells"),
    ] {
        let mut piped = command(here, &format!("{} --json", arguments.replace("FILE", "-")));
        let piped = finish(piped.stdin(File::open(here.join(file)).unwrap()));
        let piped: Value = serde_json::from_str(&piped.stdout).expect(&piped.stderr);
        assert!(!piped[part].is_null());
        assert_eq!(
            piped[part],
            result(here, &arguments.replace("FILE", file))[part],
            "{arguments}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_sweep_refuses_an_input_that_can_be_read_only_once() {
    let folder = folder_with("command = 'phi'");
    // The pipe stays open, so a sweep that read it would never end.
    let (pipe, _open) = io::pipe().unwrap();
    let file = || File::open(Path::new(FOLDER).join("table.csv")).unwrap().into();
    for (name, input) in [("/dev/stdin", Stdio::from(pipe)), ("/dev/stdin", file()), ("-", file())]
    {
        let run =
            finish(command(folder.path(), &format!("sweep s.toml --data {name}")).stdin(input));
        assert!(run.code == Some(2) && run.stderr.contains("save it as a file"), "{}", run.stderr);
    }
}

#[test]
fn a_closed_standard_error_changes_nothing() {
    let folder = folder_with("command = 'ngram'");
    for (arguments, code) in [
        ("transformer --steps 2 --valid-chars 200 --test-chars 0", 0),
        ("sweep s.toml", 0),
        ("ngram --order 99", 2),
        ("ngram --odrer 2", 2),
    ] {
        let (_, closed) = io::pipe().unwrap();
        assert_eq!(
            finish(command(folder.path(), arguments).stderr(closed)).code,
            Some(code),
            "{arguments}"
        );
    }
}

#[cfg(unix)]
#[test]
fn no_escape_reaches_the_terminal() {
    const RED: &str = "\x1b[31m\u{9b}0m";
    let folder = tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("broken.toml", &format!("command = 'ngram'\n{RED} = "));
    write(
        "titled.toml",
        "command = 'ngram'\ntitle = \"\\u001b[31m\"\ngroup = [{ name = \"\\u001b[31m\" }]",
    );
    write(&format!("short{RED}"), "too short");
    write(&format!("long{RED}"), &"some words ".repeat(500));
    let table = fs::read_to_string(Path::new(FOLDER).join("table.csv")).unwrap();
    write("table.csv", &table.replace("Cz", &format!("C{RED}z")));
    result(folder.path(), "ngram --save model");
    for arguments in [
        "run broken.toml",
        "sweep broken.toml",
        "sweep titled.toml",
        "phi table.csv",
        "ngram --corpus shortRED",
        "ngram --corpus longRED",
        "ngram --corpus longRED --preset paper",
        "export model outRED",
        "ngram --RED",
        "RED",
    ] {
        let run = phiscope(folder.path(), &arguments.replace("RED", RED));
        let shown = run.stdout + &run.stderr;
        assert!(
            !shown.is_empty() && !shown.contains(|c: char| c.is_control() && c != '\n'),
            "{shown:?}"
        );
    }
}
