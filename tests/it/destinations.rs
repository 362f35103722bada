//! No command destroys a file that it was not asked to, or loses its work to one failed write.

use std::{fs, path::Path};

use tempfile::tempdir;

use crate::{
    support::{assert_refused, result},
    sweep::{folder_with, reports},
};

#[test]
fn one_file_under_two_names_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let settings = "command = 'ngram'";
    fs::write(folder.join("s.toml"), settings).unwrap();
    fs::create_dir(folder.join("sub")).unwrap();
    for (arguments, words) in [
        ("transformer --save ./m --checkpoint m", "--save and --checkpoint must name different"),
        ("transformer --out sub/../m --checkpoint m", "--out and --checkpoint must name different"),
        ("ngram --save m --out ./m", "--save and --out must name different"),
        ("run s.toml --out s.toml", "this run's input"),
        ("run ./s.toml --save sub/../s.toml", "this run's input"),
        ("ngram --out -", "standard input"),
    ] {
        assert_refused(folder, arguments, &[words]);
    }
    fs::hard_link(folder.join("s.toml"), folder.join("sub/twin")).unwrap();
    assert_refused(folder, "run s.toml --out sub/twin", &["this run's input"]);
    assert_eq!(fs::read_to_string(folder.join("s.toml")).unwrap(), settings);
    assert_eq!(names(folder), ["s.toml", "sub"]);

    result(folder, "ngram --save sub/counts.npy");
    fs::rename(folder.join("sub/counts.npy"), folder.join("model")).unwrap();
    crate::support::phiscope(folder, "export model out");
    let taken = format!("out/{}", names(&folder.join("out"))[0]);
    fs::copy(folder.join("model"), folder.join(&taken)).unwrap();
    assert_refused(folder, &format!("export {taken} out"), &["this run's input"]);
}

#[test]
fn a_sweep_replaces_its_own_reports_and_no_one_elses() {
    let folder = folder_with("command = 'ngram'");
    let (here, out) = (folder.path(), &folder.path().join("out"));
    result(here, "sweep s.toml --out out");
    let own = reports(out);
    for name in ["results.csv", "result.json", "report.html"] {
        fs::write(out.join(name), "name,score\nmine,1\n").unwrap();
        assert_refused(here, "sweep s.toml --out out", &[name, "would be lost"]);
        assert_eq!(fs::read_to_string(out.join(name)).unwrap(), "name,score\nmine,1\n");
        fs::remove_file(out.join(name)).unwrap();
        result(here, "sweep s.toml --out out");
    }
    assert_eq!(reports(out), own);
}

#[test]
fn what_a_killed_run_left_is_cleared_and_a_living_runs_file_is_not() {
    let folder = folder_with("command = 'ngram'");
    let runs = folder.path().join("s-results/runs");
    fs::create_dir_all(&runs).unwrap();
    for place in [folder.path(), &runs] {
        fs::write(place.join(".phiscope-dead.partial"), "half").unwrap();
    }
    let living = fs::File::create(runs.join(".phiscope-live.partial")).unwrap();
    living.lock().unwrap();
    result(folder.path(), "sweep s.toml");
    result(folder.path(), "transformer --steps 1 --valid-chars 200 --test-chars 0");
    assert_eq!(names(folder.path()), ["s-results", "s.toml"]);
    assert_eq!(
        Vec::from_iter(names(&runs).into_iter().filter(|name| name.starts_with('.'))),
        [".phiscope-live.partial"]
    );
}

fn names(folder: &Path) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[cfg(target_os = "linux")]
mod unfinished_writes {
    use std::{process::Command, thread::sleep, time::Duration};

    use super::*;
    use crate::support::{command, interrupt, phiscope};

    fn assert_untouched(folder: &Path) {
        assert_eq!(fs::read_to_string(folder.join("a.json")).unwrap(), "earlier");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    }

    #[test]
    fn a_full_disk_keeps_the_old_file_and_still_prints_the_result() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("a.json"), "earlier").unwrap();
        // A limit on file size fails a write half-way, as a full disk does.
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" reservoir --units 16 --out a.json";
        let mut shell = Command::new("sh");
        let run = shell
            .args(["-c", script, env!("CARGO_BIN_EXE_phiscope")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&run.stderr).contains("\"a.json\" could not be written"));
        assert!(String::from_utf8_lossy(&run.stdout).contains("Decode depth"));
        assert_untouched(folder.path());
    }

    #[test]
    fn a_model_that_cannot_be_saved_takes_no_figure_with_it() {
        let folder = tempdir().unwrap();
        let run = phiscope(folder.path(), "ngram --save /dev/full --out a.json");
        assert!(
            run.code == Some(1) && run.stderr.contains("\"/dev/full\" could not be written"),
            "{}",
            run.stderr
        );
        assert!(run.stdout.contains("bits per character"));
        assert!(fs::read_to_string(folder.path().join("a.json")).unwrap().contains("valid_bpc"));
    }

    #[test]
    fn ctrl_c_stops_an_export_in_the_middle_of_a_file() {
        let folder = tempdir().unwrap();
        let (here, out) = (folder.path(), folder.path().join("out"));
        result(
            here,
            "reservoir --units 512 --measure ridge --backend cpu --train-chars 5000 --save model",
        );
        fs::write(here.join("long.txt"), "some words ".repeat(50_000)).unwrap();
        let mut export = command(here, "export model out --states long.txt --chars 500000");
        let mut export = export.stdout(std::process::Stdio::null()).spawn().unwrap();
        // Only the states are as large as this.
        let is_large =
            |file: fs::DirEntry| file.metadata().is_ok_and(|file| file.len() > 1_000_000);
        while !fs::read_dir(&out).into_iter().flatten().flatten().any(is_large) {
            assert!(export.try_wait().unwrap().is_none());
        }
        interrupt(&export);
        assert_eq!(export.wait().unwrap().code(), Some(130));
        assert!(
            names(&out).iter().all(|name| name.ends_with(".npy") && name != "states.npy"),
            "{:?}",
            names(&out)
        );
    }

    #[test]
    fn ctrl_c_keeps_the_old_file() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("a.json"), "earlier").unwrap();
        let arguments = "reservoir --units 6000 --threads 1 --backend cpu --out a.json";
        let mut run = command(folder.path(), arguments).spawn().unwrap();
        // The third thread is the pool's, which starts after the handler's.
        while fs::read_dir(format!("/proc/{}/task", run.id())).unwrap().count() < 3 {
            sleep(Duration::from_millis(5));
        }
        interrupt(&run);
        assert_eq!(run.wait().unwrap().code(), Some(130));
        assert_untouched(folder.path());
    }
}
