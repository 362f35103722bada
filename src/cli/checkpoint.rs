//! An unfinished run on disk, so that the same command goes on where it was stopped.

use std::{
    cell::{Cell, OnceCell},
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use clap::{Arg, ArgMatches, value_parser};
use sha2::{Digest, Sha256};

use super::{
    flags::{flag, path},
    terminal::tell,
};
use crate::{
    Result,
    experiment::Checkpoints,
    io::{
        Archive,
        disk::{read::blame, text8::cache_folder, write},
    },
    settings::Link,
};

pub(super) struct CheckpointFile {
    /// Unless a flag gives it, it is known once the run has said which it is.
    path: OnceCell<PathBuf>,
    interval: Duration,
    last: Cell<Instant>,
    has_warned: Cell<bool>,
}

impl CheckpointFile {
    pub(super) fn flags() -> [Arg; 2] {
        let help = "Where an unfinished run is kept, for the same command to go on from [default: in the user's cache]";
        let every = flag("checkpoint-every", "Time between checkpoints").value_name("SECONDS");
        [
            path(flag("checkpoint", help), "FILE"),
            every.value_parser(value_parser!(u32)).default_value("10"),
        ]
    }

    pub(super) fn new(flags: &ArgMatches) -> Self {
        let seconds = *flags.get_one::<u32>("checkpoint-every").expect("it has a default");
        Self {
            path: flags
                .get_one::<PathBuf>("checkpoint")
                .cloned()
                .map(OnceCell::from)
                .unwrap_or_default(),
            interval: Duration::from_secs(seconds.into()),
            last: Instant::now().into(),
            has_warned: false.into(),
        }
    }

    /// A short run never wrote one.
    pub(super) fn remove(self) {
        drop(self.path.get().map(fs::remove_file));
    }
}

impl Checkpoints for CheckpointFile {
    fn resume(&self, run: &Link, restore: &mut dyn FnMut(&Archive) -> Result<()>) -> Result<()> {
        let path = match self.path.get() {
            Some(path) => path,
            None => {
                let hash = Sha256::digest(format!("{}{run}", env!("CARGO_PKG_VERSION")));
                let usual = cache_folder()?
                    .join(format!("checkpoint-{}.safetensors", hex::encode(&hash[..8])));
                self.path.get_or_init(|| usual)
            }
        };
        write::clear_leftovers(write::folder_of(path));
        if path.exists() {
            restore(&Archive::read(path)?).map_err(blame(path))?;
            tell(&format!("going on from the checkpoint {path:?}"));
        }
        Ok(())
    }

    fn keep_if_due(&self, state: &dyn Fn() -> Archive) {
        let Some(path) = self.path.get().filter(|_| self.last.get().elapsed() >= self.interval)
        else {
            return;
        };
        // If the folder cannot be made, the write says so.
        drop(fs::create_dir_all(write::folder_of(path)));
        // A checkpoint that cannot be written is no reason to lose the run.
        if let Err(error) = state().write(path)
            && !self.has_warned.replace(true)
        {
            tell(&format!("warning: the run goes on without a checkpoint: {error}"));
        }
        self.last.set(Instant::now());
    }
}
