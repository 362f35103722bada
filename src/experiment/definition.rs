//! What an experiment is, and the one way from its settings to its result.

use web_time::Instant;

use super::{Context, Input, Line, Report, Sheet, csv};
use crate::{Error, Result, io::Archive, settings::Settings};

/// One kind of run. It is async so that it can await workers or the GPU, and be stopped half-way.
#[allow(async_fn_in_trait, reason = "futures stay on the thread that made them")]
pub trait Experiment: 'static {
    /// Its table, which also gives its name.
    type Settings: Settings;
    /// What it reads: a text, a time series, or `()`.
    type Input: Input<Self::Settings>;
    /// What it finds.
    type Outcome: Outcome + 'static;

    /// What it does, in a line.
    const ABOUT: &'static str;
    /// The input that its command takes as an argument, and not as a flag.
    const ARGUMENT: Option<&'static str> = None;
    /// Whether that argument must be given.
    const NEEDS_ARGUMENT: bool = true;
    /// The experiment that takes over when that argument names several files. It may be this one.
    const FOR_SEVERAL: Option<&'static str> = None;
    /// What each row of its outcome's [`table`](Outcome::table) is for, if it has one.
    const TABULATES: Option<&'static str> = None;
    /// Whether its outcome can list its [`predictions`](Outcome::predictions).
    const PREDICTS: bool = false;
    /// Whether a seed can use one thread only, so that a sweep should run several at once.
    const IS_SERIAL: bool = false;
    /// Whether it trains a model that can be saved.
    const SAVES: bool = false;
    /// Whether it can go on from a checkpoint.
    const RESUMES: bool = false;

    /// Refuses, before any work, what this input or this machine rules out.
    fn check(_settings: &Self::Settings, _input: &Self::Input, _context: Context) -> Result<()> {
        Ok(())
    }

    /// Refuses, before any work, settings that would leave no model to save.
    fn check_saving(_settings: &Self::Settings) -> Result<()> {
        let refusal = || Error::Input(format!("{} has no model to save", Self::Settings::COMMAND));
        Self::SAVES.then_some(()).ok_or_else(refusal)
    }

    /// Refuses, before any work, settings that would leave no predictions to list.
    fn check_predicting(_settings: &Self::Settings) -> Result<()> {
        Ok(())
    }

    /// Whether each seed draws a new sample. If not, the spread over seeds says nothing of a
    /// figure's uncertainty, and a sweep goes by the figure's own interval.
    fn is_redrawn(_settings: &Self::Settings) -> bool {
        true
    }

    /// Does the work, for settings and an input that have been checked. Call [`complete`] instead.
    async fn run(
        settings: &Self::Settings,
        input: &Self::Input,
        context: Context<'_>,
    ) -> Result<Self::Outcome>;
}

/// What an experiment found.
pub trait Outcome {
    /// Writes it down, for programs and for people at once.
    fn describe(&self, sheet: &mut Sheet);

    /// Adds the tensors of the models that it trained, if any.
    fn save(&self, _archive: &mut Archive) {}

    /// Its figures as rows for a spreadsheet or a data frame. The first row names the columns.
    fn table(&self) -> Option<Vec<Vec<serde_json::Value>>> {
        None
    }

    /// What it predicted, row by row, as CSV.
    fn predictions(&self) -> Option<String> {
        None
    }
}

/// A finished run.
#[derive(Debug)]
pub struct Completed<O: ?Sized = dyn Outcome> {
    /// The outcome as JSON, with the settings and the input that gave it.
    pub report: Report,
    /// The outcome as a person reads it. The report's notes belong under it.
    pub summary: Vec<Line>,
    /// What was found.
    pub outcome: O,
}

/// Checks the settings and the input, runs the experiment, and writes down what it found.
pub async fn complete<E: Experiment>(
    settings: &E::Settings,
    input: &E::Input,
    context: Context<'_>,
) -> Result<Completed<E::Outcome>> {
    let start = Instant::now();
    check::<E>(settings, input, context)?;
    let outcome = E::run(settings, input, context).await?;
    Ok(Completed::new(settings, input, outcome, start.elapsed().as_secs_f64()))
}

pub(super) fn check<E: Experiment>(
    settings: &E::Settings,
    input: &E::Input,
    context: Context,
) -> Result<()> {
    settings.validate()?;
    input.check(settings)?;
    E::check(settings, input, context)
}

impl<O: Outcome> Completed<O> {
    /// For an outcome that was reached some other way than by [`complete`], as the page's are.
    pub fn new<S: Settings>(settings: &S, input: &impl Input<S>, outcome: O, seconds: f64) -> Self {
        let mut sheet = Sheet::new(Report { seconds, ..Report::new(settings) });
        input.describe(settings, &mut sheet);
        outcome.describe(&mut sheet);
        let (report, summary) = sheet.finish();
        Self { report, summary, outcome }
    }
}

impl<O: Outcome + ?Sized> Completed<O> {
    /// The outcome's [`table`](Outcome::table) as a file's contents.
    pub fn table_csv(&self) -> Option<String> {
        self.outcome.table().map(csv::write)
    }

    /// The trained model with its settings, unless training gave none.
    pub fn archive(&self) -> Option<Archive> {
        let mut archive = Archive::new(self.report.link());
        self.outcome.save(&mut archive);
        Some(archive).filter(|archive| archive.names().next().is_some())
    }
}
