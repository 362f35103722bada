//! The two readouts that take long, and that few runs ask for.

use futures::{FutureExt, future::LocalBoxFuture};

use super::{
    Logistic, Retrieval, Ridge,
    runner::{Runner, only_if},
};
use crate::{
    Result,
    corpus::Splits,
    settings::{Measure, ReservoirSettings},
};

type Measuring<'a> = LocalBoxFuture<'a, Result<(Option<Logistic>, Option<Retrieval>)>>;

/// The logistic readout and retrieval. Their code is only in a program that names [`Self::LINKED`],
/// which keeps it out of the page's first download.
#[derive(Debug, Clone, Copy)]
pub struct SlowReadouts(
    for<'a> fn(&'a Runner, &'a ReservoirSettings, Splits<'a>, Option<&'a Ridge>) -> Measuring<'a>,
);

impl SlowReadouts {
    /// The one value of this type.
    pub const LINKED: Self = Self(|runner, settings, text, ridge| {
        let wants = |measure| settings.measure.contains(&measure);
        // One at a time: each keeps every thread busy, and may take the whole memory budget.
        let both = async move {
            let logistic =
                only_if(wants(Measure::Logistic), Logistic::measure(runner, settings, text))
                    .await?;
            let retrieval = match ridge.filter(|_| wants(Measure::Retrieval)) {
                Some(ridge) => Some(Retrieval::measure(runner, text, ridge, settings.seed).await?),
                None => None,
            };
            Ok((logistic, retrieval))
        };
        both.boxed_local()
    });

    /// Whether these settings ask for either.
    pub fn are_wanted(settings: &ReservoirSettings) -> bool {
        [Measure::Logistic, Measure::Retrieval].iter().any(|own| settings.measure.contains(own))
    }

    pub(super) fn measure<'a>(
        self,
        runner: &'a Runner,
        settings: &'a ReservoirSettings,
        text: Splits<'a>,
        ridge: Option<&'a Ridge>,
    ) -> Measuring<'a> {
        self.0(runner, settings, text, ridge)
    }
}
