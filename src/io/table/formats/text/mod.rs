//! CSV and its kin.

mod body;
mod layout;
mod lines;
mod names;
mod numbers;
mod plain;
mod sample;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use self::{
    body::Body,
    layout::{Layout, Turned},
    lines::{Dialect, Lines, Offset},
    numbers::Numbers,
    sample::{SAMPLE_ROWS, usual},
};
use crate::{
    Error, Result,
    io::table::{
        frame::Frame,
        loading::{Loading, unreadable},
    },
    settings::{self, Decimal, Switch},
};

/// The layout is found from a megabyte, or from this many where rows are so long that it takes more.
const MAX_SAMPLE_MEGABYTES: u64 = 8;
const MAX_ROW_MEGABYTES: u64 = 4;
/// Where a row is all of a channel.
const MAX_CHANNEL_MEGABYTES: u64 = 100;

pub(super) async fn load(file: impl Read, loading: &Loading<'_>) -> Result<Frame> {
    // Bytes that are not UTF-8 pass as they are, so that labels in another encoding stay apart.
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    read(&mut text, None, loading).await
}

/// A spreadsheet's cells with tabs between them. Its own fractions have a point.
pub(super) async fn load_sheet(
    mut text: &[u8],
    has_fractions: bool,
    loading: &Loading<'_>,
) -> Result<Frame> {
    let decimal = if has_fractions { Decimal::Point } else { loading.settings.decimal };
    read(&mut text, Some(decimal), loading).await
}

/// `sheet` has the decimal mark of a text that was a spreadsheet.
async fn read(text: &mut dyn Read, sheet: Option<Decimal>, loading: &Loading<'_>) -> Result<Frame> {
    let (start, settings) = (start(text)?, loading.settings);
    let line_end = if start.contains(&b'\n') { b'\n' } else { b'\r' };
    let dialect = |delimiter, max_row_megabytes| Dialect { delimiter, line_end, max_row_megabytes };
    let sample_by = |delimiter| {
        sample::records(
            &start,
            dialect(delimiter, MAX_CHANNEL_MEGABYTES),
            settings.skip_rows as usize,
        )
    };
    let (delimiter, doubt) = match sheet {
        Some(_) => (b'\t', None),
        None => sample::find_delimiter(sample_by, settings.decimal),
    };
    let records = sample_by(delimiter);
    if records.is_empty() {
        return Err(Error::Input("it has no rows".into()));
    }
    let layout = Layout::find(&records, delimiter == b' ', settings);
    let rows = &records[layout.first_data..];
    let is_turned = match settings.layout {
        settings::Layout::Auto => {
            settings.detect == Switch::On && Turned::is_likely(&records, &layout)
        }
        settings::Layout::TimeChannels => false,
        settings::Layout::ChannelsTime => true,
        _ => {
            return Err(Error::Input(
                "a table has two axes: its layout is time-channels or channels-time".into(),
            ));
        }
    };
    let numbers = Numbers::new(
        sheet.unwrap_or(settings.decimal),
        delimiter,
        if is_turned { &records } else { rows },
    );
    if is_turned {
        let mut frame = Frame::default();
        let note = "The table is wider than it is long, so each row was taken as a channel. The setting layout overrules that.";
        frame.notes.extend((settings.layout == settings::Layout::Auto).then(|| note.into()));
        let (turned, text) = (Turned::find(&records, settings.header), &mut start.chain(text));
        let lines = Lines::new(text as &mut dyn Read, dialect(delimiter, MAX_CHANNEL_MEGABYTES), 0);
        return Body::new(numbers, frame, loading).by_channels(lines, turned).await;
    }
    let none = || Error::Input("no row of numbers was found near its top".into());
    let Offset { bytes, lines } = rows.first().ok_or_else(none)?.start.past_empty_lines(&start);
    let padded = if sheet.is_some() { usize::MAX } else { usual(rows, |row| row.fields.len()) };
    let mut frame = loading.frame(&layout.names)?;
    frame.notes.extend(layout.notes.into_iter().chain(doubt));
    drop(records);
    let (text, dialect) = (&mut start[bytes..].chain(text), dialect(delimiter, MAX_ROW_MEGABYTES));
    Body::new(numbers, frame, loading).by_rows(text, dialect, lines, padded).await
}

fn start(text: &mut dyn Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    for _ in 0..MAX_SAMPLE_MEGABYTES {
        text.take(1 << 20).read_to_end(&mut start).map_err(unreadable)?;
        if start.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).nth(2 * SAMPLE_ROWS).is_some()
        {
            break;
        }
    }
    let refusal =
        "it is not a text table, nor an .xlsx, EDF, BDF, .npy, .npz or .mat file. Save it as CSV";
    if start.contains(&0) { Err(Error::Input(refusal.into())) } else { Ok(start) }
}
