//! Reads the rows of a text table into a frame, once its layout is known.

use std::io::{self, Read};

use super::{
    layout::Turned,
    lines::{Dialect, Lines},
    numbers::Numbers,
    plain::{Format, PlainRows},
};
use crate::{
    Error, Result,
    io::table::{
        cell::Cell,
        column::Column,
        dates::Moment,
        frame::Frame,
        loading::{Loading, MAX_COLUMNS, check_size, check_width, unreadable},
        selection::{choose, may_hold_labels},
    },
    math::parallel::side_by_side,
    settings::{Gaps, Layout, Switch},
    wording::{grouped, quoted},
};

/// Plain rows are read in batches of this much text, which is half of what one row may have.
const BATCH_BYTES: u64 = 2_000_000;

pub(super) struct Body<'a> {
    fields: Fields,
    loading: &'a Loading<'a>,
    frame: Frame,
}

/// Puts fields into columns.
struct Fields {
    numbers: Numbers,
    as_date: fn(&str) -> Option<Moment>,
    ambiguous: Tally,
}

/// How often something happened, and where first.
#[derive(Default)]
struct Tally {
    count: usize,
    first: String,
}

impl<'a> Body<'a> {
    pub(super) fn new(numbers: Numbers, frame: Frame, loading: &'a Loading<'a>) -> Self {
        let as_date =
            if loading.settings.detect == Switch::On { Moment::parse } else { Moment::standard };
        Self { fields: Fields { numbers, as_date, ambiguous: Tally::default() }, loading, frame }
    }

    /// With a row for each moment. `text` is the rows, which follow `skipped` lines of the file. They
    /// usually have `padded` fields, if some of them are empty.
    pub(super) async fn by_rows(
        mut self,
        text: &mut dyn Read,
        dialect: Dialect,
        skipped: usize,
        padded: usize,
    ) -> Result<Frame> {
        let (settings, width) = (self.loading.settings, self.frame.names.len());
        for (place, column) in self.frame.columns.iter_mut().enumerate() {
            column.verbatim =
                may_hold_labels(settings, place, &self.frame.names[place]).then(Vec::new);
        }
        let [mut empty, mut comments, mut remarks, mut surplus]: [Tally; 4] = Default::default();
        self.frame.set_line(0, skipped + 1);
        let (mut row, unread) = self.read_plain_rows(text, dialect).await?;
        let more = if self.frame.damage.is_some() { &mut io::empty() } else { text };
        let rest = &mut unread.chain(more);
        let mut lines = Lines::new(rest as &mut dyn Read, dialect, skipped + row);
        while self.advance(&mut lines) {
            let Self { fields, frame, .. } = &mut self;
            if lines.empty_before > 0 {
                empty
                    .add(lines.empty_before, || format!("row {}", lines.line - lines.empty_before));
                frame.breaks.extend((settings.gaps == Gaps::Break).then_some(row));
            }
            if lines.is_comment() {
                comments.add(1, || format!("row {}", lines.line));
                continue;
            }
            frame.set_line(row, lines.line);
            let mut own = lines.fields();
            for (place, column) in frame.columns.iter_mut().enumerate() {
                fields.push(column, own.next().unwrap_or_default(), lines.line, place);
            }
            // A number too many may have pushed the others out of their columns.
            for (place, field) in (width..).zip(own).filter(|(_, field)| !field.is_empty()) {
                let is_number =
                    Cell::parse_either(&String::from_utf8_lossy(field)).number().is_some();
                if is_number && place >= padded {
                    surplus.add(1, || cell(lines.line, place, field));
                } else {
                    remarks.add(1, || format!("row {}, column {}", lines.line, place + 1));
                }
            }
            row += 1;
            check_cells(row, width)?;
            self.loading.after(width).await?;
        }
        let empty = empty.note(match settings.gaps {
            Gaps::Refuse => "Empty rows passed over, as if the rows around them were neighbours",
            Gaps::Break => "Empty rows taken as breaks",
        });
        let notes = [
            empty,
            comments.note("Comments passed over"),
            remarks.note("Remarks beside the table, left out"),
        ];
        self.frame.notes.extend(notes.into_iter().flatten());
        let fault =
            format!("but the table has {width} columns. Remove it, or give its column a name");
        self.frame.faults.extend(surplus.fault(&fault));
        Ok(self.finish())
    }

    /// Reads for as long as the rows are plain. It gives their number, and the text that it read
    /// beyond them.
    async fn read_plain_rows(
        &mut self,
        text: &mut dyn Read,
        dialect: Dialect,
    ) -> Result<(usize, Vec<u8>)> {
        let Self {
            fields: Fields { numbers, as_date, .. },
            frame: Frame { columns, damage, .. },
            loading,
        } = self;
        let mut plain = PlainRows::new(Format { dialect, numbers: *numbers, as_date: *as_date });
        let whole_lines =
            |text: &[u8]| memchr::memrchr(dialect.line_end, text).map_or(0, |end| end + 1);
        let mut fill = |batch: &mut Vec<u8>| {
            if damage.is_none()
                && let Err(error) = text.take(BATCH_BYTES).read_to_end(batch)
            {
                *damage = Some(unreadable(error));
                batch.truncate(whole_lines(batch));
            }
        };
        let (mut rows, mut batch, mut next) = (0, Vec::new(), Vec::new());
        fill(&mut batch);
        while let end @ 1.. = whole_lines(&batch) {
            next.splice(.., batch.drain(end..));
            let ((), taken) = side_by_side(|| fill(&mut next), || plain.read(&batch, columns));
            rows += taken.rows;
            check_cells(rows, columns.len())?;
            loading.after(taken.rows * columns.len()).await?;
            if taken.bytes < end {
                return Ok((rows, [&batch[taken.bytes..], &next].concat()));
            }
            std::mem::swap(&mut batch, &mut next);
        }
        Ok((rows, batch))
    }

    /// With a row for each channel.
    pub(super) async fn by_channels(
        mut self,
        mut lines: Lines<&mut dyn Read>,
        Turned { first_line, leading }: Turned,
    ) -> Result<Frame> {
        while self.advance(&mut lines) {
            let Self { fields, frame, loading } = &mut self;
            if lines.line < first_line || lines.is_comment() {
                continue;
            }
            // Of a very wide table, the sample held too few rows to show that it is longer still.
            let width = frame.columns.first().map_or(usize::MAX, |first| first.rows);
            if loading.settings.layout == Layout::Auto
                && frame.columns.len() > width.min(MAX_COLUMNS - 1)
            {
                let refusal = "it has very many rows and columns. If each row is a moment, set layout to time-channels";
                return Err(Error::Input(refusal.into()));
            }
            check_width(frame.columns.len() + 1)?;
            let name = lines
                .fields()
                .take(leading)
                .next()
                .map(String::from_utf8_lossy)
                .unwrap_or_default();
            let mut column = Column::default();
            column.verbatim =
                may_hold_labels(loading.settings, frame.columns.len(), &name).then(Vec::new);
            for (place, field) in lines.fields().enumerate().skip(leading) {
                fields.push(&mut column, field, lines.line, place);
                loading.after(1).await?;
            }
            frame.add(&name, column);
        }
        let rows = self.frame.rows();
        check_cells(rows, self.frame.columns.len())?;
        for column in &mut self.frame.columns {
            (column.rows..rows)
                .for_each(|_| column.push_field(Cell::Gap, b"", self.fields.as_date));
        }
        Ok(self.finish())
    }

    /// Whether there is another row. If the text breaks off, the rows so far are kept.
    fn advance(&mut self, lines: &mut Lines<&mut dyn Read>) -> bool {
        lines.advance().unwrap_or_else(|error| {
            self.frame.damage.get_or_insert(error);
            false
        })
    }

    fn finish(mut self) -> Frame {
        let fault = "which may be a fraction or thousands. If the comma is the decimal mark, set decimal \
                     to comma, and otherwise to point";
        self.frame.faults.extend(self.fields.ambiguous.fault(fault));
        let settings = self.loading.settings;
        // A name that is not among them is refused later.
        let chosen = choose("", &settings.columns, &self.frame.names).unwrap_or_default();
        for (place, column) in self.frame.columns.iter_mut().enumerate() {
            column.settle_dates();
            if settings.detect == Switch::On && !chosen.contains(&place) {
                column.unpack_dates();
            }
        }
        self.frame
    }
}

impl Fields {
    #[inline]
    fn push(&mut self, column: &mut Column, field: &[u8], line: usize, place: usize) {
        let read = self.numbers.read(field).unwrap_or_else(|likelier| {
            self.ambiguous.add(1, || cell(line, place, field));
            likelier
        });
        column.push_field(read, field, self.as_date);
    }
}

/// A few long rows and many short ones make a far larger table than their text.
fn check_cells(rows: usize, columns: usize) -> Result<()> {
    check_size(rows as u64 * columns as u64, " with its short rows filled")
}

fn cell(line: usize, place: usize, field: &[u8]) -> String {
    format!("row {line}, column {} has {}", place + 1, quoted(&String::from_utf8_lossy(field)))
}

impl Tally {
    fn add(&mut self, count: usize, place: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first = place();
        }
        self.count += count;
    }

    fn note(&self, what: &str) -> Option<String> {
        (self.count > 0)
            .then(|| format!("{what}: {}, the first at {}.", grouped(self.count), self.first))
    }

    fn fault(&self, what: &str) -> Option<String> {
        let all = if self.count > 1 {
            format!(" (the first of {} such cells)", grouped(self.count))
        } else {
            String::new()
        };
        (self.count > 0).then(|| format!("{}{all}, {what}", self.first))
    }
}
