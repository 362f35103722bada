//! What the terminal shows: progress and messages on standard error, the result on standard output.

use std::{
    fmt,
    io::{self, ErrorKind, IsTerminal, Write},
    time::Duration,
};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::{Control, Error, Result};

const BAR_STEPS: f64 = 1e6;
const REDRAW: Duration = Duration::from_millis(250);
/// A stage's pace is not judged by less than this.
const SAMPLE: Duration = Duration::from_secs(1);

/// A progress bar. It draws on a terminal only, and clears itself when dropped.
pub(super) struct Terminal(ProgressBar);

impl Default for Terminal {
    fn default() -> Self {
        let time = |bar: &ProgressState, out: &mut dyn fmt::Write| {
            _ = out.write_str(&time_in_words(bar.elapsed(), bar.fraction().into()));
        };
        let style = ProgressStyle::with_template("{msg} {bar:30} {percent}%{time}");
        let style = style.expect("the template is valid").with_key("time", time);
        Self(
            ProgressBar::new(BAR_STEPS as u64)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }
}

impl Control for Terminal {
    fn progress(&self, stage: &str, share: f64) {
        let (bar, position) = (&self.0, (share * BAR_STEPS) as u64);
        if bar.is_hidden() {
            return;
        }
        // A stage may come again, as when the test text is scored after the validation text.
        if bar.message() != stage || position < bar.position() / 2 {
            bar.set_message(stage.to_owned());
            bar.reset();
            // So that the time is true while one long step is under way.
            bar.enable_steady_tick(REDRAW);
        }
        bar.set_position(position);
    }

    fn tell(&self, line: &str) {
        self.0.suspend(|| tell(line));
    }
}

/// How long the rest will take at the pace so far. Without a pace, it is the time that has passed.
pub(super) fn time_in_words(elapsed: Duration, share: f64) -> String {
    if elapsed < SAMPLE {
        String::new()
    } else if share > 0.0 && share < 1.0 {
        let left = elapsed.as_secs_f64() * (1.0 - share) / share;
        format!(", {} left", HumanDuration(Duration::from_secs_f64(left.ceil())))
    } else {
        format!(", {} so far", HumanDuration(elapsed))
    }
}

/// Text with nothing in it that a terminal would obey. Its lines stay lines.
pub(super) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// The same on one line, for users' text inside a table.
pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A line on standard error, in the progress bar's place if one is drawn. If nobody listens there,
/// the work goes on.
pub(super) fn tell(line: &str) {
    let erase = if io::stderr().is_terminal() { "\r\x1b[2K" } else { "" };
    drop(writeln!(io::stderr(), "{erase}{}", printable(line)));
}

pub(super) fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("the result could not be printed: {error}")))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_pace_and_is_never_nothing() {
        let after = |seconds, share| time_in_words(Duration::from_secs(seconds), share);
        assert_eq!(after(10, 0.25), ", 30 seconds left");
        assert_eq!(after(6, 0.0005), ", 3 hours left");
        assert_eq!(after(10, 0.999), ", 1 second left");
        assert_eq!(after(10, 0.0), ", 10 seconds so far");
        assert_eq!(after(10, 1.0), ", 10 seconds so far");
        assert_eq!(after(0, 0.5), "");
    }
}
