//! What a table's columns are taken for, what its clock may do, and whether advice on it works.

use phiscope::table::{ColumnRole, Series};
use proptest::{prelude::*, sample::select};

use crate::{
    data::csv,
    support::seeded,
    table_formats::{file, read, survey},
    tables::{clean, figure, npy},
};

type Cells = fn(usize) -> String;
type Clock = fn(usize) -> f64;

/// The clean table after some more columns.
fn after(header: &str, cells: impl Fn(usize) -> String) -> String {
    csv(&format!("{header},a,b,c"), &clean(), |row| cells(row) + ",")
}

/// From 0 to 1, with no pattern.
fn noise(row: usize) -> f64 {
    ((row as f64 * 12.9898).sin() * 43_758.545).fract().abs()
}

/// So many days after Monday, 1 January 2024.
fn date(day: usize) -> (i16, i8, i8) {
    let date = jiff::civil::date(2024, 1, 1) + jiff::Span::new().days(day as i64);
    (date.year(), date.month(), date.day())
}

fn working_day(row: usize) -> (i16, i8, i8) {
    let day = row + usize::from(row > 99);
    date(day / 5 * 7 + day % 5)
}

#[track_caller]
fn assert_clean(file: &str, changes: &str) -> Series {
    let start = &file[..file.floor_char_boundary(90)];
    let series = read(file, changes).unwrap_or_else(|error| panic!("{start}: {error}"));
    assert!(series.to_array().iter().eq(&clean().concat()), "{start}: {:?}", series.notes);
    assert_eq!((series.names.join(""), series.unbroken().count()), ("abc".into(), 1), "{start}");
    series
}

#[test]
fn what_is_not_a_signal_is_left_out_and_named() {
    let columns: [(&str, Cells, &str); 11] = [
        ("x", |_| String::new(), "it is empty."),
        ("x", |_| "7".into(), "constant"),
        ("x", |row| if row % 90 == 40 { "blink".into() } else { String::new() }, "text"),
        ("x", |row| if row % 9 == 4 { row.to_string() } else { String::new() }, "most rows"),
        ("x", |row| ["10 Hz", "20 Hz"][row / 150].into(), "text"),
        ("x", |row| u8::from(noise(row) < 0.03).to_string(), "holds each value"),
        ("x", |row| noise(row / 10).to_string(), "holds each value"),
        ("x", |row| (row % 64).to_string(), "counts the rows"),
        ("x", |row| (row % 4 + 1).to_string(), "starts again"),
        ("Label", |row| (noise(row) * 5.0).floor().to_string(), "markers"),
        ("Marker0", |row| (noise(row) * 2.0).floor().to_string(), "markers"),
    ];
    for (name, cells, reason) in columns {
        let file = after(name, cells);
        let notes = assert_clean(&file, "").notes.join(" ");
        assert!(
            notes.contains(&format!("Left out column 1 ({name:?})")) && notes.contains(reason),
            "{notes}"
        );
    }
}

#[test]
fn what_a_column_holds_counts_before_its_name() {
    for name in ["time", "T", "trial", "condition", "marker", "year"] {
        assert_eq!(read(after(name, |row| noise(row).to_string()), "").unwrap().names[0], name);
    }
    let growing = after("people", |row| 1.01_f64.powi(row as i32).to_string());
    assert_eq!(read(growing, "").unwrap().names.len(), 4);
    // Spikes seldom change either, but here they are what there is to measure.
    let spikes = Vec::from_iter(
        (0..300)
            .map(|row| Vec::from_iter((0..4).map(|cell| f64::from(noise(4 * row + cell) < 0.05)))),
    );
    assert_eq!(read(csv("a,b,c,d", &spikes, |_| String::new()), "").unwrap().names.len(), 4);
    let with_speed = csv("speed,a,b,c,d", &spikes, |row| format!("{},", noise(row)));
    assert_eq!(read(with_speed, "").unwrap().names.len(), 5);
}

#[test]
fn the_settings_overrule_every_guess() {
    let file = after("time,flag,level", |row| format!("{row},{},7", row / 100));
    let names = |changes| read(&file, changes).unwrap().names.join(" ");
    assert_eq!(names("columns=c,level,flag,time"), "c level flag time");
    assert_eq!(names("exclude=b"), "a c");
    assert_eq!(names("columns=2-6&exclude=level,b"), "flag a c");
    assert_eq!(names("detect=off"), "flag a b c");
    assert_eq!(read(&file, "exclude=time").unwrap().step, None);
}

#[test]
fn a_long_table_keeps_the_chosen_columns_and_its_clock_in_either_order() {
    let line = |row: usize| {
        format!("{},{},{row}.5,{}\n", noise(row), noise(row + 1), (1e4 * noise(row)).round() / 1e4)
    };
    for rows in [Vec::from_iter(0..5000), Vec::from_iter((0..5000).rev())] {
        let file = format!("a,b,time,c\n{}", String::from_iter(rows.into_iter().map(line)));
        let series = read(file, "columns=c,b").unwrap();
        let expected = (0..5000).flat_map(|row| [(1e4 * noise(row)).round() / 1e4, noise(row + 1)]);
        assert!(series.to_array().into_iter().eq(expected) && series.step == Some(1.0));
    }
}

/// Each with its step.
const CLOCKS: [(Clock, f64); 7] = [
    (|row| row as f64 + 0.9 * noise(row), 1.0),
    (|row| (row / 12 * 12) as f64 + 3.0 * noise(row / 12), 1.0),
    (|row| (row / 12 * 12) as f64 + 0.001 * (row % 12) as f64, 1.0),
    (|row| row as f64 + 4.0 * noise(row / 12), 1.0),
    (|row| (row as f64 * 1.43).round(), 1.43),
    (|row| (row as f64 * 3.9).round(), 3.9),
    (|row| ((row + 7) / 25) as f64, 0.04),
];

#[test]
fn an_uneven_clock_is_accepted_and_time_that_it_loses_is_found() {
    for (clock, step) in CLOCKS {
        let series = assert_clean(&after("Time", |row| (1.7e9 + clock(row)).to_string()), "");
        assert!((series.step.unwrap() / step - 1.0).abs() < 0.04, "{:?} for {step}", series.step);
        let paused = after("Time", |row| {
            (clock(row) + if row < 130 { 0.0 } else { 200.0 * step }).to_string()
        });
        assert_eq!(
            Vec::from_iter(read(paused, "gaps=break").unwrap().unbroken()),
            [0..130, 130..300]
        );
    }
    // Lost rows and pauses between trials are no jitter, however many there are.
    let dropping = after("Time", |row| {
        (0..row).map(|row| 1 + usize::from(noise(row) < 0.1)).sum::<usize>().to_string()
    });
    let lost = (0..299).filter(|&row| noise(row) < 0.1).count();
    assert_eq!(read(dropping, "gaps=break").unwrap().unbroken().count(), lost + 1);
    let trials = after("Time", |row| (row + row / 10 * 40).to_string());
    assert_eq!(read(trials, "gaps=break").unwrap().unbroken().count(), 30);
}

#[test]
fn dates_are_followed_in_their_usual_forms_and_in_either_order() {
    const DAY: f64 = 86_400.0;
    let written: [(Cells, f64); 8] = [
        (|row| format!("{:02}:{:02}:00", (23 + row / 60) % 24, row % 60), 60.0),
        (|row| format!("{}Q{}", 1950 + row / 4, row % 4 + 1), 91.3 * DAY),
        (|row| format!("{}-{:02}", 1950 + row / 12, row % 12 + 1), 30.4 * DAY),
        (|row| format!("01/{:02}/{}", row % 12 + 1, 1950 + row / 12), 30.4 * DAY),
        (|row| format!("{:02}/01/{}", row % 12 + 1, 1950 + row / 12), 30.4 * DAY),
        (|row| [working_day(row)].map(|(y, m, d)| format!("{m}/{d}/{y}")).concat(), DAY),
        (|row| [working_day(row)].map(|(y, m, d)| format!("{y}{m:02}{d:02}")).concat(), DAY),
        (|row| [date(row)].map(|(y, m, d)| format!("{d}.{m}.{y} 9:30")).concat(), DAY),
    ];
    for (cells, step) in written {
        let file = after("when", cells);
        let (header, rows) = file.split_once('\n').unwrap();
        let newest_first = format!("{header}\n{}", Vec::from_iter(rows.lines().rev()).join("\n"));
        for file in [&file, &newest_first] {
            assert!(
                (assert_clean(file, "").step.unwrap() / step - 1.0).abs() < 0.01,
                "{}",
                cells(9)
            );
        }
    }
    let quarters = after("year,quarter", |row| format!("{},{}", 1950 + row / 4, row % 4 + 1));
    assert_eq!(assert_clean(&quarters, "").step, Some(0.25));
    let weekdays = after("when", |row| {
        [working_day(row)].map(|(y, m, d)| format!("{y}-{m:02}-{d:02}")).concat()
    });
    assert_eq!(read(weekdays, "gaps=break&detect=off").unwrap().unbroken().count(), 61);
}

#[test]
fn of_several_header_rows_the_names_are_kept() {
    let body = csv("", &clean(), |row| format!("{row},"));
    for header in [
        "time,a,b,c\ns,uV,bpm,K",
        "Price,Close,Close,Close\nTicker,a,b,c\nDate,,,",
        "time,a,b,c\n,left,left,right",
        "# time,a,b,c\n(s),(uV),(uV),(uV)",
    ] {
        assert_clean(&format!("{header}{body}"), "");
    }
    let two_levels = read(format!(",Open,Open,Close\n,x,y,x{body}"), "").unwrap();
    assert_eq!(two_levels.names, ["Open x", "Open y", "Close x"]);
}

#[test]
fn labels_that_differ_never_merge() {
    let numbered = after("trial,condition", |row| {
        format!("{},{}", ["1.1", "1.10"][row / 100 % 2], ["2.5", "2.50"][row / 150])
    });
    let series = read(numbered, "").unwrap();
    assert_eq!(
        (series.unbroken().count(), series.conditions),
        (4, vec!["2.5".into(), "2.50".into()])
    );
    assert_eq!(read(in_a_code_page("trial"), "").unwrap().unbroken().count(), 2);
    assert!(read(in_a_code_page("condition"), "").unwrap_err().to_string().contains("not UTF-8"));
}

/// Two labels of one letter each, which UTF-8 shows alike.
fn in_a_code_page(name: &str) -> Vec<u8> {
    let file = after(name, |row| ["X", "Y"][row / 150].into());
    file.bytes().map(|byte| if matches!(byte, b'X' | b'Y') { byte + 0x80 } else { byte }).collect()
}

/// The first setting that each problem of a message asks for.
fn advice(message: &str) -> String {
    let (mut changes, mut excluded) = (Vec::new(), Vec::new());
    for problem in message.lines() {
        let words =
            Vec::from_iter(problem.split(' ').map(|word| word.trim_matches(['.', ',', '"'])));
        match words.windows(4).find(|words| matches!(words, ["set" | "add", _, "to", _])) {
            Some(["add", columns, ..]) => excluded.push(columns.replace('#', "%23")),
            Some([_, name, _, value]) => {
                changes.push(format!("{name}={}", value.replace('#', "%23")))
            }
            _ => {}
        }
    }
    format!("{}&exclude={}", changes.join("&"), excluded.join(","))
}

#[test]
fn following_a_message_once_gives_the_clean_figure() {
    let plain = csv("a,b,c", &clean(), |_| String::new());
    let in_trials = |length: usize| after("trial", |row| (row / length).to_string()).into_bytes();
    let reversed = Vec::from_iter(clean().into_iter().rev());
    let by_trials =
        Vec::from_iter((0..900).map(|place| clean()[place / 30 * 10 + place % 10][place / 10 % 3]));
    let thousands = Vec::from_iter((0..300).map(|row| [1.0 + noise(row), 1.0 + noise(row + 400)]));
    let written = |mark: &str| {
        String::from_iter(thousands.iter().map(|[a, b]| format!("{a:.3}\t{b:.3}\n")))
            .replace('.', mark)
    };
    let many_faults = csv("time,x,price,a,b,c", &clean(), |row| {
        let gap = if row == 100 { "99.5,1,$1,1,,1\n" } else { "" };
        let x = if row == 7 { "lost".into() } else { noise(row).to_string() };
        format!("{gap}{},{x},${:.2},", row + row / 200 * 50, 90.0 * noise(row))
    });
    let message = read(&many_faults, "").unwrap_err().to_string();
    assert!(message.starts_with("it has 4 problems"), "{message}");

    let cases: [(Vec<u8>, Vec<u8>); 9] = [
        (many_faults.into(), in_trials(100)),
        (after("time", |row| (row % 100).to_string()).into(), in_trials(100)),
        (
            after("Date", |row| format!("{}-01-01", 1900.0 + (99.0 * noise(row)).floor())).into(),
            plain.clone().into(),
        ),
        (
            after("time", |row| if row == 9 { "late".into() } else { row.to_string() }).into(),
            plain.clone().into(),
        ),
        (csv(",a,b,c", &reversed, |row| format!("{},", 299 - row)).into(), plain.clone().into()),
        (in_a_code_page("condition"), plain.into()),
        (written(",").into(), written(".").into()),
        (npy(&[30, 3, 10], npyz::Order::C, by_trials.into_iter()), in_trials(10)),
        (file("numpy-two.npz"), file("numpy-half.npy")),
    ];
    for (faulty, twin) in cases {
        let message = read(&faulty, "").map(|series| series.notes).unwrap_err().to_string();
        let mended = read(&faulty, &advice(&message))
            .unwrap_or_else(|next| panic!("{message} led to {next}"));
        assert_eq!(figure(&mended), figure(&read(twin, "").unwrap()), "{message}");
    }
}

#[test]
fn series_that_take_turns_in_one_column_are_not_read_as_one() {
    let long = after("time,sensor", |row| format!("{},{}", row / 3, ["x", "y", "z"][row % 3]));
    assert!(read(long, "").unwrap_err().to_string().contains("a column of its own"));
}

#[test]
fn a_survey_describes_the_columns_of_a_table_that_is_refused() {
    let file = after("time,condition,mark,x", |row| {
        let x = if row == 7 { "lost".into() } else { noise(row).to_string() };
        format!("{row},{},{},{x}", ["rest", "task"][row / 150], u8::from(row == 201))
    });
    assert!(read(&file, "exclude=c").is_err());
    let columns = survey(&file, "exclude=c").unwrap().columns;
    use ColumnRole::{Condition, LeftOut, Time, Variable};
    let roles = Vec::from_iter(columns.iter().map(|column| column.role));
    assert_eq!(roles, [Time, Condition, LeftOut, Variable, Variable, Variable, LeftOut]);
    assert!(columns[2].reason.contains("marker") && columns[6].reason.contains("settings"));
    assert!(columns.iter().all(|column| column.trace.len() == 100));
    assert_eq!(columns[1].trace[49..51], [Some(0.0), Some(1.0)]);
    assert_eq!(columns[2].trace.iter().position(|&value| value == Some(1.0)), Some(67));
    assert_eq!(columns[3].text.as_deref(), Some("lost"));
    assert_eq!(survey(&file, "columns=nothing").unwrap().columns[6].role, Variable);
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_cells_give_numbers_or_a_message(
        header in select(&["", "time,trial,condition,a\n", "# a b\n", ",,\n", "t\n"][..]),
        rows in prop::collection::vec(prop::collection::vec(select(&[
            "", "0", "1", "2", "-1.5", "1e100", "1e-320", "1,234", ".", "x", "#", "\"", "1/2/2024", "13/2/2024", "23:59", "2024Q1", "20240101",
        ][..]), 0..30), 0..30),
        delimiter in select(&[",", ";", " "][..]),
        width in select(&[1, 2, 4, 30][..]),
        changes in select(&["", "gaps=break", "detect=off", "header=yes", "header=no", "layout=channels-time&gaps=break",
            "time-column=1&gaps=break", "condition-column=1&trial-column=2&gaps=break", "columns=2&exclude=1"][..]),
    ) {
        let lines = rows.iter().map(|row| row[..row.len().min(width)].join(delimiter) + "\n");
        let file = header.to_owned() + &String::from_iter(lines);
        prop_assert!(survey(&file, changes).err().is_none_or(|error| error.is_bad_input()));
        match read(&file, changes) {
            Ok(series) => prop_assert!(series.rows() > 0 && series.to_array().iter().all(|value| value.is_finite())),
            Err(error) => prop_assert!(error.is_bad_input()),
        }
    }
}
