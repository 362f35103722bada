//! A transformer's training on disk, so that the same command goes on where it was stopped.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use clap::{Arg, ArgMatches, value_parser};
use sha2::{Digest, Sha256};

use super::{
    archive::{Archive, Flaw, refuse},
    tensors,
};
use crate::{
    Result,
    baseline::transformer::Training,
    cli::{corpus::files_of, files, output::tell, text8::cache_folder},
    corpus::Corpus,
    error::grouped,
    settings::{Link, Settings, TransformerSettings},
};

/// The lists beside the model's own tensors, which are the best so far.
const LISTS: [&str; 3] = ["training.parameters", "training.means", "training.squares"];

pub struct Checkpoint {
    path: PathBuf,
    /// The run that it belongs to.
    link: Link,
    interval: Duration,
    last: Instant,
    has_warned: bool,
}

pub fn flags() -> [Arg; 2] {
    [
        Arg::new("checkpoint")
            .long("checkpoint")
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
            .help("Where an unfinished run is kept, for the same command to go on from [default: in the user's cache]"),
        Arg::new("checkpoint-every")
            .long("checkpoint-every")
            .value_name("SECONDS")
            .value_parser(value_parser!(u32))
            .default_value("10")
            .help("Time between checkpoints"),
    ]
}

impl Checkpoint {
    pub fn new(
        flags: &ArgMatches,
        settings: &TransformerSettings,
        corpus: &Corpus,
    ) -> Result<Self> {
        // The text is known by its hash, wherever it lies.
        let mut run = settings.clone();
        (run.text.corpus, run.text.corpus_hash) = (String::new(), corpus.hash().into());
        let link = run.link();
        let path = match flags.get_one::<PathBuf>("checkpoint") {
            Some(path) => files::check_destination(path, &files_of(&settings.text.corpus))
                .map(|()| path.clone())?,
            None => {
                let hash = Sha256::digest(format!("{}{link}", env!("CARGO_PKG_VERSION")));
                cache_folder()?.join(format!("checkpoint-{}.safetensors", hex::encode(&hash[..8])))
            }
        };
        let seconds = *flags.get_one::<u32>("checkpoint-every").expect("it has a default");
        let interval = Duration::from_secs(seconds.into());
        Ok(Self { path, link, interval, last: Instant::now(), has_warned: false })
    }

    pub fn restore(&self, training: &mut Training) -> Result<()> {
        if self.path.exists() {
            let restored = self.restore_from(Archive::read(&self.path)?, training);
            restored.map_err(|flaw| refuse(&self.path, flaw))?;
            let step = grouped(training.curve.steps as usize);
            tell(&format!("going on from step {step}, kept in {:?}", self.path));
        }
        Ok(())
    }

    fn restore_from(&self, archive: Archive, training: &mut Training) -> Result<(), Flaw> {
        let curve = archive.curve.clone().ok_or("it is a finished model, not a checkpoint")?;
        if let Some(((name, kept), (_, now))) =
            archive.link.pairs.iter().zip(&self.link.pairs).find(|(a, b)| a != b)
        {
            return Err(format!(
                "it is the checkpoint of another run, whose {name} is {kept:?} and not {now:?}"
            ));
        }
        let [parameters, means, squares] =
            LISTS.map(|name| archive.get::<f32>(name, &[training.best.len()]));
        training.best.copy_from_slice(&tensors::transformer(&archive)?.parameters);
        training.model.parameters.copy_from_slice(&parameters?);
        training.adam.resume([&means?, &squares?], curve.steps);
        training.curve = curve;
        Ok(())
    }

    /// A checkpoint that cannot be written is no reason to lose the run.
    pub fn keep_if_due(&mut self, training: &Training) {
        if self.last.elapsed() < self.interval || training.is_over() {
            return;
        }
        let mut archive =
            Archive { curve: Some(training.curve.clone()), ..Archive::new(self.link.clone()) };
        tensors::add_parameters(&mut archive, &training.model.network, &training.best);
        let [means, squares] = training.adam.moments();
        for (name, list) in LISTS.into_iter().zip([&training.model.parameters, means, squares]) {
            archive.add(name, &[list.len()], list);
        }
        // If the folder cannot be made, the write says so.
        drop(self.path.parent().map(fs::create_dir_all));
        if let (Err(error), false) = (archive.write(&self.path), self.has_warned) {
            tell(&format!("warning: training goes on without a checkpoint: {error}"));
            self.has_warned = true;
        }
        self.last = Instant::now();
    }

    /// A short run never wrote one.
    pub fn remove(self) {
        drop(fs::remove_file(self.path));
    }
}
