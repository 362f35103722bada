//! The header of an EDF or BDF file: fields of text, each of a fixed width.

use std::io::Read;

use crate::{Result, io::table::loading::damaged};

/// The file's own fields take this many bytes, and so do each signal's.
const BLOCK: usize = 256;
const BDF: &[u8] = b"\xffBIOSEMI";

pub(super) struct Header {
    pub signals: Vec<Signal>,
    /// 2 in EDF, and 3 in BDF.
    pub sample_bytes: usize,
    /// A recorder that was not stopped properly does not say.
    pub records: Option<usize>,
    /// Of a record, in seconds.
    pub duration: f64,
}

pub(super) struct Signal {
    pub label: String,
    /// In each record.
    pub samples: usize,
    gain: f64,
    offset: f64,
}

/// A text table may begin with a 0 and spaces too, but does not go on to give its header's length.
pub(in super::super) fn begins(start: &[u8]) -> bool {
    let is_consistent =
        || Some(number(&start[184..192])? == (number(&start[252..256])? + 1.0) * BLOCK as f64);
    start.len() >= BLOCK
        && (start.starts_with(BDF)
            || start.starts_with(b"0       ") && is_consistent() == Some(true))
}

impl Header {
    pub(super) fn read(file: &mut impl Read) -> Result<Self> {
        let unreadable = |what: &str| damaged("EDF or BDF", format!("{what} cannot be read"));
        let mut read = |blocks: usize| {
            let mut bytes = vec![0; blocks * BLOCK];
            file.read_exact(&mut bytes).map(|()| bytes).map_err(|_| unreadable("its header"))
        };
        let own = read(1)?;
        let count = number(&own[252..256]).filter(|count| (1.0..1e4).contains(count));
        let count = count.ok_or_else(|| unreadable("its number of signals"))? as usize;
        let fields = read(count)?;
        let signal = |place: usize| {
            // Each field is given for every signal before the next begins.
            let field =
                |before: usize, width: usize| &fields[before * count + place * width..][..width];
            let [low, high, digital_low, digital_high] =
                [104, 112, 120, 128].map(|at| number(field(at, 8)));
            let gain = Some((high? - low?) / (digital_high? - digital_low?))
                .filter(|gain| gain.is_normal());
            let gain = gain.unwrap_or(1.0);
            Some(Signal {
                label: String::from_utf8_lossy(field(0, 16)).trim_matches([' ', '\0']).into(),
                samples: number(field(216, 8)).filter(|samples| (0.0..1e8).contains(samples))?
                    as usize,
                gain,
                offset: low? - gain * digital_low?,
            })
        };
        let signals = (0..count).map(signal).collect::<Option<Vec<_>>>();
        let is_possible = |signals: &Vec<Signal>| {
            signals.iter().map(|signal| signal.samples as f64).sum::<f64>() < 1e9
        };
        let duration = number(&own[244..252]).filter(|duration| (0.0..1e8).contains(duration));
        Ok(Self {
            signals: signals
                .filter(is_possible)
                .ok_or_else(|| unreadable("a signal's range or rate"))?,
            sample_bytes: if own.starts_with(BDF) { 3 } else { 2 },
            records: number(&own[236..244])
                .filter(|&records| records >= 1.0)
                .map(|records| records as usize),
            // It is 0 in a file of annotations alone.
            duration: duration
                .map(|duration| if duration < 1e-9 { 1.0 } else { duration })
                .ok_or_else(|| unreadable("its records' duration"))?,
        })
    }
}

impl Signal {
    pub(super) fn is_annotations(&self) -> bool {
        matches!(&*self.label, "EDF Annotations" | "BDF Annotations")
    }

    /// A sample's value in the signal's own unit.
    pub(super) fn physical(&self, bytes: &[u8]) -> f64 {
        let (&highest, lower) = bytes.split_last().expect("a sample has bytes");
        let digital =
            lower.iter().rfold(i32::from(highest as i8), |sum, &byte| sum << 8 | i32::from(byte));
        self.gain * f64::from(digital) + self.offset
    }
}

/// Some recorders write a decimal comma.
pub(super) fn number(field: &[u8]) -> Option<f64> {
    let text = str::from_utf8(field).ok()?.trim_matches([' ', '\0']).replace(',', ".");
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
