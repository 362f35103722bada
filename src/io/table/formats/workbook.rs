//! Excel's .xlsx files. A sheet is written out as text, so that it is laid out by the same rules.

use std::io::{Cursor, Write};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{choice, packed::check_unpacked, text};
use crate::{
    Error, Result,
    io::table::{
        frame::Frame,
        loading::{Loading, damaged},
    },
};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

#[derive(Default)]
struct Sheet {
    /// With a tab between cells, and a line for each row.
    text: Vec<u8>,
    numbers: u64,
    has_fractions: bool,
}

pub(super) async fn load(file: &[u8], loading: &Loading<'_>) -> Result<Frame> {
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(broken)?;
    let wanted = loading.settings.dataset.trim();
    let is_offered = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet
            && (sheet.visible == SheetVisible::Visible || sheet.name == wanted)
    };
    let names =
        workbook.sheets_metadata().iter().filter(is_offered).map(|sheet| sheet.name.clone());
    let (mut sheets, mut total) = (Vec::new(), 0);
    for name in Vec::from_iter(names) {
        let sheet = Sheet::read(&mut workbook, &name, total, loading).await?;
        total += sheet.text.len() as u64;
        sheets.extend((!sheet.text.is_empty()).then_some((name, sheet)));
    }
    // A sheet with no numbers may have them as text.
    let sizes = Vec::from_iter(sheets.iter().map(|(name, sheet)| (&**name, sheet.numbers + 1)));
    let (chosen, note) = choice::choose("sheet", &sizes, loading.settings)?;
    let (_, sheet) = sheets.swap_remove(chosen);
    drop((sheets, workbook));
    let mut frame = text::load_sheet(&sheet.text, sheet.has_fractions, loading).await?;
    frame.notes.extend(note);
    Ok(frame)
}

impl Sheet {
    /// The sheets before it took `before` bytes.
    async fn read(
        workbook: &mut Workbook<'_>,
        name: &str,
        before: u64,
        loading: &Loading<'_>,
    ) -> Result<Self> {
        let (mut sheet, mut at) = (Self::default(), None);
        let mut cells = workbook.worksheet_cells_reader(name).map_err(broken)?;
        while let Some(cell) = cells.next_cell().map_err(broken)? {
            loading.after(8).await?;
            let (row, column) = cell.get_position();
            if *cell.get_value() == DataRef::Empty {
                continue;
            } else if at.is_some_and(|at| (row, column) <= at) {
                return Err(damaged(".xlsx", "its cells are out of order"));
            }
            let (last_row, last_column) = at.replace((row, column)).unwrap_or((0, 0));
            let (lines, tabs) =
                (row - last_row, if row == last_row { column - last_column } else { column });
            check_unpacked(before + sheet.text.len() as u64 + u64::from(lines) + u64::from(tabs))?;
            sheet.text.resize(sheet.text.len() + lines as usize, b'\n');
            sheet.text.resize(sheet.text.len() + tabs as usize, b'\t');
            sheet.write(cell.get_value()).expect("a vector takes any bytes");
        }
        Ok(sheet)
    }

    fn write(&mut self, value: &DataRef) -> std::io::Result<()> {
        self.numbers += u64::from(matches!(value, DataRef::Float(_) | DataRef::Int(_)));
        self.has_fractions |= matches!(value, DataRef::Float(number) if number.fract() != 0.0);
        let quoted = |text: &str| {
            format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r', '\0'], " "))
        };
        match value {
            DataRef::Int(number) => write!(self.text, "{number}"),
            DataRef::Float(number) => write!(self.text, "{number}"),
            DataRef::Bool(truth) => write!(self.text, "{truth}"),
            DataRef::DateTime(at) => write!(self.text, "{}", time(at)),
            DataRef::SharedString(text) => write!(self.text, "{}", quoted(text)),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                write!(self.text, "{}", quoted(text))
            }
            DataRef::Error(_) | DataRef::Empty => write!(self.text, "#N/A"),
        }
    }
}

/// A sheet counts in days, and those before 1901 are a time of day or a duration.
fn time(at: &ExcelDateTime) -> String {
    if at.is_duration() || at.as_f64() < 366.0 {
        let micro = (at.as_f64() * 86_400e6).round() as u64;
        let seconds = micro / 1_000_000;
        return format!(
            "{:02}:{:02}:{:02}.{:06}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            micro % 1_000_000
        );
    }
    let (year, month, day, hour, minute, second, milli) = at.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
}

fn broken(why: XlsxError) -> Error {
    damaged(".xlsx", why)
}
