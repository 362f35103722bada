//! Makes the runs that a sweep lacks. Each is a process of its own, so one that runs out of memory
//! takes no other with it.

use std::{
    collections::{HashMap, HashSet},
    env,
    ffi::OsString,
    io,
    process::{self, Command, Stdio},
    sync::{Mutex, OnceLock},
    thread,
    time::Instant,
};

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::store::Store;
use crate::{
    Result,
    cli::terminal::{one_line, tell, time_in_words},
    study::sweep::{Cell, Plan},
};

/// Tells a process that it is one run of a sweep.
const IN_A_SWEEP: &str = "PHISCOPE_IN_A_SWEEP";

/// The words that start this program again, where it is not an executable of its own.
pub(in crate::cli) static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

fn this_program() -> io::Result<Command> {
    let Some([program, arguments @ ..]) = LAUNCHER.get().map(Vec::as_slice) else {
        return env::current_exe().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Ends a sweep's run when the sweep itself ends, however that comes: its input then closes.
pub(in crate::cli) fn end_with_the_sweep() {
    if env::var_os(IN_A_SWEEP).is_some() {
        thread::spawn(|| {
            drop(io::copy(&mut io::stdin(), &mut io::sink()));
            process::exit(1);
        });
    }
}

struct Job<'a> {
    cell: &'a Cell,
    seed: Option<u32>,
    /// Among its cell's runs.
    place: usize,
    key: String,
}

pub(super) struct Runs<'a> {
    store: &'a Store,
    wanted: Vec<Job<'a>>,
    threads: usize,
    jobs: Option<usize>,
    start: Instant,
    bar: ProgressBar,
}

impl<'a> Runs<'a> {
    pub(super) fn new(plan: &'a Plan, store: &'a Store, flags: &ArgMatches) -> Self {
        let mut all = Vec::new();
        for cell in &plan.cells {
            let run = |(place, seed)| Job { cell, seed, place, key: store.key(cell, seed) };
            all.extend(cell.runs().into_iter().enumerate().map(run));
        }
        // Two groups may ask for the same run.
        let mut seen = HashSet::new();
        all.retain(|run| seen.insert(run.key.clone()));
        let (shard, shards) = flags.get_one("shard").copied().unwrap_or((1_usize, 1_usize));
        let mut wanted: Vec<Job> = all.into_iter().skip(shard - 1).step_by(shards).collect();
        wanted.retain(|run| store.load(&run.key, run.cell).is_none());
        // Seed by seed, so that the first runs are a fair sample of the time that the rest will take.
        wanted.sort_by_key(|run| run.place);

        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} runs{msg}");
        let bar = ProgressBar::new(wanted.len() as u64)
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        let count = |flag| flags.get_one::<u16>(flag).map(|&count| usize::from(count));
        let threads = count("threads").unwrap_or(rayon::current_num_threads());
        Self { store, wanted, threads, jobs: count("jobs"), start: Instant::now(), bar }
    }

    /// Gives the reason for each run that failed, by its key.
    pub(super) fn make(&self) -> Result<HashMap<String, String>> {
        self.bar.tick();
        let failures = Mutex::new(HashMap::new());
        // A run that is not serial uses every thread, and may take gigabytes.
        let (serial, others): (Vec<_>, Vec<_>) =
            self.wanted.iter().partition(|run| run.cell.experiment.is_serial);
        for (runs, usual_jobs) in [(serial, self.threads), (others, 1)] {
            let (jobs, queue) = (self.jobs.unwrap_or(usual_jobs), Mutex::new(runs.into_iter()));
            let next = || queue.lock().expect("no job panics").next();
            let job = || -> Result<()> {
                while let Some(run) = next() {
                    let made = self.spawn(run, (self.threads / jobs).max(1));
                    made.iter().try_for_each(|json| self.store.save(&run.key, json))?;
                    self.announce(run, made.as_ref().err());
                    let failure = made.err().map(|why| (run.key.clone(), why));
                    failures.lock().expect("no job panics").extend(failure);
                }
                Ok(())
            };
            thread::scope(|scope| {
                let jobs: Vec<_> = (0..jobs).map(|_| scope.spawn(job)).collect();
                jobs.into_iter().try_for_each(|job| job.join().expect("no job panics"))
            })?;
        }
        Ok(failures.into_inner().expect("no job panics"))
    }

    /// The run's result as JSON.
    fn spawn(&self, run: &Job, threads: usize) -> Result<Vec<u8>, String> {
        let link = self.store.link(run.cell, run.seed).to_string();
        let finish = || {
            let mut child = this_program()?
                .args(["run", &link, "--json", &format!("--threads={threads}")])
                .env(IN_A_SWEEP, "1")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            let _held_open = child.stdin.take();
            child.wait_with_output()
        };
        let output = finish().map_err(|error: io::Error| format!("it could not start: {error}"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let error = said.lines().last().and_then(|line| line.strip_prefix("error: "));
        Err(error.map_or(format!("it ended with {}", output.status), Into::into))
    }

    /// A scheduler's log has no bar, so there each run gets a line.
    fn announce(&self, run: &Job, failure: Option<&String>) {
        self.bar.inc(1);
        let (done, all) = (self.bar.position(), self.wanted.len() as u64);
        let left = time_in_words(self.start.elapsed(), done as f64 / all as f64);
        let seed = run.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let end = failure.map_or("done".into(), |why| format!("failed: {why}"));
        let line = format!("[{done}/{all}] {}{seed}: {end}{left}", run.cell.name);
        if failure.is_some() || self.bar.is_hidden() {
            self.bar.suspend(|| tell(&one_line(&line)));
        }
        self.bar.set_message(left);
    }
}
