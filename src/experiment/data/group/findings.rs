//! What was found of a group, and how it is written down.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use super::{Comparison, Figures, Member, Row, comparison::both};
use crate::{
    experiment::{
        Outcome, Sheet,
        data::decomposition::{CAVEAT, SUMMARIES},
    },
    figure::{Figure, Note, Unit},
    math::statistics::{mean, mean_interval},
    wording::{self, listed, quoted},
};

/// A note names so many files, and there are so many notes of what the files' rows say.
const NAMED_FILES: usize = 3;
const MAX_NOTES: usize = 8;

/// What was measured of a group.
#[derive(Debug, Clone)]
pub struct Findings {
    /// Each subject's figures.
    pub members: Vec<Member>,
    /// There is none unless two conditions were named, or the files have just two.
    pub comparison: Option<Comparison>,
    pub(super) caveats: Vec<Note>,
}

impl Outcome for Findings {
    fn describe(&self, sheet: &mut Sheet) {
        let (table, rows) = (self.table().expect("it has one"), || self.rows());
        for (column, name) in table[0].iter().filter_map(Json::as_str).enumerate() {
            sheet.series(&format!("row_{name}"), table[1..].iter().map(|row| row[column].clone()));
        }
        for Row { file, condition, figures, .. } in rows() {
            let said = |own: &Figures| {
                let bits = Figure::new("Φ", Unit::Bits, own.corrected).with_interval(own.interval);
                format!("{bits}, {}", own.verdict().map_or("no verdict", |verdict| verdict.name()))
            };
            sheet.line(
                format!("{file} {condition}").trim_end(),
                figures.as_ref().map_or("not measured".into(), said),
            );
        }
        sheet.fact("subjects", self.members.len());
        self.describe_means(sheet);
        self.comparison.iter().for_each(|own| own.describe(sheet));
        self.describe_failures(sheet);
        self.describe_likeness(sheet);
        if self.has_atoms() {
            sheet.note(Note::new("atoms", CAVEAT));
        }
        self.caveats.iter().for_each(|note| sheet.note(note.clone()));
        self.describe_notes(sheet);
    }

    fn table(&self) -> Option<Vec<Vec<Json>>> {
        let cells = |subject: usize| {
            Vec::from_iter(self.members[subject].rows.iter().map(|row| self.cells(subject, row)))
        };
        let rows = Vec::from_iter((0..self.members.len()).flat_map(cells));
        let header = rows.first()?.iter().map(|(name, _)| json!(name)).collect();
        let values =
            rows.into_iter().map(|cells| cells.into_iter().map(|(_, value)| value).collect());
        Some([header].into_iter().chain(values).collect())
    }
}

impl Findings {
    /// Every file's every condition.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.members.iter().flat_map(|member| &member.rows)
    }

    fn figures(&self) -> impl Iterator<Item = &Figures> {
        self.rows().filter_map(|row| row.figures.as_ref().ok())
    }

    /// Those that were measured, as they first appear and are first spelt.
    pub(super) fn conditions(&self) -> Vec<&str> {
        let mut names = IndexMap::new();
        for row in self.rows().filter(|row| row.figures.is_ok()) {
            names.entry(row.condition.to_ascii_lowercase()).or_insert(&*row.condition);
        }
        names.into_values().collect()
    }

    /// One row of the table, with the columns' names.
    fn cells(&self, subject: usize, row: &Row) -> Vec<(String, Json)> {
        let member = &self.members[subject];
        let of = |part: &dyn Fn(&Figures) -> Json| row.figures.as_ref().map_or(Json::Null, part);
        let difference = self.comparison.as_ref().and_then(|Comparison { conditions, .. }| {
            let [first, second] = both(member, conditions)?;
            (member.row(&conditions[1])?.condition == row.condition)
                .then_some(second.corrected - first.corrected)
        });
        let cells = [
            ("file", json!(row.file)),
            ("condition", json!(row.condition)),
            ("subject", json!(subject + 1)),
            ("phi_corrected_bits", of(&|own| json!(own.corrected))),
            ("phi_low_bits", of(&|own| json!(own.interval.map(|[low, _]| low)))),
            ("phi_high_bits", of(&|own| json!(own.interval.map(|[_, high]| high)))),
            ("difference_bits", json!(difference)),
            ("verdict", of(&|own| json!(own.verdict().map(|verdict| verdict.name())))),
            ("phi_p_value", of(&|own| json!(own.p_values.map(|[coupling, _]| coupling)))),
            ("mixing_p_value", of(&|own| json!(own.p_values.map(|[_, mixing]| mixing)))),
            ("phi_bits", of(&|own| json!(own.bits))),
            ("asymmetry", of(&|own| json!(own.asymmetry))),
            ("partition", of(&|own| json!(own.partition))),
            ("variables", of(&|own| json!(own.variables()))),
            ("transitions", of(&|own| json!(own.transitions))),
            ("order", of(&|own| json!(own.order))),
        ];
        let summaries = SUMMARIES.into_iter().enumerate().filter(|_| self.has_atoms());
        let atoms = summaries.map(|(at, (name, ..))| {
            (format!("{name}_bits"), of(&|own| json!(own.atoms.map(|all| all[at]))))
        });
        let words =
            [("problem", json!(row.figures.as_ref().err())), ("notes", json!(row.notes.join(" ")))];
        let owned = |(name, value): (&str, Json)| (name.into(), value);
        cells.map(owned).into_iter().chain(atoms).chain(words.map(owned)).collect()
    }

    fn has_atoms(&self) -> bool {
        self.figures().next().is_some_and(|own| own.atoms.is_some())
    }

    fn describe_means(&self, sheet: &mut Sheet) {
        let (conditions, mut means) = (self.conditions(), Vec::new());
        for name in &conditions {
            let each =
                self.members.iter().filter_map(|member| member.row(name)?.figures.as_ref().ok());
            let bits = Vec::from_iter(each.map(|own| own.corrected));
            let label =
                if name.is_empty() { "Mean Φ".into() } else { format!("Mean Φ in {name}") };
            let figure = Figure::new(
                &label,
                Unit::Bits,
                mean(bits.iter().copied()).expect("it was measured"),
            );
            means.push(figure.with_interval(mean_interval(&bits)));
            sheet.line(&label, format!("{}, n = {}", means[means.len() - 1], bits.len()));
        }
        sheet.fact("conditions", conditions);
        sheet.figures("condition_mean_bits", means);
    }

    /// Whatever has no figures, and whoever has no part in the comparison.
    fn describe_failures(&self, sheet: &mut Sheet) {
        let mut failed = IndexSet::new();
        for Row { file, condition, figures, .. } in self.rows() {
            let Err(why) = figures else { continue };
            let part = if condition.is_empty() {
                String::new()
            } else {
                format!(" in {}", quoted(condition))
            };
            sheet.note(Note::new("file", format!("{file:?} could not be measured{part}: {why}.")));
            failed.insert(&**file);
        }
        sheet.fact("failed_files", Vec::from_iter(failed));

        let conditions = self.conditions();
        let found = listed(&Vec::from_iter(
            conditions.iter().filter(|name| !name.is_empty()).map(|name| quoted(name)),
        ));
        let Some(Comparison { conditions: pair, .. }) = &self.comparison else {
            if conditions.len() > 2 {
                sheet.note(Note::new(
                    "group",
                    format!("To compare two of the conditions {found}, name them in paired."),
                ));
            }
            return;
        };
        let lacks = |member: &&Member| {
            member.rows.iter().any(|row| row.figures.is_ok())
                && pair.iter().any(|name| member.row(name).is_none())
        };
        let lacking =
            Vec::from_iter(self.members.iter().filter(lacks).map(|member| &*member.rows[0].file));
        if !lacking.is_empty() {
            let [first, second] = pair.each_ref().map(|name| quoted(name));
            let found = if found.is_empty() { "none".into() } else { found };
            let text = format!(
                "Left out of the comparison: {}. A subject needs both {first} and {second}, in one file \
                 or in two whose names differ by just those words and match no third. The conditions that were found are {found}.",
                some_of(&lacking)
            );
            sheet.note(Note::new("group", text));
        }
    }

    fn describe_likeness(&self, sheet: &mut Sheet) {
        let Some(first) = self.figures().next() else { return };
        let rate = |own: &Figures| own.time_step.map(|step| format!("{step:.3e}"));
        if self
            .figures()
            .any(|own| own.variables() != first.variables() || rate(own) != rate(first))
        {
            let text = "The files differ in their number of variables or in their sampling rate, and Φ \
                        depends on both. Compare conditions within a subject, and not one subject with another.";
            sheet.note(Note::new("group", text));
        }
    }

    /// The rows' own notes, each said once. Those that most files share come first.
    fn describe_notes(&self, sheet: &mut Sheet) {
        let mut notes = IndexMap::<&str, IndexSet<&str>>::new();
        for row in self.rows() {
            row.notes.iter().for_each(|note| _ = notes.entry(note).or_default().insert(&row.file));
        }
        notes.sort_by_key(|_, files| std::cmp::Reverse(files.len()));
        for (text, files) in notes.iter().take(MAX_NOTES) {
            sheet.note(Note::new(
                "data",
                format!("In {}: {text}", some_of(&Vec::from_iter(files.iter().copied()))),
            ));
        }
        if notes.len() > MAX_NOTES {
            let text = format!(
                "The column notes, in the rows' table, has {} more notes on single files.",
                notes.len() - MAX_NOTES
            );
            sheet.note(Note::new("data", text));
        }
    }
}

/// The first few files by name, and how many more there are.
fn some_of(files: &[&str]) -> String {
    wording::some_of(files.iter().map(|file| format!("{file:?}")), NAMED_FILES)
}
