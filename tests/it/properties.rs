//! Seeded property tests of whole runs on random settings.

use phiscope::{corpus::Corpus, experiment::reservoir::measure};
use proptest::{prelude::*, sample::select};

use crate::{
    random_input::check,
    support::{seeded, settings},
};

proptest! {
    #![proptest_config(seeded(40))]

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
        check(Ok(measure(&settings, &Corpus::sample())?.report))?;
    }
}
