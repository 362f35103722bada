//! How Φ differs between two conditions, within subjects.

use super::{Figures, Member};
use crate::{
    Measured, Undefined,
    experiment::{
        Sheet,
        data::{Verdict, findings::p_value, verdict::SIGNIFICANT},
    },
    figure::{Figure, Note, Unit},
    math::{random::Stream, signs::SignFlips, statistics::mean},
    wording::quoted,
};

/// A change of power that is less than this factor is not pointed out.
const NOTABLE_POWER: f64 = 1.1;

/// The second of two conditions against the first, over the subjects that have both.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Their names.
    pub conditions: [String; 2],
    /// How many subjects have both.
    pub subjects: usize,
    /// The mean difference of Φ less its bias, with its interval.
    pub difference: Figure,
    /// The chance of as large a difference, in either direction, if the conditions were alike.
    pub p_value: Measured<f64>,
    /// The chance that the one-way influence would follow Φ as far, if only mixed sources changed.
    pub mixing_p_value: Measured<f64>,
    /// The signals' variance in the second over that in the first, as a geometric mean.
    pub power_ratio: Figure,
}

impl Comparison {
    pub(super) fn new(members: &[Member], conditions: [String; 2], seed: u32) -> Self {
        let pairs = Vec::from_iter(members.iter().filter_map(|member| both(member, &conditions)));
        let test = |of: fn(&Figures) -> Option<f64>| {
            let differences =
                Vec::from_iter(pairs.iter().filter_map(|[a, b]| Some(of(b)? - of(a)?)));
            let flips = match differences.len() {
                SignFlips::MIN_COUNT.. => {
                    Ok(SignFlips::new(&differences, &mut Stream::new(seed, "group")))
                }
                count => Err(Undefined::new(format!(
                    "too few subjects. The test needs {} that have both conditions, and there are {count}",
                    SignFlips::MIN_COUNT
                ))),
            };
            (
                mean(differences)
                    .ok_or_else(|| Undefined::new("no subject has figures for both conditions")),
                flips,
            )
        };
        let (bits, of_phi) = test(|own| Some(own.corrected));
        let (_, of_asymmetry) = test(|own| own.asymmetry);
        let (log_power, of_power) = test(|own| Some(own.log_power));
        let interval = |flips: &Measured<SignFlips>| flips.as_ref().ok()?.interval();

        let [first, second] = conditions.each_ref().map(|name| quoted(name));
        let direction = bits.as_ref().map_or(1.0, |bits| bits.signum());
        let mut own = Self {
            subjects: pairs.len(),
            difference: Figure::new(format!("Φ in {second} minus Φ in {first}"), Unit::Bits, bits)
                .with_interval(interval(&of_phi))
                .headline(),
            p_value: of_phi.map(|flips| flips.p_value()),
            mixing_p_value: of_asymmetry.map(|flips| flips.one_sided(direction)),
            power_ratio: Figure::new(
                format!("Power in {second} over {first}"),
                Unit::Ratio,
                log_power.map(libm::exp),
            )
            .with_interval(interval(&of_power).map(|ends| ends.map(libm::exp))),
            conditions,
        };
        let is_power_changed = of_power.is_ok_and(|flips| flips.p_value() <= SIGNIFICANT);
        own.difference.caveats.extend(own.power_caveat().filter(|_| is_power_changed));
        own
    }

    /// What its two p-values say of the difference.
    pub fn verdict(&self) -> Measured<Verdict> {
        Ok(Verdict::new(self.p_value.clone()?, self.mixing_p_value.clone()?))
    }

    /// The verdict as a person reads it.
    pub fn sentence(&self) -> Measured<String> {
        let higher = usize::from(self.difference.number() > Some(0.0));
        let [higher, lower] = [higher, 1 - higher].map(|place| quoted(&self.conditions[place]));
        let finding = format!("Φ is higher in {higher} than in {lower}");
        Ok(match self.verdict()? {
            Verdict::None => {
                format!("There is no evidence that Φ differs between {higher} and {lower}.")
            }
            Verdict::CoupledOrMixed => format!(
                "{finding}, but mixing could explain that. If the sensors mix independent sources, a \
                 change in those sources' power changes Φ with no coupling at all."
            ),
            Verdict::Coupled => format!(
                "{finding}, and so is the influence that runs one way, which sensors that mix \
                 independent sources cannot explain."
            ),
        })
    }

    pub(super) fn describe(&self, sheet: &mut Sheet) {
        sheet.fact("paired", self.conditions.to_vec());
        sheet.fact("paired_subjects", self.subjects);
        sheet.record("difference_bits", &self.difference);
        sheet.line(
            "Difference",
            format!(
                "{} ({}, over {} subjects)",
                self.difference, self.difference.label, self.subjects
            ),
        );
        let [low, high] = self.difference.ends(self.p_value.as_ref().err());
        sheet.record("difference_low_bits", &low);
        sheet.record("difference_high_bits", &high);
        sheet.record("difference_p_value", &p_value("The difference", self.p_value.clone()));
        sheet.record("mixing_p_value", &p_value("Mixing", self.mixing_p_value.clone()));
        sheet.record("power_ratio", &self.power_ratio);
        sheet.line("Power ratio", self.power_ratio.to_string());

        let (verdict, sentence) = (self.verdict().map(Verdict::name), self.sentence());
        sheet.word("verdict", "Verdict", verdict.clone());
        sheet.word("verdict_sentence", "Verdict", sentence.as_deref().map_err(Clone::clone));
        let said = verdict.and_then(|verdict| Ok(format!("{verdict}. {}", sentence?)));
        sheet.line("Verdict", said.unwrap_or_else(String::from));
        if let (Ok(difference), Ok(mixing)) = (&self.p_value, &self.mixing_p_value) {
            sheet.line(
                "  p-values",
                format!("{difference:.5} if there is no difference, {mixing:.5} if sensors only mix sources"),
            );
        }
    }

    /// Where Φ differs, a reader would take it that the connections do.
    fn power_caveat(&self) -> Option<Note> {
        let (ratio, verdict) = (self.power_ratio.number()?, self.verdict().ok()?);
        let text = format!(
            "The signals' power differs too: in {} it is {ratio:.2} times that in {}. A stronger \
             signal carries more information over the same connection, so the connections \
             themselves may be unchanged.",
            quoted(&self.conditions[1]),
            quoted(&self.conditions[0])
        );
        (verdict != Verdict::None && ratio.max(ratio.recip()) > NOTABLE_POWER)
            .then(|| Note::new("group", text))
    }
}

/// A subject's figures in two conditions, if it has both.
pub(super) fn both<'a>(member: &'a Member, conditions: &[String; 2]) -> Option<[&'a Figures; 2]> {
    let [first, second] = conditions.each_ref().map(|name| member.row(name)?.figures.as_ref().ok());
    Some([first?, second?])
}
