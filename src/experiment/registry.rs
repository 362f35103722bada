//! Every experiment, and the two ways in which a shell holds one without knowing its types.

use futures::{FutureExt, future::LocalBoxFuture};
use serde::Serialize;
use serde_json::{Map, Value};
use web_time::Instant;

use super::{Completed, Context, Experiment, Hashes, Input, complete};
use super::{
    adapt, agent, calibrate, data, forecast, iit, ngram, proxies, reservoir, scoreboard, speed,
    transformer,
};
use crate::{
    Control, Error, Result,
    io::Sources,
    settings::{Link, Preset, Setting, Settings, Table},
    wording::quoted,
};

/// Every experiment, in the order of `docs/settings.md`.
pub fn registry<R: Registered>() -> Vec<R> {
    vec![
        R::of::<reservoir::Reservoir>(),
        R::of::<forecast::Forecast>(),
        R::of::<data::Phi>(),
        R::of::<data::group::Group>(),
        R::of::<data::Decompose>(),
        R::of::<agent::Agent>(),
        R::of::<adapt::Adapt>(),
        R::of::<iit::Iit>(),
        R::of::<ngram::Ngram>(),
        R::of::<transformer::Transformer>(),
        R::of::<scoreboard::Scoreboard>(),
        R::of::<proxies::Proxies>(),
        R::of::<calibrate::Calibrate>(),
        R::of::<speed::Speed>(),
    ]
}

/// The experiment with this name.
pub fn find<R: Registered>(name: &str) -> Result<R> {
    let mut all = registry::<R>();
    let names = Vec::from_iter(all.iter().map(|entry| entry.description().name));
    match names.iter().position(|known| *known == name) {
        Some(place) => Ok(all.swap_remove(place)),
        None => Err(Error::Input(format!(
            "{} is not an experiment; there are: {}",
            quoted(name),
            names.join(", ")
        ))),
    }
}

/// An experiment with its types erased. Only what `of` touches is linked, so a wasm that needs just
/// the settings tables carries none of the science.
pub trait Registered {
    /// The entry for one experiment.
    fn of<E: Experiment>() -> Self;

    /// Its name and settings.
    fn description(&self) -> &Description;
}

/// An experiment's name and settings.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Description {
    /// As a command, and in a link.
    pub name: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
    /// Its settings.
    #[cfg_attr(target_family = "wasm", tsify(type = "Setting[]"))]
    pub rows: &'static [Setting],
    /// Its named sets of settings.
    pub presets: Vec<Preset>,
    #[serde(skip)]
    read: fn(&Link) -> Resolved,
}

/// A link as it was understood.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Resolved {
    /// With every setting named.
    pub link: String,
    /// Every setting, by its name.
    #[cfg_attr(target_family = "wasm", tsify(type = "Record<string, number | string | string[]>"))]
    pub values: Map<String, Value>,
    /// A message for each part that had to be left out.
    pub problems: Vec<String>,
}

impl Description {
    /// As much of a link as can be used.
    pub fn read(&self, link: &Link) -> Resolved {
        (self.read)(link)
    }

    /// The setting with this name.
    pub fn row(&self, name: &str) -> Option<&Setting> {
        self.rows.iter().find(|row| row.name == name)
    }
}

impl Registered for Description {
    fn of<E: Experiment>() -> Self {
        Self {
            name: E::Settings::COMMAND,
            about: E::ABOUT,
            rows: E::Settings::table(),
            presets: E::Settings::PRESETS.to_vec(),
            read: |link| {
                let (settings, problems) = E::Settings::from_link(link);
                Resolved { link: settings.link().to_string(), values: settings.values(), problems }
            },
        }
    }

    fn description(&self) -> &Self {
        self
    }
}

type Pairs = [(String, String)];
type Running<'a> = LocalBoxFuture<'a, Result<Box<Completed>>>;

/// An experiment that can be run from a link.
#[derive(Debug, Clone)]
pub struct Runnable {
    /// Its name and settings.
    pub description: Description,
    /// See [`Experiment::ARGUMENT`].
    pub argument: Option<&'static str>,
    /// See [`Experiment::NEEDS_ARGUMENT`].
    pub needs_argument: bool,
    /// See [`Experiment::FOR_SEVERAL`].
    pub for_several: Option<&'static str>,
    /// See [`Experiment::TABULATES`].
    pub tabulates: Option<&'static str>,
    /// See [`Experiment::PREDICTS`].
    pub predicts: bool,
    /// See [`Experiment::IS_SERIAL`].
    pub is_serial: bool,
    /// See [`Experiment::SAVES`].
    pub saves: bool,
    /// See [`Experiment::RESUMES`].
    pub resumes: bool,
    resolve: fn(&Pairs, &[&str], &Pairs) -> Result<Link>,
    check_saving: fn(&Link) -> Result<()>,
    check_predicting: fn(&Link) -> Result<()>,
    is_redrawn: fn(&Link) -> Result<bool>,
    input_hashes: fn(&Link, &dyn Sources, &dyn Control) -> Result<Hashes>,
    run: for<'a> fn(&'a Link, &'a dyn Sources, Context<'a>) -> Running<'a>,
}

impl Runnable {
    /// Every setting: the defaults, changed by `first`, then by the presets, then by `last`.
    pub fn resolve(&self, first: &Pairs, presets: &[&str], last: &Pairs) -> Result<Link> {
        (self.resolve)(first, presets, last)
    }

    /// See [`Experiment::check_saving`].
    pub fn check_saving(&self, link: &Link) -> Result<()> {
        (self.check_saving)(link)
    }

    /// See [`Experiment::check_predicting`].
    pub fn check_predicting(&self, link: &Link) -> Result<()> {
        (self.check_predicting)(link)
    }

    /// See [`Experiment::is_redrawn`].
    pub fn is_redrawn(&self, link: &Link) -> Result<bool> {
        (self.is_redrawn)(link)
    }

    /// See [`Input::hashes`].
    pub fn input_hashes(
        &self,
        link: &Link,
        sources: &dyn Sources,
        control: &dyn Control,
    ) -> Result<Hashes> {
        (self.input_hashes)(link, sources, control)
    }

    /// Loads the input that the link names, and runs the experiment on it.
    pub async fn run(
        &self,
        link: &Link,
        sources: &dyn Sources,
        context: Context<'_>,
    ) -> Result<Box<Completed>> {
        (self.run)(link, sources, context).await
    }

    /// The same for a shell in which the user names a file: a refusal then names it too.
    pub async fn run_on_file(
        &self,
        link: &Link,
        sources: &dyn Sources,
        context: Context<'_>,
    ) -> Result<Box<Completed>> {
        // An experiment for several files says itself which of them is at fault.
        let is_one = self.for_several != Some(self.description.name);
        let file = self.argument.filter(|_| is_one).and_then(|setting| link.get(setting));
        self.run(link, sources, context).await.map_err(|error| match file {
            Some(name) => error.within(format_args!("{name:?} cannot be measured: ")),
            None => error,
        })
    }
}

impl Registered for Runnable {
    fn of<E: Experiment>() -> Self {
        Self {
            description: Description::of::<E>(),
            argument: E::ARGUMENT,
            needs_argument: E::NEEDS_ARGUMENT,
            for_several: E::FOR_SEVERAL,
            tabulates: E::TABULATES,
            predicts: E::PREDICTS,
            is_serial: E::IS_SERIAL,
            saves: E::SAVES,
            resumes: E::RESUMES,
            resolve: resolve::<E::Settings>,
            check_saving: |link| E::check_saving(&Settings::try_from_link(link)?),
            check_predicting: |link| E::check_predicting(&Settings::try_from_link(link)?),
            is_redrawn: |link| Ok(E::is_redrawn(&Settings::try_from_link(link)?)),
            input_hashes: |link, sources, control| {
                E::Input::hashes(&Settings::try_from_link(link)?, sources, control)
            },
            run: |link, sources, context| load_and_run::<E>(link, sources, context).boxed_local(),
        }
    }

    fn description(&self) -> &Description {
        &self.description
    }
}

fn resolve<S: Settings>(first: &Pairs, presets: &[&str], last: &Pairs) -> Result<Link> {
    let mut settings = S::default();
    first.iter().try_for_each(|(name, text)| settings.set(name, text))?;
    presets.iter().try_for_each(|name| settings.apply_preset(name))?;
    last.iter().try_for_each(|(name, text)| settings.set(name, text))?;
    settings.validate().map(|()| settings.link())
}

async fn load_and_run<E: Experiment>(
    link: &Link,
    sources: &dyn Sources,
    context: Context<'_>,
) -> Result<Box<Completed>> {
    let (settings, start) = (E::Settings::try_from_link(link)?, Instant::now());
    let input = E::Input::load(&settings, sources, context.control).await?;
    let mut completed = complete::<E>(&settings, &input, context).await?;
    if E::Input::IS_TIMED {
        completed.report.seconds = start.elapsed().as_secs_f64();
    }
    Ok(Box::new(completed))
}
