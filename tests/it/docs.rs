#[test]
fn the_settings_page_matches_the_tables() {
    let (path, made) = ("docs/settings.md", phiscope::cli::settings_reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &made).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(kept.lines().eq(made.lines()), "{path} is out of date: run `cargo xtask docs`");
}

/// The commands in a page's `sh` blocks, each with its comment left off.
fn commands(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let lines = blocks.flat_map(str::lines).filter(|line| line.starts_with("phiscope "));
    lines.map(|line| line.split("  # ").next().unwrap().trim().into()).collect()
}

/// What a command prints when a shell runs it.
#[cfg(unix)]
fn printed(line: &str) -> crate::support::Finished {
    let folder = tempfile::tempdir().unwrap();
    let line = line.replacen("phiscope", "\"$0\"", 1);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_phiscope")]).current_dir(&folder);
    crate::support::finish(
        shell.env("PHISCOPE_CACHE", folder.path()).env("PHISCOPE_TEXT8_URL", "offline"),
    )
}

#[cfg(unix)]
#[test]
fn the_tutorials_commands_print_what_it_says() {
    let expected: [&[&str]; 9] = [
        &["  coupled. "],
        &["  none. ", "stochastic-interaction  0.7"],
        &["  coupled or mixed. "],
        &["Partition", "Condition task", "outliers", "steady wave", "trend"],
        &["Difference", "  coupled. "],
        &["System φ"],
        &["0.0000 bits", "A,B with φ"],
        &["Causal integration"],
        &[" 0.00 %"],
    ];
    let all = commands("docs/tutorial.md");
    assert_eq!(all.len(), expected.len());
    for (line, words) in all.iter().zip(expected) {
        let run = printed(line);
        assert!(
            words.iter().all(|word| run.stdout.contains(word)),
            "{line}\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[cfg(unix)]
#[test]
fn the_manuals_quick_commands_run_and_the_others_parse() {
    // These need a file of the reader's or a download, or take more than a few seconds.
    let slow = [
        ".csv",
        ".edf",
        ".npy",
        ".toml",
        ".safetensors",
        "paper",
        "--seeds",
        "adapt",
        "scoreboard",
        "reproduce",
        "speed",
        "group",
    ];
    let pages =
        std::fs::read_dir("docs").unwrap().map(|page| page.unwrap().path().display().to_string());
    let pages = pages.filter(|page| page.ends_with(".md")).chain(["README.md".into()]);
    let mut all = std::collections::BTreeSet::from_iter(pages.flat_map(|page| commands(&page)));
    commands("docs/tutorial.md").iter().for_each(|line| _ = all.remove(line));
    assert!(all.len() > 30);
    for line in all {
        // The parser refuses an unknown flag before it comes to --help.
        let run = printed(&if slow.iter().any(|word| line.contains(word)) {
            format!("{line} --help")
        } else {
            line.clone()
        });
        assert_eq!(run.code, Some(0), "{line}\n{}", run.stderr);
    }
}
