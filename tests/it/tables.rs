//! Tables as people save them give the clean table's values, or a message that names the place.

use npyz::WriterBuilder;
use phiscope::{ndarray::Array2, phi::Autoregression, settings::PhiSettings, table::Series};

use crate::{
    data::{csv, measure, rows},
    support::settings,
    testing::planted,
};

/// Three columns with two decimals, one of them in the thousands.
pub fn clean() -> Vec<Vec<f64>> {
    let rounded = |row: &Vec<f64>| {
        [0.0, 0.0, 2000.0]
            .iter()
            .zip(row)
            .map(|(level, x)| ((x + level) * 100.0).round() / 100.0)
            .collect()
    };
    rows(&planted(&[true; 3], 1.0, 0.3, 0), 300, 0).iter().map(rounded).collect()
}

fn plain() -> String {
    csv("a,b,c", &clean(), |_| String::new())
}

fn values(file: &[u8], changes: &str) -> Vec<Vec<f64>> {
    let series = Series::read(file, &settings::<PhiSettings>(changes).table).unwrap();
    series.to_array().outer_iter().map(|row| row.to_vec()).collect()
}

pub fn figure(series: &Series) -> f64 {
    let measured = phiscope::experiment::data::measure(&settings("lags=0"), series);
    measured.unwrap().report.number("phi_bits").unwrap()
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, changes: &str, words: &[&str]) {
    let refusal = measure(file, changes).unwrap_err().to_string();
    assert!(
        words.iter().all(|word| refusal.contains(word)),
        "{words:?} are not all in {refusal:?}"
    );
}

/// The clean table with one line, counted from 1, replaced.
fn with_line(number: usize, line: &str) -> String {
    let plain = plain();
    let mut lines = Vec::from_iter(plain.lines());
    lines[number - 1] = line;
    lines.join("\n")
}

pub fn npy<T: npyz::AutoSerialize>(
    shape: &[u64],
    order: npyz::Order,
    values: impl Iterator<Item = T>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let options = npyz::WriteOptions::new().default_dtype().shape(shape).order(order);
    let mut writer = options.writer(&mut bytes).begin_nd().unwrap();
    writer.extend(values).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn every_way_of_saving_gives_the_same_values() {
    let (plain, led) = (plain(), |header, lead: fn(usize) -> String| csv(header, &clean(), lead));
    let european = plain.replace(',', ";").replace('.', ",");
    let body = plain.split_once('\n').unwrap().1;
    let saved = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.replace(',', "\t"),
        plain.replace(',', "   "),
        plain.replace(',', " , ").replace('-', "−"),
        plain.replace('\n', ",,\n"),
        plain.replace('\n', "\n\n,,\n"),
        european.replace(";2000", ";2.000").replace(";1999", ";1.999"),
        format!("\"{}\"", european.trim_end().replace(';', "\",\"").replace('\n', "\"\n\"")),
        format!("\u{feff}sep=;\nPilot study, 2024;;\n\n{european}"),
        format!("Pilot, day two\n{plain}"),
        format!("a,b,c\nuV,uV,uV\n{body}"),
        format!("0,1,2\n{body}"),
        body.into(),
        led(",a,b,c", |row| format!("{row},")),
        led("a,b,c", |row| format!("\"{}\",", row + 1)),
        led("", |row| format!("{:.3},", row as f64 / 256.0)),
        led("when,a,b,c", |row| format!("2024-03-01 10:{:02}:{:02},", row / 60, row % 60)),
        led("Date,a,b,c", |row| format!("1/{}/{},", row % 12 + 1, 1990 + row / 12)),
        format!("# Run 3\n# a b c\n{}# The end", body.replace(',', " ")),
        format!("%Rate = 250 Hz\n%\n{}", with_line(1, "a,b,c\n// eyes closed")),
        format!("Subject,7\nRate,250,Hz\n{plain}\nSource: the pilot study"),
        format!("450,520,61000\n{body}"),
        format!("{}\n.,.,.", with_line(1, "a,b,c\n.,1.5,2000")),
        led(",,,,\n,,a,b,c", |_| ",,".into()),
        String::from_iter((0..3).map(|column| {
            let values = clean().into_iter().map(|row| format!("\t{}", row[column]));
            format!("channel {column}{}\n", String::from_iter(values))
        })),
    ];
    for file in &saved {
        assert_eq!(
            values(file.as_bytes(), ""),
            clean(),
            "{}",
            &file[..file.floor_char_boundary(60)]
        );
    }
    let wide = Vec::from_iter(format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(values(&wide, ""), clean());
    assert_eq!(values(&[b"\xb5V", plain.as_bytes()].concat(), ""), clean());
}

#[test]
fn an_array_is_read_in_any_order_and_type() {
    use npyz::Order::{C, Fortran};
    let (by_rows, by_columns) =
        (clean().concat(), Vec::from_iter((0..900).map(|i| clean()[i % 300][i / 300])));
    for (shape, order, flat) in [
        ([300, 3], C, &by_rows),
        ([300, 3], Fortran, &by_columns),
        ([3, 300], C, &by_columns),
        ([3, 300], Fortran, &by_rows),
    ] {
        assert_eq!(values(&npy(&shape, order, flat.iter().copied()), ""), clean());
    }
    let whole = npy(&[300, 3], C, by_rows.iter().map(|&value| value as i16));
    assert_eq!(
        values(&whole, "").concat(),
        Vec::from_iter(by_rows.iter().map(|value| value.trunc()))
    );
    assert_refused(b"\x93NUMPY\x02\0\xff\xff\xff\xff{", "", &["header is too long"]);
    assert_refused(&whole[..500], "", &["incomplete"]);
    assert_refused(
        npy(&[2, 5, 30, 3], C, by_rows.iter().copied()),
        "",
        &["[2, 5, 30, 3]", "three axes"],
    );
}

#[test]
fn one_column_is_a_table_too() {
    let column = Vec::from_iter(clean().iter().map(|row| vec![row[0]]));
    let bare = csv("", &column, |_| String::new());
    let dated = csv("day,x", &column, |row| format!("{}-01-01,", 1700 + row));
    for file in [format!("x{bare}"), format!("Sea level{bare}"), bare, dated] {
        assert_eq!(values(file.as_bytes(), ""), column);
        assert_eq!(values(file.replace(',', ";").replace('.', ",").as_bytes(), ""), column);
    }
    assert_eq!(values(&npy(&[300], npyz::Order::C, column.concat().into_iter()), ""), column);

    assert_eq!(values(b"a,b\n3,5\n2,7\n", ""), [[3.0, 5.0], [2.0, 7.0]]);
    let doubtful = Series::read(&b"3,5\n2,7\n"[..], &Default::default()).unwrap();
    assert!(doubtful.names.len() == 2 && doubtful.notes[0].contains("set decimal to comma"));
    assert_eq!(values(b"3,5\n2,7\n", "decimal=comma"), [[3.5], [2.7]]);
}

#[test]
fn nothing_is_guessed_of_an_array_in_memory() {
    // In a file, each of these names and each of these columns would be taken for a label or a clock.
    let names = ["trial", "time", "condition", ""];
    let array = Array2::from_shape_fn((50, 4), |(row, column)| (row / (column + 1)) as f64);
    let series = Series::of_rows(&names, array.outer_iter().map(|row| row.to_vec())).unwrap();
    assert_eq!((series.to_array(), series.notes), (array.clone(), vec![]));
    let refusal =
        |names, array: &Array2<f64>| Series::from_array(names, array).unwrap_err().to_string();
    assert!(refusal(&names[..3], &array).contains("4 values, and there are 3 names"));
    assert!(refusal(&names, &(array / 0.0)).contains("row 1, column 1"));
}

#[test]
fn a_fault_is_named_by_its_row_and_column() {
    for (line, words) in [
        ("1.5,,2000", &["column 2 (\"b\")", "no value", "gaps to break"][..]),
        ("1.5,0.5", &["column 3 (\"c\")", "no value"]),
        ("NaN,NA,#N/A", &["column 1", "no value"]),
        ("1.5,0.5,error", &["column 3", "\"error\""]),
        ("oops,0.5,2000", &["column 1", "\"oops\", which is not a usable number"]),
        ("1.5,inf,2000", &["column 2", "\"inf\""]),
        ("1.5,\"0,5\",2000", &["column 2", "\"0,5\""]),
        ("1.5,0.5,2000,7", &["column 4", "has 3 columns"]),
    ] {
        for (number, end) in [(3, "\n"), (250, "\n"), (250, "\r\n"), (300, "\r")] {
            assert_refused(
                with_line(number, line).replace('\n', end),
                "",
                &[words, &[&format!("row {number},")]].concat(),
            );
        }
    }
    assert_refused(with_line(9, "\n\n1,x,2"), "gaps=break", &["row 11,"]);
    assert_refused(with_line(9, "1,2,\"3"), "columns=a,b", &["after row 8", "never closed"]);
    assert_refused("a,b\n\"1,234\",5\n7,\"2,345\"\n", "", &["row 2, column 1", "decimal"]);
    let labels = |row: usize| ["rest,", "task,", "Rest.,"][row / 100].to_owned();
    assert_refused(
        csv("condition,a,b,c", &clean(), labels),
        "",
        &["row 202,", "\"rest\"", "alike"],
    );
    let skipping = csv("time,a,b,c", &clean(), |row| format!("{},", row + row / 220));
    assert_refused(skipping, "", &["row 222,", "\"time\"", "usual step is 1"]);
    assert_refused(with_line(2, "(1.5),(0.5),2000"), "", &["row 2, column 1 (\"a\")"]);
    assert_refused(format!("x\n1\n3\n{}", "end\n".repeat(3)), "header=yes&columns=x", &["row 4,"]);
    assert_refused(with_line(2, "oops,0.5,2000"), "", &["row 2, column 1"]);
    assert_refused(with_line(301, "1.5,0.5,error"), "", &["row 301, column 3"]);
}

#[test]
fn what_is_left_out_is_noted() {
    let file = format!("Title\n{}", with_line(9, "\n1,,2"));
    let notes = Vec::from_iter(
        measure(file, "gaps=break").unwrap().notes.into_iter().map(|note| note.text),
    );
    assert_eq!(
        notes,
        [
            "Left out as text above the table: row 1.",
            "Empty rows taken as breaks: 1, the first at row 10.",
            "Gaps taken as breaks: 1, the first at row 11."
        ]
    );
}

#[test]
fn columns_that_would_make_the_figure_meaningless_are_named() {
    let with = |extra: fn(usize, &[f64]) -> f64| {
        let longer = clean()
            .into_iter()
            .enumerate()
            .map(|(place, row)| [&row[..], &[extra(place, &row)]].concat());
        csv("a,b,c,d", &Vec::from_iter(longer), |_| String::new())
    };
    assert_refused(with(|_, _| 7.5), "columns=a-d", &["column 4 (\"d\") is constant", "7.5"]);
    assert_eq!(
        measure(with(|_, row| 3.0 * row[1]), "").unwrap().metrics["removed_columns"][0],
        "d"
    );
    assert_refused(with(|place, _| 0.99_f64.powi(place as i32)), "", &["\"d\"", "determines"]);
    assert!(measure(with(|_, _| 7.5), "columns=a-c").is_ok());

    let eeg = rows(&planted(&[true; 8], 1.0, 0.3, 0), 2000, 0);
    for scale in [10.0, 1e3, 1e12] {
        let referenced = |row: &Vec<f64>| {
            row.iter()
                .map(|x| ((x - row.iter().sum::<f64>() / 8.0) * scale).round() / scale)
                .collect()
        };
        let file = csv("", &Vec::from_iter(eeg.iter().map(referenced)), |_| String::new());
        assert_eq!(measure(&file, "").unwrap().metrics["removed_columns"][0], "8");
        assert!(measure(&file, "columns=1-7").is_ok());
    }
}

#[test]
fn too_little_or_the_wrong_kind_of_data_is_refused_by_its_cause() {
    let few = csv("a,b", &rows(&Autoregression::pair(0.3, 0.0), 4, 0), |_| String::new());
    assert_refused(few, "", &["fewer samples than dimensions", "there are 3"]);
    assert_refused(plain(), "lag=1000000000", &["there are 0"]);
    let endless = plain() + &"1,2,3\n".repeat(200) + &"1,".repeat(3_000_000);
    assert_refused(endless, "", &["after row 501", "over 4 MB"]);
    assert_refused("", "", &["no rows"]);
    assert_refused("a,b\n", "", &["no row of numbers"]);
    assert_refused("x\n1.5\n2.5\n", "", &["there is 1"]);
    assert_refused(b"PK\x03\x04\0\0", "", &["damaged", ".xlsx"]);
    assert_refused(b"\x7fELF\0\0", "", &["Save it as CSV"]);
    assert_refused(plain(), "columns=a,z", &["\"z\" is not among"]);
    assert_refused(plain(), "partition=a,b,c", &["one part"]);
    assert_refused(plain(), "window=400", &["longer than"]);
}
