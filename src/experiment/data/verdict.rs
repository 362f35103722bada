//! What the tests say of a system, in a word and in a sentence.

/// A p-value up to this is taken as evidence.
pub(super) const SIGNIFICANT: f64 = 0.05;

/// Whether the parts of a system act on each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Data with no coupling across some cut often score as high.
    None,
    /// Each part's past tells of the other, as it would also if the sensors mixed independent sources.
    CoupledOrMixed,
    /// And mixed independent sources are ruled out.
    Coupled,
}

impl Verdict {
    /// From the chances of the data under no coupling and under mixing.
    pub(super) fn new(p_value: f64, mixing_p_value: f64) -> Self {
        match (p_value <= SIGNIFICANT, mixing_p_value <= SIGNIFICANT) {
            (false, _) => Self::None,
            (true, false) => Self::CoupledOrMixed,
            (true, true) => Self::Coupled,
        }
    }

    /// As a result spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::CoupledOrMixed => "coupled or mixed",
            Self::Coupled => "coupled",
        }
    }

    /// As a person reads it.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::None => {
                "There is no evidence of integration: parts that do not act on each other often \
                 score as high."
            }
            Self::CoupledOrMixed => {
                "The past on one side of the cut helps to predict the other side. The parts may act \
                 on each other, or the sensors may mix independent sources."
            }
            Self::Coupled => {
                "The past on one side of the cut helps to predict the other side, and more in one \
                 direction than sensors that mix independent sources could explain."
            }
        }
    }
}
