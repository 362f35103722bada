//! Seeded property tests of the text's cleaning, its cut, and whole runs on random settings.

use phiscope::{
    corpus::{Cleaned, Corpus, spell},
    experiment::reservoir::measure,
    reservoir::Segmentation,
};
use proptest::{prelude::*, sample::select};

use crate::support::{seeded, settings};

#[test]
fn text_is_cleaned_as_text8_was() {
    let cleaned = |text| spell(&Cleaned::new(text).symbols);
    assert_eq!(
        cleaned("“Ça coûte 20€,” said\r\nStraße™ Æsop’s ﬁn.\n"),
        "ca coute two zero said strasse aesop s fin"
    );
    assert_eq!(cleaned(" already clean "), " already clean ");
    assert_eq!(cleaned(" two lines \nof prose \n"), "two lines of prose");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cleaning_twice_changes_nothing(text in "(\\PC|[ a-z0-9\n]){0,60}") {
        let once = spell(&Cleaned::new(&text).symbols);
        prop_assert!(!once.contains("  "));
        let twice = spell(&Cleaned::new(&once).symbols);
        prop_assert!(twice == once || once == " ", "{once:?} became {twice:?}");
    }

    #[test]
    fn segments_cover_their_range_once(length in 1..90_000_usize, start in 0..50_usize, groups in 1..4_usize) {
        let text: Vec<u8> = (0..start + length).map(|i| (i % 251) as u8).collect();
        let mut read = Vec::new();
        for segments in Segmentation::new(&text, start..text.len(), 200).batches(groups) {
            for (group, lane) in (0..segments.groups() * 16).map(|i| (i / 16, i % 16)) {
                let counted = (0..segments.length()).filter(|&step| segments.mask(group, step).0[lane] == 1.0);
                read.extend(counted.map(|step| segments.symbols_at(group, step as isize)[lane]));
            }
        }
        prop_assert!(read == text[start..]);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_tiny_run_gives_numbers_or_reasons(
        (blocks, width, fan_in, seed) in (1..5_u32, 1..16_u32, 1..12_u32, any::<u32>()),
        scales in prop::array::uniform6(select(&[0.0, 1e-300, 1e-30, 1e-6, 0.5, 1.0, 10.0][..])),
        variant in select(&["plain", "heterogeneous", "mean-field"][..]),
        leak in select(&[0.01, 0.5, 1.0][..]),
        lengths in (100..3000, 100..3000, 0..200),
    ) {
        let [attention, quadratic, rho, input, bias, lambda] = scales;
        let (units, (train, valid, test)) = (blocks * width, lengths);
        let settings = settings(&format!(
            "units={units}&blocks={blocks}&fan-in={fan_in}&seed={seed}&variant={variant}&leak={leak}&\
             attention-gain={attention}&quadratic-gain={quadratic}&rho={rho}&input-scale={input}&\
             bias-scale={bias}&lambda={lambda}&train-chars={train}&valid-chars={valid}&test-chars={test}"
        ));
        let report = measure(&settings, &Corpus::sample())?.report;
        // JSON turns a NaN into a null, which would then have no reason beside it.
        for (name, value) in &report.metrics {
            let explains = |status: &String| status.ends_with("_status") && status[..3] == name[..3];
            prop_assert!(!value.is_null() || report.metrics.keys().any(explains), "{name}: {report:?}");
        }
    }
}
