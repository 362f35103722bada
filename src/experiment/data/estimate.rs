//! Φ of a whole series, or of one condition, with its cut and its uncertainty.

use super::{request::Request, soundness};
use crate::{
    Control, Measured, Result,
    error::measured,
    figure::{Figure, Note, Unit, Value},
    math::{random::Stream, statistics::Sorted},
    phi::{
        Dynamics, Lagged, Partition,
        gaussian::resample::Uncertainty,
        search::{Found, Search},
    },
    settings::Switch,
};

/// Above this p-value, a figure is said to be no more than noise.
const SIGNIFICANT: f64 = 0.05;

/// Φ of some transitions.
#[derive(Debug, Clone)]
pub struct Estimate {
    /// The plug-in estimate. Its interval has the estimator's bias taken off.
    pub bits: Figure,
    /// The cut that it is taken across.
    pub partition: Partition,
    /// How that cut was found, unless it was given.
    pub search: Option<Found>,
    /// How much of it is noise.
    pub noise: Measured<Noise>,
    /// How many transitions it rests on.
    pub transitions: usize,
    pub(super) lagged: Lagged,
    pub(super) dynamics: Dynamics,
    /// The bootstrap's values, less the bias. There are none if the noise is not known.
    pub(super) draws: Vec<f64>,
}

/// What surrogates score that have the data's zero-lag correlations and no dynamics.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Noise {
    /// Their mean Φ, in bits.
    pub surrogate: f64,
    /// How far that lies above their true Φ.
    pub bias: f64,
    /// The chance that one of them scores as high as the data.
    pub p_value: f64,
}

impl Estimate {
    pub(super) async fn new(
        request: &Request<'_>,
        condition: Option<usize>,
        control: &dyn Control,
    ) -> Result<Self> {
        let Request { settings, data, lag, .. } = request;
        let transitions = data.transitions(*lag, 0..usize::MAX, condition);
        soundness::check_count(transitions.count(), data.series.names.len(), *lag)?;
        let blocks = transitions.blocks(control).await?;
        let lagged = blocks.lagged();
        let (dynamics, caution) = soundness::check(data, &lagged)?;

        let (measure, normalized) = (settings.phi_measure, settings.normalize == Switch::On);
        let (partition, search) = match &request.partition {
            Some(given) => (given.clone(), None),
            None => {
                let found =
                    Search { dynamics: &dynamics, measure, normalized }.run_under(control).await?;
                (found.partition.clone(), Some(found))
            }
        };
        let bits = dynamics.phi(measure, &partition)?;
        let name = format!("resamples {}", condition.map_or(0, |condition| condition + 1));
        let mut stream = Stream::new(settings.table.seed, &name);
        let (noise, draws) =
            match measured(blocks.uncertainty(measure, &partition, &mut stream, control).await)? {
                Ok(Uncertainty { surrogate, bias, p_value, draws }) => {
                    (Ok(Noise { surrogate, bias, p_value }), draws)
                }
                Err(why) => (Err(why), Vec::new()),
            };

        let of_noise = match &noise {
            Ok(noise) if noise.p_value > SIGNIFICANT => Some(
                "This is no more than noise would score: surrogates with the same zero-lag \
                 correlations and no dynamics often reach it.",
            ),
            Ok(_) => None,
            Err(_) => Some("With so few samples, this figure may be nothing but noise."),
        };
        let of_search = search.as_ref().filter(|found| !found.is_exact);
        let of_search = of_search
            .map(|_| "There are too many variables to try every cut, so another may lose less.");
        let caveats =
            [of_noise, of_search].into_iter().flatten().map(|text| Note::new("phi", text));
        let caveats = caveats.chain(caution.map(|text| Note::new("data", text)));
        let bits = Figure {
            interval: interval(&draws, measure.lower_bound()),
            ..Figure::new(format!("Φ, {measure}"), Unit::Bits, bits).with_caveats(caveats)
        };
        Ok(Self {
            bits,
            partition,
            search,
            noise,
            transitions: transitions.count(),
            lagged,
            dynamics,
            draws,
        })
    }
}

/// The central 95 % of some draws, if there are any, of a figure that cannot be under `min`.
pub(super) fn interval(draws: &[f64], min: f64) -> Option<[Value; 2]> {
    Some(Sorted::new(draws.iter().copied())?.central_interval().map(|end| end.max(min).into()))
}
