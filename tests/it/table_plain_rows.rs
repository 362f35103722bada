//! Plain rows are read in batches on every core, and any others one at a time. Both ways must agree.

use phiscope::{settings::PhiSettings, table::Series};
use proptest::{collection::vec, prelude::*, sample::select};

use crate::{support::settings, testing::seeded};

const ODD_CELLS: [&str; 14] = [
    "",
    "NaN",
    "n/a",
    " 2.5 ",
    "\"3.5\"",
    "\"4,5\"",
    "\"a\"\"b\"",
    "1e400",
    "-.5e-3",
    "7up",
    "#x",
    "true",
    "1,5",
    "\"two\nlines\"",
];

/// All that a reader of the result would see, but for the note on remarks.
fn outcome(text: &str, changes: &str) -> Result<String, String> {
    let series = Series::read(text.as_bytes(), &settings::<PhiSettings>(changes).table);
    let series = series.map_err(|error| error.to_string())?;
    let notes = Vec::from_iter(series.notes.iter().filter(|note| !note.starts_with("Remarks")));
    let (values, stretches) =
        (series.to_array().into_raw_vec_and_offset(), Vec::from_iter(series.unbroken()));
    Ok(format!("{values:?} {stretches:?} {:?} {notes:?}", series.conditions))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_remark_beside_the_first_row_changes_nothing(
        delimiter in select(&[",", ";", "\t", " "][..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        places in select(&[0, 3][..]),
        gaps in select(&["refuse", "break"][..]),
        odd in vec((450..500_usize, 0..5_usize, select(&ODD_CELLS[..])), 0..3),
    ) {
        let number = |row: usize, column: usize| ((row * row + 1) * (7 + column) % 101) as f64 / 7.0 - 5.0;
        let mut rows = Vec::from_iter((0..500).map(|row| {
            let numbers = (0..3).map(|column| format!("{:.places$}", number(row, column)));
            Vec::from_iter(numbers.chain([["rest", "task"][row / 250].to_owned()]))
        }));
        for (row, column, cell) in odd {
            match rows[row].get_mut(column) {
                Some(own) => *own = cell.replace('\n', line_end),
                None => rows[row] = vec![cell.replace('\n', line_end)],
            }
        }
        let text = |rows: &[Vec<String>]| {
            let lines = Vec::from_iter(rows.iter().map(|row| row.join(delimiter)));
            ["a", "b", "c", "condition"].join(delimiter) + line_end + &lines.join(line_end)
        };
        let (plain, changes) = (text(&rows), format!("gaps={gaps}"));
        // A row with a field too many is not plain, and so none after it is taken for plain.
        rows[1].push("remark".into());
        prop_assert_eq!(outcome(&plain, &changes), outcome(&text(&rows), &changes));
    }
}

#[test]
fn batches_join_without_a_seam_and_a_late_fault_has_its_row() {
    let value = |row: usize, column: usize| (row * (row + column) % 10_007) as f64 / 100.0;
    let line = |row| format!("{},{}\r\n", value(row, 0), value(row, 1));
    let text = String::from_iter(
        ["# a comment\r\na,b\r\n\r\n".into()].into_iter().chain((0..400_000).map(line)),
    );
    assert!(text.len() > 5_000_000);
    let read = |text: &str| Series::read(text.as_bytes(), &settings::<PhiSettings>("").table);
    let values = read(&text).unwrap().to_array();
    assert_eq!(values.dim(), (400_000, 2));
    assert!(values.indexed_iter().all(|((row, column), &found)| found == value(row, column)));
    for (more, words) in
        [("1,oops\r\n2,3", "row 400004, column 2"), ("1,2,3\r\n", "row 400004, column 3")]
    {
        let refusal = read(&(text.clone() + more)).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
