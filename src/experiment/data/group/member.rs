//! One subject's figures, condition by condition.

use serde::{Deserialize, Serialize};

use super::{Contents, Subject};
use crate::{
    Control, Error, Measured, Result,
    experiment::data::{
        Decomposition, Estimate, Verdict, adequacy,
        decomposition::SUMMARIES,
        estimate::search_caveat,
        prepare::Prepared,
        procedure::check_width,
        request::{Request, lag_in_rows},
    },
    math::statistics::mean,
    phi::{
        Partition,
        gaussian::{blocks::Blocks, mixing, sample::Sample},
    },
    settings::{GroupSettings, Switch},
    table::{Series, place_of},
    wording::grouped,
};

/// Two conditions whose lengths differ by less than this share are compared as they are.
const SAME_LENGTH: f64 = 0.05;

/// All that is kept of a subject once its recording is measured.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    /// One for each condition. A subject that could not be measured has one for each file.
    pub rows: Vec<Row>,
    /// The place and the hash of each file that could be read.
    pub(super) hashes: Vec<(usize, String)>,
}

/// One condition of one file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    /// The file's name.
    pub file: String,
    /// It is empty if the file has no conditions.
    pub condition: String,
    /// Or else why there are none.
    pub figures: Result<Figures, String>,
    /// What to know before trusting them.
    pub notes: Vec<String>,
}

/// What was measured of one condition.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Figures {
    /// Φ less its bias, in bits.
    pub corrected: f64,
    /// Its 95 % interval.
    pub interval: Option<[f64; 2]>,
    /// Φ with its bias.
    pub bits: f64,
    /// The chances of such data with no coupling, and from mixed independent sources.
    pub p_values: Option<[f64; 2]>,
    /// The cut, as each part's names.
    pub partition: Vec<Vec<String>>,
    /// How much more the influence runs one way than the other. Mixing leaves it 0 on average.
    pub asymmetry: Option<f64>,
    /// The mean logarithm of the variables' variances, on a scale that is the subject's own.
    pub log_power: f64,
    /// How many transitions they rest on.
    pub transitions: usize,
    /// How many rows the past holds.
    pub order: usize,
    /// The time between the measured rows, if it is known.
    pub time_step: Option<f64>,
    /// The pairs' mean synergy, redundancy and Φ_R, if atoms were asked for.
    pub atoms: Option<[f64; 3]>,
}

impl Member {
    /// Reads and measures a subject's files. Whatever is wrong with them goes into its rows, so
    /// that no other subject is lost.
    pub async fn new(
        settings: &GroupSettings,
        subject: &Subject,
        contents: Vec<Result<Contents>>,
        control: &dyn Control,
    ) -> Result<Self> {
        let (names, mut hashes) = (subject.names(settings), Vec::new());
        let rows = async {
            let series = subject.read(settings, contents, &mut hashes, control).await?;
            measure(settings, &series, &names, control).await
        };
        let rows = match rows.await {
            Ok(rows) => rows,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => names.iter().map(|name| Row::failed(name, error.to_string())).collect(),
        };
        Ok(Self { rows, hashes })
    }

    /// The row of a condition, in capitals or not.
    pub fn row(&self, condition: &str) -> Option<&Row> {
        place_of(self.rows.iter().map(|row| &row.condition), condition)
            .map(|place| &self.rows[place])
    }
}

impl Row {
    pub(super) fn failed(file: &str, why: String) -> Self {
        Self { file: file.into(), condition: String::new(), figures: Err(why), notes: Vec::new() }
    }
}

impl Figures {
    /// What its two p-values say.
    pub fn verdict(&self) -> Option<Verdict> {
        self.p_values.map(|[coupling, mixing]| Verdict::new(coupling, mixing))
    }

    /// How many variables were measured.
    pub fn variables(&self) -> usize {
        self.partition.iter().map(Vec::len).sum()
    }
}

/// `files` has one name, or one for each condition.
async fn measure(
    group: &GroupSettings,
    series: &Series,
    files: &[String],
    control: &dyn Control,
) -> Result<Vec<Row>> {
    let settings = &group.phi;
    check_width(settings, series)?;
    let lag = lag_in_rows(settings, series)?;
    let prepared = Prepared::as_a_whole(settings, series, control).await?;
    let request = Request::new(settings, &prepared.recording, lag, control).await?;
    let of_cleaning = prepared.caveats.iter().cloned().chain(prepared.removed.note(prepared.step));
    let of_file =
        Vec::from_iter(series.notes.iter().cloned().chain(of_cleaning.map(|note| note.text)));

    let (samples, mut rows) = (request.by_condition(), Vec::new());
    let excess = excess(group, series, &samples);
    for (place, sample) in samples.iter().enumerate() {
        let kept = excess.filter(|&(longer, _)| longer == place).map(|(_, kept)| kept);
        let own = kept.map_or_else(|| sample.clone(), |kept| sample.first(kept));
        let mut notes = of_file.clone();
        notes.extend(kept.map(|kept| {
            format!(
                "Only the first {} transitions of the longer condition are used, as many as the other \
                 has, since an estimate's errors depend on its length.",
                grouped(kept)
            )
        }));
        let figures = match request.of_condition(place, &own, control).await? {
            Ok((estimate, blocks)) => {
                let (_, of_model) = adequacy::check(&own, request.recording, &estimate);
                // Whether it is more than noise, the row's verdict says.
                let of_search = search_caveat(estimate.search.as_ref());
                notes.extend(of_search.into_iter().chain(of_model).map(|note| note.text));
                figures(&request, &own, &estimate, &blocks, prepared.time_step())
            }
            Err(why) => Err(why),
        };
        rows.push(Row {
            file: files[place.min(files.len() - 1)].clone(),
            condition: series.conditions.get(place).cloned().unwrap_or_default(),
            figures: figures.map_err(|why| why.reason),
            notes,
        });
    }
    Ok(rows)
}

/// The longer of the two compared conditions, and how many of its transitions to keep. What is left
/// of an estimate's bias depends on its length, and many subjects would show that as a difference.
fn excess(group: &GroupSettings, series: &Series, samples: &[Sample]) -> Option<(usize, usize)> {
    let mut pair = match group.pair() {
        Some([a, b]) => {
            [place_of(series.conditions.iter(), a)?, place_of(series.conditions.iter(), b)?]
        }
        None => (samples.len() == 2).then_some([0, 1])?,
    };
    pair.sort_by_key(|&place| samples[place].count());
    let [shorter, longer] = pair.map(|place| samples[place].count());
    (shorter > 0 && longer as f64 > shorter as f64 * (1.0 + SAME_LENGTH))
        .then_some((pair[1], shorter))
}

fn figures(
    request: &Request,
    sample: &Sample,
    estimate: &Estimate,
    blocks: &Blocks,
    time_step: Option<f64>,
) -> Measured<Figures> {
    let (names, variances) = (request.recording.names(), blocks.lagged.present().diagonal());
    let named = |part: &Vec<usize>| part.iter().map(|&own| names[own].clone()).collect();
    // A cut that was searched for has too little asymmetry, and the more so the weaker Φ is.
    let every_pair = Partition::by_label(0..names.len());
    let atoms = || {
        let all = Decomposition::new(sample, names.clone())?;
        let [synergy, redundancy, phi_r] = SUMMARIES.map(|(.., of)| all.mean(of));
        Measured::Ok([synergy?, redundancy?, phi_r?])
    };
    let [corrected, bits] =
        [&estimate.corrected, &estimate.bits].map(|own| own.number().expect("Φ is finite"));
    let ends = estimate.corrected.interval.as_ref();
    Ok(Figures {
        corrected,
        bits,
        interval: ends.and_then(|[low, high]| Some([low.number()?, high.number()?])),
        p_values: estimate.noise.as_ref().ok().map(|own| [own.p_value, own.mixing_p_value]),
        partition: estimate.partition.parts().iter().map(named).collect(),
        asymmetry: mixing::asymmetry(blocks, request.partition.as_ref().unwrap_or(&every_pair))
            .ok(),
        log_power: mean(variances.column_vector().iter().copied().map(libm::log))
            .expect("it has variables"),
        transitions: estimate.transitions,
        order: sample.order,
        time_step,
        atoms: (request.settings.atoms == Switch::On).then(atoms).transpose()?,
    })
}
