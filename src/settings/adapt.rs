//! The adaptation experiment's table and presets.

use super::{
    Body, Cell, CellChoice, Conflict, Placement::Custom, Preset, Setting, Settings, TimedMishap,
};

settings! {
    /// An agent's sizes, and how it practises. They and the cell are all that its weights depend on.
    pub struct PracticeSettings {
        /// Updates of the weights during practice. Each follows 32 lives of 48 steps.
        updates: u32 = 1000 => Setting::whole("Updates", 1..=1_000_000).stops([100, 300, 1000, 3000, 10_000]);
        /// Number of layers.
        layers: u32 = 1 => Setting::whole("Layers", 1..=8).stops(1..=4);
        /// Width of the RIIU's hidden state h, and of its broadcast. Other cells get as many parameters.
        hidden: u32 = 48 => Setting::whole("Hidden width", 2..=256).stops([16, 24, 32, 48, 64, 96]);
        /// Width of the RIIU's meta-state μ.
        meta: u32 = 16 => Setting::whole("Meta-state width", 1..=128).stops([4, 8, 16, 24, 32]);
        /// The workspace keeps at most this many of the broadcast's features, the largest.
        top_k: u32 = 8 => Setting::whole("Workspace k", 0..=256).stops([0, 2, 4, 8, 16, 32]);
        /// Steps of a life's own [h; μ] that its Auto-Φ is taken over.
        window: u32 = 8 => Setting::whole("Window", 2..=32).stops([4, 8, 12, 16]);
        /// Eigen-directions that Auto-Φ sets aside. It measures what is left.
        rank: u32 = 2 => Setting::whole("Rank", 0..=31).stops(1..=4);
        /// Weight of the reward for high Auto-Φ in the loss.
        phi_bonus: f64 = 0.02 => Setting::real("Φ bonus", 0.0..=1e6).stops([0.0, 0.02, 0.2, 2.0, 20.0]);
        /// Weight of the reward for an undecided policy. It falls to 0 as practice ends.
        entropy: f64 = 0.03 => Setting::real("Entropy bonus", 0.0..=1000.0).stops([0.0, 0.01, 0.03, 0.1, 0.3]);
        /// Adam's step size. It falls to 0 as practice ends.
        learning_rate: f64 = 0.008 => Setting::real("Learning rate", 0.0..=1e30).stops([5e-4, 1e-3, 2e-3, 4e-3, 8e-3, 0.02, 0.1]);
        /// How much a reward counts for each step that it lies ahead.
        discount: f64 = 0.8 => Setting::real("Discount γ", 0.0..=1.0).stops([0.5, 0.7, 0.8, 0.9, 0.99]);
    }
}

settings! {
    /// Which agents practise, and what is done to them once their weights are frozen.
    pub struct AdaptSettings {
        /// The agent's layers. Several kinds can be set side by side, as in riiu,gru,lstm.
        cell: CellChoice = CellChoice::One(Cell::Riiu) => Setting::one_or_several("Agent").placed(Custom);
        /// The fault that the examination is about.
        fault: Fault = Fault::Dead => Setting::one_of("Examined on").main();
        /// A part of a practised RIIU to silence, to see what its healing rests on.
        lesion: Lesion = Lesion::None => Setting::one_of("Silence in the RIIU").main();
        /// A file of agents that were saved with --save, to examine in place of practising. The name
        /// practised stands for those that come with phiscope. The file's own sizes are used.
        model: String = String::new() => Setting::input("Saved agents", "model-hash");
        /// The start of that file's SHA-256. A file with another is refused.
        model_hash: String = String::new() => Setting::text("Their hash");
        /// Steps for which the agents are also watched, meeting the events.
        watch: u32 = 0 => Setting::whole("Steps to watch", 0..=10_000).stops([100, 200, 400, 1000]);
        /// What happens while they are watched, each after a number of steps, as in
        /// dead-right-20,renew-60,swap-up-left-80. To renew an agent is to mend it and clear its memory.
        events: String = String::new() => Setting::text("Events");
        /// Seed of the starting weights, the goals and the agents' choices.
        seed: u32 = 0 => Setting::seed();
    }
    include practice: PracticeSettings;
}

choices! {
    /// A kind of fault.
    pub enum Fault {
        Dead = "dead": "One dead actuator",
        Swapped = "swapped": "Two swapped actuators",
        Unseen = "unseen": "Faults that were never practised",
    }

    /// A part of an RIIU whose signal is cut off.
    pub enum Lesion {
        None = "none": "Nothing",
        Meta = "meta": "The meta-state μ",
        Workspace = "workspace": "The workspace",
        Gradient = "gradient": "The slope of Auto-Φ that μ reads",
        Recurrence = "recurrence": "The hidden state's own memory",
    }
}

impl AdaptSettings {
    /// The name of the agents that come with phiscope, as `model` takes it.
    pub const PRACTISED: &str = "practised";

    /// In the order of their times.
    pub(crate) fn mishaps(&self) -> Result<Vec<TimedMishap>, String> {
        let items = self.events.split(',').filter(|item| !item.trim().is_empty());
        let mut mishaps: Vec<TimedMishap> = Vec::new();
        for item in items {
            let mishap: TimedMishap = item.parse()?;
            mishaps.insert(mishaps.partition_point(|other| other.1 <= mishap.1), mishap);
        }
        let mut body = Body::WHOLE;
        for event @ TimedMishap(mishap, step) in &mishaps {
            body = mishap.applied_to(body);
            if let Some([one, other]) = body.lost_axis() {
                return Err(format!(
                    "the event {event} leaves no route: the agent could move neither {one} nor {other}"
                ));
            }
            if *step >= self.watch {
                return Err(format!(
                    "the event {event} needs watch to be over {step}, not {}",
                    self.watch
                ));
            }
        }
        Ok(mishaps)
    }
}

const WATCH: Option<&str> = Some("Watch");

impl Settings for AdaptSettings {
    const COMMAND: &'static str = "adapt";
    const PRESETS: &'static [Preset] = &[
        Preset {
            name: "demo",
            label: "An actuator dies",
            group: WATCH,
            changes: "cell=riiu,mlp&model=practised&fault=dead&lesion=none&watch=400&events=dead-right-16",
        },
        Preset {
            name: "swap",
            label: "Two actuators swap",
            group: WATCH,
            changes: "cell=riiu,mlp&model=practised&fault=swapped&lesion=none&watch=400&events=swap-up-right-16",
        },
        Preset {
            name: "rival",
            label: "Against a GRU, which has memory too",
            group: WATCH,
            changes: "cell=riiu,gru&model=practised&fault=dead&lesion=none&watch=400&events=dead-right-16",
        },
        Preset {
            name: "unseen",
            label: "A fault that neither has practised",
            group: WATCH,
            changes: "cell=riiu,gru&model=practised&fault=unseen&lesion=none&watch=400&events=swap-up-down-16,swap-left-right-16",
        },
    ];

    fn conflict(&self) -> Option<Conflict> {
        if self.lesion != Lesion::None && !self.cell.cells().iter().any(|cell| cell.has_phi()) {
            let message = format!("the lesion {} needs an RIIU among the cells", self.lesion);
            return Some(Conflict { setting: "lesion", message });
        }
        self.mishaps().err().map(|message| Conflict { setting: "events", message })
    }
}
