//! Random settings and spoilt files, through the parsers and through tiny runs. Each must end in
//! figures, a reason, or a message: never a panic, a NaN or a hang.

use std::{collections::HashMap, fs, path::Path};

use phiscope::{
    Result, Unattended,
    corpus::Corpus,
    experiment::{
        self, Experiment, Report,
        agent::Agent,
        data, forecast,
        ngram::Ngram,
        proxies::{Proxies, ProxiesSettings},
        reservoir,
        transformer::Transformer,
    },
    figure::Value as Found,
    phi::Autoregression,
    settings::*,
    table::Series,
};
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use safetensors::{SafeTensors, tensor::TensorView};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    data::{csv, rows},
    stored::FOLDER,
    support::{phiscope, seeded},
    tables::npy,
};

type Changes = Vec<(String, String)>;

/// Changes to any of a table's settings, most of them to the edges of what is allowed.
fn changes<S: Settings>() -> impl Strategy<Value = Changes> {
    let texts = |row: &Setting| -> Vec<String> {
        match &row.kind {
            Kind::Whole { min, max } => {
                [*min, min + 1, min + 6, min + 30, *max].map(|n| n.to_string()).into()
            }
            Kind::Real { min, max } => {
                [*min, min + 1e-300, min + 1e-9, min + 0.5, *max].map(|x| x.to_string()).into()
            }
            Kind::OneOf { options, .. } => {
                options.iter().map(|option| option.name.into()).collect()
            }
            Kind::SomeOf { options } => {
                let names = Vec::from_iter(options.iter().map(|option| option.name.to_owned()));
                [vec![names.join(",")], names].concat()
            }
            Kind::Text => ["", "none", "1", "2-3", "a;b", "#9"].map(Into::into).into(),
        }
    };
    let pairs = S::table()
        .iter()
        .filter(|row| !row.name.ends_with("-hash"))
        .flat_map(|row| texts(row).into_iter().map(move |text| (row.name.clone(), text)));
    prop::collection::vec(select(Vec::from_iter(pairs)), 0..10)
}

/// The settings that the changes give, with those that cost time held to at most `caps`.
fn tiny<S: Settings>(changes: &Changes, caps: &[(&str, f64)]) -> S {
    let mut link = S::from_link(&Link::new(S::COMMAND, changes.clone())).0.link();
    for (name, text) in &mut link.pairs {
        if let Some((_, cap)) = caps.iter().find(|(capped, _)| capped == name) {
            *text = text.parse::<f64>().unwrap().min(*cap).to_string();
        }
    }
    S::from_link(&link).0
}

const SHORT: [(&str, f64); 3] =
    [("train-chars", 2500.0), ("valid-chars", 2100.0), ("test-chars", 150.0)];

/// JSON turns a NaN into a null. So each null, in a metric or in a series, must be a figure that
/// says why it has no number, and the arithmetic must not be the reason.
pub fn check(outcome: Result<Report>) -> Result<(), TestCaseError> {
    let report = match outcome {
        Err(error) if error.is_bad_input() => return Ok(()),
        other => other?,
    };
    let in_series = report.series.iter().flat_map(|(name, values)| {
        (1..)
            .zip(values.as_array().unwrap())
            .map(move |(place, value)| (format!("{name}[{place}]"), value))
    });
    let metrics = report.metrics.iter().map(|(name, value)| (name.clone(), value));
    // A cut that was given, and not searched for, is neither exact nor inexact.
    for (name, _) in metrics
        .chain(in_series)
        .filter(|(name, value)| value.is_null() && name != "partition_exact")
    {
        let words = report.figures.get(&name).and_then(|figure| figure.value.words());
        prop_assert!(words.is_some(), "{name} has no reason in {report:?}");
    }
    for (name, figure) in &report.figures {
        let mut values = figure.interval.iter().flatten().chain([&figure.value]);
        prop_assert!(values.all(|value| *value != Found::not_finite()), "{name} in {report:?}");
    }
    Ok(())
}

#[test]
fn the_check_fails_on_a_nan_wherever_it_is() {
    let sound = report::<Agent>(&crate::support::settings("cell=mlp&episodes=2"), &()).unwrap();
    let spoilers: [fn(&mut Report); 3] = [
        |report| report.metrics["return_final"] = f64::NAN.into(),
        |report| report.series["return"][1] = f64::NAN.into(),
        |report| report.figures["return_final"].value = f64::NAN.into(),
    ];
    for spoil in spoilers {
        let mut spoilt = sound.clone();
        spoil(&mut spoilt);
        assert!(check(Ok(spoilt)).is_err());
    }
    check(Ok(sound)).unwrap();
}

fn report<E: Experiment>(settings: &E::Settings, input: &E::Input) -> Result<Report> {
    Ok(experiment::run::<E>(settings, input, &Unattended)?.report)
}

fn survives_a_round_trip<S: Settings + PartialEq + std::fmt::Debug>(
    names: &[usize],
    texts: &[String],
) {
    let table = S::table();
    let pairs = names.iter().map(|name| table[name % table.len()].name.clone()).zip(texts.to_vec());
    let (settings, _) = S::from_link(&Link::new(S::COMMAND, pairs.collect()));
    assert_eq!(settings.validate(), Ok(()));
    assert_eq!(S::from_link(&Link::parse(&settings.link().to_string())), (settings, vec![]));
}

type Edits = Vec<(Index, usize, &'static [u8])>;

/// Each edit replaces a few bytes by something that means much to one parser or another.
fn edits() -> impl Strategy<Value = Edits> {
    let words = "|,|;|\t|\n|\r| |\"|'|.|-|−|#|=|[|]|{|}|(|)|\\|\0|0|1|9|-1|1e308|1e-320|nan|inf|null|\
                 18446744073709551616|4294967295|true|\u{feff}|é|2024-02-30|time|trial";
    let words =
        Vec::from_iter(words.split('|').map(str::as_bytes).chain([&b"\xff"[..], b"\xff\xfe"]));
    prop::collection::vec((any::<Index>(), select(&[0, 0, 1, 1, 3, 40][..]), select(words)), 1..4)
}

/// The edits fall within the first `reach` bytes.
fn spoilt(mut bytes: Vec<u8>, edits: &Edits, reach: usize) -> Vec<u8> {
    for (place, length, word) in edits {
        let start = place.index(bytes.len().min(reach) + 1);
        bytes.splice(start..bytes.len().min(start + length), word.iter().copied());
    }
    bytes
}

fn table(kind: usize) -> Vec<u8> {
    let rows = rows(&Autoregression::pair(0.4, 0.3), 130, 0);
    let rounded = Vec::from_iter(
        rows.iter().map(|row| row.iter().map(|x| (x * 100.0).round() / 100.0).collect()),
    );
    let labelled = csv("time,trial,condition,a,b", &rounded, |row| {
        format!("{row},{},c{},", row / 40, row / 65)
    });
    match kind {
        0 => csv("", &rounded, |_| String::new()).into(),
        1 => format!("Title\n{}", labelled.replace(',', ";").replace('.', ",")).into(),
        2 => labelled.into(),
        3 => npy(&[130, 2], npyz::Order::C, rows.concat().into_iter()),
        _ => npy(&[2, 130], npyz::Order::C, rows.concat().into_iter().map(|x| x as f32)),
    }
}

/// With a checksum that fits, so that the change gets past it.
fn spoilt_model(kind: &str, pairs: &Changes, overwritten: &[(Index, Index, u8)]) -> Vec<u8> {
    let bytes = fs::read(format!("{FOLDER}/{kind}.safetensors")).unwrap();
    let metadata = SafeTensors::read_metadata(&bytes).unwrap().1;
    let header: Value =
        serde_json::from_str(&metadata.metadata().as_ref().unwrap()["phiscope"]).unwrap();
    let mut link = Link::parse(header["link"].as_str().unwrap());
    link.pairs.extend(
        pairs.iter().filter(|(name, _)| header["link"].as_str().unwrap().contains(name)).cloned(),
    );

    let tensors = SafeTensors::deserialize(&bytes).unwrap().tensors().into_iter();
    let mut tensors =
        Vec::from_iter(tensors.map(|(name, view)| (name, view.data().to_vec(), view)));
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    for (which, place, byte) in overwritten {
        *place.get_mut(&mut which.get_mut(&mut tensors).1) = *byte;
    }
    let mut hasher = Sha256::new_with_prefix(json!([link.to_string(), null]).to_string());
    for (name, data, view) in &tensors {
        hasher.update(json!([name, view.shape(), view.dtype()]).to_string());
        hasher.update(data);
    }
    let header = json!({ "link": link.to_string(), "curve": null, "sha256": hex::encode(hasher.finalize()) });
    let views = tensors.iter().map(|(name, data, view)| {
        (name, TensorView::new(view.dtype(), view.shape().into(), data).unwrap())
    });
    safetensors::serialize(views, Some(HashMap::from([("phiscope".into(), header.to_string())])))
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_link_gives_valid_settings_that_survive_a_round_trip(
        names: [usize; 8],
        texts in prop::collection::vec(
            "[0-9]{1,5}|-?[0-9]?\\.[0-9]{1,17}(e-?[0-9]{1,3})?|mean-field|all|inf|\\PC{0,8}", 0..8,
        ),
    ) {
        survives_a_round_trip::<ReservoirSettings>(&names, &texts);
        survives_a_round_trip::<ForecastSettings>(&names, &texts);
        survives_a_round_trip::<AgentSettings>(&names, &texts);
        survives_a_round_trip::<PhiSettings>(&names, &texts);
        survives_a_round_trip::<ScoreboardSettings>(&names, &texts);
        survives_a_round_trip::<NgramSettings>(&names, &texts);
        survives_a_round_trip::<TransformerSettings>(&names, &texts);
        survives_a_round_trip::<ProxiesSettings>(&names, &texts);
    }

    #[test]
    fn any_table(kind in 0..5_usize, edits in edits(), reach in select(&[0, 80, 9999][..]), changes in changes::<PhiSettings>()) {
        let file = if reach == 0 { table(kind) } else { spoilt(table(kind), &edits, reach) };
        let settings: PhiSettings = tiny(&changes[..changes.len().min(if reach == 0 { 9 } else { 1 })].into(), &[("lags", 3.0)]);
        let measured = Series::read(&file[..], &settings.table).and_then(|series| data::measure(&settings, &series));
        check(measured.map(|outcome| outcome.report))?;
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn any_reservoir(changes in changes::<ReservoirSettings>()) {
        let caps = [&SHORT[..], &[("units", 24.0), ("epochs", 2.0)]].concat();
        let settings = ReservoirSettings { backend: BackendChoice::Cpu, ..tiny(&changes, &caps) };
        check(reservoir::measure(&settings, &Corpus::sample()).map(|outcome| outcome.report))?;
    }

    #[test]
    fn any_forecast(changes in changes::<ForecastSettings>(), simulation in select(&Simulation::ALL[..]), rows in select(&[100, 130, 2500][..])) {
        let settings = ForecastSettings { backend: BackendChoice::Cpu, ..tiny(&changes, &[("units", 12.0), ("beyond", 50.0), ("horizon", 40.0)]) };
        let series = forecast::simulate(simulation, rows, settings.seed)?;
        check(forecast::measure(&settings, series.into()).map(|outcome| outcome.report))?;
    }

    #[test]
    fn any_baseline(ngram in changes::<NgramSettings>(), network in changes::<TransformerSettings>()) {
        check(report::<Ngram>(&tiny(&ngram, &SHORT), &Corpus::sample()))?;
        let caps = [("width", 8.0), ("match-units", 40.0), ("steps", 3.0), ("batch", 3.0), ("context", 40.0)];
        check(report::<Transformer>(&tiny(&network, &[&SHORT[..], &caps].concat()), &Corpus::sample()))?;
    }

    #[test]
    fn any_agent(changes in changes::<AgentSettings>()) {
        let caps = [("episodes", 3.0), ("seeds", 2.0), ("layers", 2.0), ("hidden", 8.0), ("meta", 8.0)];
        check(report::<Agent>(&tiny(&changes, &caps), &()))?;
    }

    #[test]
    fn any_simulated_system(pair in changes::<PhiSettings>(), systems in changes::<ProxiesSettings>()) {
        let settings: PhiSettings = tiny(&pair, &[("samples", 300.0), ("lags", 3.0)]);
        check(data::pair(&settings.table).and_then(|pair| Ok(data::measure(&settings, &pair)?.report)))?;
        check(report::<Proxies>(&tiny(&systems, &[("nodes", 4.0), ("systems", 4.0)]), &()))?;
    }

    #[test]
    fn any_sweep_file(study in select(&["phi-gains", "fragmentation"][..]), edits in edits()) {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("s.toml"), spoilt(fs::read(format!("studies/{study}.toml"))?, &edits, 2500))?;
        // Merging nothing plans and judges the sweep, and makes no run.
        let run = phiscope(folder.path(), "sweep s.toml --corpus sample --quick --merge");
        let is_unmade = run.code == Some(1) && run.stdout.contains("runs have no result");
        prop_assert!(is_unmade || run.code == Some(2) && run.stderr.starts_with("error: "), "{}", run.stderr);
    }

    #[test]
    fn any_settings_file_or_result(name in select(&["settings.toml", "reservoir.json"][..]), edits in edits()) {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(name), spoilt(fs::read(Path::new(FOLDER).join(name))?, &edits, 900))?;
        let run = phiscope(folder.path(), &format!("run {name} --units 8 --train-chars 200 --valid-chars 200"));
        prop_assert!(run.code == Some(0) || run.code == Some(2) && run.stderr.starts_with("error: "), "{}", run.stderr);
    }

    #[test]
    fn any_model_file(
        kind in select(&["ngram", "transformer", "reservoir"][..]),
        changes in (changes::<NgramSettings>(), changes::<TransformerSettings>(), changes::<ReservoirSettings>()),
        overwritten in prop::collection::vec((any::<Index>(), any::<Index>(), select(&[0_u8, 1, 0x7e, 0x7f, 0xff][..])), 0..3),
    ) {
        let folder = tempfile::tempdir()?;
        let changes = [changes.0, changes.1, changes.2].into_iter().filter_map(|mut some| some.pop()).collect();
        fs::write(folder.path().join("model"), spoilt_model(kind, &changes, &overwritten))?;
        for command in ["score model --text some,words", "continue model the --length 3"] {
            let run = phiscope(folder.path(), &format!("{command} --json"));
            let is_sound = run.code == Some(0) && !run.stdout.contains("null");
            prop_assert!(is_sound || run.code == Some(2) && !run.stderr.contains("checksum"), "{}{}", run.stdout, run.stderr);
        }
    }
}
