//! Files that other programs wrote, whole and spoilt. `tests/tables/make.py` says which wrote each.

use std::{
    fs,
    io::{Cursor, Read, Write},
};

use futures::executor::block_on;
use phiscope::{
    Result, Unattended,
    ndarray::Array2,
    settings::{Layout, PhiSettings},
    table::{ColumnRole, Series, Survey, column_names},
};
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    support::{seeded, settings},
    tables::npy,
};

/// Each file, whether it names the channels, its trials or conditions, and its step.
const FILES: [(&str, bool, usize, Option<f64>); 13] = [
    ("numpy-half.npy", false, 1, None),
    ("numpy-trials.npy", false, 4, None),
    ("numpy.npz", true, 1, Some(0.05)),
    ("numpy-vectors.npz", true, 1, Some(0.05)),
    ("scipy.mat", true, 1, Some(0.05)),
    ("scipy-eeglab.mat", true, 4, Some(0.05)),
    ("scipy-fieldtrip.mat", true, 4, Some(0.05)),
    ("pandas.csv.gz", true, 1, Some(86_400.0)),
    ("pandas.zip", true, 1, Some(86_400.0)),
    ("pandas.xlsx", true, 1, Some(86_400.0)),
    ("libreoffice.xlsx", true, 1, Some(86_400.0)),
    ("mne.edf", true, 2, Some(0.04)),
    ("pyedflib.bdf", true, 3, Some(0.05)),
];

fn recorded() -> Array2<f64> {
    Array2::from_shape_fn((60, 3), |(row, channel)| {
        (((7 * row * row + 13 * row * (channel + 1) + 29 * channel) % 97) as f64 - 48.0) / 8.0
    })
}

pub fn file(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/tables/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn read(file: impl AsRef<[u8]>, changes: &str) -> Result<Series> {
    Series::read(file.as_ref(), &settings::<PhiSettings>(changes).table)
}

pub fn survey(file: impl AsRef<[u8]>, changes: &str) -> Result<Survey> {
    let reading = settings::<PhiSettings>(changes).table.reading;
    block_on(Survey::new(file.as_ref(), &reading, &Unattended))
}

#[track_caller]
fn refusal(file: impl AsRef<[u8]>, changes: &str) -> String {
    read(file, changes).map(|series| series.notes).unwrap_err().to_string()
}

#[test]
fn every_format_gives_the_recorded_values() {
    for (name, is_named, stretches, step) in FILES {
        let series = read(file(name), "").unwrap_or_else(|error| panic!("{name}: {error}"));
        // EDF rounds to 16 bits, and BDF to 24.
        let tolerance = if name.ends_with("df") { 2e-4 } else { 0.0 };
        assert!(
            (series.to_array() - recorded()).iter().all(|gap| gap.abs() <= tolerance),
            "{name}"
        );
        assert_eq!(
            series.names,
            if is_named { ["Fz", "Cz", "Pz"] } else { ["1", "2", "3"] },
            "{name}"
        );
        assert_eq!(series.unbroken().count(), stretches, "{name}");
        assert_eq!(series.step.map(|step| step as f32), step.map(|step| step as f32), "{name}");
        let listed = column_names(&file(name), &Default::default()).unwrap();
        assert!(series.names.iter().all(|name| listed.contains(name)), "{name}");
    }
}

#[test]
fn annotations_that_last_are_conditions_and_the_others_events() {
    let parts = |name, changes| {
        let series = read(file(name), changes).unwrap();
        (series.conditions.join("|"), Vec::from_iter(series.unbroken().map(|rows| rows.end)))
    };
    assert_eq!(parts("mne.edf", ""), ("open|closed".into(), vec![30, 60]));
    assert_eq!(
        parts("mne.edf", "condition-column=Events"),
        ("before any event|beep".into(), vec![50, 60])
    );
    assert_eq!(parts("mne.edf", "condition-column=none"), (String::new(), vec![60]));
    assert_eq!(parts("pyedflib.bdf", ""), ("unannotated|task".into(), vec![20, 40, 60]));

    // The last record says that it began seven seconds late.
    let mut paused = file("pyedflib.bdf");
    let start = paused.windows(2).rposition(|bytes| bytes == b"+2").unwrap();
    paused[start + 1] = b'9';
    assert_eq!(
        Vec::from_iter(read(paused, "condition-column=none").unwrap().unbroken()),
        [0..40, 40..60]
    );
}

#[test]
fn signals_of_another_rate_are_named_and_can_be_chosen() {
    let bdf = file("pyedflib.bdf");
    let breath = &survey(&bdf, "").unwrap().columns[3];
    assert!(breath.role == ColumnRole::LeftOut && breath.reason.contains("10 samples a second"));
    let series = read(&bdf, "columns=Breath").unwrap();
    assert_eq!((series.rows(), series.step), (30, Some(0.1)));
    assert!(refusal(&bdf, "columns=Fz,Breath").contains("columns of one rate"));
    let cut_short = read(&bdf[..bdf.len() - 9], "").unwrap();
    assert!(cut_short.rows() == 40 && cut_short.notes[0].contains("2 of the 3 records"));
}

#[test]
fn a_layout_names_the_axes_in_any_order_of_storage() {
    for layout in &Layout::ALL[1..] {
        let axes = Vec::from_iter(layout.name().split('-'));
        // Time is the shortest axis, so no guess would find it.
        let (trials, samples) = if axes.len() == 3 { (30, 2) } else { (1, 2) };
        let length = |axis: &&str| match *axis {
            "trials" => trials,
            "channels" => 3,
            _ => samples,
        };
        let shape = Vec::from_iter(axes.iter().map(length));
        let array = phiscope::ndarray::ArrayD::from_shape_fn(&shape[..], |place| {
            let along =
                |name| axes.iter().position(|axis| *axis == name).map_or(0, |axis| place[axis]);
            recorded()[(along("trials") * samples + along("time"), along("channels"))]
        });
        let shape = Vec::from_iter(shape.iter().map(|&length| length as u64));
        for (order, stored) in [(npyz::Order::C, array.view()), (npyz::Order::Fortran, array.t())] {
            let series = read(
                npy(&shape, order, stored.iter().copied()),
                &format!("layout={}", layout.name()),
            )
            .unwrap();
            assert!(
                series.to_array().iter().eq(recorded().iter().take(3 * trials * samples)),
                "{layout:?}"
            );
            assert_eq!(series.unbroken().count(), trials);
        }
    }
    assert!(refusal(file("numpy-trials.npy"), "layout=time-channels").contains("has 2 axes"));
    assert_eq!(read("a,1.5,2,0\nb,4,3,7\n", "layout=channels-time").unwrap().names, ["a", "b"]);
}

#[test]
fn a_dataset_is_chosen_by_its_name() {
    assert_eq!(read(file("numpy-two.npz"), "dataset=after").unwrap().to_array(), -recorded());
    assert!(refusal(file("pandas.xlsx"), "dataset=Sheet1").contains("\"About\" and \"Data\""));
    assert!(
        read(file("pandas.xlsx"), "")
            .unwrap()
            .notes
            .iter()
            .any(|note| note.contains("not \"About\""))
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    assert!(refusal(file("hdf5.mat"), "").contains("'-v7'"));
    for (name, ..) in FILES.iter().filter(|(name, ..)| !name.ends_with("df")) {
        let whole = file(name);
        let refusal = refusal(&whole[..whole.len() - 30], "");
        assert!(refusal.contains("damaged or incomplete"), "{name}: {refusal}");
    }
}

type Edits = Vec<(Index, u8)>;

fn spoilt(mut bytes: Vec<u8>, edits: &Edits, reach: usize) -> Vec<u8> {
    for (place, byte) in edits {
        let place = place.index(bytes.len().min(reach));
        bytes[place] = *byte;
    }
    bytes
}

/// With checksums that fit, so that the edits get past them.
fn spoilt_inside(archive: &[u8], edits: &Edits, reach: usize) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let (mut member, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        member.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8(member.name_raw().into()).unwrap();
        let is_data =
            !name.ends_with(".xml") && !name.ends_with(".rels") || name.contains("sheets/");
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(name, stored).unwrap();
        writer.write_all(&if is_data { spoilt(bytes, edits, reach) } else { bytes }).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_spoilt_file_gives_numbers_or_a_message(
        (name, ..) in select(&FILES[..]),
        edits in prop::collection::vec((any::<Index>(), select(&b"\0\x01\x02\x0e\x14\x7f\xff 0199-.,eZ"[..])), 1..5),
        reach in select(&[130, 400, 2000, usize::MAX][..]),
        is_inside: bool,
    ) {
        let whole = file(name);
        let bytes = match is_inside && whole.starts_with(b"PK") {
            true => spoilt_inside(&whole, &edits, reach),
            false => spoilt(whole, &edits, reach),
        };
        match read(&bytes, "gaps=break") {
            Ok(series) => {
                prop_assert!(series.to_array().iter().all(|value| value.is_finite()));
                prop_assert_eq!(series.unbroken().map(|rows| rows.len()).sum::<usize>(), series.rows());
                prop_assert!(survey(&bytes, "").unwrap().rows >= series.rows());
            }
            Err(error) => prop_assert!(error.is_bad_input() && survey(&bytes, "").err().is_none_or(|error| error.is_bad_input())),
        }
    }
}
