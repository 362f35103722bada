//! Φ of a whole series, a condition or a subset, with its cut and its uncertainty.

use super::{
    soundness::check_count,
    verdict::{SIGNIFICANT, Verdict},
};
use crate::{
    Control, Measured, Result,
    error::measured,
    figure::{Figure, Note, Unit, Value},
    math::{
        random::Stream,
        statistics::{Sorted, mean},
        tails::chi_square_score,
    },
    phi::{
        Dynamics, Lagged, Partition,
        gaussian::{blocks::Blocks, mixing, null::Null, sample::Sample},
        search::{Found, Search},
    },
    settings::{PhiMeasure, PhiSettings, Ranking, Switch},
};

/// A second cut is not tested if its Φ lies so many standard deviations beyond chance.
const BEYOND_DOUBT: f64 = 10.0;

/// Φ of some transitions.
#[derive(Debug, Clone)]
pub struct Estimate {
    /// The estimate less its bias, with its interval.
    pub corrected: Figure,
    /// The plug-in estimate, with the same interval.
    pub bits: Figure,
    /// What chance adds to the plug-in estimate, in bits.
    pub bias: f64,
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
    /// How long each variable remembers its level, as a share of the transitions.
    pub(super) memories: Vec<f64>,
    /// The bootstrap's errors, whose mean is 0. There are none if the noise is not known.
    pub(super) errors: Vec<f64>,
}

/// How the data compare with surrogates in which no part acts on another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Noise {
    /// The surrogates' mean Φ, in bits.
    pub surrogate: f64,
    /// The chance that one of them has as much geometric Φ as the data, at the least evident cut.
    pub p_value: f64,
    /// The chance that mixed independent sources would be as asymmetric in time across the cut.
    pub mixing_p_value: f64,
    /// Whether they were made from the blocks' sums, as a long recording allows, and not row by row.
    pub is_large_sample: bool,
    /// The p-value from a fitted curve, which can be far under one in the number of surrogates.
    pub(super) tail: f64,
}

impl Noise {
    /// What its two p-values say.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.p_value, self.mixing_p_value)
    }
}

impl Estimate {
    /// The cut is searched for unless it is given. `name` sets its random draws apart from others'.
    pub(super) async fn new(
        settings: &PhiSettings,
        (sample, blocks): (&Sample<'_>, &Blocks),
        given: Option<&Partition>,
        name: &str,
        control: &dyn Control,
    ) -> Result<Self> {
        let plain = Dynamics::new(&blocks.lagged)?;
        let errors = blocks.errors(control).await?;
        let sampled = plain.clone().sampled(errors.sampling);
        let dynamics = if settings.rank_cuts == Ranking::Corrected { &sampled } else { &plain };

        let (measure, normalized) = (settings.phi_measure, settings.normalize == Switch::On);
        let (partition, search) = match given {
            Some(given) => (given.clone(), None),
            None => {
                let found = Search { dynamics, measure, normalized }.run_under(control).await?;
                (found.partition.clone(), Some(found))
            }
        };
        let bits = dynamics.phi(measure, &partition)?;

        let null = Null { sample, blocks, errors: &errors, measure };
        let stream = &mut Stream::new(settings.table.seed, name);
        let resample = async {
            blocks.check_count()?;
            let rivals = search.iter().flat_map(|found| &found.rivals);
            let cuts = Vec::from_iter([&partition].into_iter().chain(rivals).cloned());
            let draws = blocks.bootstrap(measure, &cuts, stream, control).await?;
            let doubtful = match &search {
                None => partition.clone(),
                Some(found) => doubtful_cut(settings, found, &sampled, control).await?,
            };
            Ok((draws, test(null, &sampled, [&partition, &doubtful], stream, control).await?))
        };
        let (draws, noise) = match measured(resample.await)? {
            Ok((draws, noise)) => (draws, Ok(noise)),
            Err(why) => (Vec::new(), Err(why)),
        };

        let means = Vec::from_iter(
            (0..draws.first().map_or(0, Vec::len))
                .filter_map(|cut| mean(draws.iter().map(|draw| draw[cut]))),
        );
        let bias = match &noise {
            Ok(noise) if measure == PhiMeasure::Geometric => noise.surrogate,
            // The other measures are not 0 on surrogates, whose mean is then more than bias.
            Ok(_) => means[0] - bits,
            Err(_) => sampled.bias(measure, partition.pairs()),
        };
        let corrected = (bits - bias).max(measure.lower_bound());
        let errors = Vec::from_iter(draws.iter().map(|draw| draw[0] - means[0]));
        // The least of several like cuts is too low, by as much as the largest of their errors.
        let largest = |draw: &Vec<f64>| {
            draw.iter().zip(&means).map(|(bits, mean)| bits - mean).fold(f64::MIN, f64::max)
        };
        let ends = |errors: &[f64]| interval(corrected, errors, measure.lower_bound());
        let interval = ends(&errors).zip(ends(&Vec::from_iter(draws.iter().map(largest))));
        let interval = interval.map(|([low, _], [_, high])| [low, high]);
        let figure = |label: String, bits: f64| Figure {
            interval: interval.clone(),
            ..Figure::new(label, Unit::Bits, bits).with_caveats(caveats(&noise, search.as_ref()))
        };
        Ok(Self {
            corrected: figure(format!("Φ, {measure}"), corrected),
            bits: figure(format!("Φ, {measure}, with its bias"), bits),
            transitions: sample.count(),
            memories: blocks.memories(),
            lagged: blocks.lagged.clone(),
            dynamics: sampled,
            bias,
            partition,
            search,
            noise,
            errors,
        })
    }

    /// Adds what each of its figures should be read with.
    pub(super) fn warn(&mut self, caveats: &[Note]) {
        self.corrected.caveats.extend_from_slice(caveats);
        self.bits.caveats.extend_from_slice(caveats);
    }
}

/// The sums that an estimate is made from, if there are transitions enough for one.
pub(super) async fn blocks_of(sample: &Sample<'_>, control: &dyn Control) -> Result<Blocks> {
    check_count(sample.count(), sample)?;
    Blocks::new(sample, control).await
}

/// The cut with the least evidence of coupling, which only a search by corrected geometric Φ finds.
async fn doubtful_cut(
    settings: &PhiSettings,
    found: &Found,
    dynamics: &Dynamics,
    control: &dyn Control,
) -> Result<Partition> {
    let measure = PhiMeasure::Geometric;
    if settings.phi_measure == measure && settings.rank_cuts == Ranking::Corrected {
        return Ok(found.doubtful.clone());
    }
    Ok(Search { dynamics, measure, normalized: false }.run_under(control).await?.doubtful)
}

/// A system is integrated only if every cut loses something, so the larger p-value counts.
async fn test(
    null: Null<'_>,
    dynamics: &Dynamics,
    [weakest, doubtful]: [&Partition; 2],
    stream: &mut Stream,
    control: &dyn Control,
) -> Result<Noise> {
    let geometric = |cut| dynamics.phi(PhiMeasure::Geometric, cut);
    let mut chance = null.test(weakest, geometric(weakest)?, stream, control).await?;
    if doubtful != weakest {
        let weights = |cut: &Partition| (2 * null.sample.order * cut.pairs()) as f64;
        let (bits, each) = (geometric(doubtful)?, chance.geometric / weights(weakest));
        if chi_square_score(bits / each, weights(doubtful)) < BEYOND_DOUBT {
            chance = chance.or_more_cautious(null.test(doubtful, bits, stream, control).await?);
        }
    }
    Ok(Noise {
        surrogate: chance.measured,
        p_value: chance.p_value,
        mixing_p_value: mixing::p_value(null.blocks, weakest, stream)?,
        is_large_sample: chance.is_large_sample,
        tail: chance.tail,
    })
}

fn caveats(noise: &Measured<Noise>, search: Option<&Found>) -> impl Iterator<Item = Note> {
    let of_noise = match noise {
        Ok(noise) if noise.p_value > SIGNIFICANT => Some(
            "This is no more than noise would score: surrogates with no coupling often reach it.",
        ),
        Ok(_) => None,
        Err(_) => Some("With so few samples, this figure may be nothing but noise."),
    };
    of_noise.map(|text| Note::new("phi", text)).into_iter().chain(search_caveat(search))
}

pub(super) fn search_caveat(search: Option<&Found>) -> Option<Note> {
    let text = "There are too many variables to try every cut, so another may lose less.";
    search.filter(|found| !found.is_exact).map(|_| Note::new("phi", text))
}

/// A figure plus the central 95 % of some errors, if there are any. It cannot be under `min`.
pub(super) fn interval(figure: f64, errors: &[f64], min: f64) -> Option<[Value; 2]> {
    let ends = Sorted::new(errors.iter().copied())?.central_interval();
    Some(ends.map(|error| (figure + error).max(min).into()))
}
