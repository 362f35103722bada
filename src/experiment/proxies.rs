//! Does Auto-Φ track Gaussian Φ at its minimum-information bipartition? Both are computed exactly,
//! from the covariances of random linear systems. Both are proxies: neither is IIT's Φ.

use faer::{Mat, Side};
use ndarray::Array1;

use super::{Context, Experiment, Outcome, Sheet};
use crate::{
    Error, Measured, Result, Undefined,
    figure::{Figure, Note, Unit},
    math::{parallel::in_stage, random::Stream, statistics::spearman},
    phi::{Autoregression, Dynamics, Lagged, auto, search::Search},
    settings::{Conflict, PhiMeasure, Setting, Settings},
};

settings! {
    /// Random linear systems, small enough that every cut of them can be tried.
    pub struct ProxiesSettings {
        /// Nodes in each system.
        nodes: u32 = 8 => Setting::whole("Nodes", 2..=12);
        /// Principal directions that Auto-Φ leaves out. It must be under the number of nodes.
        rank: u32 = 1 => Setting::whole("Rank", 1..=11);
        /// How many systems are drawn.
        systems: u32 = 100 => Setting::whole("Systems", 3..=10_000);
        /// Seed of the systems.
        seed: u32 = 0 => Setting::seed();
    }
}

impl Settings for ProxiesSettings {
    const COMMAND: &'static str = "proxies";

    fn conflict(&self) -> Option<Conflict> {
        let Self { rank, nodes, .. } = self;
        (rank >= nodes).then(|| Conflict {
            setting: "rank",
            message: format!("rank must be under the {nodes} nodes, not {rank}: Auto-Φ would be 0"),
        })
    }
}

/// Sets Auto-Φ against each Gaussian measure, over many random systems.
#[derive(Debug)]
pub struct Proxies;

/// How the proxies go together.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Of each system.
    pub auto_phi: Array1<f64>,
    /// One for each Gaussian measure.
    pub measures: Vec<Comparison>,
}

/// One Gaussian measure beside Auto-Φ.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Which one.
    pub measure: PhiMeasure,
    /// Its value for each system, at that system's weakest cut.
    pub bits: Array1<f64>,
    /// Its rank correlation with Auto-Φ.
    pub correlation: Figure,
}

impl Experiment for Proxies {
    type Settings = ProxiesSettings;
    type Input = ();
    type Outcome = Findings;
    const ABOUT: &'static str =
        "Set Auto-Φ against Gaussian Φ at its weakest cut, on random small systems";

    async fn run(settings: &ProxiesSettings, _: &(), context: Context<'_>) -> Result<Findings> {
        let mut stream = Stream::new(settings.seed, "systems");
        let systems = (0..settings.systems).map(|_| draw(settings.nodes as usize, &mut stream));
        let one = |system| {
            measure(&system, settings.rank as usize).map_err(|why| Error::Failed(why.into()))
        };
        let figures = in_stage(
            context.control,
            "measuring systems",
            Result::<Vec<_>>::from_iter(systems)?,
            one,
        );
        let (auto_phi, gaussian): (Vec<f64>, Vec<Vec<f64>>) =
            figures.await?.into_iter().collect::<Result<_>>()?;

        let caveat =
            "Both are statistical proxies. Neither is integrated information theory's exact Φ.";
        let compare = |(place, measure): (usize, PhiMeasure)| {
            let bits = Vec::from_iter(gaussian.iter().map(|figures| figures[place]));
            let label = format!("Rank correlation of Auto-Φ and {measure}");
            let correlation = Figure {
                is_headline: measure == PhiMeasure::Geometric,
                ..Figure::new(label, Unit::None, spearman(&auto_phi, &bits))
                    .with_caveats([Note::new("phi", caveat)])
            };
            Comparison { measure, bits: bits.into(), correlation }
        };
        let measures = PhiMeasure::ALL.into_iter().enumerate().map(compare).collect();
        Ok(Findings { auto_phi: auto_phi.into(), measures })
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        for Comparison { measure, bits, correlation } in &self.measures {
            sheet.show(&measure.metric("spearman"), correlation);
            sheet.series(&measure.metric("bits"), bits.iter().copied());
        }
        sheet.series("auto_phi", self.auto_phi.iter().copied());
    }
}

/// Normal weights at a spectral radius from U(0.2, 0.95), those between the two halves scaled by
/// U(0, 1). All the noise has one correlation, from U(0, 0.5).
fn draw(nodes: usize, stream: &mut Stream) -> Result<Autoregression> {
    let (radius, bridge, shared) = (0.2 + 0.75 * stream.unit(), stream.unit(), 0.5 * stream.unit());
    let scale = |a, b| if (a < nodes / 2) == (b < nodes / 2) { 1.0 } else { bridge };
    let share = |a, b| if b == nodes { shared } else { f64::from(a == b) * (1.0 - shared) };
    let mut system = Autoregression {
        weights: Mat::from_fn(nodes, nodes, |a, b| scale(a, b) * stream.normal()),
        mixing: Mat::from_fn(nodes, nodes + 1, |a, b| share(a, b).sqrt()),
    };
    let drawn = system.radius()?;
    system.weights *= radius / drawn;
    Ok(system)
}

fn measure(system: &Autoregression, rank: usize) -> Measured<(f64, Vec<f64>)> {
    let (auto_phi, gaussian) = of_covariance(&system.lagged(1), rank);
    Ok((auto_phi?, gaussian.into_iter().collect::<Measured<_>>()?))
}

/// Auto-Φ, and each measure at its own weakest cut.
pub(super) fn of_covariance(lagged: &Lagged, rank: usize) -> (Measured<f64>, Vec<Measured<f64>>) {
    let auto_phi = (lagged.past().self_adjoint_eigenvalues(Side::Lower))
        .map(|rising| auto::of_eigenvalues(&Vec::from_iter(rising.into_iter().rev()), rank).0)
        .map_err(|_| Undefined::new("a covariance has no eigenvalues"));
    let dynamics = Dynamics::new(lagged);
    let at_weakest = |measure| {
        let dynamics = dynamics.as_ref().map_err(Undefined::clone)?;
        dynamics.phi(measure, &Search { dynamics, measure, normalized: false }.run()?.partition)
    };
    (auto_phi, PhiMeasure::ALL.map(at_weakest).into())
}
