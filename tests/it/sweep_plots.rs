//! A sweep's plots: which are drawn, where their marks lie, and the files that hold them.

use std::{fs, path::Path};

use phiscope::study::Stored;
use serde_json::{Value, json};

use crate::{
    support::{assert_refused, phiscope, result},
    sweep::{folder_with, reports},
};

const HEAD: &str = r#"
command = "reservoir"
seeds = 3
settings = { train-chars = 3000, valid-chars = 2000, measure = "depth" }
"#;
/// At ρ = 5 these reservoirs remember "under 1" character.
const GRID: &str = "grid = { rho = [0.9, 5, 0.5], units = [16, 32, 64] }\n";

fn svg(folder: &Path, number: usize) -> String {
    fs::read_to_string(folder.join(format!("s-results/report-figure-{number}.svg"))).unwrap()
}

/// What lies between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

fn attribute(element: &str, name: &str) -> f64 {
    between(element, &format!(" {name}=\""), "\"")[0].parse().unwrap()
}

/// Each text's words, and its attributes.
fn texts(svg: &str) -> Vec<(&str, &str)> {
    let each =
        between(svg, "<text", "</text>").into_iter().map(|text| text.split_once('>').unwrap());
    each.map(|(attributes, words)| (words, attributes)).collect()
}

fn kinds(study: &Value) -> Vec<&str> {
    let figures = study["figures"].as_array().unwrap();
    figures.iter().map(|figure| figure["layout"]["kind"].as_str().unwrap()).collect()
}

#[test]
fn marks_lie_where_the_axes_say_and_a_bound_is_no_number() {
    let folder = folder_with(&format!(
        "{HEAD}{GRID}figure = [
            {{ metric = 'decode_depth', x = 'units', cells = 'rho=0.9' }},
            {{ metric = 'decode_depth', x = 'rho', by = 'units', median = true }},
            {{ metric = 'decode_depth', x = 'rho', y = 'units', median = true }},
        ]"
    ));
    let study = result(folder.path(), "sweep s.toml");
    assert_eq!(kinds(&study), ["lines", "lines", "heat-map"]);
    let depths = |cell: usize| {
        let runs = study["cells"][cell]["metrics"]["decode_depth"].as_array().unwrap();
        Vec::from_iter(runs.iter().map(|depth| depth.as_f64().unwrap()))
    };

    // The plot is read as a person would: by its tick labels.
    let plot = svg(folder.path(), 1);
    let labels = texts(&plot);
    let place = |words: &str| attribute(labels.iter().find(|text| text.0 == words).unwrap().1, "x");
    assert!((place("32") - f64::midpoint(place("16"), place("64"))).abs() < 0.02);
    assert!(plot.contains(">Units (log scale)<") && plot.contains(">Decode depth, in characters<"));
    let ticks = labels.iter().filter(|text| text.1.contains("text-anchor=\"end\""));
    // A digit's middle is 0.35 of its size above its baseline.
    let ticks = Vec::from_iter(ticks.map(|(words, own)| {
        (words.parse::<f64>().unwrap(), attribute(own, "y") - 0.35 * attribute(own, "font-size"))
    }));
    let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
    let read = |y: f64| first.0 + (y - first.1) / (last.1 - first.1) * (last.0 - first.0);
    let cells = between(&plot, "<g class=\"cell\">", "<g class=\"cell\">");
    for (index, units) in ["16", "32", "64"].into_iter().enumerate() {
        let (circles, seeds) = (between(cells[index], "<circle", ">"), depths(index));
        let mean = seeds.iter().sum::<f64>() / 3.0;
        for (place_in_cell, wanted) in seeds.iter().chain([&mean]).enumerate() {
            let circle = circles[place_in_cell];
            assert!((read(attribute(circle, "cy")) - wanted).abs() < 1e-3, "{circle}");
            assert_eq!(attribute(circle, "cx"), place(units));
        }
        // Student's interval, with two degrees of freedom.
        let spread = seeds.iter().map(|seed| (seed - mean).powi(2)).sum::<f64>() / 2.0;
        let reach = 4.302653 * (spread / 3.0).sqrt();
        let bar = between(cells[index], "<g class=\"interval\"><path d=\"M", "\"")[0];
        let ends = bar.split('L').map(|end| read(end.split(' ').nth(1).unwrap().parse().unwrap()));
        for (end, wanted) in ends.zip([mean - reach, mean + reach]) {
            assert!((end - wanted.clamp(first.0, last.0)).abs() < 1e-3, "{bar}");
        }
    }

    let lines = svg(folder.path(), 2);
    let curves = between(&lines, "<g class=\"curve\"><path d=\"M", "\"");
    assert_eq!(Vec::from_iter(curves.iter().map(|path| path.split('L').count())), [2; 3]);
    assert_eq!(texts(between(&lines, "<g class=\"lane\">", "</g>")[0])[0].0, "under 1");

    let map = svg(folder.path(), 3);
    for (index, tile) in between(&map, "<g class=\"cell\">", "</g>").into_iter().enumerate() {
        let words = texts(tile)[0].0;
        if (3..6).contains(&index) {
            assert_eq!(words, "under 1");
        } else {
            let mut seeds = depths(index);
            seeds.sort_by(f64::total_cmp);
            assert!((words.parse::<f64>().unwrap() - seeds[1]).abs() < 0.051, "{tile}");
        }
    }
    assert_eq!(map.matches("<g class=\"cell\">").count(), 9);
    assert_eq!(study["figures"][2]["layout"]["x"]["numbers"], json!([0.5, 0.9, 5.0]));
    assert_eq!(study["figures"][2]["rows"][2]["place"], json!([1, 2]));
    for file in [plot, lines, map] {
        assert!(!file.contains("var(") && !file.contains("NaN"), "{file}");
    }
}

#[test]
fn the_grid_chooses_the_plots() {
    // With --merge nothing runs, and the plots are of cells that have no result.
    let plots = |grid: &str, flags: &str| {
        let folder = folder_with(&format!("{HEAD}{grid}\n[[figure]]\nmetric = 'decode_depth'"));
        let run = phiscope(folder.path(), &format!("sweep s.toml {flags} --json --merge"));
        assert!(svg(folder.path(), 1).contains("no result"), "{}", run.stderr);
        kinds(&serde_json::from_str(&run.stdout).unwrap()).join(" ")
    };
    let two_groups = "group = [{ name = 'a' }, { name = 'b', settings = { leak = 0.5 } }]";
    for (grid, expected) in [
        ("", "strips"),
        ("grid = { cut = ['projected', 'units'] }", "strips"),
        ("grid = { rho = [0.5, 0.9] }", "lines"),
        ("grid = { cut = ['projected', 'units'], rho = [0.5, 0.9], units = [16, 32] }", "lines"),
        (GRID, "heat-map"),
        (&format!("{GRID}{two_groups}"), "heat-map heat-map"),
        (&format!("grid = {{ rho = [0.5, 0.9] }}\n{two_groups}"), "lines"),
        ("group = [{ name = 'a' }, { name = 'b', grid = { rho = [0.5, 0.9] } }]", "strips lines"),
    ] {
        assert_eq!(plots(grid, ""), expected, "{grid}");
    }
    assert_eq!(plots("grid = { rho = [0.5, 0.9] }", "--rho 0.7"), "strips");
}

#[test]
fn a_bad_figure_is_refused_before_anything_runs() {
    let grid = "grid = { rho = [0.5, 0.9], cut = ['projected', 'units'], units = [8, 16, 24, 32, 40, 48, 56, 64, 72] }";
    for (fields, words) in [
        ("x = 'rh'", "no setting \"rh\"; the grid varies cut, rho and units"),
        ("x = 'leak'", "leak is 1 in all of its cells"),
        ("x = 'cut'", "lines run along numbers"),
        ("x = 'rho'", "would be drawn in one place"),
        ("x = 'rho', y = 'units'", "would be drawn in one place"),
        ("x = 'rho', by = 'units', cells = 'cut=units'", "9 lines"),
        ("x = 'rho', by = 'rho'", "another setting"),
        ("x = 'rho', y = 'units', by = 'cut'", "heat map"),
        ("x = 'rho', scale = 'ln'", "`linear` or `log`"),
        ("x = 'rho', rows = []", "`rows` is empty"),
        ("x = 'rho', cells = 'units=7'", "no cell matches"),
        ("x = 'rho', rows = [{ cells = 'units=8 cut=units', paper = 1 }]", "names 2"),
        ("by = 'rho'", "in figure 1, `y`, `by`, `scale` and `x-axis` need `x`"),
        ("cells = '', rows = []", "not both"),
        (
            "title = 'T', rows = [{ cells = '', label = 'all' }]",
            "figure \"T\", a row with a `label`",
        ),
    ] {
        let folder = folder_with(&format!("{HEAD}{grid}\nfigure = [{{ metric = 'm', {fields} }}]"));
        assert_refused(folder.path(), "sweep s.toml", &[words]);
        assert!(!folder.path().join("s-results").exists());
    }
}

#[test]
fn only_a_sweeps_own_untouched_figures_are_replaced_or_removed() {
    let head = "command = 'ngram'\ngrid = { order = [1, 2] }\n";
    let figure = "[[figure]]\nmetric = 'valid_bpc'\nx = 'order'\ntitle = \"<script>&\\u0001\"\n";
    // With so many words, its file can be read as a text.
    let wordy = format!("axis = '{}'", "some words ".repeat(3000));
    let folder = folder_with(&format!("{head}{figure}{figure}{wordy}"));
    let (here, out) = (folder.path(), folder.path().join("s-results"));
    // A flag that overrides `x` leaves strips.
    assert_eq!(kinds(&result(here, "sweep s.toml --order 1")), ["strips"; 2]);
    let drawn = svg(here, 2);
    assert!(drawn.contains("<title>&lt;script&gt;&amp; </title>") && !drawn.contains(['\u{1}']));
    assert!(!reports(&out)[2].contains("<script"));

    let as_input = "sweep s.toml --corpus s-results/report-figure-2.svg";
    assert_refused(here, as_input, &["report-figure-2.svg", "this run's input"]);
    let edited = drawn.replace("Helvetica", "Times");
    fs::write(out.join("report-figure-2.svg"), &edited).unwrap();
    assert_refused(here, "sweep s.toml", &["report-figure-2.svg", "would be lost"]);
    assert_eq!(svg(here, 2), edited);

    fs::write(out.join("report-figure-2.svg"), &drawn).unwrap();
    fs::write(out.join("report-figure-2-mine.svg"), &drawn).unwrap();
    fs::write(here.join("s.toml"), head).unwrap();
    assert_eq!(kinds(&result(here, "sweep s.toml")), ["lines"]);
    assert!(!svg(here, 1).contains("script") && !out.join("report-figure-2.svg").exists());
    assert!(out.join("report-figure-2-mine.svg").exists());
}

#[test]
fn a_spoilt_plot_is_still_drawn() {
    let whole: Value = serde_json::from_slice(&fs::read("studies/riiu.json").unwrap()).unwrap();
    let nothing = json!({ "label": "", "levels": [], "numbers": [] });
    for (pointer, value) in [
        ("/rows", json!([])),
        ("/rows/0/place", json!([1_000_000, 0])),
        ("/rows/0/place", json!([0, 1_000_000])),
        ("/rows/0/estimate/values", json!([-1.7e308, 1.7e308])),
        ("/layout/x/numbers", json!([1e300, -1e300, 0])),
        ("/layout/by", nothing.clone()),
        ("/layout", json!({ "kind": "heat-map", "x": nothing, "y": nothing })),
    ] {
        let mut study = json!({ "claims": [], "cells": [], "figures": [whole["figures"][1]] });
        for key in ["format", "version", "title", "about", "caveats", "corpora"] {
            study[key] = whole[key].clone();
        }
        *study["figures"][0].pointer_mut(pointer).unwrap() = value;
        let html = Stored::parse(study.to_string().as_bytes()).unwrap().to_html();
        assert_eq!(html.matches("<svg").count(), 1, "{pointer}");
    }
}
