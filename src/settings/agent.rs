//! The agent experiment's table and presets.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{
    Cell, CellChoice, Choice, Choices, Conflict,
    Placement::{Custom, Main},
    Preset, Setting, Settings,
};
use crate::wording::{grouped, quoted};

const MAX_EPISODES: u32 = 100_000;
/// Over all seeds: every episode's figures are kept.
const MAX_EPISODES_IN_ALL: u32 = 2_000_000;
const MAX_EVENTS: usize = 1000;

settings! {
    /// An agent, its world, what breaks in it, and how the agent learns.
    pub struct AgentSettings {
        /// The agent's layers: the RIIU, the RIIU without its meta-state, or another cell with as many
        /// parameters. Several can race, as in riiu,mlp.
        cell: CellChoice = CellChoice::One(Cell::Riiu)
            => Setting::one_or_several("Agent").placed(Main);
        /// The grid. The one with a passage (backdoor) has a route that needs no move right. The
        /// paper's (corner) has none.
        world: WorldKind = WorldKind::Backdoor
            => Setting::one_of("World").placed(Main);
        /// The move that stops working, in all eight worlds at once.
        damage: Damage = Damage::To(Actuator::Right)
            => Setting::one_of("Actuator that fails")
                .placed(Main);
        /// It fails after this many episodes, or steps if the damage clock says so.
        damage_at: u32 = 50 => Setting::whole("Fails after", 0..=20 * MAX_EPISODES)
            .stops([10, 20, 30, 40, 50, 60, 75, 100, 150, 200, 300, 500, 1000])
            .placed(Main);
        /// Whether the time of the damage counts episodes, or steps of the whole run as the paper does.
        damage_clock: Clock = Clock::Episode => Setting::one_of("Damage clock");
        /// Further breaks and repairs, as in break-down-70,repair-down-90.5: down fails after 70
        /// episodes, and works again 5 steps into the episode after the 90th.
        events: String = String::new() => Setting::text("Breaks and repairs");
        /// Episodes to train for. Each plays 8 worlds and ends with one update.
        episodes: u32 = 150 => Setting::whole("Episodes", 1..=MAX_EPISODES)
            .stops([50, 75, 100, 150, 200, 300, 500, 1000]);
        /// Steps of [h; μ] that Auto-Φ's covariance is taken over.
        window: u32 = 64 => Setting::whole("Window", 2..=4096)
            .stops([8, 16, 24, 32, 48, 64, 96, 128, 256])
            .placed(Main);
        /// Eigen-directions that Auto-Φ sets aside. It measures what is left.
        rank: u32 = 16 => Setting::whole("Rank", 0..=384)
            .stops([1, 2, 4, 8, 12, 16, 24, 32, 48])
            .placed(Main);
        /// Weight of the reward for high Auto-Φ in the loss.
        phi_bonus: f64 = 0.02 => Setting::real("Φ bonus", 0.0..=1e6)
            .stops([0.0, 0.002, 0.02, 0.2, 2.0, 20.0, 200.0])
            .placed(Main);
        /// Number of layers.
        layers: u32 = 4 => Setting::whole("Layers", 1..=16).stops(1..=8);
        /// Width of the hidden state h, and of the broadcast.
        hidden: u32 = 32 => Setting::whole("Hidden width", 1..=256).stops([8, 16, 24, 32, 48, 64, 96, 128]);
        /// Width of the meta-state μ.
        meta: u32 = 16 => Setting::whole("Meta-state width", 1..=128).stops([2, 4, 8, 16, 24, 32, 48, 64]);
        /// The workspace keeps at most this many of the broadcast's features, the largest.
        top_k: u32 = 8 => Setting::whole("Workspace k", 0..=256).stops([0, 1, 2, 4, 8, 16, 32, 64]);
        /// Weight of the reward for an undecided policy, which keeps the agent exploring.
        entropy: f64 = 0.1 => Setting::real("Entropy bonus", 0.0..=1000.0)
            .stops([0.0, 0.01, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5]);
        /// Adam's step size.
        learning_rate: f64 = 5e-4 => Setting::real("Learning rate", 0.0..=1000.0)
            .stops([1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 0.01, 0.1, 1.0, 10.0]);
        /// How much a reward counts for each step that it lies ahead.
        discount: f64 = 0.99 => Setting::real("Discount γ", 0.0..=1.0).stops([0.5, 0.8, 0.9, 0.95, 0.99, 1.0]);
        /// Seed of the starting weights and of the agents' choices.
        seed: u32 = 0 => Setting::seed();
        /// Train on this many seeds, counting up from the seed, and report medians.
        seeds: u32 = 1 => Setting::whole("Seeds", 1..=1000).placed(Custom);
    }
}

choices! {
    /// The grid that an agent crosses.
    pub enum WorldKind {
        Backdoor = "backdoor": "With a passage",
        Corner = "corner": "The paper's, with no passage",
    }

    /// A move, and the part of the agent that makes it.
    pub enum Actuator {
        Up = "up": "Up",
        Down = "down": "Down",
        Left = "left": "Left",
        Right = "right": "Right",
    }

    /// What the time of a damage counts.
    pub enum Clock {
        Episode = "episode": "Episodes",
        Step = "step": "Steps of the whole run",
    }
}

// tsify does not know that serde writes an untagged variant as what it holds.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const TYPE: &str = r#"export type Damage = Actuator | "none";"#;

/// What is set to fail.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Damage {
    /// Nothing.
    None,
    /// This actuator.
    #[serde(untagged)]
    To(Actuator),
}

impl Choices for Damage {
    fn choices() -> Vec<Choice> {
        [Actuator::choices(), vec![Choice { name: "none", label: "Nothing" }]].concat()
    }
}

impl Damage {
    /// The actuator that fails, if one does.
    pub fn actuator(self) -> Option<Actuator> {
        if let Self::To(actuator) = self { Some(actuator) } else { None }
    }
}

/// A break or a repair, timed so that it means the same for every agent and seed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Event {
    /// Whether it is a break, and not a repair.
    pub breaks: bool,
    /// What breaks, or works again.
    pub actuator: Actuator,
    /// Whole episodes played, and then steps. If that episode ends sooner, the event follows it.
    pub after: (u32, u32),
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (verb, (episodes, steps)) = (if self.breaks { "break" } else { "repair" }, self.after);
        write!(out, "{verb}-{}-{episodes}.{steps}", self.actuator)
    }
}

impl FromStr for Event {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (verb, rest) = text.trim().split_once('-')?;
            let (name, time) = rest.split_once('-')?;
            let (episodes, steps) = time.split_once('.').unwrap_or((time, "0"));
            Some(Self {
                breaks: matches!(verb, "break" | "repair").then_some(verb == "break")?,
                actuator: Actuator::named(name)?,
                after: (episodes.parse().ok()?, steps.parse().ok()?),
            })
        };
        parse().ok_or_else(|| {
            format!(
                "events must each be break or repair, then up, down, left or right, then a number \
                 of episodes, as in break-down-70; not {}",
                quoted(text)
            )
        })
    }
}

impl AgentSettings {
    /// Each kind of agent to train.
    pub fn cells(&self) -> &[Cell] {
        self.cell.cells()
    }

    /// Each seed to train on.
    pub fn all_seeds(&self) -> impl Iterator<Item = u32> + use<> {
        let first = self.seed;
        (0..self.seeds).map(move |count| first.wrapping_add(count))
    }

    pub(crate) fn parsed_events(&self) -> Result<Vec<Event>, String> {
        let items = || self.events.split(',').filter(|item| !item.trim().is_empty());
        match items().count() {
            ..=MAX_EVENTS => items().map(str::parse).collect(),
            count => Err(format!(
                "events must number at most {}, not {}",
                grouped(MAX_EVENTS),
                grouped(count)
            )),
        }
    }
}

const PAPERS_SIZES: Preset = Preset {
    name: "paper",
    label: "The paper's sizes and budget",
    group: None,
    changes: "layers=4&hidden=32&meta=16&top-k=8&episodes=150&learning-rate=0.0005",
};

/// Each row names all that the presets vary, so that one undoes another in the page.
macro_rules! presets {
    ($($group:ident $name:literal $label:literal:
        $cell:literal $world:literal $clock:literal $window:literal $bonus:literal $($more:literal)?;
    )+) => {
        &[PAPERS_SIZES, $(Preset {
            name: $name,
            label: $label,
            group: Some($group),
            changes: concat!(
                "cell=", $cell, "&world=", $world, "&damage=right&damage-at=50&damage-clock=", $clock,
                "&events=&window=", $window, "&rank=16&phi-bonus=", $bonus, $("&", $more)?
            ),
        }),+]
    };
}

const WATCH: &str = "Watch";
const PAPER: &str = "The paper read literally";
const ABLATIONS: &str = "The paper's ablations";

impl Settings for AgentSettings {
    const COMMAND: &'static str = "agent";
    const PRESETS: &'static [Preset] = presets! {
        // Of seeds 0 to 19, the nearest to their median latency both natively and in the page.
        WATCH "demo" "Demo: against an MLP": "riiu,mlp" "backdoor" "episode" 64 0.02 "seed=16";
        WATCH "race" "Race the four agents": "all" "backdoor" "episode" 64 0.02;
        PAPER "literal" "Its world: no passage": "riiu" "corner" "episode" 64 0.02;
        PAPER "literal-clock" "And its damage at step 50": "riiu" "corner" "step" 64 0.02;
        ABLATIONS "window-8" "Window of 8": "riiu" "backdoor" "episode" 8 0.02;
        ABLATIONS "window-32" "Window of 32": "riiu" "backdoor" "episode" 32 0.02;
        ABLATIONS "window-64" "Window of 64": "riiu" "backdoor" "episode" 64 0.02;
        ABLATIONS "no-meta" "No meta-state": "riiu-no-meta" "backdoor" "episode" 64 0.02;
        ABLATIONS "no-phi-bonus" "No Φ bonus": "riiu" "backdoor" "episode" 64 0;
    };

    fn conflict(&self) -> Option<Conflict> {
        if let Err(message) = self.parsed_events() {
            return Some(Conflict { setting: "events", message });
        }
        let max = MAX_EPISODES_IN_ALL / self.episodes;
        (self.seeds > max).then(|| Conflict {
            setting: "seeds",
            message: format!(
                "seeds must be at most {max} for {} episodes each, not {}",
                grouped(self.episodes as usize),
                grouped(self.seeds as usize)
            ),
        })
    }
}
