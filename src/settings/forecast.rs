//! The table for a reservoir that forecasts a signal.

use super::{Conflict, NetworkSettings, Preset, ReadingSettings, Setting, Settings};

const MAX_STEPS: u32 = if cfg!(target_family = "wasm") { 1_000_000 } else { 20_000_000 };

network_settings! {
    defaults { rho: 0.8, input_scale: 0.1, phi_dimensions: 8 }
    /// A reservoir, the signal that drives it, and what is forecast.
    pub struct ForecastSettings {
        /// The signal: lorenz, mackey-glass, narma10, or a table with a column for each variable and a
        /// row for each moment (- is standard input).
        signal: String = Simulation::Lorenz.name().into() => Setting::input("Signal", "signal-hash");
        /// Refuse a table whose hash does not begin like this. Results and links carry it.
        signal_hash: String = String::new() => Setting::text("Signal hash");
        /// The columns to forecast, such as x,z. By default, all of them.
        target: String = String::new() => Setting::text("Columns to forecast");
        /// The columns that the reservoir reads. By default, all of them.
        inputs: String = String::new() => Setting::text("Columns to read");
        /// How many rows ahead to forecast. It may be 0 for a target that is not among the inputs.
        horizon: u32 = 1 => Setting::whole("Horizon", 0..=1000).stops([1, 2, 3, 5, 10, 20, 50, 100]);
        /// Ridge penalty of the readout, added to the summed Gram matrix. With 0 it is the power of ten
        /// that does best on the validation part.
        lambda: f64 = 0.0 => Setting::real("Ridge penalty λ", 0.0..=1e9);
        /// How many steps of a built-in signal are simulated.
        steps: u32 = 15_000 => Setting::whole("Steps to simulate", 1..=MAX_STEPS);
        /// Add this many rows to the predictions, past the signal's end, by feeding forecasts back.
        beyond: u32 = 0 => Setting::whole("Rows past the end", 0..=100_000);
        /// What to measure: the forecast, two simple forecasts to compare it with, a run that is fed its
        /// own forecasts, memory capacity, the Φ paper's proxy, causal integration, the Lyapunov
        /// exponent, and every measure of Φ at once.
        measure: Vec<SignalMeasure> =
            SignalMeasure::ALL.into_iter().filter(|&measure| measure != SignalMeasure::Anatomy).collect()
            => Setting::some_of("Measure");
        /// Forecast with a model that --save wrote, and fit nothing. The whole signal is then the test,
        /// and the model's own settings are used for the reservoir and the columns.
        model: String = String::new() => Setting::input("Model", "model-hash");
        /// Refuse a model whose hash does not begin like this. Results carry it.
        model_hash: String = String::new() => Setting::text("Model hash");
    }
    include reading: ReadingSettings;
}

choices! {
    /// A built-in signal.
    pub enum Simulation {
        Lorenz = "lorenz": "The Lorenz attractor",
        MackeyGlass = "mackey-glass": "The Mackey-Glass equation",
        Narma10 = "narma10": "NARMA-10",
    }

    /// What can be measured of a reservoir on a signal.
    pub enum SignalMeasure {
        Forecast = "forecast": "Forecast",
        Baselines = "baselines": "Simple forecasts to compare",
        FreeRun = "free-run": "Free run",
        Memory = "memory": "Memory capacity",
        Phi = "phi": "The paper's Φ proxy",
        Causal = "causal": "Causal integration",
        Lyapunov = "lyapunov": "Lyapunov exponent",
        Anatomy = "anatomy": "All five measures of Φ",
    }
}

impl ForecastSettings {
    /// The built-in signal that these ask for, if any. A file of such a name has a hash.
    pub fn simulation(&self) -> Option<Simulation> {
        Simulation::named(&self.signal).filter(|_| self.signal_hash.is_empty())
    }
}

const fn reservoir(name: &'static str, label: &'static str, changes: &'static str) -> Preset {
    Preset { name, label, group: Some("Reservoirs"), changes }
}

impl Settings for ForecastSettings {
    const COMMAND: &'static str = "forecast";
    const PRESETS: &'static [Preset] = &[
        reservoir(
            "plain",
            "Plain reservoir",
            "attention-gain=0&quadratic-gain=0&rho=0.8&input-scale=0.1&blocks=1",
        ),
        reservoir(
            "long-echo",
            "A long echo",
            "attention-gain=0&quadratic-gain=0&rho=0.95&input-scale=0.1&blocks=1",
        ),
        reservoir(
            "short-echo",
            "A short echo and a strong input",
            "attention-gain=0&quadratic-gain=0&rho=0.6&input-scale=0.3&blocks=1",
        ),
        reservoir(
            "chaotic",
            "A chaotic reservoir",
            "attention-gain=0&quadratic-gain=0&rho=2&input-scale=0.1&blocks=1",
        ),
    ];

    fn conflict(&self) -> Option<Conflict> {
        if !self.model.is_empty() && !self.weights.is_empty() {
            let message = "weights cannot be given with a model, which has its own".into();
            return Some(Conflict { setting: "weights", message });
        }
        NetworkSettings::of(self).conflict()
    }
}
