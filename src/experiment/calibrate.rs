//! Do the proxies track the real thing? Each is set against exact system φ, over random noisy networks.

use ndarray::{Array1, Array2};

use super::{Context, Experiment, Outcome, Sheet, proxies::of_covariance};
use crate::{
    Control, Measured, Result,
    figure::{Figure, Unit},
    math::{
        parallel::in_long_stage,
        random::Stream,
        statistics::{mean, spearman},
    },
    phi::{
        Lagged, Partition,
        causal::{Interventions, donor},
        exact::{Network, bits},
    },
    settings::{PhiMeasure, Setting, Settings},
};

/// A network runs in this many streams from random states, each for so many steps after its first 100.
const STREAMS: usize = 32;
const STEPS: usize = 1000;
const WASHOUT: usize = 100;
/// Causal integration uses one step in this many, for it tries every cut.
const CAUSAL_STRIDE: usize = 50;
const SLOPE: f64 = 4.0;

settings! {
    /// Random networks of noisy binary units, in two modules.
    pub struct CalibrateSettings {
        /// Units in each network.
        nodes: u32 = 8 => Setting::whole("Units", 3..=12);
        /// How many networks are drawn.
        networks: u32 = 100 => Setting::whole("Networks", 3..=10_000);
        /// The size of the weights round a ring of all the units, beside the other weights' standard deviation of 1.
        ring: f64 = 5.0 => Setting::real("Ring", 0.0..=100.0);
        /// The least coupling. A network's coupling is the root mean square of its units' weighted sums.
        min_coupling: f64 = 0.2 => Setting::real("Least coupling", 0.01..=2.0);
        /// The greatest coupling. Each network's is drawn evenly between the two.
        max_coupling: f64 = 1.0 => Setting::real("Greatest coupling", 0.01..=2.0);
        /// Each network's modularity is drawn evenly from 0 to this. At 1, no wire joins its two modules.
        max_modularity: f64 = 1.0 => Setting::real("Greatest modularity", 0.0..=1.0);
        /// System φ is averaged over this many of the states that the network visits.
        states: u32 = 32 => Setting::whole("States", 1..=1000);
        /// Principal directions that Auto-Φ leaves out.
        rank: u32 = 1 => Setting::whole("Rank", 1..=2);
        /// Seed of the networks and their noise.
        seed: u32 = 0 => Setting::seed();
    }
}

impl Settings for CalibrateSettings {
    const COMMAND: &'static str = "calibrate";
}

/// Sets each proxy against exact system φ, over many random networks.
#[derive(Debug)]
pub struct Calibrate;

/// How the proxies go with system φ.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Of each network.
    pub system_phi: Array1<f64>,
    /// One for each proxy.
    pub proxies: Vec<Comparison>,
}

/// One proxy beside system φ.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// What its metrics' names begin with.
    pub name: String,
    /// Its value for each network.
    pub values: Vec<Figure>,
    /// Its rank correlation with system φ, over the networks for which it is defined.
    pub correlation: Figure,
}

impl Experiment for Calibrate {
    type Settings = CalibrateSettings;
    type Input = ();
    type Outcome = Findings;
    const ABOUT: &'static str = "Set every proxy against exact system φ, on random small networks";

    async fn run(settings: &CalibrateSettings, _: &(), context: Context<'_>) -> Result<Findings> {
        let mut stream = Stream::new(settings.seed, "networks");
        let streams = (0..settings.networks).map(|_| stream.fork());
        let one =
            async |mut stream: Stream, own: &dyn Control| measure(settings, &mut stream, own).await;
        let (exact, proxies): (Vec<f64>, Vec<_>) =
            in_long_stage(context.control, "measuring networks", streams, one)
                .await?
                .into_iter()
                .unzip();

        let gaussian = PhiMeasure::ALL
            .map(|measure| (measure.name().replace('-', "_"), measure.label(), Unit::Bits));
        let others = [
            ("auto_phi".into(), "Auto-Φ", Unit::Share),
            ("causal".into(), "Causal integration", Unit::Percent),
        ];
        let compare = |(place, (name, label, unit)): (usize, (String, &str, Unit))| {
            let values = Vec::from_iter(
                proxies
                    .iter()
                    .map(|own: &Vec<Measured<f64>>| Figure::new(label, unit, own[place].clone())),
            );
            let (proxy, exact): (Vec<_>, Vec<_>) = values
                .iter()
                .zip(&exact)
                .filter_map(|(own, &exact)| Some((own.number()?, exact)))
                .unzip();
            let correlation = Figure::new(
                format!("Rank correlation with system φ: {label}"),
                Unit::None,
                spearman(&proxy, &exact),
            );
            Comparison { name, values, correlation: correlation.headline() }
        };
        Ok(Findings {
            proxies: others.into_iter().chain(gaussian).enumerate().map(compare).collect(),
            system_phi: exact.into(),
        })
    }
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        for Comparison { name, values, correlation } in &self.proxies {
            sheet.show(&format!("{name}_spearman"), correlation);
            sheet.figures(name, values.iter().cloned());
        }
        let zeros = mean(self.system_phi.iter().map(|&phi| f64::from(phi == 0.0)))
            .expect("there are networks");
        sheet.show(
            "zero_share",
            &Figure::new("Networks whose system φ was 0 in every state", Unit::Share, zeros),
        );
        sheet.series("system_phi", self.system_phi.iter().copied());
    }
}

/// Normal weights and a ring, with those between the two modules weakened, and all scaled to the coupling.
fn draw(settings: &CalibrateSettings, stream: &mut Stream) -> Result<Network> {
    let &CalibrateSettings { min_coupling, max_coupling, max_modularity, .. } = settings;
    let coupling = min_coupling + (max_coupling - min_coupling) * stream.unit();
    let (nodes, bridge) = (settings.nodes as usize, 1.0 - max_modularity * stream.unit());
    let scale = |a, b| if (a < nodes / 2) == (b < nodes / 2) { 1.0 } else { bridge };
    let weights = Array2::from_shape_fn((nodes, nodes), |(a, b)| {
        let ring = if (a + 1) % nodes == b { settings.ring * stream.sign() } else { 0.0 };
        scale(a, b) * (ring + stream.normal())
    });
    let drawn = (weights.iter().map(|weight| weight * weight).sum::<f64>() / nodes as f64).sqrt();
    Network::from_weights(&(weights * (coupling / drawn)), &vec![0.0; nodes], SLOPE)
}

/// One network's mean system φ, and then Auto-Φ, causal integration and each Gaussian measure.
async fn measure(
    settings: &CalibrateSettings,
    stream: &mut Stream,
    control: &dyn Control,
) -> Result<(f64, Vec<Measured<f64>>)> {
    let network = draw(settings, stream)?;
    let nodes = network.units();
    let mut states = [(); STREAMS].map(|()| stream.below(1 << nodes) as usize);
    let visited = Vec::from_iter((0..WASHOUT + STEPS).map(|_| {
        states = states.map(|state| {
            (0..nodes)
                .map(|unit| usize::from(stream.unit() < network.on(unit, state)) << unit)
                .sum()
        });
        states
    }));
    let visited = &visited[WASHOUT..];

    let mut total = 0.0;
    for draw in 0..settings.states as usize {
        control.progress("", draw as f64 / f64::from(settings.states));
        control.pause().await?;
        total +=
            network.system_phi(visited[stream.below(STEPS as u32) as usize][draw % STREAMS])?;
    }

    let (auto_phi, gaussian) = of_covariance(&covariance(visited, nodes), settings.rank as usize);
    let proxies = [auto_phi, causal(&network, visited)].into_iter().chain(gaussian);
    Ok((total / f64::from(settings.states), proxies.collect()))
}

/// Of the units' states with their next, each counted as 0 or 1.
fn covariance(visited: &[[usize; STREAMS]], nodes: usize) -> Lagged {
    let mut sums = Array2::<u32>::zeros((2 * nodes + 1, 2 * nodes + 1));
    for (past, present) in visited.windows(2).flat_map(|pair| pair[0].into_iter().zip(pair[1])) {
        let on = bits(past | present << nodes | 1 << (2 * nodes));
        on.clone().for_each(|a| on.clone().for_each(|b| sums[(a, b)] += 1));
    }
    Lagged::of_sums(nodes, 1, |a, b| sums[(a, b)].into())
}

/// Over every cut in two, with a unit's chance of being on as its activation.
fn causal(network: &Network, visited: &[[usize; STREAMS]]) -> Measured<f64> {
    let nodes = network.units();
    let cuts = (1..1usize << (nodes - 1))
        .map(|part| Partition::by_label((0..nodes).map(|unit| part >> unit & 1)));
    let mut sums = Interventions::new(cuts.collect(), STREAMS);
    for states in visited.iter().step_by(CAUSAL_STRIDE) {
        let next = |swapped: usize| {
            let mixed: [usize; STREAMS] = std::array::from_fn(|stream| {
                states[stream] & !swapped | states[donor(stream, STREAMS)] & swapped
            });
            Array2::from_shape_fn((nodes, STREAMS), |(unit, stream)| {
                network.on(unit, mixed[stream]) as f32
            })
        };
        sums.add(next(0).view(), |_, swapped| next(swapped.iter().map(|unit| 1 << unit).sum()));
    }
    sums.finish().map(|causal| causal.percent)
}
