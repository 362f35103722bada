//! The SVG files beside a sweep's report. Each ends in a seal, so that a later sweep replaces or
//! removes only a file that is still as a sweep wrote it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{
    Error, Result,
    cli::destinations::Destinations,
    io::disk::{read, write},
    study::Study,
};

const SEAL_START: &str = "<!-- Made by phiscope; SHA-256 ";

/// Refuses a folder in which a figure would take the place of anything but a sweep's own figure.
pub(super) fn check(folder: &Path, destinations: &Destinations) -> Result<()> {
    own_files(folder)?.iter().try_for_each(|path| destinations.check(path))
}

/// The earlier figures go first, so that none is left to pass for one of this study's.
pub(super) fn replace(folder: &Path, study: &Study) -> Result<()> {
    for path in own_files(folder)? {
        fs::remove_file(&path)
            .map_err(|error| Error::Failed(format!("{path:?} could not be removed: {error}")))?;
    }
    for (number, plot) in (1..).zip(&study.figures) {
        let svg = plot.to_svg(&study.caveats);
        write::bytes(
            &folder.join(Study::svg_name(number)),
            (svg.clone() + &seal(&svg)).as_bytes(),
        )?;
    }
    Ok(())
}

/// The files that have a figure's name, which must all be sealed.
fn own_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // Some file systems ignore case.
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let digits = name.trim_matches(|letter: char| !letter.is_ascii_digit());
        if digits.parse().is_ok_and(|number| Study::svg_name(number) == name) {
            if !is_sealed(&entry.path()) {
                return Err(Error::Input(format!(
                    "{folder:?} has a {name} that is not as a sweep wrote it, and it would be lost: rename it, or choose another folder with --out"
                )));
            }
            paths.push(entry.path());
        }
    }
    Ok(paths)
}

fn is_sealed(path: &Path) -> bool {
    let has_seal =
        |text: String| text.rfind(SEAL_START).is_some_and(|at| text[at..] == seal(&text[..at]));
    path.is_file() && read::text(path, u64::MAX).is_ok_and(has_seal)
}

fn seal(svg: &str) -> String {
    format!("{SEAL_START}{} -->", hex::encode(Sha256::digest(svg)))
}
