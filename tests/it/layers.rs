//! The layers of `docs/architecture.md`: a module imports only from those beneath it.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// From the ground up.
const LAYERS: [&str; 17] = [
    "wording",
    "error",
    "control",
    "figure",
    "memory",
    "math",
    "settings",
    "io",
    "nn",
    "phi",
    "reservoir",
    "baseline",
    "readout",
    "agent",
    "experiment",
    "study",
    "cli",
];
/// Foundations that know no model, no setting and no alphabet.
const MODEL_FREE: [&str; 2] = ["math", "nn"];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.exists())),
    }
}

/// The first name of each path that begins with `crate::`, in braces or not.
fn imported(source: &str) -> Vec<String> {
    let code =
        String::from_iter(source.lines().filter(|line| !line.trim_start().starts_with("//")));
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        let outermost = rest.chars().map_while(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            (depth > 0 || letter.is_alphanumeric() || letter == '_').then_some(if depth > 1 {
                ':'
            } else {
                letter
            })
        });
        let paths = String::from_iter(outermost);
        names.extend(
            paths
                .split(',')
                .map(|path| path.trim_matches([' ', '{']).split(':').next().unwrap().to_owned()),
        );
    }
    names
        .iter()
        .map(|name| if ["corpus", "table"].contains(&&**name) { "io".into() } else { name.clone() })
        .collect()
}

#[test]
fn imports_are_found() {
    let source =
        "use crate::{Error, io::{a, b}, corpus::C};\n// crate::cli\nlet x = crate::nn::f(1, phi);";
    assert_eq!(imported(source), ["Error", "io", "io", "nn"]);
}

#[test]
fn no_module_imports_from_one_above_it() {
    for (level, layer) in LAYERS.into_iter().enumerate() {
        let own = files(&Path::new("src").join(layer));
        assert!(!own.is_empty(), "there is no module {layer}");
        for file in own {
            for name in imported(&fs::read_to_string(&file).unwrap()) {
                let is_about_models =
                    MODEL_FREE.contains(&layer) && ["settings", "io"].contains(&&*name);
                assert!(
                    !LAYERS[level + 1..].contains(&&*name) && !is_about_models,
                    "{file:?} imports {name}"
                );
            }
        }
    }
}
