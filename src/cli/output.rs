//! What the terminal shows: progress on standard error, the result on standard output.

use std::io::{self, ErrorKind, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Error, Result, error::grouped, experiment::Report, settings::text_of};

const BAR_STEPS: f64 = 1000.0;

/// Draws on a terminal only, and clears itself when dropped.
pub fn progress_bar() -> impl Fn(&str, f64) {
    let style = ProgressStyle::with_template("{msg} {bar:30} {percent}%, {eta} left");
    let bar = ProgressBar::new(BAR_STEPS as u64)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    move |stage, share| {
        let position = (share * BAR_STEPS) as u64;
        if bar.message() != stage {
            bar.reset();
            bar.set_message(stage.to_owned());
        }
        // Work that is found to be needed later would otherwise send the bar backwards.
        bar.set_position(position.max(bar.position()));
    }
}

/// A line on standard error, in the progress bar's place if one is drawn.
pub fn tell(line: &str) {
    let erase = if io::stderr().is_terminal() { "\r\x1b[2K" } else { "" };
    drop(writeln!(io::stderr(), "{erase}{line}"));
}

pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("the result could not be printed: {error}")))
        }
        _ => Ok(()),
    }
}

/// The experiment's own rows, then the text, the time and the notes.
pub fn table(report: &Report, mut rows: Vec<(String, String)>) -> String {
    if let Some(corpus) = &report.corpus {
        let lengths = [corpus.train_chars, corpus.valid_chars, corpus.test_chars].map(grouped);
        let (name, lengths) = (corpus.name.replace(char::is_control, " "), lengths.join(" / "));
        rows.push((
            "Text".into(),
            format!("{name}: {lengths} training / validation / test characters"),
        ));
    }
    let backend = report.notes.iter().find(|note| note.topic == "backend");
    let place = backend.map_or("", |note| &note.text);
    rows.push(("Time".into(), format!("{:.2} s. {place}", report.seconds).trim_end().into()));

    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let rows = rows.iter().map(|(label, value)| format!("{label:<width$}  {value}\n"));
    let notes = report.notes.iter().filter(|note| note.topic != "backend");
    rows.chain(notes.map(|note| format!("\nNote: {}\n", note.text))).collect()
}

/// A row for a metric, or for the reason under `status` that it has no value. There is none if the
/// metric was not measured.
pub fn row(
    report: &Report,
    label: &str,
    metric: &str,
    status: &str,
    show: impl Fn(f64) -> String,
) -> Option<(String, String)> {
    let value = match report.metrics.get(metric)?.as_f64() {
        Some(value) => show(value),
        None => text_of(report.metrics.get(status)?),
    };
    Some((label.into(), value))
}
