//! The n-gram experiment's table and presets.

use super::{Conflict, Preset, Setting, Settings, TextSettings};

settings! {
    /// An n-gram model, and the text that it counts.
    pub struct NgramSettings {
        /// The n of the n-gram: each character is predicted from the n − 1 before it.
        order: u32 = 5 => Setting::whole("Order", 1..=Self::MAX_ORDER);
        /// How unseen n-grams get their share: by adding α to every count, or by interpolated
        /// Kneser-Ney.
        smoothing: Smoothing = Smoothing::AddAlpha
            => Setting::one_of("Smoothing");
        /// The α of add-alpha. With 0 it is the best on validation of 0.005, 0.02, 0.1, 0.5 and 1.
        alpha: f64 = 0.0 => Setting::real("α", 0.0..=1e6);
        /// What Kneser-Ney takes from each count.
        discount: f64 = 0.85 => Setting::real("Discount", 0.01..=1.0);
    }
    include text: TextSettings;
}

choices! {
    /// How n-grams that were never seen get their share.
    pub enum Smoothing {
        AddAlpha = "add-alpha": "Add α to every count",
        KneserNey = "kneser-ney": "Interpolated Kneser-Ney",
    }
}

impl NgramSettings {
    /// As many five-bit symbols as fit 64 bits.
    pub(crate) const MAX_ORDER: u32 = 12;
}

impl Settings for NgramSettings {
    const COMMAND: &'static str = "ngram";
    const PRESETS: &'static [Preset] = &[Preset {
        name: "paper",
        label: "The papers' budget and corpus",
        group: None,
        changes: "corpus=text8&corpus-hash=&train-chars=2000000&valid-chars=500000&test-chars=500000",
    }];

    fn conflict(&self) -> Option<Conflict> {
        // Any smaller, and an unseen n-gram's probability could round to 0.
        (self.alpha > 0.0 && self.alpha < 1e-9).then(|| Conflict {
            setting: "alpha",
            message: format!("alpha must be 0 or at least 1e-9, not {:e}", self.alpha),
        })
    }
}
