//! EDF, EDF+ and BDF recordings, after the specifications at edfplus.info.
//!
//! A file is a header and then records, each of which has a fixed time of every signal. It is read
//! here because the crates for it open files by their paths, which a page and a pipe lack.

mod annotations;
mod header;

use std::io::Read;

pub(super) use self::header::begins;
use self::{
    annotations::Annotations,
    header::{Header, Signal},
};
use crate::{
    Error, Result,
    io::table::{
        frame::Frame,
        loading::{Loading, unreadable},
        selection::choose,
    },
    memory,
    wording::grouped,
};

pub(super) async fn load(mut file: impl Read, loading: &Loading<'_>) -> Result<Frame> {
    let header = Header::read(&mut file)?;
    let bytes = loading.size.unwrap_or(0) as f64 * 8.0 / header.sample_bytes as f64;
    memory::check(bytes, "reading it", "measure a part of it")?;
    let measured = Vec::from_iter(header.signals.iter().filter(|signal| !signal.is_annotations()));
    let mut frame = Frame::named(measured.iter().map(|signal| &*signal.label));
    let samples = samples_to_read(&measured, &frame.names, loading)?;
    let rate = |samples: usize| (samples as f64 / header.duration) as f32;
    for (signal, column) in measured.iter().zip(&mut frame.columns) {
        column.unread = (signal.samples != samples).then(|| {
            format!(
                "it has {} samples a second, and those that were read have {}",
                rate(signal.samples),
                rate(samples)
            )
        });
    }

    let mut annotations = Annotations::new(header.duration, samples);
    let (mut record, mut records) = (Vec::new(), 0);
    let length: usize =
        header.signals.iter().map(|signal| signal.samples * header.sample_bytes).sum();
    while Some(records) != header.records {
        record.clear();
        if file.by_ref().take(length as u64).read_to_end(&mut record).map_err(unreadable)? < length
        {
            break;
        }
        let (mut rest, mut columns) = (&record[..], frame.columns.iter_mut());
        annotations.begin_record();
        for signal in &header.signals {
            let bytes = rest
                .split_off(..signal.samples * header.sample_bytes)
                .expect("it is in the record");
            if signal.is_annotations() {
                annotations.read(bytes);
            } else if let Some(column) = columns.next().filter(|column| column.unread.is_none()) {
                let values =
                    bytes.chunks_exact(header.sample_bytes).map(|bytes| signal.physical(bytes));
                values.for_each(|value| column.push_number(value));
            }
        }
        records += 1;
        loading.after(length / header.sample_bytes).await?;
    }
    if records == 0 {
        return Err(Error::Input("it has a header, but no whole record of samples".into()));
    } else if let Some(promised) = header.records.filter(|&promised| promised > records) {
        let [found, promised] = [records, promised].map(grouped);
        frame.notes.push(format!(
            "The file ends after {found} of the {promised} records that its header counts."
        ));
    }
    frame.step = Some(header.duration / samples as f64);
    annotations.add_to(&mut frame);
    Ok(frame)
}

/// Signals may differ in rate. That of the first that the settings name is read, or else the
/// commonest.
fn samples_to_read(signals: &[&Signal], names: &[String], loading: &Loading) -> Result<usize> {
    // A name that is not among these is refused later, when every column is known.
    let named = |list| choose("", list, names).unwrap_or_default();
    let (chosen, excluded) = (named(&loading.settings.columns), named(&loading.settings.exclude));
    let rates = (0..signals.len()).filter(|place| !excluded.contains(place));
    let rates = Vec::from_iter(rates.map(|place| signals[place].samples));
    let commonest =
        rates.iter().max_by_key(|&own| (rates.iter().filter(|&rate| rate == own).count(), own));
    let samples = chosen.first().map(|&place| signals[place].samples).or(commonest.copied());
    samples
        .filter(|&samples| samples > 0)
        .ok_or_else(|| Error::Input("it has no signal to read".into()))
}
